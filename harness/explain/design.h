/* Making a new case that meets given conditions, out of one that ran. */
#ifndef QC_HARNESS_EXPLAIN_DESIGN_H
#define QC_HARNESS_EXPLAIN_DESIGN_H

#include "harness/explain/study.h"

typedef struct qc_design {
    const qc_hypothesis *hypothesis; /* the case is to meet the trigger of no other */
    const qc_sample_list *starts;    /* it is made from one of these */
    qc_trigger wanted;
    int most_changes;    /* at random, beside those that the conditions need */
    bool needs_pipeline; /* it may have a new one, however many there have been */
} qc_design;

/* Gives a measured case with a name that is new to the study. False where it finds none. */
bool qc_design_case(qc_study *study, const qc_design *design, qc_sample *made);

/* The same for a case that differs from the sample in just that quantity: it has its plain value,
 * or else a drawn one. */
bool qc_design_change(qc_study *study, const qc_sample *from, size_t quantity, bool plain,
                      qc_sample *made);

/* Before each round of experiments. */
void qc_design_allow_pipelines(qc_study *study);

#endif
