#!/usr/bin/env python3
"""Measures how long `fuzz` needs for each narrow planted fault.

    bench/fuzz_faults.py QCONFORM SECONDS SEED [--only GLOB] [OPTION...]

The options, such as --driver and --jobs, go to `fuzz`. The confirmed faults are given as known. A
fault that it reports counts as the planted one if its reduced program passes with none planted.
The figure is processor time, with starting, reducing and that check, so that load matters little.
"""

import fnmatch
import pathlib
import re
import resource
import signal
import subprocess
import sys
import tempfile

KNOWN = pathlib.Path(__file__).resolve().parents[1] / "cases/programs/known"


def passes_unplanted(qconform: str, program: pathlib.Path, options: list[str]) -> bool:
    return subprocess.run([qconform, "run", "--program", program, "--out", program.parent / "run",
                           *options], capture_output=True, check=False).returncode == 0


def core_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_to_find(qconform: str, fault: str, seconds: str, seed: str, options: list[str]) -> str:
    """The time, and the title that it got."""
    start = core_seconds()
    with tempfile.TemporaryDirectory() as out, subprocess.Popen(
            [qconform, "fuzz", "--fault", fault, "--seconds", seconds, "--seed", seed,
             "--known", KNOWN, "--out", out, *options],
            stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as search:
        for line in search.stderr or []:
            found = re.search(r"fault (\d+), after \d+ s: (.*)", line)
            if found and passes_unplanted(
                    qconform, pathlib.Path(out, "faults", found[1], "program.txt"), options):
                search.send_signal(signal.SIGINT)
                search.communicate()
                return f"{core_seconds() - start:5.0f} core-seconds  {found[2]}"
        code = search.wait()
        return f"not found in {core_seconds() - start:.0f} core-seconds (exit code {code})"


def main() -> None:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    qconform, seconds, seed, *options = sys.argv[1:]
    glob = "*"
    if options[:1] == ["--only"]:
        _, glob, *options = options
    listed = subprocess.run([qconform, "selftest", "--list", "narrow-*"], capture_output=True,
                            text=True, check=True).stdout
    for fault in fnmatch.filter((line.split()[0] for line in listed.splitlines()), glob):
        print(f"{fault:<30}{time_to_find(qconform, fault, seconds, seed, options)}", flush=True)


if __name__ == "__main__":
    main()
