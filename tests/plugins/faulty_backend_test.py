"""Version 2 of the suites catches faults that need several things at once, or special values."""

import os

import support

PLUGIN = ("--backend", os.environ["PLUGIN"])


class FaultyBackendTest(support.TestCase):
    def failures(self, fault, suite, *selection, code=1):
        results = self.run_cases(*PLUGIN, "--backend-option", f"fault={fault}", "--suite", suite,
                                 *selection, code=code)
        return [results.cases[name] for name in results.named("Fail")]

    def test_without_a_fault_smoke_passes(self):
        self.assertEqual(self.failures("none", "smoke", code=0), [])

    def test_smoke_catches_the_reported_faults_and_only_since_version_2(self):
        for fault in ("depthwise-sides", "trailing-pad", "one-row"):
            with self.subTest(fault):
                failed = self.failures(fault, "smoke", "conv.*kh3*")
                self.assertEqual({case["since"] for case in failed}, {2})

    def test_smoke_overflows_a_winograd_conv_on_both_kinds_of_hostile_data(self):
        failed = self.failures("winograd", "smoke", "conv.*kh3*")
        self.assertEqual({case["facets"]["data"] for case in failed}, {"runs", "peak"})

    def test_only_the_special_values_show_their_faults(self):
        for fault, op, data in (("least-scale", "conv", "extreme"),
                                ("multiplier", "conv", "beside"),
                                ("infinity", "quantize", "infinite")):
            with self.subTest(fault):
                failed = self.failures(fault, "smoke", f"{op}.*")
                self.assertEqual({case["facets"]["data"] for case in failed}, {data})

    def test_standard_catches_faults_whose_conditions_are_no_levels(self):
        # The globs only spare the cases that cannot meet the conditions.
        for fault, glob in (("relu-tail", "*sh2*.relu"), ("first-layer", "*ic3i*"),
                            ("whole-image", "*.nobias*"), ("projection", "*kh1*sh2*"),
                            ("square-five", "*kh5*")):
            with self.subTest(fault):
                self.assertNotEqual(self.failures(fault, "standard", f"conv.{glob}"), [])
