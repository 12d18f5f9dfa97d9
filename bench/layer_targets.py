#!/usr/bin/env python3
"""Prints the layers' times and targets as Markdown, from a folder that bench/layers.sh filled."""
import argparse
import json
import re
from pathlib import Path
from statistics import geometric_mean

from timings import Timing, print_table, print_verdicts, read_timings


def suits_cudnn(shape: str) -> bool:
    """cuDNN's fastest int8 kernels need channels in multiples of 32, and no dilation."""
    return "dh" not in shape and all(
        int(count) % 32 == 0 for count in re.findall(r"[io]c(\d+)", shape))


def ratios(timings: list[Timing], peer: dict[str, float]) -> dict[str, float]:
    ours = {timing.shape: timing.microseconds for timing in timings}
    if untimed := [shape for shape in peer if shape not in ours]:
        raise SystemExit(f"the device skipped {untimed[0]}, so the means would lack it")
    return {shape: ours[shape] / time for shape, time in peer.items()}


def print_times(timings: list[Timing], name: str, peer: dict[str, float]) -> None:
    by_shape = {timing.shape: timing for timing in timings}
    print_table(["Shape", name, "Ours", "Ratio", "Kernel"],
                [[f"`{shape}`", f"{peer[shape]:.1f}", f"{by_shape[shape].microseconds:.1f}",
                  f"{ratio:.2f}", by_shape[shape].chosen_kernel]
                 for shape, ratio in ratios(timings, peer).items()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds bench.json, cudnn.json and cublaslt.json")
    folder = parser.parse_args().folder
    timings = read_timings(folder / "bench.json")
    cudnn = json.loads((folder / "cudnn.json").read_text())["microseconds"]
    cublaslt = json.loads((folder / "cublaslt.json").read_text())
    dense, linear = ratios(timings, cudnn), ratios(timings, cublaslt["microseconds"])
    vectors = [timing for timing in timings if timing.options]
    shares = [1e6 * timing.tensor_bytes / timing.microseconds / cublaslt["bandwidth"]
              for timing in vectors]

    print_verdicts([
        ("dense layers over cuDNN, geometric mean", geometric_mean(dense.values()), 1.15),
        ("dense layers over cuDNN, the worst", max(dense.values()), 1.6),
        ("int8 linear layers over cuBLASLt, geometric mean", geometric_mean(linear.values()), 1.5),
        ("int8 linear layers over cuBLASLt, the worst", max(linear.values()), 1.5),
        ("one row by 4-bit weights over the time at full bandwidth, the worst",
         1 / min(shares), 1 / 0.7)])
    parts = {"batch 1": [shape for shape in dense if re.match(r"mb1\D", shape)],
             "batch 32": [shape for shape in dense if shape.startswith("mb32")],
             "channels in 32s, undilated": [shape for shape in dense if suits_cudnn(shape)],
             "any other": [shape for shape in dense if not suits_cudnn(shape)]}
    print_table(["Dense layers", "Count", "Over cuDNN, geometric mean"],
                [[part, str(len(shapes)), f"{geometric_mean(map(dense.__getitem__, shapes)):.2f}"]
                 for part, shapes in parts.items() if shapes])
    print_times(timings, "cuDNN", cudnn)
    print_times(timings, "cuBLASLt", cublaslt["microseconds"])
    print_table(["One row", "µs", f"Of {cublaslt['bandwidth'] / 1e12:.2f} TB/s", "Kernel"],
                [[f"`{timing.shape}.{timing.options}`", f"{timing.microseconds:.1f}",
                  f"{share:.0%}", timing.chosen_kernel] for timing, share in zip(vectors, shares)])


if __name__ == "__main__":
    main()
