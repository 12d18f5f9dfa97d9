"""The reference gives the expected outputs of ONNX's own test cases, for the ops that it has."""

import json
import pathlib
import shutil
import unittest

import numpy

import python_support

CASES = pathlib.Path("/usr/share/libonnx-testdata/data/node")
try:
    import onnx
    from onnx import helper, numpy_helper
except ImportError:
    onnx = None


def load(name):
    """The case's one node, its inputs and its expected output."""
    data = CASES / f"test_{name}/test_data_set_0"
    *inputs, output = (numpy_helper.to_array(onnx.load_tensor(str(path)))
                       for path in sorted(data.glob("*.pb")))
    (node,) = onnx.load(str(CASES / f"test_{name}/model.onnx")).graph.node
    return node, inputs, output


@unittest.skipUnless(onnx and CASES.exists(), "it needs python3-onnx and libonnx-testdata")
class OnnxCasesTest(python_support.TestCase):
    def imported(self, node, inputs, names=None, before=()):
        """The node's folder. A model has as constants what the test cases give at run time."""
        names = names or node.input
        first = numpy_helper.from_array(inputs[0])
        graph = helper.make_graph(
            [*before, node], "case",
            [helper.make_tensor_value_info(names[0], first.data_type, first.dims)],
            [helper.make_empty_tensor_value_info(node.output[0])],
            [numpy_helper.from_array(numpy.asarray(value), name)
             for name, value in zip(names[1:], inputs[1:])])
        onnx.save(helper.make_model(graph), str(self.folder / "case.onnx"))
        shutil.rmtree(self.folder / "layers", ignore_errors=True)
        self.qconform("import", "case.onnx", "--out", "layers")
        layer = max(self.folder.glob("layers/*/case.json"))
        return layer.parent

    def check(self, layer, given, expected):
        for end in self.accepted(layer, python_support.IDLE, input=given):
            numpy.testing.assert_array_equal(end.reshape(expected.shape), expected)

    def test_convs_and_conversions(self):
        for name in ("qlinearconv", "basic_convinteger", "convinteger_with_padding",
                     "convinteger_without_padding", "quantizelinear", "dequantizelinear"):
            with self.subTest(name):
                node, inputs, output = load(name)
                self.check(self.imported(node, inputs), inputs[0], output)

    def test_matrix_products(self):
        for name in ("qlinearmatmul_2D", "qlinearmatmul_3D", "matmulinteger"):
            with self.subTest(name):
                node, inputs, output = load(name)
                self.check(self.imported(node, inputs), inputs[0], output)

    def test_dynamic_quantization(self):
        for ending in ("", "_max_adjusted", "_min_adjusted"):
            with self.subTest(ending):
                node, (given, codes, scale), zero_point = load(f"dynamicquantizelinear{ending}")
                low, high = self.accepted(self.imported(node, [given]), python_support.MATRICES,
                                          input=given)
                self.assertTrue(((low <= codes.ravel()) & (codes.ravel() <= high)).all())
                self.assertEqual([numpy.load(self.folder / f"dump/output_{name}.npy").item()
                                  for name in ("scales", "zero_points")], [scale, zero_point])

    def test_transposed_convs_of_whole_numbers_with_scales_of_1(self):
        for ending in ("", "_1d", "_autopad_same", "_dilations", "_kernel_shape", "_output_shape",
                       "_pad", "_pads", "_with_kernel"):
            with self.subTest(ending):
                node, inputs, output = load(f"convtranspose{ending}")
                names = ["input", "weights", "one"]
                before = [helper.make_node("DequantizeLinear", [codes, "one"], [real])
                          for codes, real in zip(names, node.input)]
                layer = self.imported(node, [*(each.astype(numpy.int8) for each in inputs),
                                             numpy.float32(1)], names, before)
                self.check(layer, inputs[0], output)

    def test_conversions_with_a_scale_for_each_channel_one_channel_at_a_time(self):
        for name in ("quantizelinear_axis", "dequantizelinear_axis"):
            node, (given, scales, zero_points), output = load(name)
            for channel, (scale, zero_point) in enumerate(zip(scales, zero_points)):
                with self.subTest(name, channel=channel):
                    layer = self.imported(node, [given[:, channel], scale, zero_point])
                    self.check(layer, given[:, channel], output[:, channel])

    def test_float_convs_of_whole_numbers_as_conv_and_as_fconv(self):
        for name in ("basic_conv_with_padding", "basic_conv_without_padding",
                     "conv_with_autopad_same", "conv_with_strides_and_asymmetric_padding",
                     "conv_with_strides_no_padding", "conv_with_strides_padding"):
            with self.subTest(name):
                node, inputs, output = load(name)
                node.op_type = "ConvInteger"
                layer = self.imported(node, [each.astype(numpy.int8) for each in inputs])
                self.check(layer, inputs[0], output)
                keys = json.loads((layer / "case.json").read_text())
                keys = {key: keys[key] for key in ("groups", "stride", "dilation", "padding")}
                (layer / "case.json").write_text(json.dumps({**keys, "op": "fconv"}))
                self.check(layer, inputs[0], output)

    def test_the_add_of_uint8_as_one_with_scales_of_1(self):
        _, (first, second), output = load("add_uint8")
        unit = [numpy.float32(1), numpy.uint8(0)]
        node = helper.make_node("QLinearAdd", list("abcdefgh"), ["sum"])
        self.check(self.imported(node, [first, *unit, second, *unit, *unit]), first, output)
