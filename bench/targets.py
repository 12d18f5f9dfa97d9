#!/usr/bin/env python3
"""Prints the kernels' times and targets as Markdown, from a folder that bench/kernels.sh filled."""
import argparse
import json
from pathlib import Path
from statistics import geometric_mean

from timings import Timing, print_table, print_verdicts, read_timings

# ExecuTorch's Vulkan backend (commit cff6f4d) on an H200, in microseconds. It is not run here.
EXECUTORCH_DENSE = {
    "mb1ic480ih8oc160kh1": 25.0,
    "mb1ic48ih256oc22kh1": 14.2,
    "mb1ic128ih128oc128kh1": 26.5,
    "mb1ic576ih128oc64kh1": 57.4,
    "mb1ic64ih128oc64kh3ph1": 64.7,
    "g2mb1ic64ih256oc64kh3ph1": 127.4,
    "g3mb1ic96ih128oc96kh3sh2ph1": 26.3,
    "g4mb1ic128ih256oc128kh5sh2ph2": 176.3,
    "mb1ic512ih7oc512kh3ph1": 202.3,
}
EXECUTORCH_DEPTHWISE = {"g128mb1ic128ih128oc128kh3ph1": 12.5, "g64mb1ic64ih256oc64kh3ph1": 20.0}


def best(timings: list[Timing], suffix: str) -> dict[str, Timing]:
    """By shape, the fastest of the kernels whose name ends so."""
    return {timing.shape: timing for timing in sorted(timings, reverse=True)
            if timing.kernel.endswith(suffix)}


def print_targets(timings: list[Timing], cudnn: dict[str, float]) -> None:
    ours, dot, auto = best(timings, ""), best(timings, "-dot"), best(timings, "auto")
    planar = {op: min(timing.microseconds for timing in timings
                      if timing.op == op and timing.layouts.startswith("nchw"))
              for op in ("conv", "fconv")}

    def mean(times: dict[str, Timing]) -> float:
        return geometric_mean(times[shape].microseconds for shape in EXECUTORCH_DENSE)

    targets = [
        ("OpSDot kernels, geometric mean, µs", mean(dot), 27.0),
        ("OpSDot kernels over ExecuTorch, worst shape",
         max(dot[shape].microseconds / peer for shape, peer in EXECUTORCH_DENSE.items()), 1.0),
        ("best kernel over cuDNN, geometric mean",
         mean(ours) / geometric_mean(cudnn[shape] for shape in EXECUTORCH_DENSE), 0.85),
        *((f"best kernel over cuDNN, `{shape}`", ours[shape].microseconds / cudnn[shape], 0.5)
          for shape in EXECUTORCH_DENSE if shape.startswith("g")),
        *((f"depthwise over ExecuTorch, `{shape}`", ours[shape].microseconds / peer, 0.5)
          for shape, peer in EXECUTORCH_DEPTHWISE.items()),
        ("`auto` over the best kernel, worst shape",
         max(auto[shape].microseconds / ours[shape].microseconds for shape in auto), 1.1),
        ("from NCHW, int8, µs", planar["conv"], 30.0),
        ("from NCHW, fp16, µs", planar["fconv"], 130.0)]
    print_verdicts(targets)


def print_times(timings: list[Timing], cudnn: dict[str, float]) -> None:
    named = best([timing for timing in timings if timing.kernel != "auto"], "")
    dot, auto = best(timings, "-dot"), best(timings, "auto")
    peer = EXECUTORCH_DENSE | EXECUTORCH_DEPTHWISE
    print_table(["Shape", "ExecuTorch", "cuDNN", "OpSDot", "`auto`", "Best", "Best kernel"],
                [[f"`{shape}`", str(peer.get(shape, "")), f"{cudnn[shape]:.1f}",
                  *(f"{times[shape].microseconds:.1f}" for times in (dot, auto, named)),
                  f"{named[shape].kernel}, {named[shape].layouts}"] for shape in cudnn])
    print_table(["NCHW kernel", "Shape", "µs"],
                [[timing.kernel, f"`{timing.shape}`", f"{timing.microseconds:.1f}"]
                 for timing in sorted(timings) if timing.layouts.startswith("nchw")])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds bench.json and cudnn.json")
    folder = parser.parse_args().folder
    timings = read_timings(folder / "bench.json")
    cudnn = json.loads((folder / "cudnn.json").read_text())["microseconds"]
    print_targets(timings, cudnn)
    print_times(timings, cudnn)


if __name__ == "__main__":
    main()
