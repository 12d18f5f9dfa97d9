"""How the tensors around a node of an ONNX graph are quantized, in the operator form or by a
DequantizeLinear before it and a QuantizeLinear after it."""

from __future__ import annotations

import dataclasses
import math
from typing import Any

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
    if graph.producer(zero_point, "DynamicQuantizeLinear"):
        return Operand(name, layers.CHOSEN)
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


def float_name(floats: Any) -> str:
    """That of case.json, for NumPy's type."""
    if floats.name not in layers.TYPE_NAMES:
        raise LeftOut(f"its floats are {floats.name}")
    return layers.TYPE_NAMES[floats.name]


# ---- Biases, as real numbers ----


def steps_of(operand: Quantization, weight_scales: Any) -> Any:
    return operand.scales.astype(float) * weight_scales.ravel()


def real_bias(graph: Graph, name: str, steps: Any) -> Any:
    """None where the name is empty. The steps are those of the accumulators, or None."""
    node = graph.producer(name, "DequantizeLinear")
    if node is None:
        return needed_constant(graph, name, "its bias is") if name else None
    codes, scales, *zero_point = (needed_constant(graph, each, "its bias is").astype(float)
                                  for each in node.input if each)
    # Its scale is usually the product of the other two, rounded to fp32. With the product itself,
    # the bias stays a whole number of steps.
    same = steps is not None and scales.size == steps.size and \
        (scales == steps.astype(numpy.float32)).all()
    return (codes - sum(zero_point)) * (steps if same else scales)


def whole_bias(graph: Graph, name: str, steps: Any) -> Any:
    """From the int32 of the operator form."""
    return needed_constant(graph, name, "its bias is") * steps if name else None


def flat_bias(bias: Any, outputs: int) -> Any:
    if bias is not None and bias.size != 1 and (bias.size, bias.shape[-1]) != (outputs, outputs):
        raise LeftOut("its bias is not one value for each output channel")
    return None if bias is None else bias.ravel()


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


# ---- What follows a ConvInteger or a MatMulInteger in a dynamically quantized model ----


def multiplies_scales(graph: Graph, node: Any) -> bool:
    """Whether it multiplies a scale that is chosen at run time by a constant."""
    chooser = graph.producer(input_of(node, 0), "DynamicQuantizeLinear")
    return node.op_type == "Mul" and chooser is not None and \
        chooser.output[1] == node.input[0] and node.input[1] in graph.constants


def scaling_of(graph: Graph, node: Any) -> tuple[Any, str, list[Any]]:
    """The weights' scales, the output's type, and the Cast and the Mul that apply them. Without
    those two, the output is the accumulators."""
    cast = graph.only_user(node, "Cast")
    product = graph.only_user(cast, "Mul") if cast else None
    factor = graph.producers.get(product.input[1]) if product else None
    if factor is None or not multiplies_scales(graph, factor):
        return numpy.ones((), numpy.float32), "i32", []
    scales = needed_constant(graph, factor.input[1], "a scale is")
    return scales, float_name(scales.dtype), [cast, product]
