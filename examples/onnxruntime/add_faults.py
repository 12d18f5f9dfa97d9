"""Shows two wrong results of ONNX Runtime's QLinearAdd, without qconform. Exits 1 if it has one."""

import sys
from fractions import Fraction

import numpy
import onnxruntime
from onnx import helper, numpy_helper


def check(title: str, a: int, a_scale: float, b: int, b_scale: float, zero_point: int,
          scale: float) -> bool:
    """Both operands have that zero point, and the output has 0."""
    scales = numpy.array([a_scale, b_scale, scale], numpy.float32)
    inputs = [numpy.full(64, a, numpy.int8), scales[0], numpy.int8(zero_point),
              numpy.full(64, b, numpy.int8), scales[1], numpy.int8(zero_point),
              scales[2], numpy.int8(0)]
    constants = [numpy_helper.from_array(numpy.asarray(value), f"input{index}")
                 for index, value in enumerate(inputs)]
    node = helper.make_node("QLinearAdd", [each.name for each in constants], ["sum"],
                            domain="com.microsoft")
    graph = helper.make_graph([node], "add", [], [helper.make_empty_tensor_value_info("sum")],
                              constants)
    model = helper.make_model(graph, ir_version=9, opset_imports=[
        helper.make_opsetid("", 19), helper.make_opsetid("com.microsoft", 1)])
    actual = int(onnxruntime.InferenceSession(model.SerializeToString()).run(None, {})[0][0])

    exact_a, exact_b, exact_scale = (Fraction(float(each)) for each in scales)
    exact = ((a - zero_point) * exact_a + (b - zero_point) * exact_b) / exact_scale
    expected = max(-128, min(127, round(exact)))
    print(f"{title}: the sum is {float(exact):.6f} steps, so {expected}; it gives {actual}")
    return actual == expected


results = [check("past int32", 64, 2.0**13, 64, 2.0**13, 0, 2.0**-11),
           check("beside a tie", -106, 0.029345814, -128, 0.04879302, -128, 0.036891855)]
sys.exit(not all(results))
