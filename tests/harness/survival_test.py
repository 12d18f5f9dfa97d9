"""A misbehaving backend costs the cases that met it, and reruns tell what kind of fault it is."""

import collections
import json
import xml.dom.minidom

import scripted
from scripted import cases


class Survival(scripted.TestCase):
    def test_each_death_costs_one_case(self):
        names = cases(8)
        results = self.play(f"crash:{names[1]} hang:{names[3]} error:{names[4]} babble:{names[6]}",
                            *names, "--timeout", 0.5, code=1)
        self.assert_only(results, names, {names[1]: "Crash", names[3]: "Timeout",
                                          names[4]: "Crash", names[6]: "Timeout"})
        crash = results.cases[names[1]]
        self.assertEqual((crash["phase"], crash["output"]), ("run", "last words"))
        self.assertIn("signal 6", crash["reason"])
        self.assertEqual(crash["facets"]["kernel"], "copy")
        self.assertIn("the script says error", results.cases[names[4]]["reason"])
        self.assertLess(len(results.cases[names[6]]["output"]), 5000)

    def test_a_repeated_line_does_not_push_out_the_cause(self):
        (name,) = cases(1)
        output = self.play(f"stutter:{name}", name, "--timeout", 0.5, code=1).cases[name]["output"]
        self.assertEqual(output.splitlines()[:4], ["the cause", *["its echo"] * 3])
        self.assertLessEqual(len(output.splitlines()), 5)

    def test_a_steady_failure_is_rerun_in_a_new_worker(self):
        names = cases(2)
        self.assert_only(self.play(f"wrong:{names[1]}", *names, code=1), names, {names[1]: "Fail"})
        self.assertEqual(len({pid for pid, name in self.executed() if name == names[1]}), 2)

    def test_many_failures_do_not_each_cost_a_worker(self):
        names = cases(100)
        self.assertEqual(self.play("wrong:repack*", *names, code=1).named("Fail"), names)
        self.assertLess(len({pid for pid, _ in self.executed()}), 20)

    def test_a_failure_that_does_not_repeat_is_a_flake(self):
        names = cases(4)
        results = self.play(f"wrong:{names[1]}:once=a crash:{names[2]}:once=b", *names, code=1)
        self.assert_only(results, names, {names[1]: "Flake", names[2]: "Flake"})
        self.assertEqual(results.cases[names[1]]["mismatch"]["wrong"], 1)
        self.assertEqual(results.json["conformance"]["verdict"], "failed")

    def test_a_failure_that_needs_the_case_before_it(self):
        names = cases(4)
        for action, status in ("wrong", "Fail"), ("crash", "Crash"):
            results = self.play(f"{action}:{names[2]}:after={names[1]}", *names, code=1)
            self.assert_only(results, names, {names[2]: status})
            self.assertEqual(results.cases[names[2]]["needs_case"], names[1])

    def test_any_failed_repeat_fails_the_case(self):
        (name,) = cases(1)
        self.play("wrong:repack*:every=3", name, "--repeat", 2)
        results = self.play("wrong:repack*:every=3", name, "--repeat", 3, code=1)
        self.assertEqual(results.named("Fail"), [name])

    def test_a_driver_that_dies_on_everything_ends_early(self):
        results = self.play("crash:repack*", *cases(100), code=1)
        self.assertEqual(collections.Counter(results.statuses.values()),
                         {"Crash": 24, "Missing": 76})
        self.assertIn("died on every case", results.json["problems"][0])

    def test_one_kernel_that_always_dies_is_not_a_dead_driver(self):
        for dying, other in ("copy", "twin"), ("twin", "copy"):
            results = self.play(f"crash:*.{dying}.*", *cases(26, dying), *cases(2, other), code=1)
            self.assertEqual(results.named("Crash"), cases(26, dying))
            self.assertEqual(results.named("Pass"), cases(2, other))

    def test_a_device_that_stops_working_midway(self):
        names = cases(60)
        results = self.play(f"touch=dead:{names[5]} error:repack*:if=dead", *names, code=1)
        self.assertEqual(results.named("Pass"), names[:5])
        self.assertEqual(results.named("Missing"), names[29:])
        self.assertIn("even on one that it ran before", results.json["problems"][0])

    def test_a_device_that_does_not_open(self):
        results = self.play("crash:open", *cases(3), code=1)
        self.assertEqual(results.named("Missing"), cases(3))
        self.assertIn("opening the device", results.json["problems"][0])

    def test_a_device_that_takes_fewer_workers_than_asked_for(self):
        names = cases(40) + cases(40, "twin")
        results = self.play("error:open:if=taken touch=taken:open slow:repack*", *names,
                            "--jobs", 3)
        self.assert_only(results, names, {})
        self.assertEqual(len({pid for pid, _ in self.executed()}), 1)

    def test_a_pipelines_cases_stay_in_one_worker(self):
        self.play("", *cases(20), *cases(20, "twin"), "--jobs", 2)
        self.assertEqual(len({(pid, name.split(".")[1]) for pid, name in self.executed()}), 2)

    def test_in_order(self):
        names = [cases(3)[2], cases(1, "twin")[0], cases(1)[0]]
        self.run_cases(*scripted.BACKEND, *names, "--in-order", env=self.script(""))
        self.assertEqual([name for _, name in self.executed()], names)

    def test_no_fork_stays_in_one_process(self):
        self.play("crash:repack*", *cases(1), code=1)
        self.qconform("run", *scripted.BACKEND, *cases(1), "--no-fork",
                      env=self.script("crash:repack*"), code=-6)
        self.assert_only(self.play(f"error:{cases(3)[1]}", *cases(3), "--no-fork", code=1),
                         cases(3), {cases(3)[1]: "Crash"})

    def test_a_backends_text_stays_text(self):
        env = self.script("hostile:repack*", {"SCRIPT_DEVICES": "../../<i>\033[2J\"x\""})
        done = self.qconform("run", *scripted.BACKEND, *cases(1), "--out", "out", env=env, code=1)
        listed = self.qconform("devices", *scripted.BACKEND, env=env)
        self.assertNotIn("\033", done.stdout + done.stderr + listed.stdout)
        results = self.results()
        self.assertRegex(results.folder.name, r"^[a-z0-9][a-z0-9.-]*$")
        self.assertIn("<b>\"bad\" & 'worse'\033[31m \ufffd", results.cases[cases(1)[0]]["reason"])
        xml.dom.minidom.parse(str(results.folder / "junit.xml"))
        for line in (self.folder / "out" / "journal.jsonl").read_text().splitlines():
            json.loads(line)
