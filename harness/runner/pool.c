#include "harness/runner/pool.h"

#include "harness/os/limits.h"
#include "harness/os/resources.h"
#include "harness/os/signals.h"
#include "harness/runner/budget.h"
#include "harness/runner/worker.h"
#include "util/clock.h"
#include "util/memory.h"
#include "util/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* How soon an idle worker looks for work again, and a signal just before the wait is seen. */
#define LONGEST_WAIT_SECONDS 0.25
/* A wait that lasts this much longer than it should was a pause of the whole job. */
#define PAUSE_SECONDS 0.1
/* For the journal, the trace, the results, and the start of a worker. */
#define OWN_DESCRIPTORS 20
/* Of the free memory, and of the device's heap: the rest is for other programs and the driver. */
#define USABLE_SHARE 0.85
/* Until a worker has told of its size. */
#define USUAL_WORKER_BYTES (UINT64_C(96) << 20)

struct qc_pool {
    qc_pool_settings settings;
    qc_strings options;
    qc_budget budget;
    qc_worker *workers;
    qc_process **processes;
    const char **doing; /* for each worker: the name of the case sent, or NULL for the opening */
    double waited_until;
    char *device; /* as the first worker that opened it described it */
};

qc_pool *qc_pool_new(const qc_pool_settings *settings) {
    qc_pool *pool = qc_allocate(1, sizeof *pool);
    pool->settings = *settings;
    qc_strings_add_all(&pool->options, settings->opening.options);
    pool->settings.opening.options = pool->options.items;

    uint32_t descriptors =
        qc_free_descriptors(OWN_DESCRIPTORS + QC_PROCESS_DESCRIPTORS * settings->jobs);
    size_t jobs = descriptors > OWN_DESCRIPTORS
                      ? (descriptors - OWN_DESCRIPTORS) / QC_PROCESS_DESCRIPTORS
                      : 0;
    jobs = settings->local || jobs == 0 ? 1 : jobs;
    pool->workers = qc_allocate(jobs, sizeof *pool->workers);
    pool->processes = qc_allocate(jobs, sizeof(void *));
    pool->doing = qc_allocate(jobs, sizeof *pool->doing);
    for (size_t i = 0; i < jobs; i++) {
        pool->processes[i] = &pool->workers[i].process;
    }
    pool->budget = (qc_budget){
        .host_bytes = settings->memory ? settings->memory
                                       : (uint64_t)(USABLE_SHARE * (double)qc_available_bytes()),
        .worker_bytes = USUAL_WORKER_BYTES,
        .slots = qc_allocate(jobs, sizeof(qc_slot_memory)),
        .slot_count = jobs,
        .first_in_line = QC_NO_SLOT};
    return pool;
}

void qc_pool_reset(qc_pool *pool) {
    for (size_t i = 0; i < pool->budget.slot_count; i++) {
        qc_worker_dismiss(&pool->workers[i]);
    }
    for (size_t i = 0; i < pool->budget.slot_count; i++) {
        qc_error error;
        if (!qc_worker_close(&pool->workers[i], &error)) {
            qc_note("%s", error.text);
        }
        pool->budget.slots[i].resident_bytes = 0;
    }
}

void qc_pool_free(qc_pool *pool) {
    if (pool) {
        qc_pool_reset(pool);
        qc_strings_free(&pool->options);
        free(pool->budget.slots);
        free(pool->workers);
        free(pool->processes);
        free(pool->doing);
        free(pool->device);
        free(pool);
    }
}

qc_reply qc_pool_open(qc_pool *pool) {
    qc_pool_reset(pool);
    qc_pool_send_opening(pool, 0);
    qc_reply reply;
    bool opening = false;
    do {
        qc_pool_wait(pool);
        if (qc_interruption()) {
            qc_pool_kill(pool, 0);
            return qc_reply_troubled(QC_TROUBLE_ENVIRONMENT, qc_interruption());
        }
    } while (!qc_pool_collect(pool, 0, &reply, &opening));
    return reply;
}

size_t qc_pool_slots(const qc_pool *pool) {
    size_t affordable = qc_budget_workers(&pool->budget);
    return affordable < pool->budget.slot_count ? affordable : pool->budget.slot_count;
}

bool qc_pool_alive(const qc_pool *pool, size_t slot) {
    return qc_worker_alive(&pool->workers[slot]);
}

bool qc_pool_busy(const qc_pool *pool, size_t slot) {
    return pool->workers[slot].busy;
}

void qc_pool_kill(qc_pool *pool, size_t slot) {
    qc_worker_kill(&pool->workers[slot]);
    pool->budget.slots[slot].resident_bytes = 0;
}

static qc_demand demand_of(const qc_request *request, bool alone) {
    return (qc_demand){(uint64_t)request->host_bytes, (uint64_t)request->device_bytes, alone};
}

uint64_t qc_pool_bytes_needed(const qc_pool *pool, const qc_request *request) {
    return qc_budget_least_bytes(&pool->budget, demand_of(request, false));
}

bool qc_pool_can_hold(const qc_pool *pool, const qc_request *request, qc_error *why) {
    /* The default is only a guess at what is free, so there the case gets its try. */
    const uint64_t needed = qc_pool_bytes_needed(pool, request);
    return !pool->settings.memory || needed <= pool->settings.memory ||
           qc_error_set(why,
                        "the case needs about %" PRIu64 "M of memory, and --memory is %" PRIu64 "M",
                        (needed >> 20) + 1, pool->settings.memory >> 20);
}

bool qc_pool_reserve(qc_pool *pool, size_t slot, const qc_request *request, bool alone) {
    for (;;) {
        size_t evicted = QC_NO_SLOT;
        qc_admission admission =
            qc_budget_ask(&pool->budget, slot, demand_of(request, alone), &evicted);
        if (admission != QC_ADMISSION_EVICT) {
            return admission == QC_ADMISSION_GRANTED;
        }
        qc_pool_kill(pool, evicted);
    }
}

void qc_pool_release(qc_pool *pool, size_t slot) {
    qc_budget_release(&pool->budget, slot);
}

void qc_pool_send(qc_pool *pool, size_t slot, const qc_task *task, double timeout) {
    const qc_pool_settings *settings = &pool->settings;
    qc_task sent = *task;
    sent.trace = settings->trace != NULL;
    pool->doing[slot] = task->name;
    qc_worker_send(&pool->workers[slot], settings->local, settings->manifest, &sent, timeout);
}

void qc_pool_send_opening(qc_pool *pool, size_t slot) {
    qc_pool_send(pool, slot, &pool->settings.opening, pool->settings.opening_timeout);
}

void qc_pool_wait(qc_pool *pool) {
    const size_t count = pool->budget.slot_count;
    double seconds = LONGEST_WAIT_SECONDS;
    for (size_t i = 0; i < count; i++) {
        seconds = fmin(seconds, qc_worker_patience(&pool->workers[i]));
    }
    qc_processes_wait(pool->processes, count, seconds);
    /* The clock runs on under `docker pause`, and a timeout must not. */
    const double now = qc_now();
    for (size_t i = 0; i < count; i++) {
        const double since = fmax(pool->waited_until, pool->workers[i].sent_at);
        qc_worker_add_time(&pool->workers[i], fmin(now - since, seconds + PAUSE_SECONDS));
    }
    pool->waited_until = now;
}

/* Once a GPU is lost its index may be another device's, and files may be rebuilt under a run. */
static void check_same_device(qc_pool *pool, qc_reply *reply) {
    const qc_identity *device = reply->devices;
    char *now = qc_format("%s, driver version %s, kernels %s", device->name,
                          device->driver_version ? device->driver_version : "unknown",
                          device->code_hash ? device->code_hash : "unknown");
    pool->device = pool->device ? pool->device : qc_duplicate(now);
    if (strcmp(now, pool->device) != 0) {
        qc_replace(&now, "a new worker opened (%s), but the run began on (%s)", now, pool->device);
        qc_reply_free(reply);
        *reply = qc_reply_troubled(QC_TROUBLE_ENVIRONMENT, now);
    }
    free(now);
}

bool qc_pool_collect(qc_pool *pool, size_t slot, qc_reply *reply, bool *opening) {
    qc_worker *worker = &pool->workers[slot];
    qc_budget *budget = &pool->budget;
    bool answered = qc_worker_collect(worker, reply);
    *opening = !pool->doing[slot];
    if (answered && *opening && reply->record.status == QC_STATUS_PASS && reply->device_count) {
        check_same_device(pool, reply);
    }
    if (answered && pool->settings.trace) {
        qc_trace_add(pool->settings.trace, slot, pool->doing[slot], worker->sent_at, reply);
    }
    if (answered && *opening && reply->record.status != QC_STATUS_PASS) {
        qc_worker_kill(worker);
    } else if (answered && *opening) {
        budget->worker_bytes = reply->resident_bytes;
        budget->device_bytes = (uint64_t)(USABLE_SHARE * (double)reply->heap_bytes);
    }
    if (!qc_worker_alive(worker)) {
        budget->slots[slot].resident_bytes = 0;
    } else if (answered) {
        budget->slots[slot].resident_bytes = reply->resident_bytes ? reply->resident_bytes : 1;
    }
    return answered;
}
