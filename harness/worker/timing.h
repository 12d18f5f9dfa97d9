/* `bench` for one case. */
#ifndef QC_HARNESS_WORKER_TIMING_H
#define QC_HARNESS_WORKER_TIMING_H

#include "harness/judge/trial.h"

/* After a run that passed: fills in all but the clock. False where the backend failed. With 0 for
 * `samples`, it takes as many as fit a short while, and on a slow device makes them shorter. */
bool qc_timing_measure(qc_trial *trial, const qc_spec *spec, size_t samples, qc_timing *timing);

#endif
