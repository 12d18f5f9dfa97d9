/* What a subgroup does together: its own operations, and those on matrices. */
#include "ref/programs/machine.h"

#include <math.h>
#include <string.h>

#define NOT_UNIFORM "an operand differs within the subgroup, and must not"

bool qc_is_subgroup_uniform(const qc_machine *machine, uint32_t operand, uint32_t first) {
    const size_t width = machine->slots[operand].width;
    const uint64_t *values = qc_value_of(machine, operand, first);
    const size_t others = machine->program->header.subgroup_size - 1;
    return memcmp(values, values + width, others * width * sizeof *values) == 0;
}

static const char *sum_floats(const qc_machine *machine, const qc_instruction *instruction,
                              uint32_t from, uint32_t end, unsigned component, uint64_t *result) {
    const unsigned bits = instruction->type.bits;
    const qc_opcode opcode = instruction->opcode;
    double value = 0, magnitudes = 0;
    for (uint32_t local = from; local < end; local++) {
        const double term =
            qc_real_value(qc_value_of(machine, instruction->operands[0], local)[component], bits);
        if (opcode == QC_DO_GROUP_F_ADD) {
            value += term;
            magnitudes += term == floor(term) ? fabs(term) : INFINITY;
        } else if (local == from || (term < value) == (opcode == QC_DO_GROUP_F_MIN)) {
            value = term;
        }
    }
    if (from == end && opcode != QC_DO_GROUP_F_ADD) {
        return "the first lane of this scan gets an infinity";
    }
    return magnitudes <= (bits == 16 ? 0x1p11 : 0x1p24) && qc_real_number(value, bits, result)
               ? NULL
               : "a float sum is exact in every order only for whole numbers that stay small";
}

static const char *combine(const qc_machine *machine, const qc_instruction *instruction,
                           uint32_t local, uint64_t *result) {
    const unsigned bits = instruction->type.bits;
    const uint64_t ones = qc_low_bits(bits);
    const struct {
        qc_opcode step;
        uint64_t identity;
    } rules[] = {{QC_DO_I_ADD, 0},          {QC_DO_I_MUL, 1},
                 {QC_DO_S_MIN, ones / 2},   {QC_DO_S_MAX, ones / 2 + 1},
                 {QC_DO_U_MIN, ones},       {QC_DO_U_MAX, 0},
                 {QC_DO_BITWISE_AND, ones}, {QC_DO_BITWISE_OR, 0},
                 {QC_DO_BITWISE_XOR, 0},    {QC_DO_BITWISE_AND, ones},
                 {QC_DO_BITWISE_OR, 0},     {QC_DO_BITWISE_XOR, 0}};
    const uint32_t cluster =
        instruction->number ? instruction->number : machine->program->header.subgroup_size;
    const uint32_t from = local - local % cluster;
    const uint32_t end = instruction->modifiers
                             ? local + !(instruction->modifiers & QC_MODIFIER(EXCLUSIVE))
                             : from + cluster;
    const char *broken = NULL;
    for (unsigned i = 0; !broken && i < instruction->type.count; i++) {
        if (instruction->type.kind == QC_SCALAR_FLOAT) {
            broken = sum_floats(machine, instruction, from, end, i, &result[i]);
            continue;
        }
        const unsigned rule = instruction->opcode - QC_DO_GROUP_I_ADD;
        result[i] = rules[rule].identity;
        for (uint32_t other = from; other < end; other++) {
            const uint64_t term = qc_value_of(machine, instruction->operands[0], other)[i];
            result[i] = qc_evaluate_total(rules[rule].step, result[i], term, bits);
        }
    }
    return broken;
}

static const char *move(const qc_machine *machine, const qc_instruction *instruction,
                        uint32_t local, uint64_t *result) {
    const uint32_t size = machine->program->header.subgroup_size, lane = local % size;
    const bool has_operand = instruction->operand_count > 1;
    const uint64_t given =
        has_operand ? *qc_value_of(machine, instruction->operands[1], local) : instruction->number;
    uint64_t source = given;
    switch (instruction->opcode) {
    case QC_DO_GROUP_SHUFFLE_XOR:
        source = lane ^ given;
        break;
    case QC_DO_GROUP_SHUFFLE_UP:
        source = given <= lane ? lane - given : lane;
        break;
    case QC_DO_GROUP_SHUFFLE_DOWN:
        source = lane + given < size ? lane + given : lane;
        break;
    case QC_DO_GROUP_QUAD_BROADCAST:
        source = lane - lane % 4 + given;
        break;
    case QC_DO_GROUP_QUAD_SWAP:
        source = lane ^ (given + 1);
        break;
    default:
        break;
    }
    if (given >= size) {
        return "the lane is outside the subgroup";
    }
    if (has_operand && instruction->opcode != QC_DO_GROUP_SHUFFLE &&
        !qc_is_subgroup_uniform(machine, instruction->operands[1], local - lane)) {
        return NOT_UNIFORM;
    }
    memcpy(result, qc_value_of(machine, instruction->operands[0], local - lane + (uint32_t)source),
           instruction->type.count * sizeof *result);
    return NULL;
}

static void vote(const qc_machine *machine, const qc_instruction *instruction, uint32_t first,
                 uint64_t *result) {
    const uint32_t size = machine->program->header.subgroup_size;
    uint64_t ballot[4] = {0}, true_count = 0;
    for (uint32_t lane = 0; lane < size; lane++) {
        const uint64_t bit = *qc_value_of(machine, instruction->operands[0], first + lane);
        ballot[lane / 32] |= bit << lane % 32;
        true_count += bit;
    }
    if (instruction->opcode == QC_DO_GROUP_BALLOT) {
        memcpy(result, ballot, sizeof ballot);
    } else {
        *result = instruction->opcode == QC_DO_GROUP_ALL ? true_count == size : true_count > 0;
    }
}

static const char *read_ballot(const qc_machine *machine, const qc_instruction *instruction,
                               uint32_t local, uint64_t *result) {
    const uint32_t size = machine->program->header.subgroup_size, lane = local % size;
    const uint64_t *ballot = qc_value_of(machine, instruction->operands[0], local);
    const qc_opcode opcode = instruction->opcode;
    if (opcode == QC_DO_GROUP_INVERSE_BALLOT) {
        *result = ballot[lane / 32] >> lane % 32 & 1;
        return qc_is_subgroup_uniform(machine, instruction->operands[0], local - lane)
                   ? NULL
                   : NOT_UNIFORM;
    }
    const uint32_t end =
        instruction->modifiers ? lane + !(instruction->modifiers & QC_MODIFIER(EXCLUSIVE)) : size;
    uint32_t count = 0;
    for (uint32_t bit = 0; bit < end; bit++) {
        if ((ballot[bit / 32] >> bit % 32 & 1) &&
            (count++ == 0 || opcode == QC_DO_GROUP_BALLOT_FIND_MSB)) {
            *result = bit;
        }
    }
    if (opcode == QC_DO_GROUP_BALLOT_BIT_COUNT) {
        *result = count;
        return NULL;
    }
    return count ? NULL : "the ballot has no bit within the subgroup";
}

const char *qc_evaluate_subgroups(const qc_machine *machine, uint32_t index) {
    const qc_instruction *instruction = &machine->program->instructions[index];
    const char *broken = NULL;
    for (uint32_t local = 0; !broken && local < machine->local_count; local++) {
        const uint32_t first = local - local % machine->program->header.subgroup_size;
        uint64_t *result = qc_value_of(machine, index, local);
        switch (qc_opcodes[instruction->opcode].form) {
        case QC_FORM_GROUP_SHUFFLE:
        case QC_FORM_GROUP_MOVE:
            broken = move(machine, instruction, local, result);
            break;
        case QC_FORM_GROUP_ELECT:
            *result = local == first;
            break;
        case QC_FORM_GROUP_EQUAL:
            *result = qc_is_subgroup_uniform(machine, instruction->operands[0], first);
            break;
        case QC_FORM_GROUP_VOTE:
        case QC_FORM_GROUP_BALLOT:
            vote(machine, instruction, first, result);
            break;
        case QC_FORM_BALLOT_TEST:
        case QC_FORM_BALLOT_COUNT:
            broken = read_ballot(machine, instruction, local, result);
            break;
        default:
            broken = combine(machine, instruction, local, result);
        }
    }
    return broken;
}

/* A subgroup's values of a matrix are its elements, row by row. */
static const char *transfer_matrix(qc_machine *machine, uint32_t index, uint32_t first) {
    const qc_program *program = machine->program;
    const qc_instruction *instruction = &program->instructions[index];
    const bool write = instruction->opcode == QC_DO_MATRIX_STORE;
    const uint32_t matrix = write ? instruction->operands[1] : index;
    const qc_value_type type = program->instructions[matrix].type;
    const uint32_t rows = qc_matrix_rows(program, type), columns = qc_matrix_columns(program, type);
    const bool by_columns = instruction->modifiers & QC_MODIFIER(COLUMN_MAJOR);
    const uint32_t line_bytes = (by_columns ? rows : columns) * type.bits / 8;
    const uint32_t alignment = line_bytes < 16 ? line_bytes : 16;
    uint64_t bytes[2]; /* the start and the stride */
    for (uint32_t i = 0; i < 2; i++) {
        const uint32_t operand = instruction->operands[instruction->operand_count - 2 + i];
        const uint64_t elements = *qc_value_of(machine, operand, first);
        if (elements > QC_PROGRAM_MAX_BUFFER_BYTES ||
            elements >> (program->instructions[operand].type.bits - 1)) {
            return "the index is out of range";
        }
        bytes[i] = elements * qc_type_stride(qc_operand_type(program, instruction, 0));
    }
    if (bytes[0] % alignment || bytes[1] % alignment || bytes[1] < line_bytes) {
        return "the start or the stride is not aligned, or the stride is too short";
    }
    const char *broken = NULL;
    for (uint32_t i = 0; !broken && i < rows * columns; i++) {
        const uint32_t line = by_columns ? i % columns : i / columns;
        const uint32_t place = by_columns ? i / columns : i % columns;
        broken = qc_memory_access(machine, instruction->operands[0],
                                  bytes[0] + line * bytes[1] + place * type.bits / 8, type,
                                  QC_SEVERAL, write, qc_value_of(machine, matrix, first) + i);
    }
    return broken;
}

static uint64_t widen(uint64_t number, unsigned bits, bool is_signed) {
    return is_signed ? (uint64_t)qc_signed_value(number, bits) : number;
}

static const char *multiply(const qc_machine *machine, uint32_t index, uint32_t first) {
    const qc_program *program = machine->program;
    const qc_instruction *instruction = &program->instructions[index];
    const uint32_t n = program->header.matrix_n, k = program->header.matrix_k;
    const bool signed_a = instruction->modifiers & QC_MODIFIER(SIGNED_A);
    const bool signed_b = instruction->modifiers & QC_MODIFIER(SIGNED_B);
    const unsigned a_bits = qc_operand_type(program, instruction, 0).bits;
    const unsigned b_bits = qc_operand_type(program, instruction, 1).bits;
    const uint64_t *a = qc_value_of(machine, instruction->operands[0], first);
    const uint64_t *b = qc_value_of(machine, instruction->operands[1], first);
    const uint64_t *c = qc_value_of(machine, instruction->operands[2], first);
    uint64_t *result = qc_value_of(machine, index, first);
    const char *broken = NULL;
    for (uint32_t i = 0; !broken && i < program->header.matrix_m * n; i++) {
        qc_product_sum sum = {0};
        for (uint32_t j = 0; j < k; j++) {
            qc_product_sum_add(&sum, widen(a[i / n * k + j], a_bits, signed_a), signed_a,
                               widen(b[j * n + i % n], b_bits, signed_b), signed_b);
        }
        result[i] = (sum.wrapped + c[i]) & qc_low_bits(instruction->type.bits);
        if (instruction->modifiers & QC_MODIFIER(SATURATING)) {
            broken =
                qc_product_sum_saturate(&sum, c[i], instruction->type.bits,
                                        instruction->modifiers & QC_MODIFIER(SIGNED_C), &result[i]);
        }
    }
    return broken;
}

const char *qc_evaluate_matrices(qc_machine *machine, uint32_t index) {
    const qc_program *program = machine->program;
    const qc_instruction *instruction = &program->instructions[index];
    const qc_opcode opcode = instruction->opcode;
    const uint32_t size = program->header.subgroup_size;
    const char *broken = NULL;
    for (uint32_t first = 0; !broken && first < machine->local_count; first += size) {
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            const qc_instruction *operand = &program->instructions[instruction->operands[i]];
            if (qc_is_value(operand) && !operand->type.matrix &&
                !qc_is_subgroup_uniform(machine, instruction->operands[i], first)) {
                return NOT_UNIFORM;
            }
        }
        if (opcode == QC_DO_MATRIX_LOAD || opcode == QC_DO_MATRIX_STORE) {
            broken = transfer_matrix(machine, index, first);
        } else if (opcode == QC_DO_MATRIX_MUL_ADD) {
            broken = multiply(machine, index, first);
        } else {
            for (uint32_t lane = 0; !broken && lane < size; lane++) {
                broken = qc_evaluate_arithmetic(machine, index, first + lane);
            }
        }
    }
    return broken;
}
