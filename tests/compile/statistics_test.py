"""Statistics and machine code: recording, comparing, merging and the gate on growth."""

import compiling
from compiling import AFTER, BEFORE


class Statistics(compiling.TestCase):
    def totals(self, out):
        totals = self.results(out).json["statistics"]["totals"]
        return {total.pop("name"): total for total in totals}

    def test_each_pipeline_is_recorded(self):
        self.compile(BEFORE, "old", "--machine-code", "code")
        self.assertEqual(self.results("old").json["pipelines"][0], {
            "name": "w1", "example": compiling.case(1), "seconds": 0.25,
            "products": ["integerDotProduct4x8BitPackedSigned"],
            "statistics": {"Instructions": 100, "Spills": 0, "Max waves": 16},
            "instructions": ["v_dot4c_i32_i8"]})
        self.assertEqual((self.folder / "code/paper/w2.txt").read_text(), "dp4acc.mixed r0")
        self.assertEqual(self.totals("old")["Instructions"]["total"], 350)

    def test_a_product_is_set_against_the_claim(self):
        self.assertIn("4x8BitPackedSigned, accelerated: v_dot4c_i32_i8 or dp4acc in 2 of 3",
                      self.compile(BEFORE, "old").stdout)
        self.assertIn("dp4acc in 1 of 3 pipelines; 1 had one in the earlier run",
                      self.compile(AFTER, "new", "--against", "old").stdout)
        self.assertIn("no such instruction in 1 pipeline",
                      self.compile({1: "1 0 1 v_wmma_i32 v_dot2_f32_f16"}, "other").stdout)

    def test_without_machine_code_nothing_is_said_to_be_missing(self):
        printed = self.compile({1: "1 0 1"}, "out", "--machine-code", "code").stdout
        self.assertIn("products became is unknown", printed)
        self.assertIn("--machine-code wrote none", printed)

    def test_diff_tells_better_from_worse(self):
        self.compile(BEFORE, "old")
        self.compile(AFTER, "new")
        printed = self.qconform("diff", "old", "new").stdout
        for line in ["Of the 3 pipelines that both runs have:",
                     "Instructions: 350 -> 304 (-13.14%); 1 better, 1 worse",
                     "worse: w1: 100 -> 104 (+4.00%)", "better: w2: 200 -> 150 (-25.00%)",
                     "Spills: 0 -> 2; 0 better, 1 worse", "better: w3: 8 -> 10 (+25.00%)"]:
            self.assertIn(line, printed)

    def test_the_gate_on_growth(self):
        self.compile(BEFORE, "old")
        self.compile(AFTER, "new")
        for limits, code in [(["Instructions=4"], 0), (["instructions=3.9%"], 1), (["1000"], 1),
                             (["Max waves=0"], 0), (["Spills=1000"], 1)]:
            with self.subTest(limits):
                words = [word for limit in limits for word in ("--max-growth", limit)]
                self.qconform("diff", "old", "new", *words, code=code)
        self.compile({**BEFORE, 1: "104 0 16", 3: "50 0 7"}, "new")
        self.qconform("diff", "old", "new", "--max-growth", 3, "--max-growth", "Instructions=5",
                      "--max-growth", "Max waves=13")
        self.qconform("diff", "old", "new", "--max-growth", "Max waves=12", code=1)

    def test_a_limit_that_checks_nothing_is_no_green(self):
        self.compile(BEFORE, "old")
        printed = self.qconform("diff", "old", "old", "--max-growth", "Instrs=5", code=1).stdout
        self.assertIn("no statistic to hold to --max-growth Instrs=5", printed)
        self.assertIn("statistics are: Instructions, Spills and Max waves.", printed)
        self.assert_refused(["compile", "--max-growth", 5], "needs --against")
        for limit in "=5", "Spills=", "Spills=-1", "5x", "1e999":
            self.assert_refused(["diff", "old", "old", "--max-growth", limit], "NAME=PERCENT")

    def test_shards_and_saved_runs_keep_the_comparison_and_its_limits(self):
        self.compile(BEFORE, "old")
        gate = "--against", "old", "--max-growth", "Instructions=1"
        self.compile(AFTER, "whole", *gate, code=1)
        for index in 1, 2:
            self.compile(AFTER, f"shard{index}", "--shard", f"{index}/2", *gate, code=None)
        self.qconform("report", "shard1", "shard2", "--out", "merged", code=1)
        whole, merged = self.results("whole").json, self.results("merged").json
        self.assertEqual((merged["pipelines"], merged["statistics"]),
                         (whole["pipelines"], whole["statistics"]))
        self.assertIn("1 pipeline that grew past --max-growth", merged["gate"]["reason"])
        self.assertIn("    past --max-growth: w1", (self.folder / "merged/summary.md").read_text())

    def test_a_resumed_run_has_the_earlier_pipelines(self):
        self.compile(BEFORE, "out")
        first = self.results().json["pipelines"]
        self.compile(dict.fromkeys(BEFORE, "1 1 1"), "out", "--resume")
        self.assertEqual(self.results().json["pipelines"], first)

    def test_a_name_cannot_leave_the_folder(self):
        done = self.compile(BEFORE, "out", "--machine-code", "code", code=2,
                            env={"PIPELINE_NAME": "../w"})
        self.assertIn('names a pipeline "../w"', done.stderr)
        self.assertFalse((self.folder / "code").exists())
