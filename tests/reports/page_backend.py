"""A backend with several ops, layouts and devices, for reports that have something of everything.

PAGE_DEVICES names the devices. PAGE_RULES is a list of DEVICE:ACTION:GLOB, where DEVICE is a glob
too. Times are made up from the names, so that they are the same in every run.
"""

import fnmatch
import os
import zlib

import numpy

import qconform

LAYOUTS = {"input_layouts": ["nchw", "nhwc"], "output_layouts": ["nchw", "nhwc"]}
REFUSALS = {"lack": qconform.MissingFeature, "limit": qconform.PastLimit,
            "decline": qconform.Declined}


def view(tensor):
    """As N, C, H, W."""
    if tensor.layout == "nhwc":
        return tensor.array.transpose(0, 3, 1, 2)
    return tensor.array.reshape(tensor.n, tensor.c, tensor.h, tensor.w)


def real(tensor):
    return (view(tensor).astype(numpy.float64) - tensor.zero_point) * tensor.scale


def convolve(stage):
    rows, columns, output = stage.height, stage.width, stage.output
    pads = [(axis.pad_before, max(axis.pad_after, 0)) for axis in (rows, columns)]
    image = numpy.pad(real(stage.input), [(0, 0), (0, 0), *pads])
    weights = stage.weights.array * stage.weight_scales.array.astype(float)[:, None, None, None]
    weights = weights.reshape(stage.groups, -1, *weights.shape[1:])
    sums = 0
    for y, x in numpy.ndindex(rows.taps, columns.taps):
        taps = image[:, :, y * rows.dilation::rows.stride, x * columns.dilation::columns.stride]
        taps = taps[:, :, :output.h, :output.w]
        taps = taps.reshape(output.n, stage.groups, -1, output.h, output.w)
        sums = sums + numpy.einsum("ngchw,goc->ngohw", taps, weights[..., y, x])
    sums = sums.reshape(view(output).shape)
    return sums + stage.bias.array[:, None, None] if stage.bias else sums


def compute(stage):
    if stage.kernel.op == "dequantize":
        return real(stage.input)
    values = (convolve(stage) if stage.kernel.op == "conv"
              else real(stage.input) + stage.alpha * real(stage.input_b))
    values = values.clip(min=0) if stage.relu else values
    return (numpy.rint(values / stage.output.scale) + stage.output.zero_point).clip(-128, 127)


def spoil(output):
    """Errors of many sizes, in every third element."""
    wrong = numpy.arange(output.size).reshape(output.shape) % 3 == 0
    turn = numpy.arange(wrong.sum())
    if output.dtype.kind == "f":
        output[wrong] *= 1 + 6e-7 * 25.0 ** (turn % 6)
    else:
        output[wrong] ^= (2 << turn % 6).astype(output.dtype)


class Backend:
    name, version = "pages", "1"
    kernels = [qconform.Kernel(**LAYOUTS, op=op, name=name) for op, name in [
        ("conv", "direct"), ("conv", "im2col"), ("conv", "implicit"), ("conv", "pointwise-dot"),
        ("add", "direct"), ("add", "implicit"), ("dequantize", "plain")]]

    def list_devices(self):
        return [qconform.Device(name=name, driver_version="1.0")
                for name in os.environ.get("PAGE_DEVICES", "Alpha").split(",")]

    def open(self, parameters):
        self.device = self.list_devices()[parameters.device_index].name

    def actions(self, problem):
        rules = [rule.split(":") for rule in os.environ.get("PAGE_RULES", "").split()]
        return [action for device, action, glob in rules
                if fnmatch.fnmatch(self.device, device) and fnmatch.fnmatch(problem.name, glob)]

    def prepare(self, problem):
        for action in REFUSALS.keys() & self.actions(problem):
            raise REFUSALS[action](f"{self.device} says {action}, and explains that at some length")
        return problem

    def execute(self, problem):
        (stage,) = problem.stages
        view(stage.output)[...] = compute(stage)
        if "wrong" in self.actions(problem):
            spoil(view(stage.output))

    def time(self, problem, runs):
        microseconds = 10 + zlib.crc32(f"{self.device} {problem.name}".encode()) % 900
        return runs * microseconds * 1e-6 * (3 if "slow" in self.actions(problem) else 1)
