/* Seeded numbers that are the same on every platform. A released name's data rests on them, and on
 * the order of the calls: never put two calls in one expression, whose order C leaves open. */
#ifndef QC_CASES_RANDOM_H
#define QC_CASES_RANDOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct qc_random {
    uint64_t state;
} qc_random;

/* Folds text, or a number, into a hash or a seed. */
uint64_t qc_hash_text(uint64_t hash, const char *text);
uint64_t qc_hash_number(uint64_t hash, uint64_t number);

uint64_t qc_random_bits(qc_random *random);

/* Both ends included. */
int32_t qc_random_between(qc_random *random, int32_t least, int32_t most);

bool qc_random_one_in(qc_random *random, int32_t chances);
double qc_random_real(qc_random *random, double least, double end);

/* -1 or 1. */
int32_t qc_random_sign(qc_random *random);

void qc_random_bytes(qc_random *random, void *bytes, size_t count);

/* The generator as it is after that many calls of qc_random_bits, or 8 times as many bytes. */
qc_random qc_random_after(qc_random random, uint64_t draws);

#endif
