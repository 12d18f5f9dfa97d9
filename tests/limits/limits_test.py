"""Cases for what a backend takes, and the record of what it does not."""

import limited
from limited import BACKEND, CONV, GENERAL, PLAIN, UNEVEN, settings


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

    def test_one_kernels_limit_changes_no_case_of_another(self):
        self.assertEqual(self.listed("--suite", "smoke", "conv.*", limits="add-in-fours"),
                         self.listed("--suite", "smoke", "conv.*"))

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
        self.assertRegex(results.json["groups"][0]["title"], "^Reported errors ")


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
        self.assertNotIn("groups",
                         {item["key"] for item in results.json["coverage"]["without_pass"]})
        for text in (results.text, (self.folder / "out/summary.md").read_text(),
                     "".join(results.json["notes"])):
            self.assertRegex(text, r"No passing case of conv has: .*dilation equal or unequal")
