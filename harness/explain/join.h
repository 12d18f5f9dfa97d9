/* One fault can give several hypotheses, as when it shows on some kinds of data and seldom on
 * others. This joins them. */
#ifndef QC_HARNESS_EXPLAIN_JOIN_H
#define QC_HARNESS_EXPLAIN_JOIN_H

#include "harness/explain/study.h"

/* Joins the study's last hypothesis to an earlier one if experiments allow it. */
void qc_join_last_hypothesis(qc_study *study);

/* Sets aside those whose every failure another accounts for. */
void qc_drop_needless_hypotheses(qc_study *study);

#endif
