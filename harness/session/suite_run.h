/* A selection on every chosen device, from the options to the reports: `run`, `bench` and `fuzz`.
 */
#ifndef QC_HARNESS_SESSION_SUITE_RUN_H
#define QC_HARNESS_SESSION_SUITE_RUN_H

#include "harness/session/device_run.h"

/* Gives the exit code. */
int qc_suite_run(const qc_options *options, const qc_run_kind *kind);

#endif
