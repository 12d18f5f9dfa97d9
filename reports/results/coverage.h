/* What ran, what was skipped and why, and how many cases prove little. */
#ifndef QC_REPORTS_RESULTS_COVERAGE_H
#define QC_REPORTS_RESULTS_COVERAGE_H

#include "reports/results/unproven.h"

#define QC_COVERED_FACETS 6
#define QC_MAX_SKIP_REASONS 200

/* Cases by raw status. */
typedef struct qc_outcome_counts {
    size_t passed, failed, skipped, missing;
} qc_outcome_counts;

typedef struct qc_facet_coverage {
    uint32_t column;
    qc_outcome_counts *by_value; /* by the value's number in the table */
} qc_facet_coverage;

typedef struct qc_skip_reason {
    qc_skip_kind kind;
    uint32_t reason; /* a number in the table's `reasons` */
    size_t cases;
} qc_skip_reason;

typedef struct qc_run_coverage {
    /* Of op, kernel, the layouts, group class and construct: those that some case has. */
    qc_facet_coverage facets[QC_COVERED_FACETS];
    size_t facet_count;
    qc_skip_reason *skips; /* the commonest first */
    size_t skip_count;
    size_t weak;
    qc_unproven_value *unproven;
    size_t unproven_count;
} qc_run_coverage;

qc_run_coverage qc_run_coverage_find(const qc_table *table);
void qc_run_coverage_free(qc_run_coverage *coverage);

#endif
