"""What the harness's tests share: the scripted backend, and runs that are stopped midway."""

import pathlib
import subprocess
import time

import support

HERE = support.BUILD / "tests" / "harness"
LIBRARY = HERE / "libscripted_backend.so"
BACKEND = ("--backend", LIBRARY)


def cases(count, kernel="copy"):
    """Names in the order in which one worker runs them."""
    return [f"repack.{kernel}.nchw-nchw.1x2x3x{width}" for width in range(100, 100 + count)]


def alive(pid):
    try:
        return ") Z" not in pathlib.Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


class TestCase(support.TestCase):
    def play(self, script, *words, env=None, **options):
        """Runs cases on the scripted backend, with one worker unless told otherwise."""
        jobs = () if "--jobs" in words else ("--jobs", 1)
        return self.run_cases(*BACKEND, *jobs, *words, env=self.script(script, env), **options)

    @staticmethod
    def script(script, env=None):
        return {"SCRIPT": script, "SCRIPT_LOG": "log", **(env or {})}

    def executed(self):
        """(worker's pid, case) for each execute so far."""
        log = self.folder / "log"
        log.touch()
        return [tuple(line.split()) for line in log.read_text().splitlines()]

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline, "it never happened")
            time.sleep(0.01)

    def start_hanging(self, names, hanging):
        """A run into `out` that has reached the case `hanging`, and stays there."""
        process = subprocess.Popen(
            [support.QCONFORM, "run", *BACKEND, "--jobs", "1", "--out", "out", *names],
            cwd=self.folder, env=support.environment(self.script(f"hang:{hanging}")),
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        self.wait_until(lambda: any(hanging in entry for entry in self.executed()))
        return process

    def assert_only(self, results, names, unusual):
        """Every case has a result, which is Pass but for those in the dictionary."""
        self.assertEqual(results.statuses, {**dict.fromkeys(names, "Pass"), **unusual})
