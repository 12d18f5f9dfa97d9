"""The stored runs in samples/, and edited copies of them."""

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
