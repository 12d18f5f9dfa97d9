"""What each release really wrote still opens whole, and does what it did. store.py wrote it."""

import json
import shutil

import pins
import store
import support


class StoredFilesTest(support.TestCase):
    def take(self, release):
        """Copies the release's files to `old`, and gives the options of its plug-in."""
        shutil.rmtree(self.folder / "old", ignore_errors=True)
        shutil.copytree(store.FOLDER / release, self.folder / "old")
        return pins.backend(store.RELEASES[release][0])

    def each_release(self, check):
        for release, (_, bug, passing, failing) in store.RELEASES.items():
            with self.subTest(release):
                check(self.take(release), ("--backend-option", bug), passing, failing)

    def adopt_journal(self, folder, *command):
        """Makes it one of today's build of its plug-in, which is known by the hash of its file."""
        self.qconform(*command, "--out", "fresh", code=None)
        fresh = json.loads((self.folder / "fresh/journal.jsonl").read_text().splitlines()[0])
        path = self.folder / folder / "journal.jsonl"
        stored = json.loads(path.read_text().splitlines()[0])["identity"]["devices"][0]
        if "libraries" in stored:
            path.write_text(path.read_text().replace(stored["libraries"],
                                                     fresh["identity"]["devices"][0]["libraries"]))

    def test_results_are_merged_with_nothing_lost(self):
        for path in store.FOLDER.glob("*/*/*/results.json"):
            with self.subTest(path):
                stored = json.loads(path.read_text())
                self.qconform("report", path.parents[1], "--out", "out",
                              code=int(stored["gate"]["verdict"] == "failed"))
                written = self.results().json
                for key in ("cases", "device", "limits", "causes", "pipelines", "compile_only"):
                    self.assertEqual(written.get(key) if key in stored else None, stored.get(key))
                self.assertEqual([group["title"] for group in written["groups"]],
                                 [group["title"] for group in stored["groups"]])

    def test_a_baseline_and_an_earlier_run_still_gate(self):
        def check(plugin, bug, passing, failing):
            run = (passing, failing, *plugin)
            baseline = ("--baseline", "old/run/frozen/baseline.csv")
            self.assertEqual(self.run_cases(*run, *bug, *baseline).named("ExpectedFail"), [failing])
            mended = self.run_cases(*run, "--against", "old/run")
            self.assertEqual(mended.cases[failing]["change"], "fix")
            self.assertIn(f"{failing}: Pass -> Fail",
                          self.qconform("diff", "out", "old/run", code=1).stdout)
        self.each_release(check)

    def test_a_journal_resumes(self):
        def check(plugin, bug, passing, failing):
            run = (passing, failing, *plugin, *bug)
            self.adopt_journal("old/run", "run", *run)
            journal = self.folder / "old/run/journal.jsonl"
            head, start, finish, *_ = journal.read_text().splitlines(keepends=True)
            journal.write_text(head + start + finish)
            results = self.run_cases(*run, "--resume", out="old/run", code=1)
            self.assertEqual(results.statuses, {passing: "Pass", failing: "Fail"})
            self.assertEqual(journal.read_text().count(start), 1)
        self.each_release(check)

    def test_timings_are_compared_with(self):
        def check(plugin, _, passing, __):
            (stored,) = json.loads((self.folder / "old/bench/bench.json").read_text())["devices"]
            self.qconform("bench", passing, *plugin, "--samples", 1, "--against", "old/bench",
                          "--out", "out", code=None)
            self.assertAlmostEqual(self.results().cases[passing]["median_before"],
                                   stored["cases"][0]["median_seconds"])
        self.each_release(check)

    def test_a_dump_gives_its_ranges_again(self):
        def check(plugin, *_):
            for folder in self.folder.glob("old/dumps/*/"):
                self.qconform("dump", "--data", folder, *plugin, "--no-fork", "--out", "again")
                for name in "expected_lo.npy", "expected_hi.npy":
                    self.assertEqual((self.folder / "again" / name).read_bytes(),
                                     (folder / name).read_bytes(), folder)
        self.each_release(check)

    def test_folders_and_programs_keep_their_names_and_pass(self):
        plugin = self.take("2.0.0")
        driver = ("--driver", support.lavapipe())
        sources = {"dumps": ("--data", "old/dumps", *plugin),
                   "import": ("--data", "old/import", "*-plain.*", "add.word.*")}
        sources.update({f"programs/{path.parent.name}": ("--program", path)
                        for path in self.folder.glob("old/programs/*/program.txt")})
        self.assertGreater(len(sources), 4)
        for folder, source in sources.items():
            with self.subTest(folder):
                names = (self.folder / "old" / folder / "names.txt").read_text().split()
                self.assertLessEqual(set(names), set(self.names(*source)))
        results = self.run_cases("--data", "old/import", "*.direct-plain.*", "*.tiled-plain.*",
                                 "add.word.*", *driver, "--jobs", 1)
        self.assertEqual({name.split(".")[0] for name in results.named("Pass")},
                         {"conv", "deconv", "linear", "add"})
        self.assertEqual({name.split(".")[0] for name in self.names("--shapes",
                                                                    "old/import/shapes.txt")},
                         {"conv", "fconv", "deconv", "linear", "dynquant", "pack4"})

    def test_compiled_pipelines_are_compared_with(self):
        plugin = self.take("2.0.0")
        self.qconform("compile", *store.DUMPED.values(), *plugin, "--against", "old/compile",
                      "--max-growth", 1, "--out", "out")
        self.assertEqual(self.results().json["statistics"]["compared"], len(store.DUMPED))

    def test_a_search_resumes_with_its_fault(self):
        self.take("2.0.0")
        search = ("fuzz", *store.SEARCH, *pins.backend("frozen_v1"))
        self.adopt_journal("old/fuzz", "run", store.RELEASES["1.0.0"][2], *search[-2:])
        lines = (self.folder / "old/fuzz/journal.jsonl").read_text().splitlines()
        failed = json.loads(lines[-1])["finish"]
        first = (self.folder / "old/fuzz/faults/1/case.json").read_bytes()
        self.qconform(*search, "--resume", "--out", "old/fuzz", code=1)
        self.assertEqual(self.results("old/fuzz").cases[failed]["facets"]["fault"], "1")
        self.assertEqual((self.folder / "old/fuzz/faults/1/case.json").read_bytes(), first)

    def test_a_faults_folder_is_known(self):
        self.take("2.0.0")
        planted = ("--driver", support.lavapipe(), *store.PROGRAM_FAULT)
        for known, search, signature in [
                ("old/fuzz", ("--backend-option", "bug=padding", *pins.backend("frozen_v1")),
                 "old/fuzz/faults/1: the loops family of conv with a window above 1x1"),
                ("old/program-fault", planted, "old/program-fault: SMax")]:
            # A busy machine may need longer to meet it.
            notes = (self.qconform("fuzz", *search, "--known", known, "--seconds", seconds,
                                   "--jobs", 1, "--out", "out", code=None).stdout
                     for seconds in (0.2, 5, 60))
            self.assertTrue(any(f"The known fault {signature}." in text for text in notes), known)
        self.run_cases("--program", "old/program-fault/program.txt", *planted, code=1)
