/* The supervisor: requests in, records out. It keeps workers for one device, and outlives whatever
 * happens to them. It knows a case only by its name and its cost. */
#ifndef QC_HARNESS_RUNNER_RUNNER_H
#define QC_HARNESS_RUNNER_RUNNER_H

#include "harness/runner/request.h"
#include "harness/runner/service.h"
#include "harness/runner/trace.h"

typedef struct qc_runner qc_runner;

typedef struct qc_runner_settings {
    json_t *opening; /* each worker's first message; the runner takes it over */
    double opening_timeout;
    const char *manifest;    /* the only driver to load, or NULL */
    uint32_t jobs;           /* the most workers; each starts only once there is work for it */
    const qc_service *local; /* answers within this process, with no timeouts; or NULL */
    qc_trace *trace;         /* or NULL */
} qc_runner_settings;

qc_runner *qc_runner_new(const qc_runner_settings *settings);

/* Tells on standard error of a worker that dies while it closes its device. */
void qc_runner_free(qc_runner *runner);

/* A new worker's answer to the opening message, as a new record. The worker stays for later. */
json_t *qc_runner_open(qc_runner *runner);

typedef struct qc_batch {
    json_t *task; /* the message for each request, less its "name" */
    const qc_request *requests;
    size_t count;
    bool in_order;
    double timeout, timeout_factor; /* a request gets timeout + timeout_factor * its seconds */

    void *user;
    /* Once for each request that gets a result. It may change the record, which it must not free.
     * False stops the batch at once. */
    bool (*finished)(void *user, size_t request, json_t *record);
    /* Optional: before a request first goes to a worker. False stops the batch. */
    bool (*starting)(void *user, size_t request);
    /* Optional: whether a failure is a surprise. Only those are rerun to find Flakes, and count
     * toward giving up on a driver. */
    bool (*surprises)(void *user, size_t request, qc_status status);
} qc_batch;

typedef enum qc_ending {
    QC_ENDING_COMPLETE, /* every request was finished */
    QC_ENDING_STOPPED,  /* by a callback */
    QC_ENDING_INTERRUPTED,
    QC_ENDING_GAVE_UP, /* the device does not open, or dies on everything */
    QC_ENDING_REFUSED  /* a worker refused the opening message or a task: the user's mistake */
} qc_ending;

/* Fills `why` for the last three endings. Where the opening is answered with a Skip, each request
 * gets that record. Idle workers stay for the next batch. */
qc_ending qc_runner_run(qc_runner *runner, const qc_batch *batch, qc_error *why);

/* Ends the workers, so that the next batch inherits no state. */
void qc_runner_reset(qc_runner *runner);

#endif
