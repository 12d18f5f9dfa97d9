"""The verdicts of `report` and `diff`, on edited copies of stored runs. No driver is needed."""

import copy
import json
import shutil

import junitparser

import saved
import support


def with_device(run, name, version, slug, **identity):
    device = {**run["device"], "name": name, "driver_version": version, **identity}
    return {**copy.deepcopy(run), "slug": slug, "device": device}


def all_skipped(run):
    return saved.with_statuses(run, *["Skip"] * len(run["cases"]))


def whole_list(run, *kinds):
    """A run of all of `standard`, with a case for each (op, status, more members)."""
    cases = [{"name": f"{op}.case{index}", "status": status, "seconds": 0, "reason": "",
              "must_pass": True, "facets": {"op": op}, **more}
             for index, (op, status, more) in enumerate(kinds)]
    run = saved.with_cases(run, cases)
    return {**run, "must_pass": run["selection"]}


LACKING = {"skip_kind": "feature", "reason": "the device lacks matrices"}


class SavedGateTest(support.TestCase):
    def setUp(self):
        super().setUp()
        self.good = saved.load("passing")
        self.bad = saved.with_statuses(self.good, "Fail")

    def save(self, name, *runs):
        shutil.rmtree(self.folder / name, ignore_errors=True)
        for run in runs:
            saved.save(run, self.folder / name)
        return name

    def diff(self, old, new, code):
        """Each is a run, or a list of one run's devices. Gives what was printed."""
        sides = [side if isinstance(side, list) else [side] for side in (old, new)]
        return self.qconform("diff", self.save("old", *sides[0]), self.save("new", *sides[1]),
                             code=code).stdout

    def report(self, *runs, code, against=None):
        """Each run is in a folder of its own. Gives what was printed."""
        folders = [self.save(f"in{index}", run) for index, run in enumerate(runs)]
        options = ["--against", self.save("old", against)] if against else []
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        return self.qconform("report", *folders, *options, "--out", "out", code=code).stdout

    def assert_in_every_report(self, printed, text):
        self.assertIn(text, printed)
        for name in "summary.md", "index.html", "llvmpipe/junit.xml", "llvmpipe/results.json":
            self.assertIn(text, (self.folder / "out" / name).read_text().replace("\\", ""), name)

    def upgraded(self, status):
        """The passing run in suite version 2, which has one more case."""
        added = {**self.good["cases"][0], "name": "linear.new", "status": status, "since": 2}
        return saved.with_cases({**self.good, "suite_version": 2}, [*self.good["cases"], added])

    def test_a_failure_among_added_cases_is_listed_apart(self):
        printed = self.diff(self.good, self.upgraded("Fail"), 0)
        self.assertRegex(printed, r"Failures among added cases .*: 1\n    linear.new: Fail")
        printed = self.report(self.upgraded("Fail"), against=self.good, code=0)
        self.assert_in_every_report(printed, "1 case that suite version 1 did not have failed")
        results = self.results().json
        self.assertEqual(results["cases"][-1]["change"], "added_failure")
        self.assertEqual(results["conformance"]["verdict"], "failed")
        self.assertIn("standard@2", results["conformance"]["reason"])
        self.qconform("report", "out", "--out", "again")

    def test_only_a_case_that_the_earlier_version_lacked_counts_as_added(self):
        new = self.upgraded("Fail")
        self.diff({**self.good, "suite_version": 2}, new, 1)
        self.diff({**self.upgraded("Pass"), "suite_version": 1}, new, 1)
        self.diff(self.good, self.upgraded("Missing"), 1)
        self.diff(self.upgraded("Pass"), self.good, 1)
        new["cases"][-1]["since"] = 1
        self.diff(self.good, new, 1)

    def test_suite_versions_stand_side_by_side_but_their_shards_do_not_merge(self):
        printed = self.report(self.good, {**self.upgraded("Pass"), "label": "new"}, code=0)
        self.assertRegex(printed, r"(?s)standard@1.*standard@2")
        first, second = saved.shards(self.good, 2)
        self.assert_refused(["report", self.save("a", first),
                             self.save("b", {**second, "suite_version": 2})], "suite version")

    def test_devices_pair_by_identity_whatever_their_slugs(self):
        alone = [with_device(self.good, "GPU", "1", "gpu"),
                 with_device(self.bad, "Other", "1", "other")]
        crowded = [with_device(self.bad, "Other", "1", "other-1"),
                   with_device(self.good, "Other", "2", "other-2"),
                   with_device(self.good, "GPU", "2", "gpu")]
        self.diff(alone, crowded, 0)
        self.assertIn("lacks: other-2", self.diff(crowded, alone, 1))

    def test_like_devices_pair_by_build_and_then_by_order(self):
        def twins(first, second, slugs, hashes):
            return [with_device(run, "GPU", "1", slug, driver_hash=digest)
                    for run, slug, digest in zip((first, second), slugs, hashes)]

        old = twins(self.good, self.bad, ["gpu-1-0", "gpu-1-1"], "ab")
        self.diff(old, twins(self.bad, self.good, ["gpu-1-0", "gpu-1-1"], "ba"), 0)
        self.diff(old, twins(self.good, self.bad, ["gpu-1-9", "gpu-1-10"], "cd"), 0)
        self.diff(old, twins(self.bad, self.good, ["gpu-1-0", "gpu-1-1"], "cd"), 1)

    def test_shards_of_two_builds_with_one_version_are_not_mixed(self):
        shards = saved.shards(self.good, 3)
        shards[1]["device"]["driver_hash"] = shards[2]["device"]["driver_hash"] = "a"
        self.report(*shards, code=0)
        self.assertEqual(self.results().json["device"]["driver_hash"], "a")
        shards[2]["device"]["driver_hash"] = "b"
        self.assertIn("another build of its driver", self.report(*shards, code=1))

    def test_a_copy_of_a_devices_folder_is_not_the_run(self):
        self.save("old", self.good)
        self.save("new", self.bad)
        for name in "a-copy", "z-copy":
            shutil.copytree(self.folder / "new/llvmpipe", self.folder / "old" / name)
        self.assertIn("a-copy", self.qconform("diff", "old", "new", code=1).stderr)
        self.qconform("report", "old", "--out", "out")
        self.qconform("diff", "old/a-copy", "new")

    def test_a_kept_folder_of_another_driver_is_not_part_of_a_run(self):
        self.report(self.good, code=0)
        self.save("other", with_device(self.bad, "GPU", "1", "gpu"))
        shutil.move(self.folder / "other/gpu", self.folder / "out/kept")
        self.assertIn("kept", self.qconform("report", "out", "--out", "again").stderr)
        (self.folder / "out/index.html").unlink()
        self.qconform("report", "out", "--out", "again", code=1)

    def test_renamed_shards_in_one_folder_still_merge(self):
        for name, shard in zip(["llvmpipe", "second"], saved.shards(self.good, 2)):
            self.write(f"in/{name}/results.json", json.dumps(shard))
        self.qconform("report", "in", "--out", "out")

    def test_a_stale_report_does_not_stand_in_for_the_folders_beside_it(self):
        for name, count in ("whole", 0), ("shards", 2):
            for run, code in (self.good, 0), (self.bad, 2):
                for index, part in enumerate(saved.shards(run, count) or [run]):
                    self.write(f"{name}/{index}/results.json", json.dumps(part))
                done = self.qconform("report", name, "--out", name, code=code)
            self.assertIn("is an earlier report", done.stderr)
            self.qconform("report", *(self.folder / name).glob("[01]"), "--out", name, code=1)

    def test_a_run_whose_driver_changed_cannot_conform(self):
        first, second = saved.shards(whole_list(self.good, *[("conv", "Pass", {})] * 2), 2)
        self.report(first, {**second, "driver_changed": True}, code=0)
        self.assertEqual(self.results().json["conformance"]["verdict"], "incomplete")

    def test_a_run_that_did_not_finish_is_refused(self):
        self.save("in", self.good)
        self.write("in/UNFINISHED", "")
        for command in ["report", "in"], ["diff", "in", saved.SAMPLES / "passing"]:
            self.assert_refused(command, "did not finish", "--resume")

    def test_a_runs_own_note_survives(self):
        printed = self.report({**self.good, "run_notes": ["Nothing ran anew."]}, code=0)
        self.assert_in_every_report(printed, "Nothing ran anew.")
        self.assertIn("Nothing ran anew.", self.qconform("report", "out", "--out", "again").stdout)

    def test_a_flake_or_a_timeout_that_became_a_steady_failure_is_a_regression(self):
        for was, now in ("Flake", "Fail"), ("Timeout", "Fail"), ("Timeout", "Crash"):
            old, new = saved.with_statuses(self.good, was), saved.with_statuses(self.good, now)
            self.assertIn(f"{was} -> {now}", self.diff(old, new, 1))

    def test_a_stored_comparison_is_held_to_todays_rules(self):
        self.report(self.bad, against=self.bad, code=0)
        stored = self.results().json
        stored["cases"][0]["before"] = "Flake"
        self.assertIn("1 regression", self.report(stored, code=1))

    def test_a_failure_of_another_kind_that_is_no_regression_gets_a_note(self):
        printed = self.diff(saved.with_statuses(self.good, "Crash"), self.bad, 0)
        self.assertIn("(was Crash, is Fail)", printed)

    def test_a_diff_in_which_nothing_ran_is_not_green(self):
        skipped = all_skipped(self.good)
        self.assertIn("No case ran", self.diff(skipped, skipped, 2))
        (only,) = saved.shards(skipped, 1)
        self.diff(only, only, 2)
        self.diff(only, {**only, "shard": {"index": 1, "count": 2}}, 2)
        half = saved.shards(skipped, 2)[0]
        self.assertIn("Only the merged report", self.diff(half, half, 0))

    def test_a_single_shard_answers_for_the_whole_selection(self):
        (only,) = saved.shards(self.good, 1)
        del only["cases"][0]
        self.diff(only, only, 1)

    def test_what_weakens_a_comparison_is_named(self):
        other = with_device(self.good, "Another GPU", "1", "another-gpu")
        replaced = {**self.good["device"], "replaced_modules": ["add"]}
        for old, text in [
            ({"seed": 7}, "used seed 7, and this one used seed 0"),
            ({"fault": "relu-dropped"}, "had the planted fault relu-dropped"),
            ({"device": replaced}, "had replaced shaders"),
            (other, "another device: Another GPU"),
            ({"backend": {"name": "mine", "version": "1"}}, "another backend: mine"),
            ({"validate": True, "repeat": 4}, "Only the earlier run had --validate and --repeat 4"),
            ({"backend_options": ["limits=minimum"]}, "had --backend-option limits=minimum"),
            ({"shard": {"index": 1, "count": 2}, "selection": {"count": 1, "hash": "1"}},
             "one shard of another selection"),
        ]:
            with self.subTest(text):
                self.assertIn(text, self.diff({**self.good, **old}, self.good, 0))
                self.assert_in_every_report(
                    self.report(self.good, against={**self.good, **old}, code=0), text)
                self.assertIn(text, self.qconform("report", "out", "--out", "again").stdout)
        self.assertNotIn("Note", self.diff(self.good, self.good, 0))

    def test_a_bench_against_a_run_with_no_timings_says_so(self):
        timed, untimed = saved.load("bench"), saved.load("bench")
        for case in untimed["cases"]:
            del case["timing"]
        self.assertIn("a slowdown cannot show", self.diff(timed, untimed, 0))

    def test_a_limit_that_the_user_lowered_excuses_no_skip(self):
        run = whole_list(self.good, ("conv", "Pass", {}), ("conv", "Skip", {"skip_kind": "limit"}))
        for options, verdict in ([], "passed"), (["limits=minimum"], "incomplete"):
            self.report({**run, "backend_options": options}, code=0)
            self.assertEqual(self.results().json["conformance"]["verdict"], verdict)

    def test_shards_claim_only_the_options_that_all_had(self):
        strict, plain = saved.shards(self.good, 2)
        strict.update(validate=True, repeat=4, timeout=9.0, command=["qconform", "--validate"])
        strict["device"]["features"].append("extra")
        for order in [strict, plain], [plain, strict]:
            self.assert_in_every_report(
                self.report(*order, code=0),
                "Only some of the shards ran with --validate, --repeat 4 and --timeout 9")
            merged = self.results().json
            for key in "validate", "repeat", "timeout", "command", "device":
                self.assertEqual(merged[key], plain[key], key)
        self.report(strict, {**plain, "validate": True, "repeat": 2}, code=0)
        self.assertEqual([self.results().json[key] for key in ("validate", "repeat")], [True, 2])

    def test_shards_answer_for_the_largest_run_that_one_was_compared_with(self):
        compared = []
        for shard, ran in zip(saved.shards(self.good, 2), [6, 13]):
            for case in shard["cases"]:
                case["before"] = "Pass"
            compared.append({**shard, "against": {"ran": ran, "partial": True}})
        self.assertIn("1 lost case", self.report(*compared, code=1))

    def test_conformance_needs_a_pass_for_each_op_and_half_of_the_list(self):
        passed, skipped = ("conv", "Pass", {}), ("conv", "Skip", LACKING)
        for kinds, verdict, reason in [
            ([passed, skipped], "passed", "1 was skipped"),
            ([passed, skipped, skipped], "incomplete", "only 1 of its 3 cases ran"),
            ([passed, passed, ("add", "Skip", LACKING)], "incomplete", "every case of add was"),
        ]:
            self.report(whole_list(self.good, *kinds), code=0)
            self.assertEqual(self.results().json["conformance"]["verdict"], verdict)
            self.assertIn(reason, self.results().json["conformance"]["reason"])
        printed = self.report(whole_list(self.good, passed, *[skipped] * 418), code=0)
        self.assertIn("Only 1 of the 419 selected cases ran", printed)

    def test_a_passing_verdict_says_what_it_covers(self):
        run = whole_list(self.good, ("conv", "Pass", {"features": ["dots"]}),
                         ("add", "Pass", {"features": []}), ("conv", "Skip", LACKING))
        run["ops"] = ["add", "conv", "pack"]
        run["device"]["features"] = ["dots", "halves", "matrix8x8x8-s8-s8-s32", "subgroupSize8"]
        printed = self.report(*saved.shards(run, 2)[::-1], code=0)
        for text in ["The conformance verdict covers these ops: add and conv.",
                     "It does not cover these ops: pack.",
                     "It covers these optional features: dots.",
                     "It does not cover the device's other features: halves.",
                     "skipped for a feature: the device lacks matrices."]:
            self.assert_in_every_report(printed, text)
        scope = self.results().json["conformance"]["scope"]
        self.assertEqual([scope[key] for key in ("ops", "ops_not_covered", "features",
                                                 "features_not_covered")],
                         [["add", "conv"], ["pack"], ["dots"], ["halves"]])

        run["cases"][0].update(status="ExpectedFail")
        printed = self.report(run, code=0)
        self.assert_in_every_report(printed, "The gate covers these ops: add.")
        self.assertIn("It covers no optional feature.", printed)
        self.assertIn("do not say which optional features", self.report(self.good, code=0))
        self.assertNotIn("covers", self.report(self.bad, code=1))

    def test_junit_is_not_green_where_the_gate_is_not(self):
        for run, code, message in [(saved.shards(self.good, 2)[0], 1, "1 missing shard"),
                                   ({**self.good, "problems": ["No."]}, 1, "1 problem"),
                                   (all_skipped(self.good), 2, "No case ran")]:
            self.report(run, code=code)
            (suite,) = junitparser.JUnitXml.fromfile(str(self.results().folder / "junit.xml"))
            self.assertEqual((suite.errors, suite.tests), (1, len(list(suite))))
            self.assertIn(message, list(suite)[-1].result[0].message)
