/* A conv's int32 accumulators: sum((x - input zero point) * w). */
#ifndef QC_REF_ACCUMULATE_H
#define QC_REF_ACCUMULATE_H

#include "ref/layout.h"

/* The most products that int32 holds whatever the data: 2^31 / (255 * 128). */
#define QC_MAX_DEPTH 65793

/* The definition: a plain loop for the output element of that index. */
int32_t qc_accumulate_one(const qc_stage *stage, void *const *values, size_t index);

/* All of them, by im2col and sgemm. False means out of memory. */
bool qc_accumulate(const qc_stage *stage, void *const *values, int32_t *accumulators);

#endif
