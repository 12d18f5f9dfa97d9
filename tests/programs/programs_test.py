"""Generated programs against other tools: the validators, glslang, a driver and a Python model."""
import pathlib
import shutil
import subprocess
import tempfile
import unittest

import model
import support

ENVIRONMENTS = {"v3": "vulkan1.1", "v4": "vulkan1.1spv1.4", "v5": "vulkan1.2", "v6": "vulkan1.3"}


class Samples(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = pathlib.Path(folder.name)
        subprocess.run([support.BUILD / "tests/programs/write_samples", cls.folder, "200"],
                       check=True)

    def assert_accepts(self, tool, *arguments):
        if not shutil.which(tool):
            self.skipTest(f"there is no {tool}")
        done = subprocess.run([tool, *arguments], capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, f"{arguments[-1]}: {done.stdout}{done.stderr}")

    def test_every_module_is_valid(self):
        modules = sorted(self.folder.glob("*.spv"))
        self.assertEqual(len(modules), 200)
        for module in modules:
            self.assert_accepts("spirv-val", "--allow-localsizeid", "--target-env",
                                ENVIRONMENTS[module.stem[-2:]], module)

    def test_the_glsl_compiles(self):
        shaders = sorted(self.folder.glob("*.comp"))
        self.assertGreater(len(shaders), 50)
        for shader in shaders[:20]:
            self.assert_accepts("glslang", "--target-env", "vulkan1.3", "-o", "/dev/null", shader)

    def test_the_evaluator_agrees_with_the_model(self):
        compared = 0
        for text in sorted(self.folder.glob("*.txt")):
            try:
                program = model.Model(text.read_text())
            except model.Unknown:
                continue
            self.assertTrue(program.outputs() == text.with_suffix(".bin").read_bytes(), text.name)
            compared += 1
        self.assertGreater(compared, 80)


class Driver(support.TestCase):
    def test_the_layer_accepts_what_the_model_lacks_and_a_driver_agrees(self):
        done = subprocess.run(
            [support.QCONFORM, "run", "--suite", "standard", "program.g1.8000?-*",
             "program.g1.120000-*", "program.g1.12100?-*", "--validate", "--driver",
             support.driver("LAVAPIPE_26"), "--out", self.folder / "out", "--baseline",
             support.SOURCE / "cases/baselines/lavapipe-26.2.3.csv"],
            capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        (results,) = support.all_results(self.folder / "out").values()
        self.assertGreater(sum(case["status"] == "Pass" for case in results.cases.values()), 8)
