"""The rules of the gate that need a run: baselines, flakes and single shards."""

import scripted
import support
from scripted import BACKEND, cases

NAMES = cases(6) + cases(6, "twin")


class LiveGateTest(scripted.TestCase):
    def notes(self, results):
        return " ".join(results.json["notes"])

    def test_a_baselined_failure_that_became_a_skip_is_red_unless_it_is_listed(self):
        baseline = ["--baseline", self.write("baseline", f"{NAMES[0]},Fail\n")]
        script = f"decline:{NAMES[0]}"
        results = self.play(script, *NAMES, *baseline, code=1)
        self.assert_only(results, NAMES, {NAMES[0]: "UnexpectedImprovement(Skip)"})
        self.assertEqual((results.folder / "failures.csv").read_text(),
                         f"{NAMES[0]},UnexpectedImprovement(Skip)\n")
        self.assertEqual(self.names(*BACKEND, "--caselist", results.folder / "failures.csv"),
                         NAMES[:1])
        self.qconform("report", "out", "--out", "again", code=1)
        self.play(script, *NAMES, *baseline, "--flakes", self.write("all", "."), code=1)
        self.play(script, *NAMES, out="old")
        self.play(script, *NAMES, *baseline, "--against", "old", code=1)
        self.play(script, *NAMES, *baseline, "--skips", self.write("skips", f"^{NAMES[0]}$"))

    def test_a_baseline_may_have_any_of_deqp_runners_statuses(self):
        others = ["Flake", "KnownFlake", "Missing", "Warn", "UnexpectedPass",
                  *(f"UnexpectedImprovement({status})" for status in ("Pass", "Skip", "Fail"))]
        rows = [f"{name},{status},0.5\n"
                for name, status in zip(NAMES, ["ExpectedFail", "ExpectedFail", *others])]
        baseline = ["--baseline", self.write("baseline", "".join(rows))]
        results = self.play(f"wrong:{NAMES[0]} crash:{NAMES[1]}", *NAMES, *baseline)
        self.assert_only(results, NAMES, dict.fromkeys(NAMES[:2], "ExpectedFail"))
        self.assertIn(f"baseline:3 ({NAMES[2]},Flake)", self.notes(results))
        results = self.play("wrong:repack*", *NAMES, *baseline, code=1)
        self.assertEqual(results.named("Fail"), sorted(NAMES[2:]))

    def test_flakes_that_match_everything_are_named(self):
        def notes(lines, *more, **options):
            flakes = self.write("flakes", lines)
            return self.notes(self.play("", *NAMES, "--flakes", flakes, *more, **options))

        self.assertRegex(notes("twin\nconv\\.im2col|\n"),
                         r"flakes line \S*flakes:2 \(conv\\.im2col\|\), so every failure")
        self.assertIn("matches some line of", notes("twin\ncopy\n"))
        self.assertNotIn("excused", notes("twin\n"))
        for lines, expected in (".", True), ("twin", False):
            for index in 1, 2:
                notes(lines, "--shard", f"{index}/2", out=f"shard{index}")
            printed = self.qconform("report", "shard1", "shard2", "--out", "merged").stdout
            self.assertEqual("every failure is excused" in printed, expected)

    def test_a_shard_that_is_the_whole_selection_needs_evidence(self):
        self.play("decline:repack*", *NAMES, "--shard", "1/1", code=2)

    def test_a_single_shard_cannot_drop_cases_of_the_earlier_run(self):
        self.play("", *NAMES, out="old")
        self.play("", *NAMES[1:], "--shard", "1/1", "--against", "old", code=1)

    def test_a_baseline_folder_does_not_depend_on_the_other_devices(self):
        self.write("known/gpu.csv", f"{NAMES[0]},Fail\n")
        self.qconform("run", *BACKEND, *NAMES, "--baseline", "known", "--out", "out",
                      env=self.script(f"wrong:{NAMES[0]}", {"SCRIPT_DEVICES": "GPU,GPU"}))

    def test_the_built_in_kernels_say_which_features_a_verdict_covers(self):
        def scope(kernel):
            name = f"conv.{kernel}.4c-4c.mb1ic4ih4iw8oc4kh1kw1"
            return self.run_cases(name, "--driver", support.lavapipe()).json["gate"]["scope"]

        plain, dot = scope("direct-plain"), scope("direct-dot")
        self.assertEqual(dot["ops"], ["conv"])
        self.assertIn("add", dot["ops_not_covered"])
        self.assertIn("shaderIntegerDotProduct", dot["features"])
        self.assertIn("shaderIntegerDotProduct", plain["features_not_covered"])
