"""ONNX's quantized matrix products, and ONNX Runtime's own."""

from __future__ import annotations

import math
from typing import Any

import numpy

from qconform import layers
from qconform.layers import Layer, Quantization, Weights
from qconform.onnx_graph import Graph, LeftOut, attributes, input_of
from qconform.onnx_operands import (Ending, dequantized, ending_of, finish, flat_bias, float_name,
                                    needed_constant, operand_at, operand_of, output_at, real_bias,
                                    scaling_of, steps_of, whole, whole_bias)

WEIGHT_TYPES = {"int8": "i8", "uint8": "u8", "int4": "i4", "uint4": "u4"}


def optional_constant(graph: Graph, name: str, what: str, otherwise: Any) -> Any:
    return needed_constant(graph, name, what) if name else otherwise


def codes_of(graph: Graph, name: str, zero_points: Any) -> Any:
    """A second operand that is computed at run time, as in attention, is drawn."""
    codes = graph.constant(name)
    if codes is not None:
        return codes
    if zero_points.size > 1 or zero_points.dtype.name not in ("int8", "uint8"):
        raise LeftOut("its second operand is computed at run time, and is not one 8-bit tensor")
    return layers.draw_codes(graph.shape(name), Quantization(None, zero_points.ravel()),
                             layers.OUTPUT_SPREAD, seed=1)


def weights_of(graph: Graph, name: str, scales: Any, zero_point: str, transposed: bool,
               given: dict[str, Any] | None = None) -> Weights:
    """With their leading axes as the model has them. They are depth by outputs unless transposed.
    `given` has the attributes of their DequantizeLinear."""
    zero_points = optional_constant(graph, zero_point, "a zero point is",
                                    numpy.zeros((), graph.code_type(name)))
    codes = codes_of(graph, name, zero_points)
    if codes.dtype.name not in WEIGHT_TYPES:
        raise LeftOut(f"{name} is {codes.dtype.name}, and no integer of 4 or 8 bits")
    kind = WEIGHT_TYPES[codes.dtype.name]
    codes = codes.astype(numpy.int8 if kind[0] == "i" else numpy.uint8)
    codes = codes[:, None] if codes.ndim == 1 else codes
    depth_axis = codes.ndim - 2 + transposed
    axis = (given.get("axis", 1) if given is not None else -1 - transposed) % codes.ndim
    size = given.get("block_size", 0) if given else 0

    def arranged(values: Any) -> Any:
        if values.ndim < 2:
            values = values.reshape([-1 if each == axis else 1 for each in range(codes.ndim)])
        values = values if transposed else values.swapaxes(-1, -2)
        if math.prod(values.shape[:-2]) > 1:
            raise LeftOut("its weights' scales differ between the matrices of its batch")
        if axis != depth_axis if size else values.shape[-1] > 1:
            raise LeftOut("its weights' scales are not along the output channels, or in blocks "
                          "along the depth")
        return values.reshape(values.shape[-2:])

    return Weights(codes if transposed else codes.swapaxes(-1, -2), kind, arranged(scales),
                   arranged(zero_points.astype(numpy.int32)), size)


def product(graph: Graph, node: Any, operand: Quantization | str, weights: Weights, bias: Any,
            output: Quantization | str) -> Layer:
    """The depth is that of the weights, and any other size that the model leaves open is 1."""
    given = attributes(node)
    if given.get("alpha", 1) != 1 or given.get("beta", 1) != 1:
        raise LeftOut("its alpha or beta is not 1")
    *stack, outputs, depth = weights.codes.shape
    sizes = [1, *(size or 1 for size in graph.open_shape(node.input[0]) or ())]
    sizes = [1, *sizes] if len(sizes) == 1 else sizes
    rows = sizes[-1 if given.get("transA") else -2]
    batch = numpy.broadcast_shapes(tuple(sizes[:-2]), tuple(stack))
    if math.prod(stack) > 1:
        weights.codes = numpy.broadcast_to(weights.codes, (*batch, outputs, depth))
    weights.codes = weights.codes.reshape(-1, outputs, depth)
    if weights.group_size >= depth and weights.group_size % layers.GROUP_STEP:
        weights.group_size = 0
    return layers.linear(math.prod(batch), rows, operand, weights, flat_bias(bias, outputs), output)


def operator_product(graph: Graph, node: Any) -> Layer:
    """QLinearMatMul and QGemm."""
    operand = whole(operand_at(graph, node, 0))
    weights = weights_of(graph, node.input[3], needed_constant(graph, node.input[4], "a scale is"),
                         input_of(node, 5), bool(attributes(node).get("transB")))
    bias, first = (input_of(node, 6), 7) if node.op_type == "QGemm" else ("", 6)
    return product(graph, node, operand, weights,
                   whole_bias(graph, bias, steps_of(operand, weights.scales)),
                   output_at(graph, node, first) if input_of(node, first) else "f32")


def integer_product(graph: Graph, node: Any) -> Layer:
    operand = whole(operand_of(graph, node.input[0], "", input_of(node, 2)))
    scales, output, absorbed = scaling_of(graph, node)
    weights = weights_of(graph, node.input[1], scales, input_of(node, 3), False)
    return finish(graph, product(graph, node, operand, weights, None, output),
                  Ending(absorbed=absorbed))


def integer_product_to_floats(graph: Graph, node: Any) -> Layer:
    operand = whole(operand_of(graph, node.input[0], node.input[2], input_of(node, 4)))
    scales = needed_constant(graph, node.input[3], "a scale is")
    weights = weights_of(graph, node.input[1], scales, input_of(node, 5), False)
    return product(graph, node, operand, weights, real_bias(graph, input_of(node, 6), None),
                   float_name(scales.dtype))


def dynamic_quantization(graph: Graph, node: Any) -> Layer:
    """ONNX chooses one scale for the whole tensor, which is therefore one row."""
    sizes = graph.open_shape(node.input[0]) or (0,)
    if sizes[-1] == 0:
        # Shapes are lost after an operator that ONNX does not know, but weights have the depth.
        products = [user for user in graph.consumers[node.output[0]]
                    if user.op_type.startswith("MatMulInteger")]
        depth = graph.shape(products[0].input[1])[-2:][0] if products else None
        sizes = (*sizes[:-1], depth) if depth else graph.shape(node.input[0])
    return layers.dynquant(math.prod(size or 1 for size in sizes))


def dynamic_product(graph: Graph, node: Any) -> Layer:
    weights = weights_of(graph, node.input[1], needed_constant(graph, node.input[2], "a scale is"),
                         input_of(node, 3), False)
    layer = product(graph, node, layers.CHOSEN, weights, real_bias(graph, input_of(node, 4), None),
                    "f32")
    layer.first_step = layers.dynquant(layer.arrays["input"].size)
    return layer


def float_product(graph: Graph, node: Any) -> Layer:
    """MatMul and Gemm, whose input may be floats that were never quantized."""
    name, transposed = node.input[1], bool(attributes(node).get("transB"))
    turn = graph.producer(name, "Transpose")
    if turn is not None and len(graph.open_shape(name) or ()) == 2:
        name, transposed = turn.input[0], transposed != (attributes(turn).get("perm") != [0, 1])
    source = graph.producer(name, "DequantizeLinear")
    if source is None:
        raise LeftOut(f"{name} is not quantized")
    scales = needed_constant(graph, source.input[1], "a scale is")
    floats = float_name(scales.dtype)
    weights = weights_of(graph, source.input[0], scales, input_of(source, 2), transposed,
                         attributes(source))
    if not graph.producer(node.input[0], "DequantizeLinear"):
        return product(graph, node, floats, weights, real_bias(graph, input_of(node, 2), None),
                       floats)
    operand = whole(dequantized(graph, node.input[0]))
    bias = real_bias(graph, input_of(node, 2), steps_of(operand, weights.scales))
    ending = Ending() if weights.sum_in_floats() else ending_of(graph, node)
    return finish(graph, product(graph, node, operand, weights, bias, ending.output or floats),
                  ending)


def unpack(stored: Any, outputs: int, bits: int) -> Any:
    """A row of values for each output."""
    parts = [stored & 15, stored >> 4] if bits == 4 else [stored]
    return numpy.stack(parts, -1).reshape(outputs, -1)


def packed_product(graph: Graph, node: Any) -> Layer:
    """MatMulNBits."""
    given = {"bits": 4, "K": 0, "N": 0, "block_size": 1, **attributes(node)}
    bits, depth, outputs, size = (given[key] for key in ("bits", "K", "N", "block_size"))
    if bits not in (4, 8):
        raise LeftOut(f"its weights have {bits} bits")
    order = optional_constant(graph, input_of(node, 4), "its g_idx is", None)
    if order is not None and (order[:depth] != numpy.arange(depth) // size).any():
        raise LeftOut("its g_idx gives groups whose weights are not adjacent")
    codes = unpack(needed_constant(graph, node.input[1], "its second operand is"), outputs, bits)
    scales = needed_constant(graph, node.input[2], "a scale is").reshape(outputs, -1)
    floats = float_name(scales.dtype)
    weights = Weights(codes[:, :depth], f"u{bits}", scales, numpy.array(2 ** (bits - 1)), size)
    zero_points = optional_constant(graph, input_of(node, 3), "a zero point is", None)
    if zero_points is not None and zero_points.dtype == numpy.uint8:
        weights.zero_points = unpack(zero_points, outputs, bits)[:, :scales.shape[1]]
    elif zero_points is not None:
        # They need not be whole numbers. fp32 holds the product of two fp16 values exactly.
        weights.scales = scales.astype(numpy.float32)
        weights.offsets = -zero_points.reshape(outputs, -1) * weights.scales
    return product(graph, node, floats, weights, real_bias(graph, input_of(node, 5), None), floats)
