"""python3 -m runner MODULE...: unittest, with an exit code that tells of skipped tests.

0: every test ran and passed. 77, which ctest shows as Skipped: none failed, but some were skipped.
1: a test failed, or there was none, or one was skipped while the variable CI is set.
"""

import os
import sys
import unittest

result = unittest.main(module=None, exit=False, verbosity=2).result
for test, reason in result.skipped:
    print(f"SKIPPED {test}: {reason}")
if not result.wasSuccessful():
    sys.exit(1)
if result.skipped:
    sys.exit("A skipped test fails in CI." if os.environ.get("CI") else 77)
if not result.testsRun:
    sys.exit("There is no test.")
