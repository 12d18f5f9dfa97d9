#include "programs/check.h"

#include <string.h>

/* A result is an integer (i), a float (f), a bool (b), any of them (v), none (-), or free (?).
 * An operand is like the result (s) or like the first operand (0); has the result's shape, as an
 * integer (I), or a float (F); is an integer scalar (x), a bool scalar (c), a function (f), a
 * variable (m), or any value (*). Operands after a bar are optional. */
typedef struct typing {
    char result;
    const char *operands;
    bool takes_matrices;
} typing;

static const typing typings[QC_FORM_COUNT] = {
    [QC_FORM_LITERAL] = {'v', "", false},
    [QC_FORM_INDEX] = {'i', "", false},
    [QC_FORM_COORDINATES] = {'i', "", false},
    [QC_FORM_INTEGER_1] = {'i', "s", true},
    [QC_FORM_INTEGER_2] = {'i', "ss", true},
    [QC_FORM_EXTENDED] = {'i', "ss", false},
    [QC_FORM_INTEGER_3] = {'i', "sss", true},
    [QC_FORM_SHIFT] = {'i', "sI", true},
    [QC_FORM_FIELD_EXTRACT] = {'i', "sxx", false},
    [QC_FORM_FIELD_INSERT] = {'i', "ssxx", false},
    [QC_FORM_INTEGER_COMPARISON] = {'b', "I0", false},
    [QC_FORM_FLOAT_COMPARISON] = {'b', "F0", false},
    [QC_FORM_LOGIC_1] = {'b', "s", false},
    [QC_FORM_LOGIC_2] = {'b', "ss", false},
    [QC_FORM_LOGIC_REDUCTION] = {'b', "*", false},
    [QC_FORM_SELECT] = {'v', "*ss", false},
    [QC_FORM_RESIZE] = {'i', "I", true},
    [QC_FORM_BITCAST] = {'v', "*", true},
    [QC_FORM_TO_FLOAT] = {'f', "I", true},
    [QC_FORM_FROM_FLOAT] = {'i', "F", true},
    [QC_FORM_FLOAT_RESIZE] = {'f', "F", true},
    [QC_FORM_COPY] = {'v', "s", true},
    [QC_FORM_CONSTRUCT] = {'v', "*|***", true},
    [QC_FORM_EXTRACT] = {'v', "*", false},
    [QC_FORM_INSERT] = {'v', "*s", false},
    [QC_FORM_SHUFFLE] = {'v', "**", false},
    [QC_FORM_DYNAMIC_EXTRACT] = {'v', "*x", false},
    [QC_FORM_DYNAMIC_INSERT] = {'v', "s*x", false},
    [QC_FORM_DOT] = {'i', "*0", false},
    [QC_FORM_DOT_ACCUMULATE] = {'i', "*0s", false},
    [QC_FORM_FLOAT_1] = {'f', "s", true},
    [QC_FORM_FLOAT_2] = {'f', "ss", true},
    [QC_FORM_FLOAT_3] = {'f', "sss", true},
    [QC_FORM_EXPONENT] = {'f', "sI", false},
    [QC_FORM_SCALE] = {'f', "s*", false},
    [QC_FORM_FLOAT_DOT] = {'f', "*0", false},
    [QC_FORM_PACK_4] = {'i', "*", false},
    [QC_FORM_PACK_2] = {'i', "*", false},
    [QC_FORM_UNPACK_2] = {'f', "x", false},
    [QC_FORM_OUTPUT] = {'-', "*", false},
    [QC_FORM_VARIABLE] = {'v', "|s", true},
    [QC_FORM_VIEW] = {'i', "m", false},
    [QC_FORM_LOAD] = {'v', "m|xx", true},
    [QC_FORM_STORE] = {'-', "m*|xx", true},
    [QC_FORM_BARRIER] = {'-', "", false},
    [QC_FORM_ATOMIC] = {'i', "msx", false},
    [QC_FORM_ATOMIC_COMPARE] = {'i', "mssx", false},
    [QC_FORM_GROUP_INTEGER] = {'i', "s", false},
    [QC_FORM_GROUP_LOGIC] = {'b', "s", false},
    [QC_FORM_GROUP_FLOAT] = {'f', "s", false},
    [QC_FORM_GROUP_SHUFFLE] = {'v', "sx", false},
    [QC_FORM_GROUP_MOVE] = {'v', "s", false},
    [QC_FORM_GROUP_ELECT] = {'b', "", false},
    [QC_FORM_GROUP_VOTE] = {'b', "c", false},
    [QC_FORM_GROUP_EQUAL] = {'b', "*", false},
    [QC_FORM_GROUP_BALLOT] = {'i', "c", false},
    [QC_FORM_BALLOT_TEST] = {'b', "*", false},
    [QC_FORM_BALLOT_COUNT] = {'i', "*", false},
    [QC_FORM_MATRIX_LOAD] = {'v', "mxx", true},
    [QC_FORM_MATRIX_STORE] = {'-', "m*xx", true},
    [QC_FORM_MATRIX_PRODUCT] = {'i', "**s", true},
    [QC_FORM_MATRIX_SCALE] = {'v', "s*", true},
    [QC_FORM_IF] = {'-', "c", false},
    [QC_FORM_MARK] = {'-', "", false},
    [QC_FORM_LOOP] = {'i', "s", false},
    [QC_FORM_SWITCH] = {'-', "x", false},
    [QC_FORM_FUNCTION] = {'?', "", false},
    [QC_FORM_PARAMETER] = {'v', "", false},
    [QC_FORM_RETURN] = {'-', "|*", false},
    [QC_FORM_CALL] = {'?', "f|***", false},
};

/* Each function below returns what the instruction needs and lacks, or NULL. */
static const char *unless(bool holds, const char *need) {
    return holds ? NULL : need;
}

static bool is_words(qc_value_type type, unsigned count) {
    return qc_types_match(type, qc_vector_type(QC_SCALAR_UNSIGNED, 32, count));
}

static bool is_component(qc_value_type scalar, qc_value_type vector) {
    return vector.count > 1 && qc_types_match(scalar, qc_with_count(vector, 1));
}

static bool at_most_one(uint32_t mask) {
    return (mask & (mask - 1)) == 0;
}

static const char *check_result(char letter, qc_value_type type) {
    switch (letter) {
    case 'i':
        return unless(qc_is_integer(type), "an integer result");
    case 'f':
        return unless(type.kind == QC_SCALAR_FLOAT, "a float result");
    case 'b':
        return unless(type.kind == QC_SCALAR_BOOL, "a bool result");
    case 'v':
        return unless(type.kind, "a result with a type");
    default:
        return unless(letter == '?' || !type.kind, "no result");
    }
}

static const char *check_operand(char letter, const qc_instruction *operand, qc_value_type result,
                                 qc_value_type first) {
    const qc_value_type type = operand->type;
    const bool shaped = type.count == result.count && type.matrix == result.matrix;
    if (letter == 'm') {
        return unless(qc_is_memory(operand), "a variable");
    }
    if (letter == 'f') {
        return unless(operand->opcode == QC_DO_FUNCTION, "a function");
    }
    if (!qc_is_value(operand)) {
        return "a value";
    }
    switch (letter) {
    case 's':
        return unless(qc_types_match(type, result), "the result's type");
    case '0':
        return unless(qc_types_match(type, first), "the first operand's type");
    case 'I':
        return unless(shaped && qc_is_integer(type), "integers in the result's shape");
    case 'F':
        return unless(shaped && type.kind == QC_SCALAR_FLOAT, "floats in the result's shape");
    case 'x':
        return unless(qc_is_scalar(type) && qc_is_integer(type), "an integer scalar");
    case 'c':
        return unless(qc_is_scalar(type) && type.kind == QC_SCALAR_BOOL, "a bool scalar");
    default:
        return NULL;
    }
}

static const char *check_source(const qc_program *program, const qc_instruction *source) {
    const qc_value_type type = source->type;
    switch (source->opcode) {
    case QC_DO_CONSTANT:
        return NULL;
    case QC_DO_SPECIALIZED:
        return unless(type.count == 1 &&
                          source->number < QC_PROGRAM_MAX_CONSTANT_IDS - (type.bits == 64u),
                      "a scalar type and an ID below 24");
    case QC_DO_UNIFORM:
    case QC_DO_PUSH:
        return unless(type.bits >= 32, "a type of 32 or 64 bits");
    case QC_DO_INPUT:
        return unless(type.bits >= 8, "a type other than bool");
    case QC_DO_LOCAL_ID:
        return unless(is_words(type, 3) && !program->header.subgroup_size,
                      "the type u32x3, and a program without subgroup_size");
    case QC_DO_LOCAL_SIZE:
        return unless(is_words(type, 3), "the type u32x3");
    default:
        return unless(is_words(type, 1), "the type u32");
    }
}

static const char *check_construct(const qc_program *program, const qc_instruction *construct) {
    const qc_value_type type = construct->type;
    uint32_t components = 0;
    for (uint32_t i = 0; i < construct->operand_count; i++) {
        const qc_value_type part = qc_operand_type(program, construct, i);
        if (!qc_types_match(part, qc_with_count(type, part.count))) {
            return "operands with the result's type of component";
        }
        components += part.count;
    }
    if (construct->modifiers && construct->operand_count != type.count) {
        return "scalar operands when it is folded";
    }
    return unless(components == type.count && (type.matrix || construct->operand_count > 1),
                  "two operands or more, with as many components as the result; or one scalar "
                  "for a matrix");
}

static const char *check_vectors(const qc_program *program, const qc_instruction *instruction,
                                 const qc_value_type *of) {
    const qc_value_type type = instruction->type;
    const char *component = "a vector, and a component of it";
    switch (qc_opcodes[instruction->opcode].form) {
    case QC_FORM_EXTRACT:
    case QC_FORM_DYNAMIC_EXTRACT:
        return unless(is_component(type, of[0]) && instruction->number < of[0].count, component);
    case QC_FORM_INSERT:
        return unless(is_component(of[0], type) && instruction->number < type.count, component);
    case QC_FORM_DYNAMIC_INSERT:
    case QC_FORM_SCALE:
        return unless(is_component(of[1], type), component);
    case QC_FORM_FLOAT_DOT:
        return unless(is_component(type, of[0]), "vectors, and a component's type as its result");
    case QC_FORM_SHUFFLE:
        for (uint32_t i = 0; i < instruction->literal_count; i++) {
            if (qc_program_literals(program, instruction)[i] >= 0u + of[0].count + of[1].count) {
                return "components that its operands have";
            }
        }
        return unless(type.count > 1 && is_component(qc_with_count(type, 1), of[0]) &&
                          is_component(qc_with_count(type, 1), of[1]),
                      "vectors of one type of component");
    default:
        return check_construct(program, instruction);
    }
}

static const char *check_variable(const qc_instruction *variable) {
    const uint32_t modifiers = variable->modifiers;
    if ((modifiers & QC_ACCESS_MODIFIERS) && !(modifiers & QC_MODIFIER(BUFFER))) {
        return "to be a buffer for that modifier";
    }
    if ((modifiers & QC_MODIFIER(ZEROED)) && !(modifiers & QC_MODIFIER(SHARED))) {
        return "to be shared for that modifier";
    }
    if (variable->type.matrix) {
        return unless(!modifiers && !variable->number, "no modifier and no length for a matrix");
    }
    if (!qc_is_common_memory(variable)) {
        return unless(variable->number <= QC_PROGRAM_MAX_OWN_LENGTH, "a length of at most 64");
    }
    return unless(variable->number >= 1 && variable->number <= QC_PROGRAM_MAX_LENGTH &&
                      !variable->operand_count && variable->type.bits >= 8,
                  "a length from 1 to 8192, no operand, and a type other than bool");
}

/* `value` is what is loaded or stored, and `indices` counts the operands that choose it. */
static const char *check_access(const qc_program *program, const qc_instruction *memory,
                                qc_value_type value, uint32_t indices) {
    const uint32_t elements = qc_memory_length(program, memory) > 0;
    if (indices == elements) {
        return unless(qc_types_match(value, memory->type), "the variable's type");
    }
    return unless(indices == elements + 1 && is_component(value, memory->type),
                  "an index if the variable is an array, and one more for a component");
}

static const char *check_memory(const qc_program *program, const qc_instruction *instruction,
                                const qc_value_type *of) {
    const qc_instruction *memory = &program->instructions[instruction->operands[0]];
    const qc_value_type type = instruction->type;
    switch (instruction->opcode) {
    case QC_DO_VIEW:
        return unless((memory->modifiers & ~QC_MODIFIER(ALIASED)) == QC_MODIFIER(BUFFER) &&
                          qc_is_integer(of[0]) && qc_memory_length(program, instruction) > 0,
                      "a buffer of integers on a plain binding, no smaller than its own type");
    case QC_DO_LOAD:
        return check_access(program, memory, type, instruction->operand_count - 1);
    case QC_DO_STORE:
        return check_access(program, memory, of[1], instruction->operand_count - 2);
    case QC_DO_MATRIX_LOAD:
    case QC_DO_MATRIX_STORE:
        return unless(qc_is_common_memory(memory) && of[0].count != 3 &&
                          (type.matrix || of[1].matrix),
                      "a matrix, and a shared or buffer variable that is not of 3-vectors");
    default:
        return unless(qc_is_common_memory(memory) && qc_types_match(type, of[0]) &&
                          type.count == 1 && type.bits >= 32,
                      "a shared or buffer variable of 32-bit or 64-bit scalars");
    }
}

static const char *check_subgroup(const qc_program *program, const qc_instruction *instruction,
                                  const qc_value_type *of) {
    const uint32_t size = program->header.subgroup_size, number = instruction->number;
    const qc_value_type type = instruction->type;
    switch (instruction->opcode) {
    case QC_DO_GROUP_BROADCAST:
        return unless(number < size, "a lane below the subgroup size");
    case QC_DO_GROUP_QUAD_BROADCAST:
        return unless(number < 4, "a lane below 4");
    case QC_DO_GROUP_QUAD_SWAP:
        return unless(number < 3, "a direction below 3");
    case QC_DO_GROUP_BALLOT:
        return unless(is_words(type, 4), "the type u32x4");
    default:
        break;
    }
    switch (qc_opcodes[instruction->opcode].form) {
    case QC_FORM_GROUP_SHUFFLE:
        return unless(of[1].bits == 32, "a lane of 32 bits");
    case QC_FORM_GROUP_ELECT:
    case QC_FORM_GROUP_VOTE:
    case QC_FORM_GROUP_EQUAL:
        return unless(type.count == 1, "a scalar result");
    case QC_FORM_BALLOT_TEST:
    case QC_FORM_BALLOT_COUNT:
        return unless(is_words(of[0], 4) && type.count == 1 && (type.bits == 1 || type.bits == 32),
                      "an operand of type u32x4, and a result of type bool or u32");
    default:
        return unless(at_most_one(number) && number <= size && !(number && instruction->modifiers),
                      "a cluster that is a power of two within the subgroup, and then no scan");
    }
}

static const char *check_call(const qc_program *program, const qc_instruction *call) {
    const qc_instruction *function = &program->instructions[call->operands[0]];
    for (uint32_t i = 1; i < call->operand_count; i++) {
        if (function[i].opcode != QC_DO_PARAMETER ||
            !qc_types_match(function[i].type, qc_operand_type(program, call, i))) {
            return "the function's parameters";
        }
    }
    return unless(function[call->operand_count].opcode != QC_DO_PARAMETER &&
                      qc_types_match(function->type, call->type),
                  "the function's parameters and its type of result");
}

static const char *check_arithmetic(const qc_instruction *instruction, const qc_value_type *of) {
    const qc_value_type type = instruction->type;
    const qc_opcode_form form = qc_opcodes[instruction->opcode].form;
    const bool packed = is_words(of[0], 1);
    switch (form) {
    case QC_FORM_EXTENDED:
        return unless(instruction->number < 2, "the member 0 or 1");
    case QC_FORM_SHIFT:
        return unless(!type.matrix || of[1].bits == type.bits, "matrices of one width");
    case QC_FORM_LOGIC_REDUCTION:
        return unless(is_component(type, of[0]), "a vector of bools, and a scalar result");
    case QC_FORM_SELECT:
        return unless(of[0].kind == QC_SCALAR_BOOL &&
                          (of[0].count == 1 || of[0].count == type.count),
                      "one bool, or one for each component");
    case QC_FORM_RESIZE:
    case QC_FORM_FLOAT_RESIZE:
        return unless(of[0].bits != type.bits, "another width than its operand's");
    case QC_FORM_BITCAST:
        return unless(type.bits >= 8 && type.bits * type.count == of[0].bits * of[0].count &&
                          type.matrix == of[0].matrix &&
                          (!type.matrix || qc_types_match(type, of[0])),
                      "as many bits as its operand has");
    case QC_FORM_DOT:
    case QC_FORM_DOT_ACCUMULATE:
        return unless(qc_is_integer(of[0]) && type.count == 1 &&
                          (packed || (of[0].count > 1 && of[0].bits <= type.bits)),
                      "packed words or vectors, and a scalar result as wide as their components");
    case QC_FORM_PACK_4:
    case QC_FORM_PACK_2:
        return unless(is_words(type, 1) &&
                          qc_types_match(of[0], qc_vector_type(QC_SCALAR_FLOAT, 32,
                                                               form == QC_FORM_PACK_4 ? 4 : 2)),
                      "a vector of f32 as its name says, and the type u32");
    case QC_FORM_UNPACK_2:
        return unless(packed && type.bits == 32 && type.count == 2, "a word, and the type f32x2");
    case QC_FORM_EXPONENT:
        return unless(of[1].bits == 32, "an exponent of 32 bits");
    case QC_FORM_MATRIX_PRODUCT:
        return unless(of[0].matrix == QC_MATRIX_A && of[1].matrix == QC_MATRIX_B &&
                          type.matrix == QC_MATRIX_C && qc_is_integer(of[0]) &&
                          qc_is_integer(of[1]),
                      "integer matrices a, b and c");
    case QC_FORM_MATRIX_SCALE:
        return unless(type.matrix && qc_types_match(of[1], qc_with_count(type, 1)),
                      "a matrix and a scalar");
    case QC_FORM_LOOP:
        return unless(type.count == 1, "a scalar count");
    case QC_FORM_OUTPUT:
        return unless(of[0].bits >= 8, "a type other than bool");
    default:
        return NULL;
    }
}

static const char *check_form(const qc_program *program, const qc_instruction *instruction,
                              const qc_value_type *of) {
    const qc_opcode opcode = instruction->opcode;
    const bool in_subgroup =
        qc_opcode_within(opcode, QC_DO_GROUP_I_ADD, QC_DO_GROUP_BALLOT_FIND_MSB);
    if ((in_subgroup || opcode == QC_DO_LANE) && !program->header.subgroup_size) {
        return "subgroup_size in the header";
    }
    if (instruction->type.matrix && !program->header.matrix_m) {
        return "matrix in the header";
    }
    if (in_subgroup) {
        return check_subgroup(program, instruction, of);
    }
    if (opcode <= QC_DO_LOCAL_SIZE) {
        return check_source(program, instruction);
    }
    if (qc_opcode_within(opcode, QC_DO_COMPOSITE_CONSTRUCT, QC_DO_VECTOR_INSERT_DYNAMIC) ||
        opcode == QC_DO_VECTOR_TIMES_SCALAR || opcode == QC_DO_DOT) {
        return check_vectors(program, instruction, of);
    }
    if (typings[qc_opcodes[opcode].form].operands[0] == 'm') {
        return check_memory(program, instruction, of);
    }
    if (opcode == QC_DO_VARIABLE) {
        return check_variable(instruction);
    }
    return opcode == QC_DO_CALL ? check_call(program, instruction)
                                : check_arithmetic(instruction, of);
}

static const char *check_modifiers(const qc_program *program, const qc_instruction *instruction) {
    const uint32_t modifiers = instruction->modifiers;
    if (modifiers & ~qc_opcode_modifiers(instruction->opcode)) {
        return "only the modifiers that it takes";
    }
    if (!at_most_one(modifiers & QC_STORAGE_MODIFIERS) ||
        !at_most_one(modifiers & QC_ACCESS_MODIFIERS) ||
        !at_most_one(modifiers & (QC_MODIFIER(ALWAYS) | QC_MODIFIER(NEVER))) ||
        !at_most_one(modifiers & (QC_MODIFIER(INCLUSIVE) | QC_MODIFIER(EXCLUSIVE)))) {
        return "modifiers that do not contradict each other";
    }
    if (!(modifiers & QC_MODIFIER(FOLDED))) {
        return NULL;
    }
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        if (!qc_is_constant(&program->instructions[instruction->operands[i]])) {
            return "constant operands to be folded";
        }
    }
    return unless(!instruction->type.matrix &&
                      (instruction->opcode != QC_DO_U_CONVERT || program->header.spirv_minor >= 4),
                  "to be no matrix, and no UConvert before SPIR-V 1.4, to be folded");
}

static const char *check_literals(const qc_program *program, const qc_instruction *instruction) {
    const qc_value_type type = instruction->type;
    const uint32_t count = instruction->literal_count;
    const uint64_t *literals = qc_program_literals(program, instruction);
    if (instruction->opcode == QC_DO_VECTOR_SHUFFLE) {
        return unless(count == type.count, "one literal for each component");
    }
    for (uint32_t i = 0; i < count; i++) {
        uint64_t same = literals[i] & qc_low_bits(type.bits);
        if ((type.kind == QC_SCALAR_FLOAT &&
             !qc_real_number(qc_real_value(same, type.bits), type.bits, &same)) ||
            same != literals[i]) {
            return "literals that its type holds";
        }
    }
    if (instruction->opcode == QC_DO_INPUT || (instruction->modifiers & QC_MODIFIER(BUFFER))) {
        return unless(count > 0 && count % type.count == 0, "literals for one value or more");
    }
    if (qc_opcodes[instruction->opcode].form == QC_FORM_LITERAL) {
        return unless(count == type.count, "one literal for each component");
    }
    return unless(count == 0, "no literals");
}

bool qc_instruction_check(const qc_program *program, const qc_instruction *instruction,
                          qc_error *error) {
    const qc_opcode_row *row = &qc_opcodes[instruction->opcode];
    const typing *rule = &typings[row->form];
    const qc_value_type type = instruction->type;
    const uint32_t least = (uint32_t)strcspn(rule->operands, "|");
    const uint32_t most = (uint32_t)strlen(rule->operands) - (rule->operands[least] != 0);
    const char *need = check_result(rule->result, type);
    if (!need && type.kind && !qc_value_type_is_valid(type)) {
        need = "a valid type";
    }
    if (need) {
        return qc_error_set(error, "%s needs %s", row->name, need);
    }
    if (instruction->operand_count < least || instruction->operand_count > most) {
        return qc_error_set(error, "%s has %u operands, and needs %s%u", row->name,
                            instruction->operand_count, least == most ? "" : "up to ", most);
    }
    qc_value_type of[QC_PROGRAM_MAX_OPERANDS] = {{0}};
    bool has_matrix = type.matrix;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const qc_instruction *operand = &program->instructions[instruction->operands[i]];
        of[i] = operand->type;
        has_matrix |= of[i].matrix;
        need = check_operand(rule->operands[i + (i >= least)], operand, type, of[0]);
        if (need) {
            return qc_error_set(error, "operand %u of %s needs to be %s", i + 1, row->name, need);
        }
    }
    need = unless(rule->takes_matrices || !has_matrix, "scalars or vectors, not matrices");
    need = need ? need : unless(!(row->flags & QC_OPCODE_ONLY_32) || type.bits == 32, "32 bits");
    need = need ? need
                : unless((row->flags & QC_OPCODE_NUMBERED) || !instruction->number,
                         "no number in brackets");
    need = need ? need : check_modifiers(program, instruction);
    need = need ? need : check_literals(program, instruction);
    need = need ? need : check_form(program, instruction, of);
    return !need || qc_error_set(error, "%s needs %s", row->name, need);
}
