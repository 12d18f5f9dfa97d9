"""We replace only what a run of ours wrote, and only once the new is whole."""

import itertools
import os
import resource
import shutil
import signal

import scripted
import support
from scripted import BACKEND, cases, snapshot

NAMES = cases(6)
PACK = "pack.word.nchw-4c.3x5x5"
CONV = "conv.direct-plain.4c-4c.mb1ic4ih2oc4kh1"
MINE = "my own work\n"


class TestCase(scripted.TestCase):
    @property
    def out(self):
        return self.folder / "out"

    def assert_spared(self, name, *words, content=MINE):
        """With that file in `out`, the command runs no case and changes nothing."""
        path = self.write(f"out/{name}", content)
        self.write("log", "")
        before = snapshot(self.out)
        self.assert_refused([*words, "--out", "out"], f"out/{name}", env=self.script("wrong:re*"))
        self.assertEqual((snapshot(self.out), self.executed()), (before, []))
        path.unlink()

    def forget_ledger(self):
        """As release 1.0.0 left a folder."""
        for ledger in self.out.glob(".qconform-*"):
            ledger.unlink()


class UsersFiles(TestCase):
    def test_in_a_reports_folder(self):
        self.play("", *NAMES, out="saved")
        for name in ("index.html", "summary.md", "UNFINISHED", "scripted", "scripted/results.json",
                     "scripted/baseline.csv", "scripted/junit.xml"):
            with self.subTest(name):
                self.assert_spared(name, "run", *BACKEND, *NAMES)
                self.assert_spared(name, "report", "saved")
        self.assert_spared("journal.jsonl", "run", *BACKEND, *NAMES)
        self.assert_spared("bench.json", "bench", *BACKEND, *NAMES)

    def test_a_file_that_we_would_not_write_stays(self):
        own = [self.write(f"out/{name}", MINE) for name in ("bench.json", "index.html.partial")]
        self.play("", *NAMES)
        self.play("", *NAMES)
        self.assertEqual([path.read_text() for path in own], [MINE, MINE])

    def test_a_file_of_ours_that_was_edited(self):
        for name in "summary.md", "scripted/baseline.csv":
            self.play("", *NAMES)
            edited = (self.out / name).read_text() + f"{NAMES[0]},Fail\n"
            self.assert_spared(name, "run", *BACKEND, *NAMES, content=edited)

    def test_a_link_is_not_written_through(self):
        self.out.mkdir()
        (self.out / "index.html").symlink_to(self.write("page.html", MINE))
        self.assert_refused(["run", *BACKEND, *NAMES, "--out", "out"], "out/index.html")

    def test_in_the_other_commands_folders(self):
        for name in "case.json", "actual.npy", "output.bin":
            self.assert_spared(name, "dump", *BACKEND, NAMES[0])
        for name in "case.json", "repro.c", "bug-report.txt", "pack.comp", "buffer0-start.bin":
            self.assert_spared(name, "shrink", PACK, "--driver", support.lavapipe(), "--fault",
                               "write-nothing")
        self.assert_spared("add.spv", "shaders")

    def test_a_replaced_shader_or_an_edited_array(self):
        for ledger in True, False:
            for name, words in ("im2col.spv", ["shaders"]), ("input.npy", ["dump", *BACKEND,
                                                                           NAMES[0]]):
                shutil.rmtree(self.out, ignore_errors=True)
                self.qconform(*words, "--out", "out")
                if not ledger:
                    self.forget_ledger()
                self.qconform("--version")  # so that the edit has a later date
                self.assert_spared(name, *words)

    def test_a_shader_of_the_users_beside_ours(self):
        own = [self.write(f"out/mine.{suffix}", MINE) for suffix in ("spv", "comp")]
        self.qconform("shaders", "--out", "out")
        for ledger in True, False:
            if not ledger:
                self.forget_ledger()
            self.qconform("shaders", "--out", "out")
            self.assertEqual([path.read_text() for path in own], [MINE, MINE])

    def test_an_array_of_the_users_beside_a_reproducer(self):
        self.qconform("shrink", *BACKEND, NAMES[0], "--out", "out", env={"SCRIPT": "wrong:repack*"})
        os.utime(self.write("out/input.npy", MINE), (0, 0))
        self.assert_refused(["dump", *BACKEND, NAMES[0], "--out", "out"], "out/input.npy")

    def test_a_devices_folder_that_was_copied_in(self):
        self.play("", *NAMES, out="elsewhere", env={"SCRIPT_DEVICES": "Other"})
        self.play("", *NAMES)
        shutil.copytree(self.folder / "elsewhere/other", self.out / "other")
        self.qconform("run", *BACKEND, *NAMES, "--out", "out")
        self.assertEqual(snapshot(self.out / "other"), snapshot(self.folder / "elsewhere/other"))
        self.qconform("report", "out", "--out", "out")
        self.assertEqual(list(support.all_results(self.out)), ["other", "scripted"])

    def test_a_trace(self):
        self.assert_spared("notes", "run", *BACKEND, *NAMES, "--trace", "out/notes")
        self.write("trace.json", "")
        for _ in range(2):
            self.play("", *NAMES, "--trace", "trace.json")
        earlier = (self.folder / "trace.json").read_bytes()
        self.assert_refused(["run", *BACKEND, *NAMES, "--trace", "trace.json", "--flakes", "none"])
        self.assertEqual((self.folder / "trace.json").read_bytes(), earlier)


class OurFiles(TestCase):
    def test_are_known_without_a_ledger(self):
        device = ["--driver", support.lavapipe()]
        for words in (["bench", *BACKEND, NAMES[0], "--samples", 1], ["dump", CONV, *device],
                      ["shaders"]):
            shutil.rmtree(self.out, ignore_errors=True)
            self.qconform(*words, "--out", "out")
            self.forget_ledger()
            self.qconform(*words, "--out", "out")

    def test_those_of_release_1_are_replaced(self):
        shutil.copytree(support.SOURCE / "tests/reports/samples/schema-1/failing", self.out)
        self.play("", *NAMES)
        self.assertEqual([path.name for path in self.out.iterdir() if path.is_dir()], ["scripted"])

    def test_an_earlier_reproducer_is_set_aside_whole(self):
        device = ["--driver", support.lavapipe(), "--fault", "write-nothing", "--out", "out"]
        for ledger in True, False:
            shutil.rmtree(self.out, ignore_errors=True)
            self.qconform("shrink", CONV, *device)
            self.write("out/repro", "built from repro.c")
            if not ledger:
                self.forget_ledger()
            first = {name: data for name, data in snapshot(self.out).items() if name[0] != "."}
            self.write("out/notes.txt", MINE)
            self.qconform("shrink", PACK, *device)
            self.assertTrue(snapshot(self.out / "earlier-1") == first)
            self.assertEqual([path.name for path in self.out.glob("*.spv")], ["pack.spv"])
            self.assertEqual((self.out / "notes.txt").read_text(), MINE)

    def test_a_shrink_that_finds_nothing_leaves_the_reproducer(self):
        shrink = ["shrink", *BACKEND, NAMES[0], "--out", "out"]
        self.qconform(*shrink, env={"SCRIPT": "wrong:repack*"})
        before = snapshot(self.out)
        self.qconform(*shrink, code=2)
        self.assertEqual(snapshot(self.out), before)

    def test_a_report_that_cannot_be_written_leaves_its_input(self):
        self.play("", *NAMES)
        before = snapshot(self.out)
        self.assert_refused(["report", "out", "--out", "out"], "index.html",
                            **scripted.limited(resource.RLIMIT_FSIZE, 30000))
        self.assertEqual(snapshot(self.out), before)


class UnfinishedRuns(TestCase):
    def assert_no_verdict(self):
        self.assert_refused(["report", "out", "--out", "report"], "did not finish")
        self.assertEqual(list(self.out.glob("[!.]*/junit.xml")) + list(self.out.glob("*.html")), [])

    def test_a_case_list_in_the_folder_outlives_the_run(self):
        words = ["--caselist", "out/scripted/failures.csv"]
        for number, ledger in itertools.product((signal.SIGKILL, signal.SIGTERM), (True, False)):
            self.play("wrong:*[135]", *NAMES, code=1)
            if not ledger:
                self.forget_ledger()
            listed = (self.out / "scripted/failures.csv").read_text()
            process = self.start_hanging(words, NAMES[3])
            process.send_signal(number)
            process.wait()
            self.assertEqual((self.out / "scripted/failures.csv").read_text(), listed)
            self.assertEqual(self.play("", *words, "--resume").named("Pass"), NAMES[1::2])
            self.assertEqual((self.out / "scripted/failures.csv").read_text(), "")

    def test_a_run_that_is_stopped_while_the_driver_loads(self):
        for phase in "list", "open":
            for number in signal.SIGKILL, signal.SIGTERM:
                self.play("", *NAMES)
                earlier = (self.out / "scripted/results.json").read_bytes()
                process = self.start(f"touch={phase}{number}:{phase} hang:{phase}", *NAMES)
                self.wait_until((self.folder / f"{phase}{number}").exists)
                process.send_signal(number)
                self.assertNotEqual(process.wait(), 0)
                self.assert_no_verdict()
                self.assertIn(earlier, snapshot(self.out).values())
                # The earlier run's journal says nothing of this run.
                self.play(f"wrong:{NAMES[0]}", *NAMES, "--resume", code=1)

    def test_a_disk_that_fills_between_two_devices(self):
        env = self.script("", {"SCRIPT_DEVICES": "A," + "B" * 400})
        self.qconform("run", *BACKEND, NAMES[0], "--out", "out", env=env)
        sizes = sorted(path.stat().st_size for path in self.out.glob("*/results.json"))
        self.assert_refused(["run", *BACKEND, NAMES[0], "--out", "out"], "results.json", env=env,
                            **scripted.limited(resource.RLIMIT_FSIZE, sum(sizes) // 2))
        self.assert_no_verdict()
        self.qconform("run", *BACKEND, NAMES[0], "--out", "out", "--resume", env=env)


class AgainstItsOwnFolder(TestCase):
    def test_the_good_run_stays_the_reference_until_the_gate_passes(self):
        for reference in "out", "./out/", "out/scripted", "out/scripted/", self.out:
            self.play("", *NAMES)
            for _ in range(3):
                results = self.play(f"decline:{NAMES[2]}", *NAMES, "--against", reference, code=1)
                self.assertEqual(results.cases[NAMES[2]]["change"], "loss")
            self.play("", *NAMES, "--against", reference)
            self.assertFalse((self.out / ".qconform").exists())

    def test_a_run_that_passes_becomes_the_reference(self):
        wrong = f"wrong:{NAMES[2]}"
        self.play(wrong, *NAMES, code=1)
        self.play(wrong, *NAMES, "--against", "out")
        self.play("", *NAMES, "--against", "out")
        self.play(wrong, *NAMES, "--against", "out", code=1)

    def test_a_run_without_the_option_accepts_the_regression(self):
        wrong = f"wrong:{NAMES[2]}"
        self.play("", *NAMES)
        self.play(wrong, *NAMES, "--against", "out", code=1)
        self.play(wrong, *NAMES, code=1)
        self.play(wrong, *NAMES, "--against", "out")

    def test_the_reference_outlives_a_kill(self):
        self.play("", *NAMES)
        process = self.start_hanging([*NAMES, "--against", "out"], NAMES[3])
        process.kill()
        process.wait()
        self.play(f"wrong:{NAMES[4]}", *NAMES, "--against", "out", "--resume", code=1)

    def test_a_devices_folder_that_was_copied_in_stays_the_reference(self):
        other = {"SCRIPT_DEVICES": "Other"}
        self.play("", *NAMES, out="elsewhere", env=other)
        self.play("", *NAMES)
        shutil.copytree(self.folder / "elsewhere/other", self.out / "other")
        for _ in range(2):
            self.play(f"decline:{NAMES[2]}", *NAMES, "--against", "out/other", env=other, code=1)

    def test_report_does_the_same(self):
        self.play("", *NAMES)
        self.play(f"wrong:{NAMES[2]}", *NAMES, out="new", code=1)
        for _ in range(2):
            self.qconform("report", "new", "--against", "out", "--out", "out", code=1)

    def test_with_no_earlier_run(self):
        self.assert_refused(["run", *BACKEND, *NAMES, "--against", "out", "--out", "out"],
                            "no finished run")
        self.assertFalse(self.out.exists())
