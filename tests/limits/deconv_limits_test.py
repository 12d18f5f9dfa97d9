"""A plug-in's deconv: its limits, resizing, and the way from a failure to its cause."""

import limited
from limited import BACKEND, settings

DECONV = "deconv.scatter.nchw-nchw."


class DeconvTest(limited.TestCase):
    def test_no_case_is_declined_whether_limits_are_stated_or_asked(self):
        for limits, told in (("pytorch", "stated"), ("pytorch unpadded", "asked")):
            with self.subTest(limits=limits, told=told):
                results = self.smoke(limits=limits, told=f"deconv resizes {told}")
                self.assertEqual(results.declined, [])
                facets = [case["facets"] for case in results.cases.values()]
                self.assertIn("both", {each["pad_off_stride"] for each in facets})
                self.assertIn("twice", {each["resized"] for each in facets})
                self.assertEqual(any(each["output_padding"] != "no" for each in facets),
                                 "unpadded" not in limits)

    def test_an_input_may_be_resized_by_any_count_of_rows(self):
        name = DECONV + "mb1ic2ih3oc2oh6kh3sh2ph1.from2x2x4x6.via1x2x1x2"
        self.assertEqual(self.gate(name, told="deconv resizes").statuses, {name: "Pass"})

    def test_shrinking_keeps_a_pad_that_the_stride_does_not_divide(self):
        done = self.qconform("shrink", *BACKEND, DECONV + "g2mb2ic8ih6oc6oh15kh5sh3ph4",
                             env=settings(told="deconv", faults="phase"))
        self.assertRegex(done.stdout.split()[-1], r"mb1ic1ih\diw1oc1(oh\d)?kh\dkw1sh2ph1\.")

    def test_errors_in_one_phase_are_named(self):
        for fault, pattern in (("odd-rows", "phase"), ("holes", "no-taps")):
            with self.subTest(fault):
                name = DECONV + "mb1ic4ih8oc6kh2sh3"
                results = self.gate(name, told="deconv", faults=fault, code=1)
                self.assertEqual(results.cases[name]["mismatch"]["patterns"][0]["id"], pattern)
