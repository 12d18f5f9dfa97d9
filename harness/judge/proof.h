/* How much a case can prove, told from its accepted ranges alone. */
#ifndef QC_HARNESS_JUDGE_PROOF_H
#define QC_HARNESS_JUDGE_PROOF_H

#include "cases/case.h"

/* Shares of an output's elements, each the greatest among the stages. */
typedef struct qc_proof {
    double saturated;   /* at an end of int8, where most errors are clamped away */
    double constant;    /* equal to the most common value */
    double two_answers; /* rounded to int8 with more than one answer */
    bool weak;          /* one of them is high, and that is not the case's purpose */
} qc_proof;

/* Of a case whose stages are all predicted. */
qc_proof qc_proof_measure(const qc_case *built);

#endif
