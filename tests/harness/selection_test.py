"""Names, suites, case lists, shape files, globs and shards."""

import support

NAME = "repack.word.4w-4c.1x2x3x77"
OTHER = "repack.word.4c-4w.1x2x3x77"
SHAPES = 'mb1ic8ih6oc8kh3n"one"\ng2ic8ih6oc8kh1\n'


class Sources(support.TestCase):
    def test_they_unite_and_globs_filter(self):
        smoke = self.names("--suite", "smoke")
        self.assertEqual(self.names("--suite", "smoke", NAME, NAME), [NAME] + smoke)
        self.assertEqual(self.names("add.*", "--suite", "smoke", "pack.*", NAME),
                         [name for name in smoke if name.startswith(("add.", "pack."))])
        self.assertEqual(self.names("--default-suite", "smoke"), smoke)
        self.assertEqual(self.names("--default-suite", "smoke", NAME), [NAME])
        self.assertEqual(self.names(), self.names("--suite", "standard", "--suite", "smoke"))

    def test_refusals(self):
        self.assert_refused(["list", "--suite", "smoke@99"], "smoke@99", "smoke@1")
        self.assert_refused(["list", "--suite", "quick"], "quick")
        self.assert_refused(["list", NAME, "nothing*"], "nothing*", "no case is selected")
        self.assert_refused(["list", "conv.nokernel.4c-4c.ic1ih1oc1kh1"], "nokernel")
        self.assert_refused(["list", NAME + ".x" * 5000], "255")
        self.assert_refused(["list", NAME, "--mb", 1], "--shapes")
        self.assert_refused(["list", "--caselist", self.write("empty", "")], "no case")
        self.assert_refused(["list", "--caselist", self.write("l", f"{NAME}\n\nbad\n")], "l:3")
        self.assert_refused(["list", "--caselist", "absent"], "absent")

    def test_a_case_list_as_a_spreadsheet_saves_it(self):
        text = f"\ufeffname,status\r\n# note\r\n{NAME},FAIL  \r\n\r\n{OTHER}"
        self.assertEqual(self.names("--caselist", self.write("list.csv", text)), [NAME, OTHER])

    def test_shards_are_a_partition_in_any_order(self):
        smoke = self.names("--suite", "smoke")
        self.write("reversed", "\n".join(reversed(smoke)))
        shards = [self.names("--suite", "smoke", "--shard", f"{i}/5") for i in range(1, 6)]
        self.assertEqual(sorted(sum(shards, [])), sorted(smoke))
        self.assertCountEqual(self.names("--shard", "2/5", "--caselist", "reversed"), shards[1])
        self.assertEqual(self.names(NAME, "--shard", "1000/1000"), [])

    def test_no_case_of_standard_is_thought_to_fill_a_shard(self):
        # The first shard gets the costliest case.
        self.assertGreater(len(self.names("--suite", "standard", "--shard", "1/8")), 1000)


class ShapeFiles(support.TestCase):
    def shapes(self, text, *words):
        return self.names("--shapes", self.write("shapes", text), *words)

    def test_batch_and_layouts(self):
        def parts(names, index):
            return {name.split(".")[index] for name in names}

        self.assertEqual(parts(self.shapes(SHAPES), 3), {"mb1ic8ih6oc8kh3", "g2mb2ic8ih6oc8kh1"})
        self.assertEqual(parts(self.shapes(SHAPES, "--mb", 3), 3),
                         {"mb3ic8ih6oc8kh3", "g2mb3ic8ih6oc8kh1"})
        self.assertEqual(len(parts(self.shapes(SHAPES, "--every-layout", "*.im2col-dot.*"), 2)), 9)

    def test_as_people_save_them(self):
        plain = self.shapes(SHAPES)
        self.write("more/first", "--batch=second")
        self.write("more/second", "g2ic8ih6oc8kh1")
        for text in ["\ufeff" + SHAPES.replace("\n", "  \r\n\r\n").rstrip(),
                     '# a\n mb1ic8ih6oc8kh3n"a b" \\\n\tg2ic8ih6oc8kh1 #c ic1ih1oc1kh1',
                     "mb1ic8ih6oc8kh3 --batch=more/first"]:
            self.assertEqual(self.shapes(text), plain)

    def test_what_is_left_out_is_told_once(self):
        self.write("shapes", "--dir=FWD_B --reset\nic8id4ih4iw4oc8kd1kh1kw1\n" + SHAPES)
        done = self.qconform("list", "--shapes", "shapes")
        options, volumes = done.stderr.splitlines()
        self.assertIn("2, the first being --dir=FWD_B at shapes:1", options)
        self.assertIn("3-D", volumes)
        self.assertEqual(done.stdout.split(), self.shapes(SHAPES))

    def test_refusals(self):
        for level in range(20):
            self.write(f"deep{level}", f"--batch=deep{level + 1}")
        for level in range(8):
            self.write(f"wide{level}", f"--batch=wide{level + 1} " * 10 if level < 7 else "")
        self.write("loop", "--batch=./shapes")
        for text, *causes in [("\nic8ih6oc8kq3", "shapes:2", "kq"),
                              ("ic8ih99999999999999999999oc8kh1", "shapes:1", "ih"),
                              ("mb9999ic9999ih9999oc9999kh1", "shapes:1", "limit"),
                              ("--batch=loop", "loop:1", "cycle"),
                              ("--batch=deep0", "more than 16 deep"),
                              ("--batch=wide0", "more than 10000"),
                              ("--batch=absent", "shapes:1", "absent")]:
            with self.subTest(text):
                self.assert_refused(["list", "--shapes", self.write("shapes", text)], *causes)
