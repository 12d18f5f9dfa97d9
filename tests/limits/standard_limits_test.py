"""Backends with the limits of real ones run all of `standard`."""

import limited


class StandardTest(limited.TestCase):
    def test_executorch_declines_nothing_once_it_is_asked(self):
        results = self.gate("--suite", "standard", "conv.*", "chain.*", limits="executorch",
                            told="asked resizes")
        self.assertGreater(len(results.cases), 2000)
        self.assertEqual(set(results.statuses.values()), {"Pass"})

    def test_ncnn_declines_nothing_once_it_states_its_limits(self):
        results = self.gate("--suite", "standard", limits="ncnn", told="stated")
        self.assertEqual(results.json["conformance"]["verdict"], "passed")
        self.assertEqual(results.declined, [])
