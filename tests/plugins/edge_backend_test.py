"""Arithmetic that is just allowed passes, and what lies between two allowed answers fails."""

import json
import os

import numpy
import support

PLUGIN = ("--backend", os.environ["PLUGIN"])
# Its scale is so fine that a denormal input is up to 16 steps from 0.
QUANTIZE = "quantize.edge.nchw-nchw.3x15x2x7.f16.saturate"
DEQUANTIZE = "dequantize.edge.nchw-nchw.3x15x2x7.f16.tiny"
CONV = "conv.edge.nchw-nchw.mb1ic1ih16oc8000kh1"


class EdgeBackendTest(support.TestCase):
    def dump(self, name, factor, code):
        """The elements that the manual's NumPy comparison finds wrong, and the result."""
        self.qconform("dump", name, *PLUGIN, "--out", "dump", code=code,
                      env={"DENORMAL_FACTOR": factor})
        low, high, actual = (numpy.load(self.folder / f"dump/{array}.npy")
                             for array in ("expected_lo", "expected_hi", "actual"))
        result = json.loads((self.folder / "dump/case.json").read_text())
        return int(((actual < low) | (actual > high)).sum()), result

    def test_a_denormal_may_be_kept_or_flushed(self):
        for name in (QUANTIZE, DEQUANTIZE):
            for factor in (1, 0):
                with self.subTest(name=name, factor=factor):
                    self.assertEqual(self.dump(name, factor, code=0)[0], 0)

    def test_nothing_between_is_accepted(self):
        for name in (QUANTIZE, DEQUANTIZE):
            with self.subTest(name):
                wrong, result = self.dump(name, 0.5, code=1)
                self.assertEqual(wrong, result["mismatch"]["wrong"])
                self.assertIn(" or ", result["reason"])

    def test_a_strict_conv_that_divides_has_the_error_of_a_division_and_little_more(self):
        self.run_cases(*PLUGIN, CONV, env={"DIVISION_ULPS": 2})
        self.run_cases(*PLUGIN, CONV, env={"DIVISION_ULPS": 24}, code=1)

    def test_garbage_in_a_kernels_padding_is_not_taken_for_its_version(self):
        self.assertGreater(len(self.names(*PLUGIN, "--suite", "smoke@1", "conv.*")), 0)
