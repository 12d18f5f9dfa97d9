"""The paths that only large shapes take."""

import support


class LargeShapes(support.TestCase):
    def assert_pass(self, names, *options):
        results = self.run_cases(*names, "--driver", support.lavapipe(), *options)
        wanted = [name for name, case in results.cases.items()
                  if "coop" not in name or case["status"] != "Skip"]
        self.assertEqual(len(results.cases), len(names))
        self.assertEqual(results.named("Pass"), sorted(wanted))

    def test_columns_in_slices_that_cross_images(self):
        self.assert_pass(["conv.im2col-dot.4c1w-4c.mb3ic32ih250oc4kh5ph2"],
                         "--backend-option", "limits=minimum")

    def test_a_deconvs_products_in_slices_of_rows_and_of_images(self):
        self.assert_pass(["deconv.col2im-dot.4c1w-4h4w.mb2ic5ih70oc20kh5sh3ph4dh1",
                          "deconv.col2im-dot.4w4c-nchw.mb5ic5ih50oc24oh100kh4sh2ph-3.acc"],
                         "--backend-option", "limits=minimum")

    def test_a_folded_dispatch_of_each_fast_shader(self):
        self.assert_pass(["conv.implicit-dot.4c-4c.mb1ic1ih1449oc1kh1",
                          "conv.sliding-dot.4c-4c.mb1ic1ih4097oc1kh1"],
                         "--backend-option", "limits=minimum")

    def test_the_patch_kernels_where_the_device_has_the_least_limits(self):
        results = self.run_cases("*.*patch-*", "--suite", "smoke",
                                 "--driver", support.driver("LAVAPIPE_26"),
                                 "--backend-option", "limits=minimum")
        self.assertEqual(results.named("Pass"), sorted(results.cases))

    def test_the_wide_tiles_with_a_tail_on_every_axis(self):
        shapes = ["mb1ic16ih91oc70kh3ph1", "mb1ic16ih223oc19kh1", "g2mb2ic32ih47oc56kh3ph1",
                  "mb1ic16ih91oc13kh3ph1", "mb1ic16ih47oc13kh3ph1", "mb1ic16ih65oc13kh1"]
        kernels = ["implicit-dot.4c-4c", "implicit-coop.4c-4c", "implicit-dot.4w4c-4c1w",
                   "nchw-width-oihw-coop.nchw-4c"]
        self.assert_pass([f"conv.{kernel}.{shape}" for kernel in kernels for shape in shapes])
