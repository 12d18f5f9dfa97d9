"""The score's judge takes a title that says what the trigger does, and no other."""

import sys

import support

sys.path.insert(0, str(support.SOURCE / "bench/explain"))
from titles import Judge  # noqa: E402


class Scoring(support.TestCase):
    def test_titles(self):
        judge = Judge("conv", lambda p: p["kh"] == p["kw"] == 3 and p["oc"] > 8, None)
        right = "conv where the window is 3x3 and the output channel count is at least 9"
        self.assertIsNone(judge.objection("Wrong results in " + right))
        self.assertIsNone(judge.objection("Errors where ReLU applies, in " + right))
        for wrong in (right.replace("conv", "add"), right.replace("9", "17"),
                      right.replace("the window is 3x3", "the window's height is 3"),
                      right + " and ReLU is off", right + " and the data is peak",
                      "conv where the window is 3x3", "conv"):
            self.assertIsNotNone(judge.objection("Wrong results in " + wrong), wrong)

    def test_values_must_be_named(self):
        judge = Judge("quantize", lambda p: True, "tie")
        self.assertIsNone(judge.objection("Errors at ties in quantize"))
        self.assertIsNotNone(judge.objection("Wrong results in quantize"))
