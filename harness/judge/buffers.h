/* The memory that a backend is given for a case, and the outputs that are read back from it. */
#ifndef QC_HARNESS_JUDGE_BUFFERS_H
#define QC_HARNESS_JUDGE_BUFFERS_H

#include "harness/judge/guarded.h"

/* Start from zeros. */
typedef struct qc_buffers {
    qc_guarded guarded[QC_MAX_TENSORS];
    /* Room for each stage's output as values: its buffer itself, where that holds them as they are.
     */
    void *actual[QC_MAX_STAGES];
} qc_buffers;

/* For a case whose stages are all predicted. False means out of memory; free them all the same.
 * They have room for `largest`: the case itself, or the shape that it is resized from. */
bool qc_buffers_create(qc_buffers *buffers, qc_case *built, const qc_case *largest,
                       uint64_t garbage_seed);

/* Before each run: the inputs' values, poison in the outputs, and garbage everywhere else. */
void qc_buffers_fill(const qc_buffers *buffers, const qc_case *built);

void qc_buffers_free(qc_buffers *buffers, const qc_case *built);

#endif
