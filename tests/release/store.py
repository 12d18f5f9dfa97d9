"""Writes stored/VERSION/: what this build leaves on a user's disk. The target `store` runs it.

Reports and reproducers are left out, since no command reads them.
"""

import pathlib
import shutil

import pins
import support

FOLDER = pathlib.Path(__file__).parent / "stored"
MODEL = FOLDER / "model.onnx"
KEPT = ("results.json", "bench.json", "journal.jsonl", "baseline.csv", "case.json", "*.npy",
        "program.txt", "shapes.txt", "names.txt", ".qconform-*")

# For each release: its plug-in, a bug of that, a case that passes with it, and one that fails.
RELEASES = {
    "1.0.0": ("frozen_v1", "bug=padding", "add.loops.nchw-nhwc-nchw.2x5x3x6.alpha",
              "conv.loops.nhwc-nhwc.mb2ic5ih9oc7kh3ph1.zi100"),
    "2.0.0": ("frozen_v2", "bug=groups", "pack4.loops.nchw-nchw.2x83.i4w.hifirst",
              "linear.loops.nchw-nchw.m3n5k64.f32out.u4w.group32.rowscales.nobias"),
}
DUMPED = {
    "conv": "conv.loops.nchw-nchw.g2mb2ic2ih4iw3oc4kh1kw1.u8.u8w.wzps.i32bias.clamp",
    "deconv": "deconv.loops.nchw-nchw.mb1ic3ih2iw3oc4kh2kw1sh2dh2.i32bias.relu.zi-128",
    "linear": "linear.loops.nchw-nchw.mb2m2n3k64.f32out.u4w.hifirst.group32.offsets.rowscales"
              ".nobias",
    "dynquant": "dynquant.loops.nchw-nchw.6x8.u8",
    "pack4": "pack4.loops.nchw-nchw.2x9.i4w.hifirst",
}
SEARCH = ("conv.*", "--backend-option", "bug=padding", "--seconds", 1, "--jobs", 1)
PROGRAM_FAULT = ("--fault", "max-unsigned")
PROGRAMS = 4


class Writer(support.TestCase):
    def qconform(self, *words, **options):
        """By a name that keeps the build's folder out of the files."""
        return self.command("./qconform", *words, **options)

    def write_names(self, folder, *source):
        """A baseline may hold these."""
        self.write(f"{folder}/names.txt", self.qconform("list", *source).stdout)

    def write_run(self, release):
        _, bug, passing, failing = RELEASES[release]
        self.plugin = ("--backend", "./frozen.so")
        self.buggy = (*self.plugin, "--backend-option", bug)
        self.qconform("run", passing, failing, *self.buggy, "--jobs", 1, "--out", "run", code=1)
        self.qconform("bench", passing, *self.plugin, "--out", "bench")
        self.qconform("dump", failing, *self.buggy, "--out", "dumps/failing", code=1)

    def write_searches(self):
        shutil.copytree(self.folder / "run", self.folder / "explained")
        self.qconform("explain", "explained", *self.plugin)
        self.qconform("compile", *DUMPED.values(), *self.plugin, "--out", "compile")
        shutil.copy(pins.plugin("frozen_v1"), self.folder / "first.so")
        self.qconform("fuzz", *SEARCH, "--backend", "./first.so", "--out", "search", code=1)
        # As if it was killed after its first fault.
        lines = (self.folder / "search/journal.jsonl").read_text().splitlines(keepends=True)
        end = next(index for index, line in enumerate(lines) if '"status":"Fail"' in line)
        self.write("fuzz/journal.jsonl", "".join(lines[:end + 1]))
        shutil.copytree(self.folder / "search/faults/1", self.folder / "fuzz/faults/1")
        shutil.rmtree(self.folder / "search")

    def write_data(self):
        for op, name in DUMPED.items():
            self.qconform("dump", name, *self.plugin, "--out", f"dumps/{op}")
        shutil.copy(MODEL, self.folder)
        self.qconform("import", MODEL.name, "--out", "import")
        self.write_names("import", "--data", "import", "*-plain.*", "add.word.*")
        self.write_names("dumps", "--data", "dumps", *self.plugin)

    def write_programs(self):
        driver = ("--driver", support.driver("LAVAPIPE"))
        names = self.names("--suite", "smoke", "program.g*")
        for index, name in enumerate(names[::len(names) // PROGRAMS]):
            self.qconform("dump", name, *driver, "--out", "one", code=None)
            if (self.folder / "one/program.txt").exists():
                self.write(f"programs/{index}/program.txt",
                           (self.folder / "one/program.txt").read_bytes())
                self.write_names(f"programs/{index}", "--program", "one/program.txt")
            shutil.rmtree(self.folder / "one", ignore_errors=True)
        self.qconform("fuzz", *driver, *PROGRAM_FAULT, "--seconds", 3, "--jobs", 1, "--out", "one",
                      code=1)
        (self.folder / "one/faults/1").rename(self.folder / "program-fault")
        shutil.rmtree(self.folder / "one")


def main():
    writer = Writer()
    writer.setUp()
    shutil.copy(support.QCONFORM, writer.folder / "qconform")
    release = writer.qconform("--version").stdout.split()[1]
    shutil.copy(pins.plugin(RELEASES[release][0]), writer.folder / "frozen.so")
    writer.write_run(release)
    if release != "1.0.0":
        writer.write_searches()
        writer.write_data()
        writer.write_programs()
    for folder in "explained", "bench", "compile":
        (writer.folder / folder / "journal.jsonl").unlink(missing_ok=True)
    shutil.rmtree(FOLDER / release, ignore_errors=True)
    for pattern in KEPT:
        for path in writer.folder.rglob(pattern):
            kept = FOLDER / release / path.relative_to(writer.folder)
            kept.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, kept)
    writer.doCleanups()


if __name__ == "__main__":
    main()
