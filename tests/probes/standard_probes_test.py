"""Every must-pass probe is valid Vulkan within the guaranteed limits, and proves something."""

import support


class StandardProbes(support.TestCase):
    def test_they_pass_under_validation_with_minimum_limits(self):
        results = self.run_cases("--suite", "standard", "probe.*", "--validate",
                                 "--driver", support.driver("LAVAPIPE_26"),
                                 "--backend-option", "limits=minimum")
        for name in results.named("Skip"):
            self.assertRegex(results.cases[name]["reason"], "SubgroupSize|not built")
        passed = [results.cases[name] for name in results.named("Pass")]
        self.assertEqual([case["name"] for case in passed if case["proof"].get("weak")], [])
        self.assertLessEqual(
            {"loops", "bytes", "dot", "arithmetic", "indexing", "specialization", "loads",
             "shared memory", "ordering", "branches", "cooperative matrix", "instability"},
            {case["facets"]["kind"] for case in passed})
