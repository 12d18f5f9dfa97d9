/* Reruns that tell what a failure is: steady, in need of the case before it, or a Flake. */
#ifndef QC_HARNESS_RUNNER_RERUN_H
#define QC_HARNESS_RUNNER_RERUN_H

#include "reports/results/record.h"

typedef enum qc_rerun_step {
    QC_RERUN_NONE,
    QC_RERUN_ALONE,       /* the case again */
    QC_RERUN_PREDECESSOR, /* the case that ran before it, in a new worker */
    QC_RERUN_AFTER,       /* and the case once more */
    QC_RERUN_DONE
} qc_rerun_step;

/* Start at QC_RERUN_ALONE, with no rounds. */
typedef struct qc_rerun {
    qc_rerun_step step;
    qc_record record;        /* of the first failure; in the end, the verdict */
    const char *predecessor; /* NULL where the case was its worker's first */
    bool new_worker;         /* whether the next step, or what follows the last, needs one */
    unsigned rounds;         /* in which it passed alone and failed after its predecessor */
} qc_rerun;

/* Takes the status that the present step gave, and moves on. */
void qc_rerun_advance(qc_rerun *rerun, qc_status status);

#endif
