/* Moving a case to the nearest one that keeps some limits. */
#ifndef QC_CASES_CONSTRAIN_H
#define QC_CASES_CONSTRAIN_H

#include "cases/spec.h"

/* The first members are those of qc_kernel, and 0 is no limit. */
typedef struct qc_bounds {
    uint32_t flags, needs;
    int32_t input_zero_point, output_zero_point;
    int32_t input_channel_multiple, output_channel_multiple;
    int32_t group_input_multiple, group_output_multiple, width_multiple;
    int32_t most_taps, most_stride;

    int32_t taps;             /* exactly so many, along both axes */
    int32_t most_size;        /* of the batch, the channels, the height and the width */
    uint32_t dropped_options; /* a mask of QC_BIT(qc_option) */
    bool one_layout;          /* for all of its tensors */
    bool plain;               /* no scheme that the kernel can do without */
} qc_bounds;

/* The limits of both. Where they contradict, those of `other` hold. */
void qc_bounds_add(qc_bounds *bounds, const qc_bounds *other);

/* What the kernels of a runnable case state, as limits on its name. */
qc_bounds qc_bounds_stated(const qc_spec *spec);

/* Changes only what passes a bound, and keeps the output's size, the group class and the depth as
 * far as it can. The result need not be runnable. */
void qc_spec_constrain(qc_spec *spec, const qc_bounds *given);

#endif
