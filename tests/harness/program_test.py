"""Programs through the commands: --program, shrink and fuzz, under a planted fault."""

import json

import support

FAULT = ("--fault", "narrow-constant-max")


class Programs(support.TestCase):
    def setUp(self):
        super().setUp()
        self.device = ("--driver", support.lavapipe())

    def test_a_programs_text_runs_as_its_name_does(self):
        name = self.names("--suite", "smoke", "program.*")[0]
        self.qconform("dump", name, *self.device, "--out", "by-name")
        self.qconform("dump", "--program", "by-name/program.txt", *self.device, "--out", "by-text")
        for file in "program.txt", "answers.txt", "actual.npy":
            self.assertEqual((self.folder / "by-name" / file).read_bytes(),
                             (self.folder / "by-text" / file).read_bytes())
        (text_name,) = self.names("--program", "by-name/program.txt")
        results = self.run_cases("--program", "by-name/program.txt", name, *self.device)
        self.assertEqual(results.named("Pass"), sorted([name, text_name]))
        self.assert_refused(["run", text_name], "--program")
        self.assert_refused(["dump", name, "--program", "by-name/program.txt"], "one case")

    def test_a_bad_program_is_refused_with_its_line(self):
        self.write("bad.txt", "program 1\nnonsense\n")
        self.assert_refused(["run", "--program", "bad.txt"], "bad.txt:2")

    def test_a_program_that_cannot_fail_is_refused(self):
        self.write("idle.txt", "program 1\n%x = i32 input : 1\n")
        self.assert_refused(["run", "--program", "idle.txt"], "idle.txt", "nothing to check")

    def test_a_known_program_that_the_device_passes_is_told(self):
        self.write("copy.txt", "program\t1\n%x = i32 input : 1\noutput %x\n")
        done = self.qconform("fuzz", *self.device, "--seconds", 0.01, "--known", "copy.txt",
                             code=None)
        self.assertIn("copy.txt: 1 of its 1 cases did not fail", done.stderr)

    def test_fuzz_reduces_a_fault_to_a_reproducer(self):
        fuzz = ["fuzz", *self.device, *FAULT, "--backend-option", "unaltered=skip",
                "--seconds", 1, "--out", "out"]
        # The time that a search needs depends on the machine, so it goes on until it has found one.
        for _ in range(200):
            if self.qconform(*fuzz, "--resume", code=None).returncode == 1:
                break
        (folder,) = [path.parent for path in self.folder.glob("out/faults/*/program.txt")
                     if "UMax" in path.read_text()]
        text = (folder / "program.txt").read_text()
        self.assertLess(len(text.splitlines()), 15)
        self.assertIn("wrong", (folder / "answers.txt").read_text().lower())

        program = ["--program", folder / "program.txt", *self.device]
        name = json.loads((folder / "case.json").read_text())["name"]
        self.assertEqual(self.run_cases(*program, *FAULT, code=1, out="run").named("Fail"), [name])
        self.assertRegex((self.folder / "run/summary.md").read_text(),
                         r"shrink --program \S+/faults/1/program.txt ")
        self.run_cases(*program, out="run")
        self.command("cc", "repro.c", "-o", "repro", "-lvulkan", cwd=folder)
        self.command("./repro", cwd=folder, env={"VK_DRIVER_FILES": support.lavapipe()}, code=1)
        self.assertEqual(self.qconform("shrink", *program, *FAULT).stdout.splitlines()[-1], name)

    def test_a_wrong_result_is_not_blamed_on_workgroups(self):
        text = ("program 1\nlocal_size 32 1 1\n%x = i32 input : 1\noutput %x\n"
                "%a = u32 constant : {}\n%b = u32 constant : 0xffffff80\n"
                "%least = u32 SMin %a %b\noutput %least\n")
        self.write("a.txt", text.format(127))
        self.write("b.txt", text.format(126))
        results = self.run_cases("--program", "a.txt", "--program", "b.txt", "--driver",
                                 support.driver("SWIFTSHADER"), code=1)
        self.assertEqual([[pattern["id"] for pattern in case["mismatch"]["patterns"]]
                          for case in results.cases.values()], [["everywhere"]] * 2)
        self.assertEqual([group["title"] for group in results.json["groups"]],
                         ["Wrong results in programs, of which none passed"])

    def test_the_verdict_gives_kernels_and_compiler_tests_apart(self):
        kernels = ["pack.word.nchw-4c.3x5x5", "pack.word.nchw-4c.3x5x6"]
        tests = [*self.names("probe.loop-single.*k70000")[:1], *self.names("program.known.*")]
        results = self.run_cases(*kernels, *tests, "--driver", support.driver("SWIFTSHADER"),
                                 code=1)
        conformance = results.json["conformance"]
        failed = results.named("Fail")
        ran = len(tests) - len(results.named("Skip"))
        self.assertEqual((conformance["kernels"], conformance["compiler_tests"]),
                         ({"ran": 2, "failed": 0}, {"ran": ran, "failed": len(failed)}))
        faults = {name.split("_")[0] for name in failed}
        self.assertIn(f"Kernels: all 2 passed. Compiler tests: {len(failed)} of {ran} failed. "
                      f"The driver has {len(faults)} confirmed compiler fault",
                      conformance["reason"])
        self.qconform("report", "out", "--out", "again", code=1)
        self.assertEqual(self.results("again").json["conformance"], conformance)

    def test_a_report_has_room_for_every_facet(self):
        self.write("skips", ".\n")
        self.run_cases("--skips", "skips", *self.device, code=2)
