/* The worker's side of the runner: it answers messages, and shows which phase it is in. */
#ifndef QC_HARNESS_RUNNER_SERVICE_H
#define QC_HARNESS_RUNNER_SERVICE_H

#include "qconform/backend.h"

#include <jansson.h>

/* A worker is this program, run as `qconform worker SUPERVISOR-PID`. */
#define QC_WORKER_COMMAND "worker"

#define QC_PHASE_CAPACITY 64

/* What workers do. `state` starts as NULL, and lasts from one message to the next. */
typedef struct qc_service {
    /* Gives a new record. After one with the status Crash, the worker is not used again. */
    json_t *(*answer)(void **state, const json_t *message, const qc_observer *observer);
    void (*finish)(void *state);
} qc_service;

/* Memory that the supervisor shares, so that a phase costs no system call and outlives a crash. */
typedef struct qc_board {
    char phase[QC_PHASE_CAPACITY];
} qc_board;

typedef struct qc_server qc_server;

qc_server *qc_server_new(const qc_service *service, qc_board *board);

/* The service's answer. If the message has "trace", it gets "spans": [name, start, seconds,
 * on the device], with starts on qc_now's clock. */
json_t *qc_server_answer(qc_server *server, const json_t *message);

void qc_server_free(qc_server *server);

/* All that a worker process does. Gives its exit code. */
int qc_service_main(const qc_service *service, const char *supervisor);

#endif
