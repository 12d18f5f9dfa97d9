"""The backends that were written for interface 2, in C and in Python, get all that it promised."""

import hashlib
import json
import os
import shutil
import sys

import support

FROZEN = support.SOURCE / "tests/plugins/frozen_v2"
PLUGIN = ("--backend", os.environ["PLUGIN"])
PYTHON = ("--backend", FROZEN / "backend.py")
LINEAR = "linear.loops.nchw-nchw.m3n5k64.f32out.u4w.group32.rowscales.nobias"
PACK4 = "pack4.loops.nchw-nchw.2x9.i4w.hifirst"
QUANTIZE = "quantize.numpy.nchw-nchw.9"


def values(results, key):
    return {case["facets"].get(key) for case in results.cases.values()}


class FrozenPluginTest(support.TestCase):
    def test_it_is_still_frozen(self):
        text = b"".join((FROZEN / name).read_bytes()
                        for name in ("plugin.c", "qconform/backend.h", "backend.py"))
        self.assertEqual(hashlib.sha256(text).hexdigest()[:16], "c27fc83e5c313245",
                         "mend the program, never the frozen plug-in")

    def test_smoke_keeps_to_its_limits_and_passes(self):
        results = self.run_cases(*PLUGIN, "--suite", "smoke@2")
        self.assertEqual(set(results.statuses.values()), {"Pass"})
        self.assertEqual(values(results, "op"),
                         {"conv", "chain", "deconv", "linear", "dynquant", "pack4"})
        self.assertLessEqual({"once", "twice"}, values(results, "resized"))
        options = {word for name in results.cases for word in name.split(".")}
        self.assertLessEqual({"u8", "u8w", "wzp", "wzps", "clamp", "group32", "group96", "offsets",
                              "hifirst", "signedscales", "dynamic"}, options)
        self.assertNotIn("group64", options)
        limits = results.json["limits"]
        self.assertTrue(limits["asked"])
        self.assertEqual(limits["kernels"]["conv.loops"]["stated"]["most_taps"], 5)
        device = results.json["device"]
        self.assertEqual((device["subgroup_size"], device["heaps"][1]["bytes"]),
                         ({"default": 8, "min": 4, "max": 16}, 2 ** 20))
        self.assertEqual(results.json["gate"]["scope"]["features_not_covered"], ["unused"])

    def test_what_takes_refuses_is_skipped_with_its_reason(self):
        wide = "conv.loops.nchw-nchw.mb1ic1ih1iw300oc4kh1kw1.i32bias"
        results = self.run_cases(*PLUGIN, wide, PACK4)
        (skipped,) = results.named("Skip")
        self.assertIn("at most 256 wide", results.cases[skipped]["reason"])

    def test_its_bugs_fail(self):
        for bug, failing in ("groups", LINEAR), ("unable", PACK4):
            results = self.run_cases(*PLUGIN, LINEAR, PACK4, "--backend-option", f"bug={bug}",
                                     code=1)
            self.assertEqual(results.statuses, {LINEAR: "Pass", PACK4: "Pass", failing: "Fail"})
        self.assertIn("no loop for pack4", results.cases[PACK4]["reason"])

    def test_compile_gives_a_kernel_the_zero_point_that_it_needs(self):
        self.qconform("compile", *PLUGIN, "--suite", "smoke@2", "deconv.*", "--out", "out")
        self.assertEqual(set(self.results().statuses.values()), {"Pass"})

    def test_its_source_compiles_pipelines_with_the_present_header(self):
        shutil.copy(FROZEN / "plugin.c", self.folder)
        self.command("cc", "-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-shared",
                     "-fPIC", "-I", support.SOURCE / "include", "plugin.c", "-o", "new.so", "-lm")
        for library in PLUGIN[1], "./new.so":
            self.qconform("compile", "--backend", library, PACK4, "--out", "out")
            (pipeline,) = self.results().json["pipelines"]
            self.assertEqual((pipeline["name"], pipeline["statistics"], pipeline["instructions"]),
                             ("op15", {"Instructions": 115}, ["v_dot4_i32_i8"]))


class FrozenPythonTest(support.TestCase):
    def setUp(self):
        super().setUp()
        os.environ.update(QCONFORM_PYTHON=sys.executable, OPENBLAS_NUM_THREADS="1")

    def test_smoke_passes(self):
        results = self.run_cases(*PYTHON, "--suite", "smoke@2", "--jobs", 1, "--trace", "trace")
        self.assertEqual(set(results.statuses.values()), {"Pass"})
        self.assertEqual(values(results, "op"), {"quantize", "dynquant", "linear"})
        self.assertIn("twice", values(results, "resized"))
        self.assertTrue(any(".dynamic" in name for name in results.cases))
        self.assertIn("frozen span", (self.folder / "trace").read_text())

    def test_bench_reads_its_clock(self):
        self.qconform("bench", *PYTHON, QUANTIZE, "--samples", 1, "--out", "out")
        (case,) = json.loads((self.folder / "out/bench.json").read_text())["devices"][0]["cases"]
        self.assertEqual((case["median_seconds"], case["chosen_kernel"]), (0.25, "the-only-one"))

    def test_its_exceptions_give_their_statuses(self):
        for raised, status, code in ("PastLimit", "Skip", 2), ("Unable", "Fail", 1):
            results = self.run_cases(*PYTHON, QUANTIZE, "--backend-option", f"raises={raised}",
                                     code=code)
            self.assertEqual(results.statuses, {QUANTIZE: status})
