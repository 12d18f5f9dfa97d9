/* The member `limits` of results.json. */
#ifndef QC_REPORTS_RESULTS_FILES_LIMITS_JSON_H
#define QC_REPORTS_RESULTS_FILES_LIMITS_JSON_H

#include "reports/results/backend_limits.h"
#include "util/json.h"

json_t *qc_backend_limits_to_json(const qc_backend_limits *limits);

/* New limits, or NULL for what is no object. */
qc_backend_limits *qc_backend_limits_from_json(json_t *object);

json_t *qc_named_numbers_to_json(const qc_named_numbers *numbers);
qc_named_numbers qc_named_numbers_from_json(json_t *object);

#endif
