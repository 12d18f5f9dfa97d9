"""A backend in Python, as release 2.0.0 describes them. Every later release must run it, so this
file may not change. It gives results in each of the three ways.

The option raises=NAME makes `prepare` raise that exception of the module.
"""

import numpy
import qconform

ROW_MAJOR = {"name": "numpy", "input_layouts": "nchw", "output_layouts": ["nchw"]}
MOST_WIDTH = 256


def quantize(stage):
    output = stage.output
    steps = numpy.rint(stage.input.array * numpy.float32(output.inverse_scale))
    codes = (steps + output.zero_point).clip(stage.output_min, stage.output_max)
    output.array[...] = codes


def dynquant(stage):
    scales = abs(stage.input.array).max(-1, keepdims=True) / 127
    scales[scales == 0] = 1
    stage.store(numpy.rint(stage.input.array / scales), scales)


def linear(stage):
    weights = stage.weight_codes() * stage.weight_scales.array.repeat(stage.group_size, -1)
    rows = stage.input.array * stage.input_scales.array.astype(float)
    sums = rows @ weights.T + (stage.bias.array if stage.bias else 0)
    return sums.clip(min=0) if stage.relu else sums


class Backend:
    name, version, flags = "frozen-python", "2", "chains"
    kernels = [
        qconform.Kernel(**ROW_MAJOR, op="quantize", user=quantize, ties="to_even",
                        schemes={"uint8"}, flags=["resizes", "no_extreme_scales"]),
        qconform.Kernel(**ROW_MAJOR, op="dynquant", user=dynquant, required_schemes="symmetric"),
        qconform.Kernel(**ROW_MAJOR, op="linear", user=linear, group_sizes=[32, 64],
                        needs="whole_groups", output_channel_multiple=2,
                        required_schemes=["symmetric", "row_scales", "int4_weights",
                                          "weight_groups", "f32_output"])]

    def list_devices(self):
        return [qconform.Device(name="Frozen Python")]

    def open(self, parameters):
        if set(parameters.options) - {"raises"} or parameters.device_index or parameters.validate:
            raise qconform.Refused("it has one device, one option and no validation")
        self.raises = parameters.options.get("raises")
        self.observer = parameters.observer
        return qconform.Device(name="Frozen Python", code_hash="f0f2", features=["arrays"])

    def close(self):
        del self.observer

    def takes(self, problem):
        stage = problem.stages[0]
        return stage.kernel.op != "quantize" or stage.input.w <= MOST_WIDTH

    def prepare(self, problem):
        if self.raises:
            raise getattr(qconform, self.raises)("as it was told")
        self.observer.uses_features(["arrays"])
        return {"problem": problem}

    def resize(self, prepared, problem):
        return {"problem": problem}

    def execute(self, prepared):
        *earlier, last = prepared["problem"].stages
        self.observer.enter("frozen arrays")
        for stage in earlier:
            stage.kernel.user(stage)
        result = last.kernel.user(last)
        self.observer.device_span("frozen span", 0, 1e-6)
        self.observer.leave()
        if len(last.output.guarded) != len(last.output.data) + 2 * last.output.guard_bytes:
            raise qconform.Invalid("the guard bands are not where they were")
        if earlier and result is not None:
            return last.store(result)
        return result

    def release(self, prepared):
        prepared.clear()

    def time(self, prepared, runs):
        return 0.25 * runs

    def chosen_kernel(self, prepared):
        return "the-only-one"
