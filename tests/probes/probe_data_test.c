/* The small domains are exhausted, whatever the seed. */
#include "cases/probes/data.h"
#include "tests/unit.h"

#include <string.h>

#define SEEDS 4

static bool seen[QC_PROBE_EDGE_PAIRS];

/* How many different keys the first items have. */
static uint32_t count_keys(qc_probe_filler *fill, uint64_t seed, uint32_t items,
                           uint32_t key_of(const uint32_t *words, uint32_t which), uint32_t which,
                           uint32_t stride) {
    qc_random random = {seed};
    uint32_t words[3];
    qc_probe_draw draw = {
        .random = &random, .salt = qc_random_bits(&random), .words = words, .width = 3};
    uint32_t count = 0;
    memset(seen, 0, sizeof seen);
    for (; draw.item < items; draw.item += stride) {
        fill(&draw);
        const uint32_t key = key_of(words, which);
        assert_in_range(key, 0, QC_PROBE_EDGE_PAIRS - 1);
        count += !seen[key];
        seen[key] = true;
    }
    return count;
}

static uint32_t byte_key(const uint32_t *words, uint32_t lane) {
    return words[0] >> 8 * lane & 0xff;
}

static uint32_t half_key(const uint32_t *words, uint32_t half) {
    return words[0] >> 16 * half & 0xffff;
}

static uint32_t edge_key(const uint32_t *words, uint32_t first) {
    static const uint8_t edges[] = {0x80, 0xff, 0, 1, 0x7f};
    uint32_t key = 0;
    for (uint32_t lane = 0; lane < 8; lane++) {
        const uint8_t *edge = memchr(edges, words[first + lane / 4] >> lane % 4 * 8 & 0xff, 5);
        assert_non_null(edge);
        key = 5 * key + (uint32_t)(edge - edges);
    }
    return key;
}

UNIT_TEST(every_byte_is_in_every_lane) {
    for (uint32_t turn = 0; turn < 4 * SEEDS; turn++) {
        assert_int_equal(count_keys(qc_probe_fill_bytes, turn / 4, 256, byte_key, turn % 4, 1),
                         256);
    }
}

UNIT_TEST(every_short_and_every_normal_half_is_in_both_halves) {
    for (uint32_t turn = 0; turn < 2 * SEEDS; turn++) {
        assert_int_equal(count_keys(qc_probe_fill_bytes, turn / 2, 65536, half_key, turn % 2, 1),
                         65536);
        assert_int_equal(count_keys(qc_probe_fill_halves, turn / 2, 65536, half_key, turn % 2, 1),
                         2 * 30 * 1024);
    }
}

UNIT_TEST(every_pair_of_edge_words_is_multiplied) {
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        assert_int_equal(
            count_keys(qc_probe_fill_dots, seed, 2 * QC_PROBE_EDGE_PAIRS, edge_key, 1, 2),
            QC_PROBE_EDGE_PAIRS);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_byte_is_in_every_lane),
        cmocka_unit_test(every_short_and_every_normal_half_is_in_both_halves),
        cmocka_unit_test(every_pair_of_edge_words_is_multiplied),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
