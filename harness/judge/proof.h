/* How much a case can prove, told from its accepted ranges alone. */
#ifndef QC_HARNESS_JUDGE_PROOF_H
#define QC_HARNESS_JUDGE_PROOF_H

#include "cases/case.h"
#include "reports/results/record.h"

/* Of a case whose stages are all predicted. */
qc_proof qc_proof_measure(const qc_case *built);

#endif
