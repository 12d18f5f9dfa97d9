/* A pipeline's record where it meets a socket or a file. */
#ifndef QC_REPORTS_RESULTS_PIPELINES_JSON_H
#define QC_REPORTS_RESULTS_PIPELINES_JSON_H

#include "reports/results/pipelines.h"
#include "util/json.h"

/* A new object. */
json_t *qc_pipeline_to_json(const qc_pipeline_record *pipeline);

/* False, and adds nothing, if it has no name. Members of another type stay empty. */
bool qc_pipeline_list_add_json(qc_pipeline_list *list, const json_t *object);

/* A new number, which is an integer where the value is one. */
json_t *qc_figure_json(double value);

#endif
