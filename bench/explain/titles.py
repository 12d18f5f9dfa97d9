"""Reads a group's title, and judges it by what it says. Nothing here comes from qconform's code."""

import random
import re
from collections import defaultdict
from typing import Callable, Optional

Problem = dict[str, int]
Test = Callable[[Problem], bool]

SAMPLES = 400
LEAST_RECALL = 0.95
MOST_FALSE_ALARMS = 0.10
LEAST_NEAR_MISSES = 20
LAYOUTS = ["nchw", "nhwc"]


def pair(a: int, b: int) -> str:
    return f"{a}x{b}"


def member(key: str) -> Callable[[Problem], object]:
    return lambda p: p[key]


MEMBERS = {
    "the batch": "n", "the group count": "g", "the rank": "rank",
    "the channel count": "ic", "the height": "ih", "the width": "iw",
    "the input channel count": "ic", "the output channel count": "oc",
    "the input height": "ih", "the input width": "iw",
    "the output height": "oh", "the output width": "ow",
    "the window's height": "kh", "the window's width": "kw",
    "the vertical stride": "sh", "the horizontal stride": "sw",
    "the vertical dilation": "dh", "the horizontal dilation": "dw",
    "the top pad": "top", "the bottom pad": "bottom",
    "the left pad": "left", "the right pad": "right",
    "the input zero point": "zi", "the output zero point": "zo",
    "the second operand's zero point": "zb",
}
NOUNS: dict[str, Callable[[Problem], object]] = {
    **{noun: member(key) for noun, key in MEMBERS.items()},
    "the window": lambda p: pair(p["kh"], p["kw"]),
    "the stride": lambda p: pair(p["sh"], p["sw"]),
    "the dilation": lambda p: pair(p["dh"], p["dw"]),
    "the input channel count of a group": lambda p: p["ic"] // p["g"],
    "the output channel count of a group": lambda p: p["oc"] // p["g"],
    "the largest pad": lambda p: max(p["top"], p["bottom"], p["left"], p["right"]),
    "the larger vertical pad": lambda p: max(p["top"], p["bottom"]),
    "the larger horizontal pad": lambda p: max(p["left"], p["right"]),
    "the window's longer side": lambda p: max(p["kh"], p["kw"]),
    "the larger stride": lambda p: max(p["sh"], p["sw"]),
    "the larger dilation": lambda p: max(p["dh"], p["dw"]),
    "the window's tap count": lambda p: p["kh"] * p["kw"],
    "the depth K": lambda p: p["kh"] * p["kw"] * p["ic"] // p["g"],
    "the pixel count": lambda p: p["ih"] * p["iw"],
    "the element count": lambda p: p["n"] * p["ic"] * p["ih"] * p["iw"],
    "the output's pixel count": lambda p: p["oh"] * p["ow"],
    "the output's element count": lambda p: p["n"] * p["oc"] * p["oh"] * p["ow"],
    "the input's element count": lambda p: p["n"] * p["ic"] * p["ih"] * p["iw"],
    "the input's pixel count": lambda p: p["ih"] * p["iw"],
    "the output's pixel count over all images": lambda p: p["n"] * p["oh"] * p["ow"],
    "the weight count": lambda p: p["kh"] * p["kw"] * p["ic"] // p["g"] * p["oc"],
    "the smallest pad": lambda p: min(p["top"], p["bottom"], p["left"], p["right"]),
    "the larger difference of opposite pads":
        lambda p: max(abs(p["top"] - p["bottom"]), abs(p["left"] - p["right"])),
    "the window's shorter side": lambda p: min(p["kh"], p["kw"]),
    "the dilated window's height": lambda p: (p["kh"] - 1) * p["dh"] + 1,
    "the dilated window's width": lambda p: (p["kw"] - 1) * p["dw"] + 1,
    "the kernel": lambda p: ["direct", "tiled"][p["kernel"]],
    "the input layout": lambda p: LAYOUTS[p["input_layout"]],
    "the output layout": lambda p: LAYOUTS[p["output_layout"]],
    "the second operand's layout": lambda p: LAYOUTS[p["b_layout"]],
    "the bias": lambda p: ["absent", "present"][p["bias"]],
    "ReLU": lambda p: ["off", "on"][p["relu"]],
    "alpha": lambda p: "other than 1" if p["alpha"] else "1",
    "the sign of alpha": lambda p: "negative" if p["alpha"] < 0 else "positive",
}
ON_VALUES = (r"the data|the (?:least|greatest) (?:input|weight)|the exponent of the [a-z ]*?scale"
             r"|the largest magnitude of a sum")
ANY_NOUN = "|".join(map(re.escape, NOUNS)) + "|" + ON_VALUES


def number(words: str, p: Problem) -> int:
    return int(str(NOUNS[words](p) if words in NOUNS else words))


def holds(noun: str, predicate: str, p: Problem) -> bool:
    """Whether "NOUN is PREDICATE" is true of the problem."""
    if predicate.startswith("not "):
        return not holds(noun, predicate[4:], p)
    if predicate.startswith("equal to "):
        return NOUNS[noun](p) == NOUNS[predicate.removeprefix("equal to ")](p)
    forms: list[tuple[str, Callable[..., object]]] = [
        ("odd", lambda a: a % 2 == 1),
        ("even", lambda a: a % 2 == 0),
        ("at least (.*)", lambda a, b: a >= b),
        ("at most (.*)", lambda a, b: a <= b),
        ("above (.*)", lambda a, b: a > b),
        ("from (.*) to (.*)", lambda a, low, high: low <= a <= high),
        (r"(\d+) times (.*)", lambda a, factor, b: a == factor * b),
        ("a multiple of (.*)", lambda a, b: b > 0 and a % b == 0),
        (r"(\d+) past a multiple of (.*)", lambda a, rest, b: a % b == rest),
        (r"(\d+) to (\d+) past a multiple of (.*)", lambda a, low, high, b: low <= a % b <= high),
    ]
    for form, test in forms:
        if found := re.fullmatch(form, predicate):
            return bool(test(number(noun, p), *(number(words, p) for words in found.groups())))
    return str(NOUNS[noun](p)) in re.split(", | or ", predicate)


def read(title: str, op: str, may_name_values: bool) -> Optional[Test]:
    """What the title says of a problem of that op. None where it is about something else."""
    parts = re.search(rf" in {op}(?: where (.*))?$", title.split("; ")[0])
    if not parts:
        return None
    where = parts[1]
    conditions = []
    for condition in re.split(f"(?:, | and )(?=(?:{ANY_NOUN}) is )", where) if where else []:
        noun, _, predicate = condition.partition(" is ")
        if noun in NOUNS:
            conditions.append((noun, predicate))
        elif not (may_name_values and re.fullmatch(ON_VALUES, noun)):
            return None
    return lambda p: all(holds(noun, predicate, p) for noun, predicate in conditions)


class Problems:
    """Problems of one op, as a few free choices from which the other members follow."""

    SIZES = {"n": 4, "icg": 40, "oh": 24, "ow": 40}
    WINDOW = {"g": 12, "ocg": 40, "kh": 7, "kw": 7, "sh": 4, "sw": 4, "dh": 4, "dw": 4}
    PADS = ["top", "bottom", "left", "right"]
    TWINS = [["kh", "kw"], ["sh", "sw"], ["dh", "dw"], ["oh", "ow"], ["icg", "ocg"], PADS]

    def __init__(self, op: str) -> None:
        self.op = op
        self.random = random.Random(0)
        self.free = [*self.SIZES, "input_layout", "output_layout"] + {
            "conv": [*self.WINDOW, *self.PADS, "kernel", "bias", "relu", "zi", "zo"],
            "add": ["rank", "b_layout", "alpha", "zi", "zb", "zo"],
            "quantize": ["rank", "zo"], "dequantize": ["rank", "zi"]}[op]

    def draw_choice(self, key: str) -> int:
        draw = self.random
        if most := {**self.SIZES, **self.WINDOW}.get(key):
            return draw.choice([1, 1, draw.randint(1, 3), draw.randint(1, most),
                                draw.randint(1, most),
                                int(most ** draw.uniform(0, 2 if most > 12 else 1))
                                if most <= 12 or draw.random() < 0.5 else 8 * draw.randint(1, 8)])
        if key in self.PADS:
            return draw.choice([0, 0, 1, draw.randint(-2, 6)])
        if key.startswith("z"):
            return draw.choice([0, -128, 127, draw.randint(-128, 127), draw.randint(-128, 127)])
        return draw.choice({"alpha": [0, 1, -1], "rank": [1, 2, 3, 4, 4, 4]}.get(key, [0, 1]))

    def draw(self) -> Problem:
        choices = {key: self.draw_choice(key) for key in self.free}
        for twins in self.TWINS:
            if twins[1] in choices and self.random.random() < 0.5:
                choices.update({key: choices[twins[0]] for key in twins})
        return choices

    def change(self, choices: Problem, key: str) -> Problem:
        step = choices[key] + self.random.choice([-1, 1])
        return {**choices, key: self.random.choice([step, self.draw_choice(key)])}

    def complete(self, choices: Problem) -> Optional[Problem]:
        """None where the choices make no problem."""
        p: Problem = defaultdict(int, {**dict.fromkeys(self.WINDOW, 1), "rank": 4, **choices})
        p["ic"] = p["g"] * p["icg"]
        p["oc"] = p["g"] * p["ocg"] if self.op == "conv" else p["ic"]
        p["ih"] = (p["oh"] - 1) * p["sh"] + (p["kh"] - 1) * p["dh"] + 1 - p["top"] - p["bottom"]
        p["iw"] = (p["ow"] - 1) * p["sw"] + (p["kw"] - 1) * p["dw"] + 1 - p["left"] - p["right"]
        switches = ["kernel", "input_layout", "b_layout", "output_layout", "bias", "relu"]
        valid = (all(p[key] >= 1 for key in [*self.SIZES, *self.WINDOW, "ih", "iw", "rank"])
                 and all(p[key] in (0, 1) for key in switches) and abs(p["alpha"]) <= 1
                 and all(-128 <= p[key] <= 127 for key in ("zi", "zb", "zo")) and p["rank"] <= 4
                 and all(p[key] == 1 for key in ["n", "ic", "ih"][:4 - p["rank"]]))
        return p if valid else None


class Judge:
    """Holds titles against one trigger, on problems that meet it and on their neighbours."""

    def __init__(self, op: str, trigger: Test, values: Optional[str]) -> None:
        self.op, self.values = op, values
        self.inside: list[Problem] = []
        self.near_misses: dict[str, list[Problem]] = defaultdict(list)
        space = Problems(op)

        def meets(choices: Problem) -> bool:
            problem = space.complete(choices)
            return problem is not None and trigger(problem)

        choices = next(filter(meets, (space.draw() for _ in range(2_000_000))), None)
        if choices is None:
            raise ValueError("no drawn problem meets its trigger")
        for _ in range(SAMPLES):
            for _ in range(60):
                moved = choices
                for key in space.random.sample(space.free, space.random.randint(1, 3)):
                    moved = space.change(moved, key)
                choices = moved if meets(moved) else choices
            self.inside.append(space.complete(choices) or {})
            for key in space.free:
                neighbour = space.complete(space.change(choices, key))
                if neighbour and not trigger(neighbour):
                    self.near_misses[key].append(neighbour)

    def objection(self, title: str) -> Optional[str]:
        """Why the title does not name the trigger, or None if it does."""
        says = read(title, self.op, self.values is not None)
        if says is None:
            return "it names another op, or something that the fault does not depend on"
        if self.values and not re.search(self.values, title, re.IGNORECASE):
            return "it does not name the values"
        recall = sum(map(says, self.inside)) / len(self.inside)
        if recall < LEAST_RECALL:
            return f"it holds for only {recall:.0%} of the problems that meet the trigger"
        for key, misses in self.near_misses.items():
            alarms = sum(map(says, misses)) / len(misses)
            if len(misses) >= LEAST_NEAR_MISSES and alarms > MOST_FALSE_ALARMS:
                return f"it holds for {alarms:.0%} of the problems that miss the trigger by {key}"
        return None
