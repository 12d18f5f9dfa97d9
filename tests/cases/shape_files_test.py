"""Shape files are read as benchdnn reads them."""

import support

FIRST = "mb1ic8ih6oc8kh3"
SECOND = "g2mb2ic8ih6oc8kh1"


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

    def test_another_drivers_problems_never_run_as_convs(self):
        self.write("in/more", SECOND)
        for text in [f"--deconv {SECOND}", "--deconv\n--reset --batch=more"]:
            self.assertIn(f"not convs: 1, the first being --deconv {SECOND}",
                          self.listed(text, 2).stderr)
        self.assertEqual(self.shapes(f"--deconv {SECOND}\n--matmul 2x3:3x4\n--conv {FIRST}"),
                         [FIRST])

    def test_an_include_is_also_found_from_outer_files_and_the_present_folder(self):
        self.write("in/sub/middle", "--batch=outer --batch=here")
        self.write("in/outer", FIRST)
        self.write("here", SECOND)
        self.assertEqual(self.shapes("--batch=sub/middle"), [FIRST, SECOND])

    def test_too_many_shapes_are_refused_before_any_becomes_a_case(self):
        too_large = "mb9999ic9999ih9999oc9999kh1\n"
        self.assertIn("more than 1000000 shapes",
                      self.listed(too_large + "ic1ih1oc1kh1\n" * 1000000, 2).stderr)
