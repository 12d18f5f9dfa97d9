"""Reads the times of a bench.json, and prints tables as Markdown."""
import json
from dataclasses import dataclass
from pathlib import Path


@dataclass(order=True)
class Timing:
    microseconds: float
    op: str
    kernel: str
    layouts: str
    shape: str
    options: str
    chosen_kernel: str
    tensor_bytes: float


def read_timings(path: Path) -> list[Timing]:
    devices = json.loads(path.read_text())["devices"]
    if len(devices) != 1:
        raise SystemExit(f"{path} has {len(devices)} devices: choose one with --device")
    timings = []
    for case in devices[0]["cases"]:
        if case["status"] == "Pass":
            op, kernel, layouts, shape, *options = case["name"].split(".")
            timings.append(Timing(case["median_seconds"] * 1e6, op, kernel, layouts, shape,
                                  ".".join(options), case.get("chosen_kernel", kernel),
                                  case["bytes"]))
        elif case["status"] != "Skip":
            raise SystemExit(f"{case['name']}: {case['status']}")
    return timings


def print_table(header: list[str], rows: list[list[str]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(row) + " |")
    print()


def print_verdicts(targets: list[tuple[str, float, float]]) -> None:
    """Each target is what was measured, its value, and the most that it may be."""
    print_table(["What", "Ours", "At most", ""],
                [[what, f"{value:.2f}", f"{most:.3g}", "met" if value <= most else "missed"]
                 for what, value, most in targets])
