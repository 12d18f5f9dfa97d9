/* The supervisor's side of one worker. Each task gets exactly one reply: the worker's own, or one
 * that tells how the worker was lost. */
#ifndef QC_HARNESS_RUNNER_WORKER_H
#define QC_HARNESS_RUNNER_WORKER_H

#include "harness/os/process.h"
#include "harness/protocol/service.h"

/* Start from zeros. */
typedef struct qc_worker {
    qc_process process;
    /* In place of the process, with --no-fork. */
    const qc_service *service;
    void *state;
    qc_activity activity; /* also the last that a process showed */

    bool busy;
    bool has_reply; /* one that needs no waiting for */
    qc_reply reply;
    double sent_at;
    /* The timeout holds for the time in the backend, and again for the rest. */
    double timeout, backend_seconds, own_seconds;
} qc_worker;

bool qc_worker_alive(const qc_worker *worker);

/* Starts the worker first if it is not alive: within this process if `local` is given. */
void qc_worker_send(qc_worker *worker, const qc_service *local, const char *manifest,
                    const qc_task *task, double timeout);

/* The seconds that a wait for it may last. */
double qc_worker_patience(const qc_worker *worker);

/* Counts a wait toward its timeout. */
void qc_worker_add_time(qc_worker *worker, double seconds);

/* After a wait: false if there is no reply yet. */
bool qc_worker_collect(qc_worker *worker, qc_reply *reply);

/* Lets an idle worker begin to close its device, so that several can do so at once. */
void qc_worker_dismiss(qc_worker *worker);

/* Waits for an idle worker to close its device. False, with the cause, if that went wrong. */
bool qc_worker_close(qc_worker *worker, qc_error *error);

void qc_worker_kill(qc_worker *worker);

#endif
