/* The members of results.json that only `compile` gives. */
#ifndef QC_REPORTS_RESULTS_FILES_STATISTICS_JSON_H
#define QC_REPORTS_RESULTS_FILES_STATISTICS_JSON_H

#include "reports/results/files/json_stream.h"
#include "reports/results/results.h"

/* A new object for `statistics`, or NULL where there are no pipelines. */
json_t *qc_statistics_to_json(const qc_results *results);

/* The array `pipelines`, which may be too large to hold as JSON. */
void qc_pipelines_write(FILE *file, const qc_pipeline_list *pipelines);
bool qc_pipelines_read(qc_json_stream *stream, qc_pipeline_list *pipelines, qc_error *error);

#endif
