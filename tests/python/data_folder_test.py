"""--data: dump, edit in NumPy, run."""

import json
import shutil

import numpy

import python_support
import support

CONV = "conv.direct-dot.4c1w-4w4c.g2mb2ic6ih5iw7oc10kh3kw2sh2ph1.relu"
IDLE = ("--backend", python_support.IDLE)
# What `qconform dump CONV` of release 1.0.0 wrote.
RELEASED = python_support.HERE / "dump-1.0.0"


class DataTest(python_support.TestCase):
    def setUp(self):
        super().setUp()
        self.device = ("--driver", support.lavapipe())
        self.data = self.folder / "data"
        shutil.copytree(RELEASED, self.data)

    def load(self, name, folder="data"):
        return numpy.load(self.folder / folder / f"{name}.npy")

    def save(self, name, array):
        numpy.save(self.data / f"{name}.npy", array)

    def set_keys(self, **keys):
        path = self.data / "case.json"
        merged = {**json.loads(path.read_text()), **keys}
        path.write_text(json.dumps({key: merged[key] for key in merged if merged[key] is not None}))

    def listed(self):
        return self.names("--data", "data")

    def test_edited_values_reach_the_device_and_the_reference(self):
        before = self.listed()
        self.save("weights", 0 * self.load("weights"))
        self.save("bias", numpy.arange(-2, 8))
        self.set_keys(output_scale=0.25, output_zero_point=-7)
        done = self.qconform("dump", "--data", "data", *self.device, "--out", "again")
        self.assertIn("output_inv_scale is ignored", done.stderr)
        for name in ("actual", "expected_lo"):
            self.assertEqual(self.load(name, "again")[1, :, 2, 5].tolist(),
                             [-7, -7, -7, -3, 1, 5, 9, 13, 17, 21])
        self.assertTrue(self.listed()[0].startswith(CONV))
        self.assertFalse(set(before) & set(self.listed()))

    def test_it_runs_on_every_kernel_that_takes_it(self):
        def kernels(names):
            return sorted(name.split(".")[1] for name in names if name.startswith("conv."))

        self.write("shape.txt", CONV.split(".")[3])
        self.assertEqual(kernels(self.listed()), kernels(
            self.names("--shapes", "shape.txt", "--default-suite", "standard@1")))
        self.assertEqual(len(set(kernels(self.listed()))), len(self.listed()))
        self.assertGreater(len(self.names("--data", "data", "--every-layout")), 100)
        results = self.run_cases("--data", ".", "conv.im2col-dot.*", "conv.nchw-depth-ohwi-dot.*",
                                 *self.device)
        self.assertEqual([(case["status"], case["facets"]["folder"])
                          for case in results.cases.values()], [("Pass", "./data")] * 2)

    def test_arrays_as_numpy_saves_them_give_the_same_case(self):
        names = self.listed()
        for integers, floats in ((">i2", ">f4"), ("int64", "float64"), ("float16", "longdouble"),
                                 (">f8", ">f8")):
            for name, kind in (("input", integers), ("weights", integers), ("bias", floats)):
                self.save(name, numpy.asfortranarray(self.load(name).astype(kind)))
            self.assertEqual(self.listed(), names, (integers, floats))
        for version in ((2, 0), (3, 0)):
            weights = self.load("weights")
            with open(self.data / "weights.npy", "wb") as file:
                numpy.lib.format.write_array(file, weights, version)
            self.assertEqual(self.listed(), names)
        keys = self.data / "case.json"
        keys.write_text(keys.read_text(), encoding="utf-8-sig", newline="\r\n")
        self.assertEqual(self.listed(), names)

    def assert_edit_refused(self, *causes):
        self.assert_refused(["run", "--data", "data"], *causes)
        shutil.copytree(RELEASED, self.data, dirs_exist_ok=True)

    def test_a_bad_array_is_refused_with_its_file_and_cause(self):
        for name, kind, value, cause in (
                ("input", "int16", 128, "[0, 0, 0, 1] is 128"), ("input", "uint8", 0, "to 127"),
                ("weights", "float32", 0.5, "whole number"), ("bias", "float64", 0.1, "fp32"),
                ("bias", "int64", 2**60 + 1, "fp32"), ("bias", "float32", numpy.nan, "nan"),
                ("bias", "float32", numpy.inf, "2^30"), ("bias", "float32", 1e-20, "2^-60"),
                ("weight_scales", "float32", 0, "2^-30"), ("weight_scales", "float32", -1, "2^-30"),
                ("input", "bool", 1, "|b1"), ("input", "complex64", 1, "<c8"),
                ("input", "object", 1, "|O"), ("input", "i1,i1", (1, 1), "records")):
            array = self.load(name).astype(kind)
            array.reshape(-1)[1] = value
            self.save(name, array)
            self.assert_edit_refused(f"data/{name}.npy: ", cause)
        for name, change, cause in (("input", lambda array: array[..., 1:], "(2, 6, 5, 7)"),
                                    ("bias", lambda array: array[1:], "(10)"),
                                    ("input", lambda array: array[None], "four dimensions"),
                                    ("input", lambda array: array[:0], "elements")):
            self.save(name, change(self.load(name)))
            self.assert_edit_refused(f"data/{name}.npy: ", cause)
        whole = (RELEASED / "input.npy").read_bytes()
        for content, cause in ((whole[:-1], "419 bytes"), (whole[:40], "header"),
                               (b"PK", ".npy file")):
            self.write("data/input.npy", content)
            self.assert_edit_refused("data/input.npy: ", cause)
        (self.data / "bias.npy").unlink()
        self.assert_edit_refused("data/bias.npy: No such file")

    def test_a_bad_key_is_refused_with_its_name(self):
        for key, value in (("input_scale", 2.0**31), ("input_scale", "1"), ("output_scale", 0),
                           ("output_scale", None), ("input_zero_point", 128), ("stride", [1]),
                           ("output_zero_point", 0.5), ("dilation", [0, 1]), ("op", "pool"),
                           ("activation", "gelu"), ("input_type", "f32"), ("output_min", 3)):
            self.set_keys(**{key: value})
            self.assert_edit_refused("data/case.json: ", key)
        self.set_keys(groups=3)
        self.assert_edit_refused("data/case.json: ", "g3")
        self.write("data/case.json", "{\n,")
        self.assert_edit_refused("data/case.json: line 2")
        self.assert_refused(["run", "--data", "absent"], "absent", "No such file")
        self.assert_refused(["run", "--data", "data/input.npy"], "not a folder")
        self.write("other/notes.txt", "")
        self.assert_refused(["run", "--data", "other"], "no case.json")

    def test_an_infinity_goes_only_to_a_kernel_that_declares_it(self):
        self.write("floats/case.json",
                   '{"op": "quantize", "output_scale": 1, "output_zero_point": 0}')
        numpy.save(self.folder / "floats/input.npy", [1.5, -numpy.inf])
        (name,) = self.names("--data", "floats")
        self.assertRegex(name, r"^quantize\.infinite\..*\.2\.infinite\.")
        self.assert_refused(["list", "--data", "floats", *IDLE], "floats", "infinite inputs")
        numpy.save(self.folder / "floats/input.npy", [1.5, 2.0**91])
        self.assert_refused(["list", "--data", "floats"], "input.npy", "2^90")

    def test_links_to_folders_are_followed(self):
        (self.folder / "links").mkdir()
        (self.folder / "links/layer").symlink_to("../data")
        (self.folder / "links/loop").symlink_to(".")
        (self.folder / "links/broken").symlink_to("absent")
        self.assertEqual(self.names("--data", "links"), self.listed())

    def test_a_folder_that_no_kernel_takes_is_in_the_report_and_counts_for_min_ran(self):
        page = (support.SOURCE / "docs/python.md").read_text()
        self.write("quantize.py", page.split("```python")[1].split("```")[0])
        self.write("floats/case.json",
                   '{"op": "quantize", "output_scale": 1, "output_zero_point": 0}')
        numpy.save(self.folder / "floats/input.npy", [1.5, -2])
        both = ("--data", "data", "--data", "floats", "--backend", "quantize.py", "--no-fork")
        self.run_cases(*both, "--min-ran", "50")
        self.assertIn("No kernel takes 1 of the 2 folders of --data: data.",
                      (self.folder / "out/summary.md").read_text().replace("\\", ""))
        self.assertIn("Only 1 of the 2 folders",
                      self.qconform("run", *both, "--min-ran", "51", code=1).stdout)
        self.run_cases(*both, "--min-ran", "100", "quantize.*")

    def test_a_kernel_gets_the_form_that_it_declares_or_nothing(self):
        self.write("forms.py", """if True:
            import qconform

            class Backend:
                name, execute = "forms", None
                kernels = [qconform.Kernel(name=name, op="conv", input_layouts="nchw",
                                           output_layouts="nchw", **declarations)
                           for name, declarations in (
                    ("whole", {"flags": "whole_bias"}), ("unwilling", {}),
                    ("needy", {"required_schemes": ["int32_bias", "clamp", "channel_zero_points"]}),
                    ("single", {"required_schemes": "one_weight_scale"}),
                    ("limited", {"needs": "input_zero_point"}))]

                def takes(self, problem):
                    return problem.stages[0].kernel.name != "unwilling"
            """)
        backend = ("--data", "data", "--backend", "forms.py")
        self.assert_refused(["list", *backend], "no kernel takes data", "a whole multiple of")
        self.set_keys(input_scale=0.5)
        self.save("weight_scales", numpy.arange(1, 11) / 4)
        self.save("bias", numpy.arange(1, 11) * 3 / 8)
        whole, needy = self.names(*backend)
        self.assertRegex(whole, r"^conv\.whole\..*\.wholebias\.relu\.")
        self.qconform("dump", needy, *backend, code=1)
        self.assertEqual(self.load("bias", "qconform-dump").tolist(), [3] * 10)
        keys = json.loads((self.folder / "qconform-dump/case.json").read_text())
        self.assertEqual((keys["output_min"], keys["output_max"]), (-20, 127))

    def test_uint8_values_are_the_same_problem_for_an_int8_kernel(self):
        for name in ("input", "weights"):
            self.save(name, self.load(name).astype(int) + 128)
        self.set_keys(input_type="u8", weight_type="u8", output_type="u8",
                      input_zero_point=95 + 128, output_zero_point=-20 + 128)
        self.qconform("dump", "--data", "data", *self.device, "--out", "signed")
        self.qconform("dump", "--data", "data", *IDLE, "--out", "unsigned", code=1)
        for name in ("input", "weights", "expected_lo"):
            original = self.load(name, RELEASED).astype(int)
            numpy.testing.assert_array_equal(self.load(name, "signed"), original)
            numpy.testing.assert_array_equal(self.load(name, "unsigned"), original + 128)

    def test_without_the_name_the_arrays_give_the_shape(self):
        self.save("input", self.load("input")[:1, :, :, :4])
        self.set_keys(name=None)
        self.assertIn(".g2mb1ic6ih5iw4oc10kh3kw2sh2ph1.", self.listed()[0])

    def test_a_failure_is_rerun_and_shrunk_to_the_values_that_show_it(self):
        self.write("unlucky.py", '''if True:
            import qconform

            class Backend:
                name = "unlucky"
                kernels = [qconform.Kernel(name="k", op="conv", input_layouts="nchw",
                                           output_layouts="nchw")]

                def execute(self, problem):
                    stage = problem.stages[0]
                    if 77 in stage.input.array and 66 in stage.weights.array:
                        raise qconform.Invalid("unlucky values")
                    raise qconform.Declined("it computes nothing")
            ''')
        for name, index, value in (("input", (1, 4, 2, 3), 77), ("weights", (7, 1, 1, 1), 66)):
            array = self.load(name) // 4
            array[index] = value
            self.save(name, array)
        backend = ("--backend", "unlucky.py")
        said = self.qconform("run", "--data", "data", *backend, "--out", "out", code=1).stdout
        (failed,) = self.results().statuses
        self.assertRegex(said, f"shrink {failed} --data data --backend")
        self.assertEqual(self.names("--data", "data", "--caselist", self.results().folder /
                                    "failures.csv", *backend, "--every-layout"), [failed])
        self.assert_refused(["run", failed, *backend], "needs --data")
        small = self.qconform("shrink", "--data", "data", *backend).stdout.split()[-1]
        self.assertRegex(small, r"\.mb1ic1ih1oc1kh1\..*-1x1x1x2x2x3x1x1$")
        self.qconform("dump", small, "--data", "data", *backend, "--out", "small", code=1)
        self.assertEqual([self.load(name, "small").item() for name in ("input", "weights", "bias")],
                         [77, 66, self.load("bias")[7]])
        self.save("bias", 0 * self.load("bias"))
        self.assert_refused(["run", failed, "--data", "data", *backend], "Edited values")

    def test_shrink_finds_the_kernel_that_fails_and_writes_its_reproducer(self):
        faulty = ("--data", "data", "--fault", "bias-dropped", *self.device)
        said = self.qconform("shrink", *faulty).stdout
        self.assertTrue((self.folder / "qconform-shrink/repro.c").exists())
        self.run_cases(said.split()[-1], *faulty, code=1)
