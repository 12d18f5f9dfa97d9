#include "programs/types.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

bool qc_value_type_is_valid(qc_value_type type) {
    if (type.count < 1 || type.count > (type.matrix ? 1 : 4) || type.matrix > QC_MATRIX_C) {
        return false;
    }
    if (type.kind == QC_SCALAR_BOOL) {
        return type.bits == 1 && !type.matrix;
    }
    if (type.bits == 16 || type.bits == 32) {
        return qc_is_integer(type) || type.kind == QC_SCALAR_FLOAT;
    }
    return qc_is_integer(type) && (type.bits == 8 || type.bits == 64);
}

void qc_value_type_print(qc_value_type type, char text[QC_VALUE_TYPE_CAPACITY]) {
    static const char *const uses[] = {"", "a", "b", "c"};
    static const char *const counts[] = {"", "", "x2", "x3", "x4"};
    const char *suffix = type.matrix ? uses[type.matrix] : counts[type.count];
    if (type.kind == QC_SCALAR_BOOL) {
        (void)snprintf(text, QC_VALUE_TYPE_CAPACITY, "bool%s", suffix);
    } else {
        (void)snprintf(text, QC_VALUE_TYPE_CAPACITY, "%c%u%s", "??iuf"[type.kind], type.bits,
                       suffix);
    }
}

bool qc_value_type_parse(const char *text, qc_value_type *type) {
    *type = qc_vector_type(QC_SCALAR_BOOL, 1, 1);
    if (strncmp(text, "bool", 4) == 0) {
        text += 4;
    } else if (*text == 'i' || *text == 'u' || *text == 'f') {
        const qc_scalar_kind integer = *text == 'i' ? QC_SCALAR_SIGNED : QC_SCALAR_UNSIGNED;
        *type = qc_vector_type(*text == 'f' ? QC_SCALAR_FLOAT : integer, 0, 1);
        text++;
        for (int digits = 0; digits < 2 && *text >= '1' && *text <= '9'; digits++) {
            type->bits = (uint8_t)(type->bits * 10 + *text++ - '0');
        }
    } else {
        return false;
    }
    if (*text >= 'a' && *text <= 'c') {
        type->matrix = (uint8_t)(QC_MATRIX_A + *text++ - 'a');
    } else if (text[0] == 'x' && text[1] >= '2' && text[1] <= '4') {
        type->count = (uint8_t)(text[1] - '0');
        text += 2;
    }
    return !*text && qc_value_type_is_valid(*type);
}

static int fraction_bits(unsigned bits) {
    return bits == 16 ? 10 : 23;
}

static int exponent_bias(unsigned bits) {
    return bits == 16 ? 15 : 127;
}

double qc_real_value(uint64_t number, unsigned bits) {
    const int fraction = fraction_bits(bits), bias = exponent_bias(bits);
    const uint64_t magnitude = number & qc_low_bits(bits - 1);
    const int exponent = (int)(magnitude >> fraction);
    if (magnitude == 0) {
        return 0;
    }
    if (exponent == 0 || exponent > 2 * bias) {
        return NAN;
    }
    const uint64_t significand = (magnitude & qc_low_bits(fraction)) | UINT64_C(1) << fraction;
    const double value = ldexp((double)significand, exponent - bias - fraction);
    return number == magnitude ? value : -value;
}

bool qc_real_number(double value, unsigned bits, uint64_t *number) {
    const int fraction = fraction_bits(bits), bias = exponent_bias(bits);
    *number = 0;
    if (value == 0 || !isfinite(value)) {
        return value == 0;
    }
    int exponent;
    const double significand = ldexp(frexp(fabs(value), &exponent), fraction + 1);
    exponent += bias - 1;
    if (significand != floor(significand) || exponent < 1 || exponent > 2 * bias) {
        return false;
    }
    *number = (uint64_t)(value < 0) << (bits - 1) | (uint64_t)exponent << fraction |
              ((uint64_t)significand & qc_low_bits(fraction));
    return true;
}
