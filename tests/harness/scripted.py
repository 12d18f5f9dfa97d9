"""What the harness's tests share: the scripted backend, and runs that are stopped midway."""

import pathlib
import resource
import subprocess
import time

import support

HERE = support.BUILD / "tests" / "harness"
LIBRARY = HERE / "libscripted_backend.so"
BACKEND = ("--backend", LIBRARY)


def cases(count, kernel="copy"):
    """Names in the order in which one worker runs them."""
    return [f"repack.{kernel}.nchw-nchw.1x2x3x{width}" for width in range(100, 100 + count)]


def limited(kind, value):
    """Options that start a command under one of the limits of `ulimit`."""
    return {"preexec_fn": lambda: resource.setrlimit(kind, (value, value))}


def snapshot(folder):
    """The content of every file in a folder and below it."""
    return {path.relative_to(folder).as_posix(): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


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

    def start(self, script, *words, env=None, **options):
        """A run into `out`, in the background."""
        jobs = () if "--jobs" in words else ("--jobs", 1)
        process = subprocess.Popen(
            [str(word) for word in (support.QCONFORM, "run", *BACKEND, *jobs, "--out", "out",
                                    *words)],
            cwd=self.folder, env=support.environment(self.script(script, env)),
            start_new_session=True,
            **{"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, **options})
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def start_hanging(self, words, hanging, script=""):
        """Such a run, once it has reached the case `hanging`, where it stays."""
        self.write("log", "")
        process = self.start(f"{script} hang:{hanging}", *words)
        self.wait_until(lambda: any(hanging in entry for entry in self.executed()))
        return process

    def assert_only(self, results, names, unusual):
        """Every case has a result, which is Pass but for those in the dictionary."""
        self.assertEqual(results.statuses, {**dict.fromkeys(names, "Pass"), **unusual})
