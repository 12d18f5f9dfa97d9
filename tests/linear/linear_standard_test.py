"""The accepted ranges of the matrix ops pass each legal way to compute them."""

import os

import support


class LinearStandardTest(support.TestCase):
    def test_standard_passes_and_has_no_weak_case(self):
        results = self.run_cases("--backend", os.environ["PLUGIN"], "--suite", "standard",
                                 env={"KERNELS": "ok-"})
        self.assertEqual(set(results.statuses.values()), {"Pass"})
        weak = [name for name, case in results.cases.items() if case["proof"].get("weak")]
        self.assertEqual(weak, [])
