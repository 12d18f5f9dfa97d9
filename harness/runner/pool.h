/* The workers of one device. One that opens another device, or other kernels, gets no case. */
#ifndef QC_HARNESS_RUNNER_POOL_H
#define QC_HARNESS_RUNNER_POOL_H

#include "harness/protocol/service.h"
#include "harness/runner/request.h"
#include "harness/runner/trace.h"

typedef struct qc_pool qc_pool;

typedef struct qc_pool_settings {
    qc_task opening; /* each worker's first task; its options are copied */
    double opening_timeout;
    const char *manifest;    /* the only driver to load, or NULL */
    uint32_t jobs;           /* the most workers; each starts only once there is work for it */
    uint64_t memory;         /* for all of them together; 0 is what the machine has free */
    const qc_service *local; /* answers within this process, with no timeouts; or NULL */
    qc_trace *trace;         /* or NULL */
} qc_pool_settings;

qc_pool *qc_pool_new(const qc_pool_settings *settings);

/* Ends the workers, so that the next batch inherits no state. Tells on standard error of one that
 * dies while it closes its device. */
void qc_pool_reset(qc_pool *pool);
void qc_pool_free(qc_pool *pool);

/* A new worker's reply to the opening task. The worker stays for later. */
qc_reply qc_pool_open(qc_pool *pool);

/* Calls `body` once for each slot, with a pool of that slot alone, and returns when all calls have.
 * They take turns, changing over only while one waits for its worker, and share the memory budget.
 */
typedef void qc_pool_user(qc_pool *part, void *user);
void qc_pool_divide(qc_pool *pool, qc_pool_user *body, void *user);

/* ---- For the runner. A slot is the place of one worker, alive or not ---- */

/* Fewer than the jobs where memory or file descriptors are short. It may fall after an opening. */
size_t qc_pool_slots(const qc_pool *pool);

bool qc_pool_alive(const qc_pool *pool, size_t slot);
bool qc_pool_busy(const qc_pool *pool, size_t slot);
void qc_pool_kill(qc_pool *pool, size_t slot);

/* False, with the size that it needs, for a request that would pass --memory even alone. */
bool qc_pool_can_hold(const qc_pool *pool, const qc_request *request, qc_error *why);

/* What the request and one worker need together. */
uint64_t qc_pool_bytes_needed(const qc_pool *pool, const qc_request *request);

/* Sets memory aside for the slot's next case, ending idle workers if it must. With `alone`, no
 * other worker stays alive. False where the slot has to wait, and ask again. */
bool qc_pool_reserve(qc_pool *pool, size_t slot, const qc_request *request, bool alone);
void qc_pool_release(qc_pool *pool, size_t slot);

void qc_pool_send_opening(qc_pool *pool, size_t slot);
void qc_pool_send(qc_pool *pool, size_t slot, const qc_task *task, double timeout);

/* Until a worker has news, a signal comes, or a short while has passed. */
void qc_pool_wait(qc_pool *pool);

/* After the wait: false if the slot has no reply yet. `opening` tells what it answers. */
bool qc_pool_collect(qc_pool *pool, size_t slot, qc_reply *reply, bool *opening);

#endif
