"""What a SPIR-V module takes from its pipeline, in words that no compiler's version changes."""

import collections
import struct

MEMBER_NAME, NAME, DECORATE, MEMBER_DECORATE, VARIABLE, CONSTANT = 6, 5, 71, 72, 59, 43
BOOL, INT, FLOAT, VECTOR, IMAGE, SAMPLED_IMAGE = 20, 21, 22, 23, 25, 27
ARRAY, RUNTIME_ARRAY, STRUCT, POINTER = 28, 29, 30, 32
SPEC_CONSTANTS = (48, 49, 50)
SPEC_ID, BUFFER_BLOCK, ARRAY_STRIDE, BINDING, OFFSET = 1, 3, 6, 33, 35
UNIFORM, PUSH_CONSTANT = 2, 9
LOCAL_SIZE_IDS = 3


def text_of(words):
    return struct.pack(f"<{len(words)}I", *words).split(b"\0")[0].decode()


class Module:
    def __init__(self, code):
        words = struct.unpack(f"<{len(code) // 4}I", code)
        self.names, self.decorations, self.definitions = {}, {}, {}
        at = 5
        while at < len(words):
            count = words[at] >> 16
            self.read(words[at] & 0xFFFF, words[at + 1:at + count])
            at += count

    def read(self, opcode, operands):
        """A struct's member goes by (id, index). A definition lacks its own id."""
        if opcode == NAME:
            self.names[operands[0]] = text_of(operands[1:])
        elif opcode == MEMBER_NAME:
            self.names[operands[:2]] = text_of(operands[2:])
        elif opcode == DECORATE:
            self.decorations[operands[:2]] = operands[-1]
        elif opcode == MEMBER_DECORATE:
            self.decorations[operands[:2], operands[2]] = operands[-1]
        elif BOOL <= opcode <= POINTER:
            self.definitions[operands[0]] = (opcode, *operands[1:])
        elif opcode in (VARIABLE, CONSTANT, *SPEC_CONSTANTS):
            self.definitions[operands[1]] = (opcode, operands[0], *operands[2:])

    def type_name(self, type_id):
        opcode, *operands = self.definitions[type_id]
        if opcode == VECTOR:
            return f"{self.type_name(operands[0])}x{operands[1]}"
        if opcode == SAMPLED_IMAGE:
            return "sampled " + self.type_name(operands[0])
        if opcode == IMAGE:
            return f"{operands[1] + 1}D image of {self.type_name(operands[0])}"
        if opcode in (ARRAY, RUNTIME_ARRAY):
            return f"array of {self.type_name(operands[0])}"
        return {BOOL: "bool", INT: "int", FLOAT: "float", STRUCT: "struct"}[opcode] + (
            str(operands[0]) if opcode in (INT, FLOAT) else "")

    def members(self, type_id, path="", offset=0):
        """Each value in a block, with its offset."""
        opcode, *operands = self.definitions[type_id]
        if opcode == STRUCT:
            for index, member in enumerate(operands):
                yield from self.members(member, f"{path}.{self.names[type_id, index]}",
                                        offset + self.decorations[(type_id, index), OFFSET])
        elif opcode == ARRAY:
            stride = self.decorations[type_id, ARRAY_STRIDE]
            yield from self.members(operands[0], f"{path}[stride {stride}]", offset)
        else:
            yield f"{self.type_name(type_id)} {path[1:]} at {offset}"

    def variable_facts(self, variable, pointer, storage):
        pointee = self.definitions[pointer][2]
        if storage == PUSH_CONSTANT:
            yield from (f"pushes {member}" for member in self.members(pointee))
        if (variable, BINDING) not in self.decorations:
            return
        binding = f"binding {self.decorations[variable, BINDING]}"
        if self.definitions[pointee][0] != STRUCT:
            yield f"{binding} is a {self.type_name(pointee)}"
        elif storage == UNIFORM and (pointee, BUFFER_BLOCK) not in self.decorations:
            yield from (f"{binding} has the uniform {member}" for member in self.members(pointee))
        else:
            yield f"{binding} is a storage buffer"

    def facts(self):
        for result, (opcode, *operands) in self.definitions.items():
            if opcode == VARIABLE:
                yield from self.variable_facts(result, *operands[:2])
            elif (result, SPEC_ID) in self.decorations:
                number = self.decorations[result, SPEC_ID]
                name = self.names[result] if number >= LOCAL_SIZE_IDS else "local size"
                yield f"constant {number} is {self.type_name(operands[0])} {name}"


def facts_in(folder):
    """(fact, module) for each of the files that `qconform shaders` wrote."""
    return {(fact, path.stem) for path in folder.glob("*.spv")
            for fact in Module(path.read_bytes()).facts()}


def to_lines(facts):
    """A line for each fact, with the modules that it holds for."""
    modules = collections.defaultdict(list)
    for fact, module in sorted(facts):
        modules[fact].append(module)
    return [f"{fact}: {' '.join(names)}" for fact, names in modules.items()]


def from_lines(lines):
    return {(line.split(": ")[0], module) for line in lines
            for module in line.split(": ")[1].split()}
