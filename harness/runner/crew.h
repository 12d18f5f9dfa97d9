/* The runner's workers, for runner.c and batch.c. */
#ifndef QC_HARNESS_RUNNER_CREW_H
#define QC_HARNESS_RUNNER_CREW_H

#include "harness/runner/runner.h"
#include "harness/runner/worker.h"

struct qc_runner {
    qc_runner_settings settings;
    qc_worker *workers;
    struct pollfd *polls;
    const char **doing; /* for each worker: the name of the case sent, or NULL for the opening */
};

void qc_crew_send_opening(qc_runner *runner, size_t worker);
void qc_crew_send(qc_runner *runner, size_t worker, json_t *task, const char *name, double timeout);

/* Until a worker has news, a signal comes, or a short while has passed. */
void qc_crew_wait(qc_runner *runner);

/* After the wait: the worker's new record, or NULL. */
json_t *qc_crew_collect(qc_runner *runner, size_t worker);

#endif
