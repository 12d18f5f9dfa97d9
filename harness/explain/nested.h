/* A fault whose trigger lies within that of a milder one. The wider rule holds for the failures of
 * both, so only the severity of their errors tells them apart. */
#ifndef QC_HARNESS_EXPLAIN_NESTED_H
#define QC_HARNESS_EXPLAIN_NESTED_H

#include "harness/explain/study.h"

/* If the hypothesis's more severe failures have sharp triggers of their own, it ceases to account
 * for them, so that they get a hypothesis too. Gives whether it did. */
bool qc_nested_release(qc_study *study, qc_hypothesis *hypothesis);

/* For a new hypothesis about that failure: the mildest errors that no wider rule accounts for. */
qc_severity qc_nested_mildest(const qc_study *study, const qc_sample *failure);

#endif
