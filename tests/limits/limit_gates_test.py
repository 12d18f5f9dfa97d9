"""Gates that do not pass on what a backend has stopped taking."""

import limited
from limited import GENERAL, PLAIN, UNEVEN


class GateTest(limited.TestCase):
    def test_narrower_limits_are_a_loss_and_wider_ones_are_none(self):
        for told, more, how in (("stated", "ncnn", "it states input_zero_point=0"),
                                ("asked", "undilated", "it refuses the dilation of")):
            with self.subTest(told):
                self.smoke(GENERAL, limits="executorch", told=told, out="wide")
                narrow = self.smoke(GENERAL, "--against", "wide", limits="executorch " + more,
                                    told=told, out="narrow", code=1)
                (sentence,) = narrow.json["against"]["narrowed"]
                self.assertIn("conv.general takes less", sentence)
                self.assertIn(how, sentence)
                self.assertIn(sentence, self.qconform("diff", "wide", "narrow", code=1).stdout)
                self.assertIn("limits have widened", self.qconform("diff", "narrow", "wide").stdout)

    def test_narrower_limits_are_a_loss_even_if_every_selected_case_stays(self):
        self.gate(PLAIN, out="old")
        results = self.gate(PLAIN, "--against", "old", limits="executorch", told="stated", code=1)
        self.assertIn("1 kernel with narrower limits", results.json["gate"]["reason"])

    def test_a_limit_that_is_lifted_hides_no_new_one(self):
        for old, new, how in (
                (("ncnn", "stated resizes"), (None, None), "no case has resized=once"),
                (("ncnn", "asked"), ("no-seven", "asked"), "it refuses the window of"),
                (("ncnn", "asked"), ("no-batch", "asked"), "it states no_batch=1"),
                (("executorch", "asked"), ("no-thirteen", "asked"), "that it took")):
            with self.subTest(how):
                self.gate(PLAIN + ".zi0.zo0", limits=old[0], told=old[1], out="old")
                results = self.gate(PLAIN + ".zi0.zo0", "--against", "old", limits=new[0],
                                    told=new[1], code=1)
                (sentence,) = results.json["against"]["narrowed"]
                self.assertIn(how, sentence)

    def test_a_limit_that_moves_into_prepare_is_no_wider(self):
        self.smoke(GENERAL, limits="executorch", told="stated", out="old")
        results = self.smoke(GENERAL, "--against", "old", limits="executorch", code=1)
        self.assertIn("lost cases", results.json["gate"]["reason"])

    def test_merged_shards_know_of_wider_limits(self):
        self.smoke(GENERAL, limits="ncnn", told="stated", out="old")
        for shard in (1, 2):
            self.smoke(GENERAL, "--shard", f"{shard}/2", "--against", "old", out=f"part{shard}")
        self.qconform("report", "part1", "part2", "--out", "merged")
        self.assertGreater(self.results("merged").json["against"]["replaced"], 0)

    def test_a_gate_can_pin_its_cases(self):
        (pinned,) = self.listed("--suite", "smoke", "add.*", "--hash")
        results = self.smoke("add.*", "--expect-cases", pinned.upper())
        self.assertEqual(results.json["selection"]["hash"], pinned)
        results = self.smoke("add.*", "--expect-cases", pinned, limits="ncnn", told="stated",
                             code=1)
        self.assertIn(results.json["selection"]["hash"], results.json["problems"][0])
        self.assert_refused(("run", "--expect-cases", "abc"), "16 hexadecimal digits")

    def test_a_gate_on_a_tiny_share_is_not_green(self):
        few = ("--suite", "smoke", GENERAL, PLAIN + ".zi0.zo0")
        results = self.gate(*few, limits="ncnn", code=1)
        self.assertIn("--min-ran asks for 10% of them", results.json["gate"]["reason"])
        self.qconform("report", "out", "--out", "again", code=1)
        self.gate(*few, "--min-ran", "0.1%", limits="ncnn")
        self.gate(PLAIN, UNEVEN, "--min-ran", 50, limits="executorch")
        self.gate(PLAIN, UNEVEN, "--min-ran", 50.5, limits="executorch", code=1)
        for wrong in ("101", "-1", "ten", "nan"):
            self.assert_refused(("run", "--min-ran", wrong), "a percentage from 0 to 100")

    def test_cases_that_cannot_be_redrawn_count_against_the_share(self):
        results = self.smoke("conv.*", "repack.*.1x1x1x1", limits="nothing", told="asked", code=1)
        self.assertIn("--min-ran", results.json["gate"]["reason"])
        general = results.json["limits"]["kernels"]["conv.general"]
        self.assertEqual(general["declined"], general["drawn"])
