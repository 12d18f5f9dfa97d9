/* From a folder's linear to the input and the weights of a case, in the case's own form. */
#ifndef QC_CASES_GIVEN_FILL_LINEAR_H
#define QC_CASES_GIVEN_FILL_LINEAR_H

#include "cases/case.h"

void qc_given_fill_linear(qc_case *built, const qc_case *whole);

#endif
