"""fuzz, on a plug-in whose faults are known."""

import json
import re
import shutil
import signal
import subprocess

import scripted
import support
from scripted import BACKEND, snapshot

# A wrong result in one kernel's wide cases, and a crash in the other's.
WRONG = "wrong:*.copy.*:width=7"
CRASH = "crash:*.twin.*:width=9"


class Fuzz(scripted.TestCase):
    def fuzz(self, script, *words, code=0, out="out", seconds=0.5):
        self.done = self.qconform("fuzz", *BACKEND, "--seconds", seconds, "--out", out, *words,
                                  env=self.script(script), code=code)
        return self.results(out)

    def faults(self, folder="out/faults"):
        """Each fault's case.json, by its folder's name."""
        return {path.parent.name: json.loads(path.read_text())
                for path in (self.folder / folder).glob("*/case.json")}

    def start_fuzz(self, script):
        process = subprocess.Popen(
            [support.QCONFORM, "fuzz", *BACKEND, "--seconds", "600", "--out", "out"],
            cwd=self.folder, env=support.environment(self.script(script)),
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def test_a_sound_backend_passes_on_cases_beyond_the_suites(self):
        results = self.fuzz("")
        self.assertEqual(set(results.statuses.values()), {"Pass"})
        self.assertFalse(set(results.cases) & set(self.names(*BACKEND)))
        self.assertEqual(results.json["conformance"]["verdict"], "incomplete")
        self.assertEqual(self.faults(), {})
        self.qconform("report", "out", "--out", "again")

    def test_the_seed_chooses_the_names_and_not_their_data(self):
        firsts = []
        for seed in 5, 5, 6:
            self.write("log", "")
            self.assertEqual(self.fuzz("", "--seed", seed, "--jobs", 1, seconds=0.01).json["seed"],
                             0)
            firsts.append(self.executed()[0][1])
        self.assertEqual(firsts[0], firsts[1])
        self.assertNotEqual(firsts[0], firsts[2])

    def test_globs_choose_the_kernels(self):
        self.assertEqual({name.split(".")[1] for name in self.fuzz(WRONG, "*.twin.*").cases},
                         {"twin"})
        self.assert_refused(["fuzz", *BACKEND, "--seconds", 1, "conv.*"], "no case beyond")
        self.assert_refused(["fuzz", *BACKEND, "--seconds", 1, "program.*"],
                            "Only the built-in backend runs programs")
        self.assert_refused(["fuzz", *BACKEND], "--seconds")

    def test_each_fault_is_reduced_and_told_once_with_its_count(self):
        results = self.fuzz(f"{WRONG} {CRASH}", code=1, seconds=3)
        # On a busy machine, reducing one fault can take all of that time.
        for _ in range(5):
            if len(self.faults()) < 2:
                results = self.fuzz(f"{WRONG} {CRASH}", "--resume", code=1, seconds=3)
        faults = self.faults()
        self.assertEqual(sorted((case["status"], case["name"].rsplit(".", 1)[1].split("x")[-1])
                                for case in faults.values()), [("Crash", "9"), ("Fail", "7")])
        for number, case in faults.items():
            members = [record for record in results.cases.values()
                       if record["facets"].get("fault") == number]
            self.assertEqual({record["status"] for record in members}, {case["status"]})
            self.assertEqual({results.json["groups"][record["group"]]["cases"]
                              for record in members}, {len(members)})
            self.assertRegex(self.done.stdout, rf"Fault {number}, in faults/{number}: .*"
                                               rf"Cases reduced to it: {len(members)}\.")

    def test_a_case_that_waits_to_be_reduced_is_not_drawn_again(self):
        results = self.fuzz(f"{WRONG} {CRASH}", code=1, seconds=3)
        counts = re.findall(r"(?:reduced to it|not reduced|none of these faults): (\d+)",
                            self.done.stdout)
        self.assertEqual(sum(map(int, counts)),
                         len(results.named("Fail")) + len(results.named("Crash")))

    def test_a_known_fault_is_avoided_and_only_a_new_one_is_red(self):
        self.fuzz(WRONG, code=1, out="first")
        self.write("list.csv", self.faults("first/faults")["1"]["name"] + ",Fail\n")
        for known in "first", "first/faults", "first/faults/1", "list.csv":
            results = self.fuzz(WRONG, "--known", known)
            self.assertEqual(self.faults(), {})
        results = self.fuzz(WRONG, "--known", "first", seconds=3)
        self.assertTrue(results.named("ExpectedFail"))
        self.fuzz(f"{WRONG} {CRASH}", "--known", "first", code=1, seconds=3)
        self.assertEqual([case["status"] for case in self.faults().values()], ["Crash"])

    def test_draws_steer_away_from_a_known_fault(self):
        self.write("list.csv", "repack.copy.nchw-nchw.7\n")
        kernels = [name.split(".")[1]
                   for name in self.fuzz(WRONG, "--known", "list.csv", seconds=3).cases]
        self.assertLess(kernels.count("copy"), kernels.count("twin") / 3)
        self.assertGreater(kernels.count("copy"), 0)

    def test_a_known_fault_costs_no_new_workers(self):
        self.write("list.csv", "repack.copy.nchw-nchw.7\n")
        results = self.fuzz(WRONG, "*.copy.*", "--known", "list.csv", "--jobs", 1, seconds=2)
        self.assertGreater(len(results.named("ExpectedFail")), 2)
        # One tries the known case, and one searches.
        self.assertEqual(len({worker for worker, _ in self.executed()}), 2)

    def test_a_known_fault_excuses_only_how_it_fails_on_this_device(self):
        self.write("list.csv", "repack.copy.nchw-nchw.7\n")
        wider = "*.copy.*:width=9"
        self.fuzz(f"wrong:{wider}", "*.copy.*", "--known", "list.csv", code=1)
        self.assertIn("1 of its 1 cases did not fail", self.done.stderr)
        self.assertEqual([case["status"] for case in self.faults().values()], ["Fail"])
        self.fuzz(f"wrong:{wider}", "*.copy.*", "--known", "list.csv", "--resume", code=1)
        results = self.fuzz(f"crash:{wider} {WRONG}", "*.copy.*", "--known", "list.csv", code=1)
        self.assertEqual([case["status"] for case in self.faults().values()], ["Crash"])
        self.assertTrue(results.named("Crash"))

    def test_a_crash_is_no_variant_of_a_wrong_result(self):
        self.fuzz(f"crash:*.copy.*:width=20 {WRONG}", "*.copy.*", code=1, seconds=2)
        self.assertEqual(sorted(case["status"] for case in self.faults().values()),
                         ["Crash", "Fail"])

    def test_a_crash_that_prints_as_a_known_one_is_marked_but_not_excused(self):
        self.write("list.csv", "repack.copy.nchw-nchw.9\n")
        hint = ('may be a variant of the known fault repack.copy.nchw-nchw.9, since the driver '
                'printed the same: "last words"')
        for known, marked in ("crash", True), ("signal=11", False):
            results = self.fuzz(f"{known}:*.copy.*:width=9 crash:*.twin.*", "*.twin.*", "--known",
                                "list.csv", "--jobs", 1, code=1, seconds=0.001)
            self.assertEqual(hint in " ".join(results.json["notes"]), marked)

    def test_a_glob_that_matches_nothing_is_named(self):
        self.fuzz("", "*.twin.*", "*.twain.*")
        self.assertEqual(re.findall('"(.*)" matches no case', self.done.stderr), ["*.twain.*"])

    def test_a_bad_list_leaves_the_earlier_run(self):
        self.fuzz(WRONG, code=1)
        before = snapshot(self.folder / "out")
        self.write("list.csv", "repack.copy.nchw-nchw.7\nnonsense\n")
        for known, cause in ("list.csv", "list.csv:2"), ("absent", "absent"):
            self.assert_refused(["fuzz", *BACKEND, "--seconds", 1, "--known", known, "--out",
                                 "out"], "--known", cause)
        self.assertEqual(snapshot(self.folder / "out"), before)

    def test_earlier_faults_are_set_aside_and_a_users_folder_is_refused(self):
        self.fuzz(WRONG, code=1)
        first = snapshot(self.folder / "out/faults")
        self.fuzz(WRONG, "--known", "out")
        self.fuzz("")
        self.assertEqual((self.faults(), snapshot(self.folder / "out/earlier-1")), ({}, first))
        self.write("out/faults/notes.txt", "mine")
        self.assert_refused(["fuzz", *BACKEND, "--seconds", 1, "--out", "out"], "out/faults")

    def test_nothing_is_lost_to_a_signal(self):
        for number in signal.SIGINT, signal.SIGKILL:
            shutil.rmtree(self.folder / "out", ignore_errors=True)
            process = self.start_fuzz(WRONG)
            self.wait_until(lambda: '"fault":"1"' in "".join(
                path.read_text() for path in self.folder.glob("out/journal.jsonl")))
            process.send_signal(number)
            process.wait()
            found = self.faults()
            if number == signal.SIGINT:
                self.assertIn("Fault 1", " ".join(self.results().json["notes"]))
            started = {json.loads(line).get("start") for line
                       in (self.folder / "out/journal.jsonl").read_text().split("\n")[1:-1]}
            results = self.fuzz(WRONG, "--resume", code=1)
            self.assertEqual(self.faults(), found)
            self.assertLessEqual(started - {None}, set(results.cases))
            self.assert_refused(["fuzz", *BACKEND, "--seconds", 1, "--out", "out", "--resume",
                                 "--seed", 1], "another selection")

    def test_a_failure_that_does_not_come_again_is_kept(self):
        results = self.fuzz("wrong:repack*:once=a", code=1)
        (name,) = results.named("Flake")
        self.assertEqual([case["name"] for case in self.faults().values()], [name])

    def test_a_hang_holds_up_only_its_own_worker(self):
        results = self.fuzz("hang:repack*:once=a", "--jobs", 2, "--timeout", 2, code=1, seconds=1)
        (hung,) = results.named("Flake")
        lines = [json.loads(line) for line in
                 (self.folder / "out/journal.jsonl").read_text().splitlines()[1:]]
        started = [line["start"] for line in lines if "start" in line]
        self.assertGreater(len(started) - started.index(hung), 10)

    def test_a_given_timeout_is_cut_for_the_steps_of_a_hang(self):
        # The smallest case outlasts only the short timeout, and so runs again with the whole one.
        smallest = "repack.copy.nchw-nchw.1x1x1x1"
        self.fuzz(f"hang:repack*:width=2 nap:{smallest}", "repack.copy.nchw-nchw.1x1x?x?", "--jobs",
                  1, "--timeout", 5, code=1, seconds=0.001)
        self.assertEqual([name for _, name in self.executed()].count(smallest), 2)
        (reduced,) = self.faults().values()
        self.assertRegex(reduced["name"], r"\.1x1x1x[2-9]$")
        self.assertIn("no result within 5 s", reduced["reason"])

    def test_a_device_with_room_for_one_worker_is_searched(self):
        results = self.fuzz(f"greedy:open {WRONG}", "*.copy.*", "--jobs", 3, code=1, seconds=2)
        self.assertEqual(results.json["problems"], [])
        self.assertEqual([case["status"] for case in self.faults().values()], ["Fail"])

    def test_a_device_that_does_not_open_is_no_pass(self):
        results = self.fuzz("crash:open", code=1)
        self.assertIn("does not open", results.json["problems"][0])
