"""`qconform import` on what ONNX Runtime's tools do not write, and on bad input."""

import json
import unittest

import numpy

import python_support

try:
    import onnx
    from onnx import helper, numpy_helper
except ImportError:
    onnx = None

WEIGHTS = numpy.arange(-12, 12, dtype=numpy.int8).reshape(4, 2, 3)
MATRIX = WEIGHTS.reshape(8, 3)


@unittest.skipUnless(onnx, "it needs python3-onnx")
class ImportTest(python_support.TestCase):
    def setUp(self):
        super().setUp()
        self.nodes, self.constants = [], []

    def node(self, op, *inputs, name="", **attributes):
        """Inputs that are not names become constants."""
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self.constants.append(
                    numpy_helper.from_array(numpy.asarray(value), f"c{len(self.constants)}"))
            names.append(value if isinstance(value, str) else self.constants[-1].name)
        self.nodes.append(helper.make_node(op, names, [f"v{len(self.nodes)}"], name, **attributes))
        return self.nodes[-1].output[0]

    def real(self, codes, scale=0.5, zero_point=numpy.int8(0), **attributes):
        return self.node("DequantizeLinear", codes, numpy.float32(scale), zero_point, **attributes)

    def codes(self, real, scale=0.25, zero_point=numpy.int8(-3)):
        return self.node("QuantizeLinear", real, numpy.float32(scale), zero_point)

    def conv(self, name, weights=None, source="x", **attributes):
        return self.node("Conv", self.real(source), weights or self.real(WEIGHTS), name=name,
                         **attributes)

    def imported(self, **options):
        """What it prints, and each layer's keys and arrays by its name."""
        inputs = [helper.make_tensor_value_info(name, onnx.TensorProto.INT8, shape)
                  for name, shape in (("x", ["batch", 2, 8]), ("open", [1, 2, "width"]))]
        model = helper.make_model(helper.make_graph(self.nodes, "g", inputs, [], self.constants),
                                  opset_imports=[helper.make_opsetid("", 13)])
        onnx.save(model, str(self.folder / "my model.onnx"), **options)
        said = self.qconform("import", "my model.onnx", "--out", "my layers").stdout
        layers = [{**json.loads(path.read_text()),
                   **{each.stem: numpy.load(each) for each in path.parent.glob("*.npy")}}
                  for path in self.folder.glob("my layers/*/case.json")]
        return said, {layer["layer"]: layer for layer in layers}

    def test_activations_pads_broadcasts_and_forms_of_weights(self):
        self.codes(self.node("Relu", self.conv("relu", auto_pad="SAME_LOWER", strides=[2])))
        self.codes(self.node("Clip", self.conv("relu6"), numpy.float32(0), numpy.float32(6)))
        self.conv("floats", self.real(WEIGHTS, [1, 2, 3, 4], numpy.int8([0, 1, 0, 5]), axis=0))
        self.codes(self.conv("../trained\n", self.real(self.codes(WEIGHTS / numpy.float32(2)))))
        self.codes(self.node("Add", self.real(numpy.int8([[5], [6]])), self.real("x"), name="add"))
        said, layers = self.imported(save_as_external_data=True, size_threshold=0)
        self.assertIn("qconform run --data 'my layers'", said)
        self.assertEqual([layers["relu"][key] for key in ("activation", "padding", "stride")],
                         ["relu", [0, 1, 0, 0], [1, 2]])
        self.assertEqual(layers["relu"]["input"].shape, (1, 2, 1, 8))
        self.assertEqual((layers["relu6"]["output_min"], layers["relu6"]["output_max"]), (-3, 21))
        self.assertEqual(layers["floats"]["output_type"], "f32")
        self.assertEqual(layers["floats"]["weight_scales"].tolist(), [1, 2, 3, 4])
        self.assertEqual(layers["floats"]["weight_zero_points"].tolist(), [0, 1, 0, 5])
        self.assertEqual(layers["../trained\n"]["weights"].ravel().tolist(), [*range(-27, 21, 2)])
        self.assertEqual(layers["add"]["input_b"].tolist(), [[[5], [6]]])
        self.assertEqual(len(self.names("--data", "my layers", "--backend",
                                        python_support.IDLE)), len(layers))

    def test_products_of_open_sizes_transposed_weights_and_wide_blocks(self):
        turned = self.real(MATRIX.T, [1, 2, 3], numpy.int8([0, 0, 0]), axis=0)
        self.node("MatMul", self.real("open"), self.node("Transpose", turned), name="turned")
        wide = numpy.ones((600, 2), numpy.int8)
        self.node("MatMul", self.node("Unknown", "x"),
                  self.real(wide, [[1, 2], [3, 4]], wide[:2], axis=0, block_size=512), name="wide")
        codes = self.node("DynamicQuantizeLinear", self.node("Unknown", "x"), name="chooser")
        self.nodes[-1].output.extend(["scale", "zero point"])
        self.node("MatMulInteger", codes, MATRIX, "zero point")
        _, layers = self.imported()
        self.assertEqual(layers["chooser"]["input"].shape, (8,))
        self.assertEqual(layers["turned"]["input"].shape, (1, 1, 2, 8))
        self.assertEqual(layers["turned"]["weights"].tolist(), MATRIX.T.tolist())
        self.assertEqual(layers["turned"]["weight_scales"].tolist(), [1, 2, 3])
        self.assertEqual(layers["wide"]["input"].shape, (1, 1, 1, 600))
        self.assertEqual((layers["wide"]["group_size"], layers["wide"]["input_type"]), (256, "f32"))
        self.assertEqual(layers["wide"]["weight_scales"].tolist(), [[1, 1, 3], [2, 2, 4]])

    def test_it_says_why_it_leaves_a_layer_out(self):
        self.codes(self.conv("kept"))
        self.codes(self.conv("wide", source="open"))
        self.codes(self.conv("across", self.real(WEIGHTS, [1, 2], numpy.int8([0, 0]), axis=1)))
        self.codes(self.conv("tiny", self.real(WEIGHTS, 1e-20)))
        self.codes(self.conv("short", self.real(numpy.int16(WEIGHTS), 1, numpy.int16(0))))
        self.codes(self.conv("moving", self.real("x")))
        deep = self.real(MATRIX, range(8), numpy.int8([0] * 8), axis=0)
        self.codes(self.node("MatMul", self.real("x"), deep, name="deep"))
        self.codes(self.conv("uneven", self.real(WEIGHTS, [1, 2], numpy.int8([0, 0]), axis=0)))
        said, layers = self.imported()
        self.assertEqual(list(layers), ["kept"])
        for name, reason in (("wide", "does not fix the shape"), ("across", "output channels"),
                             ("tiny", r"weight_scales.npy.*2\^-30"), ("short", "int16"),
                             ("moving", "at run time"), ("uneven", "do not fit together"),
                             ("deep", "output channels")):
            self.assertRegex(said, rf"Left out {name} \(\w+\): .*{reason}")
        self.assertIn("Wrote 1 layer, and left out 7.", said)

    def test_it_replaces_its_own_files_and_no_edited_one(self):
        self.codes(self.conv("first"))
        self.imported()
        self.nodes[2].name = "second"
        self.assertEqual(list(self.imported()[1]), ["second"])
        edited = self.write("my layers/2-second/input.npy", "mine")
        self.assert_refused(["import", "my model.onnx", "--out", "my layers"], "input.npy")
        self.assertEqual(edited.read_text(), "mine")

    def test_bad_input_is_refused_with_its_cause(self):
        self.write("text.onnx", "not a model")
        self.write("empty.onnx", "")
        self.assert_refused(["import", "text.onnx"], "text.onnx", "not an ONNX model")
        self.assert_refused(["import", "empty.onnx"], "empty.onnx", "not an ONNX model")
        self.assert_refused(["import", "absent.onnx"], "absent.onnx", "No such file")
        self.assert_refused(["import", "text.onnx"], "needs Python",
                            env={"QCONFORM_PYTHON": "/absent"})
        self.write("packages/onnx.py", "raise ImportError('no onnx')")
        self.assert_refused(["import", "text.onnx"], "no onnx", "QCONFORM_PYTHON",
                            env={"PYTHONPATH": self.folder / "packages"})
