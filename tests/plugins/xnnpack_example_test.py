"""XNNPACK, which shares no code with the reference, agrees with it on all of `standard`."""

import collections
import os
import pathlib
import signal

import support

LIBRARY = pathlib.Path(os.environ["PLUGIN"])
PLUGIN = ("--backend", LIBRARY)


class XnnpackTest(support.TestCase):
    def test_standard_passes_but_for_what_xnnpack_refuses(self):
        suite = "smoke" if support.SANITIZED else "standard"
        cases = self.run_cases(*PLUGIN, "--suite", suite).cases.values()
        passed = [case["facets"] for case in cases if case["status"] == "Pass"]
        skipped = [case for case in cases if case["status"] != "Pass"]
        self.assertEqual({facets["op"] for facets in passed},
                         {"conv", "add", "quantize", "dequantize", "chain", "deconv", "linear"})
        self.assertEqual({case["skip_kind"] for case in skipped}, {"declined"})
        refused = [case for case in skipped if "faults.c" not in case["reason"]]
        self.assertEqual({case["facets"]["data"] for case in refused} - {"bounds"}, {"saturate"})
        self.assertLess(len(skipped) - len(refused), len(passed) / 50)
        for key, value in [("weight_zero_points", "tensor"), ("activations", "uint8"),
                           ("activations", "symmetric"), ("clamp", "yes"), ("broadcast", "yes"),
                           ("resized", "twice")]:
            self.assertIn(value, {facets.get(key) for facets in passed})
        biased = collections.Counter(facets["bias"] for facets in passed if facets["op"] == "conv")
        self.assertGreater(biased["yes"], biased["no"])

    @support.unless_sanitized  # AddressSanitizer takes the segmentation fault for itself
    def test_its_fault_shows_without_qconform(self):
        said = self.command(LIBRARY.parent / "xnnpack_faults", code=-signal.SIGSEGV).stdout
        self.assertEqual(said.splitlines(), ["an output of 2x2: 0 bytes were written past it",
                                             "an output of 1x3: 3 bytes were written past it",
                                             "an output of 3x1: "])

    def test_a_whole_bias_fits_int32_beside_the_largest_accumulators(self):
        name = "conv.qc8.nhwc-nhwc.mb1ic65793iw3oc9kw1.wholebias.peak"
        self.assertEqual(self.run_cases(*PLUGIN, name).statuses, {name: "Pass"})

    def test_bench_times_it_by_the_wall_clock(self):
        name = "conv.qc8.nhwc-nhwc.mb1ic8ih8oc8kh3.wholebias"
        self.qconform("bench", *PLUGIN, name, "--samples", "3", "--out", "out")
        self.assertEqual(self.results().cases[name]["timing"]["clock"], "host")
