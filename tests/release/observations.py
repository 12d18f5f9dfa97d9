"""Uses every command, and lists what a script could rely on, one fact a line."""

import ast
import json
import re
import sys
import xml.etree.ElementTree

import pins
import store
import support

sys.path.append(str(support.SOURCE / "tests" / "harness"))
import scripted  # noqa: E402

FROZEN = pins.backend("frozen_v1")
FROZEN_2 = pins.backend("frozen_v2")
BUG = ("--backend-option", "bug=padding")
PADDED = "conv.loops.nhwc-nhwc.mb2ic5ih9oc7kh3ph1.zi100"
ADD = "add.loops.nchw-nhwc-nchw.2x5x3x6.alpha"

# Keys whose values are a fixed vocabulary, which is held too.
VOCABULARIES = {"status", "raw_status", "skip_kind", "verdict", "change", "before", "id", "phase",
                "clock", "tool", "schema", "ph", "activation", "output_type", "suite"}
KEYED_BY_DATA = re.compile(r"(coverage\.facets\.\w+|\.shared|limits\.kernels)$")
TYPES = {str: "string", int: "number", float: "number", bool: "boolean", type(None): "null",
         dict: "object", list: "array"}


def json_facts(value, path="", key=None):
    if key in VOCABULARIES and isinstance(value, (str, int)):
        yield f"{path} = {value}"
    else:
        yield f"{path or '.'} is {TYPES[type(value)]}"
    if isinstance(value, dict):
        for member, inner in value.items():
            if KEYED_BY_DATA.search(path):
                member = "*"
            yield from json_facts(inner, f"{path}.{member}", member)
    elif isinstance(value, list):
        for inner in value:
            yield from json_facts(inner, path + "[]")


def xml_facts(element, path=""):
    path += "/" + element.tag
    yield path
    for name, value in element.attrib.items():
        named = (element.tag, name) == ("property", "name") or name == "type"
        yield f"{path}@{name}" + (f" = {value}" if named else "")
    for child in element:
        yield from xml_facts(child, path)


def csv_facts(text):
    for line in text.splitlines():
        line = re.sub(r"^[a-z0-9_.-]+,", "NAME,", line)
        yield "row " + re.sub(r",[0-9.e-]+$", ",NUMBER", line)


def file_facts(path):
    yield "is written"
    if path.suffix == ".json":
        yield from json_facts(json.loads(path.read_text()))
    elif path.suffix == ".jsonl":
        for line in path.read_text().splitlines():
            yield from json_facts(json.loads(line))
    elif path.suffix == ".xml":
        yield from xml_facts(xml.etree.ElementTree.parse(path).getroot())
    elif path.suffix == ".csv":
        yield from csv_facts(path.read_text())
    elif path.suffix == ".npy":
        header = ast.literal_eval(path.read_bytes()[10:].split(b"\n")[0].decode())
        yield f"holds {header['descr']} of rank {len(header['shape'])}"


class Observer(support.TestCase):
    """Each observe_ method adds to `facts`."""

    def setUp(self):
        super().setUp()
        self.facts = set()

    def add(self, subject, facts):
        self.facts.update(f"{subject}: {fact}" for fact in facts)

    def use(self, meaning, command, *words, out=None, script="", **env):
        """Notes the exit code, and what the command writes into `out`."""
        done = self.qconform(command, *words, *(("--out", out) if out else ()), code=None,
                             env={"SCRIPT": script, "QCONFORM_PYTHON": sys.executable, **env})
        self.add(command, [f"exits {done.returncode} {meaning}"])
        writer = command if command in ("dump", "shrink", "shaders", "import") else "out"
        for path in (self.folder / out).rglob("*") if out else ():
            if path.is_file() and path.suffix != ".spvasm":
                inside = "SLUG/" if path.parent != self.folder / out else ""
                name = re.sub(r"^buffer\d+", "bufferN", path.name)
                self.add(f"{writer}/{inside}{name}", file_facts(path))
        return done.stdout

    def observe_command_line(self):
        commands = json.loads(self.use("with --json", "help", "--json"))
        self.add("help --json", json_facts(commands))
        for command in commands:
            for option in command["options"]:
                value = " VALUE" if option["value"] else ""
                self.add(command["name"], [f"takes --{option['name']}{value}"])
                if option["repeatable"]:
                    self.add(command["name"], [f"takes --{option['name']} many times"])
            self.use("with --help", command["name"], "--help")
            self.use("on an unknown option", command["name"], "--unknown")
        self.add("--version", ["starts with " + self.use("alone", "--version").split()[0]])
        self.use("alone", "--help")
        self.use("as an unknown command", "unknown")
        self.use("on a name", "list", ADD, *FROZEN)
        self.use("on a bad name", "list", "conv.nothing")
        self.use("with --list", "selftest", "--list")
        self.use("when it has written them", "shaders", out="shaders")

    def observe_records(self):
        """Every status, and what goes with it."""
        names = scripted.cases(14)
        actions = ["wrong", "overrun", "crash", "hang", "decline", "lack", "error", "wrong"]
        script = " ".join(f"{action}:{name}" for action, name in zip(actions, names))
        script += (f" wrong:{names[8]}:once=first wrong:{names[9]}:once=second"
                   f" wrong:{names[13]}:after={names[12]}")
        lists = ("--baseline", self.write("baseline.csv", f"{names[7]},Fail\n{names[10]},Fail\n"
                                          "repack.copy.nchw-nchw.9,Fail\n"),
                 "--flakes", self.write("flakes", names[9]),
                 "--skips", self.write("skips", names[11]))
        run = ("run", *scripted.BACKEND, "--jobs", 1, *names)
        self.use("when all pass", *run, "--trace", "trace.json", out="good")
        self.add("--trace", file_facts(self.folder / "trace.json"))
        self.use("on failures", *run, *lists, "--timeout", 2, "--label", "new", "--repeat", 1,
                 "--against", "good", out="bad", script=script)
        self.use("on cases left out", *run, "--max-fails", 1, out="cut", script="wrong:*")
        self.use("when all are skipped", *run, out="none", script="decline:repack*")
        self.use("when the driver dies on loading", *run, out="dead", script="crash:open")
        self.use("on a missing feature", *run, "--require-feature", "flying", out="lacking")
        self.use("on a loss", *run[:-1], "--against", "good", out="fewer")
        self.use("on a fix", *run, "--against", "cut", out="mended")
        self.use("with another seed", *run, "--seed", 2 ** 60, out="seeded")
        self.use("when resumed", *run, "--resume", out="good")
        self.use("on no change", "diff", "good", "good")
        self.use("on a regression", "diff", "good", "bad")
        self.use("on no results", "diff", "good", "absent")
        for index in (1, 2):
            self.use("on a shard", "run", *FROZEN, "--suite", "smoke@1", "--shard", f"{index}/2",
                     out=f"shard{index}")
        self.use("on a bug", "run", *FROZEN, *BUG, "--suite", "smoke@1", out="grouped")
        self.use("on a weak case", "run", *FROZEN, "conv.loops.nchw-nchw.ic8ih8oc8kh1.relu.zo127",
                 out="weak")
        self.use("on two devices", *run, out="two", SCRIPT_DEVICES="Scripted,Other")
        self.use("on a lost device", *run, "--against", "two", out="one")
        self.use("on all shards", "report", "shard1", "shard2", out="merged")
        self.use("on a missing shard", "report", "shard1", out="half")
        self.use("on failures", "report", "bad", "--against", "good", out="again")
        self.use("on the must-pass list", "run", *scripted.BACKEND, "--suite", "standard@1",
                 out="whole")

    def observe_tools(self):
        self.use("on a Pass", "dump", ADD, *FROZEN, out="add")
        self.use("on a failure", "dump", PADDED, *FROZEN, *BUG, out="conv")
        self.use("on a Skip", "dump", *scripted.cases(1), *scripted.BACKEND, out="skipped",
                 script="decline:repack*")
        self.use("on a failure", "shrink", PADDED, *FROZEN, *BUG, out="small")
        self.use("on a Pass", "shrink", PADDED, *FROZEN, out="nothing")
        self.use("when all pass", "bench", PADDED, *FROZEN, "--trace", "trace.json", out="timed")
        self.add("--trace", file_facts(self.folder / "trace.json"))
        self.use("at the same speed", "bench", PADDED, *FROZEN, "--against", "timed", out="same")
        self.use("on a failure", "bench", PADDED, *FROZEN, *BUG, out="wrong")
        one = (*scripted.cases(1), *scripted.BACKEND, "--samples", 5)
        self.use("by the host's clock", "bench", *one, out="fast")
        self.use("on a slowdown", "bench", *one, "--against", "fast", out="slow", script="slow:*")

    def observe_vulkan(self):
        driver = ("--driver", support.driver("LAVAPIPE"))
        self.add("devices --json",
                 json_facts(json.loads(self.use("on a driver", "devices", "--json", *driver))))
        self.use("on a missing driver", "devices", "--driver", "absent.json")
        fault = (*driver, "--fault", "round-truncates")
        conv = "conv.im2col-plain.4c-4c.mb1ic5ih6oc7kh3"
        self.use("on a planted fault", "run", *fault, "--suite", "smoke@1", "probe.round-*",
                 "quantize.buffer.nchw-*", "--jobs", 1, out="planted")
        self.use("on a chain", "run", *driver, "--device", 0, "--backend-option", "limits=minimum",
                 "chain.direct-plain.4c-4c.mb1ic4ih6oc4kh1.floats.submits",
                 "add.word.4c-4c-4c.2x5x3x6", "im2col.gather.4c-4w4c.mb1ic5ih6kh3",
                 "probe.constant-plain.n9", "probe.loop-plain.k9",
                 "probe.subgroup-sum-plain.x16s8", out="ops")
        self.use("on a wrong stage", "run", *fault, conv, conv + ".relu", conv + ".nobias",
                 "--jobs", 1, out="staged")
        self.use("on unwritten floats", "run", *driver, "--fault", "lost-workgroup",
                 "dequantize.buffer.4c-nchw.50x50", out="unwritten")
        self.use("when it has written them", "shaders", out="shaders")
        self.write("mine/pack.spv", (self.folder / "shaders/unpack.spv").read_bytes())
        self.use("on a wrong shader", "run", *fault, "--shader-dir", "mine", "probe.round-even.n99",
                 "probe.round-plain.n99", "pack.word.nchw-4c.3x5x5", out="replaced")
        self.use("on floats", "dump", "dequantize.buffer.4c-nchw.5x5.f16", *driver, out="floats")
        self.use("on accumulators", "dump", conv + ".acc", *driver, out="accumulators")
        self.use("with a reproducer", "shrink", "quantize.buffer.nchw-4c.9", *fault, out="repro")
        self.use("on a fault that it catches", "selftest", "round-truncates", *driver)

    def observe_searches(self):
        _, bug, passing, failing = store.RELEASES["2.0.0"]
        buggy = (*FROZEN_2, "--backend-option", bug)
        unable = (*FROZEN_2, "--backend-option", "bug=unable")
        self.use("when all are built", "compile", passing, *FROZEN_2, out="built")
        self.use("on no growth", "compile", passing, *FROZEN_2, "--against", "built",
                 "--max-growth", "Instructions=5", "--machine-code", "code", out="rebuilt")
        self.add("--machine-code", (f"writes {path.relative_to(self.folder / 'code')}"
                                    for path in self.folder.glob("code/*/*")))
        self.use("on a failure", "compile", passing, *unable, out="unbuilt")
        self.use("without `compile`", "compile", ADD, *FROZEN, out="impossible")
        self.use("on two compiled runs", "diff", "built", "rebuilt")
        self.use("on failures", "run", passing, failing, *buggy, out="failed")
        self.use("when it has rewritten the reports", "explain", "failed", *FROZEN_2)
        self.add("explain", file_facts(self.folder / "failed/frozen/results.json"))
        self.use("on no results", "explain", "absent")
        # What a search meets depends on its speed, except that here the first case fails.
        search = ("fuzz", *scripted.BACKEND, "--seconds", 0.3, "--jobs", 1, "--out")
        self.use("on a fault", *search, "found", script="wrong:*")
        self.add("fuzz/faults/N/case.json", file_facts(self.folder / "found/faults/1/case.json"))
        self.use("on known faults", *search, "known", "--known", "found", script="wrong:*")
        self.use("on no fault", *search, "clean")
        self.use("with no time", "fuzz", *FROZEN_2)

    def observe_sources(self):
        for op, name in store.DUMPED.items():
            self.use("on a Pass", "dump", name, *FROZEN_2, out=op)
        self.use("on a dump", "run", "--data", "linear", *FROZEN_2, out="given")
        self.use("on no data", "run", "--data", "absent", *FROZEN_2)
        self.use("on a model", "import", store.MODEL, out="layers")
        self.use("on no model", "import", "absent.onnx")
        python = ("--backend", support.SOURCE / "tests/plugins/frozen_v2/backend.py")
        self.use("on a backend in Python", "run", "quantize.numpy.nchw-nchw.9", *python, out="py")
        one = (store.DUMPED["pack4"], *FROZEN_2)
        digest = self.use("with --hash", "list", *one, "--hash").strip()
        self.use("on the expected cases", "run", *one, "--expect-cases", digest, out="expected")
        self.use("on other cases", "run", *one, "--expect-cases", "0" * len(digest), out="other")
        self.use("below --min-ran", "run", *one, "conv.loops.nchw-nchw.ic4ih9oc4kh7.i32bias",
                 "--min-ran", 90, out="few")
        self.use("past --memory", "run", *one, "--memory", "1M", out="starved")
        driver = ("--driver", support.driver("LAVAPIPE"))
        program = ("--program", store.FOLDER / "2.0.0/program-fault/program.txt", *driver)
        self.use("on a program", "run", *program, out="program")
        self.use("on a program", "dump", *program, out="text")
        self.use("on a program", "shrink", *program, *store.PROGRAM_FAULT, out="reduced")


PARTS = ("command_line", "records", "tools", "vulkan", "searches", "sources")


def lines(known):
    """A release's interface.txt, without the facts that are known already."""
    written = []
    for part in PARTS:
        observer = Observer()
        observer.setUp()
        getattr(observer, "observe_" + part)()
        observer.doCleanups()
        written += [f"[{part}]", *sorted(observer.facts - known - set(written))]
    return written
