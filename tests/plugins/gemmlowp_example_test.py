"""gemmlowp, whose rounding the reference imitates, agrees with it on all of `standard`."""

import os

import support

PLUGIN = ("--backend", os.environ["PLUGIN"])


class GemmlowpTest(support.TestCase):
    def test_standard_passes_with_one_answer_for_every_output(self):
        cases = self.run_cases(*PLUGIN, "--suite", "standard").cases
        self.assertEqual({case["status"] for case in cases.values()}, {"Pass"})
        self.assertEqual({case["proof"]["two_answers"] for case in cases.values()}, {0})
        self.assertEqual({case["facets"]["op"] for case in cases.values()},
                         {"conv", "deconv", "linear"})
        options = {option for name in cases for option in name.split(".")[4:]}
        self.assertLessEqual({"wzp", "wzps", "clamp", "halves", "threshold", "extreme", "beside"},
                             options)
