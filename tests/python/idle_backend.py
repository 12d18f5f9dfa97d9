"""It takes every problem and computes nothing, so that `dump` shows what the reference expects."""

from qconform import Kernel

CONV = ["uint8", "uint8_input", "uint8_output", "uint8_weights", "weight_zero_point",
        "channel_zero_points", "int32_bias", "f32_output", "f16_output", "clamp"]
LINEAR = [*CONV, "int4_weights", "uint4_weights", "weight_groups", "signed_scales", "f16_scales",
          "weight_offsets", "batched_weights", "f32_input", "f16_input"]


class Backend:
    name = "idle"
    kernels = [Kernel(name="idle", input_layouts="nchw", output_layouts="nchw", **declarations)
               for declarations in ({"op": "conv", "schemes": CONV, "flags": "accumulators"},
                                    {"op": "deconv", "schemes": CONV},
                                    {"op": "linear", "schemes": LINEAR, "flags": "accumulators"},
                                    {"op": "add", "schemes": ["uint8", "clamp", "broadcast"]},
                                    {"op": "quantize", "schemes": "uint8"},
                                    {"op": "dequantize", "schemes": "uint8"},
                                    {"op": "fconv"})]

    def execute(self, problem):
        pass
