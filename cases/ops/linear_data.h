/* A linear's inputs, weights, scales and bias. */
#ifndef QC_CASES_OPS_LINEAR_DATA_H
#define QC_CASES_OPS_LINEAR_DATA_H

#include "cases/case.h"

void qc_linear_fill(qc_case *built, qc_stage *stage, qc_random *random);

#endif
