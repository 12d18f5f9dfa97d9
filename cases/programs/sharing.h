/* Statements on memory that invocations share. Each is free of races by its shape. */
#ifndef QC_CASES_PROGRAMS_SHARING_H
#define QC_CASES_PROGRAMS_SHARING_H

#include "cases/programs/draft.h"

/* Invocations write their own parts of an array, and after a barrier read any part. Needs a draft
 * that has converged. */
void qc_draw_exchange(qc_draft *draft);

/* Each invocation updates its own part of a buffer in place, perhaps through a view. */
void qc_draw_buffer_update(qc_draft *draft);

/* Atomics whose order does not matter. */
void qc_draw_atomics(qc_draft *draft);

/* Loads, a product, steps on its elements, and a store. Needs a draft that has converged, and a
 * profile with a matrix. */
void qc_draw_matrices(qc_draft *draft);

/* A buffer variable with random contents, in which only the bits of `mask` are ever set. */
uint32_t qc_draw_buffer(qc_draft *draft, qc_value_type type, uint32_t length, uint32_t access,
                        uint64_t mask);

/* QC_NO_VALUE where shared memory has run out. */
uint32_t qc_draw_shared(qc_draft *draft, qc_value_type type, uint32_t length, bool zeroed);

#endif
