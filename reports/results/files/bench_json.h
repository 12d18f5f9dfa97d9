/* The content of bench.json (docs/formats.md). */
#ifndef QC_REPORTS_RESULTS_FILES_BENCH_JSON_H
#define QC_REPORTS_RESULTS_FILES_BENCH_JSON_H

#include "reports/results/report.h"
#include "util/json.h"

/* A new object, or NULL where no case was timed. */
json_t *qc_bench_to_json(const qc_report *report);

#endif
