/* Finding the causes of a run's failures by experiment. docs/explain.md has the method. */
#ifndef QC_HARNESS_EXPLAIN_EXPLAIN_H
#define QC_HARNESS_EXPLAIN_EXPLAIN_H

#include "harness/session/session.h"
#include "reports/results/report.h"

/* When experiments that begin now must end, on all devices. */
double qc_explain_end(const qc_options *options);

bool qc_results_have_failures(const qc_results *results);

/* Updates the results' causes. An interruption only ends the experiments. False, with the causes
 * as they were, where the device does not open or refuses the options. */
bool qc_explain(const qc_session *session, const qc_target *target, double deadline,
                qc_results *results, qc_error *error);

/* The part of the time until `end` that falls to the report's device with that index. */
double qc_explain_deadline(const qc_report *report, size_t device, double end);

#endif
