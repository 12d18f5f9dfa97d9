"""A problem as objects, with its buffers as NumPy arrays over the memory that qconform shares."""

from __future__ import annotations

import math
import mmap
import os
from typing import Any, Sequence

import numpy

import qconform
from qconform.calls import MEMORY_FILE

TYPES = {"i8": "int8", "u8": "uint8", "i32": "int32", "f16": "float16", "f32": "float32"}


class Memory:
    def __init__(self) -> None:
        self.whole = numpy.empty(0, numpy.uint8)

    def view(self, offset: int, size: int) -> Any:
        if offset + size > self.whole.size:
            mapping = mmap.mmap(MEMORY_FILE, os.fstat(MEMORY_FILE).st_size)
            self.whole = numpy.frombuffer(mapping, numpy.uint8)
        return self.whole[offset:offset + size]


MEMORY = Memory()


def stored_shape(tensor: qconform.Tensor) -> tuple[int, ...]:
    """The shape in which C's order is the layout's."""
    n, c, h, w = tensor.n, tensor.c, tensor.h, tensor.w
    c4, h4, w4 = ((size + 3) // 4 for size in (c, h, w))
    shapes: dict[str, tuple[int, ...]] = {
        "nchw": (n, c, h, w)[4 - tensor.rank:], "nhwc": (n, h, w, c),
        "4w": (n, c, h, 4 * w4), "4c": (n, h, w, 4 * c4), "4c1w": (n, h, c4, w, 4),
        "4w4c": (n, h, w4, c4, 4, 4), "4h4w": (n, c, h4, w4, 4, 4), "texels": (n, c4, h, w, 4)}
    return shapes[tensor.layout]


def make_tensor(members: dict[str, Any]) -> qconform.Tensor:
    offset = members.pop("$offset", None)
    tensor = qconform.Tensor(**members, array=None, data=None, guarded=None)
    if offset is not None:
        tensor.guarded = MEMORY.view(offset, tensor.bytes + 2 * tensor.guard_bytes)
        tensor.data = tensor.guarded[tensor.guard_bytes:][:tensor.bytes]
        shape = stored_shape(tensor)
        tensor.array = tensor.data.view(TYPES[tensor.type])[:math.prod(shape)].reshape(shape)
    return tensor


def make_problem(members: dict[str, Any], kernels: Sequence[qconform.Kernel]) -> qconform.Problem:
    tensors = [make_tensor(tensor) for tensor in members["tensors"]]

    def link(value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        if "$tensor" in value:
            return tensors[value["$tensor"]]
        return kernels[value["$kernel"]] if "$kernel" in value else qconform.Window(**value)

    for tensor in tensors:
        tensor.reuses = link(tensor.reuses)
    stages = [qconform.Stage(**{key: link(value) for key, value in stage.items()})
              for stage in members["stages"]]
    return qconform.Problem(**{**members, "tensors": tensors, "stages": stages})


def make_expectation(members: dict[str, Any], problem: qconform.Problem) -> qconform.Expectation:
    tensor = problem.tensors[members["tensor"]["$tensor"]]
    ends = {end: MEMORY.view(members[end], tensor.guarded.size).view(TYPES[tensor.type])
            for end in ("lowest", "highest")}
    gaps = [tuple(gap) for gap in members["gaps"]]
    return qconform.Expectation(**{**members, **ends, "tensor": tensor, "gaps": gaps})
