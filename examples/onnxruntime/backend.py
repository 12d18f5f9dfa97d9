"""ONNX Runtime's CPU kernels as a backend: each case becomes a model of one node."""

from typing import Any

import numpy
import onnxruntime
from onnx import helper, numpy_helper

from qconform import Kernel, Problem, Stage, Tensor

NCHW = {"input_layouts": "nchw", "output_layouts": "nchw"}
CONV = {**NCHW, "op": "conv", "family": "qlinear", "flags": "no_cropping"}
WEIGHTS = ["weight_zero_point", "one_weight_scale"]
OPSETS = [helper.make_opsetid("", 19), helper.make_opsetid("com.microsoft", 1)]


def quantization(tensor: Tensor) -> list[Any]:
    return [numpy.float32(tensor.scale), tensor.array.dtype.type(tensor.zero_point)]


def node_of(stage: Stage) -> tuple[str, list[Any], dict[str, Any]]:
    """Its operator, inputs and attributes. An input that is no Tensor becomes a constant."""
    x, b, w, y = stage.input, stage.input_b, stage.weights, stage.output
    if stage.kernel.op == "quantize":
        return "QuantizeLinear", [x, *quantization(y)], {}
    if stage.kernel.op == "dequantize":
        return "DequantizeLinear", [x, *quantization(x)], {}
    if stage.kernel.op == "add":
        inputs = [x, *quantization(x), b, *quantization(b), *quantization(y)]
        return "QLinearAdd", inputs, {"domain": "com.microsoft"}
    scales = stage.weight_scales.array[:1 if "one_weight_scale" in stage.schemes else None]
    inputs = [x, *quantization(x), w.array, scales, quantization(w)[1], *quantization(y)]
    axes = stage.height, stage.width
    return "QLinearConv", inputs + ([stage.bias.array] if stage.bias else []), {
        "group": stage.groups, "strides": [axis.stride for axis in axes],
        "dilations": [axis.dilation for axis in axes],
        "pads": [axis.pad_before for axis in axes] + [max(axis.pad_after, 0) for axis in axes]}


class Backend:
    name, version = "onnxruntime", onnxruntime.__version__
    kernels = [
        Kernel(**CONV, name="int8", schemes=WEIGHTS, required_schemes="int32_bias"),
        Kernel(**CONV, name="uint8", schemes=[*WEIGHTS, "uint8_weights"],
               required_schemes=["int32_bias", "uint8"]),
        Kernel(**NCHW, op="add", name="qlinear", schemes=["uint8", "broadcast"], flags="no_alpha",
               rounding="after_zero_point"),
        Kernel(**NCHW, op="quantize", name="linear", schemes="uint8", flags="divides"),
        Kernel(**NCHW, op="dequantize", name="linear", schemes="uint8")]

    def prepare(self, problem: Problem) -> Any:
        (stage,) = problem.stages
        op, inputs, attributes = node_of(stage)
        named = {f"input{index}": value for index, value in enumerate(inputs)}
        feeds = {name: value.array for name, value in named.items() if isinstance(value, Tensor)}
        graph = helper.make_graph(
            [helper.make_node(op, list(named), ["output"], **attributes)], problem.name,
            [helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(array.dtype),
                                           array.shape) for name, array in feeds.items()],
            [helper.make_empty_tensor_value_info("output")],
            [numpy_helper.from_array(numpy.asarray(value), name)
             for name, value in named.items() if name not in feeds])
        model = helper.make_model(graph, opset_imports=OPSETS, ir_version=9)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # Without this, a CPU that lacks VNNI saturates pairs of products; see faults.py.
        options.add_session_config_entry("session.x64quantprecision", "1")
        return stage, onnxruntime.InferenceSession(model.SerializeToString(), options), feeds

    def execute(self, prepared: Any) -> None:
        stage, session, feeds = prepared
        (result,) = session.run(None, feeds)
        # QLinearConv has no activation of its own.
        stage.output.array[...] = result.clip(min=stage.output_min) if stage.relu else result
