"""The files that qconform writes and reads back, tried on stored runs with no driver."""

import collections
import json
import re
import shutil

import junitparser

import saved
import support


class FormatsTest(support.TestCase):
    def report(self, run, code, **style):
        """`qconform report` on a run, into `out`."""
        shutil.rmtree(self.folder / "in", ignore_errors=True)
        saved.save(run, self.folder / "in", **style)
        return self.qconform("report", "in", "--out", "out", code=code)

    def test_stored_runs_still_open_and_give_the_same_files(self):
        for name, code in ("passing", 0), ("failing", 1), ("bench", 0):
            with self.subTest(name):
                self.qconform("report", saved.SAMPLES / name, "--out", name, code=code)
                self.assertEqual(self.results(name).json["cases"], saved.load(name)["cases"])
                for stored in (saved.SAMPLES / name).glob("*/*.csv"):
                    written = self.results(name).folder / stored.name
                    self.assertEqual(written.read_text(), stored.read_text())
        stored = json.loads((saved.SAMPLES / "bench/bench.json").read_text())
        written = json.loads((self.folder / "bench/bench.json").read_text())
        self.assertEqual(written["devices"][0]["cases"], stored["devices"][0]["cases"])

    def test_stored_lists_still_select_their_cases(self):
        failed = [case["name"] for case in saved.failures(saved.load("failing"))]
        for name in "baseline.csv", "failures.csv":
            (path,) = saved.SAMPLES.glob(f"failing/*/{name}")
            self.assertEqual(sorted(self.names("--caselist", path)), failed)

    def test_json_that_another_tool_rewrote_reads_alike(self):
        run = saved.load("failing")
        self.report(run, 1, indent="\t", sort_keys=True)
        self.assertEqual(self.results().json["cases"], run["cases"])

    def test_members_that_a_later_release_added_are_kept(self):
        def later(index):
            run = saved.shards(saved.load("failing"), 2)[index]
            run[f"later{index}"] = {"a": [1, None]}
            for key in "device", "backend", "expectations":
                run[key]["later"] = key
            for case in run["cases"]:
                case.update(later={"a": "b,}"}, skip_kind="later")
                case["facets"]["later"] = 'a,"b"}'
                case.get("mismatch", case["proof"])["later"] = 0.5
            return run

        runs = [later(0), later(1)]
        folders = [saved.save(run, self.folder / str(index), indent=index or None)
                   for index, run in enumerate(runs)]
        self.qconform("report", *folders, "--out", "out", code=1)
        merged = self.results().json
        self.assertEqual(merged["cases"], sorted(runs[0]["cases"] + runs[1]["cases"],
                                                 key=lambda case: case["name"]))
        self.assertEqual([merged["later0"], merged["later1"]], [{"a": [1, None]}] * 2)
        for key in "device", "backend", "expectations":
            self.assertEqual(merged[key]["later"], key)
        self.assertEqual(merged["device"], runs[0]["device"])
        lines = (self.results().folder / "results.json").read_text().splitlines()
        self.assertEqual(len(lines) - lines.index('  "cases": ['), len(merged["cases"]) + 3)

    def test_a_file_larger_than_the_readers_window_reads_alike(self):
        run = saved.load("passing")
        cases = [{**case, "name": f"case{index:04}", "output": "x" * (index * 37 % 9000)}
                 for index, case in enumerate(run["cases"] * 400)]
        self.report(saved.with_cases(run, cases), 0)
        self.assertTrue(self.results().json["cases"] == cases)

    def test_a_damaged_or_newer_file_is_refused_by_name(self):
        run = saved.load("failing")
        text = json.dumps(run)
        for content, cause in [
            (text[:len(text) // 2], "cut short"),
            (text + text, "text follows"),
            ("[]", "expected '{'"),
            (json.dumps({**run, "schema": 2}), "newer qconform"),
            (json.dumps({**run, "slug": "../up"}), "not a device's slug"),
            (json.dumps({**run, "shard": {"index": 3, "count": 2}}), "out of range"),
            (json.dumps({**run, "cases": run["cases"] * 2}), "two results"),
            (json.dumps({**run, "seed": -1}), "seed is not"),
            (text.replace('"op": "conv"', '"op": 1', 1), "not a string"),
            (text.replace('"bias": "yes"', '"bias": "yes" 1'), "expected '}'"),
            (text.replace('"reason": ""', f'"reason": "{"x" * 2**23}"', 1), "past the limit"),
            (text.replace('"status": "Fail"', '"status": "Fine"'), "unknown status"),
            (text.replace('"name": "conv', '"name": "=1+conv'), "not a case's name"),
        ]:
            with self.subTest(cause):
                self.write("bad/device/results.json", content)
                self.assert_refused(["report", "bad", "--out", "out"], "results.json", cause)

    def test_junit_reads_back_with_the_same_counts(self):
        run = saved.load("failing")
        statuses = ["Pass", "Fail", "Flake", "UnexpectedImprovement(Pass)", "Crash", "Timeout",
                    "Missing", "Skip", "ExpectedFail", "KnownFlake"]
        for index, case in enumerate(run["cases"]):
            case["status"] = statuses[index] if index < len(statuses) else "Pass"
        self.report(run, 1)
        (suite,) = junitparser.JUnitXml.fromfile(str(self.results().folder / "junit.xml"))
        self.assertEqual((suite.tests, suite.failures, suite.errors, suite.skipped),
                         (len(run["cases"]), 3, 3, 3))
        kinds = collections.Counter(type(result).__name__
                                    for case in suite for result in case.result)
        self.assertEqual(kinds, {"Failure": 3, "Error": 3, "Skipped": 3})
        self.assertEqual([case.name for case in suite], [case["name"] for case in run["cases"]])

    def test_text_stays_text(self):
        printed = self.report(saved.awkward_run(), 1).stdout
        self.assertNotRegex(printed, "[\x00-\x09\x0b-\x1f\u202e]")
        results = self.results()
        self.assertRegex(results.folder.name, r"\A[a-z0-9][a-z0-9.-]*\Z")
        self.assertEqual(results.json["label"], saved.AWKWARD)

        (suite,) = junitparser.JUnitXml.fromfile(str(results.folder / "junit.xml"))
        message = next(result.message for case in suite for result in case.result)
        self.assertIn(saved.AWKWARD.split("\x1b")[0], message)

        summary = (self.folder / "out/summary.md").read_text()
        prose = "\n".join(line for line in summary.split("\n") if not line.startswith("    "))
        self.assertNotRegex(prose, r"<|\x1b|@team|[^\\]\]\(")
        self.assertEqual({row.count("|") for row in prose.split("\n") if row.startswith("|")},
                         {4, 5})
        self.assertNotIn("<img", (self.folder / "out/index.html").read_text())

    def test_a_printed_command_gives_the_shell_the_very_words(self):
        printed = self.report(saved.awkward_run(), 1).stdout
        command = re.search(r"^ +\$ qconform (.*)", printed, re.MULTILINE)[1]
        self.command("bash", "-c", f"printf '%s\\0' {command} > words")
        words = (self.folder / "words").read_text().split("\0")
        for option in "--driver", "--backend-option":
            self.assertEqual(words[words.index(option) + 1], saved.AWKWARD)

    def test_a_planted_fault_shows_in_every_report(self):
        run = saved.load("failing")
        printed = self.report(run, 1).stdout
        texts = [(self.folder / "out" / name).read_text()
                 for name in ("summary.md", "index.html", f"{run['slug']}/junit.xml")]
        for text in [printed, *texts]:
            self.assertIn(f"The fault {run['fault']} was planted", text)

    def test_the_summary_of_many_drivers_fits_a_comment(self):
        run = saved.awkward_run()
        folders = [saved.save({**run, "label": f"build {index}"}, self.folder / str(index))
                   for index in range(60)]
        self.qconform("report", *folders, "--out", "out", code=1)
        summary = (self.folder / "out/summary.md").read_bytes()
        self.assertLess(len(summary), 65536)
        self.assertIn(b"did not fit here", summary)

    def test_only_an_earlier_runs_files_are_replaced(self):
        run = saved.load("bench")
        run["device"]["name"] = "Earlier"
        self.report(run, 0)
        shutil.copytree(self.folder / "out/earlier", self.folder / "out/copy")
        kept = [self.write(f"out/{name}", "{}")
                for name in ("notes.txt", "earlier/notes.txt", "other/results.json")]
        self.report(saved.load("passing"), 0)
        self.assertTrue(all(path.exists() for path in kept))
        self.assertTrue((self.folder / "out/copy/results.json").exists())
        self.assertEqual(list((self.folder / "out/earlier").iterdir()), [kept[1]])
        self.assertFalse((self.folder / "out/bench.json").exists())

    def test_diff_lists_each_change(self):
        passing, failing = saved.SAMPLES / "passing", saved.SAMPLES / "failing"
        worse = self.qconform("diff", passing, failing, code=1).stdout
        better = self.qconform("diff", failing, passing).stdout
        for case in saved.failures(saved.load("failing")):
            self.assertIn(f"{case['name']}: Pass -> Fail", worse)
            self.assertIn(f"{case['name']}: Fail -> Pass", better)

    def test_diff_of_two_benches_gates_on_a_slowdown(self):
        run = saved.load("bench")
        timing = run["cases"][0]["timing"]
        for key in "median_seconds", "lower_quartile_seconds":
            timing[key] = 2 * timing["upper_quartile_seconds"]
        slower = saved.save(run, self.folder / "slower")
        printed = self.qconform("diff", saved.SAMPLES / "bench", slower, code=1).stdout
        self.assertIn(f"Slowdowns: 1\n    {run['cases'][0]['name']}", printed)
        self.qconform("diff", slower, saved.SAMPLES / "bench")
