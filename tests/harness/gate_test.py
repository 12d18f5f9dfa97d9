"""The exit code: expectations, evidence, shards, report and diff."""

import scripted
import support
from scripted import BACKEND, cases

NAMES = cases(6) + cases(6, "twin")


class Expectations(scripted.TestCase):
    def test_a_baseline_must_stay_true(self):
        script = f"wrong:{NAMES[0]} crash:{NAMES[1]}"
        baseline = self.play(script, *NAMES, out="first", code=1).folder / "baseline.csv"
        self.write("log", "")
        results = self.play(script, *NAMES, "--baseline", baseline)
        self.assertEqual(results.named("ExpectedFail"), NAMES[:2])
        self.assertEqual(results.json["conformance"]["verdict"], "failed")
        self.assertEqual(len(self.executed()), len(NAMES), "known failures need no rerun")

        results = self.play(f"wrong:{NAMES[1]}", *NAMES, "--baseline", baseline, code=1)
        self.assert_only(results, NAMES,
                         {NAMES[0]: "UnexpectedImprovement(Pass)", NAMES[1]: "Fail"})

    def test_a_folder_of_baselines(self):
        self.write("known/first.csv", f"{NAMES[0]},Fail\n")
        self.qconform("run", *BACKEND, *NAMES, "--baseline", "known", "--out", "out", code=1,
                      env=self.script(f"wrong:{NAMES[0]}", {"SCRIPT_DEVICES": "First,Second"}))
        found = support.all_results(self.folder / "out")
        self.assertEqual({slug: results.statuses[NAMES[0]] for slug, results in found.items()},
                         {"first": "ExpectedFail", "second": "Fail"})

    def test_flakes_and_skips(self):
        results = self.play(f"wrong:{NAMES[0]}:once=marker crash:*twin*", *NAMES,
                            "--flakes", self.write("flakes", "x100$"),
                            "--skips", self.write("skips", r"\.twin\."))
        self.assert_only(results, NAMES,
                         {NAMES[0]: "KnownFlake", **dict.fromkeys(NAMES[6:], "Skip")})
        self.assertEqual(results.cases[NAMES[6]]["skip_kind"], "listed")

    def test_a_bad_list_leaves_the_earlier_run(self):
        self.play("", *NAMES)
        self.assert_refused(["run", *BACKEND, *NAMES, "--out", "out", "--skips",
                             self.write("skips", "fine\n(")], "skips:2")
        self.assertEqual(self.results().named("Pass"), NAMES)


class Evidence(scripted.TestCase):
    def test_all_skipped_is_not_green(self):
        for script in "decline:repack*", "lack:open":
            self.assertEqual(self.play(script, *NAMES, code=2).named("Skip"), NAMES)
        self.play("decline:repack*", *NAMES, "--shard", "1/2")

    def test_one_devices_passes_do_not_cover_for_another_that_ran_nothing(self):
        self.play("", *NAMES, "--label", "ran", out="ran")
        self.play("decline:repack*", *NAMES, "--label", "idle", out="idle", code=2)
        self.qconform("report", "ran", "idle", "--out", "out", code=1)

    def test_our_own_failure_is_not_blamed_on_the_driver(self):
        name = "repack.copy.nchw-nchw.1000x1000x1000"
        results = self.play("", name, "--timeout", 0.02, code=1)
        self.assertEqual(results.statuses, {name: "Missing"})
        self.assertIn("does not blame the driver", results.cases[name]["reason"])
        self.assertEqual(results.json["conformance"]["verdict"], "incomplete")

    def test_the_wrong_device(self):
        self.play("", *NAMES, "--expect-device", "scripted")
        self.assert_refused(["run", *BACKEND, *NAMES, "--expect-device", "Mali"],
                            "Mali", "Scripted")

    def test_a_lost_feature(self):
        self.play("", *NAMES, "--require-feature", "copying")
        results = self.play("", *NAMES, "--require-feature", "pasting", code=1)
        self.assertIn("pasting", results.json["problems"][0])

    def test_the_whole_list_conforms(self):
        self.assertEqual(self.play("").json["conformance"]["verdict"], "passed")
        self.assertEqual(self.play("", "--seed", 2**64 - 1).json["conformance"]["verdict"],
                         "incomplete")

    def test_diff_and_against(self):
        self.play(f"wrong:{NAMES[0]}", *NAMES, out="old", code=1)
        for script, code, changed in [("", 0, NAMES[0]),
                                      (f"wrong:{NAMES[0]} wrong:{NAMES[1]}", 1, NAMES[1]),
                                      (f"decline:{NAMES[2]}", 1, NAMES[2])]:
            self.play(script, *NAMES, "--against", "old", out="new", code=code)
            self.assertIn(changed, self.qconform("diff", "old", "new", code=code).stdout)
        self.play(f"wrong:{NAMES[0]}", *NAMES, "--against", "old", out="old")
        self.assert_refused(["diff", "old", "nowhere"], "nowhere")


class Shards(scripted.TestCase):
    def test_merging(self):
        parts = [f"part{index}" for index in (1, 2, 3)]
        sizes = [len(self.play("", *NAMES, "--shard", f"{part[-1]}/3", out=part).cases)
                 for part in parts]
        self.assertEqual(sizes, [6, 6, 0])
        self.qconform("report", *parts, "--out", "out")
        self.assert_only(self.results(), NAMES, {})
        self.qconform("report", *parts[:2], "--out", "out", code=1)
        self.assert_refused(["report", *parts, parts[0]], "twice")
        self.play("", *NAMES, "--shard", "3/3", "--seed", 1, out=parts[2])
        self.assert_refused(["report", *parts], "seed")

    def test_two_builds_of_one_driver(self):
        self.play("", *NAMES, "--label", "before", out="before")
        self.play(f"wrong:{NAMES[0]}", *NAMES, "--label", "after", out="after", code=1)
        self.qconform("report", "before", "after", "--out", "out", code=1)
        self.assertEqual(len(support.all_results(self.folder / "out")), 2)
        self.qconform("report", "after", "before", "--out", "reversed", code=1)
        self.qconform("diff", "out", "reversed")
