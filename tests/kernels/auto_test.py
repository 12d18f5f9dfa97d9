"""`auto` under each vendor's rules, on a real driver."""

import support

SHAPES = ["g2mb1ic16ih6oc8kh3", "mb1ic8ih6oc8kh1", "g4mb1ic4ih6oc4kh3"]
NAMES = [f"conv.auto.4c-4c.{shape}" for shape in SHAPES]


class Auto(support.TestCase):
    def chosen(self, *options):
        results = self.run_cases(*NAMES, "--driver", support.lavapipe(), "--jobs", 1, *options)
        self.assertEqual(results.named("Pass"), sorted(NAMES))
        return [results.cases[name]["chosen_kernel"] for name in NAMES]

    def test_the_result_names_the_kernel_that_ran(self):
        self.assertEqual(self.chosen(), ["direct-dot", "pointwise-dot", "sliding-dot"])

    def test_a_linear_names_its_kernel_too(self):
        chosen = {"linear.auto.4w-4h4w.m9n6k70": "tiled-dot",
                  "linear.auto.4w-4w.m1n6k70.f32out.u4w.group32.f32in": "vector-columns"}
        results = self.run_cases(*chosen, "--driver", support.lavapipe(), "--jobs", 1)
        self.assertEqual({name: results.cases[name]["chosen_kernel"]
                          for name in results.named("Pass")}, chosen)

    def test_each_vendor_has_its_rules(self):
        self.assertEqual(self.chosen("--backend-option", "vendor=mali"),
                         ["im2col-dot", "pointwise-dot", "depthwise-dot"])
        self.assertEqual(self.chosen("--backend-option", "vendor=adreno"),
                         ["direct-dot", "pointwise-dot", "depthwise-dot"])
        chosen = self.chosen("--backend-option", "vendor=nvidia")
        self.assertEqual([name.split("-")[0] for name in chosen],
                         ["implicit", "implicit", "sliding"])

    def test_a_software_driver_keeps_rolled_loops_as_any_vendor(self):
        def modules(*options):
            self.qconform("compile", "fconv.nchw-patch-f16.nchw-nchw.mb1ic16ih6oc8kh3.f16",
                          "--driver", support.lavapipe(), "--jobs", 1, "--out", "out", *options)
            return [pipeline["name"] for pipeline in self.results().json["pipelines"]]

        # The last constant is ROLLED.
        rolled = ["patch_f16.128-1-1-128-3-16-1"]
        self.assertEqual(modules(), rolled)
        self.assertEqual(modules("--backend-option", "vendor=nvidia"), rolled)
