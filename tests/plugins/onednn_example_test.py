"""`standard` finds oneDNN 2.6.3's faults, and blames it for nothing else.

oneDNN is held to AVX2, so it runs the same code on every processor that has at least that.
"""

import os
import pathlib
import unittest

import support

LIBRARY = pathlib.Path(os.environ["PLUGIN"])
PLUGIN = ("--backend", LIBRARY)
BASELINES = support.SOURCE / "examples/onednn/baselines"
AVX2 = {"DNNL_MAX_CPU_ISA": "AVX2", "ONEDNN_MAX_CPU_ISA": None}
# Its weights are so small that no two products reach the ends of int16.
SMALL_DATA = {"exact", "halves", "threshold"}


def fault_of(case):
    """Which of the known faults the case can have met, if any."""
    facets, code = case["facets"], case["chosen_kernel"]
    if facets["op"] in ("quantize", "dequantize"):
        return "reorder" if facets["input_layout"] != facets["output_layout"] else None
    if code.startswith("ref"):
        return None
    if code.startswith("jit_uni_deconv") and (facets["stride_holes"] == "yes"
                                              or facets["output_padding"] != "no"):
        return "deconv"
    if facets.get("group_class") == "depthwise" and code.startswith("jit_uni"):
        return "weights" if int(facets["groups"]) % 8 == 0 else None
    # Weights that are small beside their zero point may be large as stored.
    return None if facets["data"] in SMALL_DATA and ".wzp" not in case["name"] else "saturation"


@unittest.skipUnless("avx2" in pathlib.Path("/proc/cpuinfo").read_text().split(), "no AVX2")
class OnednnTest(support.TestCase):
    def test_standard_fails_on_its_faults_alone(self):
        results = self.run_cases(*PLUGIN, "--suite", "standard", "--baseline", BASELINES, env=AVX2)
        self.assertEqual(set(results.statuses.values()), {"Pass", "ExpectedFail"})
        self.assertEqual({fault_of(results.cases[name]) for name in results.named("ExpectedFail")},
                         {"reorder", "weights", "deconv", "saturation"})
        passed = [results.cases[name] for name in results.named("Pass")]
        self.assertLessEqual({"jit_uni_int8:avx2", "jit_uni_int8_1x1:avx2", "ref_int8:any",
                              "jit_uni_deconv:avx2", "gemm:jit", "x64:gemm_s8u8s32:jit"},
                             {case["chosen_kernel"] for case in passed})

    def test_each_baseline_names_cases_of_standard(self):
        names = set(self.names(*PLUGIN, "--suite", "standard"))
        for baseline in BASELINES.iterdir():
            rows = [row for row in baseline.read_text().splitlines() if not row.startswith("#")]
            self.assertLessEqual({row.split(",")[0] for row in rows}, names, baseline.name)

    def test_the_faults_show_without_qconform(self):
        lines = self.command(LIBRARY.parent / "onednn_faults", env=AVX2, code=5).stdout.splitlines()
        self.assertEqual([line for line in lines if "should be" in line],
                         ["8 groups of 8 taps: 40, which should be 24",
                          "a reorder of 17 channels: 5, which should be 3",
                          "two products of 255 by 127: 32767, which should be 64770",
                          "a row between two strides: 45, which should be 0",
                          "a column of output padding: 9, which should be 0"])
