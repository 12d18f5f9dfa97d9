"""Cases that are prepared for one shape, and run with smaller ones."""

import json

import limited
from limited import BACKEND, settings

RESIZED = "*.from[0-9]*"
CLONE = "repack.clone.nchw-nchw."
CONV = "conv.general.nchw-nchw.mb1ic4ih5oc4kh3sh2ph1"


class ResizeTest(limited.TestCase):
    def test_a_backend_that_has_not_opted_in_is_never_resized(self):
        self.assertEqual([name for name in self.listed() if ".from" in name], [])
        results = self.gate(CLONE + "3.from4", CLONE + "3")
        self.assertEqual(results.declined, [CLONE + "3.from4"])
        self.assertEqual(self.listed("--suite", "smoke@1", told="resizes"),
                         self.listed("--suite", "smoke@1"))

    def test_every_op_passes_within_its_limits(self):
        results = self.smoke(RESIZED, "--repeat", 2, limits="executorch ncnn",
                             told="stated resizes")
        self.assertEqual(results.declined, [])
        self.assertEqual(results.json["gate"]["scope"]["ops"], ["add", "chain", "conv", "repack"])

    def test_smoke_catches_a_stale_shape_and_leads_to_it(self):
        results = self.smoke("repack.*", told="resizes", faults="stale", code=1)
        failed = results.named("Fail")
        self.assertGreater(len(failed), 10)
        self.assertEqual([name for name in failed if ".from" not in name], [])
        (group,) = results.json["groups"]
        self.assertIn("resize", group["title"])

        faulty = settings(told="resizes", faults="stale")
        name = CLONE + "2x5x3x6.from3x8x9x9.via2x6x3x2"
        self.qconform("dump", *BACKEND, name, env=faulty, code=1)
        dumped = json.loads((self.folder / "qconform-dump/case.json").read_text())
        self.assertEqual(dumped["name"], name)
        smallest = self.qconform("shrink", *BACKEND, name, env=faulty).stdout.split()[-1]
        # A buffer is a multiple of 16 bytes, so the stale shape needs more to reach its guard band.
        self.assertEqual(smallest, CLONE + "1x5x1x3.from1x5x1x4")

    def test_smoke_catches_a_shape_that_cannot_grow_again(self):
        failed = self.smoke(RESIZED, told="resizes", faults="regrow", code=1).named("Fail")
        self.assertTrue(failed and all(".via" in name for name in failed))

    def test_a_resize_that_fails_is_told_from_a_prepare(self):
        name = CLONE + "3.from4"
        results = self.gate(name, CLONE + "3", told="resizes", faults="rigid", code=1)
        self.assertEqual((results.cases[name]["status"], results.cases[name]["phase"]),
                         ("Fail", "resize"))

    def test_bad_sizes_are_refused_with_their_cause(self):
        for name, cause in ((CLONE + "2x3.from2x3", "a size that is larger"),
                            (CLONE + "2x3.from1x9", "no size may be larger"),
                            (CLONE + "2x3.from2x4.via2x5", "no size may be larger"),
                            (CLONE + "2x3.via1x1", "via goes with from"),
                            (CLONE + "2x3.from1x2x4", "the input's 2 sizes"),
                            (CLONE + "2x3.from2x4.from2x5", "takes no \"from2x5\""),
                            (CLONE + "2x3.from1073741824x1073741824", "past the limit"),
                            (CONV + ".from1x4x6x5", "whole strides"),
                            (CONV + ".from1x8x5x5", "cannot change the channels")):
            with self.subTest(name):
                self.assert_refused(("list", *BACKEND, name), cause)

    def test_a_catalogue_that_resizes_needs_the_function(self):
        self.assert_refused(("list", *BACKEND), "its qc_backend has no resize",
                            env=settings(told="resizes", faults="missing"))
