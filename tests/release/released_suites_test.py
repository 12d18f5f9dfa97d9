"""A released suite's list never changes. A release adds rows here, and never edits one."""

import hashlib
import os

import support

BUILT_IN = ()
FROZEN = ("--backend", os.environ["PLUGIN"])

# The count of names, and the start of `qconform list --suite SUITE | sha256sum`.
RELEASED = [
    (BUILT_IN, "smoke@1", 4080, "160dce7671670487"),
    (BUILT_IN, "standard@1", 35434, "5f2eb2f496279170"),
    (BUILT_IN, "full@1", 330365, "d251406b3636f68f"),
    (FROZEN, "smoke@1", 247, "fe259ae70a47dc18"),
    (FROZEN, "standard@1", 1341, "2326cadecba9b0bb"),
    (FROZEN, "full@1", 12229, "0a66b3626ae9221a"),
]


class ReleasedSuitesTest(support.TestCase):
    def test_each_list_is_as_it_was_released(self):
        for backend, suite, count, digest in RELEASED:
            with self.subTest(suite=suite, backend=backend):
                text = self.qconform("list", "--suite", suite, *backend).stdout
                self.assertEqual(
                    (text.count("\n"), hashlib.sha256(text.encode()).hexdigest()[:16]),
                    (count, digest), "give a new kernel or kind of case the newest version")

    def test_a_bare_name_is_the_newest_version_and_only_adds(self):
        newest = self.qconform("--version").stdout.split("@")[1].split(",")[0]
        for backend in (BUILT_IN, FROZEN):
            names = self.names("--suite", "smoke", *backend)
            self.assertEqual(self.names("--suite", f"smoke@{newest}", *backend), names)
            first = self.names("--default-suite", "smoke@1", *backend)
            self.assertEqual(names[:len(first)], first)

    def test_results_name_the_version_that_was_run(self):
        results = self.run_cases(*FROZEN, "--suite", "smoke@1", "add.*")
        self.assertEqual(results.json["suite_version"], 1)
        self.assertEqual(results.json["must_pass"]["count"], 1341)
