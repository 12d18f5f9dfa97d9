"""ONNX Runtime's CPU kernels as a backend: each stage becomes a model of one node."""

from __future__ import annotations

from typing import Any, Callable

import numpy
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

from qconform import Kernel, Problem, Stage, Tensor

CONTRIB: dict[str, Any] = {"domain": "com.microsoft"}
# Runs one stage, and stores its results.
Step = Callable[[], None]


def make_session(op: str, inputs: list[Any], outputs: int = 1, opset: int = 19,
                 **attributes: Any) -> Any:
    """An input that is a NumPy type is fed to each run as "input0" and so on. The others are
    constants, or None where an optional one is left out."""
    names = ["" if value is None else f"input{index}" for index, value in enumerate(inputs)]
    named = {name: value for name, value in zip(names, inputs) if name}
    fed = {name: value for name, value in named.items() if isinstance(value, numpy.dtype)}
    results = [f"output{index}" for index in range(outputs)]
    graph = helper.make_graph(
        [helper.make_node(op, names, results, **attributes)], op,
        [helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(dtype), None)
         for name, dtype in fed.items()],
        [helper.make_empty_tensor_value_info(name) for name in results],
        [numpy_helper.from_array(numpy.asarray(value), name)
         for name, value in named.items() if name not in fed])
    model = helper.make_model(graph, ir_version=10, opset_imports=[
        helper.make_opsetid("", opset), helper.make_opsetid("com.microsoft", 1)])
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # Without this, a CPU that lacks VNNI saturates pairs of products; see faults.py. It makes the
    # weights uint8, which an int8 input cannot meet, and it misses the QLinearMatMul of opset 21.
    if inputs[0] == numpy.uint8:
        options.add_session_config_entry("session.x64quantprecision", "1")
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


def make_step(stage: Stage, op: str, inputs: list[Any], **attributes: Any) -> Step:
    """An input may also be a Tensor, or a function that gives an array for each run."""
    fed = {index: value if callable(value) else lambda tensor=value: tensor.array
           for index, value in enumerate(inputs) if callable(value) or isinstance(value, Tensor)}
    session = make_session(op, [fed[index]().dtype if index in fed else value
                                for index, value in enumerate(inputs)], **attributes)

    def step() -> None:
        (result,) = session.run(None, {f"input{index}": get() for index, get in fed.items()})
        # These operators have no activation of their own.
        result = result.clip(min=stage.output_min) if stage.relu else result
        stage.store(result.reshape(stage.output.array.shape))
    return step


def quantization(tensor: Tensor) -> list[Any]:
    return [numpy.float32(tensor.scale), tensor.array.dtype.type(tensor.zero_point)]


def weight_quantization(stage: Stage) -> list[Any]:
    """One scale and zero point for all outputs, or one for each."""
    scales = stage.weight_scales.array
    zero_points = stage.weight_zero_points
    return [scales[0] if "one_weight_scale" in stage.schemes else scales,
            zero_points.array.astype(stage.weights.array.dtype) if zero_points
            else quantization(stage.weights)[1]]


def bias_of(stage: Stage) -> Any:
    return stage.bias.array if stage.bias else None


# ---- Conv and the elementwise ops ----

def quantize(stage: Stage) -> Step:
    return make_step(stage, "QuantizeLinear", [stage.input, *quantization(stage.output)])


def dequantize(stage: Stage) -> Step:
    return make_step(stage, "DequantizeLinear", [stage.input, *quantization(stage.input)])


def add(stage: Stage) -> Step:
    a, b = stage.input, stage.input_b
    inputs = [a, *quantization(a), b, *quantization(b), *quantization(stage.output)]
    return make_step(stage, "QLinearAdd", inputs, **CONTRIB)


def conv(stage: Stage) -> Step:
    inputs = [stage.input, *quantization(stage.input), stage.weights.array,
              *weight_quantization(stage), *quantization(stage.output), bias_of(stage)]
    axes = stage.height, stage.width
    return make_step(
        stage, "QLinearConv", inputs, group=stage.groups, strides=[axis.stride for axis in axes],
        dilations=[axis.dilation for axis in axes],
        pads=[axis.pad_before for axis in axes] + [max(axis.pad_after, 0) for axis in axes])


# ---- Matrix products ----

def gemm(stage: Stage) -> Step:
    """QGemm has a bias and no batch, and QLinearMatMul the reverse."""
    x, y, weights = stage.input, stage.output, stage.weights.array
    scales, zero_points = weight_quantization(stage)
    scales, zero_points = numpy.broadcast_arrays(scales, zero_points)
    if not stage.bias and y.type != "f32":
        return make_step(stage, "QLinearMatMul", [x, *quantization(x), weights.T, scales,
                                                  zero_points, *quantization(y)])
    inputs = [lambda: x.array.reshape(-1, x.w), *quantization(x), weights, scales, zero_points,
              bias_of(stage), *([] if y.type == "f32" else quantization(y))]
    return make_step(stage, "QGemm", inputs, transB=1, **CONTRIB)


def integer_product(stage: Stage) -> Step:
    x, weights = stage.input, stage.weights.array.swapaxes(-1, -2)
    scale, zero_point = quantization(x)
    if stage.input_scales:
        scale, zero_point = (lambda: stage.input_scales.array.ravel(),
                             lambda: stage.input_zero_points.array.ravel().astype(x.array.dtype))
    # For a batch of matrices, values for each output need the weights' rank.
    scales, zero_points = (
        numpy.broadcast_to(values, weights[..., :1, :].shape) if values.ndim and weights.ndim > 2
        else values for values in weight_quantization(stage))
    if stage.output.type == "i32":
        return make_step(stage, "MatMulInteger", [x, weights, zero_point, zero_points])
    inputs = [x, weights, scale, scales, zero_point, zero_points, bias_of(stage)]
    return make_step(stage, "MatMulIntegerToFloat", inputs, **CONTRIB)


def widened(rows: Any, multiple: int) -> Any:
    return numpy.pad(rows, [(0, 0)] * (rows.ndim - 1) + [(0, -rows.shape[-1] % multiple)])


def packed(codes: Any) -> Any:
    """By QuantizeLinear to a 4-bit type. ONNX packs across rows, so each is made even first."""
    kind = TensorProto.INT4 if codes.dtype == numpy.int8 else TensorProto.UINT4
    floats = widened(codes, 2).astype(numpy.float32)
    session = make_session("QuantizeLinear", [floats.dtype, numpy.float32(1)], opset=21,
                           output_dtype=kind)
    result = numpy.empty((*codes.shape[:-1], floats.shape[-1] // 2), numpy.uint8)
    # NumPy has no such type, so the result cannot come back as an array.
    binding = session.io_binding()
    binding.bind_cpu_input("input0", floats)
    binding.bind_output("output0", "cpu", 0, kind, floats.shape, result.ctypes.data)
    session.run_with_iobinding(binding)
    return result


def grouped_product(stage: Stage) -> Step:
    x, bits = stage.input, 4 if "uint4_weights" in stage.schemes else 8
    group_bytes = stage.group_size * bits // 8
    weights = widened(stage.weights.array, group_bytes).reshape(stage.output.w, -1, group_bytes)
    zero_points = None
    if stage.weight_zero_points:
        zero_points = stage.weight_zero_points.array.astype(numpy.uint8)
        zero_points = packed(zero_points) if bits == 4 else zero_points
    # All its floats have one type, so only the fp32 operator can take qconform's fp32 bias.
    floats = numpy.float32 if stage.bias else x.array.dtype
    inputs = [lambda: x.array.astype(floats), weights, stage.weight_scales.array.astype(floats),
              zero_points, None, bias_of(stage)]
    return make_step(stage, "MatMulNBits", inputs, K=x.w, N=stage.output.w, bits=bits,
                     block_size=stage.group_size, **CONTRIB)


def dynquant(stage: Stage) -> Step:
    """DynamicQuantizeLinear has one scale for its whole input, so it gets one block at a time."""
    session = make_session("DynamicQuantizeLinear", [stage.input.array.dtype], outputs=3)
    width = stage.input.w
    size = 32 if "block_scales" in stage.schemes else width

    def step() -> None:
        blocks = [session.run(None, {"input0": row[start:start + size]})
                  for row in stage.input.array.reshape(-1, width)
                  for start in range(0, width, size)]
        outputs = stage.output, stage.output_scales, stage.output_zero_points
        stage.store(*(numpy.hstack(results).reshape(tensor.array.shape)
                      for results, tensor in zip(zip(*blocks), outputs)))
    return step


def pack4(stage: Stage) -> Step:
    return lambda: stage.store(packed(stage.input.array))


# ---- The backend ----

def kernel(op: str, name: str, make: Callable[[Stage], Step], **members: Any) -> Kernel:
    return Kernel(op=op, name=name, user=make, input_layouts="nchw", output_layouts="nchw",
                  **members)


CONV: dict[str, Any] = {"family": "qlinear", "flags": "no_cropping"}
WEIGHTS = ["weight_zero_point", "one_weight_scale"]
MATRIX = [*WEIGHTS, "channel_zero_points"]
GROUPS = ["weight_groups", "uint4_weights", "uint8_weights"]


class Backend:
    name, version, flags = "onnxruntime", onnxruntime.__version__, "chains"
    kernels = [
        kernel("conv", "int8", conv, **CONV, schemes=WEIGHTS, required_schemes="int32_bias"),
        kernel("conv", "uint8", conv, **CONV, schemes=[*WEIGHTS, "uint8_weights"],
               required_schemes=["int32_bias", "uint8"]),
        kernel("add", "qlinear", add, schemes=["uint8", "broadcast"], flags="no_alpha",
               rounding="after_zero_point"),
        kernel("quantize", "linear", quantize, schemes="uint8", flags="divides"),
        kernel("dequantize", "linear", dequantize, schemes="uint8"),
        kernel("linear", "gemm-int8", gemm, family="gemm", schemes=[*MATRIX, "f32_output"],
               required_schemes="int32_bias"),
        kernel("linear", "gemm-uint8", gemm, family="gemm",
               schemes=[*MATRIX, "f32_output", "uint8_weights"],
               required_schemes=["int32_bias", "uint8"]),
        kernel("linear", "integer-int8", integer_product, family="integer", flags="accumulators",
               schemes=[*MATRIX, "batched_weights"], required_schemes="f32_output"),
        kernel("linear", "integer-uint8", integer_product, family="integer", flags="accumulators",
               schemes=[*MATRIX, "batched_weights", "uint8_weights"],
               required_schemes=["f32_output", "uint8"]),
        kernel("linear", "integer-row", integer_product, family="integer",
               flags=["one_row", "no_batch"], schemes=[*MATRIX, "uint8_weights"],
               required_schemes=["f32_output", "uint8", "row_scales"]),
        kernel("linear", "nbits-f32", grouped_product, family="nbits",
               schemes=["channel_zero_points", "signed_scales"],
               required_schemes=[*GROUPS, "f32_input", "f32_output"]),
        kernel("linear", "nbits-f16", grouped_product, family="nbits",
               schemes=["channel_zero_points", "signed_scales"],
               required_schemes=[*GROUPS, "f16_input", "f16_output", "f16_scales"]),
        kernel("dynquant", "linear", dynquant, schemes="block_scales", required_schemes="uint8"),
        kernel("pack4", "linear", pack4, schemes=["int4_weights", "uint4_weights"])]

    def prepare(self, problem: Problem) -> list[Step]:
        return [stage.kernel.user(stage) for stage in problem.stages]

    def execute(self, steps: list[Step]) -> None:
        for step in steps:
            step()
