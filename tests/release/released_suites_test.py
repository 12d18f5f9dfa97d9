"""A released suite's list never changes."""

import hashlib

import pins
import support

FROZEN = pins.backend("frozen_v1")


def is_quick(backend, suite):
    return suite.endswith("@1") or (backend == "builtin" and not suite.startswith("full"))


class PinnedLists(support.TestCase):
    def assert_pinned(self, quick):
        lines = [line for line in pins.lines("suites") if is_quick(*line.split()[:2]) == quick]
        self.assertGreaterEqual(len(lines), 3)
        self.assertEqual([pins.suite_line(self, *line.split()[:2]) for line in lines], lines,
                         "give a new kernel or kind of case the newest version")


class ReleasedSuitesTest(PinnedLists):
    def test_each_list_is_as_it_was_released(self):
        self.assert_pinned(quick=True)

    def test_shards_are_those_of_release_1(self):
        """Otherwise `--against` an earlier run of the same shard would find losses."""
        lists = [self.qconform("list", "--suite", "smoke@1", "--shard", f"{index}/3").stdout
                 for index in (1, 2, 3)]
        self.assertEqual([hashlib.sha256(names.encode()).hexdigest()[:16] for names in lists],
                         ["775de65cc79b9fe5", "3976f2450e139559", "a70df3f1d20256b8"])

    def test_a_bare_name_is_the_newest_version_and_only_adds(self):
        newest = self.qconform("--version").stdout.split("@")[1].split(",")[0]
        for backend in ((), FROZEN):
            names = self.names("--suite", "smoke", *backend)
            self.assertEqual(self.names("--suite", f"smoke@{newest}", *backend), names)
            first = self.names("--default-suite", "smoke@1", *backend)
            self.assertEqual(names[:len(first)], first)

    def test_results_name_the_version_that_was_run(self):
        results = self.run_cases(*FROZEN, "--suite", "smoke@1", "add.*")
        self.assertEqual(results.json["suite_version"], 1)
        self.assertEqual(results.json["must_pass"]["count"], 1341)
