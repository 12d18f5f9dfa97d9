/* A worker's work, as the runner sees it. */
#ifndef QC_HARNESS_PROTOCOL_SERVICE_H
#define QC_HARNESS_PROTOCOL_SERVICE_H

#include "harness/protocol/reply.h"
#include "harness/protocol/task.h"

#define QC_PHASE_CAPACITY 64

/* What a worker is doing. It lies in memory that the supervisor shares, so that it costs no system
 * call and outlives a crash. */
typedef struct qc_activity {
    qc_phase phase;
    char backend_phase[QC_PHASE_CAPACITY]; /* empty where the backend has named none */
    bool in_backend;                       /* a call into the backend is under way */
    uint32_t near_limits;                  /* qc_limits_near, when the task began */
} qc_activity;

/* For --no-fork, where the supervisor does a worker's work itself. */
typedef struct qc_service {
    void *(*begin)(qc_activity *activity);
    qc_reply (*answer)(void *state, const qc_task *task);
    void (*end)(void *state);
} qc_service;

#endif
