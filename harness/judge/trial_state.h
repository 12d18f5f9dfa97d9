/* The inside of a trial, shared by the files of judge/. */
#ifndef QC_HARNESS_JUDGE_TRIAL_STATE_H
#define QC_HARNESS_JUDGE_TRIAL_STATE_H

#include "cases/name.h"
#include "cases/values.h"
#include "harness/judge/other_shape.h"
#include "harness/judge/proof.h"
#include "harness/judge/subject.h"

struct qc_trial {
    qc_subject subject;
    char name[QC_NAME_CAPACITY];
    qc_case built;
    qc_buffers buffers;
    bool predicted;
    qc_proof proof;

    qc_case_problem made;
    qc_other_shape *others; /* of a resized case: the prepared shape, and any that runs first */
    uint32_t other_count;
    void *prepared;
    bool is_prepared;

    qc_outcome outcome;
    qc_phase phase;        /* the one that gave the outcome */
    qc_message reason;     /* for an outcome but QC_OK, or a mismatch */
    qc_mismatch *mismatch; /* NULL, or the room below */
    qc_mismatch mismatch_room;
    uint32_t shown_stage; /* the first wrong one, or else the last */
    uint64_t first_digest;
};

/* Judges the buffers as the backend returned them. False sets the reason, and either the mismatch
 * or the outcome QC_OUT_OF_MEMORY. */
bool qc_trial_inspect(struct qc_trial *trial);

/* After an inspection that passed. False, likewise, if a run's outputs differ from the first's. */
bool qc_trial_check_steady(struct qc_trial *trial, uint32_t run);

#endif
