"""explain, on plug-ins whose faults have known triggers."""

import collections
import json
import os
import re
import shlex

import support

LOOPS = ("--backend", os.environ["PLUGIN"], "--jobs", 1)
SCRIPTED = ("--backend", support.BUILD / "tests/harness/libscripted_backend.so")
ADDS = [f"add.direct.nchw-nchw-nchw.1x{channels}x5x6{option}"
        for channels in (3, 8) for option in ("", ".alpha")]
COPIES = [f"repack.copy.nchw-nchw.1x2x3x{width}" for width in range(10, 100, 4)]


def faults(*names):
    return (*LOOPS, "--backend-option", "faults=" + ",".join(names))


def findings(results):
    return sorted((group["title"], group["checked"]) for group in results.json["groups"])


class Rules(support.TestCase):
    def test_each_cause_gets_its_group(self):
        cases = {
            "add.direct.nchw-nchw-nchw.1x8x5x6.alpha":
                "Wrong results in add where alpha is other than 1",
            "conv.direct.nchw-nchw.mb1ic8ih9oc8kh3ph1":
                "Wrong results in conv where the window is 3x3, the stride is 1x1 and the group "
                "count is 1",
            "conv.direct.nchw-nchw.g2mb1ic8ih9oc6kh1":
                "Errors in the last channel in conv where the group count is at least 2 and the "
                "output channel count of a group is not a multiple of 4",
            "conv.direct.nchw-nhwc.mb2ic8ih9oc8kh1":
                "Errors after the first image in conv where the batch is at least 2 and the output "
                "layout is nhwc"}
        results = self.run_cases(
            *cases, *faults("dropped-alpha", "dense-3x3", "grouped-tail", "later-images"),
            "--explain", code=1)
        groups = results.json["groups"]
        self.assertEqual({name: groups[case["group"]]["title"]
                          for name, case in results.cases.items()}, cases)
        self.assertEqual([group["checked"] for group in groups], [True] * 4)

    def test_faults_within_a_milder_one_get_their_own_groups(self):
        results = self.run_cases("--suite", "smoke", "quantize.*",
                                 *faults("always-truncates", "channels-in-threes"), "--explain",
                                 code=1)
        self.assertEqual(findings(results), [
            ("Errors of one step in quantize; no size or option was found to avoid it", True),
            ("Wrong results in quantize where the channel count is a multiple of 3 and the width "
             "is at least 6", True)])

    def test_a_case_with_only_the_milder_fault_is_retried_like_a_pass(self):
        """It gets two more seeds, and those are not retried in their turn."""
        self.run_cases("--suite", "smoke", "quantize.*", "--trace", "trace.json", "--explain",
                       *faults("always-truncates", "changed-layout"), code=1)
        events = json.loads((self.folder / "trace.json").read_text())["traceEvents"]
        runs = collections.Counter(event["name"] for event in events
                                   if re.match(r"quantize\.direct\.(\w+)-\1\.", event["name"]))
        self.assertEqual(max(runs.values()), 3)

    def test_data_that_hides_a_fault_gives_no_condition(self):
        """The scales of threshold data are too small for one wrong tap to change a result."""
        conv, sizes = "conv.direct.nchw-nchw.mb1", range(8, 20)
        results = self.run_cases(
            f"{conv}ic8ih9oc8kh3dh1",
            *(f"{conv}ic{channels}ih{size}oc8kh1" for channels in (1, 2, 3) for size in sizes),
            *(f"{conv}ic1ih{size}oc3kh3dh1.wholebias.threshold" for size in sizes),
            *faults("ignored-dilation"), "--explain", code=1)
        (group,) = results.json["groups"]
        self.assertTrue(group["checked"])
        self.assertIn("dilat", group["title"])
        self.assertNotRegex(group["title"], "weight|scale|data")

    def test_the_wrong_values_are_named(self):
        results = self.run_cases(ADDS[0] + ".saturate", *faults("wrapped-output"), "--explain",
                                 code=1)
        self.assertRegex(results.json["groups"][0]["title"],
                         "in add; the wrong values are -128 and should be 127")

    @support.unless_sanitized  # AddressSanitizer takes the segmentation fault for itself
    def test_crashes_go_by_their_messages(self):
        results = self.run_cases(
            *COPIES, *SCRIPTED, "--jobs", 1, "--explain", code=1,
            env={"SCRIPT": "signal=11:repack*:width=97 crash:repack*:width=90"})
        (group,) = [group for group in results.json["groups"] if "last words" in group["message"]]
        self.assertEqual(group["title"], "Crashes in repack where the width is at least 90")
        (group,) = [group for group in results.json["groups"] if "signal 11" in group["message"]]
        self.assertEqual(group["title"], "Crashes in repack where the width is at least 97")
        summary = (self.folder / "out/summary.md").read_text()
        self.assertIn("last words", summary)
        self.assertIn("Segmentation fault", summary)

    def test_a_crash_on_every_ninth_execution(self):
        env = {"SCRIPT": "crash:repack*:every=9"}
        output = self.qconform("run", *COPIES, *SCRIPTED, "--jobs", 1, "--explain", "--out", "out",
                               code=1, env=env).stdout
        self.assertEqual(findings(self.results()), [("Crashes, not every time", True)])
        command = shlex.split(output.split("$ ")[1].splitlines()[0])
        self.assertIn("last words", self.command(*command, code=1, env=env).stdout)

    def test_shrink_keeps_to_its_fault(self):
        """Its smaller cases meet the other fault, which needs no batch."""
        name = "conv.direct.nchw-nhwc.g2mb2ic8ih9oc8kh1"
        words = ("--backend", os.environ["PLUGIN"], "--backend-option")
        smallest = self.qconform("shrink", name, *words, "faults=later-images,thin-groups",
                                 "--out", "small").stdout.splitlines()[-1]
        self.assertIn("mb2", smallest)
        self.qconform("run", smallest, *words, "faults=later-images", code=1)


class SavedRun(support.TestCase):
    TITLE = "Wrong results in add where alpha is other than 1"

    def red_run(self, *words, out="out"):
        return self.qconform("run", *ADDS, *faults("dropped-alpha"), *words, "--out", out, code=1)

    def test_the_printed_command_changes_only_the_groups(self):
        command = self.red_run().stdout.split("Next: ")[1].splitlines()[0]
        before = self.results()
        self.assertFalse(before.json["groups"][0]["checked"])
        self.assertIn("Not checked", before.json["groups"][0]["evidence"][0])
        self.assertNotIn("Next: ", self.command(*shlex.split(command)).stdout)
        after = self.results()
        self.assertEqual(findings(after), [(self.TITLE, True)])
        self.assertEqual(after.statuses, before.statuses)
        for key in "gate", "conformance", "counts", "command":
            self.assertEqual(after.json[key], before.json[key])
        self.assertIn(self.TITLE, (self.folder / "out/summary.md").read_text())
        smallest = after.json["groups"][0]["smallest"]
        self.qconform("run", smallest, *faults("dropped-alpha"), "--out", "small", code=1)

    def test_shards_that_were_explained_merge_into_one_group(self):
        for index in 1, 2:
            self.red_run("add.direct.nhwc-nhwc-nhwc.2x3x4x5.alpha", "--shard", f"{index}/2",
                         "--explain", out=f"shard{index}")
        self.qconform("report", "shard1", "shard2", "--out", "out", code=1)
        merged = self.results()
        self.assertEqual(findings(merged), [(self.TITLE, True)])
        self.assertEqual(merged.json["groups"][0]["cases"], len(merged.named("Fail")))

    def test_with_no_time_nothing_is_checked(self):
        self.red_run()
        output = self.qconform("explain", "out", "--seconds", 1e-6).stdout
        self.assertEqual({checked for _, checked in findings(self.results())}, {False})
        self.assertIn("ran out of time", output)
        command = shlex.split(output.split("Next: ")[1].splitlines()[0])
        self.assertEqual(command[1:], ["explain", "out", "--seconds", "120"])
        self.assertNotIn("ran out of time", self.command(*command).stdout)
        self.assertEqual(findings(self.results()), [(self.TITLE, True)])

    def test_an_unsteady_failure_asks_for_more_time_too(self):
        output = self.qconform("run", *COPIES, *SCRIPTED, "--jobs", 1, "--explain", "--seconds",
                               1e-6, "--out", "out", code=1,
                               env={"SCRIPT": "crash:repack*:every=9"}).stdout
        self.assertIn("explain out --seconds 120\n", output)

    def test_a_second_try_loses_nothing(self):
        self.red_run("--explain")
        before = self.results().json["groups"]
        self.assertNotIn("--seconds", self.qconform("explain", "out", "--seconds", 1e-6).stdout)
        self.assertEqual(findings(self.results()), [(self.TITLE, True)])
        self.assertEqual(self.results().json["groups"], before)

    def test_a_green_run_has_nothing_to_explain(self):
        self.run_cases(*ADDS, *LOOPS)
        self.assertIn("nothing to explain", self.qconform("explain", "out").stderr)

    def test_refusals_leave_the_run_as_it_was(self):
        self.red_run()
        before = self.results().json
        self.assert_refused(["explain", "absent"], "no folder absent")
        self.assert_refused(["explain", "out/loops"], "give the folder above it")
        self.assert_refused(["explain", "out", *SCRIPTED], "is not explained")
        self.assert_refused(["run", *ADDS, *LOOPS, "--seconds", 1, "--out", "out"], "--explain")
        self.assertEqual(json.loads((self.folder / "out/loops/results.json").read_text()), before)
