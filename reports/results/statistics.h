/* The driver's statistics over all pipelines, and how they have changed since an earlier run. */
#ifndef QC_REPORTS_RESULTS_STATISTICS_H
#define QC_REPORTS_RESULTS_STATISTICS_H

#include "reports/results/pipelines.h"

/* One statistic of one pipeline. */
typedef struct qc_statistic_change {
    const qc_pipeline_record *pipeline;
    double before, after;
    double growth; /* the share by which it got worse; negative for better; infinite from 0 */
    bool too_much; /* for --max-growth */
} qc_statistic_change;

typedef struct qc_statistic_sums {
    const char *name;
    bool higher_is_better;
    double total;
    /* Over the pipelines that have it in both runs. */
    size_t compared, better, worse, too_much;
    double before, after;
    qc_statistic_change *changes; /* `better` + `worse` of them, the worst first */
} qc_statistic_sums;

/* Its pointers lead into the pipelines and the limits. */
typedef struct qc_statistics {
    qc_statistic_sums *items; /* in the driver's order */
    size_t count;
    double seconds; /* that all pipelines took to build */
    size_t compared;
    double seconds_before, seconds_after; /* of the compared ones */
    size_t too_much;                      /* pipelines */
    qc_strings idle_limits;               /* those that found nothing to compare */
} qc_statistics;

/* A limit is "PERCENT" for every statistic, or "NAME=PERCENT", which comes first for that one.
 * `limits` may be NULL. */
qc_statistics qc_statistics_find(const qc_pipeline_list *pipelines, const qc_strings *limits);
void qc_statistics_free(qc_statistics *statistics);

#endif
