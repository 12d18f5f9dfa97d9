"""What the selftest counts as a catch, and its other modes."""

import pathlib
import re

import support

FAULTS = (pathlib.Path(__file__).parent / "selftest_faults.txt").read_text().split()


class SelftestOptions(support.TestCase):
    def rows(self, *words, **options):
        """(finding, fault, cases run, detail) for each fault, and the last line."""
        text = self.qconform("selftest", *words, "--driver", support.lavapipe(), **options).stdout
        return re.findall(r"^  (\w+(?: \w+)?) +(\S+) +(\d+) run  (.*)$", text, re.M), text

    def listed(self, *words):
        return [line.split()[:2]
                for line in self.qconform("selftest", "--list", *words).stdout.splitlines()]

    def test_the_list_of_faults(self):
        self.assertEqual([name for name, sort in self.listed() if sort != "narrow"], FAULTS)

    def test_a_name_that_matches_no_fault_is_noted(self):
        done = self.qconform("selftest", "--list", "accsat-wraps", "acsat-unsigned")
        self.assertEqual(done.stderr, 'qconform: "acsat-unsigned" matches no fault\n')

    def test_a_crash_is_no_catch(self):
        ((finding, _, cases_run, detail),), _ = self.rows("write-nothing", "--jobs", 1, env={
            "VK_LAYER_PATH": support.BUILD / "tests/harness/layers",
            "VK_INSTANCE_LAYERS": "VK_LAYER_QCONFORM_faults", "FAULT_CALL": "vkWaitForFences",
            "FAULT_ACTION": "crash", "FAULT_ONCE": "crashed"})
        self.assertTrue((self.folder / "crashed").exists())
        self.assertEqual((finding, cases_run, detail.split(",")[1]), ("caught", "2", "Fail"))

    def test_a_miss_says_when_cases_could_not_run(self):
        ((finding, _, cases_run, detail),), _ = self.rows("sdot-unsigned", "--memory", "1M", code=1)
        self.assertEqual((finding, cases_run), ("MISSED", "0"))
        self.assertIn("--memory is 1M", detail)

    def test_a_fault_in_matrices_is_not_missed_for_want_of_their_shaders(self):
        text = self.qconform("selftest", "coop-drops-sum", "write-nothing", "--jobs", 1,
                             "--driver", support.driver("LAVAPIPE_26")).stdout
        self.assertRegex(text, "caught +coop-drops-sum|not shown +coop-drops-sum .*(built|build)")

    def test_diagnose_gives_the_first_groups_title(self):
        ((finding, _, cases_run, title),), text = self.rows("--diagnose", "byte-update-lost")
        self.assertEqual(finding, "caught")
        self.assertIn("smoke catches 1 of 1 faults", text)
        results = self.run_cases("--suite", "smoke", "probe.*", "program.*",
                                 "--fault", "byte-update-lost",
                                 "--backend-option", "unaltered=skip",
                                 "--driver", support.lavapipe(), code=1)
        self.assertEqual(int(cases_run), len(results.cases) - len(results.named("Skip")))
        self.assertIn("Construct bytes-update", title)

    def test_mutations_are_drawn_by_their_seed(self):
        first = self.listed("--mutations", 5)
        self.assertEqual([sort for _, sort in first], ["mutation"] * 5)
        self.assertEqual(self.listed("--mutations", 5, "--mutation-seed", 0), first)
        self.assertNotEqual(self.listed("--mutations", 5, "--mutation-seed", 1), first)

    def test_a_mutation_that_is_caught_can_be_planted_again(self):
        every = self.qconform("selftest", "--list", "--mutations", 100000).stdout
        name = min(re.findall(r"^(\S+) .*\+ becomes - in main\(\).* of add$", every, re.M))
        ((finding, tried, _, detail),), _ = self.rows(name, "--mutations", 1)
        self.assertEqual((finding, tried), ("caught", name))
        run = [detail.split(",")[0], "--driver", support.lavapipe()]
        self.run_cases(*run)
        self.run_cases(*run, "--fault", name, code=1)
