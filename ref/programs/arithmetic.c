#include "ref/programs/machine.h"

#include <string.h>

static uint64_t extend(uint64_t number, unsigned bits, bool is_signed) {
    return is_signed ? (uint64_t)qc_signed_value(number, bits) : number;
}

static uint64_t high_product(uint64_t a, uint64_t b) {
    const uint64_t half = UINT32_MAX;
    const uint64_t first = (a >> 32) * (b & half) + ((a & half) * (b & half) >> 32);
    const uint64_t second = (a & half) * (b >> 32) + (first & half);
    return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}

static uint64_t upper_half(uint64_t a, uint64_t b, unsigned bits, bool is_signed) {
    if (bits < 64) {
        return extend(a, bits, is_signed) * extend(b, bits, is_signed) >> bits;
    }
    return high_product(a, b) - (is_signed ? (a >> 63) * b + (b >> 63) * a : 0);
}

static uint64_t highest_bit(uint64_t number) {
    return number ? 63u - (unsigned)__builtin_clzll(number) : UINT64_MAX;
}

static uint64_t unary(qc_opcode opcode, uint64_t a, unsigned bits) {
    const bool negative = qc_signed_value(a, bits) < 0;
    uint64_t reversed = 0;
    switch (opcode) {
    case QC_DO_S_NEGATE:
        return 0 - a;
    case QC_DO_S_ABS:
        return negative ? 0 - a : a;
    case QC_DO_S_SIGN:
        return negative ? UINT64_MAX : a != 0;
    case QC_DO_BIT_REVERSE:
        for (unsigned bit = 0; bit < bits; bit++) {
            reversed = reversed << 1 | (a >> bit & 1);
        }
        return reversed;
    case QC_DO_BIT_COUNT:
        return (uint64_t)__builtin_popcountll(a);
    case QC_DO_FIND_I_LSB:
        return highest_bit(a & (0 - a));
    case QC_DO_FIND_S_MSB:
        return highest_bit(negative ? ~a & qc_low_bits(bits) : a);
    case QC_DO_FIND_U_MSB:
        return highest_bit(a);
    default:
        return ~a;
    }
}

uint64_t qc_evaluate_total(qc_opcode opcode, uint64_t a, uint64_t b, unsigned bits) {
    const int64_t x = qc_signed_value(a, bits), y = qc_signed_value(b, bits);
    switch (opcode) {
    case QC_DO_I_ADD:
        return (a + b) & qc_low_bits(bits);
    case QC_DO_I_SUB:
        return (a - b) & qc_low_bits(bits);
    case QC_DO_I_MUL:
        return a * b & qc_low_bits(bits);
    case QC_DO_BITWISE_AND:
    case QC_DO_LOGICAL_AND:
        return a & b;
    case QC_DO_BITWISE_OR:
    case QC_DO_LOGICAL_OR:
        return a | b;
    case QC_DO_S_MIN:
        return x < y ? a : b;
    case QC_DO_S_MAX:
        return x > y ? a : b;
    case QC_DO_U_MIN:
        return a < b ? a : b;
    case QC_DO_U_MAX:
        return a > b ? a : b;
    case QC_DO_I_EQUAL:
    case QC_DO_LOGICAL_EQUAL:
        return a == b;
    case QC_DO_I_NOT_EQUAL:
    case QC_DO_LOGICAL_NOT_EQUAL:
        return a != b;
    case QC_DO_S_LESS_THAN:
        return x < y;
    case QC_DO_S_LESS_THAN_EQUAL:
        return x <= y;
    case QC_DO_S_GREATER_THAN:
        return x > y;
    case QC_DO_S_GREATER_THAN_EQUAL:
        return x >= y;
    case QC_DO_U_LESS_THAN:
        return a < b;
    case QC_DO_U_LESS_THAN_EQUAL:
        return a <= b;
    case QC_DO_U_GREATER_THAN:
        return a > b;
    case QC_DO_U_GREATER_THAN_EQUAL:
        return a >= b;
    default:
        return a ^ b;
    }
}

static const char *divide(qc_opcode opcode, uint64_t a, uint64_t b, unsigned bits,
                          uint64_t *result) {
    const int64_t x = qc_signed_value(a, bits), y = qc_signed_value(b, bits);
    if (b == 0) {
        return "the divisor is 0";
    }
    if (opcode == QC_DO_S_DIV) {
        if (y == -1 && a == UINT64_C(1) << (bits - 1)) {
            return "the least number is divided by -1";
        }
        *result = (uint64_t)(x / y);
        return NULL;
    }
    *result = opcode == QC_DO_U_DIV ? a / b : a % b;
    const bool is_signed = opcode == QC_DO_S_REM || opcode == QC_DO_S_MOD;
    return is_signed && (x < 0 || y < 0) ? "a remainder has a negative operand" : NULL;
}

static uint64_t extended(const qc_instruction *instruction, uint64_t a, uint64_t b, unsigned bits) {
    const bool high = instruction->number;
    switch (instruction->opcode) {
    case QC_DO_I_ADD_CARRY:
        return high ? ((a + b) & qc_low_bits(bits)) < a : a + b;
    case QC_DO_I_SUB_BORROW:
        return high ? a < b : a - b;
    default:
        return high ? upper_half(a, b, bits, instruction->opcode == QC_DO_S_MUL_EXTENDED) : a * b;
    }
}

static const char *shift(qc_opcode opcode, uint64_t a, uint64_t count, unsigned bits,
                         uint64_t *result) {
    if (count >= bits) {
        return "the shift count is not below the width";
    }
    *result = opcode == QC_DO_SHIFT_LEFT_LOGICAL ? a << count : a >> count;
    if (opcode == QC_DO_SHIFT_RIGHT_ARITHMETIC) {
        *result = extend(*result, bits - (unsigned)count, true);
    }
    return NULL;
}

static const char *bit_field(qc_opcode opcode, const uint64_t *of, uint64_t *result) {
    const uint64_t *field = opcode == QC_DO_BIT_FIELD_INSERT ? of + 2 : of + 1;
    const uint64_t offset = field[0], count = field[1];
    if (offset > 32 || count > 32 - offset) {
        return "the bit field is not inside the word";
    }
    const uint64_t mask = qc_low_bits((unsigned)count) << offset;
    if (opcode == QC_DO_BIT_FIELD_INSERT) {
        *result = (of[0] & ~mask) | (of[1] << offset & mask);
    } else {
        *result =
            extend((of[0] & mask) >> offset, (unsigned)count, opcode == QC_DO_BIT_FIELD_S_EXTRACT);
    }
    return NULL;
}

static const char *component(const qc_instruction *instruction, const uint64_t *of, unsigned bits,
                             uint64_t *result) {
    const qc_opcode opcode = instruction->opcode;
    const qc_opcode larger = opcode == QC_DO_S_CLAMP ? QC_DO_S_MAX : QC_DO_U_MAX;
    const qc_opcode smaller = opcode == QC_DO_S_CLAMP ? QC_DO_S_MIN : QC_DO_U_MIN;
    switch (qc_opcodes[opcode].form) {
    case QC_FORM_INTEGER_1:
    case QC_FORM_LOGIC_1:
        *result = unary(opcode, of[0], bits);
        return NULL;
    case QC_FORM_INTEGER_2:
    case QC_FORM_INTEGER_COMPARISON:
    case QC_FORM_LOGIC_2:
        if (qc_opcode_within(opcode, QC_DO_U_DIV, QC_DO_S_MOD)) {
            return divide(opcode, of[0], of[1], bits, result);
        }
        *result = qc_evaluate_total(opcode, of[0], of[1], bits);
        return NULL;
    case QC_FORM_EXTENDED:
        *result = extended(instruction, of[0], of[1], bits);
        return NULL;
    case QC_FORM_INTEGER_3:
        *result = qc_evaluate_total(larger, of[0], of[1], bits);
        *result = qc_evaluate_total(smaller, *result, of[2], bits);
        return qc_evaluate_total(larger, of[1], of[2], bits) == of[2]
                   ? NULL
                   : "a clamp's bounds are out of order";
    case QC_FORM_SHIFT:
        return shift(opcode, of[0], of[1], bits, result);
    case QC_FORM_FIELD_EXTRACT:
    case QC_FORM_FIELD_INSERT:
        return bit_field(opcode, of, result);
    case QC_FORM_SELECT:
        *result = of[0] ? of[1] : of[2];
        return NULL;
    case QC_FORM_RESIZE:
    case QC_FORM_COPY:
        *result = extend(of[0], bits, opcode == QC_DO_S_CONVERT);
        return NULL;
    case QC_FORM_MATRIX_SCALE:
        if (qc_is_integer(instruction->type)) {
            *result = of[0] * of[1];
            return NULL;
        }
        return qc_evaluate_float(QC_DO_F_MUL, of, bits, bits, result);
    default:
        return qc_evaluate_float(opcode, of, bits, instruction->type.bits, result);
    }
}

void qc_product_sum_add(qc_product_sum *sum, uint64_t a, bool a_is_signed, uint64_t b,
                        bool b_is_signed) {
    const bool a_negative = a_is_signed && a >> 63, b_negative = b_is_signed && b >> 63;
    uint64_t *side = a_negative == b_negative ? &sum->above : &sum->below;
    uint64_t magnitude;
    sum->wrapped += a * b;
    sum->huge |= __builtin_mul_overflow(a_negative ? 0 - a : a, b_negative ? 0 - b : b, &magnitude);
    sum->huge |= __builtin_add_overflow(*side, magnitude, side);
}

const char *qc_product_sum_saturate(const qc_product_sum *sum, uint64_t accumulator, unsigned bits,
                                    bool is_signed, uint64_t *result) {
    const uint64_t mask = qc_low_bits(bits), bias = is_signed ? mask / 2 + 1 : 0;
    /* The products may be added in any order. */
    if (sum->huge || sum->above > mask - bias || sum->below > bias) {
        return "a sum of products can overflow before the saturating add";
    }
    /* With the bias, the order of signed numbers is that of unsigned ones. */
    uint64_t biased = accumulator ^ bias;
    if (sum->above >= sum->below) {
        const uint64_t rise = sum->above - sum->below;
        biased = rise > mask - biased ? mask : biased + rise;
    } else {
        const uint64_t fall = sum->below - sum->above;
        biased = fall > biased ? 0 : biased - fall;
    }
    *result = biased ^ bias;
    return NULL;
}

static const char *dot(const qc_instruction *instruction, qc_value_type type,
                       const uint64_t *const *of, uint64_t *result) {
    const qc_opcode opcode = instruction->opcode;
    const bool a_is_signed = opcode != QC_DO_U_DOT && opcode != QC_DO_U_DOT_ACC_SAT;
    const bool b_is_signed = opcode == QC_DO_S_DOT || opcode == QC_DO_S_DOT_ACC_SAT;
    const bool packed = type.count == 1;
    const unsigned bits = packed ? 8 : type.bits;
    qc_product_sum sum = {0};
    for (unsigned i = 0; i < (packed ? 4u : type.count); i++) {
        const uint64_t a = packed ? of[0][0] >> 8 * i & 255 : of[0][i];
        const uint64_t b = packed ? of[1][0] >> 8 * i & 255 : of[1][i];
        qc_product_sum_add(&sum, extend(a, bits, a_is_signed), a_is_signed,
                           extend(b, bits, b_is_signed), b_is_signed);
    }
    *result = sum.wrapped & qc_low_bits(instruction->type.bits);
    return instruction->operand_count == 2
               ? NULL
               : qc_product_sum_saturate(&sum, of[2][0], instruction->type.bits, a_is_signed,
                                         result);
}

static const char *bitcast(qc_value_type from, const uint64_t *numbers, qc_value_type to,
                           uint32_t width, uint64_t *result) {
    uint8_t bytes[32];
    if (to.matrix) {
        memcpy(result, numbers, width * sizeof *result);
        return NULL;
    }
    for (unsigned i = 0; i < from.count; i++) {
        if (from.kind == QC_SCALAR_FLOAT && qc_real_value(numbers[i], from.bits) == 0) {
            return QC_RULE_SIGN_OF_ZERO;
        }
        qc_number_write(bytes + i * from.bits / 8, from.bits, numbers[i]);
    }
    for (unsigned i = 0; i < to.count; i++) {
        result[i] = qc_number_read(bytes + i * to.bits / 8, to.bits);
        if (to.kind == QC_SCALAR_FLOAT &&
            !qc_real_number(qc_real_value(result[i], to.bits), to.bits, &result[i])) {
            return "the bits are those of a denormal, an infinity or a NaN";
        }
    }
    return NULL;
}

static const char *rearrange(const qc_program *program, const qc_instruction *instruction,
                             const uint64_t *const *of, uint32_t width, uint64_t *result) {
    uint64_t all[4 * QC_PROGRAM_MAX_OPERANDS] = {0};
    uint32_t total = 0;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        for (uint32_t j = 0; j < qc_operand_type(program, instruction, i).count; j++) {
            all[total++] = of[i][j];
        }
    }
    const uint32_t first_count = qc_operand_type(program, instruction, 0).count;
    const bool dynamic = instruction->opcode >= QC_DO_VECTOR_EXTRACT_DYNAMIC;
    const uint64_t chosen = dynamic ? all[total - 1] : instruction->number;
    if (dynamic && chosen >= first_count) {
        return "the component is past the vector's end";
    }
    for (uint32_t i = 0; i < width; i++) {
        switch (instruction->opcode) {
        case QC_DO_COMPOSITE_CONSTRUCT:
            result[i] = all[instruction->type.matrix ? 0 : i];
            break;
        case QC_DO_COMPOSITE_INSERT:
            result[i] = all[i == chosen ? 0 : 1 + i];
            break;
        case QC_DO_VECTOR_INSERT_DYNAMIC:
            result[i] = all[i == chosen ? first_count : i];
            break;
        case QC_DO_VECTOR_SHUFFLE:
            result[i] = all[qc_program_literals(program, instruction)[i]];
            break;
        default:
            result[i] = all[chosen];
        }
    }
    return NULL;
}

const char *qc_evaluate_arithmetic(const qc_machine *machine, uint32_t index, uint32_t local) {
    static const uint64_t absent[4];
    const qc_instruction *instruction = &machine->program->instructions[index];
    const qc_opcode opcode = instruction->opcode;
    const qc_value_type first = qc_operand_type(machine->program, instruction, 0);
    const uint32_t width = machine->slots[index].width;
    uint64_t *result = qc_value_of(machine, index, local);
    const uint64_t *of[QC_PROGRAM_MAX_OPERANDS] = {absent, absent, absent, absent};
    uint32_t steps[QC_PROGRAM_MAX_OPERANDS] = {0}; /* a scalar goes with every component */
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        of[i] = qc_value_of(machine, instruction->operands[i], local);
        steps[i] = machine->slots[instruction->operands[i]].width > 1;
    }
    if (qc_opcode_within(opcode, QC_DO_COMPOSITE_CONSTRUCT, QC_DO_VECTOR_INSERT_DYNAMIC)) {
        return rearrange(machine->program, instruction, of, width, result);
    }
    if (qc_opcode_within(opcode, QC_DO_S_DOT, QC_DO_SU_DOT_ACC_SAT)) {
        return dot(instruction, first, of, result);
    }
    if (qc_opcode_within(opcode, QC_DO_DOT, QC_DO_UNPACK_HALF_2X16)) {
        return qc_evaluate_float_vectors(opcode, first, of[0], of[1], result);
    }
    if (opcode == QC_DO_BITCAST) {
        return bitcast(first, of[0], instruction->type, width, result);
    }
    if (opcode == QC_DO_ANY || opcode == QC_DO_ALL) {
        uint64_t true_count = 0;
        for (unsigned i = 0; i < first.count; i++) {
            true_count += of[0][i];
        }
        *result = opcode == QC_DO_ANY ? true_count > 0 : true_count == first.count;
        return NULL;
    }
    for (uint32_t i = 0; i < width; i++) {
        const uint64_t numbers[] = {of[0][i * steps[0]], of[1][i * steps[1]], of[2][i * steps[2]],
                                    of[3][i * steps[3]]};
        const char *broken = component(instruction, numbers, first.bits, &result[i]);
        if (broken) {
            return broken;
        }
        result[i] &= qc_low_bits(instruction->type.bits);
    }
    return NULL;
}
