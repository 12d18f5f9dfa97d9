"""Kernels that compute as they declare pass, and their cases work in the other commands."""

import json
import os

import numpy
import support

PLUGIN = ("--backend", os.environ["PLUGIN"])
FACETS = {"activations": {"int8", "uint8", "uint8 input", "uint8 output", "symmetric"},
          "weights": {"int8", "uint8", "symmetric"},
          "weight_zero_points": {"none", "tensor", "channel"},
          "weight_scales": {"tensor", "channel"},
          "bias_type": {"f32", "int32"},
          "float_output": {"no", "f32", "f16"},
          "clamp": {"no", "yes"},
          "broadcast": {"no", "yes"},
          "rounding": {"after the zero point", "fixed point, once", "fixed point, twice"}}


class SchemesTest(support.TestCase):
    def dump(self, name):
        self.qconform("dump", *PLUGIN, name, "--out", "dump")
        arrays = {path.stem: numpy.load(path) for path in (self.folder / "dump").glob("*.npy")}
        return arrays, json.loads((self.folder / "dump/case.json").read_text())

    def test_smoke_has_every_scheme_and_passes(self):
        results = self.run_cases(*PLUGIN, "--suite", "smoke", env={"KERNELS": "ok-"})
        self.assertEqual(set(results.statuses.values()), {"Pass"})
        for key, values in FACETS.items():
            seen = {case["facets"].get(key) for case in results.cases.values()}
            self.assertEqual(seen - {None}, values)

    def test_a_dump_has_all_that_the_formula_needs(self):
        arrays, case = self.dump("conv.ok-all.nchw-nchw.mb1ic9ih6oc5kh1.u8.u8w.wzps.i32bias.clamp")
        self.assertEqual({arrays[key].dtype for key in ("input", "weights", "actual")},
                         {numpy.dtype("uint8")})
        weights = arrays["weights"][:, :, 0, 0] - arrays["weight_zero_points"][:, None]
        inputs = arrays["input"][0].reshape(9, -1).astype(int) - case["input_zero_point"]
        factors = arrays["weight_scales"].astype(float) * case["input_scale"] / case["output_scale"]
        steps = numpy.rint((weights @ inputs + arrays["bias"][:, None]) * factors[:, None])
        codes = steps + case["output_zero_point"]
        self.assertLess(codes.min(), case["output_min"])
        self.assertGreater(codes.max(), case["output_max"])
        self.assertEqual(codes.clip(case["output_min"], case["output_max"]).ravel().tolist(),
                         arrays["expected_lo"].ravel().tolist())

    def test_symmetric_data_reaches_127_and_never_128(self):
        arrays, _ = self.dump("conv.ok-all.nchw-nchw.ic9ih9oc9kh3.sym.symw.runs")
        for key in ("input", "weights", "expected_lo"):
            self.assertEqual((arrays[key].min(), arrays[key].max()), (-127, 127))

    def test_the_deepest_conv_comes_close_to_overflow(self):
        arrays, case = self.dump("conv.ok-all.nchw-nchw.mb1ic33025ih1oc2kh1.u8.u8w.wzp.nobias.peak")
        inputs = arrays["input"].ravel().astype(int) - case["input_zero_point"]
        weights = arrays["weights"][0].ravel().astype(int) - case["weight_zero_point"]
        self.assertTrue(0.98 * 2**31 < abs(weights @ inputs) < 2**31)

    def test_a_failure_names_the_rounding_that_explains_it(self):
        causes = {"conv.no-early-for-late.nchw-nchw.ic9ih9oc9kh3.u8.exact.zo127": "the zero point",
                  "conv.no-twice-for-once.nchw-nchw.ic9ih9oc9kh3.i32bias.halves": "rounds twice",
                  "conv.no-once-for-twice.nchw-nchw.ic9ih9oc9kh3.i32bias.halves": "rounds once",
                  "conv.no-once-for-twice.nchw-nchw.mb1ic12ih11oc11kh4.i32bias.threshold": "as ruy",
                  "conv.no-30-bits-for-31.nchw-nchw.ic9ih9oc99kh3.i32bias.threshold": "precision"}
        for name, cause in causes.items():
            (case,) = self.run_cases(*PLUGIN, name, code=1).cases.values()
            self.assertIn(cause, json.dumps(case["mismatch"]["patterns"]))

    def test_shrinking_keeps_only_the_scheme_that_shows_the_fault(self):
        name = "conv.no-first-zero-point.nchw-nchw.mb2ic9ih9oc9kh3.u8.u8w.wzps.onescale.clamp.zi200"
        smallest = self.qconform("shrink", *PLUGIN, name, "--out", "out").stdout.split()[-1]
        self.assertIn("wzps", smallest.split("."))
        self.assertNotIn("clamp", smallest.split("."))
        self.assertRegex(smallest, r"mb1ic1ih1oc2kh1")
