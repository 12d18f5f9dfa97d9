"""Runs the user's class Backend: one function for each call of backend.h."""

from __future__ import annotations

import os
import signal
import sys
import types
from typing import Any, Iterable

import qconform
from qconform import problems
from qconform.calls import tell

OPTIONAL = ("time", "export_job", "chosen_kernel", "takes", "resize")

# Ctrl-C is for qconform to handle, and is no case's failure.
signal.signal(signal.SIGINT, signal.SIG_IGN)

backend: Any = None
kernels: list[qconform.Kernel] = []
problem = qconform.Problem()
prepared: Any = None
takes_has_failed = False


class Observer:
    """A qc_observer."""

    def __init__(self) -> None:
        self.tracing = False

    def enter(self, phase: str) -> None:
        tell("enter", name=phase)

    def leave(self) -> None:
        tell("leave")

    def device_span(self, name: str, start_seconds: float, seconds: float) -> None:
        tell("device_span", name=name, start_seconds=start_seconds, seconds=seconds)

    def uses_features(self, features: Iterable[str]) -> None:
        tell("uses_features", features=list(features))


observer = Observer()


def load(path: str) -> dict[str, Any]:
    global backend, kernels
    try:
        with open(path, "rb") as file:
            source = file.read()
    except OSError as error:
        raise qconform.Refused(error.strerror) from error
    module = sys.modules["qconform_backend"] = types.ModuleType("qconform_backend")
    module.__file__ = os.path.abspath(path)
    sys.argv = [path]
    sys.path.insert(0, os.path.dirname(os.path.realpath(path)))
    exec(compile(source, module.__file__, "exec", dont_inherit=True), vars(module))
    if not hasattr(module, "Backend"):
        raise qconform.Refused("it defines no class Backend")
    backend = module.Backend()
    for needed in ("name", "kernels", "execute"):
        if not hasattr(backend, needed):
            raise qconform.Refused(f"its Backend has no {needed}")
    kernels = list(backend.kernels)
    if not all(isinstance(kernel, qconform.Kernel) for kernel in kernels):
        raise qconform.Refused("each of its kernels must be a qconform.Kernel")
    return {"backend": {"name": backend.name, "version": getattr(backend, "version", None)},
            "catalogue": {"flags": getattr(backend, "flags", None)},
            "kernels": kernels,
            "has": {name: hasattr(backend, name) for name in OPTIONAL}}


def checked_device(device: object, method: str) -> qconform.Device:
    if not isinstance(device, qconform.Device):
        raise qconform.Refused(f"the backend's {method}() gave {type(device).__name__}, where a "
                               "qconform.Device belongs")
    return device


def list_devices() -> list[qconform.Device]:
    if hasattr(backend, "list_devices"):
        return [checked_device(each, "list_devices") for each in backend.list_devices()]
    return [qconform.Device(name=backend.name, driver_version=getattr(backend, "version", None))]


def open_device(members: dict[str, Any], options: list[str], tracing: bool) -> Any:
    observer.tracing = tracing
    given = dict(option.split("=", 1) for option in options)
    device = None
    if hasattr(backend, "open"):
        device = backend.open(qconform.Parameters(**members, options=given, observer=observer))
    elif given:
        raise qconform.Refused(f"{backend.name} takes no options, so not {options[0]}")
    if device is None:
        return list_devices()[members["device_index"]]
    return checked_device(device, "open")


def close() -> None:
    if hasattr(backend, "close"):
        backend.close()


def check_taken(asked: qconform.Problem) -> None:
    taken = backend.takes(asked)
    if taken is None:
        # A forgotten `return` would decline cases that nobody meant to.
        raise qconform.Invalid("the backend's takes() returned None, and not True or False")
    if not taken:
        raise qconform.Declined("the backend's takes() refuses it")


def takes(members: dict[str, Any]) -> None:
    global takes_has_failed
    try:
        check_taken(problems.make_problem(members, kernels))
    except qconform.Declined:
        raise
    except Exception:
        # Taking this for a refusal would hide the case. Its prepare asks again, and fails.
        takes_has_failed = True


def prepare(members: dict[str, Any], tracing: bool) -> None:
    global problem, prepared
    observer.tracing = tracing
    problem = problems.make_problem(members, kernels)
    if takes_has_failed:
        check_taken(problem)
    prepared = backend.prepare(problem) if hasattr(backend, "prepare") else problem


def resize(members: dict[str, Any]) -> None:
    global problem, prepared
    problem = problems.make_problem(members, kernels)
    replacement = backend.resize(prepared, problem)
    prepared = prepared if replacement is None else replacement


def execute() -> None:
    results = backend.execute(prepared)
    if results is None:
        return
    if len(problem.stages) > 1:
        raise qconform.Invalid("the backend's execute() returned a result for a chain. It must "
                               "return None, and give each stage's results to stage.store()")
    problem.stages[0].store(*(results if isinstance(results, (tuple, list)) else [results]))


def release() -> None:
    global prepared
    last, prepared = prepared, None
    if hasattr(backend, "release"):
        backend.release(last)


def time(runs: int) -> float:
    return float(backend.time(prepared, runs))


def export_job(expectations: list[dict[str, Any]], folder: str) -> None:
    backend.export_job(prepared, [problems.make_expectation(members, problem)
                                  for members in expectations], folder)


def chosen_kernel() -> Any:
    return backend.chosen_kernel(prepared)
