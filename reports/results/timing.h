/* How long a case takes on a device. */
#ifndef QC_REPORTS_RESULTS_TIMING_H
#define QC_REPORTS_RESULTS_TIMING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct qc_timing {
    double median, lower_quartile, upper_quartile, least, most; /* seconds for one run */
    size_t samples;
    uint32_t runs; /* in each sample */
    double multiply_adds, bytes;
    bool device_clock; /* GPU timestamps, not the host's clock */
} qc_timing;

/* Fills in the seconds and `samples`, from one sample or more. It sorts them. */
void qc_timing_summarize(qc_timing *timing, double *seconds, size_t count);

/* An amount of work for each second, at the median. 0 where the clock was too coarse to tell. */
double qc_timing_rate(const qc_timing *timing, double amount);

/* The distance between the quartiles, over the median. */
double qc_timing_spread(const qc_timing *timing);

/* The median rose by over a tenth, and the middle halves of the samples do not overlap. */
bool qc_timing_slower(const qc_timing *now, const qc_timing *before);

#endif
