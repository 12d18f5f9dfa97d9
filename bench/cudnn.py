#!/usr/bin/env python3
"""Times cuDNN's int8 conv on a list of square shapes, and prints JSON: microseconds by shape.

Needs PyTorch with CUDA, which brings cuDNN. A time is the best over cuDNN's int8 formats and
implicit GEMM algorithms, each timed by cuda_timing.py.
"""
import argparse
import ctypes
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import torch
from cuda_timing import Library, Unsupported, address, fastest, random_bytes

# Values from cudnn_graph.h.
NHWC, NCHW_VECT_C = 1, 2
INT8, INT32, INT8X4, INT8X32 = 3, 4, 5, 8
IMPLICIT_GEMM, IMPLICIT_PRECOMP_GEMM = 0, 1
CROSS_CORRELATION = 1
TENSOR_OP_MATH = 1
DEFAULT_REORDER, NO_REORDER = 0, 1
# By default each call reorders INT8x32 filters. Ours are packed beforehand, so cuDNN's may be too.
FORMATS = [(NHWC, INT8, DEFAULT_REORDER), (NCHW_VECT_C, INT8X4, DEFAULT_REORDER),
           (NCHW_VECT_C, INT8X32, DEFAULT_REORDER), (NCHW_VECT_C, INT8X32, NO_REORDER)]


class Cudnn(Library):
    def __init__(self, stream: torch.cuda.Stream) -> None:
        self.version = torch.backends.cudnn.version()  # also loads the library
        super().__init__("cudnn", "libcudnn.so.9")
        self.handle = self.create("Create")
        self.call("SetStream", self.handle, ctypes.c_void_p(stream.cuda_stream))


def parse_shape(text: str) -> dict[str, int]:
    if not re.fullmatch(r"((g|mb|ic|oc|[ikspd]h)\d+)+", text):
        raise SystemExit(
            f"{text}: only the keys g, mb, ic, oc, ih, kh, sh, dh and ph are understood")
    given = {key: int(value) for key, value in re.findall(r"([a-z]+)(\d+)", text)}
    return {"g": 1, "mb": 2, "sh": 1, "dh": 0, "ph": 0} | given


def make_conv(cudnn: Cudnn, shape: dict[str, int], layout: int, element: int, reorder: int,
              algorithm: int) -> Callable[[], None]:
    groups, batch, side, taps, stride, pad = (
        shape[key] for key in ("g", "mb", "ih", "kh", "sh", "ph"))
    inputs, outputs = (-(-shape[key] // 4) * 4 for key in ("ic", "oc"))  # cuDNN takes no others
    dilation = shape["dh"] + 1
    output_side = (side + 2 * pad - (taps - 1) * dilation - 1) // stride + 1
    source, target, filters, conv = (cudnn.create(f"Create{kind}Descriptor")
                                     for kind in ("Tensor", "Tensor", "Filter", "Convolution"))
    cudnn.call("SetTensor4dDescriptor", source, layout, element, batch, inputs, side, side)
    cudnn.call("SetTensor4dDescriptor", target, layout, element, batch, outputs, output_side,
               output_side)
    cudnn.call("SetFilter4dDescriptor", filters, element, layout, outputs, inputs // groups, taps,
               taps)
    cudnn.call("SetConvolution2dDescriptor", conv, pad, pad, stride, stride, dilation, dilation,
               CROSS_CORRELATION, INT32)
    cudnn.call("SetConvolutionGroupCount", conv, groups)
    cudnn.call("SetConvolutionMathType", conv, TENSOR_OP_MATH)
    if reorder != DEFAULT_REORDER:
        cudnn.call("SetConvolutionReorderType", conv, reorder)
    workspace_bytes = ctypes.c_size_t()
    cudnn.call("GetConvolutionForwardWorkspaceSize", cudnn.handle, source, filters, conv, target,
               algorithm, ctypes.byref(workspace_bytes))
    buffers = [random_bytes(count) for count in (
        batch * inputs * side**2, outputs * inputs // groups * taps**2,
        batch * outputs * output_side**2, workspace_bytes.value)]
    scale, zero = ctypes.c_float(2.0**-12), ctypes.c_float(0)

    def run() -> None:
        x, w, y, workspace = map(address, buffers)
        cudnn.call("ConvolutionForward", cudnn.handle, ctypes.byref(scale), source, x, filters, w,
                   conv, algorithm, workspace, workspace_bytes, ctypes.byref(zero), target, y)

    return run


def convs(cudnn: Cudnn, shape: dict[str, int]) -> Iterator[Callable[[], None]]:
    for layout, element, reorder in FORMATS:
        for algorithm in (IMPLICIT_GEMM, IMPLICIT_PRECOMP_GEMM):
            try:
                yield make_conv(cudnn, shape, layout, element, reorder, algorithm)
            except Unsupported:
                continue


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", type=Path, help="a file like bench/shapes.txt")
    text = re.sub(r"#.*", "", parser.parse_args().shapes.read_text())
    shapes = {token: parse_shape(token) for token in text.split()}
    stream = torch.cuda.Stream()
    with torch.cuda.stream(stream):
        cudnn = Cudnn(stream)
        times = {token: fastest(convs(cudnn, shape)) for token, shape in shapes.items()}
    print(json.dumps({"device": torch.cuda.get_device_name(), "cudnn": cudnn.version,
                      "microseconds": times}, indent=2))


if __name__ == "__main__":
    main()
