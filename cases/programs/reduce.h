/* Making a failing program as small and as plain as it can be while it still fails. */
#ifndef QC_CASES_PROGRAMS_REDUCE_H
#define QC_CASES_PROGRAMS_REDUCE_H

#include "programs/program.h"

typedef enum qc_reduction_answer {
    QC_CANDIDATE_PASSES, /* or is skipped, or fails in another way than the original */
    QC_CANDIDATE_FAILS,
    QC_REDUCTION_STOPS /* time is up: no further question is asked */
} qc_reduction_answer;

/* Runs a candidate, which always has one right answer. Where it knows, it sets `wrong_word` to the
 * index of a wrong element of the case's output tensor, which saves many runs. */
typedef qc_reduction_answer qc_reduction_test(void *user, const qc_program *candidate,
                                              uint32_t *wrong_word);

/* A new program: the last one that failed. `wrong_word` is the original's, or QC_NO_VALUE. */
qc_program qc_program_reduce(const qc_program *program, uint32_t wrong_word,
                             qc_reduction_test *test, void *user);

#endif
