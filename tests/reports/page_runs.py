"""The runs that the page's tests read. Each is made once, from page_backend.py."""

import functools
import itertools
import pathlib
import subprocess
import sys
import tempfile

import support

BACKEND = ("--backend", pathlib.Path(__file__).with_name("page_backend.py"))
SCRATCH = tempfile.TemporaryDirectory(prefix="qconform-test-")
FOLDER = pathlib.Path(SCRATCH.name)

PAIRS = ["nchw-nchw", "nchw-nhwc", "nhwc-nchw", "nhwc-nhwc"]
SHAPES = ["mb1ic4ih6oc8kh3ph1", "g2mb2ic4ih20iw35oc6kh1kw1.relu", "mb1ic3ih5oc70kh2sh2",
          "g4mb1ic4ih7oc4kh3", "mb1ic8ih4oc4kh1.relu", "g2mb1ic8ih4oc4kh1", "mb3ic2ih3oc2kh1"]
NAMES = [
    *map(".".join, itertools.product(
        ["conv.direct", "conv.im2col", "conv.implicit", "conv.pointwise-dot"], PAIRS, SHAPES)),
    *(f"add.direct.{pair[:4]}-{pair}.{size}" for pair in PAIRS for size in ("1x3x4x5", "2x2x9x2")),
    *(f"dequantize.plain.{pair}.{size}" for pair in PAIRS for size in ("1x3x4x5", "1x2x17x18"))]

KNOWN = "Beta:wrong:conv.direct.nchw-nchw.g* Beta:wrong:dequantize.*nhwc-nchw.*18"
SKIPS = ("*:decline:conv.*.nhwc-nchw.* Alpha:lack:conv.pointwise-dot.nchw*.mb* "
         "Gamma:limit:conv.pointwise-dot.nchw*.mb1*")


def environment(devices, rules):
    return {"PAGE_DEVICES": devices, "PAGE_RULES": rules, "QCONFORM_PYTHON": sys.executable}


def qconform(*words, env):
    done = subprocess.run([support.QCONFORM, *map(str, words)], cwd=FOLDER, text=True,
                          env=support.environment(env), capture_output=True, check=False)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


class Run:
    def __init__(self, out, *words, env):
        self.env = env
        self.printed = qconform(*words, *BACKEND, "--no-fork", "--out", out, env=env)
        self.folder = FOLDER / out
        self.page = (self.folder / "index.html").as_uri()
        self.devices = support.all_results(self.folder)


@functools.cache
def mixed():
    """Three devices against an earlier run. Some of Beta's failures are old, and some are new."""
    Run("earlier", "run", *NAMES, "add.implicit.nchw-nchw-nchw.1x1x1x9", "--label",
        "nightly", env=environment("Alpha,Beta,Gamma", f"{SKIPS} {KNOWN}"))
    new = "Beta:wrong:add.*.nhwc-*hw.* Gamma:wrong:conv.im2col.nchw*oc70* Alpha:lack:dequantize.*5"
    return Run("mixed", "run", *NAMES, "--against", "earlier",
               env=environment("Alpha,Beta,Gamma", f"{SKIPS} {KNOWN} {new}"))


LAYERS = {"conv10": "mb1ic4ih4oc4kh1", "conv2": "mb1ic8ih4oc4kh3ph1", "conv1": "mb1ic9ih4oc4kh1"}


@functools.cache
def timed():
    """A bench against an earlier one, in which one kernel is wrong and one is slower."""
    (FOLDER / "shapes").write_text("".join(f'{shape}n"net:{name}"\n'
                                           for name, shape in LAYERS.items()))
    words = ["bench", "--shapes", "shapes", "--samples", 3,
             *(f"add.{kernel}.nchw-nchw-nchw.1x3x4x5" for kernel in ("direct", "implicit"))]
    Run("earlier-bench", *words, env=environment("Alpha", ""))
    return Run("timed", *words, "--against", "earlier-bench",
               env=environment("Alpha", "*:wrong:conv.im2col.* *:slow:conv.direct.*ic9*"))
