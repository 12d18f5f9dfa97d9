"""bench/targets.py and bench/layer_targets.py, on made-up timings."""

import json
import re
import sys

import support

SHAPES = re.sub(r"#.*", "", (support.SOURCE / "bench/shapes.txt").read_text()).split()


class Tables(support.TestCase):
    def output(self, script, microseconds, status="Pass", code=0):
        cases = [{"name": name, "status": status, "median_seconds": time * 1e-6, "bytes": 70e6}
                 for name, time in microseconds.items()]
        self.write("bench.json", json.dumps({"devices": [{"cases": cases}]}))
        done = self.command(sys.executable, "-B", support.SOURCE / "bench" / script, ".", code=code)
        return done.stdout + done.stderr


def verdicts(table):
    return re.findall(r"\| (met|missed) \|", table)


class Shapes(Tables):
    def table(self, kernels, planar, **options):
        times = {f"conv.{kernel}.4c-4c.{shape}": time
                 for kernel, time in kernels.items() for shape in SHAPES}
        times["conv.nchw-patch-coop.nchw-4c.mb2ic256ih130oc32kh3"] = planar[0]
        times["fconv.nchw-patch-f16.nchw-nchw.mb2ic256ih130oc32kh3.f16"] = planar[1]
        self.write("cudnn.json", json.dumps({"microseconds": dict.fromkeys(SHAPES, 8.0)}))
        return self.output("targets.py", times, **options)

    def test_fast_kernels_meet_every_target(self):
        times = {"implicit-dot": 6.0, "implicit-coop": 4.0, "auto": 4.3}
        self.assertEqual(set(verdicts(self.table(times, (29, 129)))), {"met"})

    def test_slow_kernels_miss_every_target(self):
        times = {"implicit-dot": 28.0, "implicit-coop": 11.0, "auto": 12.2}
        self.assertEqual(set(verdicts(self.table(times, (31, 131)))), {"missed"})

    def test_a_wrong_result_gives_no_table(self):
        self.assertIn("Fail", self.table({"auto": 4.0}, (29, 129), status="Fail", code=1))


class Layers(Tables):
    def table(self, small, large, linear, vector, **options):
        self.write("cudnn.json", json.dumps(
            {"microseconds": {"mb1ic24ih8oc32kh1": 10.0, "mb32ic32ih8oc32kh1": 100.0}}))
        self.write("cublaslt.json",
                   json.dumps({"bandwidth": 1e12, "microseconds": {"m512n64k64": 10.0}}))
        return self.output("layer_targets.py", {
            "conv.auto.4c-4c.mb1ic24ih8oc32kh1": small,
            "conv.auto.4c-4c.mb32ic32ih8oc32kh1": large,
            "linear.auto.4w-4w.m512n64k64": linear,
            "linear.auto.4w-4w.m1n64k128.f16out.u4w.group128.f16in": vector}, **options)

    def test_the_mean_is_geometric_and_the_worst_counts_apart(self):
        table = self.table(5, 200, 14, 99)
        self.assertIn("geometric mean | 1.00 | 1.15 | met", table)
        self.assertIn("| channels in 32s, undilated | 1 | 2.00 |", table)
        self.assertIn("| 71% |", table)
        self.assertEqual(verdicts(table), ["met", "missed", "met", "met", "met"])

    def test_slow_kernels_miss_every_target(self):
        self.assertEqual(set(verdicts(self.table(12, 170, 16, 101))), {"missed"})

    def test_a_skipped_layer_gives_no_table(self):
        self.assertIn("skipped mb1ic24", self.table(5, 200, 14, 99, status="Skip", code=1))
