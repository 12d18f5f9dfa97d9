/* The supervisor: requests in, records out. It keeps workers for one device, and outlives whatever
 * happens to them. It knows a case only by its name and its cost. */
#ifndef QC_HARNESS_RUNNER_RUNNER_H
#define QC_HARNESS_RUNNER_RUNNER_H

#include "harness/runner/pool.h"

typedef struct qc_batch {
    qc_task task; /* for each request, less its name */
    const qc_request *requests;
    size_t count;
    bool in_order;
    double timeout, timeout_factor; /* a request gets timeout + timeout_factor * its seconds */

    void *user;
    /* Once for each request that gets a result. It may change the record, or take it over and leave
     * zeros. False stops the batch at once. */
    bool (*finished)(void *user, size_t request, qc_record *record);
    /* Optional: before a request first goes to a worker. False stops the batch. */
    bool (*starting)(void *user, size_t request);
    /* Optional: whether a failure is unexpected. Only those are rerun to find Flakes, and count
     * toward giving up on a driver. */
    bool (*is_unexpected)(void *user, size_t request, qc_status status);
    /* Optional: true, with a new record, where the result is known without a worker. */
    bool (*is_known)(void *user, size_t request, qc_record *record);
    /* Optional: shows a worker's first result for a request, before `finished`. */
    void (*replied)(void *user, size_t request, const qc_reply *reply);
} qc_batch;

/* The batch for one request, whose result goes to `record`. That is zeros until then. */
qc_batch qc_batch_of_one(qc_batch batch, const qc_request *request, qc_record *record);

typedef enum qc_ending {
    QC_ENDING_COMPLETE, /* every request was finished */
    QC_ENDING_STOPPED,  /* by a callback */
    QC_ENDING_INTERRUPTED,
    QC_ENDING_GAVE_UP, /* the device does not open, or no case survives */
    QC_ENDING_REFUSED  /* a worker refused a task: the user's mistake */
} qc_ending;

/* Fills `why` for the last three endings. Where the opening is answered with a Skip, each request
 * gets that record. Idle workers stay for the next batch.
 *
 * A case that meets a qc_trouble is never a failure. It is tried again with no other worker alive,
 * and is Missing if the trouble stays. */
qc_ending qc_runner_run(qc_pool *pool, const qc_batch *batch, qc_error *why);

#endif
