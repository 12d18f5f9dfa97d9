"""`qconform shaders` and --shader-dir."""

import os
import shutil

import support

MODULE = "probe-round-even"
CASE = "probe.round-even.n1000x64"
TWIN = "probe.round-plain.n1000x64"


class ShaderDir(support.TestCase):
    def setUp(self):
        super().setUp()
        self.qconform("shaders", "--out", "shaders")
        self.shaders = self.folder / "shaders"
        self.module = self.shaders / f"{MODULE}.spv"
        self.words = [CASE, TWIN, "--driver", support.lavapipe(), "--shader-dir", "shaders"]

    def edit(self, old, new, target="vulkan1.1"):
        source = (self.shaders / f"{MODULE}.comp").read_text()
        self.assertIn(old, source)
        edited = self.write("edited.comp", source.replace(old, new))
        self.command(os.environ["GLSLANG"], "-V", "--target-env", target, edited, "-o", self.module)

    def assert_module_refused(self, *causes):
        self.assert_refused(["run", *self.words], self.module.name, *causes)

    def test_every_module_is_valid_and_has_its_source(self):
        modules = sorted(self.shaders.glob("*.spv"))
        self.assertGreater(len(modules), 100)
        for module in modules:
            self.command(os.environ["SPIRV_VAL"], "--target-env", support.vulkan_for(module),
                         module)
            source = module.with_suffix(".comp").read_text()
            self.assertIn("void main", source)
            self.assertNotIn(str(support.SOURCE), source)

    def test_unchanged_modules_replace_nothing(self):
        results = self.run_cases(*self.words)
        self.assertEqual(results.named("Pass"), [CASE, TWIN])
        self.assertFalse(results.json["device"].get("replaced_modules"))

    def test_a_broken_shader_fails_and_the_report_names_it(self):
        built_in = self.run_cases(*self.words).json["device"]["code_hash"]
        self.edit("roundEven(", "trunc(")
        results = self.run_cases(*self.words, code=1)
        self.assertEqual(results.statuses, {CASE: "Fail", TWIN: "Pass"})
        self.assertEqual(results.json["device"]["replaced_modules"], [MODULE])
        self.assertNotEqual(results.json["device"]["code_hash"], built_in)
        self.assertIn(MODULE, (self.folder / "out" / "index.html").read_text())

    def test_a_file_that_matches_no_module_is_refused(self):
        self.module = self.module.rename(self.shaders / "probe-round-evne.spv")
        self.assert_module_refused("matches no module")

    def test_a_file_that_is_no_whole_module_is_refused(self):
        code = self.module.read_bytes()
        for content, cause in [(b"", "not SPIR-V"), (b"#version 450\n", "not SPIR-V"),
                               (b"text" * 100, "not SPIR-V"), (code[:400], "cut short"),
                               (code.replace(b"main", b"mian"), "entry point")]:
            with self.subTest(content[:12]):
                self.module.write_bytes(content)
                self.assert_module_refused(cause)

    def test_other_bindings_are_refused(self):
        self.edit("binding = 1", "binding = 2")
        self.assert_module_refused("binding 1 is missing")
        self.edit("binding = 1", "set = 1, binding = 1")
        self.assert_module_refused("set 1")
        shutil.copy(self.shaders / "probe-load-sampled-image.spv", self.module)
        self.assert_module_refused("binding 2 is a sampled 2D image")

    def test_every_spirv_version_of_the_device_is_taken(self):
        for target in ("spirv1.0", "spirv1.4", "vulkan1.2", "vulkan1.3"):
            with self.subTest(target):
                self.edit("roundEven", "roundEven", target=target)
                results = self.run_cases(*self.words, "--validate")
                self.assertEqual(results.named("Pass"), [CASE, TWIN])
                self.assertEqual(results.json["device"]["replaced_modules"], [MODULE])

    def test_spirv_that_is_too_new_for_the_device_is_refused(self):
        code = self.module.read_bytes()
        self.module.write_bytes(code[:4] + bytes([0, 7, 1, 0]) + code[8:])
        self.assert_module_refused("SPIR-V 1.7", "takes 1.6 at most")

    def test_a_missing_or_empty_folder_is_refused(self):
        shutil.rmtree(self.shaders)
        self.assert_refused(["run", *self.words], "shaders", "No such file")
        self.shaders.mkdir()
        self.assert_refused(["run", *self.words], "shaders", "no .spv file")
