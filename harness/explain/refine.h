/* The experiments on one hypothesis: each is chosen to prove its trigger wrong. */
#ifndef QC_HARNESS_EXPLAIN_REFINE_H
#define QC_HARNESS_EXPLAIN_REFINE_H

#include "harness/explain/study.h"

/* The smallest failure like this one that shrinking finds. It stops at `enough` work, and keeps to
 * the cases that the hypothesis covers, or with NULL, to those that none does. */
qc_sample *qc_refine_shrink(qc_study *study, const qc_hypothesis *hypothesis, qc_sample *failure,
                            double enough);

/* Runs the failure again and again, with one quantity changed each time. */
void qc_refine_vary(qc_study *study, const qc_sample *failure);

/* Learns and experiments in turn, until that many rounds in a row leave the trigger as it is. */
void qc_refine(qc_study *study, qc_hypothesis *hypothesis, int quiet_rounds);

/* Tests the trigger on new cases, and fills the hypothesis's `check`. */
void qc_refine_check(qc_study *study, qc_hypothesis *hypothesis);

#endif
