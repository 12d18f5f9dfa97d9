"""What the end-to-end tests share. Run them with ctest, which sets the environment."""

import json
import os
import pathlib
import subprocess
import tempfile
import unittest

SOURCE = pathlib.Path(__file__).resolve().parents[2]
BUILD = pathlib.Path(os.environ.get("QCONFORM_BUILD", SOURCE / "build"))
QCONFORM = pathlib.Path(os.environ.get("QCONFORM", BUILD / "qconform"))
SANITIZED = os.environ.get("QCONFORM_SANITIZED") == "1"


def driver(name):
    """The manifest of LAVAPIPE, LAVAPIPE_26 or SWIFTSHADER. Skips the test where there is none."""
    manifest = os.environ.get("QCONFORM_" + name)
    if not manifest or not os.path.exists(manifest):
        raise unittest.SkipTest(f"QCONFORM_{name} names no driver; scripts/test.sh sets it")
    return manifest


def unless_sanitized(test):
    """For a test that cannot work under the sanitizers: it belongs to the plain build alone."""
    return None if SANITIZED else test


def lavapipe():
    """The newest lavapipe at hand."""
    return driver("LAVAPIPE_26" if os.environ.get("QCONFORM_LAVAPIPE_26") else "LAVAPIPE")


def vulkan_for(module):
    """The Vulkan version whose rules a built-in module is held to: 1.1, unless it is SPIR-V 1.6."""
    return "vulkan1.3" if module.read_bytes()[4:8] == b"\0\6\1\0" else "vulkan1.1"


def environment(extra=None):
    """This process's variables with `extra` on top, where None removes one."""
    merged = {**os.environ, **(extra or {})}
    return {key: str(value) for key, value in merged.items() if value is not None}


class Results:
    """One device's folder: `json` is its results.json, and `cases` its records by name."""

    def __init__(self, folder):
        self.folder = pathlib.Path(folder)
        self.json = json.loads((self.folder / "results.json").read_text())
        self.cases = {case["name"]: case for case in self.json["cases"]}
        self.statuses = {name: case["status"] for name, case in self.cases.items()}

    def named(self, status):
        return sorted(name for name, found in self.statuses.items() if found == status)


def all_results(out):
    """A run's results, by device slug."""
    return {path.parent.name: Results(path.parent)
            for path in sorted(pathlib.Path(out).glob("*/results.json"))}


class TestCase(unittest.TestCase):
    """Each test has an empty folder, `self.folder`, in which commands run."""

    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="qconform-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = pathlib.Path(scratch.name)

    def command(self, *words, code=0, env=None, **options):
        """Runs a program, and checks its exit code unless `code` is None."""
        done = subprocess.run([str(word) for word in words], env=environment(env), text=True,
                              errors="replace", capture_output=True, check=False,
                              **{"cwd": self.folder, "timeout": 600, **options})
        if code is not None:
            self.assertEqual(done.returncode, code,
                             f"{done.args}\n{done.stdout[-4000:]}\n{done.stderr[-4000:]}")
        return done

    def qconform(self, *words, **options):
        return self.command(QCONFORM, *words, **options)

    def names(self, *words, **options):
        """What `qconform list` prints."""
        return self.qconform("list", *words, **options).stdout.split()

    def run_cases(self, *words, out="out", **options):
        """`qconform run` on one device, and its Results."""
        self.qconform("run", *words, "--out", out, **options)
        return self.results(out)

    def results(self, out="out"):
        (only,) = all_results(self.folder / out).values()
        return only

    def assert_refused(self, words, *causes, **options):
        """The command exits 2, and its message holds each of the causes."""
        message = self.qconform(*words, code=2, **options).stderr
        for cause in causes:
            self.assertIn(cause, message)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path
