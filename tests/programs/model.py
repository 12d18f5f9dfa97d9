"""A second evaluator, in Python's unbounded integers and fractions. It runs one invocation at a
time, and knows all but subgroups, matrices and memory that invocations share."""
import math
import operator
import re
import struct
from fractions import Fraction


class Unknown(Exception):
    """The program has an instruction that the model lacks."""


def signed(x, bits):
    return x - (1 << bits) if x >> (bits - 1) else x


def clamp(x, low, high):
    return min(max(x, low), high)


def to_bytes(kind, bits, numbers):
    if kind == "f":
        return b"".join(struct.pack("<e" if bits == 16 else "<f", x) for x in numbers)
    return b"".join(x.to_bytes(bits // 8, "little") for x in numbers)


def from_bytes(kind, bits, data):
    parts = [data[i:i + bits // 8] for i in range(0, len(data), bits // 8)]
    if kind == "f":
        return [Fraction(struct.unpack("<e" if bits == 16 else "<f", x)[0]) for x in parts]
    return [int.from_bytes(x, "little") for x in parts]


def sign(x):
    return (x > 0) - (x < 0)


# By name, less a leading S, U, I or F. Signed opcodes get signed operands.
PLAIN = {
    "Negate": operator.neg, "Not": operator.invert, "LogicalNot": operator.invert, "Abs": abs,
    "Sign": sign, "Add": operator.add, "Sub": operator.sub, "Mul": operator.mul,
    "Div": lambda a, b: int(Fraction(a, b)), "Mod": operator.mod, "Rem": operator.mod,
    "BitwiseAnd": operator.and_, "BitwiseOr": operator.or_, "BitwiseXor": operator.xor,
    "LogicalAnd": operator.and_, "LogicalOr": operator.or_, "LogicalEqual": operator.eq,
    "LogicalNotEqual": operator.ne, "Min": min, "Max": max, "Clamp": clamp,
    "Equal": operator.eq, "NotEqual": operator.ne, "LessThan": operator.lt,
    "LessThanEqual": operator.le, "GreaterThan": operator.gt, "GreaterThanEqual": operator.ge,
    "OrdEqual": operator.eq, "UnordNotEqual": operator.ne, "OrdLessThan": operator.lt,
    "OrdGreaterThanEqual": operator.ge, "Select": lambda c, a, b: a if c else b,
    "ShiftLeftLogical": operator.lshift, "ShiftRightLogical": operator.rshift,
    "ShiftRightArithmetic": operator.rshift, "BitCount": lambda a: bin(a).count("1"),
    "BitReverse": lambda a: int(f"{a:032b}"[::-1], 2),
    "FindILsb": lambda a: (a & -a).bit_length() - 1, "FindUMsb": lambda a: a.bit_length() - 1,
    "FindSMsb": lambda a: max(a, ~a).bit_length() - 1,
    "BitFieldUExtract": lambda a, at, n: (a >> at) % 2**n,
    "BitFieldSExtract": lambda a, at, n: n and signed((a >> at) % 2**n, n),
    "BitFieldInsert": lambda a, b, at, n: a + ((b % 2**n - (a >> at) % 2**n) << at),
    "Convert": lambda a: a, "QuantizeToF16": lambda a: a, "ConvertSToF": Fraction,
    "ConvertUToF": Fraction, "ConvertFToS": int, "ConvertFToU": int, "Floor": math.floor,
    "Ceil": math.ceil, "Trunc": int, "RoundEven": round, "Round": round,
    "Fract": lambda a: a % 1, "Fma": lambda a, b, c: a * b + c,
    "Ldexp": lambda a, e: a * Fraction(2)**signed(e, 32), "VectorTimesScalar": operator.mul,
}
SIGNED = re.compile(r"S[A-Z]|FindSMsb|ConvertSToF|ShiftRightArithmetic")


class Instruction:
    def __init__(self, line):
        head, _, literals = line.partition(" : ")
        words = head.split()
        self.name = words[0] if words[1:2] == ["="] else None
        self.kind, self.bits, self.count = None, 0, 0
        if self.name:
            match = re.fullmatch(r"(bool|[iuf])(\d*)(?:x(\d))?", words[2])
            if not match:
                raise Unknown(line)
            self.kind, self.bits, self.count = match[1], int(match[2] or 1), int(match[3] or 1)
            words = words[3:]
        self.opcode, self.words = words[0], words
        if re.match("Group|Matrix|Atomic|view|barrier|lane", self.opcode) or "buffer" in words:
            raise Unknown(line)
        self.number = next((int(word[1:-1]) for word in words if word[0] == "["), 0)
        self.operands = [word for word in words if word[0] == "%"]
        real = self.kind == "f" and self.opcode != "VectorShuffle"
        self.literals = [Fraction(float(x)) if real else int(x, 0) for x in literals.split()]
        self.arms = [(self, [])]
        self.results = {}


class Jump(Exception):
    pass


class Model:
    def __init__(self, text):
        header, _, body = re.sub(r"\n +:", "", text).partition("\n\n")
        fields = {line.split()[0]: line.split()[1:] for line in header.splitlines()}
        self.size = [int(x) for x in fields["local_size"]]
        self.invocations = math.prod(self.size) * int(fields.get("workgroups", [1])[0])
        self.all = [Instruction(line) for line in body.splitlines()]
        self.named = {each.name: each for each in self.all}
        self.main = []
        blocks = []
        for each in self.all:
            if each.opcode == "end":
                blocks.pop()
            elif each.opcode in ("else", "case", "default"):
                blocks[-1].arms.append((each, []))
            else:
                (blocks[-1].arms[-1][1] if blocks else self.main).append(each)
                if each.opcode in ("if", "loop", "switch", "function"):
                    blocks.append(each)

    def outputs(self):
        """The bytes of every output, one after another."""
        for self.invocation in range(self.invocations):
            self.values = {}
            try:
                self.run(self.main)
            except Jump:
                pass
        data = b""
        for each in self.all:
            if each.opcode == "output":
                of = self.named[each.operands[0]]
                stride = of.bits // 8 * (4 if of.count == 3 else of.count)
                for i in range(self.invocations):
                    written = to_bytes(of.kind, of.bits, each.results.get(i, []))
                    data += written.ljust(stride, b"\xa5")
        return data

    def run(self, block):
        for each in block:
            operands = [self.values.get(name) for name in each.operands]
            method = getattr(self, "do_" + each.opcode, self.compute)
            value = method(each, *operands)
            if value is not None:
                wraps = each.kind != "f" and each.opcode != "variable"
                self.values[each.name] = [int(x) % 2**each.bits if wraps else x for x in value]

    def catching(self, block, *kinds):
        try:
            self.run(block)
        except Jump as jump:
            if jump.args[0] not in kinds:
                raise
            return jump.args
        return (None,)

    def do_if(self, each, condition):
        for _, block in each.arms[:1] if condition[0] else each.arms[1:]:
            self.run(block)

    def do_loop(self, each, count):
        for i in range(max(count[0], "test_last" in each.words)):
            self.values[each.name] = [i]
            if self.catching(each.arms[0][1], "break", "continue")[0] == "break":
                break

    def do_switch(self, each, selector):
        started = False
        for label, block in each.arms[1:]:
            started |= label.opcode == "default" or label.number == selector[0]
            if started and self.catching(block, "break", "fallthrough")[0] != "fallthrough":
                break

    def do_break(self, each, *operands):
        raise Jump(each.opcode, *operands)

    do_continue = do_fallthrough = do_return = do_break

    def do_function(self, each):
        pass

    do_parameter = do_function

    def do_call(self, each, _, *arguments):
        block = self.named[each.operands[0]].arms[0][1]
        self.values.update((parameter.name, x) for parameter, x in zip(block, arguments))
        return self.catching(block, "return")[1]

    def do_output(self, each, value):
        each.results[self.invocation] = value

    def do_variable(self, each, initial):
        return [list(initial) for _ in range(each.number or 1)]

    def place(self, each, indices):
        first = [] if self.named[each.operands[0]].number else [0]
        element, *component = first + [index[0] for index in indices]
        return element, slice(component[0], component[0] + 1) if component else slice(None)

    def do_load(self, each, memory, *indices):
        element, part = self.place(each, indices)
        return memory[element][part]

    def do_store(self, each, memory, value, *indices):
        element, part = self.place(each, indices)
        memory[element][part] = value

    def source(self, each):
        x, y, z = self.size
        group, local = divmod(self.invocation, x * y * z)
        if each.literals:
            start = self.invocation * each.count % len(each.literals)
            return each.literals[start:start + each.count]
        return {"invocation": [self.invocation], "local_index": [local], "workgroup": [group],
                "local_id": [local % x, local // x % y, local // (x * y)],
                "local_size": self.size}[each.opcode]

    def dot(self, each, first, a, b, accumulator=None):
        bits = first.bits if first.count > 1 else 8
        a, b = (from_bytes("u", bits, to_bytes("u", first.bits, x)) for x in (a, b))
        a = a if each.opcode[0] == "U" else [signed(x, bits) for x in a]
        b = [signed(x, bits) for x in b] if each.opcode[:2] == "SD" else b
        total = sum(map(operator.mul, a, b))
        if accumulator is None:
            return [total]
        if each.opcode[0] == "U":
            return [min(total + accumulator[0], 2**each.bits - 1)]
        end = 2**(each.bits - 1)
        return [clamp(total + signed(accumulator[0], each.bits), -end, end - 1)]

    def compute(self, each, *of):
        if not of:
            return self.source(each)
        opcode, first = each.opcode, self.named[each.operands[0]]
        if re.match("(S|U|SU)Dot", opcode):
            return self.dot(each, first, *of)
        if "norm" in opcode:
            bits, is_signed = 32 // first.count, "Snorm" in opcode
            fields = [round(clamp(x, -is_signed, 1) * (2**(bits - is_signed) - 1)) for x in of[0]]
            return from_bytes("u", 32, to_bytes("u", bits, [x % 2**bits for x in fields]))
        whole = {
            "Bitcast": lambda a: from_bytes(each.kind, each.bits,
                                            to_bytes(first.kind, first.bits, a)),
            "PackHalf2x16": lambda a: from_bytes("u", 32, to_bytes("f", 16, a)),
            "UnpackHalf2x16": lambda a: from_bytes("f", 16, to_bytes("u", 32, a)),
            "Any": lambda a: [any(a)], "All": lambda a: [all(a)],
            "Dot": lambda a, b: [sum(map(operator.mul, a, b))],
            "CompositeConstruct": lambda *parts: sum(parts, []),
            "CompositeExtract": lambda a: [a[each.number]],
            "CompositeInsert": lambda x, a: a[:each.number] + x + a[each.number + 1:],
            "VectorShuffle": lambda a, b: [(a + b)[i] for i in each.literals],
            "VectorExtractDynamic": lambda a, i: [a[i[0]]],
            "VectorInsertDynamic": lambda a, x, i: a[:i[0]] + x + a[i[0] + 1:],
        }
        if opcode in whole:
            return whole[opcode](*of)
        shift = each.number * each.bits
        step = {"IAddCarry": lambda a, b: (a + b) >> shift,
                "ISubBorrow": lambda a, b: a < b if shift else a - b,
                "UMulExtended": lambda a, b: a * b >> shift,
                "SMulExtended": lambda a, b: a * b >> shift}.get(opcode)
        step = step or PLAIN.get(opcode) or PLAIN[opcode[1:]]
        if SIGNED.match(opcode):
            of = [[signed(x, self.named[name].bits) for x in value]
                  for name, value in zip(each.operands, of)]
        return [step(*(value[i % len(value)] for value in of)) for i in range(each.count)]
