/* Finding the rules for failures of one op that have one symptom. */
#ifndef QC_HARNESS_EXPLAIN_RULES_H
#define QC_HARNESS_EXPLAIN_RULES_H

#include "harness/explain/failures.h"
#include "harness/explain/study.h"

/* Whether the row is of the study's op, and for a probe of its family. */
bool qc_study_takes_row(const qc_study *study, const qc_table *table, const qc_row *row);

/* Gives the study some of the run's passes. They cost nothing, and vary the kernels and layouts. */
void qc_study_add_passes(qc_study *study, const qc_table *table);

/* Whether that stage of the row's case meets the trigger. */
bool qc_row_meets(const qc_study *study, const qc_trigger *trigger, const qc_table *table,
                  const qc_row *row, uint32_t stage);

/* Adds hypotheses until they account for the failures or time is up, and checks them. A failure
 * that does not come again becomes unsteady. */
void qc_rules_find(qc_study *study, const qc_table *table, const qc_failure_list *failures);

#endif
