"""A dump that --data reads gives the case that was dumped, whatever its op, data or schemes."""

import json
import os

import support

# They tell of the run, and not of the problem.
OF_THE_RUN = ("name", "seconds", "facets", "stage", "weak", "proof", "features", "description")


class RoundTripTest(support.TestCase):
    def dumped(self, out, *words):
        self.qconform("dump", *words, "--out", out, "--no-fork")
        keys = json.loads((self.folder / out / "case.json").read_text())
        arrays = {path.name: path.read_bytes() for path in self.folder.glob(f"{out}/*.npy")}
        return keys["name"], {key: keys[key] for key in keys if key not in OF_THE_RUN}, arrays

    def check(self, names, *options):
        for name in names:
            with self.subTest(name):
                _, keys, arrays = self.dumped("first", name, *options)
                again, keys_again, arrays_again = self.dumped("second", "--data", "first", *options)
                self.assertEqual(again.split(".")[:4], name.split(".")[:4])
                self.assertEqual(keys_again, keys)
                self.assertEqual([file for file in {*arrays, *arrays_again}
                                  if arrays.get(file) != arrays_again.get(file)], [])

    def test_every_scheme_and_kind_of_data(self):
        backend = ("--backend", os.environ["PLUGIN"])
        names = [name for name in self.names(*backend, "--suite", "smoke", "*.ok-*")
                 if not name.startswith("chain.")]
        # The first case with each word, and some more.
        firsts = {word: name for name in reversed(names) for word in name.split(".")[4:]
                  if not word.startswith("z")}
        self.assertLessEqual({"u8", "wzps", "i32bias", "clamp", "f16out", "sym", "peak"}, {*firsts})
        self.check({*firsts.values(), *names[::100]}, *backend)

    def test_the_other_ops_and_options(self):
        self.check(["pack.word.nchw-4h4w.5x7", "prepack.buffer.nchw-4h4w.5x3x2x2.taps",
                    "im2col.gather.4c1w-4w4c.g2mb2ic6ih5kh3sh2ph1.window",
                    "fconv.nchw-depth-ohwi-f16.nchw-nchw.mb1ic3ih4oc2kh2.f16",
                    "add.word.4w-nchw-4c.9.const.alpha", "quantize.buffer.nchw-4w.3x9.f16.tiny",
                    "dequantize.buffer.4w-nchw.2x3x9.f16"], "--driver", support.lavapipe())

    def test_of_a_chain_it_runs_the_stage_that_was_dumped(self):
        device = ("--driver", support.lavapipe())
        _, _, arrays = self.dumped("first", "chain.direct-dot.4c1w-4w4c.mb1ic4ih5oc4kh3.residual",
                                   *device)
        again, _, arrays_again = self.dumped("second", "--data", "first", *device)
        self.assertRegex(again, r"^add\..*\.1x4x3x3\.")
        self.assertEqual(arrays_again, arrays)
