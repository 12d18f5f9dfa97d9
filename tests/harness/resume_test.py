"""However a run stops, --resume finishes it with no case lost or doubled."""

import json
import os
import pathlib
import resource
import signal
import unittest.mock

import scripted
import support
from scripted import BACKEND, cases

NAMES = cases(12)


class Resume(scripted.TestCase):
    @property
    def journal(self):
        return self.folder / "out" / "journal.jsonl"

    def assert_resumes(self, expected_to_run, unusual=None):
        self.write("log", "")
        results = self.play("", *NAMES, "--resume", code=1 if unusual else 0)
        self.assert_only(results, NAMES, unusual or {})
        self.assertEqual(len(results.json["cases"]), len(NAMES))
        self.assertEqual([name for _, name in self.executed()], expected_to_run)

    def test_after_ctrl_c(self):
        process = self.start_hanging(NAMES, NAMES[5])
        os.killpg(process.pid, signal.SIGINT)
        self.assertEqual(process.wait(), 1)
        self.assert_only(self.results(), NAMES, dict.fromkeys(NAMES[5:], "Missing"))
        self.assert_resumes(NAMES[5:])

    def test_a_failure_whose_rerun_is_interrupted_is_kept(self):
        script = f"hang:{NAMES[2]}:if=failed wrong:{NAMES[2]}:once=failed"
        process = self.start(script, *NAMES)
        self.wait_until(lambda: len(self.executed()) == 4)
        process.terminate()
        process.wait()
        self.assert_resumes(NAMES[3:], {NAMES[2]: "Fail"})

    def test_after_sigkill_which_no_worker_outlives(self):
        self.play("", *NAMES)
        process = self.start_hanging(NAMES, NAMES[5])
        process.kill()
        process.wait()
        self.wait_until(lambda: not scripted.alive(self.executed()[-1][0]))
        self.assertEqual(sorted(path.name for path in (self.folder / "out").glob("[!.]*")),
                         ["UNFINISHED", "journal.jsonl"], "the earlier run's verdict must be gone")
        self.assert_resumes(NAMES[5:])

    def test_after_a_tear_anywhere(self):
        self.play("", *NAMES)
        whole = self.journal.read_bytes()
        for length in 0, 10, whole.index(b"\n") + 1, len(whole) // 2, len(whole) - 1, len(whole):
            self.journal.write_bytes(whole[:length])
            kept = whole[:whole.rfind(b"\n", 0, length) + 1].count(b'"finish"')
            self.assert_resumes(NAMES[kept:])
            self.assert_resumes([])

    def test_damaged_and_doubled_lines(self):
        self.play("", *NAMES)
        lines = self.journal.read_bytes().splitlines(keepends=True)
        lines[4] = b"\0" * 20 + lines[4][20:]
        self.journal.write_bytes(b"".join(lines + lines[-2:]))
        self.assert_resumes([NAMES[1]])

    def test_after_a_full_disk(self):
        self.assert_refused(["run", *BACKEND, *NAMES, "--jobs", 1, "--out", "out"],
                            "journal.jsonl", "--resume",
                            **scripted.limited(resource.RLIMIT_FSIZE, 1500))
        whole_lines = self.journal.read_bytes().rpartition(b"\n")[0]
        self.assertIn(whole_lines.count(b'"finish"'), range(1, len(NAMES)))
        self.assert_resumes(NAMES[whole_lines.count(b'"finish"'):])

    def test_after_max_fails(self):
        results = self.play("wrong:*[35]", *NAMES, "--max-fails", 2, code=1)
        failures = {NAMES[3]: "Fail", NAMES[5]: "Fail"}
        self.assert_only(results, NAMES, {**failures, **dict.fromkeys(NAMES[6:], "Missing")})
        self.assert_resumes(NAMES[6:], failures)

    def test_with_no_journal_it_starts(self):
        self.assert_resumes(NAMES)

    def test_another_runs_journal_is_refused_untouched(self):
        self.play("", *NAMES)
        before = scripted.snapshot(self.folder / "out")
        resume = ["run", *BACKEND, "--resume", "--out", "out"]
        self.assert_refused(resume + NAMES[1:], "another selection")
        self.assert_refused(resume + ["--suite", "smoke"], "another selection")
        self.assert_refused(resume + NAMES + ["--seed", 1], "another seed")
        self.assert_refused(resume + NAMES + ["--shard", "1/2"], "another shard")
        self.assert_refused(resume + NAMES, "another driver", env={"SCRIPT_VERSION": "2.0"})
        rebuilt = self.write("rebuilt.so", scripted.LIBRARY.read_bytes() + b"changed")
        self.assert_refused(["run", "--backend", rebuilt, "--resume", "--out", "out", *NAMES],
                            "another driver")
        self.assertEqual(before, scripted.snapshot(self.folder / "out"))

    def test_a_rebuilt_driver_with_the_same_version_is_refused(self):
        manifest = json.loads(pathlib.Path(support.driver("LAVAPIPE")).read_text())
        library = pathlib.Path(manifest["ICD"]["library_path"]).read_bytes()
        manifest["ICD"]["library_path"] = str(self.write("driver.so", library))
        run = ["run", "pack.word.nchw-4c.3x5x5", "--resume", "--out", "out", "--driver",
               self.write("driver.json", json.dumps(manifest))]
        self.qconform(*run)
        first = self.results().json["device"]
        self.write("driver.so", library)
        self.qconform(*run)
        self.write("driver.so", library + b"rebuilt")
        self.assert_refused(run, "another driver")
        self.qconform(*[word for word in run if word != "--resume"])
        self.assertNotEqual(self.results().json["device"]["driver_hash"], first["driver_hash"])

    def test_a_rebuilt_plugin_that_names_its_own_hash_is_refused(self):
        run = ["run", "--backend", "./own.so", *NAMES, "--resume"]
        self.write("own.so", scripted.LIBRARY.read_bytes())
        self.qconform(*run, env={"SCRIPT_HASH": "1"})
        self.write("own.so", scripted.LIBRARY.read_bytes() + b"rebuilt")
        self.assert_refused(run, "libraries has changed", env={"SCRIPT_HASH": "1"})

    def test_results_of_a_build_that_the_journal_does_not_know_run_again(self):
        self.play("crash:open:once=a", *NAMES)
        self.assert_resumes(NAMES)
        self.assert_resumes([])

    def test_a_refused_run_leaves_the_journal_of_an_unfinished_one(self):
        process = self.start_hanging(NAMES, NAMES[5])
        process.kill()
        process.wait()
        self.assert_refused(["run", *BACKEND, *NAMES, "--out", "out", "--flakes", "absent"])
        self.assert_resumes(NAMES[5:])

    def test_a_library_that_changes_during_the_run_fails_the_gate(self):
        library = self.write("own.so", scripted.LIBRARY.read_bytes())
        with unittest.mock.patch.object(scripted, "BACKEND", ("--backend", library)):
            process = self.start(f"await=go:{NAMES[1]}", *NAMES)
        self.wait_until(lambda: len(self.executed()) == 2)
        self.write("new.so", library.read_bytes() + b"rebuilt").rename(library)
        self.write("go", "")
        self.assertEqual(process.wait(), 1)
        self.assertIn("changed during the run", self.results().json["problems"][0])
        self.assertTrue(self.results().json["driver_changed"])

    def test_a_resume_that_ran_nothing_says_so_and_keeps_the_date(self):
        self.play("", *NAMES)
        header, rest = self.journal.read_text().split("\n", 1)
        header = json.dumps({**json.loads(header), "started": 86400}, separators=(",", ":"))
        self.journal.write_text(f"{header}\n{rest}")
        for _ in range(2):
            done = self.qconform("run", *BACKEND, *NAMES, "--resume", "--out", "out")
            self.assertIn("--resume ran no case", done.stdout)
            self.assertEqual(self.results().json["started"], "1970-01-02T00:00:00Z")

    def test_two_runs_cannot_share_a_folder(self):
        self.start_hanging(NAMES, NAMES[0])
        self.assert_refused(["run", *BACKEND, *NAMES, "--out", "out/."], "in use")

    def test_other_files_stay(self):
        own = [self.write(name, "mine") for name in ("out/notes.txt", "out/scripted/notes.txt")]
        self.play("", *NAMES)
        self.play("", *NAMES, env={"SCRIPT_DEVICES": "Other"})
        self.assertEqual([path.read_text() for path in own], ["mine", "mine"])

    def test_a_journal_of_format_1_still_resumes(self):
        sample = pathlib.Path(__file__).parent / "samples" / "journal-1.jsonl"
        self.write("out/journal.jsonl", sample.read_bytes())
        with unittest.mock.patch.dict(os.environ, SCRIPT_HASH="1"):
            self.assert_resumes(NAMES[5:], {NAMES[1]: "Fail", NAMES[3]: "Crash"})
        self.assertEqual(self.results().cases[NAMES[1]]["mismatch"]["wrong"], 1)
