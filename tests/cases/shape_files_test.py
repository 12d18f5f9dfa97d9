"""Shape files are read as benchdnn reads them."""

import re

import support

FIRST = "mb1ic8ih6oc8kh3"
SECOND = "g2mb2ic8ih6oc8kh1"
MATRICES = ("--backend", support.BUILD / "tests/linear/libmatrix_backend.so")


class ShapeFilesTest(support.TestCase):
    def listed(self, text, code=0):
        return self.qconform("list", "--shapes", self.write("in/shapes", text), code=code)

    def shapes(self, text):
        names = self.listed(text).stdout.split()
        return list(dict.fromkeys(name.split(".")[3] for name in names))

    def test_a_backslash_joins_without_a_blank(self):
        for text in ["mb1ic8\\\nih6oc8kh3", "mb1ic8 \\\r\n  ih6\\\n# note\n\noc8kh3\n",
                     "mb1 \\\nic8ih6oc8kh3", "ic8ih6oc8kh3 \\\nmb1", FIRST + "\\\n",
                     f"--dt=u8:s8:f32,\\\n  u8:s8:s8 {FIRST}",
                     f"--attr-post-ops=relu, \\\n  sum:0.5, \\\n  abs\n{FIRST}"]:
            with self.subTest(text):
                self.assertEqual(self.shapes(text), [FIRST])

    def test_a_lone_backslash_between_complete_words_loses_neither(self):
        self.assertEqual(self.shapes(f"--dir=FWD_B \\\n{FIRST}nfirst \\\n{SECOND}"),
                         [FIRST, SECOND])

    def test_an_error_names_the_line_on_which_its_word_starts(self):
        self.assertIn("shapes:2: ", self.listed(f"{FIRST}\nic8\\\nkq3\n\n{SECOND}", 2).stderr)
        self.assertIn("65536 bytes", self.listed("--dt=s8,\\\n" * 9000, 2).stderr)

    def test_a_depth_of_one_plane_is_2d(self):
        for text, shape in [("mb1ic8id1ih6iw6oc8kd1kh3kw3", FIRST),
                            ("mb1_ic8oc8_id1od1kd1sd2dd0pd0_ih6kh3_iw6kw3", FIRST),
                            ("mb1ic8ih6oc8kh3sd1pd0dd0sw1", FIRST),
                            ("mb1ic8id1oc8kd1", "mb1ic8ih1oc8kh1")]:
            with self.subTest(text):
                self.assertEqual(self.shapes(text), [shape])
        for depth in ["id2kd1", "id1kd3pd1", "id1kd1pd1", "id1kd1od2", "id1kd1pd1sd3"]:
            with self.subTest(depth):
                self.assertIn("3-D", self.listed(FIRST + depth, 2).stderr)
        self.assertIn("iw is missing", self.listed(FIRST + "sh2sw1", 2).stderr)

    def test_a_window_may_overhang_by_less_than_a_stride(self):
        self.assertEqual(self.shapes("mb1ic8ih2oc8kh3sh2"), ["mb1ic8ih2oc8oh1kh3sh2ph0"])
        self.assertIn("does not fit", self.listed("mb1ic8ih2oc8kh4sh2", 2).stderr)

    def problems(self, text, *options, glob="[cdl]*"):
        """Each op with each of its shapes and options, once."""
        names = self.names("--shapes", self.write("in/shapes", text), glob, *options,
                           env={"KERNELS": "ok-blocks,ok-dividing,ok-packing"})
        return list(dict.fromkeys(re.sub(r"\.[^.]*\.[^.]*\.", " ", name, 1) for name in names))

    def products(self, text, *options):
        return [each.split()[1] for each in self.problems(text, *MATRICES, *options, glob="l*")]

    def test_another_drivers_problems_never_run_as_convs(self):
        self.write("in/more", SECOND)
        for text in [f"--pool {SECOND}", "--pool\n--reset --batch=more"]:
            self.assertIn(f"does not have: 1, the first being --pool {SECOND}",
                          self.listed(text, 2).stderr)
        self.assertEqual(self.problems(f"--deconv --batch=more\n--pool 2x3\n--conv {FIRST}",
                                       glob="*conv.direct-dot.*"),
                         [f"deconv {SECOND}", f"conv {FIRST}"])

    def test_shapes_as_names_the_driver_until_the_file_does(self):
        self.assertEqual(self.problems(f"ic4ih3oc2oh6kh3sh2 --conv {FIRST}", "--shapes-as",
                                       "deconv", glob="*conv.direct-dot.*"),
                         ["deconv mb2ic4ih3oc2oh6kh3sh2ph0", f"conv {FIRST}"])
        for text, code, hint in ((FIRST + "ndeconv1", 0, "deconv"), ("ic8ih1oc8kh3", 2, "deconv"),
                                 ("mb3ic8oc8", 2, "ip")):
            self.assertIn(f"--shapes-as {hint}", self.listed(text, code).stderr)
        self.assert_refused(["list", "--shapes", "in/shapes", "--shapes-as", "pool"], "matmul")
        self.assert_refused(["list", "--shapes-as", "ip"], "only to --shapes")

    def test_a_product_reaches_the_ops_of_matrices_and_a_conv_does_not(self):
        self.assertEqual(self.problems(f'{FIRST} \\\n 3x5x64:1x64x7_n"a: b"', *MATRICES, glob="*"),
                         ["linear mb3m5n7k64", "dynquant 3x1x5x64", "pack4 7x64.i4w"])
        self.assertEqual(self.problems(f"5x64:64x7 {FIRST}", glob="*conv.direct-dot.*"),
                         [f"conv {FIRST}"])

    def test_batch_axes_of_products(self):
        for text, product in (("5x9:9x7:5x7", "m5n7k9"), ("2x3x5x9:1x1x9x7", "mb6m5n7k9"),
                              ("2x3x5x9:2x3x9x7", "mb6m5n7k9.batched"),
                              ("2x3x5x9:2x1x9x7", "mb2m15n7k9.batched"),
                              ("2x1x5x9:1x3x9x7:2x3x5x7", "mb2m5n21k9"),
                              ("--ip ic3ih4oc7", "m2n7k48"), ("--ip mb5ic3id2oc7_n1", "m5n7k24"),
                              ("--ip ic3iw4oc7", "m2n7k12"), ("--ip ic3ih4iw5oc7", "m2n7k60")):
            self.assertEqual(self.products(text), [product], text)
        self.assertEqual(self.products("4x5x9:4x9x7 --ip mb8ic3oc7", "--mb", "1"),
                         ["m5n7k9", "m1n7k3"])

    def test_a_product_that_cannot_run_is_noted_and_a_bad_one_refused(self):
        for text, note in (("0x9:9x7", "size of 0"), ("8x9:2x9x7", "grouped"),
                           ("1x99999:99999x1", "overflow int32"), ("1x5x9:3x9x7", "broadcast"),
                           (f"{2**70}x9:9x7", "past the limits")):
            path = self.write("in/shapes", f"1x1:1x1\n{text}")
            said = self.qconform("list", "--shapes", path, *MATRICES).stderr
            self.assertIn(note, said)
            self.assertIn("shapes:2", said)
        for text, cause in (("5x9", "two matrices"), ("5x9:8x7", "9, and that of the weights is 8"),
                            ("2x5x9:3x9x7", "2 and 3"), ("2x5x9:9x7", "3 sizes"),
                            ("5x9:9x7:5x8", "third"), ("5x9:9x", "a size"), ("5x9:9x7,", '","'),
                            ("1x" * 12 + "1:1", "12"), ('5x9:9x7n"a', "quote"),
                            ("--ip ic3", "oc is missing"), ("--ip ic3oc4kh1", "kh1"),
                            ("--ip ic3id2ih2oc4", "id needs"), ("--ip ic3oc4ic3", "twice")):
            self.assertIn(cause, self.listed(text, 2).stderr, text)

    def test_shape_options_reach_every_case(self):
        self.assertEqual(
            self.products("5x64:64x7", "--shape-options", "u4w.group64.f16in.f32out",
                          "--shape-options", "i4w.rowscales.dynamic.f16out"),
            ["m5n7k64.f16out.i4w.rowscales.dynamic", "m5n7k64.f32out.u4w.group64.f16in"])
        self.assertEqual(self.problems(FIRST, "--shape-options", "relu", glob="conv.direct-dot.*"),
                         [f"conv {FIRST}.relu"])
        self.write("in/shapes", "5x64:64x7")
        for options, cause in (("int4", 'no option "int4"'), ("i4w.u4w.f32out", "exclude"),
                               ("i4w.acc", "no acc"), ("f32out.relu.clamp", "exclude")):
            self.assert_refused(["list", "--shapes", "in/shapes", *MATRICES, "l*",
                                 "--shape-options", options], cause)

    def test_an_include_is_also_found_from_outer_files_and_the_present_folder(self):
        self.write("in/sub/middle", "--batch=outer --batch=here")
        self.write("in/outer", FIRST)
        self.write("here", SECOND)
        self.assertEqual(self.shapes("--batch=sub/middle"), [FIRST, SECOND])

    def test_too_many_shapes_are_refused_before_any_becomes_a_case(self):
        too_large = "mb9999ic9999ih9999oc9999kh1\n"
        self.assertIn("more than 1000000 shapes",
                      self.listed(too_large + "ic1ih1oc1kh1\n" * 1000000, 2).stderr)
