/* The answers that Vulkan allows for the elements of an output. */
#ifndef QC_REF_RANGE_H
#define QC_REF_RANGE_H

#include "ref/layout.h"

/* Two arrays of an output's values (layout.h). Both ends are accepted. They may be the same array.
 */
typedef struct qc_range {
    void *lowest, *highest;
} qc_range;

void qc_range_free(qc_range range);

/* For an output with one answer: copies the low end to the high one, if that is another array. */
void qc_range_close(qc_range range, const qc_tensor *output);

/* One of the values, widened. */
double qc_value_at(qc_type type, const void *values, size_t index);

/* Within the range, or zero where the range holds a denormal that may be flushed. */
bool qc_range_accepts(qc_type type, double lowest, double highest, double actual);

#endif
