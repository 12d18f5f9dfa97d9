/* The suites' cases for the ops on tensors with no window. */
#ifndef QC_CASES_WINDOWLESS_GENERATE_H
#define QC_CASES_WINDOWLESS_GENERATE_H

#include "cases/generator.h"

/* Small shapes, and a few large tensors. */
extern const qc_generator_kind qc_windowless_kinds[];

/* Every rank, remainder by 4, option and kind of data. */
void qc_windowless_generate_small(qc_generator *generator, const qc_kernel *kernel);

typedef struct qc_large_shape {
    int32_t n, c, h, w;
    qc_suite first_suite, suite; /* for the op's first kernel, and for the others */
} qc_large_shape;

/* Each runs in one layout combination, and in `full` in up to 25. The last is the largest. */
void qc_windowless_generate_large(qc_generator *generator, const qc_kernel *kernel,
                                  const qc_large_shape *shapes, size_t count);

#endif
