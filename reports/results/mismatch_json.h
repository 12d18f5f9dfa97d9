/* A record's `mismatch` member (docs/formats.md). */
#ifndef QC_REPORTS_RESULTS_MISMATCH_JSON_H
#define QC_REPORTS_RESULTS_MISMATCH_JSON_H

#include "reports/results/mismatch.h"
#include "util/json.h"

/* Both give new values. */
json_t *qc_mismatch_to_json(const qc_mismatch *mismatch);
qc_mismatch *qc_mismatch_from_json(const json_t *object);

#endif
