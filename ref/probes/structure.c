/* Loops, indexing, constants, memory and order: the arithmetic is only there to show that each word
 * came from the right place. */
#include "ref/probes/problem.h"

static uint32_t variant(const qc_probe_item *item) {
    return item->parameters[QC_PROBE_VARIANT];
}

static size_t group_size(const qc_probe_item *item) {
    return (size_t)item->parameters[QC_PROBE_LOCAL_X] * item->parameters[QC_PROBE_LOCAL_Y];
}

/* The words of one invocation in the item's workgroup. Those past the end have the last item's. */
static const uint32_t *in_group(const qc_probe_item *item, size_t invocation) {
    const size_t index = item->index - item->index % group_size(item) + invocation;
    const size_t last = item->parameters[QC_PROBE_ITEMS] - 1;
    return item->all_words + (index < last ? index : last) * item->width;
}

static const uint32_t *opposite_in_group(const qc_probe_item *item) {
    return in_group(item, group_size(item) - 1 - item->index % group_size(item));
}

static const uint32_t *at_other_end(const qc_probe_item *item) {
    return item->all_words + (item->parameters[QC_PROBE_ITEMS] - 1 - item->index) * item->width;
}

static void expect_copy(const qc_probe_item *item, const uint32_t *words) {
    for (size_t i = 0; i < item->width; i++) {
        qc_probe_expect(item, i, words[i]);
    }
}

static void expect_multiples(const qc_probe_item *item, uint32_t word) {
    for (uint32_t step = 0; step < item->parameters[QC_PROBE_STEPS]; step++) {
        qc_probe_expect(item, step, word * (2 * step + 3));
    }
}

static void loop(const qc_probe_item *item) {
    uint32_t state = item->words[0];
    for (uint32_t step = 0; step < item->parameters[QC_PROBE_STEPS]; step++) {
        state = (state ^ state >> 15) * 1664525U + 1013904223U;
    }
    qc_probe_expect(item, 0, state);
    qc_probe_expect(item, 1, item->parameters[QC_PROBE_STEPS]);
}

static void reversed(const qc_probe_item *item) {
    expect_copy(item, at_other_end(item));
}

static void component_read(const qc_probe_item *item) {
    qc_probe_expect(item, 0, item->all_words[variant(item)] + item->words[variant(item)]);
}

static void component_write(const qc_probe_item *item) {
    for (size_t i = 0; i < 4; i++) {
        qc_probe_expect(item, i, item->words[i == variant(item) ? 4 : i]);
    }
}

static void polynomials(const qc_probe_item *item) {
    for (uint32_t lane = 0; lane < 4; lane++) {
        uint32_t sum = lane + 1;
        for (uint32_t i = variant(item); i > 0; i--) {
            sum = sum * variant(item) + item->words[i - 1];
        }
        qc_probe_expect(item, lane, sum);
    }
}

static void opposite_sum(const qc_probe_item *item) {
    uint32_t sum = 0;
    for (uint32_t i = 0; i < variant(item); i++) {
        sum += opposite_in_group(item)[i];
    }
    qc_probe_expect(item, 0, sum);
}

static void local_size(const qc_probe_item *item) {
    const uint32_t x = item->parameters[QC_PROBE_LOCAL_X];
    const uint32_t y = item->parameters[QC_PROBE_LOCAL_Y];
    const size_t invocation = item->index % group_size(item);
    qc_probe_expect(item, 0, item->words[0] + x);
    qc_probe_expect(item, 1, item->words[0] + y);
    qc_probe_expect(item, 2, item->words[0] + invocation % x);
    qc_probe_expect(item, 3, item->words[0] + invocation / x);
}

static void opposite_copy(const qc_probe_item *item) {
    expect_copy(item, opposite_in_group(item));
}

static void next_mixture(const qc_probe_item *item) {
    const size_t next = (item->index + 1) % group_size(item);
    qc_probe_expect(item, 0,
                    *in_group(item, next) + 3 * *in_group(item, group_size(item) - 1 - next));
}

static void complement_or_opposite(const qc_probe_item *item) {
    qc_probe_expect(item, 0, *in_group(item, 0) % 2 ? ~item->words[0] : *opposite_in_group(item));
}

static void bytes_with_earlier(const qc_probe_item *item) {
    size_t invocation = item->index % group_size(item);
    uint32_t word = 0;
    for (unsigned bit = 0; bit < 32; bit += 8) {
        invocation = (invocation ? invocation : group_size(item)) - 1;
        const uint8_t sum = (item->words[0] >> bit) + (*in_group(item, invocation) >> bit);
        word |= (uint32_t)sum << bit;
    }
    qc_probe_expect(item, 0, word);
}

static void sum_of_others(const qc_probe_item *item) {
    uint32_t sum = 0;
    for (size_t invocation = 0; invocation < group_size(item); invocation++) {
        sum += *in_group(item, invocation);
    }
    qc_probe_expect(item, 0, sum - item->words[0]);
}

static void own_multiples(const qc_probe_item *item) {
    expect_multiples(item, item->words[0]);
}

static void far_multiples(const qc_probe_item *item) {
    expect_multiples(item, *at_other_end(item));
}

static void tile_sums(const qc_probe_item *item) {
    const uint32_t count = item->words[0];
    for (uint32_t lane = 0; lane < 4; lane++) {
        uint32_t sum = count;
        for (uint32_t at = lane; at < 16; at += 4) {
            sum = 3 * sum + (at < count ? item->words[1 + at] : 0);
        }
        qc_probe_expect(item, lane, sum);
    }
}

const qc_probe_problem qc_probe_structure_problems[] = {
    {"loop", loop, {1, 0}, {2, 0}, .output_type = QC_TYPE_I32},
    {"address", reversed, {1, 0}, {1, 0}, .output_type = QC_TYPE_I32},
    {"component-read", component_read, {4, 0}, {1, 0}, .output_type = QC_TYPE_I32},
    {"component-write", component_write, {5, 0}, {4, 0}, .output_type = QC_TYPE_I32},
    {"constant", polynomials, {9, 0}, {4, 0}, .output_type = QC_TYPE_I32},
    {"constant-shared", opposite_sum, {4, 0}, {1, 0}, .output_type = QC_TYPE_I32},
    {"local-size", local_size, {1, 0}, {4, 0}, .output_type = QC_TYPE_I32},
    {"load", reversed, {4, 0}, {4, 0}, .output_type = QC_TYPE_I32},
    {"shared-struct", opposite_copy, {8, 0}, {8, 0}, .output_type = QC_TYPE_I32},
    {"shared-phases", next_mixture, {1, 0}, {1, 0}, .output_type = QC_TYPE_I32},
    {"neighbour-store", opposite_copy, {1, 0}, {1, 0}, .output_type = QC_TYPE_I32},
    {"early-return", complement_or_opposite, {1, 0}, {1, 0}, .output_type = QC_TYPE_I32},
    {"bytes-update", bytes_with_earlier, {1, 0}, {1, 0}, .output_type = QC_TYPE_I32},
    {"subgroup-sum", sum_of_others, {1, 0}, {1, 0}, .output_type = QC_TYPE_I32},
    {"order-push", own_multiples, {1, 0}, {0, 1}, .output_type = QC_TYPE_I32},
    {"order-scratch", far_multiples, {1, 0}, {0, 1}, .output_type = QC_TYPE_I32},
    {"branch", tile_sums, {17, 0}, {4, 0}, .output_type = QC_TYPE_I32},
    {0},
};
