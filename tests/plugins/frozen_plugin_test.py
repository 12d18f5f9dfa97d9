"""A plug-in built against the first interface gets all that the built-in kernels get."""

import hashlib
import itertools
import json
import os
import shutil

import support

PLUGIN = ("--backend", os.environ["PLUGIN"])
FROZEN = support.SOURCE / "tests/plugins/frozen_v1"
BUG = ("--backend-option", "bug=padding")
PLAIN = "conv.loops.nhwc-nchw.mb1ic5ih6oc7kh3"
PADDED = "conv.loops.nhwc-nhwc.mb2ic5ih9oc7kh3ph1.zi100"
GROUPED = "conv.loops.nchw-nhwc.g2mb1ic6ih6oc4kh3"
CASES = (PLAIN, PADDED, GROUPED, "--jobs", "1")


class FrozenPluginTest(support.TestCase):
    def test_it_is_still_frozen(self):
        text = (FROZEN / "plugin.c").read_bytes() + (FROZEN / "qconform/backend.h").read_bytes()
        self.assertEqual(hashlib.sha256(text).hexdigest()[:16], "bc6fb3a8ef29efb2",
                         "mend the program, never the frozen plug-in")

    def test_smoke_is_generated_from_its_catalogue_and_passes(self):
        results = self.run_cases(*PLUGIN, "--suite", "smoke", "--require-feature", "loops")
        self.assertEqual(set(results.statuses.values()), {"Pass"})
        facets = [case["facets"] for case in results.cases.values()]
        for side in ("input_layout", "output_layout"):
            self.assertEqual({(each["op"], each[side]) for each in facets},
                             set(itertools.product(("conv", "add"), ("nchw", "nhwc"))))
        self.assertFalse({"extreme", "infinite"} & {each["data"] for each in facets})
        self.assertEqual(results.json["backend"], {"name": "frozen", "version": "1"})
        self.assertEqual(results.json["spirv_hash"], "f0f1")
        self.assertEqual((results.json["min_ran"], results.json["limits"]), (0, None))

    def test_its_source_works_as_cxx_with_the_present_header(self):
        shutil.copy(FROZEN / "plugin.c", self.folder / "plugin.cpp")
        # Structs grow by appended members, which an earlier source leaves zero.
        self.command("c++", "-std=c++11", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-shared",
                     "-Wno-missing-field-initializers",
                     "-fPIC", "-fvisibility=hidden", "-I", support.SOURCE / "include",
                     "plugin.cpp", "-o", "cxx.so")
        self.assertEqual(len(self.run_cases("--backend", "./cxx.so", *CASES).named("Pass")), 3)

    def test_a_bug_is_reported_and_a_baseline_expects_it(self):
        results = self.run_cases(*PLUGIN, *BUG, *CASES, code=1)
        self.assertEqual(results.named("Fail"), [PADDED])
        self.assertEqual(results.cases[PADDED]["mismatch"]["patterns"][0]["id"], "border")
        for name in ("index.html", "summary.md", "frozen/junit.xml"):
            self.assertIn(PADDED.split(".")[3], (self.folder / "out" / name).read_text(), name)

        baseline = ("--baseline", results.folder / "baseline.csv")
        known = self.run_cases(*PLUGIN, *BUG, *CASES, *baseline, out="known")
        self.assertEqual(known.named("ExpectedFail"), [PADDED])
        mended = self.run_cases(*PLUGIN, *CASES, *baseline, out="mended", code=1)
        self.assertEqual(mended.named("UnexpectedImprovement(Pass)"), [PADDED])

    def test_a_pass_that_is_now_declined_is_a_loss(self):
        self.run_cases(*PLUGIN, *CASES, out="old")
        new = self.run_cases(*PLUGIN, *CASES, "--backend-option", "decline=groups", out="new")
        self.assertEqual(new.cases[GROUPED]["skip_kind"], "declined")
        self.assertIn(f"{GROUPED}: Pass -> Skip: groups were switched off",
                      self.qconform("diff", "old", "new", code=1).stdout)
        self.qconform("diff", "new", "old")

    def test_shrink_works_without_a_reproducer(self):
        done = self.qconform("shrink", PADDED, *PLUGIN, *BUG, "--out", "small")
        smallest = self.run_cases(*PLUGIN, *BUG, done.stdout.split()[-1], code=1)
        (case,) = smallest.cases.values()
        self.assertLessEqual(case["mismatch"]["elements"], 4)
        self.assertFalse((self.folder / "small/repro.c").exists())

    def test_bench_and_trace_use_its_optional_calls(self):
        self.qconform("bench", *PLUGIN, PLAIN, "--out", "out", "--trace", "trace.json")
        (case,) = json.loads((self.folder / "out/bench.json").read_text())["devices"][0]["cases"]
        self.assertEqual((case["median_seconds"], case["chosen_kernel"]), (0.25, "the-only-one"))
        trace = (self.folder / "trace.json").read_text()
        self.assertIn("frozen loops", trace)
        self.assertIn("frozen span", trace)
