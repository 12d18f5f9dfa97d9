/* A case's tensors, as files for NumPy. */
#ifndef QC_HARNESS_WORKER_DUMP_H
#define QC_HARNESS_WORKER_DUMP_H

#include "harness/judge/trial.h"

/* After a run: NAME.npy for each of the trial's arrays, output.bin, and its parameters as
 * case.json, which the supervisor completes. */
bool qc_dump_write(qc_trial *trial, const char *folder, qc_error *error);

#endif
