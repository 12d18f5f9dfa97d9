"""The layer that a node of an ONNX graph stands for, in the operator form or between a
DequantizeLinear and a QuantizeLinear."""

from __future__ import annotations

import math
from typing import Any, Callable

from qconform import layers, onnx_convs, onnx_products
from qconform.layers import Layer, Quantization
from qconform.onnx_graph import Graph, LeftOut, attributes, input_of
from qconform.onnx_operands import (ACTIVATIONS, Operand, dequantized, ending_of, finish,
                                    float_name, multiplies_scales, needed_constant, operand_at,
                                    output_at, whole)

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


def float_type(graph: Graph, node: Any) -> str:
    return float_name(needed_constant(graph, node.input[1], "a scale is").dtype)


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
    "QLinearConv": onnx_convs.operator_conv,
    "ConvInteger": onnx_convs.integer_conv,
    "Conv": onnx_convs.float_conv,
    "ConvTranspose": onnx_convs.float_conv,
    "QLinearMatMul": onnx_products.operator_product,
    "QGemm": onnx_products.operator_product,
    "MatMulInteger": onnx_products.integer_product,
    "MatMulIntegerToFloat": onnx_products.integer_product_to_floats,
    "DynamicQuantizeMatMul": onnx_products.dynamic_product,
    "MatMulNBits": onnx_products.packed_product,
    "MatMul": onnx_products.float_product,
    "Gemm": onnx_products.float_product,
    "DynamicQuantizeLinear": onnx_products.dynamic_quantization,
    "QLinearAdd": operator_add,
    "Add": float_add,
    "QuantizeLinear": quantize,
    "DequantizeLinear": dequantize,
}


def layer_of(graph: Graph, node: Any) -> Layer | None:
    """Ask for each node in the graph's order. None for one that is part of another's layer."""
    if node.output[0] in graph.absorbed or graph.is_constant(node) or \
            only_marks_a_type(graph, node) or multiplies_scales(graph, node):
        return None
    if node.op_type not in READERS or node.domain not in ("", "ai.onnx", "com.microsoft"):
        raise LeftOut("qconform has no such op")
    if attributes(node).get("channels_last"):
        raise LeftOut("ONNX Runtime has changed its layout; import the model from before that")
    return READERS[node.op_type](graph, node)
