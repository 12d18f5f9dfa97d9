/* A backend that answers from the reference, and then lets a test spoil the answer. */
#ifndef QC_TESTS_JUDGE_MOCK_H
#define QC_TESTS_JUDGE_MOCK_H

#include "harness/judge/trial.h"
#include "ref/op.h"

typedef struct mock {
    /* Gives an output element's value; NULL gives the lowest accepted one. */
    int (*element)(const qc_stage *stage, const uint32_t at[4], int lowest, int highest);
    /* After each stage has written its output. */
    void (*afterwards)(const qc_stage *stage, int run);
    qc_outcome outcome; /* of execute */
    bool rounds_ties_up, writes_nothing;
    /* Its own: */
    const qc_problem *problem;
    int runs;
} mock;

/* Whether the judge is at work, and not the mock or the test. */
extern bool mock_is_judging;

/* Of the last trial. */
extern qc_outcome mock_outcome;

/* The record of one trial of the named case. */
qc_record mock_try(mock backend, const char *name, uint32_t repeats);

#endif
