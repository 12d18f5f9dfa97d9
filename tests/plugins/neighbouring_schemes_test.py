"""`smoke` tells each scheme from its neighbours, and `standard` passes every mixture of them."""

import collections
import os

import support

PLUGIN = ("--backend", os.environ["PLUGIN"])


class NeighbouringSchemesTest(support.TestCase):
    def test_smoke_catches_each_wrong_kernel_more_than_once(self):
        results = self.run_cases(*PLUGIN, "--suite", "smoke", "--seed", 1, env={"KERNELS": "no-"},
                                 code=1)
        failures = collections.Counter()
        for case in results.cases.values():
            if case["facets"]["op"] != "chain":
                failures[case["facets"]["op"], case["facets"]["kernel"]] += case["status"] == "Fail"
        self.assertEqual(len(failures), 31)
        self.assertEqual({kernel: count for kernel, count in failures.items() if count < 2}, {})

    def test_standard_passes_and_has_no_weak_case(self):
        results = self.run_cases(*PLUGIN, "--suite", "standard", env={"KERNELS": "ok-all"})
        self.assertEqual(set(results.statuses.values()), {"Pass"})
        weak = [name for name, case in results.cases.items() if case["proof"].get("weak")]
        self.assertEqual(weak, [])
