"""linear, dynquant, pack4 and deconv in Python, and the checks on what a backend returns."""

import re

import python_support

BACKEND = python_support.HERE / "numpy_backend.py"
DYNQUANT = "dynquant.numpy.nchw-nchw.3x%d"


class PythonOpsTest(python_support.TestCase):
    def returning(self, expression):
        """The backend, but it returns that expression of its right `results`."""
        self.write("changed.py", BACKEND.read_text() + f"""
    def execute(self, problem):
        stage = problem.stages[0]
        results = stage.kernel.user(stage)
        return {expression}
""")
        return "--backend", "changed.py"

    def reasons(self, name, expressions):
        """Each expression gets the case whose width is its place, from 2 up."""
        backend = self.returning(f"eval({expressions!r}[stage.input.w - 2])")
        names = [name % (index + 2) for index in range(len(expressions))]
        cases = self.run_cases(*backend, *names, "--jobs", "1", code=1).cases
        return [cases[name]["reason"] or cases[name]["status"] for name in names]

    def test_numpy_passes_smoke_with_every_attribute_in_use(self):
        results = self.run_cases("--backend", BACKEND, "--suite", "smoke")
        self.assertEqual(set(results.statuses.values()), {"Pass"})
        words = {word for name in results.cases for word in name.split(".")}
        self.assertLessEqual({"linear", "dynquant", "pack4", "deconv", "i4w", "u4w", "hifirst",
                              "wzps", "offsets", "batched", "blockscales", "dynamic",
                              "f16actscales"}, words)
        self.assertEqual({word for word in words if re.fullmatch(r"group\d+", word)},
                         {"group32", "group96"})

    def test_a_wrong_return_is_named(self):
        expected = {
            "results": "Pass",
            "[results[0].tolist(), results[1].ravel(), results[2].astype('int8')]": "Pass",
            "results[0]": "this dynquant has 3 results (codes, scales, zero points), and the "
                          "backend gave 1",
            "results[0], results[1], None":
                "the dynquant's zero points must be an array of numbers, not NoneType",
            "results[0].T, *results[1:]":
                "the dynquant's codes must have the shape (3, 6), not (6, 3)",
            "results[0], 0.5, results[2]":
                "the dynquant's scales must have the shape (3, 1), not ()",
            "results[0], results[2].astype('int32'), results[1]":
                "the dynquant's scales must be floats, not int32",
            "0 * results[0] + 128, *results[1:]":
                "the dynquant's codes must fit int8, and 128.0 does not",
            "*results[:2], 0 * results[2] + 0.5":
                "the dynquant's zero points must fit int32, and 0.5 does not",
            "stage.weight_codes()": "a dynquant has no weights"}
        self.assertEqual(self.reasons(DYNQUANT, [f"({each})" for each in expected]),
                         list(expected.values()))

    def test_a_symmetric_dynquant_needs_no_zero_points(self):
        self.assertEqual(
            self.reasons(DYNQUANT + ".sym", ["results", "results[:2]", "(*results[:2], None)",
                                             "(*results[:2], 1)"]),
            ["Pass"] * 3 + ["a symmetric dynquant's zero points must be 0 or None"])

    def test_other_ops_have_one_result(self):
        self.assertEqual(
            self.reasons("pack4.numpy.nchw-nchw.3x%d.i4w",
                         ["results", "results, results", "stage.input.array"]),
            ["Pass", "this pack4 has 1 result (output), and the backend gave 2",
             "the pack4's output must have the shape (3, 2), not (3, 4)"])

    def test_a_chain_cannot_return_its_results(self):
        name = "linear.numpy.nchw-nchw.m2n3k8.f32out.rowscales.dynamic"
        cases = self.run_cases(*self.returning("results"), name, code=1).cases
        self.assertIn("stage.store()", cases[name]["reason"])
