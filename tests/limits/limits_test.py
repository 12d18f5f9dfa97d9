"""Cases for what a backend takes, and gates that do not pass on what it has stopped taking."""

import limited
from limited import BACKEND, settings

GENERAL = "conv.general.*"
CONV = "conv.general.nchw-nchw."
PLAIN = CONV + "mb1ic4ih5oc4kh3ph1"
UNEVEN = CONV + "mb1ic4ih5oc4oh4kh3ph0"


class RedrawingTest(limited.TestCase):
    def test_smoke_catches_an_ignored_dilation_within_executorchs_limits(self):
        for told in ("stated", "asked"):
            with self.subTest(told):
                results = self.smoke("conv.*", "chain.*", limits="executorch", told=told,
                                     faults="dilation", code=1)
                self.assertEqual(results.declined, [])
                failed = [results.cases[name]["facets"] for name in results.named("Fail")]
                self.assertEqual({facets["kernel"] for facets in failed}, {"general", "depthwise"})
                self.assertNotIn("none", {facets["dilation"] for facets in failed})

    def test_every_op_runs_with_zero_points_of_0(self):
        for told in ("stated", "asked"):
            with self.subTest(told):
                results = self.smoke(limits="ncnn", told=told)
                self.assertEqual(results.declined, [])
                self.assertEqual(results.json["gate"]["scope"]["ops"],
                                 ["add", "chain", "conv", "repack"])

    def test_a_backend_with_one_window_gets_deep_and_hostile_cases(self):
        names = self.listed("--suite", "smoke", GENERAL, limits="three-by-three", told="asked")
        self.assertEqual([name for name in names if "kh3" not in name], [])
        self.assertTrue(any(name.endswith(".peak") for name in names))

    def test_a_shape_of_the_users_is_never_changed(self):
        shapes = self.write("shapes.txt", "mb1ic4ih5oc4kh3ph1 mb1ic4ih5oc4oh4kh3ph0\n")
        results = self.gate("--shapes", shapes, limits="executorch ncnn", told="stated")
        self.assertEqual(results.statuses, {PLAIN + ".zi0.zo0": "Pass", UNEVEN: "Skip"})
        self.assertEqual(results.cases[UNEVEN]["reason"], "general needs equal pads")

    def test_a_crash_while_generating_names_the_problem(self):
        self.assert_refused(("list", *BACKEND, "--suite", "smoke"),
                            "cannot ask the backend whether it takes conv.general.", "signal 6",
                            env=settings(told="asked", faults="abort"))

    def test_a_shrunk_case_stays_within_the_limits(self):
        name = CONV + "g2mb2ic16ih9oc16kh3ph2dh1"
        done = self.qconform("shrink", *BACKEND, name,
                             env=settings("executorch", "asked", "dilation"))
        smallest = done.stdout.split()[-1]
        self.assertEqual(smallest, CONV + "mb1ic1iw3oc1kw2dw1.nobias.zi0.zo0")
        self.gate(smallest, limits="executorch", told="asked")

    def test_being_unable_is_a_failure_and_no_crash(self):
        batch = CONV + "mb2ic4ih5oc4kh3ph1"
        results = self.gate(batch, PLAIN, faults="unable", code=1)
        self.assertEqual(results.statuses, {batch: "Fail", PLAIN: "Pass"})
        self.assertEqual(results.cases[batch]["reason"], "found no kernel for a batch")


class RecordTest(limited.TestCase):
    def test_results_hold_the_limits_and_what_they_exclude(self):
        limits = self.gate(PLAIN, limits="executorch", told="stated").json["limits"]
        depthwise = limits["kernels"]["conv.depthwise"]
        self.assertEqual(depthwise["stated"],
                         {"only_depthwise": 1, "no_cropping": 1, "equal_pads": 1,
                          "no_multiplier": 1, "output_channel_multiple": 4})
        self.assertEqual(depthwise["excluded"], ["channel_tail=yes", "group_class=multiplier",
                                                 "group_tail=no", "grouped=no"])
        self.assertGreater(depthwise["changed"]["channels"], depthwise["drawn"] / 2)
        self.assertEqual(limits["kernels"]["add.binary"]["redrawn"], 0)
        self.qconform("report", "out", "--out", "again")
        self.assertEqual(self.results("again").json["limits"], limits)

    def test_each_facet_value_with_no_pass_is_pointed_out(self):
        results = self.smoke(GENERAL, limits="undilated")
        self.assertEqual(
            sorted((item["op"], item["value"]) for item in results.json["coverage"]["without_pass"]
                   if item["key"] == "dilation"), [("conv", "equal"), ("conv", "unequal")])
        for text in (results.text, (self.folder / "out/summary.md").read_text(),
                     "".join(results.json["notes"])):
            self.assertRegex(text, r"No passing case of conv has: .*dilation equal or unequal")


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
        results = self.smoke("add.*", "--expect-cases", pinned, limits="ncnn", told="stated", code=1)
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
