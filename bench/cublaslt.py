#!/usr/bin/env python3
"""Times cuBLASLt's int8 product on a list of shapes, and a copy in the GPU's memory, as JSON.

Needs PyTorch with CUDA, which brings cuBLASLt. A time is the best over int8 and int32 results and
the algorithms that cuBLASLt proposes, each timed by cuda_timing.py.
"""
import argparse
import ctypes
import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import torch
from cuda_timing import Library, Unsupported, address, fastest, random_bytes

# Values from library_types.h and cublasLt.h.
REAL_32F, REAL_8I, REAL_32I = 0, 3, 10
COMPUTE_32I = 72
TRANSPOSE_A, TRANSPOSED = 3, 1
MAX_WORKSPACE_BYTES = 1
Heuristic = ctypes.c_uint64 * 12  # it starts with the algorithm

ALGORITHMS = 6
WORKSPACE_BYTES = 32 << 20
COPIED_BYTES = 1 << 30


def set_attribute(library: Library, kind: str, handle: ctypes.c_void_p, attribute: int,
                  value: ctypes.c_int32 | ctypes.c_uint64) -> None:
    library.call(f"{kind}SetAttribute", handle, attribute, ctypes.byref(value),
                 ctypes.c_size_t(ctypes.sizeof(value)))


def products(library: Library, rows: int, depth: int, outputs: int) -> Iterator[Callable[[], None]]:
    """Both operands have the depth innermost, which is the only form that int8 takes."""
    def layout(element: int, inner: int, outer: int) -> ctypes.c_void_p:
        return library.create("MatrixLayoutCreate", element,
                              *map(ctypes.c_uint64, (inner, outer, inner)))

    def run(arguments: tuple[object, ...], _buffers: list[torch.Tensor]) -> None:
        library.call("Matmul", *arguments)

    handle = library.create("Create")
    preference = library.create("MatmulPreferenceCreate")
    set_attribute(library, "MatmulPreference", preference, MAX_WORKSPACE_BYTES,
                  ctypes.c_uint64(WORKSPACE_BYTES))
    buffers = [random_bytes(count) for count in
               (outputs * depth, rows * depth, 4 * rows * outputs, WORKSPACE_BYTES)]
    weights, source, target, workspace = map(address, buffers)
    a, b = layout(REAL_8I, depth, outputs), layout(REAL_8I, depth, rows)
    results: list[tuple[int, int, ctypes.c_float | ctypes.c_int32]] = [
        (REAL_8I, REAL_32F, ctypes.c_float(2.0**-12)), (REAL_32I, REAL_32I, ctypes.c_int32(1))]
    for element, scale_type, scale in results:
        product = library.create("MatmulDescCreate", COMPUTE_32I, scale_type)
        set_attribute(library, "MatmulDesc", product, TRANSPOSE_A, ctypes.c_int32(TRANSPOSED))
        c = layout(element, outputs, rows)
        found, count = (Heuristic * ALGORITHMS)(), ctypes.c_int()
        try:
            library.call("MatmulAlgoGetHeuristic", handle, product, a, b, c, c, preference,
                         ALGORITHMS, found, ctypes.byref(count))
        except Unsupported:
            continue
        for algorithm in found[:count.value]:
            yield partial(run, (
                handle, product, ctypes.byref(scale), weights, a, source, b,
                ctypes.byref(ctypes.c_int32(0)), target, c, target, c, algorithm, workspace,
                ctypes.c_size_t(WORKSPACE_BYTES),
                ctypes.c_void_p(torch.cuda.current_stream().cuda_stream)), buffers)


def bandwidth() -> float:
    """In bytes a second, read plus written."""
    source, target = random_bytes(COPIED_BYTES), random_bytes(COPIED_BYTES)
    copies = (lambda: target.copy_(source),
              lambda: torch.bitwise_not(source.view(torch.int32), out=target.view(torch.int32)))
    return 2e6 * COPIED_BYTES / fastest(copies)


def parse_shape(text: str) -> tuple[int, int, int]:
    match = re.fullmatch(r"m(\d+)n(\d+)k(\d+)", text)
    if not match:
        raise SystemExit(f"{text}: a shape is as in a linear's name, such as m512n2048k8192")
    rows, outputs, depth = map(int, match.groups())
    return rows, depth, outputs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", type=Path, help="a file of shapes such as m512n2048k8192")
    shapes = {token: parse_shape(token) for token in parser.parse_args().shapes.read_text().split()}
    with torch.cuda.stream(torch.cuda.Stream()):
        library = Library("cublasLt", f"libcublasLt.so.{torch.version.cuda.split('.')[0]}")
        times = {token: fastest(products(library, *shape)) for token, shape in shapes.items()}
        print(json.dumps({"device": torch.cuda.get_device_name(),
                          "cublaslt": library.library.cublasLtGetVersion(),
                          "bandwidth": bandwidth(), "microseconds": times}, indent=2))


if __name__ == "__main__":
    main()
