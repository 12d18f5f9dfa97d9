"""Times calls of NVIDIA's libraries as `qconform bench` times a kernel. Needs PyTorch with CUDA."""
import ctypes
import statistics
from collections.abc import Callable, Iterable

import torch

CALLS = 20
LEAST_SAMPLES, MOST_SAMPLES = 5, 31
SAMPLING_MICROSECONDS = 400_000
# Launching a call can take cuDNN far longer than running it, so only a graph tells which is the
# fastest. Just those that take this much longer than the best are left out beforehand.
HOPELESS, LAUNCH_MICROSECONDS = 1.5, 2000
CLOSE = 1.1


class Unsupported(Exception):
    """The library refused a call."""


class Library:
    """One whose functions share a prefix, and return 0 or an error."""

    def __init__(self, prefix: str, file: str) -> None:
        self.prefix = prefix
        self.library = ctypes.CDLL(file)

    def call(self, name: str, *arguments: object) -> None:
        status = getattr(self.library, self.prefix + name)(*arguments)
        if status:
            raise Unsupported(f"{self.prefix}{name} returned {status}")

    def create(self, name: str, *arguments: object) -> ctypes.c_void_p:
        handle = ctypes.c_void_p()
        self.call(name, ctypes.byref(handle), *arguments)
        return handle


def random_bytes(count: int) -> torch.Tensor:
    return torch.randint(-128, 128, (max(count, 1),), dtype=torch.int8, device="cuda")


def address(tensor: torch.Tensor) -> ctypes.c_void_p:
    return ctypes.c_void_p(tensor.data_ptr())


def elapsed(run: Callable[[], object]) -> float:
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    start.record()
    run()
    end.record()
    end.synchronize()
    return float(start.elapsed_time(end) * 1000)


def record(run: Callable[[], object]) -> torch.cuda.CUDAGraph:
    """On the current stream."""
    graph = torch.cuda.CUDAGraph()
    graph.capture_begin()
    for _ in range(CALLS):
        run()
    graph.capture_end()
    return graph


def sample(graph: torch.cuda.CUDAGraph) -> float:
    # On an idle GPU the time would include the launch, which qconform's timestamps do not.
    graph.replay()
    return elapsed(graph.replay)


def median_microseconds(graph: torch.cuda.CUDAGraph) -> float:
    samples: list[float] = []
    while len(samples) < LEAST_SAMPLES or (
            len(samples) < MOST_SAMPLES and sum(samples) < SAMPLING_MICROSECONDS):
        samples.append(sample(graph))
    return statistics.median(samples) / CALLS


def fastest(runs: Iterable[Callable[[], object]]) -> float:
    """The best time of those that the library takes."""
    trials = []
    for run in runs:
        try:
            run()
        except Unsupported:
            continue
        trials.append((min(elapsed(run) for _ in range(3)), run))
    if not trials:
        raise Unsupported("the library takes none of the formats")
    longest = HOPELESS * min(trial for trial, _ in trials) + LAUNCH_MICROSECONDS
    graphs = [record(run) for trial, run in trials if trial < longest]
    firsts = [sample(graph) for graph in graphs]
    return min(median_microseconds(graph) for graph, first in zip(graphs, firsts)
               if first < CLOSE * min(firsts))
