/* Whole idioms of quantized kernels, with random parts. Compilers match these as patterns. */
#include "cases/programs/expressions.h"

#include "util/memory.h"

typedef uint32_t idiom(qc_draft *draft, uint32_t x, qc_value_type type, int depth);

static qc_opcode right_shift(bool is_signed) {
    return is_signed ? QC_DO_SHIFT_RIGHT_ARITHMETIC : QC_DO_SHIFT_RIGHT_LOGICAL;
}

static uint32_t as_number(qc_draft *draft, uint32_t condition, qc_value_type type, uint64_t yes) {
    const uint32_t first = qc_draft_constant(draft, type, yes);
    return qc_draft_ternary(draft, QC_DO_SELECT, condition, first,
                            qc_draft_constant(draft, type, 0));
}

/* A division by a power of two that rounds ties upward, or away from zero. */
static uint32_t rounding_shift(qc_draft *draft, uint32_t x, qc_value_type type, int depth) {
    (void)depth;
    const uint32_t count = qc_draft_bounded_leaf(draft, type, 1, type.bits - 1u);
    const uint32_t one = qc_draft_constant(draft, type, 1);
    const uint32_t power = qc_draft_binary(draft, QC_DO_SHIFT_LEFT_LOGICAL, one, count);
    if (qc_draft_one_in(draft, 2)) {
        const uint32_t half = qc_draft_with(draft, QC_DO_SHIFT_RIGHT_LOGICAL, power, 1);
        const uint32_t sum = qc_draft_binary(draft, QC_DO_I_ADD, x, half);
        return qc_draft_binary(draft, right_shift(!qc_draft_one_in(draft, 4)), sum, count);
    }
    const uint32_t mask = qc_draft_binary(draft, QC_DO_I_SUB, power, one);
    const uint32_t remainder = qc_draft_binary(draft, QC_DO_BITWISE_AND, x, mask);
    const uint32_t negative =
        as_number(draft, qc_draft_with(draft, QC_DO_S_LESS_THAN, x, 0), type, 1);
    const uint32_t threshold = qc_draft_binary(
        draft, QC_DO_I_ADD, qc_draft_with(draft, QC_DO_SHIFT_RIGHT_ARITHMETIC, mask, 1), negative);
    const uint32_t up = as_number(
        draft, qc_draft_binary(draft, QC_DO_S_GREATER_THAN, remainder, threshold), type, 1);
    return qc_draft_binary(draft, QC_DO_I_ADD,
                           qc_draft_binary(draft, QC_DO_SHIFT_RIGHT_ARITHMETIC, x, count), up);
}

/* A fixed-point multiplier with one rounding, or with a second one after it. */
static uint32_t fixed_point(qc_draft *draft, uint32_t x, qc_value_type type, int depth) {
    const uint64_t most = qc_low_bits(type.bits - 1u);
    const uint32_t factor = qc_draft_bounded_leaf(draft, type, most / 2 + 1, most);
    const unsigned wide = 2u * type.bits;
    uint32_t result;
    if (wide <= 64 && qc_draft_has(draft, qc_type_features(qc_integer_type(wide, 1)))) {
        const qc_opcode widen = qc_draft_one_in(draft, 4) ? QC_DO_U_CONVERT : QC_DO_S_CONVERT;
        const uint32_t a = qc_draft_resize(draft, widen, x, wide);
        const unsigned count = type.bits - 1u + qc_draft_below(draft, 3);
        result =
            qc_draft_binary(draft, QC_DO_I_MUL, a, qc_draft_resize(draft, widen, factor, wide));
        if (!qc_draft_one_in(draft, 4)) {
            result = qc_draft_with(draft, QC_DO_I_ADD, result, UINT64_C(1) << (count - 1));
        }
        result = qc_draft_with(draft, right_shift(!qc_draft_one_in(draft, 4)), result, count);
        result = qc_draft_resize(draft, widen, result, type.bits);
    } else {
        const uint32_t low = qc_draft_binary(draft, QC_DO_S_MUL_EXTENDED, x, factor);
        const uint32_t high = qc_draft_binary(draft, QC_DO_S_MUL_EXTENDED, x, factor);
        draft->program.instructions[high].number = 1;
        result =
            qc_draft_binary(draft, QC_DO_I_ADD, high,
                            qc_draft_with(draft, QC_DO_SHIFT_RIGHT_LOGICAL, low, type.bits - 1u));
    }
    return qc_draft_one_in(draft, 2) ? result : rounding_shift(draft, result, type, depth);
}

/* A field of `bits` bits at `offset`, in one of the ways that people write it. */
static uint32_t unpack(qc_draft *draft, uint32_t x, unsigned offset, unsigned bits, bool is_signed,
                       uint32_t way) {
    const qc_value_type type = qc_draft_type_of(draft, x);
    if (way == 0 && type.bits == 32) {
        const uint32_t from = qc_draft_word(draft, offset);
        return qc_draft_ternary(draft,
                                is_signed ? QC_DO_BIT_FIELD_S_EXTRACT : QC_DO_BIT_FIELD_U_EXTRACT,
                                x, from, qc_draft_word(draft, bits));
    }
    if (way == 1) {
        x = qc_draft_with(draft, QC_DO_SHIFT_LEFT_LOGICAL, x, type.bits - offset - bits);
        return qc_draft_with(draft, right_shift(is_signed), x, type.bits - bits);
    }
    x = offset ? qc_draft_with(draft, right_shift(qc_draft_one_in(draft, 2)), x, offset) : x;
    if (way == 2 && bits >= 8 && qc_draft_has(draft, qc_type_features(qc_integer_type(bits, 1)))) {
        const qc_opcode convert = is_signed ? QC_DO_S_CONVERT : QC_DO_U_CONVERT;
        return qc_draft_resize(draft, convert, qc_draft_resize(draft, convert, x, bits), type.bits);
    }
    x = qc_draft_with(draft, QC_DO_BITWISE_AND, x, qc_low_bits(bits));
    if (is_signed) {
        x = qc_draft_with(draft, QC_DO_BITWISE_XOR, x, UINT64_C(1) << (bits - 1));
        x = qc_draft_with(draft, QC_DO_I_SUB, x, UINT64_C(1) << (bits - 1));
    }
    return x;
}

/* 4 bits or more, and at most half of the type. */
static unsigned part_width(qc_draft *draft, qc_value_type type) {
    return 4u << qc_draft_below(draft, (uint32_t)__builtin_ctz(type.bits) - 2);
}

static uint32_t one_part(qc_draft *draft, uint32_t x, qc_value_type type, int depth) {
    (void)depth;
    const unsigned bits = part_width(draft, type);
    const unsigned offset = bits * qc_draft_below(draft, type.bits / bits);
    const uint32_t way = qc_draft_below(draft, 8);
    return unpack(draft, x, offset, bits, way / 4, way % 4);
}

/* Products of parts, less a zero point: a dot product by hand. */
static uint32_t products(qc_draft *draft, uint32_t x, qc_value_type type, int depth) {
    const uint32_t y = qc_draw_integer(draft, type, depth / 2);
    const unsigned bits = type.bits >= 16 ? type.bits / 4u : 4;
    const uint32_t way = qc_draft_below(draft, 16);
    const uint32_t zero_point = qc_draft_one_in(draft, 3)
                                    ? qc_draft_bounded_leaf(draft, type, 0, qc_low_bits(bits))
                                    : QC_NO_VALUE;
    const unsigned end = qc_draft_one_in(draft, 3) ? bits : type.bits;
    uint32_t sum = qc_draw_integer(draft, type, 0);
    for (unsigned offset = 0; offset < end; offset += bits) {
        uint32_t a = unpack(draft, x, offset, bits, way & 4, way % 4);
        a = zero_point == QC_NO_VALUE ? a : qc_draft_binary(draft, QC_DO_I_SUB, a, zero_point);
        const uint32_t b = unpack(draft, y, offset, bits, way & 8, way % 4);
        sum = qc_draft_binary(draft, QC_DO_I_ADD, sum, qc_draft_binary(draft, QC_DO_I_MUL, a, b));
    }
    return sum;
}

/* To the range of a narrower type, signed or not. */
static uint32_t saturate(qc_draft *draft, uint32_t x, unsigned bits, uint32_t way) {
    const qc_value_type type = qc_draft_type_of(draft, x);
    const uint64_t most = qc_low_bits(way & 1 ? bits : bits - 1), least = way & 1 ? 0 : ~most;
    switch (way / 2) {
    case 0:
        return qc_draft_with(draft, QC_DO_S_MIN, qc_draft_with(draft, QC_DO_S_MAX, x, least), most);
    case 1:
        return qc_draft_with(draft, QC_DO_S_MAX, qc_draft_with(draft, QC_DO_S_MIN, x, most), least);
    case 2:
        return qc_draft_with(draft, QC_DO_U_MIN, x, most);
    default: {
        const uint32_t low = qc_draft_constant(draft, type, least);
        return qc_draft_ternary(draft, QC_DO_S_CLAMP, x, low, qc_draft_constant(draft, type, most));
    }
    }
}

static uint32_t saturating_pack(qc_draft *draft, uint32_t x, qc_value_type type, int depth) {
    const unsigned bits = type.bits / (type.bits > 8 && qc_draft_one_in(draft, 2) ? 4u : 2u);
    const uint32_t way = qc_draft_below(draft, 10);
    qc_instruction vector = {.opcode = QC_DO_COMPOSITE_CONSTRUCT,
                             .type = qc_integer_type(bits, type.bits / bits)};
    const bool by_vector = type.count == 1 && bits >= 8 &&
                           qc_draft_has(draft, qc_type_features(vector.type)) &&
                           qc_draft_one_in(draft, 2);
    uint32_t packed = QC_NO_VALUE;
    for (unsigned offset = 0; offset < type.bits; offset += bits) {
        uint32_t part = offset ? qc_draw_integer(draft, type, depth / 2) : x;
        part = way < 8 ? saturate(draft, part, bits, way) : part;
        if (by_vector) {
            vector.operands[vector.operand_count++] =
                qc_draft_resize(draft, QC_DO_S_CONVERT, part, bits);
            continue;
        }
        part = qc_draft_with(draft, QC_DO_BITWISE_AND, part, qc_low_bits(bits));
        packed = offset
                     ? qc_draft_binary(draft, QC_DO_BITWISE_OR, packed,
                                       qc_draft_with(draft, QC_DO_SHIFT_LEFT_LOGICAL, part, offset))
                     : part;
    }
    return by_vector ? qc_draft_unary(draft, QC_DO_BITCAST, type, qc_draft_add(draft, vector, NULL))
                     : packed;
}

/* Arithmetic in a wider type, and back: saturating sums, averages and high products. */
static uint32_t widened(qc_draft *draft, uint32_t x, qc_value_type type, int depth) {
    static const qc_opcode steps[] = {QC_DO_I_ADD, QC_DO_I_SUB, QC_DO_I_MUL};
    const unsigned wide = qc_draft_width(draft);
    if (wide <= type.bits) {
        const unsigned bits = part_width(draft, type);
        return saturate(draft, x, bits, qc_draft_below(draft, 8));
    }
    const uint32_t way = qc_draft_below(draft, 16);
    const qc_opcode convert = way & 1 ? QC_DO_U_CONVERT : QC_DO_S_CONVERT;
    const uint32_t a = qc_draft_resize(draft, convert, x, wide);
    const uint32_t b =
        qc_draft_resize(draft, convert, qc_draw_integer(draft, type, depth / 2), wide);
    uint32_t result = qc_draft_binary(draft, steps[qc_draft_below(draft, 3)], a, b);
    if (way < 8) {
        result = saturate(draft, result, type.bits, way);
    } else {
        result = way & 2 ? qc_draft_with(draft, QC_DO_I_ADD, result, 1) : result;
        result = qc_draft_with(draft, right_shift(!(way & 1)), result, way & 4 ? 1 : type.bits);
    }
    return qc_draft_resize(draft, convert, result, type.bits);
}

/* A comparison that chooses among its own operands, or what is made of them. */
static uint32_t compare_and_choose(qc_draft *draft, uint32_t x, qc_value_type type, int depth) {
    const uint32_t y = qc_draft_one_in(draft, 3) ? qc_draft_constant(draft, type, 0)
                                                 : qc_draw_integer(draft, type, depth / 2);
    const qc_opcode comparison = qc_draft_opcode(draft, QC_DO_I_EQUAL, QC_DO_U_GREATER_THAN_EQUAL);
    const uint32_t way = qc_draft_below(draft, 6);
    const uint32_t left = way == 0 ? qc_draft_binary(draft, QC_DO_I_ADD, x, y) : x;
    const uint32_t condition = qc_draft_binary(draft, comparison, left, y);
    if (way == 1) {
        const uint32_t flag =
            as_number(draft, condition, type, qc_draft_one_in(draft, 2) ? 1 : UINT64_MAX);
        return qc_draw_update(draft, flag, 0);
    }
    const uint32_t yes = way == 2 || way == 3 ? qc_draft_binary(draft, QC_DO_I_SUB, x, y) : left;
    uint32_t no = y;
    if (way == 0 || way == 2) {
        no = qc_draft_constant(draft, type, way ? 0 : UINT64_MAX);
    } else if (way < 5) {
        no = qc_draft_binary(draft, QC_DO_I_SUB, y, x);
    }
    return qc_draft_one_in(draft, 2) ? qc_draft_ternary(draft, QC_DO_SELECT, condition, yes, no)
                                     : qc_draft_ternary(draft, QC_DO_SELECT, condition, no, yes);
}

/* Two shifts of one value, joined or in a row: rotations, funnels and masks. */
static uint32_t two_shifts(qc_draft *draft, uint32_t x, qc_value_type type, int depth) {
    const uint32_t count = qc_draft_bounded_leaf(draft, type, 1, type.bits - 1u);
    const qc_opcode first = QC_DO_SHIFT_LEFT_LOGICAL + qc_draft_below(draft, 3);
    const qc_opcode second = QC_DO_SHIFT_LEFT_LOGICAL + qc_draft_below(draft, 3);
    const uint32_t shifted = qc_draft_binary(draft, first, x, count);
    if (qc_draft_one_in(draft, 2)) {
        return qc_draft_binary(
            draft, second, shifted,
            qc_draft_one_in(draft, 2) ? count : qc_draw_below(draft, type, type.bits, 0));
    }
    const uint32_t rest =
        qc_draft_binary(draft, QC_DO_I_SUB, qc_draft_constant(draft, type, type.bits), count);
    const uint32_t y = qc_draft_one_in(draft, 3) ? qc_draw_integer(draft, type, depth / 2) : x;
    return qc_draft_binary(draft, QC_DO_BITWISE_OR, shifted,
                           qc_draft_binary(draft, second, y, rest));
}

/* Bits of one value under a mask, and of another outside it. */
static uint32_t blend(qc_draft *draft, uint32_t x, qc_value_type type, int depth) {
    const uint32_t mask = qc_draw_integer(draft, type, 0);
    const uint32_t inverse = qc_draft_unary(draft, QC_DO_NOT, type, mask);
    const uint32_t a = qc_draft_binary(draft, QC_DO_BITWISE_AND, x, mask);
    const uint32_t b =
        qc_draft_binary(draft, QC_DO_BITWISE_AND, qc_draw_integer(draft, type, depth / 2), inverse);
    return qc_draft_binary(draft, qc_draft_one_in(draft, 3) ? QC_DO_I_ADD : QC_DO_BITWISE_OR, a, b);
}

uint32_t qc_draw_idiom(qc_draft *draft, qc_value_type type, int depth) {
    static idiom *const idioms[] = {
        rounding_shift,  fixed_point, one_part,           one_part,   products,
        saturating_pack, widened,     compare_and_choose, two_shifts, blend};
    const uint32_t x = qc_draw_integer(draft, type, depth);
    return idioms[qc_draft_below(draft, QC_COUNT(idioms))](draft, x, type, depth);
}
