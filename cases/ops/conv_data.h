/* A conv's inputs and weights, then its scales and bias, fitted to the accumulators they give. */
#ifndef QC_CASES_OPS_CONV_DATA_H
#define QC_CASES_OPS_CONV_DATA_H

#include "cases/case.h"

void qc_conv_fill(qc_case *built, qc_stage *stage, qc_random *random);

#endif
