/* A tensor's buffer between its guard bands, and a copy of what it held when it was sent. */
#ifndef QC_HARNESS_JUDGE_GUARDED_H
#define QC_HARNESS_JUDGE_GUARDED_H

#include "cases/random.h"
#include "ref/op.h"

#define QC_GUARD_BYTES 1024

typedef struct qc_guarded {
    const qc_tensor *tensor;
    uint8_t *block, *sent;
} qc_guarded;

/* Bytes that changed and must not have. Offsets count from the tensor's data. */
typedef struct qc_damage {
    size_t bytes;
    int64_t first_offset;
} qc_damage;

static inline size_t qc_guarded_bytes(const qc_tensor *tensor) {
    return tensor->bytes + 2 * tensor->guard_bytes;
}

/* Gives the tensor its buffer, with garbage wherever `values` (which may be NULL) put nothing.
 * False means out of memory. */
bool qc_guarded_create(qc_guarded *guarded, qc_tensor *tensor, const void *values,
                       qc_random *garbage);

/* Back to what was first sent. */
void qc_guarded_restore(const qc_guarded *guarded);

qc_damage qc_guarded_check_before(const qc_guarded *guarded);
qc_damage qc_guarded_check_after(const qc_guarded *guarded);
qc_damage qc_guarded_check_unchanged(const qc_guarded *guarded);

/* The bytes of padding lanes that are not 0. `values` are those that the buffer holds. */
qc_damage qc_guarded_check_zero_padding(const qc_guarded *guarded, const void *values);

void qc_guarded_free(qc_guarded *guarded);

/* For each element, a value that its range does not hold. */
void qc_poison(const qc_tensor *tensor, const void *lowest, void *poison);
bool qc_is_poison(qc_type type, double lowest, double actual);

#endif
