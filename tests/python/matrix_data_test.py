"""--data for linear, dynquant, pack4 and deconv, on folders that are written by hand."""

import json
import shutil

import numpy

import python_support
import support

MATRICES = ("--backend", python_support.MATRICES, "--no-fork")
RANDOM = numpy.random.RandomState(0)
CODES = RANDOM.randint(0, 16, (6, 160))
# Small whole numbers and powers of two, so that each result has one answer.
LINEAR = {"input": RANDOM.randint(-9, 10, (2, 3, 160)),
          "input_scales": 2.0**RANDOM.randint(-2, 1, (2, 3, 1)),
          "weights": CODES[:, ::2] + 16 * CODES[:, 1::2],
          "weight_scales": RANDOM.randint(-4, 5, (6, 3)) / 4, "bias": numpy.arange(6)}
KEYS = {"op": "linear", "weight_type": "u4", "group_size": 64}
WEIGHTS = (CODES - 8) * LINEAR["weight_scales"].repeat(64, 1)[:, :160]
PRODUCT = LINEAR["input"] * LINEAR["input_scales"] @ WEIGHTS.T + LINEAR["bias"]


class MatrixDataTest(python_support.TestCase):
    def save(self, keys, **arrays):
        shutil.rmtree(self.folder / "data", ignore_errors=True)
        self.write("data/case.json", json.dumps(keys))
        for name, array in arrays.items():
            numpy.save(self.folder / f"data/{name}.npy", array)

    def dumped(self, *words, code=0):
        self.qconform("dump", *words, "--data", "data", "--out", "dump", code=code)
        return {path.stem: numpy.load(path) for path in self.folder.glob("dump/*.npy")}

    def declare(self, op, **kernels):
        """A backend that only lists, with a kernel for each set of declarations."""
        self.write("forms.py", f"""if True:
            import qconform

            class Backend:
                name, execute = "forms", None
                kernels = [qconform.Kernel(name=name, op="{op}", input_layouts="nchw",
                                           output_layouts="nchw", **declarations)
                           for name, declarations in {kernels}.items()]
            """)
        return "--data", "data", "--backend", "forms.py"

    def test_every_form_of_a_linear_has_the_same_product(self):
        self.save(KEYS, **LINEAR)
        needs = {"own": ["uint4_weights", "row_scales"],
                 "signed": ["int4_weights", "high_nibble_first", "block_scales", "symmetric"],
                 "shifted": ["uint4_weights", "row_scales", "uint8", "channel_zero_points",
                             "f16_scales", "batched_weights", "f16_activation_scales"],
                 "wide": ["row_scales"], "floats": ["uint4_weights", "f32_input"],
                 "offsets": ["uint4_weights", "row_scales", "weight_offsets"]}
        kernels = {name: {"required_schemes": ["f32_output", "weight_groups", *schemes],
                          "schemes": "signed_scales"}
                   for name, schemes in needs.items()}
        kernels["small"] = {**kernels["own"], "group_sizes": [32, 96]}
        kernels["large"] = {**kernels["own"], "group_sizes": [128]}
        kernels["positive"] = {**kernels["own"], "schemes": []}
        names = [name.split(".") for name in self.names(*self.declare("linear", **kernels))]
        self.assertEqual([name[1] for name in names], ["own", "signed", "shifted", "small"])
        self.assertIn("group32", names[-1])
        for name in names:
            with self.subTest(name[1]):
                arrays = self.dumped(".".join(["linear", "ok-blocks", *name[2:]]), *MATRICES)
                for end in ("expected_lo", "expected_hi"):
                    numpy.testing.assert_array_equal(arrays[end][:, 0], PRODUCT)

    def test_a_form_that_would_change_a_value_is_not_given(self):
        needy = self.declare("linear", needy={"required_schemes": [
            "f32_output", "weight_groups", "uint4_weights", "row_scales", "symmetric",
            "f16_scales"]})
        for arrays, cause in (({"input_zero_points": [[[1]] * 3] * 2}, "no zero points"),
                              ({"weight_scales": numpy.full((6, 3), 2049)}, "fp16 holds"),
                              ({"weight_scales": numpy.full((6, 3), 2**16)}, "fp16 holds")):
            self.save(KEYS, **{**LINEAR, **arrays})
            self.assert_refused(["list", *needy], cause)

    def test_pack4_and_dynquant_in_the_other_sign(self):
        self.save({"op": "pack4", "weight_type": "u4"}, input=[1, 15, 9])
        (name,) = self.names(*self.declare("pack4", packing={
            "required_schemes": ["int4_weights", "high_nibble_first"]}))
        arrays = self.dumped(name.replace("packing", "ok-packing"), *MATRICES)
        self.assertEqual(arrays["actual"].ravel().tolist(), [0x97, 0x10])
        self.save({"op": "dynquant"}, input=[-10, 0, 3, 245])
        (name,) = self.names(*self.declare("dynquant", dividing={"required_schemes": "uint8"},
                                           other={"required_schemes": "symmetric"}))
        arrays = self.dumped(name.replace("dividing", "ok-dividing"), *MATRICES)
        self.assertEqual(arrays["actual"].ravel().tolist(), [0, 10, 13, 255])

    def test_a_bad_folder_is_refused_with_its_file_and_cause(self):
        def changed(name, value):
            array = LINEAR[name].astype(numpy.float32)
            array.flat[1] = value
            return {name: array}

        for keys, arrays, cause in (
                ({"group_size": 48}, {}, "group_size must be a multiple of 32"),
                ({"group_size": 32}, {}, "weight_scales.npy: its shape is (6, 3)"),
                ({"block_size": 16}, {}, "block_size must be 32"),
                ({"weight_type": "int4"}, {}, 'weight_type must be one of "i4"'),
                ({"weight_type": "u8"}, {}, "4-bit weights need weight_type"),
                ({"nibble_order": "high"}, {}, '"high first"'),
                ({"output_type": "i8"}, {}, "f32 or f16"),
                ({"input_type": "u8"}, {"input": abs(LINEAR["input"])}, "input_zero_points.npy"),
                ({"weight_zero_point": 16}, {}, "from 0 to 15"),
                ({"weight_scale_type": "f16"}, changed("weight_scales", 0.1), "fp16"),
                ({"output_type": "f16"}, changed("bias", 70000), "65504"),
                ({}, {"weights": CODES}, "two weights in each byte"),
                ({}, {"weight_scales": LINEAR["weight_scales"].T}, "needs (6, 3)"),
                ({}, {"weight_zero_points": numpy.full((6, 3), 16)}, "[0, 0] is 16"),
                ({}, {"input_zero_points": numpy.full((2, 3), 128)}, "span -128 to 127"),
                ({}, {"weight_offsets": numpy.full((6, 3), numpy.inf)}, "offsets of 0"),
                ({}, changed("weight_scales", 1e-10), "2^-30"),
                ({}, changed("input_scales", 0), "input_scales.npy: element [0, 0, 1, 0] is 0")):
            self.save({**KEYS, **keys}, **{**LINEAR, **arrays})
            self.assert_refused(["list", "--data", "data"], cause)
        for keys, values, cause in (({"op": "pack4"}, [1], "weight_type"),
                                    ({"op": "pack4", "weight_type": "i4"}, [7, 8], "-8 to 7"),
                                    ({"op": "dynquant", "range": "sym"}, [1], '"symmetric"'),
                                    ({"op": "dynquant"}, [1, numpy.inf], "2^60"),
                                    ({"op": "dynquant", "activation_scale_type": "f16"}, [2**23],
                                     "2^22"),
                                    ({"op": "dynquant"}, [2.0**-61], "2^-60")):
            self.save(keys, input=values)
            self.assert_refused(["list", "--data", "data"], cause)

    def shrunk(self, glob, *options):
        (name,) = self.names("--data", "data", glob, *options[:2])
        return self.qconform("shrink", name, "--data", "data", *options).stdout.split()[-1]

    def test_shrink_cuts_a_linear_at_its_groups(self):
        self.save(KEYS, **LINEAR)
        small = self.shrunk("linear.last-groups-scale.*", *MATRICES)
        self.assertRegex(small, r"\.m1n1k6[5-9]\.")  # the fault needs a second group
        self.save(KEYS, **{**LINEAR, "input": LINEAR["input"] * (numpy.arange(160) == 141)})
        small = self.shrunk("linear.swapped-nibbles.*", *MATRICES)
        self.assertIn(".m1n1k1.", small)
        batch, _, k, output, _, row, _, _ = map(int, small.split("-")[-1].split("x"))
        self.assertEqual(k, 141)
        self.assertEqual(
            self.dumped(small, *MATRICES, code=1)["expected_lo"].item() - LINEAR["bias"][output],
            (LINEAR["input"] * LINEAR["input_scales"])[batch, row, k] * WEIGHTS[output, k])
        across = small.replace("k1.", "k2.").replace("x141x", "x127x")
        self.assert_refused(["list", across, "--data", "data", *MATRICES[:2]], "nor of a part")

    def test_a_deconv_runs_with_its_output_padding_and_shrinks_to_one_product(self):
        image, weights = RANDOM.randint(-9, 10, (2, 4, 5)), RANDOM.randint(-9, 10, (3, 2, 3, 2))
        keys = {"op": "deconv", "output_type": "i32", "groups": 1, "stride": [2, 3],
                "dilation": [1, 2], "padding": [1, 2, 0, 0], "output_padding": [1, 2],
                "input_scale": 1, "input_zero_point": 0}
        self.save(keys, input=image, weights=weights.swapaxes(0, 1), weight_scales=[1] * 3)
        self.assert_refused(["list", "--data", "data"], "OC, IC/G")
        self.save(keys, input=image, weights=weights, weight_scales=[1] * 3)
        whole = numpy.zeros((3, 10, 17))
        for y, x in numpy.ndindex(3, 2):
            whole[:, y:y + 8:2, 2 * x:2 * x + 15:3] += numpy.tensordot(weights[..., y, x], image, 1)
        numpy.testing.assert_array_equal(
            self.dumped("--driver", support.lavapipe())["actual"][0], whole[:, 1:, 2:])
        # It fails while one input meets one tap in an output that the part keeps.
        image[1, 2, 3], weights[2, 1, 2, 1] = 77, 66
        self.save(keys, input=image, weights=weights, weight_scales=[1] * 3)
        self.write("unlucky.py", '''if True:
            import numpy, qconform

            class Backend:
                name = "unlucky"
                kernels = [qconform.Kernel(name="k", op="deconv", flags="accumulators",
                                           input_layouts="nchw", output_layouts="nchw")]

                def execute(self, problem):
                    stage = problem.stages[0]
                    for place in numpy.argwhere(stage.input.array == 77):
                        for tap in numpy.argwhere(stage.weights.array == 66):
                            if all(0 <= place[i] * axis.stride - axis.pad_before +
                                   tap[i] * axis.dilation < stage.output.array.shape[i]
                                   for i, axis in ((2, stage.height), (3, stage.width))):
                                raise qconform.Invalid("unlucky values")
                    raise qconform.Declined("it computes nothing")
            ''')
        self.assertRegex(self.shrunk("*", "--backend", "unlucky.py"),
                         r"\.mb1ic1ih1oc1kh1\..*-0x0x1x2x2x3x2x1$")
