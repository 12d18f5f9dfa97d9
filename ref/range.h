/* The answers that Vulkan allows for the elements of an output. */
#ifndef QC_REF_RANGE_H
#define QC_REF_RANGE_H

#include "ref/layout.h"

/* Two arrays of an output's values (layout.h). Both ends are accepted, and they may be the same
 * array. qc_ref_answers has the whole truth: a few elements accept less than their range, or 0 too.
 */
typedef struct qc_range {
    void *lowest, *highest;
} qc_range;

void qc_range_free(qc_range range);

/* For an output with one answer: copies the low end to the high one, if that is another array. */
void qc_range_close(qc_range range, const qc_tensor *output);

/* One of the values, widened. */
double qc_value_at(qc_type type, const void *values, size_t index);
void qc_value_set(qc_type type, void *values, size_t index, double value);

typedef struct qc_interval {
    double low, high;
} qc_interval;

#define QC_MAX_INTERVALS 4

/* All that one element may be: ascending intervals, with a refused value between any two. Start
 * from zeros. */
typedef struct qc_answers {
    qc_interval intervals[QC_MAX_INTERVALS];
    uint32_t count;
} qc_answers;

/* At most QC_MAX_INTERVALS times. It joins intervals that overlap or touch. */
void qc_answers_add(qc_answers *answers, qc_type type, qc_interval added);

/* The interval that holds the value, or else the nearest. The first for a NaN. */
qc_interval qc_answers_nearest(const qc_answers *answers, double value);

static inline bool qc_interval_holds(qc_interval interval, double value) {
    return value >= interval.low && value <= interval.high;
}

#endif
