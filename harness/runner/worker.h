/* The supervisor's side of one worker. Each message gets exactly one record back: the worker's own,
 * or a Crash or a Timeout in its place, after which the worker is gone. */
#ifndef QC_HARNESS_RUNNER_WORKER_H
#define QC_HARNESS_RUNNER_WORKER_H

#include "harness/runner/process.h"

#include <poll.h>

#define QC_WORKER_POLLS 2

/* Start from zeros. */
typedef struct qc_worker {
    qc_process process;
    qc_server *server; /* in place of the process, with --no-fork */
    qc_board board;
    json_t *ready; /* a record that needs no waiting for */
    bool busy;
    double sent_at, timeout;
} qc_worker;

bool qc_worker_alive(const qc_worker *worker);

/* Starts the worker first if it is not alive: within this process if `local` is given. */
void qc_worker_send(qc_worker *worker, const qc_service *local, const char *manifest,
                    const json_t *message, double timeout);

/* Fills in what to poll for, and gives the seconds that the poll may last. */
double qc_worker_watch(const qc_worker *worker, struct pollfd polls[QC_WORKER_POLLS]);

/* After the poll: the new record, with its `seconds`, or NULL if there is none yet. */
json_t *qc_worker_collect(qc_worker *worker, const struct pollfd polls[QC_WORKER_POLLS]);

/* Lets an idle worker begin to close its device, so that several can do so at once. */
void qc_worker_dismiss(qc_worker *worker);

/* Waits for an idle worker to close its device, and gives a new record if that went wrong. */
json_t *qc_worker_close(qc_worker *worker);

void qc_worker_kill(qc_worker *worker);

#endif
