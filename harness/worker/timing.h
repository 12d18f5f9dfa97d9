/* `bench` for one case. */
#ifndef QC_HARNESS_WORKER_TIMING_H
#define QC_HARNESS_WORKER_TIMING_H

#include "harness/judge/trial.h"
#include "util/json.h"

/* After a run that passed: a new `timing` object, or NULL where the backend failed. With 0 for
 * `samples`, it takes as many as fit a short while, and on a slow device makes them shorter. */
json_t *qc_timing_measure(qc_trial *trial, const qc_spec *spec, size_t samples, bool device_clock);

#endif
