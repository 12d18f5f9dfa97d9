/* The members of results.json other than its cases (docs/formats.md). */
#ifndef QC_REPORTS_RESULTS_FILES_RESULTS_JSON_H
#define QC_REPORTS_RESULTS_FILES_RESULTS_JSON_H

#include "reports/results/results.h"
#include "util/json.h"

#define QC_RESULTS_SCHEMA 1

/* A new object, from results that have their verdicts. */
json_t *qc_results_to_json(const qc_results *results);

/* Refuses any but QC_RESULTS_SCHEMA. The value may be NULL. */
bool qc_results_check_schema(const json_t *schema, qc_error *error);

/* Fills new results with what a run recorded, and with the members that we don't know. Verdicts,
 * counts, notes, groups and coverage are not read: they follow from the cases. It removes
 * members from the object. */
bool qc_results_from_json(qc_results *results, json_t *object, qc_error *error);

#endif
