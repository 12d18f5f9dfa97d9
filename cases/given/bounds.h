/* The values for which the accepted ranges are proved. docs/numerics.md states them. */
#ifndef QC_CASES_GIVEN_BOUNDS_H
#define QC_CASES_GIVEN_BOUNDS_H

#include "cases/case.h"

/* For a case of one stage that has its values. An error starts with the name of the file. */
bool qc_given_within_bounds(const qc_case *whole, qc_error *error);

#endif
