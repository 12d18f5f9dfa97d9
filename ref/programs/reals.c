/* Float instructions, which have one answer only where they are exact. A double holds any product
 * of two operands. */
#include "ref/programs/machine.h"

#include <math.h>

#define INEXACT "the float result is not exact, or is a denormal or too large"
#define TIE "the value is too near halfway between two integers"

static const char *store(double value, unsigned bits, uint64_t *result) {
    return qc_real_number(value, bits, result) ? NULL : INEXACT;
}

/* NaN where even a double would round. */
static double exact_sum(double a, double b) {
    const double sum = a + b;
    return sum - a == b && sum - b == a ? sum : NAN;
}

static double round_to_even(double value) {
    const double below = floor(value), fraction = value - below;
    return below + (fraction > 0.5 || (fraction == 0.5 && fmod(below, 2) != 0));
}

static const char *from_integer(uint64_t number, unsigned bits, bool is_signed,
                                unsigned result_bits, uint64_t *result) {
    const bool negative = is_signed && qc_signed_value(number, bits) < 0;
    const uint64_t magnitude = negative ? (0 - number) & qc_low_bits(bits) : number;
    if (magnitude && magnitude >> __builtin_ctzll(magnitude) >> 24) {
        return INEXACT;
    }
    return store(negative ? -(double)magnitude : (double)magnitude, result_bits, result);
}

static const char *to_integer(double value, unsigned bits, bool is_signed, uint64_t *result) {
    const double end = ldexp(1, (int)bits - is_signed);
    if (value >= end || value < (is_signed ? -end : 0)) {
        return "the float is outside the integer's range";
    }
    *result = is_signed ? (uint64_t)(int64_t)value : (uint64_t)value;
    return NULL;
}

static double real_result(qc_opcode opcode, double a, double b, double c) {
    switch (opcode) {
    case QC_DO_F_NEGATE:
        return -a;
    case QC_DO_F_ABS:
        return fabs(a);
    case QC_DO_F_SIGN:
        return (a > 0) - (a < 0);
    case QC_DO_FLOOR:
        return floor(a);
    case QC_DO_CEIL:
        return ceil(a);
    case QC_DO_TRUNC:
        return trunc(a);
    case QC_DO_ROUND_EVEN:
    case QC_DO_ROUND:
        return round_to_even(a);
    case QC_DO_FRACT:
        return exact_sum(a, -floor(a));
    case QC_DO_F_ADD:
        return exact_sum(a, b);
    case QC_DO_F_SUB:
        return exact_sum(a, -b);
    case QC_DO_F_MUL:
    case QC_DO_VECTOR_TIMES_SCALAR:
        return a * b;
    case QC_DO_F_MIN:
        return fmin(a, b);
    case QC_DO_F_MAX:
        return fmax(a, b);
    case QC_DO_F_CLAMP:
        return fmin(fmax(a, b), c);
    case QC_DO_FMA:
        return exact_sum(a * b, c);
    default:
        return a;
    }
}

const char *qc_evaluate_float(qc_opcode opcode, const uint64_t *operands, unsigned bits,
                              unsigned result_bits, uint64_t *result) {
    if (opcode == QC_DO_CONVERT_S_TO_F || opcode == QC_DO_CONVERT_U_TO_F) {
        return from_integer(operands[0], bits, opcode == QC_DO_CONVERT_S_TO_F, result_bits, result);
    }
    const double a = qc_real_value(operands[0], bits), b = qc_real_value(operands[1], bits);
    const double c = qc_real_value(operands[2], bits);
    const int64_t exponent = qc_signed_value(operands[1], 32);
    switch (opcode) {
    case QC_DO_CONVERT_F_TO_S:
    case QC_DO_CONVERT_F_TO_U:
        return to_integer(a, result_bits, opcode == QC_DO_CONVERT_F_TO_S, result);
    case QC_DO_F_ORD_EQUAL:
    case QC_DO_F_UNORD_NOT_EQUAL:
        *result = (a == b) == (opcode == QC_DO_F_ORD_EQUAL);
        return NULL;
    case QC_DO_F_ORD_LESS_THAN:
    case QC_DO_F_ORD_GREATER_THAN_EQUAL:
        *result = (a < b) == (opcode == QC_DO_F_ORD_LESS_THAN);
        return NULL;
    case QC_DO_LDEXP:
        /* Within these limits the power of two is itself a normal number in either width. */
        return exponent < -14 || exponent > 14 ? "the exponent is outside -14 to 14"
                                               : store(ldexp(a, (int)exponent), bits, result);
    default:
        break;
    }
    if (opcode == QC_DO_ROUND && a - floor(a) == 0.5) {
        return TIE;
    }
    if (opcode == QC_DO_F_CLAMP && b > c) {
        return "a clamp's bounds are out of order";
    }
    if ((opcode == QC_DO_QUANTIZE_TO_F16 && store(a, 16, result)) ||
        (opcode == QC_DO_FMA && store(a * b, bits, result))) {
        return INEXACT;
    }
    return store(real_result(opcode, a, b, c), result_bits, result);
}

/* The products may be added in any order, so the sum of every subset must be exact. */
static const char *float_dot(qc_value_type type, const uint64_t *a, const uint64_t *b,
                             uint64_t *result) {
    const char *broken = NULL;
    for (unsigned subset = 1; !broken && subset < 1u << type.count; subset++) {
        double sum = 0;
        for (unsigned i = 0; i < type.count; i++) {
            if (subset >> i & 1) {
                sum =
                    exact_sum(sum, qc_real_value(a[i], type.bits) * qc_real_value(b[i], type.bits));
            }
        }
        broken = store(sum, type.bits, result);
    }
    return broken;
}

static const char *pack_one(qc_opcode opcode, double value, unsigned bits, uint64_t *field) {
    if (opcode == QC_DO_PACK_HALF_2X16) {
        return value == 0 ? QC_RULE_SIGN_OF_ZERO : store(value, 16, field);
    }
    const bool is_signed = opcode == QC_DO_PACK_SNORM_4X8 || opcode == QC_DO_PACK_SNORM_2X16;
    const double scaled = fmin(fmax(value, -is_signed), 1) * (double)qc_low_bits(bits - is_signed);
    *field = (uint64_t)(int64_t)round(scaled) & qc_low_bits(bits);
    return fabs(scaled - floor(scaled) - 0.5) < 0x1p-6 ? TIE : NULL;
}

const char *qc_evaluate_float_vectors(qc_opcode opcode, qc_value_type type, const uint64_t *a,
                                      const uint64_t *b, uint64_t *result) {
    if (opcode == QC_DO_DOT) {
        return float_dot(type, a, b, result);
    }
    if (opcode == QC_DO_UNPACK_HALF_2X16) {
        const char *low = store(qc_real_value(*a & 0xffff, 16), 32, &result[0]);
        return low ? low : store(qc_real_value(*a >> 16, 16), 32, &result[1]);
    }
    const unsigned bits = type.count == 4 ? 8 : 16;
    const char *broken = NULL;
    *result = 0;
    for (unsigned i = 0; !broken && i < type.count; i++) {
        uint64_t field = 0;
        broken = pack_one(opcode, qc_real_value(a[i], 32), bits, &field);
        *result |= field << bits * i;
    }
    return broken;
}
