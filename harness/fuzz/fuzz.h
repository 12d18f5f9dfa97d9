/* `fuzz` on every chosen device. It is a run whose cases are drawn as it goes. */
#ifndef QC_HARNESS_FUZZ_FUZZ_H
#define QC_HARNESS_FUZZ_FUZZ_H

#include "harness/options/options.h"

/* Gives the exit code. */
int qc_fuzz(const qc_options *options);

#endif
