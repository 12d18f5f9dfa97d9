/* A generated program has no sizes to vary. Its cause is what reducing it leaves. */
#ifndef QC_HARNESS_EXPLAIN_PROGRAMS_H
#define QC_HARNESS_EXPLAIN_PROGRAMS_H

#include "harness/explain/failures.h"
#include "reports/results/cause.h"

/* Reduces failures with one symptom until time is up, and adds a cause for each distinct fault. A
 * failure that does not come again becomes unsteady. */
void qc_programs_explain(qc_lab *lab, const qc_failure_list *failures, qc_causes *causes);

#endif
