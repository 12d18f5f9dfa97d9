"""A reproducer's exit code is 1 only where the fault shows."""

import os
import struct

import reproducers
import support
from reproducers import bad_driver, on

CASE = "probe.bytes-signed-unpack32.n8x64"


class Reproducer(reproducers.TestCase):
    def test_the_loop_fault_shows_on_lavapipe_22_3_alone(self):
        old, new = self.lavapipe_22_3(), support.driver("LAVAPIPE_26")
        done = self.qconform("shrink", "probe.loop-single.k131072", "--driver", old, "--out", "out")
        self.assertEqual(done.stdout.split()[-1], "probe.loop-single.n1x1k65536")
        self.assertIn("The reproducer shows the fault here: FAULT: in run 1, 2 wrong", done.stdout)
        self.assertFalse((self.folder / "out" / "reduce.sh").exists())
        self.build("out")
        self.assertIn("expected 65536, actual 65535", self.replay("out", code=1, env=on(old)))
        self.replay("out", code=0, env=on(new))
        self.assertIn("22.3.", (self.folder / "out" / "bug-report.txt").read_text())
        for suffix, text in [("comp", "void main"), ("spvasm", "OpLoopMerge")]:
            self.assertIn(text, (self.folder / "out" / f"probe-loop-single.{suffix}").read_text())

    def test_a_compilers_crash_has_its_message_and_a_script_to_reduce_it(self):
        done = self.qconform("shrink", "program.known.float-bits", "--driver", self.lavapipe_22_3(),
                             "--out", "out")
        self.assertIn("bash out/reduce.sh", done.stdout)
        self.assertIn("AtomicLoadAdd", (self.folder / "out" / "bug-report.txt").read_text())

    def test_shrink_says_when_its_reproducer_shows_nothing_or_cannot_be_built(self):
        # The reproducer never calls this function.
        crash = {"VK_LAYER_PATH": support.BUILD / "tests" / "harness" / "layers",
                 "VK_INSTANCE_LAYERS": "VK_LAYER_QCONFORM_faults",
                 "FAULT_CALL": "vkWaitForFences", "FAULT_ACTION": "crash"}
        for out, compiler, told in [("a", None, "does NOT show the fault here: NO FAULT"),
                                    ("b", "no-such-cc", "there is no C compiler"),
                                    ("c", "cc -include absent.h", "does not build here.*absent.h")]:
            done = self.qconform("shrink", "probe.loop-single.n1x1k1", "--out", out, "--driver",
                                 support.lavapipe(), env={**crash, "CC": compiler})
            self.assertRegex(done.stdout, told)
            self.assertRegex((self.folder / out / "bug-report.txt").read_text(), told)
        self.assertFalse((self.folder / "a" / "reduce.sh").exists())

    def test_the_program_has_only_what_its_job_uses(self):
        for name, used in [("probe.loop-single.n1x1k1", set()),
                           ("dequantize.image.4c-texels.1x4x2x2", {"vkCreateImage", "INFINITY"}),
                           ("program.known.float-bits", {"DeviceAddress", "Features2"}),
                           ("probe.subgroup-sum-add.n1000x64", {"Subgroup"})]:
            self.export(name)
            source = (self.folder / name / "repro.c").read_text()
            marks = {"vkCreateImage", "INFINITY", "DeviceAddress", "Features2", "Subgroup", "USES_"}
            self.assertEqual({mark for mark in marks if mark in source}, used)

    def test_a_planted_fault_shows_and_is_declared(self):
        self.qconform("shrink", "probe.dot-s-packed.n64", "--driver", support.lavapipe(),
                      "--fault", "sdot-unsigned", "--out", "out")
        self.build("out")
        self.assertRegex(self.replay("out", code=1), r"(?s)planted.*expected -?\d+, actual -?\d+")
        self.assertIn("sdot-unsigned", (self.folder / "out" / "bug-report.txt").read_text())
        self.assertIn("void main", (self.folder / "out" / "probe-dot-s-packed.comp").read_text())

    def test_a_uint8_result_is_compared_as_unsigned(self):
        self.qconform("shrink", "quantize.uint8.nchw-4c.9x9.u8", "--driver", support.lavapipe(),
                      "--fault", "uint8-saturates-at-127", "--out", "out")
        self.build("out")
        self.assertRegex(self.replay("out", code=1), r"expected [12]\d\d, actual 127")

    def test_each_way_of_ending_has_its_code(self):
        self.export(CASE)
        self.build(CASE)
        self.assert_clean_pass(CASE)
        self.command(self.folder / CASE / "repro", "LLVMpipe", env=on(support.lavapipe()))
        for does, words in [("nothing", "32 wrong"), ("crash", "crashed"), ("exit", "exit(0)"),
                            ("hang", "hung"), ("lose the device", "vkQueueSubmit returned -4")]:
            with self.subTest(does):
                limit = ["--timeout", 3] if does == "hang" else []
                self.assertIn(words, self.replay(CASE, *limit, code=1, env=bad_driver(does)))
        self.assertIn("no such gpu", self.replay(CASE, "no such gpu", code=2))
        self.assertIn("usage", self.replay(CASE, "--runs", "0", code=2))
        self.replay(CASE, code=2, env=on(self.folder / "absent.json"))
        (self.folder / CASE / "buffer0-start.bin").write_bytes(b"cut")
        self.assertIn("buffer0-start.bin", self.replay(CASE, code=2))

    def test_a_device_without_the_feature_cannot_run_it(self):
        self.export(CASE)
        self.build(CASE)
        self.assertRegex(self.replay(CASE, code=2, env=on(support.driver("SWIFTSHADER"))),
                         "(?i)int8")

    def test_a_missing_disassembler_is_told(self):
        self.export(CASE, env={"PATH": self.folder})
        self.assertEqual(list((self.folder / CASE).glob("*.spvasm")), [])
        self.assertIn("install spirv-dis", (self.folder / CASE / "bug-report.txt").read_text())

    def test_addresses_arrays_and_constants_of_every_width(self):
        self.command(os.environ["EVERY_INPUT"], "out", env=on(support.lavapipe()))
        self.build("out")
        self.assert_clean_pass("out")
        self.assertIn("8 wrong", self.replay("out", code=1, env=bad_driver()))
        self.assertIn("void main", (self.folder / "out" / "made.comp").read_text())

    def test_a_job_runs_on_an_older_version_of_vulkan_by_extensions(self):
        self.command(os.environ["EVERY_INPUT"], "out", env=on(support.lavapipe()))
        self.build("out")
        older = {"VK_LAYER_PATH": support.BUILD / "tests" / "harness" / "layers",
                 "VK_INSTANCE_LAYERS": "VK_LAYER_QCONFORM_faults", "IMITATE_MINOR": 1}
        self.replay("out", "--runs", 1, code=0, env=older)
        self.assertIn("VK_KHR_", self.replay("out", code=2,
                                             env={**older, "IMITATE_NO_EXTENSIONS": 1}))

    def test_a_value_in_a_gap_of_its_range_is_wrong(self):
        (name,) = self.export("quantize.buffer.nchw-4c.5x1x97.f16.saturate")
        self.build(name)
        self.replay(name, "--runs", 1, code=0)
        (path,) = (self.folder / name).glob("*-gaps.bin")
        element = struct.unpack_from("=Q", path.read_bytes())[0]
        path.write_bytes(struct.pack("=Qdd", element, -200, 200) + path.read_bytes()[24:])
        self.assertRegex(self.replay(name, code=1), "(?s)nothing between -200 and 200.*1 wrong")
