"""No false alarm on SPIR-V that an optimizer has rewritten."""

import os

import support


class OptimizedShaders(support.TestCase):
    def test_smoke_passes_with_every_module_optimized(self):
        self.qconform("shaders", "--out", "shaders")
        modules = sorted((self.folder / "shaders").glob("*.spv"))
        for module in modules:
            self.command(os.environ["SPIRV_OPT"], "-O", module, "-o", module,
                         "--target-env=" + support.vulkan_for(module))
        results = self.run_cases("--suite", "smoke", "--driver", support.lavapipe(),
                                 "--shader-dir", "shaders")
        self.assertCountEqual(results.json["device"]["replaced_modules"],
                              [module.stem for module in modules])
        self.assertGreater(len(results.named("Pass")), 0.9 * len(results.cases))
