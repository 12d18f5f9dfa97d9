/* The member `causes` of results.json. */
#ifndef QC_REPORTS_RESULTS_FILES_CAUSES_JSON_H
#define QC_REPORTS_RESULTS_FILES_CAUSES_JSON_H

#include "reports/results/cause.h"
#include "util/json.h"

json_t *qc_causes_to_json(const qc_causes *causes);

/* Passes over whatever is no cause. The array may be NULL. */
qc_causes qc_causes_from_json(const json_t *array);

#endif
