/* Failures that do not come every time: whether they depend on the case, and what shows them. */
#ifndef QC_HARNESS_EXPLAIN_UNSTEADY_H
#define QC_HARNESS_EXPLAIN_UNSTEADY_H

#include "harness/explain/failures.h"
#include "reports/results/cause.h"

/* Adds one cause for failures with one symptom. False, with none added, where they come back if
 * their own cases are repeated and not if others are: those have a rule like any other. */
bool qc_unsteady_explain(qc_lab *lab, const qc_table *table, const qc_failure_list *failures,
                         qc_causes *causes);

#endif
