"""Real drivers, made to misbehave by fault_layer.c."""

import json
import shutil

import scripted
import support

# Each has a pipeline of its own.
VICTIM = "repack.word.4c-4w.2x5x6x7"
NAMES = ["repack.word.4w-4c.1x2x3x4", VICTIM, "repack.word.4w-4c1w.1x2x3x4"]


def fault(call, action, **more):
    return {"VK_LAYER_PATH": scripted.HERE / "layers",
            "VK_INSTANCE_LAYERS": "VK_LAYER_QCONFORM_faults",
            "FAULT_CALL": call, "FAULT_ACTION": action, **more}


class DriverFaults(scripted.TestCase):
    def strike(self, call, action, status, phase, reason, *words):
        results = self.run_cases(
            *NAMES, "--driver", support.lavapipe(), "--in-order", *words, code=1,
            env=fault(call, action, FAULT_CASE=VICTIM, FAULT_JOURNAL="out/journal.jsonl"))
        self.assert_only(results, NAMES, {VICTIM: status})
        record = results.cases[VICTIM]
        self.assertEqual(record["phase"], phase)
        self.assertIn(reason, record["reason"])
        self.assertIn(f"fault layer: {action} in {call}", record["output"])

    def test_compiler_crash(self):
        self.strike("vkCreateComputePipelines", "crash", "Crash", "pipelines", "signal 11")

    def test_compiler_error(self):
        self.strike("vkCreateComputePipelines", "error", "Crash", "pipelines", "VK_ERROR_UNKNOWN")

    def test_failed_allocation(self):
        env = fault("vkAllocateMemory", "error", FAULT_CASE=VICTIM,
                    FAULT_JOURNAL="out/journal.jsonl")
        # The victim is first, since later cases reuse the first one's memory.
        results = self.run_cases(*NAMES[1:], "--driver", support.lavapipe(), "--in-order", code=1,
                                 env=env)
        self.assert_only(results, NAMES[1:], {VICTIM: "Missing"})
        self.assertRegex(results.cases[VICTIM]["reason"], r"needs about \d+M.*OUT_OF_DEVICE_MEMORY")
        self.assertEqual(results.json["conformance"]["verdict"], "incomplete")

    def test_lost_device(self):
        self.strike("vkWaitForFences", "error", "Crash", "execute", "VK_ERROR_DEVICE_LOST")

    def test_exit_code_0_is_no_pass(self):
        self.strike("vkWaitForFences", "exit", "Crash", "execute", "exited with code 0")

    def test_hang(self):
        self.strike("vkWaitForFences", "hang", "Timeout", "execute", "within 3 s", "--timeout", 3)

    def two_drivers(self):
        """Both installed, and first the one that the fault is for."""
        folder = self.folder / "drivers"
        folder.mkdir()
        shutil.copy(support.driver("LAVAPIPE"), folder / "broken.json")
        shutil.copy(support.driver("LAVAPIPE"), folder / "sound.json")
        return {"VK_DRIVER_FILES": folder, "FAULT_DRIVER": "broken.json"}

    def test_one_dead_driver_does_not_stop_the_others(self):
        installed = self.two_drivers()
        for call, action in [("vkCreateInstance", "crash"), ("vkCreateInstance", "error"),
                             ("vkEnumeratePhysicalDevices", "hang"), ("vkCreateDevice", "crash")]:
            with self.subTest(call=call, action=action):
                self.qconform("run", NAMES[0], "--timeout", 5, "--out", "out", code=1,
                              env=fault(call, action, **installed))
                by_status = {results.statuses[NAMES[0]]: results
                             for results in support.all_results(self.folder / "out").values()}
                self.assertEqual(sorted(by_status), ["Missing", "Pass"])
                self.assertEqual(by_status["Missing"].json["gate"]["verdict"], "failed")
                self.assertIn(f"{action} in {call}", by_status["Missing"].json["problems"][0])

    def test_devices_lists_a_dead_driver(self):
        env = fault("vkEnumeratePhysicalDevices", "crash", **self.two_drivers())
        dead, sound = json.loads(self.qconform("devices", "--json", env=env, code=1).stdout)
        self.assertEqual((dead["name"], dead["died"]["phase"]), ("broken.json", "listing devices"))
        self.assertIn("llvmpipe", sound["name"])
        self.run_cases(NAMES[0], "--device", "llvmpipe", env=env)

    def test_a_death_on_closing_is_told(self):
        done = self.qconform("run", NAMES[0], "--driver", support.lavapipe(),
                             env=fault("vkDestroyDevice", "crash"))
        self.assertIn("closing the device", done.stderr)
        self.assertEqual(self.results("qconform-out").named("Pass"), NAMES[:1])

    def test_a_crash_is_shrunk_and_reproduced(self):
        env = fault("vkCreateComputePipelines", "crash", VK_DRIVER_FILES=support.driver("LAVAPIPE"))
        done = self.qconform("shrink", VICTIM, "--out", ".", env=env)
        self.assertRegex(done.stdout.splitlines()[-1], r"^repack\.word\.4c-4w\.(1x)*1$")
        self.assertIn("Seen: Crash", (self.folder / "bug-report.txt").read_text())
        self.command("cc", "repro.c", "-o", "repro", "-lvulkan")
        self.command("./repro", env=env, code=1)
        self.command("./repro", env={**env, "FAULT_CALL": None})
