"""What the tests of Python backends, data and models share."""

import os
import pathlib
import subprocess
import sys
import tempfile
import unittest

import numpy

import support

HERE = pathlib.Path(__file__).parent
IDLE = HERE / "idle_backend.py"
MATRICES = support.BUILD / "tests/linear/libmatrix_backend.so"
EXAMPLE = support.SOURCE / "examples/onnxruntime"


def onnxruntime_python():
    """An interpreter that has ONNX Runtime. Skips the test where there is none."""
    python = os.environ.get("QCONFORM_ONNXRUNTIME_PYTHON")
    if not python:
        raise unittest.SkipTest("QCONFORM_ONNXRUNTIME_PYTHON is not set; scripts/test.sh sets it")
    return python


class TestCase(support.TestCase):
    def setUp(self):
        super().setUp()
        # The threads of NumPy's BLAS would take most of each interpreter's start.
        os.environ.update(QCONFORM_PYTHON=sys.executable, OPENBLAS_NUM_THREADS="1")

    def accepted(self, layer, backend, **arrays):
        """The lowest and highest outputs that the reference accepts, with those arrays put in."""
        for name, array in arrays.items():
            path = layer / f"{name}.npy"
            numpy.save(path, array.reshape(numpy.load(path).shape))
        self.qconform("dump", "--data", layer, "--backend", backend, "--no-fork", "--out", "dump",
                      code=int(backend == IDLE))
        return [numpy.load(self.folder / f"dump/expected_{end}.npy") for end in ("lo", "hi")]


class ModelsTestCase(TestCase):
    """`script` writes its models into `self.models`, run by `self.python`."""

    script = None

    @classmethod
    def setUpClass(cls):
        cls.python = onnxruntime_python()
        scratch = tempfile.TemporaryDirectory(prefix="qconform-test-")
        cls.addClassCleanup(scratch.cleanup)
        cls.models = pathlib.Path(scratch.name)
        subprocess.run([cls.python, "-B", HERE / cls.script], cwd=cls.models, check=True)
