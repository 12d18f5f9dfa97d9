"""`compile` on lavapipe, which the fault layer makes crash, or execute nothing."""

import json

import support

VICTIM = "repack.word.4c-4w.2x5x6x7"
NAMES = ["repack.word.4w-4c.1x2x3x4", "repack.word.4w-4c.1x2x3x5", VICTIM]


def layer(**settings):
    return {"VK_DRIVER_FILES": support.lavapipe(),
            "VK_LAYER_PATH": support.BUILD / "tests/harness/layers",
            "VK_INSTANCE_LAYERS": "VK_LAYER_QCONFORM_faults", **settings}


def fault(action, call="vkCreateComputePipelines", **settings):
    return layer(FAULT_CALL=call, FAULT_ACTION=action, **settings)


class Compile(support.TestCase):
    def compile(self, *words, out="out", env=None, **options):
        self.qconform("compile", *words, "--out", out, env=env or layer(), **options)
        return self.results(out)

    def test_it_builds_what_a_run_builds_once_and_submits_nothing(self):
        names = [*NAMES, "probe.dot-s-packed.n8x64k1", "program.known.negate-min",
                 "conv.pointwise-dot.4w4c-4w4c.mb1ic4ih4oc4kh1.relu", "add.word.4c-4c-4c.7.alpha"]
        self.run_cases(*names, "--jobs", 1, out="run", env=layer(FAULT_LOG="run.log"))
        results = self.compile(*names, "--jobs", 1,
                               env=fault("crash", "vkWaitForFences", FAULT_LOG="compile.log"))
        self.assertEqual(results.named("Pass"), sorted(names))
        ran, built = ((self.folder / f"{name}.log").read_text().splitlines()
                      for name in ("run", "compile"))
        self.assertEqual(sorted(built), sorted(ran))
        pipelines = {pipeline["name"]: pipeline for pipeline in results.json["pipelines"]}
        self.assertEqual(len(pipelines), len(built))
        self.assertIn("program.known.negate-min", pipelines)
        self.assertEqual(pipelines["probe-dot-s-packed.64-1-1-0"]["products"],
                         ["integerDotProduct4x8BitPackedSigned"])

    def test_repeat_builds_again(self):
        self.compile(VICTIM, "--repeat", 3, env=layer(FAULT_LOG="log"))
        self.assertEqual(len((self.folder / "log").read_text().splitlines()), 3)

    def test_a_crash_a_hang_and_an_error_each_fail_one_case(self):
        for action, status in ("crash", "Crash"), ("hang", "Timeout"), ("error", "Crash"):
            with self.subTest(action):
                env = fault(action, FAULT_CASE=VICTIM, FAULT_JOURNAL="out/journal.jsonl")
                results = self.compile(*NAMES, "--in-order", "--timeout", 2, env=env, code=1)
                self.assertEqual(results.statuses, {**dict.fromkeys(NAMES, "Pass"), VICTIM: status})
                self.assertEqual(results.cases[VICTIM]["phase"], "pipelines")
                self.assertEqual(len(results.json["groups"]), 1)
        self.assertRegex((self.folder / "out/summary.md").read_text(), "shrink --compile-only ")
        baseline = self.write("known.csv", (results.folder / "baseline.csv").read_text())
        self.compile(*NAMES, "--in-order", "--baseline", baseline, env=env)
        results = self.compile(VICTIM, "--baseline", baseline, code=1)
        self.assertEqual(results.statuses, {VICTIM: "UnexpectedImprovement(Pass)"})
        self.assertIn("may still fail when it is executed", results.cases[VICTIM]["reason"])

    def test_a_build_does_not_mend_a_wrong_result(self):
        self.compile(VICTIM, "--baseline", self.write("known.csv", f"{VICTIM},Fail\n"))

    def test_its_results_never_count_as_executed(self):
        results = self.compile(VICTIM, "--suite", "smoke", "repack.word.4w-4c.1x*", out="built")
        self.assertEqual(results.json["conformance"]["verdict"], "none")
        self.assertEqual(results.json["gate"]["scope"]["ops"], [])
        self.assertFalse(any(case.get("must_pass") for case in results.cases.values()))
        self.qconform("report", "built", "--out", "again")
        self.assertEqual(self.results("again").json["conformance"]["verdict"], "none")
        self.assertIn("Nothing was executed", (self.folder / "again/summary.md").read_text())

        self.run_cases(VICTIM, out="ran", env=layer())
        self.compile(VICTIM, out="built")
        for words in [("diff", "built", "ran"), ("diff", "ran", "built"),
                      ("run", VICTIM, "--against", "built"), ("report", "built", "ran"),
                      ("compile", VICTIM, "--against", "ran"),
                      ("report", "built", "--against", "ran")]:
            self.assert_refused(words, "pipelines", env=layer())
        self.assert_refused(["run", VICTIM, "--out", "built", "--resume"], "another command",
                            env=layer())
        self.assert_refused(["diff", "ran", "ran", "--max-growth", 1], "`qconform compile`")

    def test_a_run_that_writes_nothing_is_red_and_suggests_compile(self):
        done = self.qconform("run", *NAMES, code=1,
                             env=layer(FAULT_CALL="vkCmdDispatch", FAULT_ACTION="error"))
        self.assertIn("test its compiler with `qconform compile`", done.stdout)
        done = self.qconform("run", *NAMES, code=1, env=fault("error", "vkWaitForFences"))
        self.assertNotIn("qconform compile", done.stdout)

    def test_shrink_and_fuzz_need_no_execution(self):
        idle = layer(FAULT_CALL="vkCmdDispatch", FAULT_ACTION="error")
        self.assert_refused(["shrink", VICTIM, "--compile-only"], "does not fail here", env=idle)
        done = self.qconform("shrink", VICTIM, "--compile-only", env=fault("crash"))
        self.assertRegex(done.stdout.splitlines()[-1], r"^repack\.word\.4c-4w\.(1x)*1$")
        search = "fuzz", "repack.*", "--seconds", 0.5, "--jobs", 1, "--out", "out"
        self.qconform(*search, "--compile-only", env=idle)
        self.assertTrue(self.results().json["compile_only"])
        self.assert_refused([*search, "--resume"], "another command", env=idle)

    def test_a_backend_without_compile_is_refused(self):
        backend = support.BUILD / "tests/harness/libscripted_backend.so"
        self.assert_refused(["compile", "--suite", "smoke", "--backend", backend], "no `compile`")

    def test_devices_lists_sizes_and_heaps(self):
        env = layer(IMITATE_HEAP=3 << 30, VK_DRIVER_FILES=support.driver("LAVAPIPE_26"))
        (device,) = json.loads(self.qconform("devices", "--json", env=env).stdout)
        self.assertEqual(device["heaps"], [{"bytes": 3 << 30, "device_local": True}])
        self.assertEqual(device["subgroup_size"], {"default": 8, "min": 8, "max": 8})
        self.assertRegex(self.qconform("devices", env=env).stdout,
                         r"heaps +3072 MiB, device-local\n +dot .*\n(.*\n)* +matrices +matrix8x8x8")
