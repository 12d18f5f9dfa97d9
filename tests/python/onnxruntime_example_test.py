"""ONNX Runtime, which shares no code with the reference, passes `standard` but for its faults."""

import python_support

BACKEND = ("--backend", python_support.EXAMPLE / "backend.py")


class OnnxRuntimeTest(python_support.TestCase):
    def setUp(self):
        super().setUp()
        self.python = python_support.onnxruntime_python()
        self.env = {"QCONFORM_PYTHON": self.python}

    def test_standard_passes_against_the_baseline(self):
        baseline = python_support.EXAMPLE / "baseline.csv"
        results = self.run_cases(*BACKEND, "--suite", "standard", "--baseline", baseline,
                                 env=self.env)
        self.assertEqual(set(results.statuses.values()), {"Pass", "ExpectedFail"})
        self.assertEqual({case["facets"]["op"] for case in results.cases.values()},
                         {"conv", "add", "quantize", "dequantize", "chain", "linear", "dynquant",
                          "pack4"})
        for name in results.named("ExpectedFail"):
            mismatch = results.cases[name]["mismatch"]
            # Either it is off by one where the zero points cancel, or a top result wraps around.
            self.assertRegex(name, r"^add\..*\.cancel" if mismatch["largest_error"] == 1
                             else r"^add\..*\.saturate")
            self.assertIn(mismatch["largest_error"], (1, 255), name)

    def test_the_standalone_program_shows_the_faults(self):
        said = self.command(self.python, "-B", python_support.EXAMPLE / "faults.py", code=1).stdout
        lines = said.splitlines()
        self.assertEqual([line.split(" should ")[1] for line in lines[0:6:2]],
                         ["give 127, and gives -128"] * 2 + ["give 18, and gives 17"])
        self.assertEqual([line.split()[-1] for line in lines[1:6:2]], ["127", "127", "18"])
