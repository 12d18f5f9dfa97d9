"""shrink, on faults whose smallest case is known."""

import json

import numpy

import scripted
import support

LARGE = "repack.copy.nchw-nchw.3x9x17x200"


class Shrink(scripted.TestCase):
    def shrink(self, script, *words, name=LARGE, code=0):
        return self.qconform("shrink", *scripted.BACKEND, name, "--out", "out", *words,
                             env=self.script(script), code=code).stdout.splitlines()

    def assert_width(self, lines, width, status):
        self.assertRegex(lines[-1], rf"^repack\.copy\.nchw-nchw\.(1x)*{width}$")
        case = json.loads((self.folder / "out/case.json").read_text())
        self.assertEqual((case["name"], case["status"]), (lines[-1], status))

    def test_a_wrong_result(self):
        lines = self.shrink("wrong:repack*:width=37")
        self.assert_width(lines, 37, "Fail")
        self.assertIn("No reproducer", lines[-2])
        self.assertFalse((self.folder / "out/repro.c").exists())

    def test_it_keeps_to_the_same_sort_of_failure(self):
        self.assert_width(self.shrink("crash:repack*:width=37 wrong:repack*"), 37, "Crash")
        self.assert_width(self.shrink("overrun:repack*:width=37 wrong:repack*"), 37, "Fail")

    def test_a_hang(self):
        lines = self.shrink("hang:repack*:width=5", "--timeout", 0.5,
                            name="repack.copy.nchw-nchw.1x1x2x6")
        self.assert_width(lines, 5, "Timeout")

    def test_an_unsteady_failure(self):
        lines = self.shrink("wrong:repack*:every=11")
        self.assert_width(lines, 1, "Fail")
        self.assertIn("some runs only", "\n".join(lines))

    def test_a_case_that_passes(self):
        self.assertEqual(self.shrink("", code=2), ["Pass on Scripted"])

    def test_a_large_conv_under_a_faulty_dot_product(self):
        device = ["--driver", support.lavapipe(), "--fault", "sdot-saturates-16"]
        large = "conv.direct-dot.4c1w-4w4c.g2mb1ic32ih35oc64kh3ph1.relu"
        smallest = self.qconform("shrink", large, *device, "--out", ".").stdout.splitlines()[-1]
        self.qconform("dump", smallest, *device, "--out", "dump", code=1)
        self.assertLessEqual(numpy.load(self.folder / "dump/actual.npy").size, 64)
        self.command("cc", "repro.c", "-o", "repro", "-lvulkan")
        self.command("./repro", env={"VK_DRIVER_FILES": support.lavapipe()}, code=1)
