"""The stored runs in samples/, and edited copies of them."""

import copy
import json
import pathlib

SAMPLES = pathlib.Path(__file__).resolve().parent / "samples" / "schema-1"

# Means something in HTML, XML, Markdown, a terminal and a shell.
AWKWARD = "</script><img src=x onerror=alert(1)>&amp;\"'|`*[a](b)@team\x1b[2J\x07\n$(id) \u202e end"


def load(name):
    """The results.json of a sample, which is `passing`, `failing` or `bench`."""
    (path,) = (SAMPLES / name).glob("*/results.json")
    return json.loads(path.read_text())


def save(run, folder, **style):
    path = pathlib.Path(folder) / run["slug"] / "results.json"
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps(run, **style))
    return folder


def failures(run):
    return [case for case in run["cases"] if case["status"] == "Fail"]


def name_set(names):
    """As results.json has it for `selection` and `must_pass`."""
    mask, total = 2**64 - 1, 0
    for name in names:
        digest = 0xcbf29ce484222325
        for byte in name.encode():
            digest = (digest ^ byte) * 0x100000001b3 & mask
        digest = (digest ^ digest >> 32) * 0x9e3779b97f4a7c15 & mask
        total += digest ^ digest >> 29
    return {"count": len(names), "hash": f"{total & mask:016x}"}


def with_cases(run, cases):
    """A copy of the run that selected just these."""
    selection = name_set([case["name"] for case in cases])
    return copy.deepcopy({**run, "cases": cases, "selection": selection})


def with_statuses(run, *statuses):
    """A copy of the run, in which the first cases have these."""
    run = copy.deepcopy(run)
    for case, status in zip(run["cases"], statuses):
        case["status"] = status
    return run


def shards(run, count):
    return [copy.deepcopy({**run, "shard": {"index": index + 1, "count": count},
                           "cases": run["cases"][index::count]}) for index in range(count)]


def awkward_run():
    """The failing sample, with AWKWARD wherever a driver, a backend or a user has a say."""
    run = load("failing")
    run["device"].update(name=AWKWARD, driver_name=AWKWARD, driver_version=AWKWARD,
                         features=[AWKWARD], replaced_modules=[AWKWARD])
    run.update(label=AWKWARD, manifest=AWKWARD, backend_options=[AWKWARD], problems=[AWKWARD],
               command=["qconform", AWKWARD])
    for case in failures(run):
        case.update(reason=AWKWARD, output=AWKWARD, description=AWKWARD)
        case["facets"]["kernel"] = AWKWARD
    return run
