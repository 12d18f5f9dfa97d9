"""dump, bench, --trace and shaders."""

import json

import numpy

import scripted
import support
from scripted import BACKEND, cases

CONV = "conv.im2col-dot.4c1w-4w4c.g2mb2ic6ih5iw7oc10kh3kw2sh2ph1"


def convolve(case, tensors):
    """In float64, from the dumped files alone."""
    weights = tensors["weights"].astype(float)
    top, left, bottom, right = case["padding"]
    image = numpy.pad(tensors["input"] - float(case["input_zero_point"]),
                      [(0, 0), (0, 0), (top, bottom), (left, right)])
    windows = numpy.lib.stride_tricks.sliding_window_view(image, weights.shape[2:], axis=(2, 3))
    windows = windows[:, :, ::case["stride"][0], ::case["stride"][1]]
    sums = numpy.concatenate(
        [numpy.einsum("nchwyx,ocyx->nohw", part, filters) for part, filters in
         zip(numpy.split(windows, case["groups"], 1), numpy.split(weights, case["groups"]))], 1)
    real = (sums * case["input_scale"] * tensors["weight_scales"][:, None, None]
            + tensors["bias"][:, None, None])
    return numpy.clip(numpy.rint(real * case["output_inv_scale"]) + case["output_zero_point"],
                      -128, 127)


class Dump(scripted.TestCase):
    def load(self):
        return (json.loads((self.folder / "out/case.json").read_text()),
                {path.stem: numpy.load(path) for path in self.folder.glob("out/*.npy")})

    def test_numpy_gets_the_same_answer(self):
        self.qconform("dump", CONV, "--driver", support.lavapipe(), "--out", "out")
        case, tensors = self.load()
        for answer in convolve(case, tensors), tensors["actual"]:
            self.assertEqual(answer.shape, (2, 10, 3, 6))
            self.assertTrue(numpy.all(tensors["expected_lo"] <= answer))
            self.assertTrue(numpy.all(answer <= tensors["expected_hi"]))
        self.assertEqual(float(numpy.float32(case["input_scale"])), case["input_scale"])

    def test_a_failure_and_no_stale_files(self):
        self.qconform("dump", "conv.direct-plain.4c-4c.mb1ic4ih2oc4kh1", "--out", "out",
                      "--driver", support.lavapipe())
        dump = ["dump", *BACKEND, *cases(1), "--out", "out"]
        self.qconform(*dump, env=self.script("wrong:repack*"), code=1)
        case, tensors = self.load()
        self.assertEqual((case["status"], sorted(tensors)),
                         ("Fail", ["actual", "expected_hi", "expected_lo", "input"]))
        self.assertEqual(numpy.count_nonzero(tensors["actual"] != tensors["expected_lo"]), 1)
        self.assertEqual((self.folder / "out/output.bin").read_bytes()[:600],
                         tensors["actual"].tobytes())
        self.qconform(*dump, env=self.script("crash:repack*"), code=1)
        self.assertEqual((self.load()[0]["status"], self.load()[1]), ("Crash", {}))
        self.qconform(*dump, env=self.script("decline:repack*"), code=2)

    def test_a_folder_whose_name_is_not_utf8(self):
        self.qconform("dump", *BACKEND, *cases(1), "--out", "caf\udce9")
        self.assertTrue((self.folder / "caf\udce9" / "actual.npy").exists())


class Bench(scripted.TestCase):
    def test_only_right_results_are_timed(self):
        right, wrong = cases(2)
        done = self.qconform("bench", *BACKEND, right, wrong, "--samples", 7, "--out", "out",
                             env=self.script(f"wrong:{wrong}"), code=1)
        records = self.results().cases
        self.assertEqual((records[right]["timing"]["samples"], records[right]["timing"]["runs"]),
                         (7, 20))
        self.assertNotIn("timing", records[wrong])
        self.assertRegex(done.stdout, rf"\d%.* {right}\n +Fail +{wrong}\n")
        self.assertIn(right, (self.folder / "out/bench.json").read_text())

    def test_a_slowdown_fails_the_gate(self):
        bench = ["bench", *BACKEND, *cases(1)]
        self.qconform(*bench, "--out", "quick")
        self.qconform(*bench, "--against", "quick", "--out", "slow", code=1,
                      env={"SCRIPT": "slow:repack*"})
        self.qconform(*bench, "--against", "slow")

    def test_the_device_clock(self):
        self.qconform("bench", "conv.direct-dot.*.g64*", "--driver", support.lavapipe(),
                      "--out", "out")
        (record,) = self.results().cases.values()
        self.assertEqual(record["timing"]["clock"], "device")
        self.assertGreater(record["timing"]["gmac_per_second"], 0)


class Trace(scripted.TestCase):
    def test_spans_nest(self):
        self.run_cases(CONV, "--driver", support.lavapipe(), "--trace", "trace.json")
        events = json.loads((self.folder / "trace.json").read_text())["traceEvents"]
        paths, stack = [], []
        for event in (event for event in events if event["ph"] == "X"):
            begin, end = round(event["ts"] * 1e3), round((event["ts"] + event["dur"]) * 1e3)
            stack = [outer for outer in stack if outer[0] > begin]
            self.assertTrue(all(end <= outer[0] for outer in stack), event)
            stack.append((end, "dispatch" if event["cat"] == "device" else event["name"]))
            paths.append([name for _, name in stack])
        for path in ["reference"], ["comparison"], ["run", "execute", "dispatch"], *(
                ["run", phase] for phase in ("pipelines", "resize", "copy inputs", "copy outputs")):
            self.assertIn([CONV, *path], paths)


class Shaders(scripted.TestCase):
    def test_what_it_writes_can_be_read_back(self):
        self.qconform("shaders", "--out", "a/b")
        self.assertGreater(len(list(self.folder.glob("a/b/*.spv"))), 10)
        self.run_cases(CONV, "--driver", support.lavapipe(), "--shader-dir", "a/b")
        self.write("a/b/stranger.spv", "")
        self.assert_refused(["run", CONV, "--driver", support.lavapipe(), "--shader-dir", "a/b"],
                            "stranger")
