/* A hypothesis in plain words. */
#ifndef QC_HARNESS_EXPLAIN_TITLE_H
#define QC_HARNESS_EXPLAIN_TITLE_H

#include "harness/explain/study.h"
#include "reports/results/cause.h"

/* A new list, such as "the window is 3x3" and "the group count is 1". */
qc_strings qc_trigger_words(const qc_study *study, const qc_trigger *trigger);

/* A new string: "conv", or "the probe dot-s". */
char *qc_study_subject(const qc_study *study);

/* A new cause with no cases. The check and the subjects are of all that it stands for. */
qc_cause qc_hypothesis_describe(const qc_study *study, const qc_hypothesis *hypothesis,
                                const qc_check *check, const qc_strings *subjects);

#endif
