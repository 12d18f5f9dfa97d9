/* Deals requests out to lanes, one for each worker. A lane keeps a pipeline's requests, the
 * costliest pipelines go first, and a lane with nothing left takes half of a long tail. */
#ifndef QC_HARNESS_RUNNER_QUEUE_H
#define QC_HARNESS_RUNNER_QUEUE_H

#include "harness/runner/request.h"

typedef struct qc_queue qc_queue;

/* With `in_order`, every lane takes the first request that is left. */
qc_queue *qc_queue_new(const qc_request *requests, size_t count, size_t lanes, bool in_order);
void qc_queue_free(qc_queue *queue);

/* An index of a request, or QC_NO_REQUEST where the lane has nothing to do for now. */
size_t qc_queue_take(qc_queue *queue, size_t lane, double now);

/* Trades the rest of the lane's pipeline for another one, picked from all over the queue. */
void qc_queue_turn(qc_queue *queue, size_t lane);

/* Leaves the lane's rest to the others; with `undo`, also the request that it took last. */
void qc_queue_leave(qc_queue *queue, size_t lane, bool undo);

#endif
