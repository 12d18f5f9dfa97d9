/* The data of a linear that sums in floats. */
#ifndef QC_CASES_OPS_FLOAT_SUMS_H
#define QC_CASES_OPS_FLOAT_SUMS_H

#include "cases/case.h"

/* Of batched weights it draws only the first matrix. */
void qc_float_sums_fill(qc_case *built, qc_stage *stage, qc_random *random);

#endif
