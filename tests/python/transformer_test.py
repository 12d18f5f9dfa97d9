"""Matrix products and transposed convs that ONNX Runtime quantized, against what it computes."""

import json

import numpy
import onnx

import python_support
import support


class Inference:
    """A model's nodes, and each of its values in one run."""

    def __init__(self, stem):
        self.nodes = onnx.load(f"{stem}.onnx").graph.node
        self.values = numpy.load(f"{stem}.npz")
        self.makers = {name: node for node in self.nodes for name in node.output}
        self.users = {node.input[0]: node for node in self.nodes if node.input}

    def operand(self, name):
        """As it is stored, or None for a constant."""
        maker = self.makers.get(name)
        return self.values.get(
            maker.input[0] if maker and maker.op_type == "DequantizeLinear" else name)

    def result(self, node, output_type):
        name = node.output[0]
        if node.op_type == "MatMulInteger" and output_type == "f32":
            name = self.users[self.users[name].output[0]].output[0]
        while output_type in ("i8", "u8") and self.values[name].dtype.kind == "f":
            name = self.users[name].output[0]
        return self.values[name]


def quantize_dynamically(floats):
    """ONNX's DynamicQuantizeLinear, for the node that hides it."""
    low, high = min(floats.min(), 0), max(floats.max(), 0)
    scale = (high - low) / numpy.float32(255)
    zero_point = numpy.rint(-low / scale)
    return (numpy.rint(floats / scale) + zero_point).clip(0, 255), scale, zero_point


class TransformerTest(python_support.ModelsTestCase):
    script = "transformer.py"

    def check_layer(self, inference, layer, keys):
        (node,) = [each for each in inference.nodes if each.name == keys["layer"]]
        arrays = {"input": inference.operand(node.input[0])}
        chooser = inference.makers.get(node.input[0])
        if keys["op"] == "dynquant":
            low, high = self.accepted(layer, python_support.MATRICES, **arrays)
            actual = inference.values[node.output[0]] if len(node.output) == 3 else \
                quantize_dynamically(arrays["input"])[0]
        else:
            chosen = []
            if node.op_type == "DynamicQuantizeMatMul":
                arrays["input"], *chosen = quantize_dynamically(arrays["input"])
            elif chooser and chooser.op_type == "DynamicQuantizeLinear":
                chosen = [inference.values[name] for name in chooser.output[1:]]
            keys.update(zip(("input_scale", "input_zero_point"), map(float, chosen)))
            (layer / "case.json").write_text(json.dumps(keys))
            second = inference.operand(node.input[3 if node.op_type == "QLinearMatMul" else 1])
            if second is not None:
                arrays["weights"] = second.swapaxes(-1, -2)
            low, high = self.accepted(layer, python_support.IDLE, **arrays)
            actual = inference.result(node, keys["output_type"])
            self.assertLessEqual((high.astype(float) - low).max(), 0.05 * numpy.ptp(actual * 1.0))
        self.assertGreater(len(numpy.unique(actual)), 10)
        numpy.testing.assert_array_equal(actual.ravel(),
                                         actual.ravel().clip(low.ravel(), high.ravel()))
        return node.op_type

    def checked(self, model):
        """The ops of the nodes that gave layers, once each expects what ONNX Runtime computes."""
        self.qconform("import", self.models / f"{model}.onnx", "--out", model,
                      env={"QCONFORM_PYTHON": self.python})
        inference = Inference(self.models / model)
        ops = []
        for path in sorted(self.folder.glob(f"{model}/*/case.json")):
            keys = json.loads(path.read_text())
            if keys["op"] in ("linear", "dynquant", "deconv"):
                with self.subTest(path.parent.name):
                    ops.append(self.check_layer(inference, path.parent, keys))
        return sorted(ops)

    def test_static_quantization_in_both_forms(self):
        self.assertEqual(self.checked("static"), ["ConvTranspose"] * 2 + ["MatMul"] * 5)
        self.assertEqual(self.checked("operators"), ["QLinearMatMul"] * 5)
        names = self.names("--shapes", "static/shapes.txt", "linear.*", "deconv.*")
        self.assertEqual({name.split(".")[3] for name in names},
                         {name.split(".")[3]
                          for name in self.names("--data", "static", "linear.*", "deconv.*")})

    def test_dynamic_quantization_before_and_after_fusing(self):
        self.assertEqual(self.checked("dynamic"),
                         ["DynamicQuantizeLinear"] * 3 + ["MatMulInteger"] * 4)
        self.assertEqual(self.checked("fused"),
                         ["DynamicQuantizeLinear"] + ["DynamicQuantizeMatMul"] * 4 +
                         ["MatMulIntegerToFloat"] * 2)

    def test_weights_in_blocks_pass_on_lavapipe_too(self):
        self.assertEqual(self.checked("packed"), ["MatMulNBits"] * 4)
        self.assertEqual(self.checked("blocked"), ["MatMul"] * 3)
        results = self.run_cases("--data", "packed", "--data", "blocked", "linear.auto.*",
                                 "--driver", support.lavapipe(), "--jobs", "1")
        self.assertEqual(list(results.statuses.values()), ["Pass"] * 7)
