/* Deals requests out to slots, one for each worker. A slot keeps a pipeline's requests, the
 * costliest pipelines go first, and a slot with nothing left takes half of a long tail. */
#ifndef QC_HARNESS_RUNNER_QUEUE_H
#define QC_HARNESS_RUNNER_QUEUE_H

#include "harness/runner/request.h"

#include <stdbool.h>

typedef struct qc_queue qc_queue;

/* With `in_order`, every slot takes the first request that is left. */
qc_queue *qc_queue_new(const qc_request *requests, size_t count, size_t slots, bool in_order);
void qc_queue_free(qc_queue *queue);

/* An index of a request, or QC_NO_REQUEST where the slot has nothing to do for now. */
size_t qc_queue_take(qc_queue *queue, size_t slot, double now);

/* Trades the rest of the slot's pipeline for another one, picked from all over the queue. */
void qc_queue_switch_pipeline(qc_queue *queue, size_t slot);

/* Leaves the slot's rest to the others; with `undo`, also the request that it took last. */
void qc_queue_leave(qc_queue *queue, size_t slot, bool undo);

#endif
