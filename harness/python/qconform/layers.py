"""Quantized layers as folders in the form of `qconform dump`. It knows no model format."""

from __future__ import annotations

import dataclasses
import json
import pathlib
from typing import Any

import numpy

TYPE_NAMES = {"int8": "i8", "uint8": "u8", "float16": "f16", "float32": "f32"}
# The standard deviation that drawn inputs aim to give the outputs, in steps. Inputs that span their
# whole type would saturate most outputs under the scales of a real network.
OUTPUT_SPREAD = 40


@dataclasses.dataclass
class Quantization:
    """The scales and zero points are flat arrays, of one value or of one for each channel."""

    scales: Any
    zero_points: Any  # of the tensor's own type


@dataclasses.dataclass
class Layer:
    parameters: dict[str, Any]
    arrays: dict[str, Any] = dataclasses.field(default_factory=dict)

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


def conv(shape: tuple[int, ...], operand: Quantization, weights: Any, filters: Quantization,
         bias: Any, output: Quantization | str, window: dict[str, Any]) -> Layer:
    """The weights are OIHW, and the bias is real or None. A text is the output's type."""
    layer = Layer({"op": "conv", **window, "activation": "none",
                   "weight_type": TYPE_NAMES[weights.dtype.name]})
    layer.set_quantization("input", operand)
    count = len(weights)
    scales = numpy.broadcast_to(filters.scales, count)
    zero_points = numpy.broadcast_to(filters.zero_points, count).astype(numpy.int32)
    layer.arrays.update(weights=weights, weight_scales=scales)
    if (zero_points != zero_points[0]).any():
        layer.arrays["weight_zero_points"] = zero_points
    elif zero_points[0] != 0 or weights.dtype == numpy.uint8:
        layer.parameters["weight_zero_point"] = int(zero_points[0])
    if bias is not None:
        layer.arrays["bias"] = numpy.broadcast_to(bias, count).astype(numpy.float32)
    spread = 64.0
    if isinstance(output, str):
        layer.parameters["output_type"] = output
    else:
        layer.set_quantization("output", output)
        lengths = numpy.linalg.norm(weights.reshape(count, -1) - zero_points[:, None], axis=1)
        gain = numpy.mean(lengths * scales) * operand.scales[0] / output.scales[0]
        spread = OUTPUT_SPREAD / gain if gain > 0 else spread
    layer.arrays["input"] = draw_codes(shape, operand, spread)
    return layer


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


def quantize(shape: tuple[int, ...], floats: Any, output: Quantization) -> Layer:
    layer = Layer({"op": "quantize", "input_type": TYPE_NAMES[floats.name]})
    layer.set_quantization("output", output)
    middle = numpy.iinfo(output.zero_points.dtype).min + 128 - int(output.zero_points[0])
    steps = draw_normal(shape, 1.5 * OUTPUT_SPREAD, 0) + middle
    layer.arrays["input"] = (steps * output.scales[0]).astype(floats)
    return layer


def dequantize(shape: tuple[int, ...], operand: Quantization, floats: Any) -> Layer:
    layer = Layer({"op": "dequantize", "output_type": TYPE_NAMES[floats.name]})
    layer.set_quantization("input", operand)
    layer.arrays["input"] = draw_codes(shape, operand, 64)
    return layer
