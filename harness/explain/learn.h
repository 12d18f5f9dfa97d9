/* The trigger that best fits what has run so far.
 *
 * The best is the one with the shortest description: the bits to state its conditions, and then to
 * say which cases failed among those that meet it and among the others. Failures that another
 * hypothesis accounts for are left out. */
#ifndef QC_HARNESS_EXPLAIN_LEARN_H
#define QC_HARNESS_EXPLAIN_LEARN_H

#include "harness/explain/study.h"

/* Replaces the hypothesis's trigger, and gives its bits. */
double qc_learn(const qc_study *study, qc_hypothesis *hypothesis);

/* The trigger that best tells those failures from the others. It holds for the first of them. */
qc_trigger qc_learn_difference(const qc_study *study, const qc_sample_list *failures,
                               const qc_sample_list *others);

/* The bits of a description of the same cases by several triggers. */
double qc_learn_bits(const qc_study *study, const qc_hypothesis *hypothesis,
                     const qc_trigger *triggers, size_t count);

#endif
