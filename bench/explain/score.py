#!/usr/bin/env python3
"""Scores `qconform explain` on a set of faults. docs/explain.md has the counting rule."""

import argparse
import ctypes
import fnmatch
import json
import pathlib
import random
import re
import subprocess
import tempfile
from typing import Any, Optional

from titles import Judge, Problem

HERE = pathlib.Path(__file__).resolve().parent
ROOT = HERE.parents[1]


def members_of(header: pathlib.Path, declaration: str) -> list[str]:
    """The names between the braces of a struct of ints, or of an enum."""
    text = re.sub(r"/\*.*?\*/", "", header.read_text(), flags=re.DOTALL)
    body = text.split(declaration + " {")[1].split("}")[0]
    return [word for word in re.findall(r"\w+", body) if word != "int"]


MEMBERS = members_of(HERE / "faults.h", "struct problem")
OPS = members_of(ROOT / "include/qconform/backend.h", "enum qc_op")


class Fault(ctypes.Structure):
    _fields_ = [("name", ctypes.c_char_p), ("op", ctypes.c_int),
                ("trigger", ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_void_p)),
                ("effect", ctypes.c_void_p), ("values", ctypes.c_char_p)]

    def meets(self, problem: Problem) -> bool:
        return bool(self.trigger((ctypes.c_int * len(MEMBERS))(*(problem[key] for key in MEMBERS))))

    def op_name(self) -> str:
        return OPS[int(self.op)].removeprefix("QC_OP_").lower()

    def judge(self) -> Judge:
        return Judge(self.op_name(), self.meets, self.values.decode() if self.values else None)


class Scorer:
    def __init__(self, qconform: pathlib.Path, source: pathlib.Path, folder: pathlib.Path) -> None:
        self.qconform, self.folder = qconform, folder
        self.library = folder / "backend.so"
        subprocess.run(["cc", "-O2", "-shared", "-fPIC", f"-I{ROOT}/include", f"-I{HERE}", source,
                        HERE / "backend.c", "-o", self.library, "-lm"], check=True)
        table = ctypes.pointer(Fault.in_dll(ctypes.CDLL(str(self.library)), "faults"))
        self.faults: dict[str, Fault] = {}
        while (fault := table[len(self.faults)]).name:
            self.faults[fault.name.decode()] = fault

    def run(self, out: str, *words: object) -> Any:
        """The results of a run on the backend."""
        done = subprocess.run([self.qconform, "run", "--backend", self.library, "--jobs", "1",
                               "--out", self.folder / out, *map(str, words)],
                              capture_output=True, text=True, check=False)
        if done.returncode not in (0, 1):
            raise SystemExit(done.stderr)
        (path,) = (self.folder / out).glob("*/results.json")
        return json.loads(path.read_text())

    def choose_cases(self, suite: str) -> None:
        """Those of the suite that the backend takes. All must pass while it has no fault."""
        cases = self.run("sound", "--suite", suite)["cases"]
        if failed := [case["name"] for case in cases if case["status"] not in ("Pass", "Skip")]:
            raise SystemExit(f"{failed[0]} fails with no fault")
        (self.folder / "cases.txt").write_text(
            "".join(case["name"] + "\n" for case in cases if case["status"] == "Pass"))

    def run_faults(self, names: list[str], *words: str) -> Any:
        """Only the cases of their ops: no other case can fail."""
        return self.run("+".join(names), "--caselist", self.folder / "cases.txt", *words,
                        *(self.faults[name].op_name() + ".*" for name in names),
                        "--backend-option", "faults=" + ",".join(names))

    def titles(self, names: list[str]) -> list[str]:
        """Of the groups with those faults on, the largest first."""
        return [group["title"] for group in self.run_faults(names, "--explain")["groups"]]


def score_alone(scorer: Scorer, names: list[str]) -> dict[str, Judge]:
    """Gives a judge for each fault that some case of the suite meets."""
    judges = {}
    named = single = 0
    for name in names:
        titles = scorer.titles([name])
        if not titles:
            print(f"not met    {name}")
            continue
        judges[name] = scorer.faults[name].judge()
        objection = judges[name].objection(titles[0])
        named += objection is None
        single += len(titles) == 1
        print(f"{'NOT NAMED' if objection else 'named':10} {name}: {objection or ''}".rstrip(": "),
              *titles, sep="\n             ", flush=True)
    print(f"Alone: the first title names the trigger for {named} of {len(judges)} faults, and "
          f"{single} give one group. No case meets {len(names) - len(judges)} more.\n")
    return judges


def score_in_threes(scorer: Scorer, judges: dict[str, Judge]) -> None:
    names = sorted(judges)
    random.Random(0).shuffle(names)
    triples = [names[first:first + 3] for first in range(0, len(names) - 2, 3)]
    named = three_groups = 0
    for triple in triples:
        titles = scorer.titles(triple)
        unused = list(titles)
        missed = []
        for name in triple:
            title: Optional[str] = next((t for t in unused if not judges[name].objection(t)), None)
            if title is None:
                missed.append(name)
            else:
                unused.remove(title)
        named += 3 - len(missed)
        three_groups += len(titles) == 3
        print(f"{len(titles)} groups   {', '.join(triple)}"
              + (f"; NOT NAMED: {', '.join(missed)}" if missed else ""),
              *titles, sep="\n             ", flush=True)
    print(f"In threes: a title names the trigger for {named} of {3 * len(triples)} faults, and "
          f"{three_groups} of {len(triples)} triples give three groups.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=pathlib.Path, help="a C file, as faults.h describes it")
    parser.add_argument("globs", nargs="*", default=["*"], help="the faults; the default is all")
    parser.add_argument("--qconform", type=pathlib.Path, default=ROOT / "build/qconform")
    parser.add_argument("--suite", default="standard")
    parser.add_argument("--out", type=pathlib.Path, help="keep the runs in this folder")
    parser.add_argument("--dry", action="store_true",
                        help="only build the set and count each fault's failures; explain nothing")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.out or pathlib.Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        scorer = Scorer(options.qconform, options.set, folder)
        names = [name for name in scorer.faults
                 if any(fnmatch.fnmatch(name, glob) for glob in options.globs)]
        scorer.choose_cases(options.suite)
        for name in names if options.dry else []:
            scorer.faults[name].judge()
            counts = scorer.run_faults([name])["counts"]
            print(f"{name}: {counts['Fail'] + counts['Crash'] + counts['Timeout']} failures")
        if not options.dry:
            score_in_threes(scorer, score_alone(scorer, names))


if __name__ == "__main__":
    main()
