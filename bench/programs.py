#!/usr/bin/env python3
"""Measures how fast `fuzz` checks programs. docs/programs.md has the figures.

    bench/programs.py BUILD-FOLDER SECONDS [OPTION...]

The options, such as --driver, go to `fuzz`, which runs with one worker and no shader cache. All
processor time counts, that of drawing, reducing and reporting too. Our own share is the time that
the trace does not show inside the driver.
"""

import json
import os
import pathlib
import resource
import subprocess
import sys
import tempfile
import time

KNOWN = pathlib.Path(__file__).resolve().parents[1] / "cases/programs/known"
DRIVER_PHASES = {"opening the device", "pipelines", "execute"}


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    build, seconds, *options = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        out, trace = pathlib.Path(folder, "out"), pathlib.Path(folder, "trace.json")
        start = time.monotonic()
        done = subprocess.run(
            [f"{build}/qconform", "fuzz", "--seconds", seconds, "--jobs", "1", "--known", KNOWN,
             "--out", out, "--trace", trace, *options], capture_output=True, text=True,
            env={**os.environ, "MESA_SHADER_CACHE_DISABLE": "true"}, check=False)
        wall = time.monotonic() - start
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        if done.returncode > 1:
            sys.exit(done.stderr)
        (results,) = out.glob("*/results.json")
        names = [case["name"] for case in json.loads(results.read_text())["cases"]
                 if case["status"] != "Skip"]
        in_driver = sum(event["dur"] for event in json.loads(trace.read_text())["traceEvents"]
                        if event.get("cat") == "phase" and event["name"] in DRIVER_PHASES) / 1e6
    expressions = int(subprocess.run([f"{build}/bench_expressions"], input="\n".join(names),
                                     stdout=subprocess.PIPE, text=True, check=True).stdout)
    processor = usage.ru_utime + usage.ru_stime
    print(f"{len(names):,} programs, {expressions:,} expressions, {processor:.1f} core-seconds")
    print(f"{expressions / processor:.0f} expressions a core-second")
    print(f"our own share: {1 - in_driver / wall:.0%}")


if __name__ == "__main__":
    main()
