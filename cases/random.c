#include "cases/random.h"

/* The constants of the SplitMix64 generator and of the FNV-1a hash. */
#define GOLDEN_GAMMA UINT64_C(0x9e3779b97f4a7c15)
#define FNV_PRIME UINT64_C(0x100000001b3)

static uint64_t scramble(uint64_t bits) {
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

uint64_t qc_hash_text(uint64_t hash, const char *text) {
    for (; *text; text++) {
        hash = (hash ^ (unsigned char)*text) * FNV_PRIME;
    }
    return scramble(hash + GOLDEN_GAMMA);
}

uint64_t qc_hash_number(uint64_t hash, uint64_t number) {
    return scramble(hash ^ scramble(number + GOLDEN_GAMMA));
}

uint64_t qc_random_bits(qc_random *random) {
    random->state += GOLDEN_GAMMA;
    return scramble(random->state);
}

int32_t qc_random_between(qc_random *random, int32_t least, int32_t most) {
    const uint64_t choices = (uint64_t)((int64_t)most - least) + 1;
    return (int32_t)(least + (int64_t)((qc_random_bits(random) >> 32) * choices >> 32));
}

bool qc_random_one_in(qc_random *random, int32_t chances) {
    return qc_random_between(random, 1, chances) == 1;
}

double qc_random_real(qc_random *random, double least, double end) {
    return least + (end - least) * ((double)(qc_random_bits(random) >> 11) * 0x1p-53);
}

int32_t qc_random_sign(qc_random *random) {
    return qc_random_one_in(random, 2) ? -1 : 1;
}

void qc_random_bytes(qc_random *random, void *bytes, size_t count) {
    uint8_t *byte = bytes;
    for (; count >= 8; count -= 8, byte += 8) {
        const uint64_t bits = qc_random_bits(random);
        for (unsigned lane = 0; lane < 8; lane++) {
            byte[lane] = (uint8_t)(bits >> 8 * lane);
        }
    }
    for (; count > 0; count--) {
        *byte++ = (uint8_t)qc_random_bits(random);
    }
}

qc_random qc_random_after(qc_random random, uint64_t draws) {
    return (qc_random){random.state + draws * GOLDEN_GAMMA};
}
