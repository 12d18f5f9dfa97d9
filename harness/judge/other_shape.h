/* A resized case in a shape that the backend meets before the case's own. It has the case's
 * buffers, constants and scales. Its outputs are not judged. */
#ifndef QC_HARNESS_JUDGE_OTHER_SHAPE_H
#define QC_HARNESS_JUDGE_OTHER_SHAPE_H

#include "cases/limits.h"
#include "harness/judge/buffers.h"

typedef struct qc_other_shape {
    qc_case built; /* with no values */
    qc_case_problem made;
} qc_other_shape;

/* For one that is built: takes the rest from the case, once that is filled and has its buffers. */
void qc_other_shape_adopt(qc_other_shape *other, const qc_case *own, const char *name);

/* Fills the buffers for it. Its inputs repeat the case's. False means out of memory. */
bool qc_other_shape_fill(const qc_other_shape *other, const qc_case *own,
                         const qc_buffers *buffers);

#endif
