#include "cases/probes/data.h"
#include "util/memory.h"

#include <string.h>

#define SIGN_BIT 0x80000000U
#define FRACTION_BITS 0x7fffffU

static uint32_t random_word(qc_random *random) {
    return (uint32_t)(qc_random_bits(random) >> 32);
}

void qc_probe_fill_random(const qc_probe_draw *draw) {
    for (uint32_t i = 0; i < draw->width; i++) {
        draw->words[i] = random_word(draw->random);
    }
}

/* An odd factor and an offset permute the bytes. */
static uint32_t lane_byte(const qc_probe_draw *draw, uint32_t lane) {
    const uint32_t key = (uint32_t)(draw->salt >> 16 * lane);
    const uint32_t turn = draw->item + (lane % 2 ? draw->item >> 8 : 0);
    return (turn * (key | 1) + (key >> 8)) & 0xff;
}

void qc_probe_fill_bytes(const qc_probe_draw *draw) {
    draw->words[0] = 0;
    for (uint32_t lane = 0; lane < 4; lane++) {
        draw->words[0] |= lane_byte(draw, lane) << 8 * lane;
    }
}

void qc_probe_fill_lanes(const qc_probe_draw *draw) {
    for (uint32_t lane = 0; lane < 4; lane++) {
        draw->words[lane] = lane_byte(draw, lane) - 128;
    }
}

void qc_probe_fill_halves(const qc_probe_draw *draw) {
    qc_probe_fill_bytes(draw);
    for (uint32_t first_bit = 10; first_bit < 32; first_bit += 16) {
        const uint32_t exponent = draw->words[0] >> first_bit & 31;
        if (exponent == 0 || exponent == 31) {
            draw->words[0] ^= 1U << first_bit;
        }
    }
}

static uint32_t edge_word(uint32_t digits) {
    static const uint32_t edges[] = {0x80, 0xff, 0, 1, 0x7f};
    uint32_t word = 0;
    for (uint32_t lane = 0; lane < 4; lane++, digits /= 5) {
        word |= edges[digits % 5] << 8 * lane;
    }
    return word;
}

/* The limits of int32 meet at 2^31, and those of uint32 at 0. */
static uint32_t accumulator(qc_random *random) {
    static const int32_t distances[] = {0, 0, 1, 127, 128, 255, 16129, 16256, 16384, 65025, 65536};
    const int32_t count = QC_COUNT(distances);
    const int32_t choice = qc_random_between(random, 0, 2 * count + 3);
    if (choice >= 2 * count) {
        return random_word(random);
    }
    const uint32_t distance =
        choice < count ? distances[choice] : qc_random_between(random, 0, 100000);
    const uint32_t seam = qc_random_one_in(random, 2) ? SIGN_BIT : 0;
    return qc_random_one_in(random, 2) ? seam + distance : seam - 1 - distance;
}

void qc_probe_fill_dots(const qc_probe_draw *draw) {
    qc_probe_fill_random(draw);
    draw->words[0] = accumulator(draw->random);
    for (uint32_t i = 1; draw->item % 2 == 0 && i < draw->width; i += 2) {
        /* No multiple of 5, so the stride reaches every pair; and large, so all digits vary. */
        const uint64_t turn = (uint64_t)draw->item / 2 * (draw->width / 2) + i / 2;
        const uint32_t pair = (turn * 241421 + (uint32_t)draw->salt) % QC_PROBE_EDGE_PAIRS;
        draw->words[i] = edge_word(pair % 625);
        draw->words[i + 1] = edge_word(pair / 625);
    }
}

static uint32_t magnitude(qc_random *random) {
    const uint32_t power = 1U << qc_random_between(random, 0, 31);
    if (qc_random_one_in(random, 4)) {
        return power + (uint32_t)qc_random_between(random, -1, 1);
    }
    return power | (random_word(random) & (power - 1));
}

void qc_probe_fill_integers(const qc_probe_draw *draw) {
    for (uint32_t i = 0; i < draw->width; i++) {
        const uint32_t value = magnitude(draw->random);
        draw->words[i] = qc_random_one_in(draw->random, 3) ? 0 - value : value;
    }
}

void qc_probe_fill_positives(const qc_probe_draw *draw) {
    uint32_t *words = draw->words;
    for (uint32_t i = 0; i < 2; i++) {
        words[i] = magnitude(draw->random) & ~SIGN_BIT;
        words[i] += words[i] == 0;
    }
    if (words[0] < words[1] && !qc_random_one_in(draw->random, 8)) {
        const uint32_t smaller = words[0];
        words[0] = words[1];
        words[1] = smaller;
    }
    /* A division by way of a reciprocal goes wrong at and just below a multiple. */
    if (words[0] > words[1] && qc_random_one_in(draw->random, 3)) {
        words[0] -= words[0] % words[1] + qc_random_one_in(draw->random, 2);
    }
}

void qc_probe_fill_exact_products(const qc_probe_draw *draw) {
    const int32_t bits = qc_random_between(draw->random, 1, 22);
    const int32_t limits[] = {1 << bits, 1 << (23 - bits), 1 << 23};
    for (uint32_t i = 0; i < 3; i++) {
        draw->words[i] = (uint32_t)qc_random_between(draw->random, -limits[i], limits[i]);
    }
}

/* A float of either sign from 2^least up to 2^(most + 1). Some have few bits set. */
static uint32_t float_between(qc_random *random, int32_t least, int32_t most) {
    uint32_t bits = random_word(random) & (SIGN_BIT | FRACTION_BITS);
    if (qc_random_one_in(random, 4)) {
        bits &= UINT32_MAX << qc_random_between(random, 8, 23);
    }
    return bits | (uint32_t)(127 + qc_random_between(random, least, most)) << 23;
}

void qc_probe_fill_floats(const qc_probe_draw *draw) {
    for (uint32_t i = 0; i < draw->width; i++) {
        draw->words[i] = float_between(draw->random, -8, 36);
    }
    if (draw->width > 1 && qc_random_one_in(draw->random, 8)) {
        draw->words[1] = draw->words[0] ^ 1;
    }
}

void qc_probe_fill_near_floats(const qc_probe_draw *draw) {
    const int32_t least = qc_random_between(draw->random, -30, 30);
    for (uint32_t i = 0; i < draw->width; i++) {
        draw->words[i] = float_between(draw->random, least, least + 6);
    }
}

void qc_probe_fill_ties(const qc_probe_draw *draw) {
    if (draw->item % 4 == 3) {
        draw->words[0] = float_between(draw->random, -2, 29);
        return;
    }
    const int32_t most = (1 << qc_random_between(draw->random, 0, 23)) - 1;
    const float tie = (float)qc_random_between(draw->random, -most - 1, most) + 0.5F;
    memcpy(draw->words, &tie, sizeof tie);
    if (draw->item % 4 == 2) {
        draw->words[0] += (uint32_t)qc_random_sign(draw->random);
    }
}

void qc_probe_fill_narrow_floats(const qc_probe_draw *draw) {
    for (uint32_t i = 0; i < draw->width; i++) {
        draw->words[i] = float_between(draw->random, -14, 14);
        if (qc_random_one_in(draw->random, 2)) {
            draw->words[i] &= UINT32_MAX << 13; /* fp16 holds it: one answer */
        }
    }
}

void qc_probe_fill_tiles(const qc_probe_draw *draw) {
    qc_probe_fill_random(draw);
    draw->words[0] = draw->words[0] & 16 ? 16 : draw->words[0] & 15;
}
