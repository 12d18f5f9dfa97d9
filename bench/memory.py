#!/usr/bin/env python3
"""Measures the peak memory of a run and all its workers. Usage: bench/memory.py COMMAND...

    bench/memory.py build/qconform run --memory 1500M --jobs 8

It samples every 10 ms. The sum of resident sizes counts a shared library once for each worker, as
--memory does. The proportional sum counts it once, as a container's limit does.
"""

import pathlib
import subprocess
import sys
import time


def read(path: pathlib.Path) -> str:
    """Empty for a process that has just ended."""
    try:
        return path.read_text()
    except OSError:
        return ""


def kilobytes(process: pathlib.Path, name: str, key: str) -> int:
    return sum(int(line.split()[1]) for line in read(process / name).splitlines()
               if line.startswith(key))


def workers_of(supervisor: int) -> list[pathlib.Path]:
    return [process for process in pathlib.Path("/proc").glob("[0-9]*")
            if read(process / "stat").rpartition(") ")[2].split()[1:2] == [str(supervisor)]]


def main() -> int:
    run = subprocess.Popen(sys.argv[1:])
    resident = proportional = most_workers = 0
    workers: list[pathlib.Path] = []
    listed_at = 0.0
    while run.poll() is None:
        if time.monotonic() - listed_at > 0.1:
            workers, listed_at = workers_of(run.pid), time.monotonic()
        everyone = [pathlib.Path(f"/proc/{run.pid}"), *workers]
        now = sum(kilobytes(process, "status", "VmRSS:") for process in everyone)
        if now > 0.9 * resident:
            proportional = max(proportional, sum(kilobytes(process, "smaps_rollup", "Pss:")
                                                 for process in everyone))
        resident = max(resident, now)
        most_workers = max(most_workers, len(workers))
        time.sleep(0.01)
    print(f"peak of the resident sum {resident // 1024} MiB, of the proportional sum "
          f"{proportional // 1024} MiB; up to {most_workers} workers")
    return run.returncode


if __name__ == "__main__":
    sys.exit(main())
