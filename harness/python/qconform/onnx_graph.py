"""An ONNX graph, with the questions that finding its layers asks: constants, shapes, neighbours."""

from __future__ import annotations

import collections
from typing import Any

import numpy
import onnx
import onnx.numpy_helper

# ONNX cannot infer shapes through ONNX Runtime's own operators. Each has a standard one that gives
# the same shape from some of its inputs.
STAND_INS = {
    "QLinearAdd": ("Add", slice(0, 4, 3)),
    "QLinearMul": ("Mul", slice(0, 4, 3)),
    "QGemm": ("Gemm", slice(0, 4, 3)),
    "DynamicQuantizeMatMul": ("MatMul", slice(2)),
    "MatMulIntegerToFloat": ("MatMul", slice(2)),
    "QLinearConcat": ("Concat", slice(2, None, 3)),
    "QLinearAveragePool": ("AveragePool", slice(1)),
    "QLinearGlobalAveragePool": ("GlobalAveragePool", slice(1)),
    "QLinearSigmoid": ("Identity", slice(1)),
    "QLinearLeakyRelu": ("Identity", slice(1)),
    "QLinearSoftmax": ("Identity", slice(1)),
    "QuantizeLinear": ("QuantizeLinear", slice(3)),
    "DequantizeLinear": ("DequantizeLinear", slice(3)),
}
# Shapes depend on no larger constant, and a model with all of its weights may be too large to copy.
MOST_ELEMENTS_FOR_INFERENCE = 1024


class LeftOut(Exception):
    """Why a node gives no layer."""


def attributes(node: Any) -> dict[str, Any]:
    return {each.name: onnx.helper.get_attribute_value(each) for each in node.attribute}


def input_of(node: Any, index: int) -> str:
    """Empty for an optional input that is not there."""
    return str(node.input[index]) if index < len(node.input) else ""


def array_type(onnx_type: int) -> Any:
    """NumPy's type for one of ONNX's. Codes whose type nothing gives are uint8."""
    sample = onnx.helper.make_tensor("", onnx_type or onnx.TensorProto.UINT8, [0], [])
    return onnx.numpy_helper.to_array(sample).dtype


def unpacked(node: Any) -> Any:
    """A value with the shape that the weights of a MatMulNBits stand for."""
    sizes = [attributes(node).get(key) for key in "KN"]
    return onnx.helper.make_tensor_value_info(f"unpacked for {node.output[0]}",
                                              onnx.TensorProto.FLOAT, sizes)


def stand_in(node: Any) -> Any:
    if node.op_type == "MatMulNBits":
        return onnx.helper.make_node("MatMul", [node.input[0], unpacked(node).name], node.output)
    if node.domain != "com.microsoft" or node.op_type not in STAND_INS:
        return node
    given = attributes(node)
    if given.pop("channels_last", 0):
        return node
    op, inputs = STAND_INS[node.op_type]
    return onnx.helper.make_node(op, node.input[inputs], node.output, **given)


def infer_types(model: Any) -> dict[str, Any]:
    """The tensor type of each value, for a batch of 1 where the model leaves that open."""
    graph = model.graph
    constants = {tensor.name for tensor in graph.initializer}
    inputs = [value for value in graph.input if value.name not in constants]
    for value in inputs:
        for batch in value.type.tensor_type.shape.dim[:1]:
            batch.dim_value = max(batch.dim_value, 1)
    inputs += [onnx.helper.make_tensor_value_info(tensor.name, tensor.data_type, tensor.dims)
               for tensor in graph.initializer]
    inputs += [unpacked(node) for node in graph.node if node.op_type == "MatMulNBits"]
    small = [tensor for tensor in graph.initializer
             if numpy.prod(tensor.dims) <= MOST_ELEMENTS_FOR_INFERENCE]
    light = onnx.helper.make_graph([stand_in(node) for node in graph.node], graph.name, inputs,
                                   graph.output, small, value_info=graph.value_info)
    inferred = onnx.shape_inference.infer_shapes(
        onnx.helper.make_model(light, opset_imports=model.opset_import), data_prop=True).graph
    return {value.name: value.type.tensor_type
            for value in (*inferred.input, *inferred.value_info, *inferred.output)}


class Graph:
    def __init__(self, model: Any) -> None:
        self.nodes = list(model.graph.node)
        self.outputs = {value.name for value in model.graph.output}
        self.initializers = {tensor.name: tensor for tensor in model.graph.initializer}
        self.types = infer_types(model)
        self.producers = {name: node for node in self.nodes for name in node.output if name}
        self.consumers: dict[str, list[Any]] = collections.defaultdict(list)
        for node in self.nodes:
            for name in node.input:
                self.consumers[name].append(node)
        self.constants = {"", *self.initializers}
        for node in self.nodes:
            if node.op_type == "Constant" or node.input and self.constants.issuperset(node.input):
                self.constants.update(node.output)
        # The outputs of the nodes that have become part of an earlier node's layer.
        self.absorbed: set[str] = set()

    def producer(self, name: str, op: str) -> Any:
        """The node that makes the value, if it has that op; or else None."""
        node = self.producers.get(name)
        return node if node is not None and node.op_type == op else None

    def open_shape(self, name: str) -> tuple[int, ...] | None:
        """With 0 for each size that the model leaves open. None where even the rank is unknown."""
        known = self.types.get(name)
        if known is None or not known.HasField("shape"):
            return None
        return tuple(max(size.dim_value, 0) for size in known.shape.dim)

    def shape(self, name: str) -> tuple[int, ...]:
        sizes = self.open_shape(name)
        if sizes is None or not all(sizes):
            raise LeftOut(f"the model does not fix the shape of {name}")
        return sizes

    def only_user(self, node: Any, op: str) -> Any:
        """The one node that reads its output, if that has the op; or else None."""
        users = self.consumers[node.output[0]]
        return users[0] if len(users) == 1 and users[0].op_type == op else None

    def code_type(self, name: str) -> Any:
        known = self.types.get(name)
        return array_type(known.elem_type if known is not None else 0)

    def is_constant(self, node: Any) -> bool:
        return node.output[0] in self.constants

    def constant(self, name: str) -> Any:
        """The value as an array, or None if it is computed at run time."""
        if name in self.initializers:
            return onnx.numpy_helper.to_array(self.initializers[name])
        node = self.producers.get(name)
        if node is None or node.op_type not in FOLDS:
            return None
        inputs = [self.constant(each) for each in node.input if each]
        if any(each is None for each in inputs):
            return None
        return FOLDS[node.op_type](attributes(node), *inputs)


def fold_constant(given: dict[str, Any]) -> Any:
    (value,) = given.values()
    return onnx.numpy_helper.to_array(value) if "value" in given else numpy.array(value)


def fold_filled(given: dict[str, Any], shape: Any) -> Any:
    return numpy.full(shape, fold_constant(given).reshape(()) if given else numpy.float32(0))


def fold_quantize(given: dict[str, Any], values: Any, scale: Any, zero_point: Any = None) -> Any:
    if zero_point is None:
        zero_point = numpy.zeros_like(scale, array_type(given.get("output_dtype", 0)))
    if zero_point.dtype.kind not in "iu" or scale.ndim > 1:
        raise LeftOut("its constants are quantized in blocks, or to a type of other than 8 bits")
    along = [1] * values.ndim
    if scale.size > 1:
        along[given.get("axis", 1)] = -1
    codes = numpy.rint(values / scale.reshape(along)) + zero_point.reshape(along)
    limits = numpy.iinfo(zero_point.dtype)
    return codes.clip(limits.min, limits.max).astype(zero_point.dtype)


# What exporters leave between a constant and its use. Training with quantization leaves the weights
# as floats, before a QuantizeLinear.
FOLDS: dict[str, Any] = {
    "Constant": fold_constant,
    "ConstantOfShape": fold_filled,
    "Identity": lambda given, values: values,
    "Cast": lambda given, values: values.astype(array_type(given["to"])),
    "Transpose": lambda given, values: values.transpose(given.get("perm")),
    "QuantizeLinear": fold_quantize,
}
