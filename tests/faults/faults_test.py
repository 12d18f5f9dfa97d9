"""The planted faults themselves, and the selftest command on a few of them."""

import collections
import os

import support


class FaultsTest(support.TestCase):
    def test_rewritten_modules_are_valid_spirv(self):
        self.command(os.environ["WRITE_REWRITTEN"])
        modules = sorted(self.folder.glob("*.spv"))
        self.assertGreater(len(modules), 100)
        for module in modules:
            self.command(os.environ["SPIRV_VAL"], "--target-env", support.vulkan_for(module),
                         module)

    def test_each_narrow_fault_rewrites_its_pattern_and_no_near_miss(self):
        self.command(os.environ["WRITE_REWRITTEN"])
        rewritten = [path.name.split(".")[1] for path in self.folder.glob("narrow-*.spv")]
        self.assertEqual(rewritten, ["patterns"] * 14)

    def test_each_mutant_differs_from_its_module(self):
        mutants = sorted((support.BUILD / "qc_mutant_modules").glob("*.spv"))
        self.assertGreater(len(mutants), 40)
        for mutant in mutants:
            original = support.BUILD / "qc_modules" / mutant.name.split(".", 1)[1]
            self.assertNotEqual(mutant.read_bytes(), original.read_bytes(), mutant.name)

    def test_the_list_has_each_sort(self):
        rows = [line.split() for line in self.qconform("selftest", "--list").stdout.splitlines()]
        self.assertEqual(len({row[0] for row in rows}), len(rows))
        self.assertGreaterEqual(len(rows), 60)
        self.assertEqual(set(collections.Counter(row[1] for row in rows)),
                         {"driver", "kernel", "write", "narrow"})

    def test_a_catch_names_a_case_that_fails_only_with_the_fault(self):
        device = ("--driver", support.lavapipe())
        lines = self.qconform("selftest", "extract-signed", "dispatch-barrier-dropped",
                              *device).stdout.splitlines()
        self.assertRegex(lines[2], "not shown +dispatch-barrier-dropped .* one after another")
        self.assertIn("catches 1 of 1 faults", lines[3])
        name = lines[1].split()[-1].split(",")[0]
        self.run_cases(name, *device)
        planted = self.run_cases(name, "--fault", "extract-signed", *device, code=1)
        self.assertEqual(planted.statuses, {name: "Fail"})

    def test_a_missing_feature_is_listed_apart_and_proves_nothing(self):
        done = self.qconform("selftest", "int8-widens-unsigned", "matrix-scales-transposed",
                             "--driver", support.driver("SWIFTSHADER"), code=1)
        self.assertRegex(done.stdout, "not shown .* lacks cooperativeMatrix")
        self.assertRegex(done.stdout, "not shown .* lacks shaderInt8")

    def test_unknown_faults_are_refused(self):
        self.assert_refused(["selftest", "no-such-*"], "no fault matches")
        self.assert_refused(["run", "pack.word.nchw-4c.4", "--fault", "no-such", "--driver",
                             support.lavapipe()], "no-such")
