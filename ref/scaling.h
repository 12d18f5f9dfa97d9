/* From int32 accumulators to the accepted range of each output, for the convs and linear. */
#ifndef QC_REF_SCALING_H
#define QC_REF_SCALING_H

#include "ref/range.h"

/* For `count` accumulators of one output channel, into the start of the range. */
void qc_scale_accumulators(const qc_stage *stage, void *const *values, size_t channel,
                           const int32_t *accumulators, size_t count, qc_range range);

bool qc_returns_accumulators(const qc_stage *stage);

#endif
