"""linear, dynquant, pack4 and deconv in NumPy, which between them use every attribute of theirs."""

import numpy

from qconform import Kernel

NCHW = {"input_layouts": "nchw", "output_layouts": "nchw", "name": "numpy"}
NIBBLES = ["int4_weights", "uint4_weights", "high_nibble_first"]


def spread(tensor, size, length, otherwise):
    """From a value for each `size` elements of a row to one for each element."""
    return otherwise if tensor is None else tensor.array.repeat(size, -1)[..., :length]


def block_size(stage):
    return 32 if "block_scales" in stage.schemes else stage.input.w


def linear(stage):
    x, w = stage.input, stage.weights

    def of_inputs(tensor, otherwise):
        return spread(tensor, block_size(stage), x.w, otherwise)

    def of_weights(tensor, otherwise):
        if tensor and not stage.group_size:
            return tensor.array[:, None]
        return spread(tensor, stage.group_size, x.w, otherwise)

    inputs = x.array.astype(float)
    if x.type in ("i8", "u8"):
        inputs -= of_inputs(stage.input_zero_points, x.zero_point)
        inputs *= of_inputs(stage.input_scales, x.scale)
    steps = stage.weight_codes().astype(float) - of_weights(stage.weight_zero_points, w.zero_point)
    weights = steps * of_weights(stage.weight_scales, 1) + of_weights(stage.weight_offsets, 0)
    return finish(stage, inputs @ weights.swapaxes(-1, -2))


def finish(stage, sums):
    """The channels are the last axis."""
    sums = sums + (stage.bias.array if stage.bias else 0)
    return sums.clip(min=0) if stage.relu else sums


def dynquant(stage):
    x, size = stage.input.array.astype(float), block_size(stage)
    starts = range(0, stage.input.w, size)
    low = numpy.minimum.reduceat(x, starts, -1).clip(max=0)
    high = numpy.maximum.reduceat(x, starts, -1).clip(min=0)
    symmetric = "symmetric" in stage.schemes
    scales = numpy.float32(numpy.maximum(-low, high) / 127 if symmetric else (high - low) / 255)
    scales[scales == 0] = 1
    zero_points = 0 * scales if symmetric else numpy.rint(stage.output_min - low / scales)
    steps, middles = (each.repeat(size, -1)[..., :x.shape[-1]] for each in (scales, zero_points))
    codes = (numpy.rint(x / steps) + middles).clip(stage.output_min, stage.output_max)
    return codes, scales, zero_points


def pack4(stage):
    codes = numpy.zeros((*stage.output.array.shape[:-1], 2 * stage.output.w), int)
    codes[..., :stage.input.w] = stage.input.array & 15
    first, second = codes[..., ::2], codes[..., 1::2]
    return 16 * first + second if "high_nibble_first" in stage.schemes else first + 16 * second


def deconv(stage):
    x, y = stage.input, stage.output
    inputs, weights = x.array.astype(float) - x.zero_point, stage.weight_codes().astype(float)
    # For each axis, whether a tap takes an input to an output.
    rows, columns = (
        numpy.fromfunction(lambda tap, i, o: o == i * a.stride - a.pad_before + tap * a.dilation,
                           (a.taps, *sizes), dtype=int)
        for a, sizes in ((stage.height, (x.h, y.h)), (stage.width, (x.w, y.w))))
    sums = numpy.einsum("nhwc,ocrs,rhy,swx->nyxo", inputs, weights, rows, columns, optimize=True)
    return finish(stage, sums * x.scale * stage.weight_scales.array)


class Backend:
    name, flags = "numpy", "chains"
    kernels = [
        Kernel(**NCHW, op="linear", user=linear, group_sizes=[32, 96],
               required_schemes=["f32_output", "f16_output"],
               schemes=[*NIBBLES, "uint8", "symmetric", "channel_zero_points", "weight_groups",
                        "f16_scales", "weight_offsets", "batched_weights", "f32_input",
                        "f16_input", "row_scales", "block_scales", "f16_activation_scales",
                        "signed_scales"]),
        Kernel(**NCHW, op="dynquant", user=dynquant, float_types=["f16", "f32"],
               schemes=["uint8", "symmetric", "block_scales", "f16_activation_scales"]),
        Kernel(**NCHW, op="pack4", user=pack4, schemes=NIBBLES),
        Kernel(input_layouts="nhwc", output_layouts="nhwc", name="numpy", op="deconv", user=deconv,
               required_schemes="f32_output", flags="no_groups")]

    def execute(self, problem):
        for stage in problem.stages:
            results = stage.kernel.user(stage)
            stage.store(*(results if stage.kernel.op == "dynquant" else [results]))
