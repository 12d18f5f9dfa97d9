"""A dump that --data reads gives the case that was dumped, whatever its op, data or schemes."""

import json
import os

import python_support
import support

# They tell of the run, and not of the problem.
OF_THE_RUN = ("name", "seconds", "facets", "stage", "weak", "proof", "features", "description")
MATRICES = ("--backend", python_support.MATRICES)


class RoundTripTest(python_support.TestCase):
    def dumped(self, out, *words, code=0):
        self.qconform("dump", *words, "--out", out, "--no-fork", code=code)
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
                    "deconv.direct-dot.4c1w-4w4c.g2mb2ic6ih3iw4oc4oh7ow9kh3kw2sh2sw3ph-1pw2.relu",
                    "dequantize.buffer.4w-nchw.2x3x9.f16"], "--driver", support.lavapipe())

    def test_every_scheme_of_the_ops_of_matrices(self):
        names = self.names(*MATRICES, "--suite", "smoke", "linear.ok-blocks.*",
                           "dynquant.ok-dividing.*", "pack4.ok-*")
        firsts = {(name.split(".")[0], word): name for name in reversed(names)
                  for word in name.split(".")[4:] if not word.startswith(("z", "from", "via"))}
        self.assertLessEqual({"u4w", "hifirst", "offsets", "batched", "blockscales", "f16in",
                              "dynamic", "rows", "extreme", "f16actscales"},
                             {word for _, word in firsts})
        self.check({*firsts.values(), *names[::20]}, *MATRICES)

    def test_a_dynquant_that_failed_in_any_step_fails_there_again(self):
        for name, result in (("one-more-level.nchw-nchw.3x70.blockscales", "output_scales"),
                             ("range-without-zero.nchw-nchw.9x5.u8.f16actscales.rows",
                              "output_scales"),
                             ("truncation.nchw-nchw.3x70.sym", "output")):
            with self.subTest(name):
                _, keys, arrays = self.dumped("first", f"dynquant.{name}", *MATRICES, code=1)
                self.assertEqual(keys["result"], result)
                self.assertEqual(self.dumped("second", "--data", "first", *MATRICES, code=1)[1:],
                                 (keys, arrays))
        # No kernel of that plug-in has a fault in its zero points.
        self.write("shifted.py", """if True:
            import qconform

            class Backend:
                name = "shifted"
                kernels = [qconform.Kernel(name="k", op="dynquant", schemes="uint8",
                                           input_layouts="nchw", output_layouts="nchw")]

                def execute(self, problem):
                    stage = problem.stages[0]
                    low, high = stage.input.array.min(), stage.input.array.max()
                    stage.output_scales.array[...] = (high - low) / 255
                    stage.output_zero_points.array[...] = 3 - low * 255 / (high - low)
            """)
        backend = ("--backend", "shifted.py")
        _, keys, arrays = self.dumped("first", "dynquant.k.nchw-nchw.70.u8", *backend, code=1)
        self.assertEqual(keys["result"], "output_zero_points")
        self.assertEqual(self.dumped("second", "--data", "first", *backend, code=1)[2], arrays)

    def test_of_a_chain_it_runs_the_stage_that_was_dumped(self):
        device = ("--driver", support.lavapipe())
        _, _, arrays = self.dumped("first", "chain.direct-dot.4c1w-4w4c.mb1ic4ih5oc4kh3.residual",
                                   *device)
        again, _, arrays_again = self.dumped("second", "--data", "first", *device)
        self.assertRegex(again, r"^add\..*\.1x4x3x3\.")
        self.assertEqual(arrays_again, arrays)
