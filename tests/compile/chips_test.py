"""What real compilers make of the products. scripts/check-compilers.sh runs it."""

import json
import os

import support

SIGNED = "probe.dot-s-packed.n8x64k1"
UNSIGNED = "probe.dot-u-packed.n8x64k1"
MATRIX = "probe.matrix-coop.n128k2v1"


class Chips(support.TestCase):
    def on(self, chip, *words, **options):
        return self.command(support.SOURCE / "scripts/on-chip.sh", chip, support.QCONFORM, *words,
                            **options)

    def products(self, chip, *words):
        self.on(chip, "compile", SIGNED, UNSIGNED, MATRIX, "--out", chip, *words)
        return {product["form"].removeprefix("integerDotProduct4x8BitPacked"):
                (product["claim"], *product["instructions"])
                for product in self.results(chip).json["statistics"]["products"]}

    def test_a_failed_download_is_named_and_not_kept(self):
        self.write("bin/apt-get", """#!/bin/sh
            case $* in indextargets*) echo file:/debian/ ;; *install*) exit 100 ;; esac""")
        (self.folder / "bin/apt-get").chmod(0o755)
        done = self.command(support.SOURCE / "scripts/check-compilers.sh", code=2,
                            env={"PATH": f"{self.folder}/bin:{os.environ['PATH']}",
                                 "QCONFORM_CACHE": self.folder / "cache"})
        self.assertIn("cannot download Mesa", done.stderr)
        self.assertEqual(list(self.folder.glob("cache/*/complete")), [])

    def test_what_the_products_become(self):
        for chip, expected in {
            "navi10": {"Signed": ("not accelerated",), "Unsigned": ("not accelerated",)},
            "navi31": {"Signed": ("accelerated", "v_dot4_i32_iu8"),
                       "Unsigned": ("accelerated", "v_dot4_u32_u8"),
                       "cooperativeMatrix": ("offered", "v_wmma_i32_16x16x16_iu8")},
            "a740": {"Signed": ("not accelerated",), "Unsigned": ("accelerated", "dp4acc")},
            "ampere": {"Signed": ("accelerated", "idp4"), "Unsigned": ("accelerated", "idp4"),
                       "cooperativeMatrix": ("offered", "imma")},
        }.items():
            with self.subTest(chip):
                self.assertEqual(self.products(chip), expected)

    def test_machine_code_is_written(self):
        self.products("a750", "--machine-code", "code")
        (listing,) = self.folder.glob("code/*/probe-dot-s-packed.*.txt")
        self.assertIn("dp4acc", listing.read_text())

    def test_a_chip_without_the_instruction_fails_the_gate_on_growth(self):
        for chip in "navi21", "navi10":
            self.products(chip)
        folders = [self.results(chip).folder for chip in ("navi21", "navi10")]
        printed = self.qconform("diff", *folders, "--max-growth", "Instructions=10", code=1).stdout
        self.assertIn("past --max-growth: probe-dot-s-packed", printed)
        self.assertIn("1 had one in the earlier run", printed)
        self.qconform("diff", *reversed(folders), "--max-growth", "Instructions=10")

    def test_run_is_red_and_suggests_compile(self):
        self.assertIn("`qconform compile`", self.on("a750", "run", SIGNED, code=1).stdout)

    def test_the_reproducer_runs_on_the_same_chip(self):
        self.assertRegex(self.on("a750", "shrink", SIGNED).stdout,
                         r"The reproducer shows the fault here: FAULT: in run 1, \d+ wrong")

    def test_devices_lists_the_claims(self):
        (device,) = json.loads(self.on("a740", "devices", "--json").stdout)
        self.assertIn("integerDotProduct4x8BitPackedUnsigned", device["accelerated"])
        self.assertNotIn("integerDotProduct4x8BitPackedSigned", device["accelerated"])
        self.assertEqual(device["subgroup_size"], {"default": 128, "min": 64, "max": 128})
