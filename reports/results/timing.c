#include "reports/results/timing.h"

#include <stdlib.h>

#define SLOWDOWN_RATIO 1.1

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static double quantile(const double *sorted, size_t count, double share) {
    double place = share * (double)(count - 1);
    size_t below = (size_t)place;
    size_t above = below + 1 < count ? below + 1 : below;
    return sorted[below] + (sorted[above] - sorted[below]) * (place - (double)below);
}

void qc_timing_summarize(qc_timing *timing, double *seconds, size_t count) {
    qsort(seconds, count, sizeof *seconds, ascending);
    timing->median = quantile(seconds, count, 0.5);
    timing->lower_quartile = quantile(seconds, count, 0.25);
    timing->upper_quartile = quantile(seconds, count, 0.75);
    timing->least = seconds[0];
    timing->most = seconds[count - 1];
    timing->samples = count;
}

double qc_timing_rate(const qc_timing *timing, double amount) {
    return timing->median > 0 ? amount / timing->median : 0;
}

double qc_timing_spread(const qc_timing *timing) {
    return qc_timing_rate(timing, timing->upper_quartile - timing->lower_quartile);
}

bool qc_timing_slower(const qc_timing *now, const qc_timing *before) {
    return before->median > 0 && now->median > SLOWDOWN_RATIO * before->median &&
           now->lower_quartile > before->upper_quartile;
}
