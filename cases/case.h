/* A case as stages over a table of tensors. values.h gives it its data. */
#ifndef QC_CASES_CASE_H
#define QC_CASES_CASE_H

#include "cases/random.h"
#include "cases/spec.h"
#include "ref/op.h"

#define QC_MAX_STAGES 4
#define QC_MAX_TENSORS 24
#define QC_GUARD_BYTES 1024

/* It points into itself, so it stays where it was built. */
typedef struct qc_case {
    qc_spec spec;
    qc_tensor tensors[QC_MAX_TENSORS]; /* with `bytes`, but with no buffers */
    const char *labels[QC_MAX_TENSORS];
    uint32_t tensor_count;
    qc_stage stages[QC_MAX_STAGES]; /* a kernel is NULL where the catalogue has none that fits */
    uint32_t stage_count;
    /* Once filled. An output's values start as the low end of its range, and the last output's are
     * that very array. Scratch has none. */
    void *values[QC_MAX_TENSORS];
    qc_range ranges[QC_MAX_STAGES];
} qc_case;

/* Shapes and stages only; it allocates nothing. */
void qc_case_build(qc_case *built, const qc_spec *spec);

/* The stage that the tensor was added for. */
uint32_t qc_case_stage_of(const qc_case *built, const qc_tensor *tensor);

static inline bool qc_tensor_is_read_only(const qc_tensor *tensor) {
    return tensor->role == QC_ROLE_INPUT || tensor->role == QC_ROLE_CONSTANT;
}

static inline size_t qc_guarded_bytes(const qc_tensor *tensor) {
    return tensor->bytes + 2 * tensor->guard_bytes;
}

/* Whether its values are an array of their own. */
bool qc_case_owns_values(const qc_case *built, const qc_tensor *tensor);

/* ---- For the ops' descriptors ---- */

/* Takes the role, type, layout and sizes of `tensor`. A rank of 0 is 4. Add tensors stage by stage,
 * each stage's output last. */
qc_tensor *qc_case_add_tensor(qc_case *built, const char *label, qc_tensor tensor);

/* With one group, a 1x1 window and an alpha of 1. */
qc_stage *qc_case_add_stage(qc_case *built, const qc_kernel *kernel, const qc_tensor *input,
                            const qc_tensor *output);

/* A stage holds its tensors as constants; whoever fills the case may change them. */
static inline qc_tensor *qc_case_writable(qc_case *built, const qc_tensor *tensor) {
    return &built->tensors[tensor->index];
}

#endif
