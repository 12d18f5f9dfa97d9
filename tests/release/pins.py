"""The files in pins/, which hold what each release promised. pin.py writes them."""

import hashlib
import pathlib

import support

FOLDER = pathlib.Path(__file__).parent / "pins"


def lines(kind):
    """Those of every release's KIND.txt."""
    return [line for path in sorted(FOLDER.glob(f"*/{kind}.txt"))
            for line in path.read_text().splitlines()]


def plugin(name):
    """The library of frozen_v1 or frozen_v2."""
    return support.BUILD / f"tests/plugins/lib{name}.so"


def backend(name):
    """The options that choose a frozen plug-in, or "builtin"."""
    return () if name == "builtin" else ("--backend", plugin(name))


def digest(content):
    return hashlib.sha256(content).hexdigest()[:16]


def suite_line(test, backend_name, suite):
    """With the count of names, and the start of `qconform list --suite SUITE | sha256sum`."""
    text = test.qconform("list", "--suite", suite, *backend(backend_name)).stdout
    return f"{backend_name} {suite} {len(text.splitlines())} {digest(text.encode())}"


def dump_line(test, backend_name, name):
    """With a hash of the inputs, the constants and the accepted ranges that `dump` writes."""
    test.qconform("dump", name, *backend(backend_name), "--no-fork", "--out", "dump")
    arrays = sorted(path for path in test.folder.glob("dump/*.npy") if path.stem != "actual")
    return f"{backend_name} {name} {digest(b''.join(path.read_bytes() for path in arrays))}"
