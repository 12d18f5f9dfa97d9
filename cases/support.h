/* Whether a case is one that its kernels' catalogue entries take. */
#ifndef QC_CASES_SUPPORT_H
#define QC_CASES_SUPPORT_H

#include "cases/spec.h"

/* If not, the error says why. */
bool qc_spec_supported(const qc_spec *spec, qc_error *error);

/* Normalizes the spec, and tells whether it is within the limits and supported. */
bool qc_spec_is_runnable(qc_spec *spec);

/* The same, with the reason. */
bool qc_spec_check_runnable(qc_spec *spec, qc_error *error);

#endif
