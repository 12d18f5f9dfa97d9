"""Runs qconform on limited_backend.c, whose first lines explain the words."""

import os

import support

BACKEND = ("--backend", os.environ.get("PLUGIN", ""))
GENERAL = "conv.general.*"
CONV = "conv.general.nchw-nchw."
PLAIN = CONV + "mb1ic4ih5oc4kh3ph1"
UNEVEN = CONV + "mb1ic4ih5oc4oh4kh3ph0"
# Leaves out the few cases with millions of elements, which take most of the time.
QUICK = r"\d{5}|x255x254|ih515|ih\d{3}|ic\d{3}"


def settings(limits=None, told=None, faults=None):
    return {"LIMITS": limits, "TOLD": told, "FAULTS": faults}


class TestCase(support.TestCase):
    def gate(self, *words, limits=None, told=None, faults=None, out="out", code=0):
        """A run's Results, with its terminal output as `text`."""
        done = self.qconform("run", *BACKEND, *words, "--jobs", 1, "--out", out, code=code,
                             env=settings(limits, told, faults))
        results = self.results(out)
        results.text = done.stdout
        results.declined = [name for name, case in results.cases.items()
                            if case.get("skip_kind") == "declined"]
        return results

    def smoke(self, *words, **options):
        skips = self.write("skips.txt", QUICK + "\n")
        return self.gate("--suite", "smoke", "--skips", skips, *words, **options)

    def listed(self, *words, limits=None, told=None):
        return self.names(*BACKEND, *words, env=settings(limits, told))
