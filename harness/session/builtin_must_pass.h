/* The must-pass lists of the built-in kernels, by version. The build works them out, since
 * generating one takes most of the time of a short run. */
#ifndef QC_HARNESS_SESSION_BUILTIN_MUST_PASS_H
#define QC_HARNESS_SESSION_BUILTIN_MUST_PASS_H

#include "cases/suites.h"
#include "reports/results/header.h"

/* Zeros in a cross build. */
extern const qc_name_set qc_builtin_must_pass[QC_SUITE_VERSION + 1];

#endif
