/* Which shapes a case may be resized from. */
#ifndef QC_CASES_RESIZE_CHECK_H
#define QC_CASES_RESIZE_CHECK_H

#include "cases/spec.h"

/* Whether the other shapes, if any, are within the limits on a case, and keep what backend.h
 * promises of `resize`. */
bool qc_resize_check(const qc_spec *spec, qc_error *error);

#endif
