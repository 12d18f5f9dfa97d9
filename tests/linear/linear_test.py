"""Legal ways to compute the matrix ops pass, slips fail, and their cases work in each command."""

import collections
import itertools
import json
import os
import re

import numpy
import support

PLUGIN = ("--backend", os.environ["PLUGIN"])
LINEAR = "linear.ok-blocks.nchw-nchw."
FACETS = {"input_scaling": {"tensor", "row", "block", "f32", "f16"},
          "weights": {"int8", "uint8", "symmetric", "int4", "uint4"},
          "weight_zero_points": {"none", "tensor", "channel", "offset"},
          "weight_scales": {"tensor", "channel", "group"},
          "group_size": {"32", "64", "128", "256"},
          "partial_group": {"no", "yes"},
          "scale_type": {"f32", "f16"},
          "activation_scale_type": {"f32", "f16"},
          "signed_scales": {"no", "yes"},
          "nibble_order": {"low first", "high first"},
          "batched_weights": {"no", "yes"},
          "float_output": {"no", "f32", "f16"},
          "result": {"accumulators", "quantized", "floats"},
          "dynamic": {"no", "yes"},
          "rows": {"one", "several"}}


class LinearTest(support.TestCase):
    def dump(self, name, code=0):
        self.qconform("dump", *PLUGIN, name, "--out", "dump", code=code)
        arrays = {path.stem: numpy.load(path) for path in (self.folder / "dump").glob("*.npy")}
        return arrays, json.loads((self.folder / "dump/case.json").read_text())

    def shrink(self, name):
        return self.qconform("shrink", *PLUGIN, name, "--out", "out").stdout.split()[-1]

    def test_smoke_has_every_form_and_tells_legal_kernels_from_slips(self):
        results = self.run_cases(*PLUGIN, "--suite", "smoke", "--seed", 1, code=1)
        failures = collections.Counter()
        for case in results.cases.values():
            self.assertIn(case["status"], ("Pass", "Fail"))
            failures[case["facets"]["kernel"]] += case["status"] == "Fail"
        self.assertEqual(len(failures), 31)
        self.assertEqual({kernel: count for kernel, count in failures.items()
                          if (count > 0 if kernel.startswith("ok-") else count < 2)}, {})
        linears = [case["facets"] for name, case in results.cases.items() if LINEAR in name]
        for key, values in FACETS.items():
            self.assertEqual({facets[key] for facets in linears if key in facets}, values)

    def test_standard_has_every_pair_of_forms(self):
        names = self.names(*PLUGIN, "--suite", "standard", LINEAR + "*")
        found = {pair for name in names for pair in itertools.permutations(name.split(".")[4:], 2)}
        kinds = [("u4w", "i4w", "u8w"), ("wzp", "wzps", "offsets"), ("group32", "group256"),
                 ("f32in", "f16in", "rowscales", "blockscales"), ("f32out", "f16out"),
                 ("f16scales",), ("batched",), ("exact", "peak")]
        wanted = {pair for a, b in itertools.combinations(kinds, 2)
                  for pair in itertools.product(a, b)}
        self.assertEqual(wanted - found, set())

    def test_a_kernel_with_limits_gets_as_many_cases_within_them(self):
        unlimited, limited, vector = (
            self.names(*PLUGIN, "--suite", "smoke", f"linear.{kernel}.*")
            for kernel in ("half-sums", "ok-dequantized-up", "ok-expanded-down"))
        self.assertGreater(min(len(limited), len(vector)), 0.95 * len(unlimited))
        for name in limited:
            self.assertRegex(name, r"\.(nobias|acc)\b")
            group = re.search(r"group(\d+)", name)
            depth = int(re.search(r"\dk(\d+)", name)[1])
            self.assertEqual(depth % int(group[1] if group else 8), 0)
        for name in vector:
            self.assertRegex(name, r"m1n\d")

    def test_a_dump_has_all_that_the_formula_needs(self):
        arrays, case = self.dump(
            LINEAR + "mb2m3n5k71.u4w.hifirst.group64.offsets.blockscales.f32out.exact")
        self.assertEqual((case["weight_type"], case["nibble_order"]), ("u4", "high first"))
        k = numpy.arange(71)
        codes = arrays["weights"][:, k // 2] >> numpy.where(k % 2, 0, 4) & 15
        group, block = k // case["group_size"], k // case["block_size"]
        weights = codes * arrays["weight_scales"][:, group] + arrays["weight_offsets"][:, group]
        inputs = ((arrays["input"] - arrays["input_zero_points"][..., block])
                  * arrays["input_scales"][..., block])
        for end in "expected_lo", "expected_hi":
            self.assertEqual((inputs @ weights.T + arrays["bias"]).tolist(), arrays[end].tolist())

    def test_hostile_rows_hold_zeros_one_sign_and_an_outlier(self):
        arrays, _ = self.dump("dynquant.ok-dividing.nchw-nchw.8x50.rows")
        rows = arrays["input"][0, 0]
        sizes = numpy.sort(abs(rows))
        self.assertTrue((rows == 0).all(1).any())
        self.assertTrue((rows > 0).all(1).any() and (rows < 0).all(1).any())
        self.assertTrue(((sizes[:, -1] > 90 * sizes[:, -2]) & (sizes[:, 0] > 0)).any())
        self.assertEqual(arrays["output_scales"].shape, (1, 1, 8, 1))

    def test_a_failure_names_the_step_or_the_rows(self):
        causes = {"dynquant.one-more-level.nchw-nchw.4x40": "1 of 3, the choice of scales",
                  "dynquant.truncation.nchw-nchw.4x40": "3 of 3, the dynquant",
                  "linear.no-depth-tail.nchw-nchw.m4n4k9.f32out.rowscales.dynamic": "the linear",
                  "linear.first-rows-scale.nchw-nchw.m5n9k8.f32out.rowscales": "past the first row"}
        results = self.run_cases(*PLUGIN, *causes, code=1)
        for name, cause in causes.items():
            self.assertIn(cause, json.dumps(results.cases[name]["mismatch"]["patterns"]))

    def test_a_group_names_the_wrong_output_of_a_dynquant(self):
        names = [f"dynquant.one-more-level.nchw-nchw.{rows}x40" for rows in (3, 4)]
        (group,) = self.run_cases(*PLUGIN, *names, code=1).json["groups"]
        self.assertIn("the dynquant, in its output_scales.", json.dumps(group))

    def test_a_dynamic_linear_gets_a_dynquant_that_reads_its_type(self):
        name = LINEAR + "m2n3k40.f32out.rowscales.f16.dynamic"
        results = self.run_cases(*PLUGIN, name, env={"KERNELS": "ok-blocks,ok-inverse"})
        self.assertEqual(results.cases[name]["status"], "Pass")

    def test_shrinking_keeps_only_what_the_fault_needs(self):
        options = "u4w.hifirst.wzps.group128.f16scales.blockscales.f16out.dynamic.relu"
        self.assertEqual(self.shrink(f"linear.first-groups-scale.nchw-nchw.mb2m7n9k300.{options}"),
                         "linear.first-groups-scale.nchw-nchw.m1n1k33.f32out.group32.nobias.zi0")

    def test_shrinking_goes_on_with_a_wrong_dynquant_alone(self):
        name = "linear.first-groups-scale.nchw-nchw.m7n9k70.rowscales.f32out.dynamic"
        smallest = self.qconform("shrink", *PLUGIN, name, "--out", "out",
                                 env={"KERNELS": "first-groups-scale,one-more-level"})
        self.assertEqual(smallest.stdout.split()[-1], "dynquant.one-more-level.nchw-nchw.1x1x1x1")

    def test_explain_names_a_partial_group(self):
        results = self.run_cases(
            *PLUGIN, "linear.last-groups-scale.nchw-nchw.m5n9k70.u4w.group32.f32in.f32out",
            "--explain", env={"KERNELS": "last-groups-scale"}, code=1)
        (group,) = results.json["groups"]
        self.assertTrue(group["checked"])
        self.assertIn("the group count of a row is at least 2", group["title"])

    def test_a_name_that_contradicts_itself_is_refused_with_the_cause(self):
        causes = {"m1n1": "k is missing",
                  "m1n1k1m2": "m is given twice",
                  "m1n0k1": "n needs a number",
                  "ic3ih3oc3kh1": "expected mb, m, n or k",
                  "m1n1k65794": "could overflow int32",
                  "m1n1k1.u4w": "needs f32out or f16out",
                  "m1n1k1.hifirst": "goes with i4w or u4w",
                  "m1n1k1.f32out.group48": "a multiple of 32 up to 256",
                  "m1n1k1.f32out.group32.onescale": "exclude each other",
                  "m1n1k1.f32out.f32in.u8": '"u8" and "f32in" exclude each other',
                  "m1n1k1.f32out.u4w.i32bias": '"i32bias" and "u4w" exclude each other',
                  "m1n1k1.f32out.dynamic": "needs rowscales or blockscales",
                  "m1n1k1.f32out.rowscales.zi3": "one scale",
                  "m1n1k1.from1x1x1x2": "only the batch and the rows"}
        for rest, cause in causes.items():
            self.assert_refused(["run", *PLUGIN, LINEAR + rest], cause)
