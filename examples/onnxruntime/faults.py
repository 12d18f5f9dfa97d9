"""Shows wrong results of ONNX Runtime's CPU kernels, without qconform. Exits 1 if it meets one."""

import sys
from fractions import Fraction
from typing import Any

import onnxruntime
from numpy import asarray, float32, full, int8, uint8
from onnx import helper, numpy_helper


def run(op: str, inputs: list[Any], domain: str = "") -> Any:
    constants = [numpy_helper.from_array(asarray(value), f"input{index}")
                 for index, value in enumerate(inputs)]
    node = helper.make_node(op, [each.name for each in constants], ["output"], domain=domain)
    graph = helper.make_graph([node], op, [], [helper.make_empty_tensor_value_info("output")],
                              constants)
    model = helper.make_model(graph, ir_version=9, opset_imports=[
        helper.make_opsetid("", 19), helper.make_opsetid("com.microsoft", 1)])
    return onnxruntime.InferenceSession(model.SerializeToString()).run(None, {})[0]


def check(title: str, exact: Fraction, actual: Any) -> bool:
    """`exact` is the result before rounding, with the output's zero point added."""
    expected = min(round(exact), 127)
    print(f"{title}: {float(exact):.6f} should give {expected}, and gives {actual.flat[0]}")
    return bool(actual.flat[0] == expected)


def check_add(title: str, a: int, b: int, scales: list[float], zero_points: list[int]) -> bool:
    """The scales and zero points are those of a, of b and of the output."""
    pairs = [(float32(scale), int8(zero_point)) for scale, zero_point in zip(scales, zero_points)]
    exact_a, exact_b, exact_output = (Fraction(float(scale)) for scale, _ in pairs)
    exact = ((a - zero_points[0]) * exact_a + (b - zero_points[1]) * exact_b) / exact_output
    first, second = [full(64, a, int8), *pairs[0]], [full(64, b, int8), *pairs[1]]
    fused = run("QLinearAdd", [*first, *second, *pairs[2]], "com.microsoft")
    right = check(title, exact + zero_points[2], fused)
    reals = run("Add", [run("DequantizeLinear", first), run("DequantizeLinear", second)])
    print("  DequantizeLinear, Add and QuantizeLinear give",
          run("QuantizeLinear", [reals, *pairs[2]]).flat[0])
    return right


results = [
    check_add("an add past int32", 64, 64, [2**13, 2**13, 2**-11], [0, 0, 0]),
    check_add("an add of two zeros", 127, 127, [7356.1362, 2780.3384, 3.6467394e-5], [127] * 3),
    check_add("an add near a tie", -106, -128, [0.029345814, 0.04879302, 0.036891855],
              [-128, -128, 0]),
    check("a conv of large pairs", Fraction(16 * 255 * 127, 8192),
          run("QLinearConv", [full((1, 16, 2, 2), 255, uint8), float32(1), uint8(0),
                              full((4, 16, 1, 1), 127, int8), float32(1), int8(0),
                              float32(8192), uint8(0)]))]
sys.exit(not all(results))
