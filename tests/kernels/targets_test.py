"""bench/targets.py, on made-up timings."""

import json
import re
import sys

import support

SHAPES = re.sub(r"#.*", "", (support.SOURCE / "bench/shapes.txt").read_text()).split()


class Targets(support.TestCase):
    def table(self, microseconds, status="Pass", code=0):
        cases = [{"name": f"conv.{kernel}.4c-4c.{shape}", "status": status,
                  "median_seconds": time * 1e-6}
                 for kernel, time in microseconds.items() for shape in SHAPES]
        self.write("bench.json", json.dumps({"devices": [{"cases": cases}]}))
        self.write("cudnn.json", json.dumps({"microseconds": dict.fromkeys(SHAPES, 8.0)}))
        done = self.command(sys.executable, support.SOURCE / "bench/targets.py", ".", code=code)
        return done.stdout + done.stderr

    def verdicts(self, microseconds):
        return re.findall(r"\| (met|missed) \|", self.table(microseconds))

    def test_fast_kernels_meet_every_target(self):
        times = {"implicit-dot": 6.0, "implicit-coop": 4.0, "auto": 4.3}
        self.assertEqual(set(self.verdicts(times)), {"met"})

    def test_slow_kernels_miss_every_target(self):
        times = {"implicit-dot": 28.0, "implicit-coop": 11.0, "auto": 12.2}
        self.assertEqual(set(self.verdicts(times)), {"missed"})

    def test_a_wrong_result_gives_no_table(self):
        self.assertIn("Fail", self.table({"auto": 4.0}, status="Fail", code=1))
