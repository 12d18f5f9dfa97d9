"""The layer that a node of an ONNX graph stands for, in the operator form or between a
DequantizeLinear and a QuantizeLinear."""

from __future__ import annotations

import dataclasses
import math
from typing import Any, Callable

import numpy

from qconform import layers
from qconform.layers import Layer, Quantization
from qconform.onnx_graph import Graph, LeftOut, attributes, input_of

ACTIVATIONS = ("Relu", "Clip")


@dataclasses.dataclass
class Operand:
    name: str
    quantization: Quantization
    axis: int | None = None  # along which the scales differ, where the node says


def needed_constant(graph: Graph, name: str, what: str) -> Any:
    values = graph.constant(name)
    if values is None:
        raise LeftOut(f"{what} computed at run time")
    return values


def operand_of(graph: Graph, name: str, scale: str, zero_point: str) -> Operand:
    scales = needed_constant(graph, scale, "a scale is") if scale else numpy.ones(())
    if zero_point:
        zero_points = needed_constant(graph, zero_point, "a zero point is")
    else:
        zero_points = numpy.zeros((), graph.code_type(name))
    if zero_points.dtype.name not in ("int8", "uint8"):
        raise LeftOut(f"{name} is {zero_points.dtype.name}, and not int8 or uint8")
    if max(numpy.squeeze(scales).ndim, numpy.squeeze(zero_points).ndim) > 1:
        raise LeftOut(f"{name} is quantized in blocks")
    return Operand(name, Quantization(scales.astype(numpy.float32).ravel(), zero_points.ravel()))


def operand_at(graph: Graph, node: Any, first: int) -> Operand:
    """From three inputs in a row: a tensor, its scale and its zero point."""
    return operand_of(graph, *(input_of(node, first + offset) for offset in range(3)))


def output_at(graph: Graph, node: Any, first: int) -> Quantization:
    return whole(operand_of(graph, node.output[0], node.input[first], input_of(node, first + 1)))


def whole(operand: Operand) -> Quantization:
    """That of an activation, which has one scale and one zero point."""
    if operand.quantization.scales.size > 1 or operand.quantization.zero_points.size > 1:
        raise LeftOut(f"{operand.name} has a scale or a zero point for each channel")
    return operand.quantization


def dequantized(graph: Graph, name: str) -> Operand:
    node = graph.producer(name, "DequantizeLinear")
    if node is None:
        raise LeftOut(f"{name} is not quantized")
    given = attributes(node)
    if given.get("block_size"):
        raise LeftOut(f"{name} is quantized in blocks")
    return dataclasses.replace(operand_at(graph, node, 0), axis=given.get("axis", 1))


# ---- What follows a node in the quantize-dequantize form ----


@dataclasses.dataclass
class Ending:
    output: Quantization | None = None  # None where the result stays in floats
    least: float = -math.inf
    most: float = math.inf
    absorbed: list[Any] = dataclasses.field(default_factory=list)


def bounds_of(graph: Graph, node: Any) -> list[float]:
    if node.op_type == "Relu":
        return [0, math.inf]
    given = attributes(node)
    return [float(needed_constant(graph, input_of(node, index), "a bound of its Clip is").item())
            if input_of(node, index) else given.get(key, default)
            for index, key, default in ((1, "min", -math.inf), (2, "max", math.inf))]


def ending_of(graph: Graph, node: Any) -> Ending:
    ending = Ending()
    users = graph.consumers[node.output[0]]
    if len(users) == 1 and users[0].op_type in ACTIVATIONS:
        ending.least, ending.most = bounds_of(graph, users[0])
        ending.absorbed = users
        users = graph.consumers[users[0].output[0]]
    quantizers = [user for user in users if user.op_type == "QuantizeLinear"]
    if not quantizers:
        return Ending()
    ending.output = output_at(graph, quantizers[0], 1)
    return ending


def finish(graph: Graph, layer: Layer, ending: Ending) -> Layer:
    if ending.output:
        layer.set_clamp(ending.output, ending.least, ending.most)
    graph.absorbed.update(node.output[0] for node in ending.absorbed)
    return layer


# ---- Convs, and matrix products as pointwise convs ----


def window_of(node: Any, sizes: tuple[int, ...], taps: tuple[int, ...]) -> dict[str, Any]:
    given = attributes(node)
    axes = len(taps)
    strides = given.get("strides", [1] * axes)
    dilations = given.get("dilations", [1] * axes)
    pads = given.get("pads", [0] * 2 * axes)
    before, after = pads[:axes], pads[axes:]
    rule = given.get("auto_pad", b"")
    if rule in (b"SAME_UPPER", b"SAME_LOWER"):
        totals = [max((size - 1) // stride * stride + (count - 1) * dilation + 1 - size, 0)
                  for size, count, stride, dilation in zip(sizes, taps, strides, dilations)]
        before = [(total + (rule == b"SAME_LOWER")) // 2 for total in totals]
        after = [total - first for total, first in zip(totals, before)]
    flat = 2 - axes
    return {"groups": given.get("group", 1), "stride": [1] * flat + strides,
            "dilation": [1] * flat + dilations,
            "padding": [0] * flat + before + [0] * flat + after}


def weighted(graph: Graph, node: Any, operand: Operand, filters: Operand, bias: Any,
             output: Quantization | str) -> Layer:
    weights = needed_constant(graph, filters.name, "its second operand is")
    shape = graph.shape(operand.name)
    given = attributes(node)
    filter_axis = 0
    if "Conv" in node.op_type:
        if weights.ndim not in (3, 4):
            raise LeftOut(f"it is {weights.ndim - 2}-D")
        window = window_of(node, shape[2:], weights.shape[2:])
        rank = weights.ndim
        if rank == 3:
            shape, weights = (*shape[:2], 1, shape[2]), weights[:, :, None]
    else:
        if weights.ndim != 2:
            raise LeftOut("its weights are not one matrix")
        if given.get("alpha", 1) != 1 or given.get("beta", 1) != 1:
            raise LeftOut("its alpha or beta is not 1")
        rank, filter_axis = 2, 0 if given.get("transB") else 1
        weights = numpy.moveaxis(weights, filter_axis, 0)[:, :, None, None]
        shape = (1, weights.shape[1], 1, math.prod(shape) // weights.shape[1])
        window = {"groups": 1, "stride": [1, 1], "dilation": [1, 1], "padding": [0, 0, 0, 0]}
    if filters.quantization.scales.size > 1 and filters.axis not in (None, filter_axis,
                                                                     filter_axis - rank):
        raise LeftOut("its weights' scales are not along the output channels")
    if bias is not None and bias.size != 1 and (bias.size, bias.shape[-1]) != (len(weights),) * 2:
        raise LeftOut("its bias is not one value for each output channel")
    return layers.conv(shape, whole(operand), weights, filters.quantization,
                       None if bias is None else bias.ravel(), output, window)


def operator_product(graph: Graph, node: Any) -> Layer:
    """QLinearConv, QLinearMatMul and QGemm."""
    operand, filters = operand_at(graph, node, 0), operand_at(graph, node, 3)
    bias_index, output_index = (6, 7) if node.op_type == "QGemm" else (8, 6)
    bias = None
    if input_of(node, bias_index):
        steps = whole(operand).scales.astype(float) * filters.quantization.scales
        bias = needed_constant(graph, node.input[bias_index], "its bias is") * steps
    if input_of(node, output_index):
        return weighted(graph, node, operand, filters, bias, output_at(graph, node, output_index))
    return weighted(graph, node, operand, filters, bias, "f32")


def integer_product(graph: Graph, node: Any) -> Layer:
    """ConvInteger and MatMulInteger."""
    operand, filters = (operand_of(graph, node.input[index], "", input_of(node, index + 2))
                        for index in range(2))
    return weighted(graph, node, operand, filters, None, "i32")


def real_bias(graph: Graph, name: str, operand: Operand, filters: Operand) -> Any:
    node = graph.producer(name, "DequantizeLinear")
    if node is None:
        return needed_constant(graph, name, "its bias is")
    codes, scales, *zero_point = (needed_constant(graph, each, "its bias is").astype(float)
                                  for each in node.input if each)
    # Its scale is usually the product of the other two, rounded to fp32. With the product itself,
    # the bias stays a whole number of steps.
    steps = whole(operand).scales.astype(float) * filters.quantization.scales
    same = scales.size == steps.size and (scales == steps.astype(numpy.float32)).all()
    return (codes - sum(zero_point)) * (steps if same else scales)


def float_product(graph: Graph, node: Any) -> Layer:
    """Conv, MatMul and Gemm."""
    operand, filters = dequantized(graph, node.input[0]), dequantized(graph, node.input[1])
    bias = real_bias(graph, node.input[2], operand, filters) if input_of(node, 2) else None
    ending = ending_of(graph, node)
    layer = weighted(graph, node, operand, filters, bias, ending.output or "f32")
    return finish(graph, layer, ending)


# ---- Adds ----


def four_sizes(shape: tuple[int, ...]) -> tuple[int, ...]:
    return shape if 0 < len(shape) <= 4 else (math.prod(shape[:-3]), *shape[-3:])


def summed(graph: Graph, operands: list[Operand], output: Quantization) -> Layer:
    operands.sort(key=lambda operand: -math.prod(graph.shape(operand.name)))
    larger, smaller = (graph.shape(operand.name) for operand in operands)
    rank = max(len(larger), len(smaller))
    larger, smaller = ((1,) * (rank - len(shape)) + shape for shape in (larger, smaller))
    shapes = [four_sizes(larger), four_sizes(smaller)]
    if any(part not in (1, size) for size, part in zip(larger + shapes[0], smaller + shapes[1])):
        raise LeftOut("its operands broadcast in a way that qconform's add does not")
    if any(whole(each).zero_points.dtype != output.zero_points.dtype for each in operands):
        raise LeftOut("it mixes int8 and uint8")
    return layers.add(shapes, [whole(operand) for operand in operands],
                      [graph.constant(operand.name) for operand in operands], output)


def operator_add(graph: Graph, node: Any) -> Layer:
    operands = [operand_at(graph, node, 0), operand_at(graph, node, 3)]
    return summed(graph, operands, output_at(graph, node, 6))


def float_add(graph: Graph, node: Any) -> Layer:
    operands = [dequantized(graph, name) for name in node.input]
    ending = ending_of(graph, node)
    if not ending.output:
        raise LeftOut("its result is not quantized")
    return finish(graph, summed(graph, operands, ending.output), ending)


# ---- Conversions between floats and codes ----


def float_type(graph: Graph, node: Any) -> Any:
    floats = needed_constant(graph, node.input[1], "a scale is").dtype
    if floats.name not in layers.TYPE_NAMES:
        raise LeftOut(f"its floats are {floats.name}")
    return floats


def quantize(graph: Graph, node: Any) -> Layer:
    return layers.quantize(four_sizes(graph.shape(node.input[0])), float_type(graph, node),
                           output_at(graph, node, 1))


def dequantize(graph: Graph, node: Any) -> Layer:
    return layers.dequantize(four_sizes(graph.shape(node.input[0])),
                             whole(operand_at(graph, node, 0)), float_type(graph, node))


def only_marks_a_type(graph: Graph, node: Any) -> bool:
    """Whether it is a conversion that a backend fuses with its neighbour, and so no layer."""
    if node.op_type == "QuantizeLinear":
        source = graph.producers.get(node.input[0])
        if source is not None and source.output[0] in graph.absorbed:
            return True
        return source is not None and source.op_type != "DequantizeLinear" and \
            is_between_conversions(graph, source)
    return node.op_type == "DequantizeLinear" and node.output[0] not in graph.outputs and \
        all(is_between_conversions(graph, user) for user in graph.consumers[node.output[0]])


def is_between_conversions(graph: Graph, node: Any) -> bool:
    users = graph.consumers[node.output[0]]
    if len(users) == 1 and users[0].op_type in ACTIVATIONS:
        users = graph.consumers[users[0].output[0]]
    return graph.producer(input_of(node, 0), "DequantizeLinear") is not None and \
        any(user.op_type == "QuantizeLinear" for user in users)


READERS: dict[str, Callable[[Graph, Any], Layer]] = {
    "QLinearConv": operator_product,
    "QLinearMatMul": operator_product,
    "QGemm": operator_product,
    "ConvInteger": integer_product,
    "MatMulInteger": integer_product,
    "Conv": float_product,
    "MatMul": float_product,
    "Gemm": float_product,
    "QLinearAdd": operator_add,
    "Add": float_add,
    "QuantizeLinear": quantize,
    "DequantizeLinear": dequantize,
}


def layer_of(graph: Graph, node: Any) -> Layer | None:
    """Ask for each node in the graph's order. None for one that is part of another's layer."""
    if node.output[0] in graph.absorbed or graph.is_constant(node) or \
            only_marks_a_type(graph, node):
        return None
    if node.op_type not in READERS or node.domain not in ("", "ai.onnx", "com.microsoft"):
        raise LeftOut("qconform has no such op")
    if attributes(node).get("channels_last"):
        raise LeftOut("ONNX Runtime has changed its layout; import the model from before that")
    return READERS[node.op_type](graph, node)
