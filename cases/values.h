/* A case's seeded inputs, and the accepted ranges of its outputs. */
#ifndef QC_CASES_VALUES_H
#define QC_CASES_VALUES_H

#include "cases/case.h"

/* Call both for each stage in order, since a stage's scales are fitted to what the ones before it
 * should give. False means out of memory. */
bool qc_case_fill(qc_case *built, uint32_t stage, uint64_t seed);
bool qc_case_predict(qc_case *built, uint32_t stage);

void qc_case_free(qc_case *built);

/* Whether saturated, constant or two-answer outputs are what the case is for. */
bool qc_case_is_skewed_on_purpose(const qc_case *built);

#endif
