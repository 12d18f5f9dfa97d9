/* The answers that Vulkan allows for the elements of an output. */
#ifndef QC_REF_RANGE_H
#define QC_REF_RANGE_H

#include "ref/layout.h"

/* Two arrays of an output's values (layout.h). Both ends are accepted. */
typedef struct qc_range {
    void *lowest, *highest;
} qc_range;

/* One of the values, widened. */
double qc_value_at(qc_type type, const void *values, size_t index);

/* Within the range, or zero where the range holds a denormal that may be flushed. */
bool qc_range_accepts(qc_type type, double lowest, double highest, double actual);

#endif
