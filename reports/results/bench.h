/* Timed cases: bench.json, and what counts as a slowdown. */
#ifndef QC_REPORTS_RESULTS_BENCH_H
#define QC_REPORTS_RESULTS_BENCH_H

#include "reports/results/report.h"

/* Of two `timing` members: the median rose by over a tenth, and the middle halves of the samples
 * do not overlap. */
bool qc_timing_slower(const json_t *now, const json_t *before);

/* The content of bench.json as a new object, or NULL where no case was timed. */
json_t *qc_bench_json(const qc_report *report);

#endif
