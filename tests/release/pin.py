"""Writes pins/VERSION/ for the release that this build is. The target `pin` runs it.

Each file holds only what no earlier release's does.
"""

import os
import re
import shutil

import modules
import observations
import pins
import support

SUITES = ("smoke", "standard", "full")
GENERATED_PROGRAMS = 60


def traits(name):
    """What sets a case's data apart: its op, its kernel, and each option without its numbers."""
    op, kernel, *rest = name.split(".")
    if op == "program":
        return {name if kernel == "known" else sum(name.encode()) % GENERATED_PROGRAMS}
    words = rest[2:] if op != "probe" else ()
    return {(op, kernel), *((op, re.sub(r"-?\d.*", "", word) if re.match(r"z|from|via", word)
                             else word) for word in words)}


def sample(names):
    """The first case with each trait, and a small one if there is any."""
    seen = set()
    for name in sorted(names, key=lambda name: bool(re.search(r"\d{3}", name.split(".", 2)[2]))):
        if traits(name) - seen:
            seen |= traits(name)
            yield name


class Pinner(support.TestCase):
    def added(self, backend, version):
        """The cases that this version adds to `standard`, with those of `smoke` first."""
        names = [name for suite in SUITES[:2]
                 for name in self.names("--suite", f"{suite}@{version}", *pins.backend(backend))]
        earlier = set(self.names("--suite", f"standard@{version - 1}", *pins.backend(backend),
                                 code=None))
        return [name for name in names if name not in earlier]

    def files(self, version, interface):
        frozen = [f"frozen_v{number}" for number in range(1, interface + 1)]
        yield "suites", [pins.suite_line(self, backend, f"{suite}@{version}")
                         for backend in ("builtin", *frozen) for suite in SUITES]
        names = "\n".join(sample(self.added("builtin", version)))
        yield "data", self.command(os.environ["FINGERPRINT"], "-", input=names).stdout.splitlines()
        yield "dumps", [pins.dump_line(self, frozen[-1], name)
                        for name in sample(self.added(frozen[-1], version))]
        self.qconform("shaders", "--out", "shaders")
        yield "modules", modules.to_lines(modules.facts_in(self.folder / "shaders")
                                          - modules.from_lines(pins.lines("modules")))
        yield "interface", observations.lines(set(pins.lines("interface")))


def main():
    pinner = Pinner()
    pinner.setUp()
    release, version, interface = re.match(r"qconform (\S+) .*@(\d+), .* (\d+)",
                                           pinner.qconform("--version").stdout).groups()
    folder = pins.FOLDER / release
    shutil.rmtree(folder, ignore_errors=True)
    files = dict(pinner.files(int(version), int(interface)))
    pinner.doCleanups()
    folder.mkdir()
    for kind, lines in files.items():
        (folder / f"{kind}.txt").write_text("".join(line + "\n" for line in lines))


if __name__ == "__main__":
    main()
