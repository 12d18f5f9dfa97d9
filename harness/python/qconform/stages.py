"""The methods of a Stage: its weights unpacked, and its results checked and stored."""

from __future__ import annotations

from typing import Any, Sequence

import numpy

from qconform import Invalid, Stage


def weight_codes(stage: Stage) -> Any:
    if stage.weights is None:
        raise Invalid(f"a {stage.kernel.op} has no weights")
    stored = stage.weights.array
    if not stage.schemes & {"int4_weights", "uint4_weights"}:
        return stored
    # A signed byte's shift to the right extends the sign of its high half.
    stored = stored.view(numpy.int8) if "int4_weights" in stage.schemes else stored
    low, high = stored << 4 >> 4, stored >> 4
    pairs = numpy.stack((high, low) if "high_nibble_first" in stage.schemes else (low, high), -1)
    return numpy.ascontiguousarray(pairs.reshape(*stored.shape[:-1], -1)[..., :stage.input.w])


def converted(result: Any, target: Any, title: str) -> Any:
    """The result in the target's shape and type. NumPy's own assignment would broadcast a wrong
    shape and wrap a code around, and the case would then fail far from the cause."""
    array = numpy.asarray(result)
    if array.dtype.kind not in "iuf":
        raise Invalid(f"{title} must be an array of numbers, not {type(result).__name__}")
    if array.squeeze().shape != target.squeeze().shape:
        raise Invalid(f"{title} must have the shape {target.shape}, not {array.shape}")
    if target.dtype.kind == "f" and array.dtype.kind != "f":
        raise Invalid(f"{title} must be floats, not {array.dtype}")
    with numpy.errstate(invalid="ignore"):
        values = array.astype(target.dtype)
    if target.dtype.kind != "f" and (values != array).any():
        raise Invalid(f"{title} must fit {target.dtype}, and {array[values != array][0]} does not")
    return values.reshape(target.shape)


def store(stage: Stage, results: Sequence[Any]) -> None:
    op = stage.kernel.op
    targets = {"codes" if op == "dynquant" else "output": stage.output,
               "scales": stage.output_scales, "zero points": stage.output_zero_points}
    targets = {name: tensor.array for name, tensor in targets.items() if tensor is not None}
    if op == "dynquant" and stage.output_zero_points is None and len(results) == 3:
        if numpy.any(results[2]):
            raise Invalid("a symmetric dynquant's zero points must be 0 or None")
        results = results[:2]
    if len(results) != len(targets):
        raise Invalid(f"this {op} has {len(targets)} result{'s' * (len(targets) > 1)} "
                      f"({', '.join(targets)}), and the backend gave {len(results)}")
    for (name, target), result in zip(targets.items(), results):
        target[...] = converted(result, target, f"the {op}'s {name}")
