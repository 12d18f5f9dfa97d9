"""The example Vulkan backend is correct and valid. tests/packaging plants a bug in it."""

import os

import support

PLUGIN = ("--backend", os.environ["PLUGIN"])


class VulkanExampleTest(support.TestCase):
    def test_smoke_passes(self):
        results = self.run_cases(*PLUGIN, "--suite", "smoke", "--driver", support.lavapipe())
        self.assertEqual(set(results.statuses.values()), {"Pass"})

    def test_the_validation_layer_is_silent(self):
        layer = "VK_LAYER_KHRONOS_validation"
        # lavapipe leaks a little as it loads. The example's own leaks are objects, which the layer
        # reports.
        env = {"VK_INSTANCE_LAYERS": layer, "VK_LOADER_DEBUG": "layer",
               "ASAN_OPTIONS": "detect_leaks=0"}
        done = self.qconform("run", *PLUGIN, "conv.direct.nhwc-nhwc.g2mb2ic6ih7oc10kh3ph1",
                             "--driver", support.lavapipe(), "--no-fork", env=env)
        self.assertRegex(done.stderr, f"Insert instance layer \"?{layer}")
        self.assertNotIn("VUID", done.stdout + done.stderr)

    def test_an_unknown_option_is_refused(self):
        self.assert_refused(["run", *PLUGIN, "--suite", "smoke", "--driver", support.lavapipe(),
                             "--backend-option", "tile=8"], "tile=8")
