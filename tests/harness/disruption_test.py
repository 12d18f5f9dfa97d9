"""Runs are killed, signalled and starved at every change to a file, and at random moments. None may
be green without evidence, and no file may be lost."""

import itertools
import json
import os
import random
import resource
import shutil
import signal
import time

import scripted
import support
from scripted import BACKEND, cases, snapshot

NAMES = cases(10) + cases(10, "twin")
VICTIM = NAMES[13]
DEVICES = {"SCRIPT_DEVICES": "A,B"}
USERS_FILES = {"notes.txt": b"mine", "a/notes.txt": b"mine too", "kept/index.html": b"a copy"}


class Disruption(scripted.TestCase):
    """`out` starts with a run that passed, and the backend now has a fault."""

    GATE = ["run", *BACKEND, *NAMES, "--against", "out", "--out", "out"]
    FAULT = f"wrong:{VICTIM}"

    def setUp(self):
        super().setUp()
        self.out = self.folder / "out"
        self.qconform("run", *BACKEND, *NAMES, "--out", "good", env=DEVICES)
        for name, content in USERS_FILES.items():
            self.write(f"good/{name}", content)
        self.good = snapshot(self.folder / "good")

    def reset(self, source="good"):
        shutil.rmtree(self.out, ignore_errors=True)
        shutil.copytree(self.folder / source, self.out)

    def assert_nothing_lost(self, earlier):
        now = snapshot(self.out)
        self.assertEqual({name: now.get(name) for name in USERS_FILES}, USERS_FILES)
        self.assertEqual([name for name in earlier if name != "journal.jsonl" and name[0] != "."
                          and earlier[name] not in now.values()], [])

    def assert_no_false_green(self, started):
        """The folder may still show the good run only if this one never began."""
        shutil.rmtree(self.folder / "report", ignore_errors=True)
        if self.qconform("report", "out", "--out", "report", code=None).returncode == 0:
            self.assertFalse(started)
            now = snapshot(self.out)
            self.assertEqual([name for name in self.good
                              if name != "journal.jsonl" and now.get(name) != self.good[name]], [])

    def assert_the_retry_is_red_for_the_fault_alone(self, *words):
        self.qconform(*self.GATE, *words, env=self.script(self.FAULT, DEVICES), code=1)
        for results in support.all_results(self.out).values():
            self.assert_only(results, NAMES, {VICTIM: "Fail"})
            self.assertEqual(results.cases[VICTIM]["change"], "regression")

    def resume_if_begun(self):
        """A run that changed nothing has left the good run, which --resume would find complete."""
        return ["--resume"] if snapshot(self.out) != self.good else []

    def strikes(self, words, script="", source="good"):
        """Strikes the command at its first change to a file, then at its second, and so on."""
        for action in "kill", "term", "full":
            for at in itertools.count(1):
                self.reset(source)
                self.write("log", "")
                (self.folder / "struck").unlink(missing_ok=True)
                done = self.qconform(*words, code=None, env=self.script(script, {
                    **DEVICES, "LD_PRELOAD": scripted.HERE / "libfile_faults.so",
                    "FILE_FAULT": action, "FILE_FAULT_AT": at}))
                if not (self.folder / "struck").exists():
                    self.assertGreater(at, 10)
                    break
                yield f"{action} at change {at}", done.returncode

    @support.unless_sanitized
    def test_a_gate_at_every_change(self):
        for moment, code in self.strikes(self.GATE, self.FAULT):
            with self.subTest(moment):
                self.assertNotEqual(code, 0)
                self.assert_nothing_lost(self.good)
                self.assert_no_false_green(started=bool(self.executed()))
                self.assert_the_retry_is_red_for_the_fault_alone(*self.resume_if_begun())

    @support.unless_sanitized
    def test_a_refused_gate_at_every_change(self):
        """It puts the earlier run back, and may be stopped half-way through that."""
        for moment, code in self.strikes([*self.GATE, "--baseline", "missing.csv"], self.FAULT):
            with self.subTest(moment):
                self.assertNotEqual(code, 0)
                self.assert_nothing_lost(self.good)
                self.assert_the_retry_is_red_for_the_fault_alone(*self.resume_if_begun())

    @support.unless_sanitized
    def test_a_report_into_its_own_input_at_every_change(self):
        words = ["report", "out", "--out", "out"]
        for moment, _ in self.strikes(words):
            with self.subTest(moment):
                self.qconform(*words)
                self.assert_nothing_lost({})
                self.assertEqual({slug: results.named("Pass") for slug, results
                                  in support.all_results(self.out).items()},
                                 {"a": NAMES, "b": NAMES})

    @support.unless_sanitized
    def test_a_second_reproducer_at_every_change(self):
        words = ["shrink", *BACKEND, cases(1)[0], "--out", "out"]
        self.reset()
        self.qconform(*words, env={"SCRIPT": "wrong:repack*:width=99"})
        shutil.copytree(self.out, self.folder / "first")
        first = snapshot(self.out)
        for moment, _ in self.strikes(words, "wrong:repack*:width=98", "first"):
            with self.subTest(moment):
                self.qconform(*words, env={"SCRIPT": "wrong:repack*:width=97"})
                self.assert_nothing_lost(first)
                self.assertTrue(json.loads((self.out / "case.json").read_text())["name"]
                                .endswith("97"))

    def disturb(self, draw):
        """Gives the exit code of a run that meets one or more misfortunes."""
        limit = draw.choice([{}, {}, {}, (resource.RLIMIT_NOFILE, draw.randrange(8, 30)),
                             (resource.RLIMIT_FSIZE, draw.randrange(100, 40000)),
                             (resource.RLIMIT_AS, draw.randrange(70, 400) << 20)])
        process = self.start(f"{self.FAULT} slow:repack*", *NAMES, "--against", "out", "--jobs", 2,
                             "--timeout", 5, env=DEVICES, **(limit and scripted.limited(*limit)))
        for _ in range(draw.randrange(4)):
            time.sleep(draw.expovariate(1 / 0.05))
            number = draw.choice([signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP,
                                  signal.SIGSTOP])
            workers = self.command("pgrep", "-P", process.pid, code=None).stdout.split()
            victim = int(draw.choice([process.pid, *workers]))
            try:
                os.kill(victim, number)
                os.kill(victim, signal.SIGCONT)
            except ProcessLookupError:
                pass
        return process.wait()

    @support.unless_sanitized
    def test_at_random_moments(self):
        for seed in range(int(os.environ.get("QCONFORM_DISRUPTIONS", 150))):
            with self.subTest(seed=seed):
                self.reset()
                self.write("log", "")
                self.assertNotEqual(self.disturb(random.Random(seed)), 0)
                self.assert_nothing_lost(self.good)
                self.assert_no_false_green(started=bool(self.executed()))
                for results in support.all_results(self.out).values():
                    self.assertLessEqual({name for name, status in results.statuses.items()
                                          if status not in ("Pass", "Missing")}, {VICTIM})
                self.assert_the_retry_is_red_for_the_fault_alone(*self.resume_if_begun())
