#!/usr/bin/env python3
"""Measures the supervisor's own time and peak memory. Usage: bench/supervisor.py BUILD-FOLDER

First it runs ever more tiny cases on three devices of the tests' scripted backend, which answers at
once. Then it takes `full` on three drivers through --resume, from a journal in which every case has
passed: the real names, facets and reports, without the hours in the drivers. The drivers are those
that scripts/test.sh names in QCONFORM_LAVAPIPE, QCONFORM_LAVAPIPE_26 and QCONFORM_SWIFTSHADER.
"""

import itertools
import json
import os
import pathlib
import signal
import subprocess
import sys
import tempfile
import time

DEVICES = 3


def measure(label: str, results: int, words: list[str]) -> None:
    """Reads /proc, since the figures that wait() gives would count the workers in."""
    process = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    proc = pathlib.Path(f"/proc/{process.pid}")
    peak = 0
    while not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
        for line in (proc / "status").read_text().splitlines():
            peak = int(line.split()[1]) if line.startswith("VmHWM") else peak
        time.sleep(0.02)
    ticks = (proc / "stat").read_text().split()[13:15]
    seconds = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
    if process.wait() != 0:
        sys.exit(f"{label}: exit code {process.returncode}")
    print(f"{label:<24}{results:>10,}{seconds:>10.1f}{results / seconds:>12,.0f}"
          f"{peak / 1024:>10.0f}", flush=True)


def tiny_cases(build: pathlib.Path, count: int) -> None:
    os.environ["SCRIPT_DEVICES"] = "A,B,C"
    shapes = itertools.product(range(1, 9), range(1, 33), range(1, 33), range(1, 33))
    pathlib.Path("cases").write_text("".join(
        "repack.copy.nchw-nchw.%dx%dx%dx%d\n" % shape
        for shape in sorted(shapes, key=lambda s: s[0] * s[1] * s[2] * s[3])[:count]))
    measure("scripted backend", count * DEVICES,
            [f"{build}/qconform", "run", "--caselist", "cases", "--jobs", "2",
             "--backend", f"{build}/tests/harness/libscripted_backend.so"])


def full_suite(build: pathlib.Path) -> None:
    run = [f"{build}/qconform", "run", "--suite", "full", "--out", "full"]
    for name in "LAVAPIPE", "LAVAPIPE_26", "SWIFTSHADER":
        run += ["--driver", os.environ["QCONFORM_" + name]]
    journal = pathlib.Path("full/journal.jsonl")
    with subprocess.Popen(run) as process:
        while process.poll() is None and not (journal.exists() and b"\n" in journal.read_bytes()):
            time.sleep(0.05)
        process.send_signal(signal.SIGKILL)
    names = subprocess.run([build / "qconform", "list", "--suite", "full"], check=True, text=True,
                           capture_output=True).stdout.split()
    header = journal.read_text().splitlines()[0]
    result = {"status": "Pass", "seconds": 0.001,
              "proof": {"saturated": 0.01, "constant": 0.02, "two_answers": 0.0}}
    with journal.open("w") as file:
        print(header, file=file)
        for device, name in itertools.product(range(DEVICES), names):
            print(json.dumps({"device": device, "finish": name, "result": result}), file=file)
    measure("full, from a journal", len(names) * DEVICES, run + ["--resume"])


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    build = pathlib.Path(sys.argv[1]).resolve()
    print(f"{'':<24}{'results':>10}{'CPU s':>10}{'a second':>12}{'peak MB':>10}")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for count in 10_000, 50_000, 250_000:
            tiny_cases(build, count)
        full_suite(build)


if __name__ == "__main__":
    main()
