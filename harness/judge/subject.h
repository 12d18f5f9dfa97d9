/* The open backend that is being judged. */
#ifndef QC_HARNESS_JUDGE_SUBJECT_H
#define QC_HARNESS_JUDGE_SUBJECT_H

#include "qconform/backend.h"

typedef struct qc_subject {
    const qc_backend *backend;
    void *session;
    const qc_observer *observer;
} qc_subject;

#endif
