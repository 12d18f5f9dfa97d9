/* The open backend that is being judged. */
#ifndef QC_HARNESS_JUDGE_SUBJECT_H
#define QC_HARNESS_JUDGE_SUBJECT_H

#include "qconform/backend.h"
#include "reports/results/record.h"

typedef struct qc_subject {
    const qc_backend *backend;
    void *session;
    /* Hear of each phase. Phases do not nest. */
    void *user;
    void (*enter)(void *user, qc_phase phase);
    void (*leave)(void *user);
} qc_subject;

#endif
