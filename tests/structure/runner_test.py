"""A skipped test never counts as a pass."""

import sys

import support

PASSES = "    def test_a(self): pass\n"
SKIPS = "    def test_b(self): self.skipTest('no driver')\n"
SKIPS_A_PART = "    def test_c(self):\n        with self.subTest(): self.skipTest('no driver')\n"
FAILS = "    def test_d(self): self.fail()\n"


class Runner(support.TestCase):
    def test_exit_codes(self):
        for body, code, code_in_ci in [(PASSES, 0, 0), (SKIPS, 77, 1), (PASSES + SKIPS, 77, 1),
                                       (SKIPS_A_PART, 77, 1), (SKIPS + FAILS, 1, 1),
                                       ("    pass\n", 1, 1)]:
            self.write("sample.py", f"import unittest\nclass Sample(unittest.TestCase):\n{body}")
            words = [sys.executable, "-B", "-m", "runner", "sample"]
            done = self.command(*words, code=code, env={"CI": None})
            self.assertEqual("SKIPPED" in done.stdout, "skipTest" in body)
            self.command(*words, code=code_in_ci, env={"CI": "true"})
