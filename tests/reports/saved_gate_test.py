"""The verdicts of `report` and `diff`, on edited copies of stored runs. No driver is needed."""

import copy
import json
import shutil

import saved
import support


def with_device(run, name, version, slug, **identity):
    device = {**run["device"], "name": name, "driver_version": version, **identity}
    return {**copy.deepcopy(run), "slug": slug, "device": device}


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

    def test_a_run_that_did_not_finish_is_refused(self):
        self.save("in", self.good)
        self.write("in/UNFINISHED", "")
        for command in ["report", "in"], ["diff", "in", saved.SAMPLES / "passing"]:
            self.assert_refused(command, "did not finish", "--resume")

    def test_a_runs_own_note_survives(self):
        printed = self.report({**self.good, "run_notes": ["Nothing ran anew."]}, code=0)
        self.assert_in_every_report(printed, "Nothing ran anew.")
        self.assertIn("Nothing ran anew.", self.qconform("report", "out", "--out", "again").stdout)
