/* The integer and float steps that indexing and requantizing rest on. */
#include "ref/probes/problem.h"

#include <math.h>
#include <string.h>

static double float_at(const qc_probe_item *item, size_t index) {
    float value = 0;
    memcpy(&value, &item->words[index], sizeof value);
    return value;
}

static double integer_at(const qc_probe_item *item, size_t index, bool is_signed) {
    return (double)qc_probe_field(item->words[index], 0, 32, is_signed);
}

static void multiply(const qc_probe_item *item) {
    const uint64_t product = (uint64_t)item->words[0] * item->words[1];
    qc_probe_expect(item, 0, product + item->words[2]);
    qc_probe_expect(item, 1, product >> 32);
}

static void divide(const qc_probe_item *item) {
    qc_probe_expect(item, 0, item->words[0] / item->words[1]);
    qc_probe_expect(item, 1, item->words[0] % item->words[1]);
}

static void int_to_float(const qc_probe_item *item) {
    qc_probe_expect_float(item, 0, integer_at(item, 0, true));
    qc_probe_expect_float(item, 1, integer_at(item, 0, false));
}

static double clamp_between(double value, double bound, double other_bound) {
    return fmin(fmax(value, fmin(bound, other_bound)), fmax(bound, other_bound));
}

static void float_to_int(const qc_probe_item *item) {
    qc_probe_expect(item, 0, (int64_t)clamp_between(float_at(item, 0), -0x1p30, 0x1p30));
}

static void round_to_even(const qc_probe_item *item) {
    qc_probe_expect(item, 0, (int64_t)nearbyint(float_at(item, 0)));
}

static void clamp_int(const qc_probe_item *item) {
    for (size_t first = 0; first < 6; first += 3) {
        const double x = integer_at(item, 0, first == 0);
        const double bound = integer_at(item, 1, first == 0);
        qc_probe_expect(item, first, (int64_t)fmin(x, bound));
        qc_probe_expect(item, first + 1, (int64_t)fmax(x, bound));
        qc_probe_expect(item, first + 2,
                        (int64_t)clamp_between(x, bound, integer_at(item, 2, first == 0)));
    }
}

static void clamp_float(const qc_probe_item *item) {
    const double x = float_at(item, 0);
    qc_probe_expect_float(item, 0, fmin(x, float_at(item, 1)));
    qc_probe_expect_float(item, 1, fmax(x, float_at(item, 1)));
    qc_probe_expect_float(item, 2, clamp_between(x, float_at(item, 1), float_at(item, 2)));
}

static void float_multiply(const qc_probe_item *item) {
    qc_probe_expect_float(item, 0, float_at(item, 0) * float_at(item, 1));
}

static void float_add(const qc_probe_item *item) {
    qc_probe_expect_float(item, 0, float_at(item, 0) + float_at(item, 1));
}

static void float_fma(const qc_probe_item *item) {
    qc_probe_expect_float(
        item, 0, integer_at(item, 0, true) * integer_at(item, 1, true) + integer_at(item, 2, true));
}

static int highest_bit(uint32_t word) {
    return word ? 31 - __builtin_clz(word) : -1;
}

static void bit_search(const qc_probe_item *item) {
    const uint32_t word = item->words[0];
    uint32_t reversed = 0;
    for (unsigned bit = 0; bit < 32; bit++) {
        reversed |= (word >> bit & 1) << (31 - bit);
    }
    qc_probe_expect(item, 0, highest_bit(word));
    qc_probe_expect(item, 1, highest_bit(word >> 31 ? ~word : word));
    qc_probe_expect(item, 2, word ? __builtin_ctz(word) : -1);
    qc_probe_expect(item, 3, __builtin_popcount(word));
    qc_probe_expect(item, 4, reversed);
}

static void mixed_sign(const qc_probe_item *item) {
    for (size_t first = 0; first < 10; first += 5) {
        const double a = integer_at(item, 0, first == 0);
        const double b = integer_at(item, 1, first == 0);
        const float converted = (float)(256 * floor(a / 256));
        uint32_t bits = 0;
        memcpy(&bits, &converted, sizeof bits);
        qc_probe_expect(item, first, a < b);
        qc_probe_expect(item, first + 1, (int64_t)floor(a / 32));
        qc_probe_expect(item, first + 2, (int64_t)fmin(a, b));
        qc_probe_expect(item, first + 3, qc_probe_field(item->words[0], 12, 8, first == 0));
        qc_probe_expect(item, first + 4, bits);
    }
}

const qc_probe_problem qc_probe_arithmetic_problems[] = {
    {"multiply", multiply, {3, 0}, {2, 0}, .output_type = QC_TYPE_I32},
    {"divide", divide, {2, 0}, {2, 0}, .output_type = QC_TYPE_I32},
    {"int-to-float", int_to_float, {1, 0}, {2, 0}, .output_type = QC_TYPE_F32},
    {"float-to-int", float_to_int, {1, 0}, {1, 0}, .output_type = QC_TYPE_I32},
    {"round", round_to_even, {1, 0}, {1, 0}, .output_type = QC_TYPE_I32},
    {"clamp-int", clamp_int, {3, 0}, {6, 0}, .output_type = QC_TYPE_I32},
    {"clamp-float", clamp_float, {3, 0}, {3, 0}, .output_type = QC_TYPE_F32},
    {"float-multiply", float_multiply, {2, 0}, {1, 0}, .output_type = QC_TYPE_F32},
    {"float-add", float_add, {2, 0}, {1, 0}, .output_type = QC_TYPE_F32},
    {"float-fma", float_fma, {3, 0}, {1, 0}, .output_type = QC_TYPE_F32},
    {"bit-search", bit_search, {1, 0}, {5, 0}, .output_type = QC_TYPE_I32},
    {"mixed-sign", mixed_sign, {2, 0}, {10, 0}, .output_type = QC_TYPE_I32},
    {0},
};
