/* The two verdicts. Conformance goes by raw statuses. The gate honours baselines and flakes, or
 * goes by the changes since an earlier run. docs/gating.md has the rules. */
#ifndef QC_REPORTS_RESULTS_VERDICT_H
#define QC_REPORTS_RESULTS_VERDICT_H

#include "reports/results/results.h"

/* Works out the changes, the counts, the coverage, the verdicts and the notes of finished results,
 * anew. */
void qc_results_judge(qc_results *results);

/* What the stronger of the passing verdicts covers, in sentences. Empty where neither passed. */
const qc_strings *qc_results_scope(const qc_results *results);

/* Whether the case is one of the reasons why the gate fails. */
bool qc_row_fails_gate(const qc_results *results, const qc_row *row);

#endif
