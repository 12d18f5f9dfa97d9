#include "harness/runner/pool.h"

#include "harness/os/coroutine.h"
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

/* What a pool and its parts have in common. */
typedef struct pool_state {
    qc_pool_settings settings;
    qc_strings options;
    qc_budget budget;
    qc_worker *workers;
    qc_process **processes;
    const char **doing; /* for each worker: the name of the case sent, or NULL for the opening */
    double waited_until;
    char *device; /* as the first worker that opened it described it */
} pool_state;

struct qc_pool {
    pool_state *state;
    size_t first, count; /* its slots among the state's */
    /* Of a part: */
    qc_coroutine *coroutine;
    qc_pool_user *body;
    void *user;
};

qc_pool *qc_pool_new(const qc_pool_settings *settings) {
    pool_state *state = qc_allocate(1, sizeof *state);
    state->settings = *settings;
    qc_strings_add_all(&state->options, settings->opening.options);
    state->settings.opening.options = state->options.items;

    uint32_t descriptors =
        qc_free_descriptors(OWN_DESCRIPTORS + QC_PROCESS_DESCRIPTORS * settings->jobs);
    size_t jobs = descriptors > OWN_DESCRIPTORS
                      ? (descriptors - OWN_DESCRIPTORS) / QC_PROCESS_DESCRIPTORS
                      : 0;
    jobs = settings->local || jobs == 0 ? 1 : jobs;
    state->workers = qc_allocate(jobs, sizeof *state->workers);
    state->processes = qc_allocate(jobs, sizeof(void *));
    state->doing = qc_allocate(jobs, sizeof *state->doing);
    for (size_t i = 0; i < jobs; i++) {
        state->processes[i] = &state->workers[i].process;
    }
    state->budget = (qc_budget){
        .host_bytes = settings->memory ? settings->memory
                                       : (uint64_t)(USABLE_SHARE * (double)qc_available_bytes()),
        .worker_bytes = USUAL_WORKER_BYTES,
        .slots = qc_allocate(jobs, sizeof(qc_slot_memory)),
        .slot_count = jobs,
        .first_in_line = QC_NO_SLOT};
    qc_pool *pool = qc_allocate(1, sizeof *pool);
    *pool = (qc_pool){.state = state, .count = jobs};
    return pool;
}

void qc_pool_reset(qc_pool *pool) {
    pool_state *state = pool->state;
    for (size_t i = pool->first; i < pool->first + pool->count; i++) {
        qc_worker_dismiss(&state->workers[i]);
    }
    for (size_t i = pool->first; i < pool->first + pool->count; i++) {
        qc_error error;
        if (!qc_worker_close(&state->workers[i], &error)) {
            qc_note("%s", error.text);
        }
        state->budget.slots[i].resident_bytes = 0;
    }
}

void qc_pool_free(qc_pool *pool) {
    if (pool) {
        pool_state *state = pool->state;
        qc_pool_reset(pool);
        qc_strings_free(&state->options);
        free(state->budget.slots);
        free(state->workers);
        free(state->processes);
        free(state->doing);
        free(state->device);
        free(state);
        free(pool);
    }
}

static void use_part(void *user) {
    qc_pool *part = user;
    part->body(part, part->user);
    /* Its worker would not outlive the coroutine. */
    qc_pool_reset(part);
}

void qc_pool_divide(qc_pool *pool, qc_pool_user *body, void *user) {
    const size_t slots = qc_pool_slots(pool);
    qc_pool *parts = qc_allocate(slots, sizeof *parts);
    size_t count = 0;
    for (; slots > 1 && count < slots; count++) {
        parts[count] =
            (qc_pool){.state = pool->state, .first = count, .count = 1, .body = body, .user = user};
        parts[count].coroutine = qc_coroutine_new(use_part, &parts[count]);
        if (!parts[count].coroutine) {
            break;
        }
    }
    if (count == 0) {
        body(pool, user);
    }
    for (size_t running = count; running > 0;) {
        for (size_t i = 0; i < count; i++) {
            if (parts[i].coroutine && !qc_coroutine_resume(parts[i].coroutine)) {
                parts[i].coroutine = NULL;
                running--;
            }
        }
        if (running > 0) {
            qc_pool_wait(pool);
        }
    }
    free(parts);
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
    size_t affordable = qc_budget_workers(&pool->state->budget);
    return affordable < pool->count ? affordable : pool->count;
}

static qc_worker *worker_of(const qc_pool *pool, size_t slot) {
    return &pool->state->workers[pool->first + slot];
}

bool qc_pool_alive(const qc_pool *pool, size_t slot) {
    return qc_worker_alive(worker_of(pool, slot));
}

bool qc_pool_busy(const qc_pool *pool, size_t slot) {
    return worker_of(pool, slot)->busy;
}

static void kill_worker(pool_state *state, size_t index) {
    qc_worker_kill(&state->workers[index]);
    state->budget.slots[index].resident_bytes = 0;
}

void qc_pool_kill(qc_pool *pool, size_t slot) {
    kill_worker(pool->state, pool->first + slot);
}

static qc_demand demand_of(const qc_request *request, bool alone) {
    return (qc_demand){(uint64_t)request->host_bytes, (uint64_t)request->device_bytes, alone};
}

uint64_t qc_pool_bytes_needed(const qc_pool *pool, const qc_request *request) {
    return qc_budget_least_bytes(&pool->state->budget, demand_of(request, false));
}

bool qc_pool_can_hold(const qc_pool *pool, const qc_request *request, qc_error *why) {
    /* The default is only a guess at what is free, so there the case gets its try. */
    const uint64_t needed = qc_pool_bytes_needed(pool, request);
    return !pool->state->settings.memory || needed <= pool->state->settings.memory ||
           qc_error_set(why,
                        "the case needs about %" PRIu64 "M of memory, and --memory is %" PRIu64 "M",
                        (needed >> 20) + 1, pool->state->settings.memory >> 20);
}

bool qc_pool_reserve(qc_pool *pool, size_t slot, const qc_request *request, bool alone) {
    for (;;) {
        size_t evicted = QC_NO_SLOT;
        qc_admission admission = qc_budget_ask(&pool->state->budget, pool->first + slot,
                                               demand_of(request, alone), &evicted);
        if (admission != QC_ADMISSION_EVICT) {
            return admission == QC_ADMISSION_GRANTED;
        }
        kill_worker(pool->state, evicted);
    }
}

void qc_pool_release(qc_pool *pool, size_t slot) {
    qc_budget_release(&pool->state->budget, pool->first + slot);
}

void qc_pool_send(qc_pool *pool, size_t slot, const qc_task *task, double timeout) {
    const qc_pool_settings *settings = &pool->state->settings;
    qc_task sent = *task;
    sent.trace = settings->trace != NULL;
    pool->state->doing[pool->first + slot] = task->name;
    qc_worker_send(worker_of(pool, slot), settings->local, settings->manifest, &sent, timeout);
}

void qc_pool_send_opening(qc_pool *pool, size_t slot) {
    qc_pool_send(pool, slot, &pool->state->settings.opening, pool->state->settings.opening_timeout);
}

void qc_pool_wait(qc_pool *pool) {
    if (pool->coroutine) {
        qc_coroutine_yield(pool->coroutine);
        return;
    }
    pool_state *state = pool->state;
    double seconds = LONGEST_WAIT_SECONDS;
    for (size_t i = 0; i < pool->count; i++) {
        seconds = fmin(seconds, qc_worker_patience(&state->workers[i]));
    }
    qc_processes_wait(state->processes, pool->count, seconds);
    /* The clock runs on under `docker pause`, and a timeout must not. */
    const double now = qc_now();
    for (size_t i = 0; i < pool->count; i++) {
        const double since = fmax(state->waited_until, state->workers[i].sent_at);
        qc_worker_add_time(&state->workers[i], fmin(now - since, seconds + PAUSE_SECONDS));
    }
    state->waited_until = now;
}

/* Once a GPU is lost its index may be another device's, and files may be rebuilt under a run. */
static void check_same_device(pool_state *state, qc_reply *reply) {
    const qc_identity *device = reply->devices;
    char *now = qc_format("%s, driver version %s, kernels %s", device->name,
                          device->driver_version ? device->driver_version : "unknown",
                          device->code_hash ? device->code_hash : "unknown");
    state->device = state->device ? state->device : qc_duplicate(now);
    if (strcmp(now, state->device) != 0) {
        qc_replace(&now, "a new worker opened (%s), but the run began on (%s)", now, state->device);
        qc_reply_free(reply);
        *reply = qc_reply_troubled(QC_TROUBLE_ENVIRONMENT, now);
    }
    free(now);
}

bool qc_pool_collect(qc_pool *pool, size_t slot, qc_reply *reply, bool *opening) {
    pool_state *state = pool->state;
    const size_t index = pool->first + slot;
    qc_worker *worker = &state->workers[index];
    qc_budget *budget = &state->budget;
    bool answered = qc_worker_collect(worker, reply);
    *opening = !state->doing[index];
    if (answered && *opening && reply->record.status == QC_STATUS_PASS && reply->device_count) {
        check_same_device(state, reply);
    }
    if (answered && state->settings.trace) {
        qc_trace_add(state->settings.trace, index, state->doing[index], worker->sent_at, reply);
    }
    if (answered && *opening && reply->record.status != QC_STATUS_PASS) {
        qc_worker_kill(worker);
    } else if (answered && *opening) {
        budget->worker_bytes = reply->resident_bytes;
        budget->device_bytes = (uint64_t)(USABLE_SHARE * (double)reply->heap_bytes);
    }
    if (!qc_worker_alive(worker)) {
        budget->slots[index].resident_bytes = 0;
    } else if (answered) {
        budget->slots[index].resident_bytes = reply->resident_bytes ? reply->resident_bytes : 1;
    }
    return answered;
}
