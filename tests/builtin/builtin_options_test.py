"""The built-in backend's options, and --validate."""

import support

CASE = "probe.round-even.n100x64"


class Options(support.TestCase):
    def test_a_bad_option_is_refused_by_name(self):
        for option, cause in [("colour=red", "colour=red"), ("vendor=acme", "mali, adreno"),
                              ("limits=none", "expected minimum"),
                              ("variation=nope", '"nope"'), ("unaltered=run", "expected skip")]:
            with self.subTest(option):
                self.assert_refused(["run", CASE, "--driver", support.lavapipe(),
                                     "--backend-option", option], cause)
        self.assert_refused(["run", CASE, "--driver", support.lavapipe(), "--fault", "nope"],
                            '"nope"')

    def test_minimum_limits_skip_what_passes_them(self):
        wide = "probe.round-even.n100x256"
        words = [CASE, wide, "--driver", support.lavapipe()]
        self.assertEqual(self.run_cases(*words).statuses[wide], "Pass")
        results = self.run_cases(*words, "--backend-option", "limits=minimum")
        self.assertEqual(results.statuses, {CASE: "Pass", wide: "Skip"})
        self.assertIn("maxComputeWorkGroupSize", results.cases[wide]["reason"])

    def test_validation_without_the_layer_is_refused(self):
        self.assert_refused(["run", CASE, "--driver", support.lavapipe(), "--validate"],
                            "VK_LAYER_KHRONOS_validation",
                            env={"VK_LAYER_PATH": self.folder, "VK_ADD_LAYER_PATH": None})
