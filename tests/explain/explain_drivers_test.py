"""explain, with the built-in kernels on a real driver."""

import shlex

import support

PROBES = ("--suite", "smoke", "probe.dot-*", "probe.clamp*", "probe.round*")


def layer(call, action, period):
    return {"VK_LAYER_PATH": support.BUILD / "tests/harness/layers",
            "VK_INSTANCE_LAYERS": "VK_LAYER_QCONFORM_faults",
            "FAULT_CALL": call, "FAULT_ACTION": action, "FAULT_EVERY": period}


class Drivers(support.TestCase):
    def explain(self, *words, env=None):
        done = self.qconform("run", *words, "--driver", support.lavapipe(), "--jobs", 1,
                             "--explain", "--seconds", 500, "--out", "out", code=1, env=env)
        return self.results().json["groups"], done.stdout

    def test_a_wrong_instruction(self):
        (conv, probe), _ = self.explain("--suite", "smoke@1", "conv.pointwise-4w4c-*.g2mb*",
                                        "probe.accsat-s-*", "--fault", "accsat-unsigned")
        self.assertRegex(conv["title"], "^Wrong results in conv where the form is accsat")
        self.assertRegex(probe["title"], "^Wrong results in the probe accsat-s where the form is")
        self.assertEqual((conv["construct"], conv["checked"]), ("accsat-s", True))

    def assert_comes_and_goes(self, title, env, *words):
        (group,), output = self.explain(*PROBES, *words, env=env)
        self.assertEqual((group["title"], group["checked"]), (title, True))
        self.assertFalse(group.get("construct") or group.get("possible_construct"))
        command = shlex.split(output.split("$ ")[1].splitlines()[0])
        self.assertIn(title.split(",")[0], self.command(*command, code=1, env=env).stdout)

    def test_a_crash_on_every_ninth_submit(self):
        self.assert_comes_and_goes("Crashes, not every time", layer("vkWaitForFences", "crash", 9))

    def test_an_error_on_every_seventh_pipeline(self):
        self.assert_comes_and_goes("Crashes, not every time",
                                   layer("vkCreateComputePipelines", "error", 7))

    def test_the_bug_report_quotes_a_crashs_message(self):
        self.qconform("shrink", "repack.word.4c-4w.1x1x1x2", "--driver", support.lavapipe(),
                      "--out", "out", env=layer("vkWaitForFences", "exit", 1))
        self.assertIn("fault layer: exit in vkWaitForFences",
                      (self.folder / "out/bug-report.txt").read_text())

    def test_a_failing_program_is_reduced(self):
        groups = self.run_cases("program.known.fold-unpack-half", "--driver",
                                support.driver("LAVAPIPE"), "--explain", code=1).json["groups"]
        self.assertEqual([(group["title"], group["checked"]) for group in groups],
                         [("Wrong results in programs with UnpackHalf2x16 of constants", True)])
