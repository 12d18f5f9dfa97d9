"""What Vulkan allows a driver to do must pass."""

import numpy

import support

# Every op with float arithmetic, and each source of a conv's epilogue.
KERNELS = ["quantize.*", "dequantize.*", "add.*", "chain.direct-dot.*", "conv.strict.4c-*",
           "conv.pointwise-dot.*", "conv.implicit-dot.4c-*", "conv.sliding-dot.4c-*",
           "conv.uint8-plain.*", "fconv.nchw-width-oihw-*", "probe.*float*", "probe.half*",
           "probe.round*", "deconv.*-dot.*.exact*", "deconv.*-dot.*.close*",
           "dynquant.shared.*", "linear.vector-shared.*", "linear.vector-dot.*",
           "linear.tiled-plain.*"]


class LegalVariationsTest(support.TestCase):
    def test_each_variation_passes(self):
        names = [name for name in self.names("--suite", "smoke", *KERNELS) if "x255x" not in name]
        cases = self.write("cases.txt", "\n".join(names))
        for variation in ("fused", "unfused", "regrouped", "toward-zero", "away-from-zero",
                          "flushed"):
            with self.subTest(variation):
                results = self.run_cases("--caselist", cases, "--driver", support.lavapipe(),
                                         "--backend-option", f"variation={variation}",
                                         "--backend-option", "unaltered=skip")
                self.assertGreater(len(results.named("Pass")), 200)
                self.assertEqual(results.json["conformance"]["verdict"], "none")

    def test_padding_lanes_never_become_floats(self):
        # Random padding holds the bits of a NaN in one of 32 fp16 lanes, and one of 256 fp32 lanes.
        names = [f"linear.{kernel}.4w-4w.m600n4k33.f32out.i4w.group32.{floats}"
                 for kernel in ("vector-shared", "floats-plain") for floats in ("f16in", "f32in")]
        results = self.run_cases(*names, "dynquant.shared.nchw-4w.9x33", "--driver",
                                 support.lavapipe(), "--backend-option", "variation=finite")
        self.assertEqual(len(results.named("Pass")), 5)

    def test_an_fp16_scale_that_is_a_denormal_may_be_flushed(self):
        driver = ("--driver", support.lavapipe())
        self.qconform("dump", "dynquant.narrow.nchw-nchw.16x33.f16actscales", *driver,
                      "--out", "small")
        rows = numpy.load(self.folder / "small/input.npy")
        rows /= 1024 * abs(rows).max(-1, keepdims=True)
        numpy.save(self.folder / "small/input.npy", rows)
        name = self.names("--data", "small")[0]
        for variation, zeros in (("fused", 0), ("flushed", 16)):
            self.qconform("dump", name, "--data", "small", *driver,
                          "--backend-option", f"variation={variation}", "--out", variation)
            scales = numpy.load(self.folder / variation / "output_scales.npy")
            self.assertEqual((scales == 0).sum(), zeros)

    def test_directed_rounding_really_moves_results(self):
        outputs = set()
        for option in ("limits=minimum", "variation=toward-zero", "variation=away-from-zero"):
            self.qconform("dump", "dequantize.buffer.4c-nchw.999", "--driver", support.lavapipe(),
                          "--backend-option", option, "--out", "dump")
            outputs.add((self.folder / "dump/actual.npy").read_bytes())
        self.assertEqual(len(outputs), 3)

    def test_smoke_fits_the_least_limits(self):
        results = self.run_cases("--suite", "smoke", "--driver", support.lavapipe(),
                                 "--backend-option", "limits=minimum")
        # A program's name fixes its subgroup size, and no device has them all.
        self.assertEqual({case["reason"] for case in results.cases.values()
                          if case.get("skip_kind") == "limit"},
                         {"minSubgroupSize is 8, and program needs 4",
                          "maxSubgroupSize is 8, and program needs 32"})
        self.assertGreater(len(results.named("Pass")), 3000)
