"""Nothing that a backend does to its process changes the judge."""

import itertools

import scripted
import support
from scripted import BACKEND, cases

ROUNDING = ("--backend", scripted.HERE / "librounding_backend.so")
NAMES = cases(3)


class FloatingPointModes(scripted.TestCase):
    def test_a_backend_that_rounds_by_its_own_mode_fails(self):
        for mode, when in itertools.product(("upward", "downward"), ("load", "open", "execute")):
            with self.subTest(mode=mode, when=when):
                results = self.run_cases(*ROUNDING, "--suite", "smoke", code=1,
                                         env={"MODE": mode, "WHEN": when, "WRONG": 1})
                self.assertEqual(results.json["conformance"]["verdict"], "failed")

    def test_a_correct_backend_passes_whatever_mode_it_leaves(self):
        for mode, fork in itertools.product(("toward-zero", "flush"), ((), ("--no-fork",))):
            with self.subTest(mode=mode, fork=fork):
                results = self.run_cases(*ROUNDING, *fork, env={"MODE": mode, "WHEN": "open"})
                self.assertEqual(results.json["conformance"]["verdict"], "passed")

    def test_the_data_and_the_ranges_do_not_follow_the_mode(self):
        for name in "quantize.cpu.nchw-nchw.900.close", "quantize.cpu.nchw-nchw.900.tiny":
            dumps = []
            for mode in "none", "upward", "flush":
                self.qconform("dump", *ROUNDING, name, "--out", "out",
                              env={"MODE": mode, "WHEN": "load"})
                dumps.append({name: content for name, content
                              in scripted.snapshot(self.folder / "out").items()
                              if name.endswith(".npy")})
            self.assertEqual(dumps[1:], [dumps[0]] * 2)


class ProcessState(scripted.TestCase):
    def test_a_rebuild_is_seen_after_a_change_of_directory(self):
        run = ["run", "--backend", "./own.so", *NAMES, "--resume"]
        self.write("own.so", scripted.LIBRARY.read_bytes())
        self.qconform(*run, env={"SCRIPT": "chdir:open"})
        self.assertNotEqual(int(self.results("qconform-out").json["spirv_hash"], 16), 0)
        self.write("own.so", scripted.LIBRARY.read_bytes() + b"rebuilt")
        self.assert_refused(run, "another driver", env={"SCRIPT": "chdir:open"})

    def test_files_go_where_and_as_the_user_asked(self):
        env = {"SCRIPT": "chdir:open umask:open chdir:repack*"}
        for command, fork in itertools.product(("run", "dump"), ((), ("--no-fork",))):
            out = self.folder / f"{command}{len(fork)}"
            self.qconform(command, *BACKEND, NAMES[0], *fork, "--out", out.name, env=env)
            written = out / ("index.html" if command == "run" else "actual.npy")
            self.assertTrue(written.stat().st_mode & 0o400)

    def test_exit_0_in_the_supervisors_process_is_no_pass(self):
        for script in "exit:repack*", "quick-exit:repack*", "exit:open", "exit:list":
            with self.subTest(script):
                done = self.qconform("run", *BACKEND, *NAMES, "--no-fork", "--out", "out",
                                     env=self.script(script), code=1)
                self.assertIn("called exit()", done.stderr)
                self.assert_refused(["report", "out", "--out", "report"], "did not finish")

    def test_a_change_to_a_tensors_description_is_undone(self):
        results = self.play("wrong:repack* empty:repack*", *NAMES, code=1)
        self.assertEqual(results.named("Fail"), NAMES)


class Children(scripted.TestCase):
    def assert_no_child_is_left(self):
        children = (self.folder / "children").read_text().split()
        self.assertTrue(children)
        self.wait_until(lambda: not any(scripted.alive(child) for child in children))

    def test_a_crash_is_seen_though_a_child_holds_the_channel(self):
        for kind in "child", "daemon":
            results = self.play(f"{kind}:{NAMES[1]} crash:{NAMES[1]}", *NAMES, "--timeout", 20,
                                code=1)
            self.assert_only(results, NAMES, {NAMES[1]: "Crash"})
            self.assertIn("signal 6", results.cases[NAMES[1]]["reason"])
            self.assert_no_child_is_left()

    def test_no_child_outlives_a_run_that_passes_or_is_killed(self):
        self.play("child:open daemon:open", *NAMES)
        self.assert_no_child_is_left()
        self.start_hanging(NAMES, NAMES[1], "child:open").kill()
        self.assert_no_child_is_left()

    def test_a_child_that_returns_from_the_call_does_not_answer(self):
        results = self.play(f"fork:{NAMES[0]} wrong:{NAMES[1]}", *NAMES, code=1)
        self.assert_only(results, NAMES, {NAMES[1]: "Fail"})

    def test_a_process_substitution_of_the_users_is_no_orphan(self):
        self.command("bash", "-c", 'exec "$@" > >(sleep 1; cat > copy)', "-", support.QCONFORM,
                     "run", *BACKEND, *NAMES)
        self.assertIn("index.html", (self.folder / "copy").read_text())


class Blame(scripted.TestCase):
    def test_a_phases_name_decides_nothing(self):
        for phase in "data", "reference", "poison", "comparison":
            for action in "crash", "error":
                results = self.play(f"enter={phase}:repack* {action}:repack*", NAMES[0], code=1)
                record = results.cases[NAMES[0]]
                self.assertEqual((record["status"], record["phase"]), ("Crash", phase))

    def test_another_device_does_not_answer_for_one_that_is_gone(self):
        self.write("baseline.csv", f"{NAMES[0]},Crash\n")
        results = self.play(f"touch=lost:{NAMES[0]} crash:{NAMES[0]}", *NAMES, "--device", "GPU",
                            "--baseline", "baseline.csv", env={"SCRIPT_DEVICES": "GPU,CPU"}, code=1)
        self.assertEqual(results.named("Missing"), NAMES[1:])
        self.assertIn("a new worker opened (CPU,", results.json["problems"][0])

    def test_a_backend_cannot_leave_our_phase(self):
        results = self.play("leave:repack* leave:repack* crash:repack*", NAMES[0], code=1)
        record = results.cases[NAMES[0]]
        self.assertEqual((record["status"], record["phase"]), ("Crash", "run"))

    def test_a_death_in_our_comparison_is_not_the_drivers_crash(self):
        name = "repack.copy.nchw-nchw.1x2x300x300"
        self.write("baseline.csv", f"{name},Crash\n")
        for words in (), ("--baseline", "baseline.csv"):
            results = self.play(f"protect:{name}", name, *NAMES, *words, code=1)
            self.assert_only(results, [name, *NAMES], {name: "Missing"})
            self.assertEqual(results.cases[name]["phase"], "comparison")
            self.assertEqual(results.json["conformance"]["verdict"], "incomplete")
