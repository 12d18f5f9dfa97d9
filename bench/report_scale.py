#!/usr/bin/python3
"""Measures `report`, `diff` and index.html on very large runs. docs/formats.md has the figures.

    bench/report_scale.py results [COUNT...]   time and memory of report and diff
    bench/report_scale.py page [--keep DIR]    size and opening time of `full@1` on three drivers

Names and facets are those of `full@1`, from a run that skips every case. Failures are copies of a
stored one. It needs a Vulkan driver, and about 10 GB in TMPDIR.
"""

import argparse
import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Callable, Iterator

SOURCE = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(SOURCE / "tests/reports"))
import browser  # noqa: E402
import saved  # noqa: E402

Record = dict[str, Any]


def measure(*command: str | Path) -> tuple[float, float]:
    """Processor seconds, and peak memory in MB."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"failed: {command}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def list_full(program: Path, scratch: Path) -> Path:
    """The path of a results.json with every case of `full@1`."""
    (scratch / "skips").write_text(".\n")
    subprocess.run([program, "run", "--suite", "full@1", "--device", "0",
                    "--skips", scratch / "skips", "--out", scratch / "full"],
                   capture_output=True, check=False)
    (path,) = scratch.glob("full/*/results.json")
    return path


def cases_of(path: Path) -> Iterator[Record]:
    """One at a time, since a child starts with its parent's peak memory."""
    with open(path, encoding="utf-8") as lines:
        yield from (json.loads(line.rstrip(",\n")) for line in lines if line.startswith("    {"))


def write_run(folder: Path, cases: Iterator[Record], fails: Callable[[Record], bool],
              label: str | None = None) -> Path:
    header = saved.load("passing")
    passed = header.pop("cases")[0]
    failed = saved.failures(saved.load("failing"))[0]
    header.update(label=label, selection={"count": 0, "hash": ""})
    (folder / header["slug"]).mkdir(parents=True)
    with open(folder / header["slug"] / "results.json", "w", encoding="utf-8") as file:
        file.write(json.dumps(header)[:-1] + ', "cases": [')
        for index, case in enumerate(cases):
            record = passed
            if fails(case["facets"]):
                record = {**failed, "reason": f"{failed['reason']} ({index})"}
            file.write("," * (index > 0) + json.dumps(
                {**record, **{key: case[key] for key in ("name", "facets", "description")}},
                separators=(",", ":")))
        file.write("]}")
    return folder


def one_fault(facets: Record) -> bool:
    return facets.get("form") == "accsat" and facets.get("width_tail") == "yes"


def every_case(facets: Record) -> bool:
    return bool(facets)


def measure_results(program: Path, scratch: Path, full: Path, counts: list[int]) -> None:
    print("| Results | report | diff |\n|--:|--:|--:|")
    for count in counts or [125_000, 500_000, 2_000_000]:
        laps = ({**case, "name": f"{case['name']}.r{lap}"}
                for lap in itertools.count() for case in cases_of(full))
        run = write_run(scratch / "run", itertools.islice(laps, count), one_fault)
        figures = [measure(program, "report", run, "--out", scratch / "out"),
                   measure(program, "diff", run, scratch / "out")]
        cells = [f"{seconds:.1f} s, {size:,.0f} MB |" for seconds, size in figures]
        print(f"| {count:,} |", *cells, flush=True)
        shutil.rmtree(run)


def time_page(page: Path) -> list[float]:
    """The renderer's processor seconds to open the page, and then to search its cases."""
    chromium = browser.start_chromium()
    totals = []
    for fragment in "", "#view=cases&q=relu":
        chromium.get(page.as_uri() + fragment)
        chromium.execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")
        chromium.execute_cdp_cmd("Performance.enable", {})
        metrics = chromium.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
        totals += [metric["value"] for metric in metrics if metric["name"] == "ProcessTime"]
    chromium.quit()
    return [totals[0], totals[1] - totals[0]]


def measure_page(program: Path, scratch: Path, full: Path, keep: Path | None) -> None:
    print("| Failures | Size | To open | First search |\n|---|--:|--:|--:|")
    for name, fails in ("one fault", one_fault), ("every case", every_case):
        first = write_run(scratch / "0", cases_of(full), fails, "build 0")
        (source,) = first.glob("*/results.json")
        for index in 1, 2:
            copy = scratch / str(index) / source.parent.name / "results.json"
            copy.parent.mkdir(parents=True)
            with open(source, "rb") as old, open(copy, "wb") as new:
                new.write(old.read(65536).replace(b"build 0", b"build %d" % index))
                shutil.copyfileobj(old, new)
        runs = [scratch / str(index) for index in range(3)]
        measure(program, "report", *runs, "--out", scratch / "out")
        page = scratch / "out/index.html"
        times = [f"{seconds:.1f} s |" for seconds in time_page(page)]
        print(f"| {name} | {page.stat().st_size / 1e6:.1f} MB |", *times, flush=True)
        if keep:
            shutil.copy(page, keep / f"{name.replace(' ', '-')}.html")
        for run in runs:
            shutil.rmtree(run)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["results", "page"])
    parser.add_argument("counts", nargs="*", type=int)
    parser.add_argument("--program", default=SOURCE / "build/qconform")
    parser.add_argument("--keep", type=Path, help="a folder for the pages")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="qconform-bench-") as folder:
        scratch = Path(folder)
        full = list_full(options.program, scratch)
        if options.what == "results":
            measure_results(options.program, scratch, full, options.counts)
        else:
            measure_page(options.program, scratch, full, options.keep)


if __name__ == "__main__":
    main()
