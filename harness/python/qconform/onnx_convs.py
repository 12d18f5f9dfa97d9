"""ONNX's quantized convs and transposed convs."""

from __future__ import annotations

import dataclasses
from typing import Any

import numpy

from qconform import layers
from qconform.layers import Layer, Quantization
from qconform.onnx_graph import Graph, LeftOut, attributes, input_of
from qconform.onnx_operands import (Ending, Operand, dequantized, ending_of, finish, flat_bias,
                                    needed_constant, operand_at, operand_of, output_at, real_bias,
                                    scaling_of, steps_of, whole, whole_bias)


def transposed_pads(given: dict[str, Any], sizes: Any, strides: Any, extents: Any) -> Any:
    """Before and after, with the output padding taken off the latter."""
    axes = len(sizes)
    added = numpy.array(given.get("output_padding", [0] * axes))
    rule = given.get("auto_pad", b"")
    if "output_shape" not in given and not rule.startswith(b"SAME"):
        pads = numpy.array(given.get("pads", [0] * 2 * axes))
        return pads[:axes], pads[axes:] - added
    cut = (sizes - 1) * strides + extents - given.get("output_shape", sizes * strides)[-axes:]
    before = (numpy.maximum(cut + added, 0) + (rule != b"SAME_UPPER")) // 2
    return before, cut - before


def conv_pads(given: dict[str, Any], sizes: Any, strides: Any, extents: Any) -> Any:
    rule = given.get("auto_pad", b"")
    if not rule.startswith(b"SAME"):
        return numpy.reshape(given.get("pads", [0] * 2 * len(sizes)), (2, -1))
    totals = numpy.maximum((sizes - 1) // strides * strides + extents - sizes, 0)
    before = (totals + (rule == b"SAME_LOWER")) // 2
    return before, totals - before


def window_of(node: Any, sizes: tuple[int, ...], taps: tuple[int, ...]) -> dict[str, Any]:
    given = attributes(node)
    strides = given.get("strides", [1] * len(taps))
    dilations = given.get("dilations", [1] * len(taps))
    transposed = node.op_type == "ConvTranspose"
    before, after = (transposed_pads if transposed else conv_pads)(
        given, numpy.array(sizes), numpy.array(strides), (numpy.array(taps) - 1) * dilations + 1)
    flat = 2 - len(taps)
    return {"op": "deconv" if transposed else "conv", "groups": given.get("group", 1),
            "stride": [1] * flat + strides, "dilation": [1] * flat + dilations,
            "padding": [0] * flat + before.tolist() + [0] * flat + after.tolist()}


def weighted(graph: Graph, node: Any, operand: Operand, filters: Operand, bias: Any,
             output: Quantization | str) -> Layer:
    weights = needed_constant(graph, filters.name, "its second operand is")
    shape = graph.shape(operand.name)
    if weights.ndim not in (3, 4):
        raise LeftOut(f"it is {weights.ndim - 2}-D")
    window = window_of(node, shape[2:], weights.shape[2:])
    axis = int(window["op"] == "deconv")
    if filters.quantization.scales.size > 1 and filters.axis not in (None, axis,
                                                                     axis - weights.ndim):
        raise LeftOut("its weights' scales are not along the output channels")
    if weights.ndim == 3:
        shape, weights = (*shape[:2], 1, shape[2]), weights[:, :, None]
    if window["op"] == "deconv":
        # From IC, OC/G to OC, IC/G.
        grouped = weights.reshape(window["groups"], -1, *weights.shape[1:]).swapaxes(1, 2)
        weights = grouped.reshape(-1, *grouped.shape[2:])
    return layers.conv(shape, whole(operand), weights, filters.quantization,
                       flat_bias(bias, len(weights)), output, window)


def operator_conv(graph: Graph, node: Any) -> Layer:
    operand, filters = operand_at(graph, node, 0), operand_at(graph, node, 3)
    steps = steps_of(whole(operand), filters.quantization.scales)
    return weighted(graph, node, operand, filters, whole_bias(graph, input_of(node, 8), steps),
                    output_at(graph, node, 6))


def integer_conv(graph: Graph, node: Any) -> Layer:
    operand, filters = (operand_of(graph, node.input[index], "", input_of(node, index + 2))
                        for index in range(2))
    scales, output, absorbed = scaling_of(graph, node)
    filters.quantization = dataclasses.replace(filters.quantization, scales=scales.ravel())
    return finish(graph, weighted(graph, node, operand, filters, None, output),
                  Ending(absorbed=absorbed))


def float_conv(graph: Graph, node: Any) -> Layer:
    """Conv and ConvTranspose."""
    operand, filters = dequantized(graph, node.input[0]), dequantized(graph, node.input[1])
    own = filters.quantization
    if node.op_type == "ConvTranspose" and own.scales.size > 1:
        # Its weights have an axis for the outputs of one group, so all groups share the scales.
        groups = attributes(node).get("group", 1)
        zero_points = numpy.broadcast_to(own.zero_points, own.scales.shape)
        own = Quantization(numpy.tile(own.scales, groups), numpy.tile(zero_points, groups))
        filters.quantization = own
    bias = real_bias(graph, input_of(node, 2), steps_of(whole(operand), own.scales))
    ending = ending_of(graph, node)
    return finish(graph, weighted(graph, node, operand, filters, bias, ending.output or "f32"),
                  ending)
