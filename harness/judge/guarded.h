/* A tensor's buffer between its guard bands. No copy of it is kept: what it was sent with follows
 * from its values and the seed of its garbage. */
#ifndef QC_HARNESS_JUDGE_GUARDED_H
#define QC_HARNESS_JUDGE_GUARDED_H

#include "cases/case.h"
#include "cases/random.h"

typedef struct qc_guarded {
    const qc_tensor *tensor;
    uint8_t *block;
    qc_random garbage; /* from the start of the block */
} qc_guarded;

/* Bytes that changed and must not have. Offsets count from the tensor's data. */
typedef struct qc_damage {
    size_t bytes;
    int64_t first_offset;
} qc_damage;

/* Gives the tensor its buffer, and moves `garbage` past that buffer's share. False means out of
 * memory. */
bool qc_guarded_create(qc_guarded *guarded, qc_tensor *tensor, qc_random *garbage);

/* The whole block, with the same bytes each time. */
void qc_guarded_fill_with_garbage(const qc_guarded *guarded);

qc_damage qc_guarded_check_before(const qc_guarded *guarded);
qc_damage qc_guarded_check_after(const qc_guarded *guarded);

/* Against `values` packed over the garbage. */
qc_damage qc_guarded_check_unchanged(const qc_guarded *guarded, const void *values);

/* The bytes of padding lanes that are not 0. */
qc_damage qc_guarded_check_zero_padding(const qc_guarded *guarded);

void qc_guarded_free(qc_guarded *guarded);

/* For each element, a value that its range does not hold. */
void qc_poison(const qc_tensor *tensor, const void *lowest, void *poison);
bool qc_is_poison(qc_type type, double lowest, double actual);

#endif
