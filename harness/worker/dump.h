/* A case's tensors, as files for NumPy. */
#ifndef QC_HARNESS_WORKER_DUMP_H
#define QC_HARNESS_WORKER_DUMP_H

#include "harness/base/base.h"
#include "harness/judge/trial.h"

/* After a run: NAME.npy for each of the trial's arrays, and output.bin. */
bool qc_dump_write(qc_trial *trial, const char *folder, qc_error *error);

#endif
