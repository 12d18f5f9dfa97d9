/* Bytes and halves of words, and their dot products. */
#include "ref/floats.h"
#include "ref/probes/problem.h"

#include <string.h>

#define MATRIX_COLUMNS 64

static int64_t byte_of(uint32_t word, unsigned lane, bool is_signed) {
    return qc_probe_field(word, 8 * lane, 8, is_signed);
}

static void signed_bytes(const qc_probe_item *item) {
    for (unsigned lane = 0; lane < 4; lane++) {
        qc_probe_expect(item, lane, byte_of(item->words[0], lane, true));
    }
}

static void unsigned_bytes(const qc_probe_item *item) {
    for (unsigned lane = 0; lane < 4; lane++) {
        qc_probe_expect(item, lane, byte_of(item->words[0], lane, false));
    }
}

static void packed_bytes(const qc_probe_item *item) {
    uint32_t word = 0;
    for (unsigned lane = 0; lane < 4; lane++) {
        word |= (item->words[lane] & 0xff) << 8 * lane;
    }
    qc_probe_expect(item, 0, word);
}

static void float_bytes(const qc_probe_item *item) {
    for (unsigned result = 0; result < 8; result++) {
        qc_probe_expect_float(item, result,
                              (double)byte_of(item->words[0], result % 4, result < 4));
    }
}

static void shorts(const qc_probe_item *item) {
    for (unsigned result = 0; result < 4; result++) {
        qc_probe_expect(item, result,
                        qc_probe_field(item->words[0], result % 2 * 16, 16, result < 2));
    }
}

static void widened_halves(const qc_probe_item *item) {
    qc_probe_expect_float(item, 0, qc_half_to_float(item->words[0] & 0xffff));
    qc_probe_expect_float(item, 1, qc_half_to_float(item->words[0] >> 16));
}

static void narrowed_halves(const qc_probe_item *item) {
    for (unsigned lane = 0; lane < 2; lane++) {
        float value = 0;
        memcpy(&value, &item->words[lane], sizeof value);
        const uint32_t below = qc_half_from_float(qc_float_below(value, QC_TYPE_F16));
        const uint32_t above = qc_half_from_float(qc_float_above(value, QC_TYPE_F16));
        qc_probe_expect_between(item, lane, value < 0 ? above : below, value < 0 ? below : above);
    }
}

static int64_t dot(uint32_t a, bool a_is_signed, uint32_t b, bool b_is_signed) {
    int64_t sum = 0;
    for (unsigned lane = 0; lane < 4; lane++) {
        sum += byte_of(a, lane, a_is_signed) * byte_of(b, lane, b_is_signed);
    }
    return sum;
}

/* The accumulator is signed where the first operand is. */
static void accumulate(const qc_probe_item *item, bool a_is_signed, bool b_is_signed,
                       bool saturates) {
    const int64_t least = a_is_signed ? INT32_MIN : 0;
    const int64_t most = a_is_signed ? INT32_MAX : (int64_t)UINT32_MAX;
    int64_t sum = qc_probe_field(item->words[0], 0, 32, a_is_signed);
    for (size_t pair = 1; pair < item->width; pair += 2) {
        sum += dot(item->words[pair], a_is_signed, item->words[pair + 1], b_is_signed);
        if (saturates && (sum < least || sum > most)) {
            sum = sum < least ? least : most;
        }
    }
    qc_probe_expect(item, 0, sum);
}

#define DOT(name, a_is_signed, b_is_signed, saturates)                                             \
    static void name(const qc_probe_item *item) {                                                  \
        accumulate(item, a_is_signed, b_is_signed, saturates);                                     \
    }

DOT(dot_s, true, true, false)
DOT(dot_u, false, false, false)
DOT(dot_su, true, false, false)
DOT(accsat_s, true, true, true)
DOT(accsat_u, false, false, true)
DOT(accsat_su, true, false, true)

static void matrix_row(const qc_probe_item *item) {
    const size_t depth = item->width / 2;
    for (size_t column = 0; column < MATRIX_COLUMNS; column++) {
        const uint32_t *b = item->all_words + column * item->width + depth;
        int64_t sum = 0;
        for (size_t k = 0; k < depth; k++) {
            sum += dot(item->words[k], true, b[k], true);
        }
        qc_probe_expect(item, column,
                        item->parameters[QC_PROBE_VARIANT] && sum < 0 ? 3 * sum : sum);
    }
}

const qc_probe_problem qc_probe_bit_problems[] = {
    {"bytes-signed", signed_bytes, {1, 0}, {4, 0}, .output_type = QC_TYPE_I32},
    {"bytes-unsigned", unsigned_bytes, {1, 0}, {4, 0}, .output_type = QC_TYPE_I32},
    {"bytes-pack", packed_bytes, {4, 0}, {1, 0}, .output_type = QC_TYPE_I32},
    {"bytes-float", float_bytes, {1, 0}, {8, 0}, .output_type = QC_TYPE_F32},
    {"shorts", shorts, {1, 0}, {4, 0}, .output_type = QC_TYPE_I32},
    {"half-widen", widened_halves, {1, 0}, {2, 0}, .output_type = QC_TYPE_F32},
    {"half-narrow",
     narrowed_halves,
     {2, 0},
     {2, 0},
     .output_type = QC_TYPE_I32,
     .has_two_answers = true},
    {"dot-s", dot_s, {1, 2}, {1, 0}, .output_type = QC_TYPE_I32},
    {"dot-u", dot_u, {1, 2}, {1, 0}, .output_type = QC_TYPE_I32},
    {"dot-su", dot_su, {1, 2}, {1, 0}, .output_type = QC_TYPE_I32},
    {"accsat-s", accsat_s, {1, 2}, {1, 0}, .output_type = QC_TYPE_I32},
    {"accsat-u", accsat_u, {1, 2}, {1, 0}, .output_type = QC_TYPE_I32},
    {"accsat-su", accsat_su, {1, 2}, {1, 0}, .output_type = QC_TYPE_I32},
    {"matrix", matrix_row, {0, 32}, {MATRIX_COLUMNS, 0}, .output_type = QC_TYPE_I32},
    {"gemm", matrix_row, {0, 32}, {MATRIX_COLUMNS, 0}, .output_type = QC_TYPE_I32},
    {0},
};
