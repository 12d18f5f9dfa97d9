/* A device's identity where it meets a socket or a file. */
#ifndef QC_REPORTS_RESULTS_IDENTITY_JSON_H
#define QC_REPORTS_RESULTS_IDENTITY_JSON_H

#include "reports/results/identity.h"
#include "util/json.h"

/* A new object. */
json_t *qc_identity_to_json(const qc_identity *identity);

/* Members that are absent, or of another type, stay empty. */
qc_identity qc_identity_from_json(const json_t *object);

#endif
