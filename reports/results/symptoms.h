/* The mismatch patterns of a group's failures. */
#ifndef QC_REPORTS_RESULTS_SYMPTOMS_H
#define QC_REPORTS_RESULTS_SYMPTOMS_H

#include "reports/results/rules.h"

/* A new array of {id, text, cases, leads}: the commonest first, and among equals the one that more
 * cases put first. */
json_t *qc_symptoms_count(const qc_results *results, const qc_crowd *failures);

/* Of the patterns that most cases have, the one that most of them put first; or NULL. */
const json_t *qc_symptoms_leader(const json_t *patterns, size_t cases);

/* Appends a sentence, if there is anything to say. */
void qc_symptoms_tell(json_t *evidence, const json_t *patterns, size_t cases);

#endif
