"""Writes an attention block with a small decoder after it, quantized by ONNX Runtime in each of its
ways for matrix products.

For each NAME.onnx, NAME.npz has every value of one inference by ONNX Runtime.
"""

import logging

import numpy
import onnx
import onnxruntime
from onnx import helper, numpy_helper
from onnxruntime import quantization
from onnxruntime.capi import _pybind_state as blocks

RANDOM = numpy.random.RandomState(2)
TOKENS, WIDTH = 6, 80
constants = {}


def constant(values):
    name = f"constant{len(constants)}"
    constants[name] = numpy_helper.from_array(numpy.asarray(values), name)
    return name


def drawn(*shape, spread=0.15):
    return constant(RANDOM.normal(0.02, spread, shape).astype(numpy.float32))


def node(name, op, *inputs, **attributes):
    return helper.make_node(op, inputs, [name], name, **attributes)


NODES = [
    node("query", "MatMul", "tokens", drawn(WIDTH, 24)),
    node("key", "MatMul", "tokens", drawn(WIDTH, 24)),
    node("turned", "Transpose", "key", perm=[0, 2, 1]),
    node("scores", "MatMul", "query", "turned"),
    node("up", "MatMul", "scores", drawn(TOKENS, 512)),
    node("down", "MatMul", "up", drawn(512, 20, spread=0.02)),
    node("image", "Reshape", "down", constant(numpy.int64([2, 6, 4, 5]))),
    node("doubled", "ConvTranspose", "image", drawn(6, 4, 3, 2), drawn(4), strides=[2, 2],
         pads=[1, 0, 0, 1], output_padding=[1, 0], dilations=[1, 2]),
    node("result", "ConvTranspose", "doubled", drawn(4, 3, 2, 3), group=2, strides=[1, 2],
         auto_pad="SAME_LOWER"),
]


def model_of(nodes):
    used = [constants[name] for name in constants if any(name in each.input for each in nodes)]
    graph = helper.make_graph(nodes, "block",
                              [helper.make_tensor_value_info("tokens", 1, [2, TOKENS, WIDTH])],
                              [helper.make_tensor_value_info("result", 1, [None] * 4)], used)
    return helper.make_model(graph, ir_version=10, opset_imports=[
        helper.make_opsetid("", 21), helper.make_opsetid("com.microsoft", 1)])


def tokens():
    return {"tokens": RANDOM.normal(0, 1, (2, TOKENS, WIDTH)).astype(numpy.float32)}


class Samples(quantization.CalibrationDataReader):
    def __init__(self):
        self.samples = iter([tokens() for _ in range(4)])

    def get_next(self):
        return next(self.samples, None)


def session(model, level, path=""):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = getattr(onnxruntime.GraphOptimizationLevel, level)
    options.optimized_model_filepath = path
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


def record(name, inputs):
    model = onnx.load(f"{name}.onnx")
    values = [value for each in model.graph.node for value in each.output if value]
    model.graph.output.extend(map(helper.make_empty_tensor_value_info, values))
    results = session(model, "ORT_DISABLE_ALL").run(values, inputs)
    numpy.savez(name, **inputs, **dict(zip(values, results)))


def packed(product, bits, size, symmetric, halves=False):
    """With `halves`, the zero points are floats that lie between two codes."""
    weights = numpy_helper.to_array(constants[product.input[1]])
    depth, outputs = weights.shape
    groups = -(-depth // size)
    codes = numpy.zeros((outputs, groups, size * bits // 8), numpy.uint8)
    scales = numpy.zeros((outputs, groups), numpy.float32)
    zero_points = numpy.zeros((outputs, -(-groups * bits // 8)), numpy.uint8)
    getattr(blocks, f"quantize_matmul_{bits}bits")(codes, weights, scales, zero_points, size,
                                                   outputs, depth, symmetric)
    if halves:
        zero_points = RANDOM.randint(6, 9, scales.shape).astype(numpy.float32) + 0.5
    return [node(product.name, "MatMulNBits", product.input[0], constant(codes), constant(scales),
                 "" if symmetric else constant(zero_points), "", drawn(outputs),
                 domain="com.microsoft", K=depth, N=outputs, bits=bits, block_size=size)]


def blocked(product, size, symmetric):
    weights = numpy_helper.to_array(constants[product.input[1]])
    depth, outputs = weights.shape
    scales = numpy.zeros((-(-depth // size), outputs), numpy.float32)
    codes, zero_points = (numpy.zeros(each.size // 2, numpy.uint8) for each in (weights, scales))
    blocks.quantize_qdq_matmul_4bits(codes, weights, scales, zero_points, size, outputs, depth,
                                     symmetric)

    def nibbles(stored, shape):
        name = constant(stored)
        kind = onnx.TensorProto.INT4 if symmetric else onnx.TensorProto.UINT4
        constants[name] = helper.make_tensor(name, kind, shape, stored.tobytes(), raw=True)
        return name

    inputs = [nibbles(codes, weights.shape), constant(scales)]
    inputs += [] if symmetric else [nibbles(zero_points, scales.shape)]
    return [node(f"{product.name} weights", "DequantizeLinear", *inputs, axis=0, block_size=size),
            node(product.name, "MatMul", product.input[0], f"{product.name} weights")]


def save_replaced(name, quantize, **settings):
    onnx.save(model_of([new for each in NODES for new in (
        quantize(each, *settings[each.name]) if each.name in settings else [each])]),
        f"{name}.onnx")


def main():
    logging.disable(logging.WARNING)
    onnx.save(model_of(NODES), "float.onnx")
    # With all 8 bits, a CPU that lacks VNNI saturates pairs of products.
    narrow = {"per_channel": True, "reduce_range": True}
    unsigned = quantization.QuantType.QUInt8
    quantization.quantize_static("float.onnx", "static.onnx", Samples(), per_channel=True)
    quantization.quantize_static("float.onnx", "operators.onnx", Samples(),
                                 quantization.QuantFormat.QOperator, ["MatMul"],
                                 activation_type=unsigned, weight_type=unsigned)
    quantization.quantize_dynamic("float.onnx", "dynamic.onnx", **narrow)
    session(onnx.load("dynamic.onnx"), "ORT_ENABLE_EXTENDED", "fused.onnx")
    save_replaced("packed", packed, query=(4, 32, False), key=(4, 64, True),
                  up=(4, 16, False, True), down=(8, 128, False))
    save_replaced("blocked", blocked, query=(32, False), key=(64, True), down=(256, True))
    for name in ("static", "operators", "dynamic", "fused", "packed", "blocked"):
        record(name, tokens())


if __name__ == "__main__":
    main()
