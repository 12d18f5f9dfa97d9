/* A record where it meets a socket or a file (docs/formats.md). */
#ifndef QC_REPORTS_RESULTS_RECORD_JSON_H
#define QC_REPORTS_RESULTS_RECORD_JSON_H

#include "reports/results/record.h"
#include "util/json.h"

/* How records are stored. Ten digits give back any fp32 or int32 value. */
#define QC_JSON_FLAGS (JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(10))

/* A new object, with the members that apply. */
json_t *qc_record_to_json(const qc_record *record);

/* Members that are absent, or of another type, stay empty. The status is QC_STATUS_COUNT where the
 * object has none that we know. */
qc_record qc_record_from_json(const json_t *object);

json_t *qc_timing_to_json(const qc_timing *timing);

#endif
