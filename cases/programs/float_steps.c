/* Floats that are exact by construction. Each comes with bounds, and a step is taken only if its
 * result fits the significand. */
#include "cases/programs/expressions.h"

#include <math.h>

typedef struct exact_float {
    uint32_t value;
    qc_value_type type;
    double low, high;
    double size; /* a bound on the magnitude that takes no credit for terms that cancel */
    int quantum; /* it is a multiple of 2 to this power */
} exact_float;

static exact_float draw_chain(qc_draft *draft, unsigned bits, unsigned count, int depth);

static int precision(unsigned bits) {
    return bits == 16 ? 11 : 24;
}

static bool fits(unsigned bits, double size, int quantum) {
    return size <= ldexp(1, precision(bits) + quantum) && quantum >= -10 &&
           size <= (bits == 16 ? 0x1p14 : 0x1p70);
}

static int lesser(int a, int b) {
    return a < b ? a : b;
}

static exact_float known(qc_draft *draft, qc_value_type type, double value) {
    exact_float made = {.type = type, .low = value, .high = value, .size = fabs(value)};
    uint64_t number;
    (void)qc_real_number(value, type.bits, &number);
    while (ldexp(value, -made.quantum) != floor(ldexp(value, -made.quantum))) {
        made.quantum--;
    }
    made.value = qc_draft_one_in(draft, 4)
                     ? qc_draft_source(draft, type, (uint64_t[]){number, number, number, number})
                     : qc_draft_constant(draft, type, number);
    return made;
}

static exact_float small_constant(qc_draft *draft, qc_value_type type) {
    static const double values[] = {0,    1,   -1,   0.5, -0.5, 2,   3,
                                    0.25, 127, -128, 128, 255,  256, -3.75};
    return known(draft, type, values[qc_draft_below(draft, sizeof values / sizeof *values)]);
}

/* Into the range of `kept` bits, by a step whose range a compiler has to work out. */
static uint32_t narrowed(qc_draft *draft, uint32_t value, bool is_signed, unsigned kept) {
    const qc_value_type type = qc_draft_type_of(draft, value);
    const uint64_t most = qc_low_bits(kept - is_signed);
    const uint32_t way = type.bits == 32 ? qc_draft_below(draft, 3) : 0;
    if (way == 1 && kept >= 7) {
        const qc_opcode search = qc_draft_opcode(draft, QC_DO_FIND_I_LSB, QC_DO_FIND_U_MSB);
        return qc_draft_unary(draft, is_signed ? search : QC_DO_BIT_COUNT, type, value);
    }
    if (way > 0) {
        const uint32_t offset = qc_draft_word(draft, qc_draft_below(draft, 33 - kept));
        return qc_draft_ternary(draft,
                                is_signed ? QC_DO_BIT_FIELD_S_EXTRACT : QC_DO_BIT_FIELD_U_EXTRACT,
                                value, offset, qc_draft_word(draft, kept));
    }
    if (!is_signed) {
        return qc_draft_with(draft, qc_draft_one_in(draft, 2) ? QC_DO_U_MIN : QC_DO_U_MOD, value,
                             most);
    }
    const uint32_t low = qc_draft_constant(draft, type, ~most);
    return qc_draft_ternary(draft, QC_DO_S_CLAMP, value, low, qc_draft_constant(draft, type, most));
}

/* An integer of which at most `kept` bits in a row can be set, converted. */
static exact_float converted(qc_draft *draft, qc_value_type type, unsigned kept, int depth) {
    const unsigned bits = qc_draft_width(draft);
    uint32_t value = qc_draw_integer(draft, qc_integer_type(bits, type.count), depth);
    bool is_signed = qc_draft_one_in(draft, 2), signed_opcode = is_signed;
    exact_float made = {.type = type};
    if (kept >= bits) {
        kept = bits;
    } else if (qc_draft_one_in(draft, 3)) {
        value = narrowed(draft, value, is_signed, kept);
        signed_opcode |= qc_draft_one_in(draft, 2);
    } else if (qc_draft_one_in(draft, 2)) {
        value = qc_draft_with(draft,
                              is_signed ? QC_DO_SHIFT_RIGHT_ARITHMETIC : QC_DO_SHIFT_RIGHT_LOGICAL,
                              value, bits - kept);
        signed_opcode |= qc_draft_one_in(draft, 2);
    } else {
        /* Not so high that a product of two could overflow. */
        const bool high = type.bits == 32 && (bits < 64 || kept > 8) && qc_draft_one_in(draft, 2);
        made.quantum = high ? (int)(bits - kept) : 0;
        value = qc_draft_with(draft, QC_DO_BITWISE_AND, value, qc_low_bits(kept) << made.quantum);
        is_signed &= made.quantum > 0;
    }
    made.value = qc_draft_unary(draft, signed_opcode ? QC_DO_CONVERT_S_TO_F : QC_DO_CONVERT_U_TO_F,
                                type, value);
    made.size = ldexp(1, (int)kept + made.quantum - is_signed);
    made.low = is_signed ? -made.size : 0;
    made.high = made.size - ldexp(1, made.quantum);
    return made;
}

static exact_float draw_source(qc_draft *draft, qc_value_type type, int depth) {
    const uint32_t way = qc_draft_below(draft, 12);
    if (way == 0 && type.count > 1) {
        exact_float made = draw_chain(draft, type.bits, 1, depth);
        made.value = qc_draft_splat(draft, made.value, type.count);
        made.type = type;
        return made;
    }
    if (way == 1 && type.bits == 32 && type.count == 2) {
        /* Halves from 1 to 2, of either sign. */
        uint32_t word = qc_draw_integer(draft, qc_integer_type(32, 1), depth);
        word = qc_draft_with(draft, QC_DO_BITWISE_AND, word, 0x83ff83ff);
        word = qc_draft_with(draft, QC_DO_BITWISE_OR, word, 0x3c003c00);
        return (exact_float){
            qc_draft_unary(draft, QC_DO_UNPACK_HALF_2X16, type, word), type, -2, 2, 2, -10};
    }
    if (way == 2 && qc_draft_has(draft, qc_type_features(qc_integer_type(type.bits, 1)))) {
        /* A byte put into the significand of a power of two, as dequantizers do. */
        const double base = ldexp(1, precision(type.bits) - 1);
        uint64_t exponent;
        (void)qc_real_number(base, type.bits, &exponent);
        uint32_t word = qc_draw_integer(draft, qc_integer_type(type.bits, type.count), depth);
        word = qc_draft_with(draft, QC_DO_BITWISE_AND, word, 255);
        word = qc_draft_with(draft, QC_DO_BITWISE_OR, word, exponent);
        word = qc_draft_unary(draft, QC_DO_BITCAST, type, word);
        return (exact_float){
            qc_draft_with(draft, QC_DO_F_SUB, word, exponent), type, 0, 255, 2 * base, 0};
    }
    const unsigned kept[] = {4, 8, 8, type.bits == 16 ? 8 : 16, (unsigned)precision(type.bits)};
    return converted(draft, type, kept[qc_draft_below(draft, 5)], depth);
}

static exact_float other_operand(qc_draft *draft, qc_value_type type) {
    return qc_draft_one_in(draft, 3) ? converted(draft, type, type.bits == 16 ? 3 : 8, 0)
                                     : small_constant(draft, type);
}

static exact_float sum(exact_float a, exact_float b, bool subtract) {
    a.low += subtract ? -b.high : b.low;
    a.high += subtract ? -b.low : b.high;
    a.size += b.size;
    a.quantum = lesser(a.quantum, b.quantum);
    return a;
}

static exact_float product(exact_float a, exact_float b) {
    const double ends[] = {a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high};
    a.low = fmin(fmin(ends[0], ends[1]), fmin(ends[2], ends[3]));
    a.high = fmax(fmax(ends[0], ends[1]), fmax(ends[2], ends[3]));
    a.size *= b.size;
    a.quantum += b.quantum;
    return a;
}

/* Adds half a quantum, after which it is neither zero nor, if it had a fraction, a tie. */
static bool offset_by_half(qc_draft *draft, exact_float *x) {
    const int quantum = x->quantum - 1;
    if (!fits(x->type.bits, x->size + ldexp(1, quantum), quantum)) {
        return false;
    }
    exact_float half = known(draft, x->type, ldexp(1, quantum));
    half.quantum = quantum;
    *x = sum(*x, half, false);
    x->value = qc_draft_binary(draft, QC_DO_F_ADD, x->value, half.value);
    return true;
}

/* The bounds must be exact in its type. */
static exact_float clamp(qc_draft *draft, exact_float x, double low, double high) {
    const exact_float least = known(draft, x.type, low);
    const exact_float most = known(draft, x.type, high);
    x.value = qc_draft_one_in(draft, 2)
                  ? qc_draft_ternary(draft, QC_DO_F_CLAMP, x.value, least.value, most.value)
                  : qc_draft_binary(draft, QC_DO_F_MIN,
                                    qc_draft_binary(draft, QC_DO_F_MAX, x.value, least.value),
                                    most.value);
    x.low = fmin(fmax(x.low, low), high);
    x.high = fmin(fmax(x.high, low), high);
    x.size = fmax(fabs(x.low), fabs(x.high));
    x.quantum = lesser(x.quantum, lesser(least.quantum, most.quantum));
    return x;
}

static exact_float unary_step(qc_draft *draft, qc_opcode opcode, exact_float x) {
    if (opcode == QC_DO_ROUND && x.quantum < 0 && !offset_by_half(draft, &x)) {
        return x;
    }
    exact_float made = x;
    if (opcode == QC_DO_F_NEGATE) {
        made.low = -x.high;
        made.high = -x.low;
    } else if (opcode == QC_DO_F_ABS) {
        made.low = 0;
        made.high = fmax(-x.low, x.high);
    } else if (opcode == QC_DO_F_SIGN || opcode == QC_DO_FRACT) {
        made.low = opcode == QC_DO_F_SIGN ? -1 : 0;
        made.high = 1;
        made.size = opcode == QC_DO_F_SIGN ? 1 : fmax(1, x.size);
        made.quantum = opcode == QC_DO_F_SIGN ? 0 : lesser(x.quantum, 0);
    } else if (opcode == QC_DO_QUANTIZE_TO_F16) {
        if (x.type.bits != 32 || !fits(16, x.size, x.quantum)) {
            return x;
        }
    } else {
        made.low = floor(x.low);
        made.high = ceil(x.high);
        made.size = ceil(x.size);
        made.quantum = x.quantum > 0 ? x.quantum : 0;
    }
    made.value = qc_draft_unary(draft, opcode, x.type, x.value);
    return made;
}

static exact_float scale(qc_draft *draft, qc_opcode opcode, exact_float x) {
    const int exponent = (int)qc_draft_below(draft, 8) - 5;
    const double factor = ldexp(1, exponent);
    exact_float made = product(x, (exact_float){0, x.type, factor, factor, factor, exponent});
    if (!fits(x.type.bits, made.size, made.quantum)) {
        return x;
    }
    const uint64_t word = (uint32_t)exponent;
    const bool by_scalar = opcode == QC_DO_VECTOR_TIMES_SCALAR && x.type.count > 1;
    const uint32_t by =
        opcode == QC_DO_LDEXP
            ? qc_draft_source(draft, qc_integer_type(32, x.type.count),
                              (uint64_t[]){word, word, word, word})
            : known(draft, qc_with_count(x.type, by_scalar ? 1 : x.type.count), factor).value;
    made.value = qc_draft_binary(draft, opcode == QC_DO_LDEXP || by_scalar ? opcode : QC_DO_F_MUL,
                                 x.value, by);
    return made;
}

static exact_float binary_step(qc_draft *draft, qc_opcode opcode, exact_float x) {
    const exact_float y = other_operand(draft, x.type);
    exact_float made = opcode == QC_DO_F_MUL || opcode == QC_DO_FMA
                           ? product(x, y)
                           : sum(x, y, opcode == QC_DO_F_SUB);
    if (opcode == QC_DO_F_MIN || opcode == QC_DO_F_MAX) {
        made.low = opcode == QC_DO_F_MIN ? fmin(x.low, y.low) : fmax(x.low, y.low);
        made.high = opcode == QC_DO_F_MIN ? fmin(x.high, y.high) : fmax(x.high, y.high);
        made.size = fmax(x.size, y.size);
    }
    const exact_float z = opcode == QC_DO_FMA ? other_operand(draft, x.type) : y;
    made = opcode == QC_DO_FMA ? sum(made, z, false) : made;
    if (!fits(x.type.bits, made.size, made.quantum)) {
        return x;
    }
    made.value = opcode == QC_DO_FMA ? qc_draft_ternary(draft, opcode, x.value, y.value, z.value)
                                     : qc_draft_binary(draft, opcode, x.value, y.value);
    return made;
}

static exact_float in_subgroup(qc_draft *draft, exact_float x) {
    const uint32_t size = draft->program.header.subgroup_size;
    const qc_opcode opcode = qc_draft_opcode(draft, QC_DO_GROUP_F_ADD, QC_DO_GROUP_F_MAX);
    exact_float made = x;
    if (opcode == QC_DO_GROUP_F_ADD) {
        made = product(x, (exact_float){0, x.type, 0, size, size, 0});
    }
    if (!draft->converged || draft->leaves != QC_LEAVES_ANY || x.quantum < 0 ||
        !fits(x.type.bits, made.size, 0) ||
        !qc_draft_has(draft, QC_NEEDS(SUBGROUP_ARITHMETIC) |
                                 (x.type.bits == 16 ? QC_NEEDS(SUBGROUP_TYPES) : 0))) {
        return x;
    }
    made.value = qc_draft_unary(draft, opcode, x.type, x.value);
    draft->program.instructions[made.value].modifiers =
        qc_draft_one_in(draft, 2) ? QC_MODIFIER(INCLUSIVE) : 0;
    return made;
}

static exact_float step(qc_draft *draft, exact_float x) {
    if (draft->program.header.subgroup_size && qc_draft_one_in(draft, 4)) {
        return in_subgroup(draft, x);
    }
    const qc_opcode opcode = qc_draft_one_in(draft, 4)
                                 ? QC_DO_LDEXP + qc_draft_below(draft, 3)
                                 : qc_draft_opcode(draft, QC_DO_F_NEGATE, QC_DO_FMA);
    if (opcode <= QC_DO_QUANTIZE_TO_F16) {
        return unary_step(draft, opcode, x);
    }
    if (opcode == QC_DO_F_CLAMP) {
        static const double bounds[][2] = {{0, 1}, {-1, 1}, {-128, 127}, {0, 255}, {0, 6}};
        const double *pair = bounds[qc_draft_below(draft, 5)];
        return clamp(draft, x, pair[0], pair[1]);
    }
    return opcode >= QC_DO_LDEXP ? scale(draft, opcode, x) : binary_step(draft, opcode, x);
}

static unsigned draw_width(qc_draft *draft) {
    return qc_draft_has(draft, QC_NEEDS(FLOAT16)) && qc_draft_one_in(draft, 2) ? 16 : 32;
}

static exact_float draw_chain(qc_draft *draft, unsigned bits, unsigned count, int depth) {
    const qc_value_type type = qc_vector_type(QC_SCALAR_FLOAT, bits, count);
    const uint32_t way = qc_draft_below(draft, 10);
    exact_float x;
    if (way == 0 && count == 1) {
        const qc_value_type vector = qc_with_count(type, 2 + qc_draft_below(draft, 3));
        const exact_float a = converted(draft, vector, bits == 16 ? 4 : 8, depth);
        const exact_float b = converted(draft, vector, bits == 16 ? 4 : 8, 0);
        x = product(product(a, b), (exact_float){0, type, 0, 4, 4, 0});
        x.type = type;
        x.value = qc_draft_add(
            draft,
            (qc_instruction){.opcode = QC_DO_DOT, .type = type, QC_OPERANDS(a.value, b.value)},
            NULL);
    } else if (way < 3 && qc_draft_has(draft, QC_NEEDS(FLOAT16))) {
        x = step(draft,
                 converted(draft, qc_vector_type(QC_SCALAR_FLOAT, 48 - bits, count), 8, depth));
        x = fits(16, x.size, x.quantum) ? x : converted(draft, x.type, 8, 0);
        x = fits(16, x.size, x.quantum) ? x : small_constant(draft, x.type);
        x.type = type;
        x.value = qc_draft_unary(draft, QC_DO_F_CONVERT, type, x.value);
    } else {
        x = draw_source(draft, type, depth);
    }
    for (uint32_t steps = qc_draft_below(draft, 4); steps > 0; steps--) {
        x = step(draft, x);
    }
    return x;
}

static exact_float never_zero(qc_draft *draft, exact_float x) {
    if (!offset_by_half(draft, &x)) {
        x = clamp(draft, x, 1, 1024);
    }
    return x;
}

uint32_t qc_draw_float(qc_draft *draft, unsigned bits, unsigned count, int depth) {
    return never_zero(draft, draw_chain(draft, bits, count, depth)).value;
}

/* Odd multiples of 1/32 are far from every tie. */
static uint32_t pack(qc_draft *draft, qc_value_type type, int depth) {
    const qc_opcode opcode = qc_draft_opcode(draft, QC_DO_PACK_SNORM_4X8, QC_DO_PACK_HALF_2X16);
    const qc_value_type floats =
        qc_vector_type(QC_SCALAR_FLOAT, 32, opcode <= QC_DO_PACK_UNORM_4X8 ? 4 : 2);
    exact_float x = converted(draft, floats, 6, depth);
    const double unit = ldexp(1, -x.quantum - 4);
    x.value = qc_draft_binary(draft, QC_DO_F_MUL, x.value, known(draft, floats, unit).value);
    x.value = qc_draft_binary(draft, QC_DO_F_ADD, x.value, known(draft, floats, 0x1p-5).value);
    return qc_draft_unary(draft, opcode, type, x.value);
}

static uint32_t to_integer(qc_draft *draft, exact_float x, qc_value_type type) {
    const bool is_signed = qc_draft_one_in(draft, 2);
    const double end = ldexp(1, type.bits - is_signed), low = is_signed ? -end : 0;
    if (!is_signed && x.low < 0 && x.size < end && qc_draft_one_in(draft, 2)) {
        x = unary_step(draft, QC_DO_F_ABS, x);
    }
    if (x.low < low || x.high >= end) {
        const bool exact = fits(x.type.bits, end, 0);
        const double limit = x.type.bits == 16 ? 0x1p14 : end / 2;
        x = clamp(draft, x, exact ? low : fmax(low, -limit), exact ? end - 1 : limit);
    }
    return qc_draft_unary(draft, is_signed ? QC_DO_CONVERT_F_TO_S : QC_DO_CONVERT_F_TO_U, type,
                          x.value);
}

uint32_t qc_draw_through_floats(qc_draft *draft, qc_value_type type, int depth) {
    if (type.bits == 32 && type.count == 1 && qc_draft_one_in(draft, 8)) {
        return pack(draft, type, depth);
    }
    const unsigned bits = draw_width(draft), total = type.bits * type.count;
    if (total % bits == 0 && total / bits <= 4 &&
        qc_draft_one_in(draft, draft->profile->corners ? 2 : 6)) {
        return qc_draft_unary(draft, QC_DO_BITCAST, type,
                              qc_draw_float(draft, bits, total / bits, depth));
    }
    const exact_float x = draw_chain(draft, bits, type.count, depth);
    if (type.kind != QC_SCALAR_BOOL) {
        return to_integer(draft, x, type);
    }
    const exact_float y = other_operand(draft, x.type);
    return qc_draft_binary(
        draft, qc_draft_opcode(draft, QC_DO_F_ORD_EQUAL, QC_DO_F_ORD_GREATER_THAN_EQUAL), x.value,
        y.value);
}
