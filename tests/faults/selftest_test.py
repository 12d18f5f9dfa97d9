"""smoke catches every planted fault."""

import support


class SelftestTest(support.TestCase):
    def test_every_fault_is_caught(self):
        done = self.qconform("selftest", "--driver", support.lavapipe(), timeout=1200)
        self.assertRegex(done.stdout, r"smoke catches (\d{3}) of \1 faults")
