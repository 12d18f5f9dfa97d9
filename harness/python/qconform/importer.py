"""`qconform import`: a folder for each quantized layer of an ONNX model."""

from __future__ import annotations

import pathlib
import re
import signal
from typing import Any

import onnx

import qconform
from qconform.onnx_graph import Graph, LeftOut
from qconform.onnx_layers import layer_of

signal.signal(signal.SIGINT, signal.SIG_DFL)


def load(path: str) -> Any:
    try:
        model = onnx.load(path)
    except OSError as error:
        raise qconform.Refused(f"{error.filename}: {error.strerror}") from error
    except onnx.checker.ValidationError as error:
        raise qconform.Refused(str(error)) from error
    except Exception as error:  # each of the formats that onnx reads has errors of its own
        raise qconform.Refused(f"it is not an ONNX model ({error})") from error
    if not model.graph.node:
        raise qconform.Refused("it is not an ONNX model, or its graph is empty")
    return model


def write_layers(path: str, out: str) -> list[dict[str, str]]:
    """For each node that counts as a layer: its name and op, and its folder or why it has none."""
    graph = Graph(load(path))
    digits = len(str(len(graph.nodes)))
    found = []
    for number, node in enumerate(graph.nodes):
        name = node.name or node.output[0]
        try:
            layer = layer_of(graph, node)
        except LeftOut as reason:
            found.append({"name": name, "op": node.op_type, "reason": str(reason)})
            continue
        except (ValueError, IndexError) as error:
            found.append({"name": name, "op": node.op_type,
                          "reason": f"its inputs and attributes do not fit together ({error})"})
            continue
        if layer:
            words = re.sub("[^A-Za-z0-9_]+", "-", name).strip("-")[-60:] or node.op_type
            folder = f"{number:0{digits}}-{words}"
            for step, own in (layer.first_step, f"{folder}-input"), (layer, folder):
                if step:
                    step.parameters["layer"] = name
                    step.write(pathlib.Path(out, own))
                    found.append({"name": name, "op": node.op_type, "folder": own})
    return found
