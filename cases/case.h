/* A case made real: stages over a table of tensors, with their values and accepted ranges. */
#ifndef QC_CASES_CASE_H
#define QC_CASES_CASE_H

#include "cases/random.h"
#include "cases/spec.h"
#include "ref/ref.h"

#define QC_MAX_STAGES 4
#define QC_MAX_TENSORS 24

/* It points into itself, so it stays where it was built. */
typedef struct qc_case {
    qc_spec spec;
    qc_tensor tensors[QC_MAX_TENSORS]; /* with `bytes`, but with no buffers */
    const char *labels[QC_MAX_TENSORS];
    uint32_t tensor_count;
    qc_stage stages[QC_MAX_STAGES]; /* a kernel is NULL where the catalogue has none that fits */
    uint32_t stage_count;
    /* Once filled. An output's values start as the low end of its range; scratch has none. */
    void *values[QC_MAX_TENSORS];
    qc_range ranges[QC_MAX_STAGES];
} qc_case;

/* Shapes and stages only; it allocates nothing. */
void qc_case_build(qc_case *built, const qc_spec *spec);

/* Call both for each stage in order, since a stage's scales are fitted to what the ones before it
 * should give. False means out of memory. */
bool qc_case_fill(qc_case *built, uint32_t stage, uint64_t seed);
bool qc_case_predict(qc_case *built, uint32_t stage);

void qc_case_free(qc_case *built);

/* Whether saturated, constant or two-answer outputs are what the case is for. */
bool qc_case_is_lopsided_on_purpose(const qc_case *built);

/* ---- For the ops' descriptors ---- */

/* Takes the role, type, layout and sizes of `tensor`. A rank of 0 is 4. */
qc_tensor *qc_case_add_tensor(qc_case *built, const char *label, qc_tensor tensor);

/* With one group, a 1x1 window and an alpha of 1. */
qc_stage *qc_case_add_stage(qc_case *built, const qc_kernel *kernel, const qc_tensor *input,
                            const qc_tensor *output);

#endif
