"""What an Amber script asks of a driver. Amber is not packaged, so these tests read the script."""

import operator
import re
import struct

import reproducers

COMPARISONS = {"EQ": operator.eq, "NE": operator.ne, "GE": operator.ge, "LE": operator.le}
FORMATS = {"int8": "b", "uint8": "B", "int16": "h", "uint16": "H", "int32": "i", "uint32": "I"}
GUARD = 1024


class Script:
    def __init__(self, folder):
        self.folder = folder
        self.text = (folder / "repro.amber").read_text()
        self.formats = {name: FORMATS[kind] for name, kind in re.findall(
            r"^(?:BUFFER|IMAGE) (\w+) DATA_TYPE (?:vec4<)?(\w+)", self.text, re.M)}
        (self.output,) = {name for name in self.formats if re.fullmatch(r"output_\d+", name)}

    def start(self, name):
        values = re.search(rf"^BUFFER {name} \S+ \S+ DATA\n(.*?)END", self.text, re.M | re.S)[1]
        return b"".join(struct.pack(self.formats[name], int(value, 0)) for value in values.split())

    def file(self, pattern):
        """The last of these, which is the output's."""
        return max(self.folder.glob(pattern)).read_bytes()

    def accepts(self, content):
        """Whether the output may end with these bytes."""
        for name, offset, comparison, values in re.findall(
                rf"^EXPECT ({self.output}\w*) IDX (\d+) (\w+) (.*)", self.text, re.M):
            wanted = [int(value, 0) for value in values.split()]
            actual = struct.unpack_from(f"{len(wanted)}{self.formats[name]}", content, int(offset))
            if not all(map(COMPARISONS[comparison], actual, wanted)):
                return False
        return True


def changed(content, offset, code, value):
    copy = bytearray(content)
    struct.pack_into(code, copy, offset, value)
    return copy


class Amber(reproducers.TestCase):
    def script(self, name):
        self.export(name)
        return Script(self.folder / name)

    def test_it_holds_the_same_module_and_data(self):
        script = self.script("probe.bytes-signed-unpack32.n8x64")
        self.assertIn("DEVICE_FEATURE Float16Int8Features.shaderInt8\n", script.text)
        self.assertIn("\nRUN pipeline_0 1 1 1\n", script.text)
        self.assertEqual(script.start("input_1"), script.file("buffer0-start.bin"))
        self.assertEqual(script.start(script.output), script.file("buffer2-start.bin"))
        assembly = re.search(r"SPIRV-ASM TARGET_ENV spv1.3\n(.*?)END", script.text, re.S)[1]
        self.command("spirv-as", "--target-env", "spv1.3", self.write("a.spvasm", assembly))
        self.command("spirv-val", "--target-env", "vulkan1.1", "out.spv")
        self.assertEqual((self.folder / "out.spv").stat().st_size, len(script.file("*.spv")))

    def test_integers_keep_their_ranges_and_guard_bands(self):
        script = self.script("conv.direct-dot.4c-4c.mb1ic8ih6oc7kh3")
        lowest, highest = script.file("*-lowest.bin"), script.file("*-highest.bin")
        self.assertTrue(script.accepts(lowest) and script.accepts(highest))
        self.assertFalse(script.accepts(script.start(script.output)))
        for offset in [0, *range(GUARD - 1, GUARD + 40), len(lowest) - 1]:
            (low,), (high,) = (struct.unpack_from("b", end, offset) for end in (lowest, highest))
            for value in {low - 1, high + 1} - {-129, 128}:
                self.assertFalse(script.accepts(changed(lowest, offset, "b", value)))

    def test_floats_keep_their_ranges_and_both_zeros(self):
        for suffix, code in ("", "f"), (".f16", "e"):
            script = self.script(f"dequantize.buffer.4c-nchw.1x4x16x16{suffix}")
            lowest = script.file("*-lowest.bin" if list(script.folder.glob("*-lowest.bin"))
                                 else "*-end.bin")
            self.assertTrue(script.accepts(lowest))
            size = struct.calcsize(code)
            values = struct.unpack_from(f"1024{code}", lowest, GUARD)
            for index in values.index(min(values)), values.index(0), values.index(max(values)):
                value = values[index]
                step = abs(value) / 8 + 0.001
                for tried, right in [(-value, value == 0), (float("nan"), False),
                                     (value - step, False), (value + step, False)]:
                    self.assertEqual(
                        script.accepts(changed(lowest, GUARD + size * index, code, tried)), right)

    def test_what_it_cannot_ask_for_is_told(self):
        script = self.script("probe.dot-s-packed.n8x64k1")
        self.assertIn("DEVICE_EXTENSION VK_KHR_shader_integer_dot_product\n", script.text)
        for text in script.text, (script.folder / "bug-report.txt").read_text():
            self.assertIn("needs shaderIntegerDotProduct, which a script cannot ask for", text)

    def test_what_it_cannot_check_is_told(self):
        for name, need in [("quantize.infinite.nchw-4w4c.1x1x6x10", "SignedZeroInfNanPreserve"),
                           ("probe.loop-single.n1x256k1", "WorkGroupInvocations of at least 256")]:
            text = self.script(name).text
            self.assertRegex(text, f"(?m)^# The job needs .*{need}")
            self.assertNotRegex(text, "(?m)^DEVICE_PROPERTY")

    def test_an_image_of_packed_bytes_is_compared_byte_by_byte(self):
        name = "prepack.image.nchw-4h4w.3x12x12x9"
        self.export(name)
        text = (self.folder / name / "repro.amber").read_text()
        image = re.search(r"^IMAGE (\w+)_bits DATA_TYPE mat4x4<int8>", text, re.M)[1]
        rows = re.findall(rf"^EXPECT {image}_bits IDX \d+ (?:EQ|GE) (.*)", text, re.M)
        self.assertIn(struct.pack("32b", *map(int, rows[0].split())),
                      max((self.folder / name).glob("*-lowest.bin")).read_bytes())
        self.assertIn(f"COPY {image} TO {image}_bits\nEXPECT", text)

    def test_without_a_disassembler_it_reads_the_binary(self):
        name = "probe.loop-single.n1x1k1"
        self.export(name, env={"PATH": self.folder})
        self.assertIn("SPIRV-BIN TARGET_ENV spv1.3 FILE probe-loop-single.spv\n",
                      Script(self.folder / name).text)

    def test_a_job_that_it_cannot_express_has_the_reason_instead(self):
        chain = "chain.direct-dot.4w-4c.g2mb1ic16ih7iw6oc2kh1kw2.residual"
        for name, reason in [("program.known.float-bits", "device address"),
                             (f"{chain}.reuse", "copies between its dispatches"),
                             (f"{chain}.alias", "share their memory")]:
            self.export(name)
            self.assertFalse((self.folder / name / "repro.amber").exists())
            self.assertRegex((self.folder / name / "bug-report.txt").read_text(),
                             f"Amber cannot express this job: .*{reason}")
