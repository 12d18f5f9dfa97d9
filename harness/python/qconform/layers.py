"""Quantized layers as folders in the form of `qconform dump`. It knows no model format."""

from __future__ import annotations

import dataclasses
import json
import math
import pathlib
from typing import Any

import numpy

TYPE_NAMES = {"int8": "i8", "uint8": "u8", "float16": "f16", "float32": "f32"}
FLOAT_TYPES = {"f16": numpy.float16, "f32": numpy.float32}
# The standard deviation that drawn inputs aim to give the outputs, in steps. Inputs that span their
# whole type would saturate most outputs under the scales of a real network.
OUTPUT_SPREAD = 40
GROUP_STEP, GREATEST_GROUP = 32, 256


@dataclasses.dataclass
class Quantization:
    """The scales and zero points are flat arrays, of one value or of one for each channel."""

    scales: Any
    zero_points: Any  # of the tensor's own type


# What quantizing at run time gives activations from -3 to 5.
CHOSEN = Quantization(numpy.array([8 / 255], numpy.float32), numpy.array([96], numpy.uint8))


@dataclasses.dataclass
class Weights:
    """A linear's. The scales, zero points and offsets broadcast to outputs by groups."""

    codes: Any  # [batch, outputs, depth], one in each element
    type: str  # as case.json has it
    scales: Any
    zero_points: Any
    group_size: int = 0
    offsets: Any = None

    def sum_in_floats(self) -> bool:
        return self.type in ("i4", "u4") or self.group_size > 0 or self.offsets is not None


@dataclasses.dataclass
class Layer:
    parameters: dict[str, Any]
    arrays: dict[str, Any] = dataclasses.field(default_factory=dict)
    first_step: Layer | None = None  # of a node that stands for two ops

    def set_quantization(self, tensor: str, quantization: Quantization) -> None:
        self.parameters.update({f"{tensor}_type": TYPE_NAMES[quantization.zero_points.dtype.name],
                                f"{tensor}_scale": float(quantization.scales[0]),
                                f"{tensor}_zero_point": int(quantization.zero_points[0])})

    def set_clamp(self, output: Quantization, least: float, most: float) -> None:
        """From real bounds. Rounding keeps order, so they may be applied after it."""
        limits = numpy.iinfo(output.zero_points.dtype)
        steps = numpy.rint(numpy.array([least, most], numpy.float32) / output.scales[0])
        low, high = (steps + output.zero_points[0]).clip(limits.min, limits.max)
        if (low, high) == (limits.min, limits.max):
            return
        if least == 0 and high == limits.max and "activation" in self.parameters:
            self.parameters["activation"] = "relu"
        else:
            self.parameters.update(output_min=int(low), output_max=int(high))

    def write(self, folder: pathlib.Path) -> None:
        folder.mkdir()
        for name, array in self.arrays.items():
            numpy.save(folder / f"{name}.npy", numpy.ascontiguousarray(array))
        (folder / "case.json").write_text(json.dumps(self.parameters, indent=2) + "\n")


def draw_normal(shape: tuple[int, ...], spread: float, seed: int) -> Any:
    # Only this generator's numbers are the same in every release of NumPy.
    return numpy.random.RandomState(seed).normal(0, spread, shape)


def draw_codes(shape: tuple[int, ...], quantization: Quantization, spread: float,
               seed: int = 0) -> Any:
    zero_point = quantization.zero_points[0]
    limits = numpy.iinfo(zero_point.dtype)
    codes = numpy.rint(draw_normal(shape, float(numpy.clip(spread, 1, 64)), seed)) + int(zero_point)
    return codes.clip(limits.min, limits.max).astype(zero_point.dtype)


def set_filters(layer: Layer, scales: Any, zero_points: Any, bias: Any) -> None:
    layer.arrays["weight_scales"] = scales
    if (zero_points != zero_points.flat[0]).any():
        layer.arrays["weight_zero_points"] = zero_points.astype(numpy.int32)
    elif "weight_offsets" not in layer.arrays:
        layer.parameters["weight_zero_point"] = int(zero_points.flat[0])
    if bias is not None:
        layer.arrays["bias"] = numpy.broadcast_to(bias, len(scales)).astype(numpy.float32)


def set_output(layer: Layer, operand: Quantization, filters: Any, zero_points: Any,
               output: Quantization | str) -> float:
    """Gives the spread of inputs that suits it. The filters are rows of codes."""
    if isinstance(output, str):
        layer.parameters["output_type"] = output
        return 64
    layer.set_quantization("output", output)
    lengths = numpy.linalg.norm(filters - zero_points[:, None].astype(numpy.int32), axis=-1)
    scales = layer.arrays["weight_scales"]
    gain = numpy.mean(lengths * scales) * operand.scales[0] / output.scales[0]
    return float(OUTPUT_SPREAD / gain) if gain > 0 else 64


def conv(shape: tuple[int, ...], operand: Quantization, weights: Any, filters: Quantization,
         bias: Any, output: Quantization | str, window: dict[str, Any]) -> Layer:
    """The window has the op, conv or deconv. The weights are OIHW, and the bias is real or None.
    A text is the output's type."""
    layer = Layer({**window, "activation": "none", "weight_type": TYPE_NAMES[weights.dtype.name]},
                  {"weights": weights})
    layer.set_quantization("input", operand)
    count = len(weights)
    zero_points = numpy.broadcast_to(filters.zero_points, count)
    set_filters(layer, numpy.broadcast_to(filters.scales, count), zero_points, bias)
    spread = set_output(layer, operand, weights.reshape(count, -1), zero_points, output)
    if window["op"] == "deconv":
        # Only some of the taps meet an input at each output.
        spread *= numpy.sqrt(numpy.minimum(window["stride"], weights.shape[2:]).prod())
    layer.arrays["input"] = draw_codes(shape, operand, spread)
    return layer


def pack_nibbles(codes: Any) -> Any:
    nibbles = numpy.pad(codes.astype(numpy.uint8) & 15, [(0, 0), (0, 0), (0, codes.shape[2] % 2)])
    return nibbles[..., ::2] | nibbles[..., 1::2] << 4


def linear(batch: int, rows: int, operand: Quantization | str, weights: Weights, bias: Any,
           output: Quantization | str) -> Layer:
    """A text is the type of an input or an output that is not quantized."""
    layer = Layer({"op": "linear", "activation": "none", "weight_type": weights.type})
    _, count, depth = weights.codes.shape
    stored = pack_nibbles(weights.codes) if weights.type in ("i4", "u4") else weights.codes
    layer.arrays["weights"] = stored[0] if len(stored) == 1 else stored[:, None]
    groups = -(-depth // (weights.group_size or depth))
    size = weights.group_size
    if size > GREATEST_GROUP and size % GROUP_STEP == 0:
        size = math.gcd(size, GREATEST_GROUP)
    if size:
        layer.parameters["group_size"] = size

    def for_each_group(values: Any) -> Any:
        whole = numpy.broadcast_to(values, (count, groups))
        return whole[:, numpy.arange(0, depth, size) // weights.group_size] if size else whole[:, 0]

    if weights.offsets is not None:
        layer.arrays["weight_offsets"] = for_each_group(weights.offsets)
    zero_points = for_each_group(weights.zero_points)
    set_filters(layer, for_each_group(weights.scales), zero_points, bias)
    if weights.scales.dtype == numpy.float16 and (weights.sum_in_floats() or
                                                  isinstance(operand, str)):
        layer.parameters["weight_scale_type"] = "f16"
    shape = (batch, 1, rows, depth)
    if isinstance(operand, str):
        layer.parameters.update(input_type=operand, output_type=output)
        layer.arrays["input"] = draw_normal(shape, 1, 0).astype(FLOAT_TYPES[operand])
    else:
        layer.set_quantization("input", operand)
        spread = set_output(layer, operand, weights.codes, zero_points, output)
        layer.arrays["input"] = draw_codes(shape, operand, spread)
    return layer


def dynquant(count: int) -> Layer:
    """Of one row, to uint8."""
    return Layer({"op": "dynquant", "code_type": "u8"},
                 {"input": (draw_normal((count,), 1, 0) + 1).astype(numpy.float32)})


def add(shapes: list[tuple[int, ...]], operands: list[Quantization], constants: list[Any],
        output: Quantization) -> Layer:
    """An operand whose constant is None is drawn."""
    layer = Layer({"op": "add", "alpha": 1.0})
    layer.set_quantization("output", output)
    for index, name in enumerate(("input", "input_b")):
        layer.set_quantization(name, operands[index])
        spread = OUTPUT_SPREAD * output.scales[0] / operands[index].scales[0]
        layer.arrays[name] = (draw_codes(shapes[index], operands[index], spread, seed=index)
                              if constants[index] is None
                              else constants[index].reshape(shapes[index]))
    return layer


def quantize(shape: tuple[int, ...], floats: str, output: Quantization) -> Layer:
    layer = Layer({"op": "quantize", "input_type": floats})
    layer.set_quantization("output", output)
    middle = numpy.iinfo(output.zero_points.dtype).min + 128 - int(output.zero_points[0])
    steps = draw_normal(shape, 1.5 * OUTPUT_SPREAD, 0) + middle
    layer.arrays["input"] = (steps * output.scales[0]).astype(FLOAT_TYPES[floats])
    return layer


def dequantize(shape: tuple[int, ...], operand: Quantization, floats: str) -> Layer:
    layer = Layer({"op": "dequantize", "output_type": floats})
    layer.set_quantization("input", operand)
    layer.arrays["input"] = draw_codes(shape, operand, 64)
    return layer
