"""What the terminal, summary.md and JUnit say of a live run, and the commands that they offer."""

import json
import re

import junitparser

import scripted
import support
from scripted import BACKEND, cases

NAMES = cases(12) + cases(12, "twin")


class StatementsTest(scripted.TestCase):
    def printed(self, script, *words, out="out", env=None, code=1):
        return self.qconform("run", *BACKEND, "--jobs", 1, *words, "--out", out, code=code,
                             env=self.script(script, env)).stdout

    def summary(self):
        return (self.folder / "out/summary.md").read_text().replace("\\", "")

    def test_a_second_lavapipe_changes_nothing_for_the_first(self):
        name = "probe.accsat-s-packed.n1000x64k1"
        first, other, second = map(support.driver, ["LAVAPIPE_26", "SWIFTSHADER", "LAVAPIPE"])
        words = ["run", name, "--fault", "accsat-unsigned", "--driver", first, "--driver", other]
        self.qconform(*words, "--out", "old", code=1)
        for slug, results in support.all_results(self.folder / "old").items():
            self.write(f"known/{slug}.csv", (results.folder / "baseline.csv").read_text())
        self.qconform(*words, "--driver", second, "--against", "old", "--baseline", "known",
                      "--out", "out", code=None)
        now = {results.json["manifest"]: results
               for results in support.all_results(self.folder / "out").values()}
        self.assertNotEqual(now[first].json["slug"], "llvmpipe")
        self.assertEqual(now[first].statuses, {name: "ExpectedFail"})
        for manifest in first, other:
            against = now[manifest].json["against"]
            self.assertEqual([against["ran"], against["regression"], against["lost_devices"]],
                             [1, 0, []])
        self.assertIn("did not have this device", " ".join(now[second].json["notes"]))

    def test_missing_cases_do_not_hide_the_failures(self):
        printed = self.printed("wrong:*twin*", *NAMES[::-1], "--in-order", "--max-fails", 2)
        self.assertEqual(re.findall(r"^    \S+: (Fail|Missing)", printed, re.MULTILINE),
                         ["Fail"] * 2 + ["Missing"] * 3)
        self.assertEqual(re.findall(r"` \| (Fail|Missing)", self.summary())[:3],
                         ["Fail", "Fail", "Missing"])

    def test_only_cases_that_ran_count_towards_conformance(self):
        self.assertIn("Conformance: incomplete. No case ran", self.printed("crash:list", *NAMES))
        printed = self.printed("decline:*twin*", "--suite", "smoke", code=0)
        ran = len(self.results().named("Pass"))
        self.assertIn(f"and only {ran} of its", printed)

    def test_the_group_that_fails_the_gate_is_first_and_has_a_new_example(self):
        self.printed(f"wrong:*copy* crash:{NAMES[12]}", *NAMES, "--label", "monday", out="old")
        printed = self.printed(f"wrong:*copy* crash:{NAMES[12]} crash:{NAMES[13]}", *NAMES,
                               "--against", "old")
        self.assertRegex(printed, r"Against: old/scripted/results.json \(.*label monday")
        self.assertEqual(re.findall(r"Group \d, (.*?):", printed),
                         ["2 cases, 1 of them fails the gate", "12 cases, does not fail the gate"])
        self.assertEqual(re.search(r" shrink (\S+)", printed)[1], NAMES[13])
        self.assertRegex(self.summary(), rf"(?s)Against: old/.*\| 2 \|.*{NAMES[13]}.*\| 12 \|")
        self.assertRegex(printed, r"\nNext: \S+ explain out\n")

    def test_shards_know_the_dropped_cases_even_where_one_is_missing(self):
        self.printed("", *NAMES, out="old", code=0)
        for index in 1, 2:
            self.printed("", *NAMES[1:], "--shard", f"{index}/2", "--against", "old",
                         out=f"shard{index}", code=0)
        for shards in ["shard1", "shard2"], ["shard2"]:
            printed = self.qconform("report", *shards, "--out", "out", code=1).stdout
            self.assertIn("has 1 lost case", printed)
            self.assertIn(f"{NAMES[0]}: missing from the new run", printed)
            self.assertIn(f"No longer selected: 1 case: {NAMES[0]}", self.summary())
        printed = self.qconform("report", "shard2", "--against", "old", "--out", "out",
                                code=1).stdout
        self.assertIn("This run has 1 missing shard.", printed)
        self.assertIn("it is not known whether", printed)

    def test_a_missing_device_fails_every_report_but_not_another_device(self):
        self.printed("", *NAMES, out="old", env={"SCRIPT_DEVICES": "One,Two"}, code=0)
        for device in "Two", "One":
            printed = self.printed("", *NAMES, "--against", "old", out=device,
                                   env={"SCRIPT_DEVICES": device})
        self.assertEqual(self.results("One").json["gate"]["verdict"], "passed")
        self.assertIn("The run's gate failed. The earlier run has devices that this one lacks: two",
                      printed)
        self.assertRegex((self.folder / "One/summary.md").read_text(),
                         r"gate failed\n\n.*lacks: two")
        junit = junitparser.JUnitXml.fromfile(str(self.folder / "One/one/junit.xml"))
        self.assertEqual([junit.errors, {suite.name: suite.errors for suite in junit}],
                         [1, {"one": 0, "two": 1}])
        self.qconform("report", "One", "Two", "--out", "both")

    def test_a_run_that_could_not_be_compared_says_so(self):
        self.printed("", *NAMES, out="old", env={"SCRIPT_DEVICES": "One,Two"}, code=0)
        self.printed("", *NAMES, "--against", "old", code=2)
        self.assertIn("so qconform exited 2", self.summary())

    def test_the_command_that_repeats_a_resumed_run_runs_its_cases_and_spares_its_files(self):
        words = ["--sui=smoke", "repack.copy.*", "--trace", "trace.json"]
        self.printed("", *words, code=0)
        self.qconform("run", *BACKEND, *words, "--res", "--o", "out")
        page = (self.folder / "out/index.html").read_text()
        command = json.loads(re.search(r'"again":("(\\.|[^"])*")', page)[1])
        self.assertIn(f"--suite smoke@{self.results().json['suite_version']} ", command)
        before = scripted.snapshot(self.folder)
        del before["log"]
        self.write("log", "")
        self.command("bash", "-c", command, env=self.script(""))
        self.assertEqual({name for _, name in self.executed()}, set(self.results().cases))
        self.assertLessEqual(before.items(), scripted.snapshot(self.folder).items())

    def test_junits_command_shows_a_failure_that_needs_an_earlier_case(self):
        script = f"wrong:{NAMES[3]}:after={NAMES[2]}"
        self.printed(script, *NAMES)
        (suite,) = junitparser.JUnitXml.fromfile(str(self.results().folder / "junit.xml"))
        (command,) = [result.text.split("\n")[-1] for case in suite for result in case.result]
        self.command("bash", "-c", command, env=self.script(script), code=1)
