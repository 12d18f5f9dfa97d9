/* Reruns that tell what a failure is: steady, in need of the case before it, or a Flake. */
#ifndef QC_HARNESS_RUNNER_INQUIRY_H
#define QC_HARNESS_RUNNER_INQUIRY_H

#include "harness/runner/request.h"

typedef enum qc_inquiry_step {
    QC_INQUIRY_ALONE,   /* the case again */
    QC_INQUIRY_SUSPECT, /* the case that ran before it, in a new worker */
    QC_INQUIRY_AFTER,   /* and the case once more */
    QC_INQUIRY_DONE
} qc_inquiry_step;

/* Start with the first three members, and zeros. */
typedef struct qc_inquiry {
    json_t *record;      /* of the first failure; in the end, the verdict */
    const char *suspect; /* NULL where the case was its worker's first */
    bool new_worker;     /* whether the next step, or what follows the last, needs one */
    qc_inquiry_step step;
    unsigned rounds; /* in which it passed alone and failed after the suspect */
} qc_inquiry;

/* Takes the status that the present step gave, and moves on. */
void qc_inquiry_advance(qc_inquiry *inquiry, qc_status status);

#endif
