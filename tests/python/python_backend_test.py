"""--backend FILE.py."""

import json
import sys
import textwrap

import python_support
import support

# It reads and writes every layout through `array` alone.
REPACK = '''
import os, sys, time
import numpy
import qconform

LAYOUTS = ["nchw", "nhwc", "4w", "4c", "4c1w", "4w4c", "4h4w", "texels"]


def places(tensor):
    n, c, h, w = numpy.indices((tensor.n, tensor.c, tensor.h, tensor.w))
    return {"nchw": (n, c, h, w)[4 - tensor.rank:], "nhwc": (n, h, w, c), "4w": (n, c, h, w),
            "4c": (n, h, w, c), "4c1w": (n, h, c // 4, w, c % 4),
            "4w4c": (n, h, w // 4, c // 4, w % 4, c % 4),
            "4h4w": (n, c, h // 4, w // 4, h % 4, w % 4),
            "texels": (n, c // 4, h, w, c % 4)}[tensor.layout]


class Repack:
    name, version = "numpy", "7"
    kernels = [qconform.Kernel(name="any", op="repack", input_layouts=LAYOUTS,
                               output_layouts=LAYOUTS, user=object())]

    def execute(self, problem):
        (stage,) = problem.stages
        assert stage.kernel is self.kernels[0] and stage.input is problem.tensors[0]
        stage.output.array[places(stage.output)] = stage.input.array[places(stage.input)]


class Backend(Repack):
'''
CASE = "repack.any.4c-4w.2x3x5x%d"


class PythonBackendTest(python_support.TestCase):
    def backend(self, body="pass"):
        self.write("my backend.py", REPACK + textwrap.indent(textwrap.dedent(body), "    "))
        return "--backend", "my backend.py"

    def by_width(self, actions, *options, code=1):
        """The records of cases whose execute also does one of the actions each, and of one more."""
        backend = self.backend(f"""
            def execute(self, problem):
                super().execute(problem)
                stage = problem.stages[0]
                self.act(stage, {[*actions, "pass"]!r}[stage.input.w - 1])

            def act(self, stage, action):
                exec(action)
            """)
        names = [CASE % (index + 1) for index in range(len(actions) + 1)]
        cases = self.run_cases(*backend, *names, "--in-order", *options, code=code).cases
        self.assertEqual(cases[names[-1]]["status"], "Pass")
        return [cases[name] for name in names[:-1]]

    def test_arrays_have_the_shape_of_every_layout(self):
        layouts = "nchw nhwc 4w 4c 4c1w 4w4c 4h4w texels".split()
        names = [f"repack.any.{first}-{second}.{shape}" for first in layouts for second in layouts
                 for shape in ("2x5x6x7", "9x3")]
        results = self.run_cases(*self.backend(), *names, "--repeat", "2", "--jobs", "1")
        self.assertEqual(results.named("Pass"), sorted(names))
        self.assertEqual(results.json["device"]["name"], "numpy")

    def test_an_exception_fails_its_case_alone_and_keeps_its_traceback(self):
        divided, left = self.by_width(["1 / 0", "sys.exit(0)"])
        self.assertEqual((divided["status"], left["status"]), ("Fail", "Fail"))
        self.assertRegex(divided["reason"], r"ZeroDivisionError: .*my backend.py:\d+ in execute")
        self.assertRegex(divided["output"], r"(?s)^Traceback.*in execute.*in act.*ZeroDivision")
        self.assertNotIn("<qconform", divided["output"])
        self.assertIn("SystemExit", left["reason"])

    def test_common_slips_are_named(self):
        replaced, bare = self.by_width(["stage.output.array = stage.output.array + 0",
                                        "raise qconform.Outcome('bare')"])
        self.assertIn("array[...] = result", replaced["reason"])
        self.assertEqual((bare["status"], bare["reason"]), ("Fail", "bare"))
        self.assertEqual(self.by_width(["stage.output.array += 0"], code=0)[0]["status"], "Pass")
        cases = self.run_cases(*self.backend("def takes(self, problem): pass"), CASE % 1,
                               code=1).cases
        self.assertIn("takes() returned None", cases[CASE % 1]["reason"])
        self.assert_refused(["run", *self.backend("def open(self, given): return self"), CASE % 1],
                            "open() gave Backend", "qconform.Device")

    def test_an_exception_in_release_is_a_crash_of_its_case_alone(self):
        backend = self.backend("def release(self, problem): 1 / (problem.tensors[0].w - 1)")
        cases = self.run_cases(*backend, CASE % 1, CASE % 2, "--in-order", code=1).cases
        self.assertEqual([(case["status"], case.get("phase")) for case in cases.values()],
                         [("Crash", "release"), ("Pass", None)])
        self.assertRegex(cases[CASE % 1]["output"], r"(?s)^Traceback.*in release.*ZeroDivision")

    def test_every_quantized_output_has_its_bounds(self):
        backend = self.backend("""
            kernels = [qconform.Kernel(name="k", op="conv", input_layouts="nchw",
                                       output_layouts="nchw", schemes=["uint8", "symmetric"])]

            def execute(self, problem):
                (stage,) = problem.stages
                raise qconform.Invalid(f"{stage.output_min} {stage.output_max}")
            """)
        bounds = {"conv.k.nchw-nchw.mb1ic2ih2oc2kh1" + options: expected for options, expected in {
            "": "-128 127", ".u8": "0 255", ".sym": "-127 127", ".relu.zo-5": "-5 127",
            ".sym.relu.zo-128": "-127 127", ".u8.relu.zo9": "9 255"}.items()}
        cases = self.run_cases(*backend, *bounds, "--no-fork", code=1).cases
        self.assertEqual({name: case["reason"] for name, case in cases.items()}, bounds)

    def test_outcomes_are_exceptions(self):
        names = "MissingFeature PastLimit Declined NotBuilt Invalid Unable DeviceError".split()
        cases = self.by_width([f"raise qconform.{name}('because')" for name in names])
        self.assertEqual([(case["status"], case.get("skip_kind")) for case in cases],
                         [("Skip", "feature"), ("Skip", "limit"), ("Skip", "declined"),
                          ("Skip", "not built"), ("Fail", None), ("Fail", None), ("Crash", None)])
        self.assertTrue(all("because" in case["reason"] for case in cases))

    def test_a_crash_a_hang_and_a_lack_of_memory_are_told_apart(self):
        crashed, hung, starved = self.by_width(
            ["os.kill(os.getpid(), 11)", "time.sleep(1000)", "raise MemoryError"], "--timeout", "1")
        self.assertEqual([case["status"] for case in (crashed, hung, starved)],
                         ["Crash", "Timeout", "Missing"])
        self.assertIn("signal 11", crashed["reason"])
        self.assertIn("in act", crashed["output"])

    def test_stray_writes_come_back(self):
        cases = self.by_width(["stage.output.guarded[-1] ^= 1", "stage.input.data[0] ^= 1",
                               "stage.output.array[0, 0, 0, 0] ^= 1"])
        for case, words in zip(cases, ("past the output", "input", "1 of")):
            self.assertEqual(case["status"], "Fail")
            self.assertIn(words, case["reason"])

    def test_devices_options_and_the_observer(self):
        backend = self.backend("""
            def list_devices(self):
                return [qconform.Device(name=name, features=["wide"]) for name in ("one", "two")]

            def open(self, parameters):
                if parameters.options != {"mode": "a=b"}:
                    raise qconform.Refused("it needs a mode")
                self.observer, self.index = parameters.observer, parameters.device_index

            def prepare(self, problem):
                self.observer.uses_features(["wide"])
                self.observer.enter("compiling")
                if problem.stages[0].input.w == 2:
                    os.abort()
                self.observer.leave()
                return problem

            def chosen_kernel(self, prepared):
                return f"kernel-{self.index}"

            def close(self):
                open("closed", "w").close()
            """)
        self.assert_refused(["run", *backend, CASE % 1, "--device", "two"], "it needs a mode")
        cases = self.run_cases(*backend, CASE % 1, CASE % 2, CASE % 3, "--device", "two",
                               "--in-order", "--backend-option", "mode=a=b", code=1).cases
        self.assertEqual(cases[CASE % 1]["chosen_kernel"], "kernel-1")
        self.assertIn("compiling", json.dumps(cases[CASE % 2]))
        self.assertTrue((self.folder / "closed").exists())

    def test_bench_takes_its_clock_and_shrink_its_reproducer(self):
        backend = self.backend("""
            def execute(self, problem):
                super().execute(problem)
                problem.stages[0].output.array[:, :, :, 4:] ^= 1

            def time(self, prepared, runs):
                return runs / 4096

            def export_job(self, problem, expectations, folder):
                super().execute(problem)
                (wanted,) = [each for each in expectations if each.tensor.role == "output"]
                right = wanted.tensor.guarded.view("int8")
                assert ((wanted.lowest <= right) & (right <= wanted.highest)).all()
                assert (wanted.lowest == wanted.highest).any()
                os.makedirs(folder, exist_ok=True)
                with open(folder + "/repro.c", "w") as file:
                    file.write(problem.name)
            """)
        self.qconform("bench", *backend, CASE % 1, "--samples", "3", "--out", "out")
        self.assertEqual(self.results().cases[CASE % 1]["timing"]["clock"], "device")
        self.qconform("shrink", *backend, CASE % 9, "--out", "small")
        self.assertEqual((self.folder / "small/repro.c").read_text(), "repack.any.4c-4w.1x1x1x5")

    def test_cases_are_redrawn_for_what_it_takes_and_an_exception_there_hides_none(self):
        backend = self.backend("""
            def takes(self, problem):
                tensor = problem.stages[0].input
                return 1 / (tensor.w - 6) and tensor.c % 2 == 0
            """)
        names = self.names(*backend, "--suite", "smoke", "*.4c-*x*x*x*")
        sizes = [name.split(".")[3].split("x") for name in names]
        self.assertEqual({int(c) % 2 for _, c, _, w in sizes if w != "6"}, {0})
        cases = self.run_cases(*backend, CASE % 5, CASE % 6, code=1).cases
        self.assertEqual(cases[CASE % 5]["skip_kind"], "declined")
        self.assertIn("ZeroDivisionError", cases[CASE % 6]["reason"])

    def test_resizing_gives_new_arrays(self):
        backend = self.backend("""
            kernels = [qconform.Kernel(**vars(Repack.kernels[0]), flags="resizes")]

            def resize(self, prepared, problem):
                assert problem.tensors[0].array.size <= 4 * 8 * 8 * 8
                return problem if problem.tensors[0].w != 3 else None
            """)
        good, stale = (CASE % width + ".from4x8x8x8" for width in (2, 3))
        self.assertEqual(self.run_cases(*backend, good, stale, code=1).statuses,
                         {good: "Pass", stale: "Fail"})

    def test_the_examples_of_the_manual_pass(self):
        page = (support.SOURCE / "docs/python.md").read_text()
        first, second = page.split("```python")[1:]
        for example in first, second:
            self.write("mine.py", example.split("```")[0])
            results = self.run_cases("--backend", "mine.py", "--suite", "smoke", "--jobs", "1")
            self.assertEqual(set(results.statuses.values()), {"Pass"})

    def test_it_runs_without_workers(self):
        self.assertEqual(self.run_cases(*self.backend(), CASE % 1, "--no-fork").statuses,
                         {CASE % 1: "Pass"})

    def test_a_bad_file_is_refused_with_its_cause(self):
        kernel = "kernels = [qconform.Kernel(name='k', op='add', %s)]"
        for body, causes in (("def (", ["SyntaxError", "line"]),
                             ("import absent", ["'absent'", "backend.py:", sys.executable]),
                             (kernel % "tie='away'", ["kernel 0", "tie: ", " ties "]),
                             (kernel % "ties='up'", ['"up" is none of', "upward"]),
                             (kernel % "tile_width=-1", ["tile_width", "whole number"]),
                             (kernel % "group_sizes=[32, 48]", ["group_sizes", "multiple of 32"]),
                             (kernel % "group_sizes=1 << 2", ["group_sizes", "as in [32, 128]"]),
                             (kernel % "", ["input_layouts"]),
                             ("kernels = ['add']", ["qconform.Kernel"])):
            self.assert_refused(["list", *self.backend(body)], "my backend.py", *causes)
        self.write("empty.py", "")
        self.assert_refused(["list", "--backend", "empty.py"], "no class Backend")
        self.assert_refused(["list", "--backend", "absent.py"], "absent.py", "No such file")
        self.assert_refused(["run", *self.backend(), CASE % 1, "--backend-option", "a=1"], "a=1")

    def test_without_python_only_this_is_missing(self):
        bare = {"PATH": self.folder, "QCONFORM_PYTHON": None}
        self.assert_refused(["list", *self.backend()], "needs Python", "QCONFORM_PYTHON", env=bare)
        self.assertTrue(self.names("--suite", "smoke@1", "add.*", env=bare))
        wrapper = self.write("python", f'#!/bin/sh\nexec {sys.executable} -S "$@"\n')
        wrapper.chmod(0o755)
        self.assert_refused(["list", *self.backend()], "numpy", env={"QCONFORM_PYTHON": wrapper})

    def test_files_in_the_present_folder_are_not_taken_for_modules(self):
        self.write("work/json.py", "raise RuntimeError")
        self.backend()
        self.assertEqual(self.names("--backend", "../my backend.py", CASE % 1,
                                    cwd=self.folder / "work"), [CASE % 1])
