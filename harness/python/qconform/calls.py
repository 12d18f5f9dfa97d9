"""Python's end of the channel: it answers each of qconform's calls with a function of a module."""

from __future__ import annotations

import faulthandler
import importlib
import json
import os
import socket
import sys
import traceback
from types import SimpleNamespace
from typing import Any

import qconform

CHANNEL = socket.socket(fileno=3)
LINES = CHANNEL.makefile("rb")
MEMORY_FILE = 4
# The size of a qc_message.
MESSAGE_BYTES = 511


def plain(value: Any) -> Any:
    """For what JSON has no form of."""
    if isinstance(value, (set, frozenset, range)):
        return sorted(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, SimpleNamespace):
        return {key: member for key, member in vars(value).items() if key != "user"}
    raise TypeError(f"qconform cannot take {value!r} as a number, a string or a list")


def encode(value: Any) -> bytes:
    text = json.dumps(value, default=plain, allow_nan=False, ensure_ascii=False)
    return text.encode(errors="replace") + b"\n"


def decode(value: dict[str, Any]) -> Any:
    if "$path" in value:
        return os.fsdecode(bytes(value["$path"]))
    return frozenset(value["$set"]) if "$set" in value else value


def tell(event: str, **details: Any) -> None:
    CHANNEL.sendall(encode({"event": event, **details}))
    LINES.readline()


def explain(error: BaseException) -> str:
    """Prints the traceback, less our own frames, and gives it in one line."""
    entry = error.__traceback__
    while entry and entry.tb_frame.f_code.co_filename.startswith("<"):
        entry = entry.tb_next
    traceback.print_exception(type(error), error, entry)
    places = [f"{os.path.basename(frame.filename)}:{frame.lineno} in {frame.name}"
              for frame in traceback.extract_tb(entry)]
    path = " > ".join(places if len(places) <= 3 else [places[0], "...", places[-1]])
    cause = " ".join(f"{type(error).__name__}: {error}".split())[:350]
    if isinstance(error, ImportError):
        cause += f", in {sys.executable}; QCONFORM_PYTHON names another interpreter"
    return f"{cause} ({path})" if path else cause


def failure(error: BaseException) -> bytes:
    if isinstance(error, qconform.Outcome):
        number, message = error.number, str(error)
    else:
        kind = qconform.OutOfMemory if isinstance(error, MemoryError) else qconform.Invalid
        number, message = kind.number, explain(error)
    message = message.encode(errors="replace")[:MESSAGE_BYTES].decode(errors="ignore")
    return encode({"outcome": number, "message": message})


def serve(name: str) -> None:
    faulthandler.enable()
    for descriptor in (CHANNEL.fileno(), MEMORY_FILE):
        os.set_inheritable(descriptor, False)
    try:
        module = importlib.import_module(name)
    except ImportError as error:
        CHANNEL.sendall(failure(qconform.Refused(
            f"this needs a Python package that {sys.executable} lacks ({error}). Install it, or "
            "name another interpreter in QCONFORM_PYTHON")))
        return
    CHANNEL.sendall(encode({"outcome": 0}))
    for line in LINES:
        function, arguments = json.loads(line, object_hook=decode)
        try:
            answer = encode({"outcome": 0, "result": getattr(module, function)(*arguments)})
        except BaseException as error:  # sys.exit() too is only this call's failure
            answer = failure(error)
        CHANNEL.sendall(answer)
