"""smoke catches every planted fault, by a wrong result."""

import pathlib
import re

import support

FAULTS = (pathlib.Path(__file__).parent / "selftest_faults.txt").read_text().split()
# A software driver runs dispatches in turn, and lavapipe has no workgroup-wide matrices.
NOT_SHOWN = {"dispatch-barrier-dropped", "tensor-tail-dropped", "tensor-steps-repeated",
             "element-row-for-column"}


class SelftestTest(support.TestCase):
    def test_every_fault_is_caught(self):
        done = self.qconform("selftest", "--driver", support.driver("LAVAPIPE_26"), timeout=1800)
        rows = re.findall(r"^  (caught|MISSED|not shown) +(\S+) +\d+ run  (.*)$", done.stdout, re.M)
        self.assertEqual(
            {name: (finding, finding == "caught" and detail.split(",")[1])
             for finding, name, detail in rows},
            {name: ("not shown", False) if name in NOT_SHOWN else ("caught", "Fail")
             for name in FAULTS})
        shown = len(FAULTS) - len(NOT_SHOWN)
        self.assertIn(f"smoke catches {shown} of {shown} faults", done.stdout)
