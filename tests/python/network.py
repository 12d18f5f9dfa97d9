"""Writes a small network, quantized by ONNX Runtime's own tools in each of their main ways.

For each NAME.onnx, NAME.npz has every 8-bit value of one inference by ONNX Runtime.
"""

import logging

import numpy
import onnx
import onnxruntime
from onnx import helper, numpy_helper
from onnxruntime import quantization

RANDOM = numpy.random.RandomState(1)
SHAPE = (1, 3, 18, 17)
constants = []


def constant(values):
    constants.append(numpy_helper.from_array(numpy.float32(values), f"constant{len(constants)}"))
    return constants[-1].name


def node(name, op, *inputs, **attributes):
    return helper.make_node(op, inputs, [name], name, **attributes)


def weighted(name, op, source, shape, **attributes):
    weights = RANDOM.normal(0, 1.5 / numpy.sqrt(numpy.prod(shape[1:])), shape)
    return node(name, op, source, constant(weights), constant(RANDOM.normal(0, 0.3, shape[0])),
                **attributes)


def network():
    nodes = [
        weighted("stem", "Conv", "image", (8, 3, 3, 3), strides=[2, 2], auto_pad="SAME_UPPER"),
        node("relu", "Relu", "stem"),
        weighted("depthwise", "Conv", "relu", (8, 1, 3, 3), group=8, pads=[1, 1, 1, 1]),
        node("relu6", "Clip", "depthwise", constant(0), constant(6)),
        weighted("pointwise", "Conv", "relu6", (8, 8, 1, 1)),
        node("residual", "Add", "relu", "pointwise"),
        node("gate", "Sigmoid", "residual"),
        weighted("grouped", "Conv", "gate", (12, 4, 3, 2), group=2, dilations=[2, 1],
                 pads=[2, 0, 1, 1]),
        node("mean", "GlobalAveragePool", "grouped"),
        node("flat", "Flatten", "mean"),
        weighted("dense", "Gemm", "flat", (10, 12), transB=1),
        node("scores", "MatMul", "dense", constant(RANDOM.normal(0, 0.5, (10, 7)))),
    ]
    graph = helper.make_graph(
        nodes, "network", [helper.make_tensor_value_info("image", 1, ["batch", *SHAPE[1:]])],
        [helper.make_tensor_value_info("scores", 1, ["batch", 7])], constants)
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)


def image():
    return {"image": RANDOM.normal(0, 1, SHAPE).astype(numpy.float32)}


class Images(quantization.CalibrationDataReader):
    def __init__(self):
        self.images = iter([image() for _ in range(4)])

    def get_next(self):
        return next(self.images, None)


def record(name):
    model = onnx.load(f"{name}.onnx")
    values = [each.output[0] for each in model.graph.node if each.op_type.startswith("Q")]
    model.graph.output.extend(map(helper.make_empty_tensor_value_info, values))
    session = onnxruntime.InferenceSession(model.SerializeToString())
    numpy.savez(name, **dict(zip(values, session.run(values, image()))))


logging.disable(logging.WARNING)
onnx.save(network(), "float.onnx")
UINT8 = {"activation_type": quantization.QuantType.QUInt8}
OPERATORS = {"quant_format": quantization.QuantFormat.QOperator}
for name, options in {
    "default": {},
    "channels": {"per_channel": True, **UINT8},
    "unfused": {"extra_options": {"QDQKeepRemovableActivations": True, "AddQDQPairToWeight": True,
                                  "ActivationSymmetric": True}},
    "operators": {**OPERATORS, "per_channel": True},
    "unsigned": {**OPERATORS, **UINT8, "weight_type": quantization.QuantType.QUInt8},
}.items():
    quantization.quantize_static("float.onnx", f"{name}.onnx", Images(), **options)
    record(name)
quantization.quantize_dynamic("float.onnx", "dynamic.onnx")
