"""What the page says of unusual runs, and the commands that it offers for them."""

import base64
import copy
import io

import pypdf

import page_runs
import pages
import saved
import support
from scripted import BACKEND, cases

NAMES = cases(8) + cases(8, "twin")


class VerdictsTest(pages.TestCase):
    def setUp(self):
        super().setUp()
        self.good, self.failing = saved.load("passing"), saved.load("failing")
        self.failures = saved.failures(self.failing)

    def headline(self):
        return self.text("main h1")[1:].strip()

    def run_copied(self, label, code, **options):
        """Gives the folder that the command wrote, which must be a new one."""
        command = self.copy(label)
        folder = self.folder / command.split()[-1]
        self.assertFalse(folder.exists())
        self.command("bash", "-c", command, code=code, **options)
        return folder

    def test_the_first_screen_has_verdicts_and_groups(self):
        self.open({**self.good, "label": "good"}, self.failing)
        self.assertEqual(self.headline(), "The gate fails on 1 of 2 drivers")
        self.assertEqual([text[1:] for text in self.texts("main .verdict strong")],
                         ["Incomplete", "Passed", "No verdict", "Failed"])
        self.assertLess(self.find(".group h3").location["y"], self.js("return innerHeight"))

    def test_a_driver_that_skipped_every_case_fails_the_headline(self):
        idle = saved.with_statuses(self.good, *["Skip"] * len(self.good["cases"]))
        self.open(self.good, {**idle, "label": "idle"})
        self.assertEqual(self.headline(), "The gate fails on 1 of 2 drivers")
        self.assertIn("The gate covers these ops: conv.", self.text("main .scope"))

    def test_a_driver_that_died_on_loading_ran_nothing(self):
        self.play("crash:list", *NAMES, code=1)
        self.visit()
        self.assertEqual(self.headline(), "The gate fails: no case ran")
        for reason in self.texts("main .verdict p"):
            self.assertRegex(reason, "^No case ran")

    def test_a_missing_device_fails_the_run_and_no_other_devices_card(self):
        self.qconform("run", *BACKEND, *NAMES, "--out", "old", env={"SCRIPT_DEVICES": "One,Two"})
        self.play("", *NAMES, "--against", "old", env={"SCRIPT_DEVICES": "One"}, code=1)
        self.visit()
        self.assertEqual(self.headline(), "The gate fails: 1 driver of the earlier run is missing")
        self.assertIn("lacks: two", self.text("main > .notice"))
        self.assertEqual(self.texts("main .verdict strong")[1], "✓Passed")
        self.assertNotIn("two", self.text(".driver"))

    def test_a_small_new_group_comes_before_a_large_old_one(self):
        self.play("wrong:*copy*", *NAMES, out="old", code=1)
        self.play(f"wrong:*copy* crash:{NAMES[-1]}", *NAMES, "--against", "old", code=1)
        self.visit()
        self.assertEqual(self.texts(".group .size b"), ["1", "8"])
        self.assertEqual(self.texts(".group .gate"), ["✕fails the gate", "–does not fail the gate"])
        self.assertIn("last words", self.text(".group pre"))
        self.click(".example a")
        self.assertEqual(self.texts(".command .verb"), ["Rerun", "Shrink"])

    def test_a_fault_that_was_planted_in_the_earlier_run_is_named(self):
        self.open({**self.failing, "fault": None}, against=self.failing)
        self.assertEqual(self.headline(), "The gate passes: there are failures, but no regression")
        self.assertIn(f"had the planted fault {self.failing['fault']}", self.text(".changes"))

    def test_failures_among_added_cases_stand_apart(self):
        added = {**self.failures[0], "name": "linear.new", "since": 2}
        self.open(saved.with_cases({**self.good, "suite_version": 2}, [*self.good["cases"], added]),
                  against=self.good)
        self.click("main a[href*=added_failure]")
        (row,) = self.texts(".list tbody tr")
        self.assertIn("does not fail the gate", row)

    def test_merged_shards_name_the_dropped_cases_and_repeat_the_whole_run(self):
        self.play("", *NAMES, out="old")
        for index in 1, 2:
            self.play("", *NAMES[2:], "--shard", f"{index}/2", "--against", "old", out=f"s{index}")
        self.visit((self.folder / "s1/index.html").as_uri())
        self.assertEqual(self.headline(), "The gate passes on this shard")
        self.assertEqual(self.rows(".changes")[0][-1], "counted when the shards are merged")
        self.qconform("report", "s1", "s2", "--out", "out", code=1)
        self.visit((self.folder / "out/index.html").as_uri())
        self.click(".dropped summary")
        self.assertEqual(self.text(".dropped pre").split(), NAMES[:2])
        self.follow("Run")
        self.assertEqual(self.results(self.run_copied("Run again", 1)).named("Pass"), NAMES[2:])

    def test_a_list_of_dropped_cases_says_that_it_is_cut(self):
        many = [{**self.good["cases"][0], "name": f"conv.n{index}"} for index in range(1203)]
        self.open(self.good, against=saved.with_cases(self.good, self.good["cases"] + many))
        self.click(".dropped summary")
        self.assertEqual(len(self.text(".dropped pre").split()), 1000)
        self.assertRegex(self.text(".dropped"), "^✕1,203 .* 203 more are not recorded")

    def test_a_crash_that_needs_an_earlier_case_has_only_a_command_that_shows_it(self):
        script = f"crash:{NAMES[3]}:after={NAMES[2]}"
        self.play(script, *NAMES, code=1)
        self.visit()
        self.assertEqual(self.texts(".group .verb"), ["Rerun"])
        command = self.text(".group .command code")
        self.click(".example a")
        self.assertEqual(self.texts(".command .verb"), ["Rerun"])
        self.assertEqual(self.text(".command code"), command)
        again = self.results(self.run_copied("Rerun", 1, env=self.script(script)))
        self.assertEqual(again.statuses, {NAMES[2]: "Pass", NAMES[3]: "Crash"})

    def test_commands_keep_to_a_driver_that_a_variable_chose(self):
        name, fault = self.failures[0]["name"], self.failing["fault"]
        first = self.run_cases(name, "--seed", 5, "--fault", fault, code=1,
                               env={"VK_DRIVER_FILES": support.lavapipe()})
        elsewhere = {"env": {"VK_DRIVER_FILES": support.driver("SWIFTSHADER")}}
        self.visit(fragment=f"view=cases&case={name}")
        folders = [self.run_copied("Rerun", 1, **elsewhere)]
        self.follow("Run")
        folders.append(self.run_copied("Run again", 1, **elsewhere))
        self.visit((folders[0] / "index.html").as_uri(), f"view=cases&case={name}")
        folders.append(self.run_copied("Rerun", 1, **elsewhere))
        for again in map(self.results, folders):
            self.assertEqual(again.json["device"], first.json["device"])
            self.assertEqual(again.cases[name]["mismatch"], first.cases[name]["mismatch"])

    def test_the_commands_for_a_program_name_its_file(self):
        sources = sorted(support.SOURCE.glob("cases/programs/known/*.txt"))[:2]
        files = [self.write(f"it's {index}.txt", path.read_text())
                 for index, path in enumerate(sources)]
        first = self.run_cases("--program", files[0], "--program", files[1], "--driver",
                               support.lavapipe(), code=None)
        name = max(first.cases)
        self.visit(fragment=f"view=cases&case={name}")
        self.assertEqual(self.results(self.run_copied("Rerun", None)).statuses,
                         {name: first.statuses[name]})

    def test_speed_shows_a_planted_fault_and_a_bench_in_which_all_was_wrong(self):
        self.open({**self.failing, "command": ["qconform", "bench"],
                   "cases": self.failures, "selection": {"count": 0, "hash": ""}})
        self.follow("Speed")
        self.assertIn(f"The fault {self.failing['fault']} was planted", self.text("main"))
        self.assertEqual(len(self.texts(".problem .bars .badge")), len(self.failures))

    def test_speed_names_the_kernel_that_was_chosen(self):
        run = saved.load("bench")
        self.open(run)
        self.follow("Speed")
        (chosen,) = [case["chosen_kernel"] for case in run["cases"] if "chosen_kernel" in case]
        self.assertIn(f"auto (ran {chosen})", self.text(".problem"))

    def test_it_prints_as_one_page_that_explains_itself(self):
        self.visit(page_runs.timed().page, "view=cases")
        document = base64.b64decode(self.browser.print_page())
        (sheet,) = pypdf.PdfReader(io.BytesIO(document)).pages
        text = "".join(sheet.extract_text().split())
        for part in ("Conformance statement", "Not tested in this run: chain",
                     "A passed gate is no claim of conformance", "Compared with earlier-bench/"):
            self.assertIn(part.replace(" ", ""), text)
        self.assertLess(text.index("Apassedgateisnoclaim"), text.index("Alpha"))
        for part in "Search names", "No passing case of":
            self.assertNotIn(part.replace(" ", ""), text)

    def test_the_statement_has_a_planted_fault_as_a_reservation(self):
        self.open(self.failing)
        self.show_as_printed()
        self.assertIn("was planted", self.terms("#statement")["Reservations"])

    def test_many_failures_say_what_was_left_out(self):
        names = [f"conv.n{index:05}" for index in range(9000)]
        run = copy.copy(self.failing)
        run.update(cases=[{**self.failures[0], "name": name} for name in names],
                   selection={"count": 0, "hash": ""})
        self.open(run)
        self.follow("Cases")
        self.press("/", names[-1])
        self.click(".list a")
        self.assertIn("leaves out this failure's details", self.text(".result"))
        self.assertEqual(self.text("main .lead"), self.failures[0]["description"])

    def test_text_stays_text(self):
        self.open(saved.awkward_run())
        for view in self.text(".example a"), "Coverage", "Cases", "Run", "Overview":
            self.follow(view)
            self.assertIn(saved.AWKWARD, self.find("main").get_attribute("textContent"), view)
            self.assertEqual(self.browser.find_elements("css selector", "img"), [])

    def test_a_description_keeps_every_digit(self):
        text = "Scales of 0.0050 and 007. It has 12345678901234567890 items. 0"
        self.good["cases"][3]["description"] = text
        self.open(self.good)
        self.visit(fragment=f"view=cases&case={self.good['cases'][3]['name']}")
        self.assertEqual(self.text("main .lead"), text)
