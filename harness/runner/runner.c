#include "harness/runner/runner.h"

#include "harness/os/signals.h"
#include "harness/runner/queue.h"
#include "harness/runner/rerun.h"
#include "util/clock.h"
#include "util/memory.h"

#include <inttypes.h>
#include <stdlib.h>

#define MAX_FAILED_OPENINGS 3
/* Deaths in a row after which the driver itself is in doubt. A hang costs more, so counts more. */
#define MAX_DEATHS 24
#define DEATHS_PER_TIMEOUT 3
/* A new worker builds its pipelines anew. So past this many steady failures, a rerun stays in its
 * worker if that pipeline has already failed in a new one. */
#define THOROUGH_RERUNS 16

#define CANNOT_RUN_HERE "qconform cannot run cases here, and does not blame the driver: "

/* One worker's place, and the request that it has to finish. */
typedef struct slot {
    size_t index;
    size_t request; /* or QC_NO_REQUEST */
    qc_rerun rerun;
    const qc_request *predecessor;
    bool own_crash; /* the failure under rerun was a QC_TROUBLE_OWN_CRASH */
    bool alone;     /* the request met trouble, and now runs with no other worker alive */
    bool checking;  /* runs a case that once survived, to see if the device still works */
    const qc_request *last_run, *before_last; /* in the present worker */
    size_t last_steady;
    unsigned failed_openings;
} slot;

typedef struct batch_run {
    qc_pool *pool;
    const qc_batch *batch;
    qc_queue *queue;
    slot *slots;
    size_t slot_count, open_slots, finished;
    bool skipping; /* the device answers everything with `skip` */
    qc_record skip;
    size_t survivor; /* the latest request that passed or failed and left its worker alive */
    unsigned deaths, steady_failures;
    qc_ending ending;
    qc_error *why;
} batch_run;

static bool going(const batch_run *run) {
    return run->ending == QC_ENDING_COMPLETE && run->finished < run->batch->count;
}

static void end(batch_run *run, qc_ending ending, const char *preface, const qc_record *record) {
    run->ending = ending;
    qc_record_explain(record, preface, run->why);
}

static void give_up(batch_run *run, const char *preface, const qc_reply *reply) {
    end(run, QC_ENDING_GAVE_UP, reply->trouble ? CANNOT_RUN_HERE : preface, &reply->record);
}

static void make_missing(qc_record *record, const char *preface) {
    record->status = QC_STATUS_MISSING;
    qc_replace(&record->reason, "%s%s", preface, record->reason ? record->reason : "");
}

/* Takes the record over. */
static void finish(batch_run *run, slot *own, qc_record *record) {
    /* Only a crash that another case is shown to cause is the backend's doing. */
    if (own->own_crash && !record->needs_case) {
        make_missing(record, "qconform could not finish the case, and does not blame the driver: ");
    }
    if (!run->batch->finished(run->batch->user, own->request, record)) {
        run->ending = QC_ENDING_STOPPED;
    }
    qc_record_free(record);
    qc_pool_release(run->pool, own->index);
    run->finished++;
    own->request = QC_NO_REQUEST;
    own->rerun = (qc_rerun){0};
    own->own_crash = own->alone = false;
}

static void count_death(batch_run *run, slot *own, const qc_reply *reply) {
    run->deaths += reply->record.status == QC_STATUS_TIMEOUT ? DEATHS_PER_TIMEOUT : 1;
    if (run->survivor != QC_NO_REQUEST) {
        own->checking = run->deaths >= MAX_DEATHS;
    } else if (run->deaths < MAX_DEATHS) {
        /* One kernel that crashes the compiler must not pass for a dead driver. */
        qc_queue_switch_pipeline(run->queue, own->index);
    } else if (run->finished + 1 < run->batch->count) {
        give_up(run, "the driver died on every case that was tried, the last time with: ", reply);
    }
}

static void take_opening(batch_run *run, slot *own, const qc_reply *reply) {
    own->last_run = NULL;
    if (reply->record.status == QC_STATUS_PASS) {
        own->failed_openings = 0;
    } else if (reply->record.status == QC_STATUS_SKIP && run->finished == 0 && !run->skipping) {
        run->skipping = true;
        run->skip = qc_record_copy(&reply->record);
    } else if (!run->skipping && ++own->failed_openings == MAX_FAILED_OPENINGS) {
        /* The device may have room for fewer workers than were asked for. */
        if (own->rerun.step) {
            finish(run, own, &own->rerun.record);
        }
        qc_queue_leave(run->queue, own->index, own->request != QC_NO_REQUEST);
        qc_pool_release(run->pool, own->index);
        own->request = QC_NO_REQUEST;
        if (--run->open_slots == 0 && going(run)) {
            give_up(run, "the device does not open: ", reply);
        }
    }
}

static void take_check(batch_run *run, slot *own, const qc_reply *reply) {
    own->checking = false;
    run->deaths = 0;
    if (qc_reply_ends_worker(reply)) {
        give_up(run, "the driver now dies on every case, even on one that it ran before: ", reply);
    }
}

/* For want of memory, or something else in the environment. */
static void take_trouble(batch_run *run, slot *own, qc_reply *reply) {
    if (!own->alone) {
        own->alone = true;
        own->rerun.step = own->rerun.step ? QC_RERUN_ALONE : QC_RERUN_NONE;
        own->rerun.rounds = 0;
        return;
    }
    count_death(run, own, reply);
    if (own->rerun.step) {
        finish(run, own, &own->rerun.record);
        return;
    }
    qc_error preface = {"qconform could not run the case, and does not blame the driver: "};
    if (reply->trouble == QC_TROUBLE_MEMORY) {
        const qc_request *request = &run->batch->requests[own->request];
        qc_error_set(&preface,
                     "the case needs about %" PRIu64 "M of memory, %" PRIu64
                     "M of it on the device, and did not get it even with no other case running: ",
                     (qc_pool_bytes_needed(run->pool, request) >> 20) + 1,
                     ((uint64_t)request->device_bytes >> 20) + 1);
    }
    make_missing(&reply->record, preface.text);
    finish(run, own, &reply->record);
}

static void take_first(batch_run *run, slot *own, qc_reply *reply) {
    const qc_batch *batch = run->batch;
    const qc_status status = reply->record.status;
    if (batch->replied) {
        batch->replied(batch->user, own->request, reply);
    }
    if (qc_status_ran(status) && !qc_reply_ends_worker(reply)) {
        run->survivor = own->request;
        run->deaths = 0;
    }
    own->own_crash = reply->trouble == QC_TROUBLE_OWN_CRASH;
    if (!qc_status_failed(status) || !batch->is_unexpected ||
        !(own->own_crash || batch->is_unexpected(batch->user, own->request, status))) {
        finish(run, own, &reply->record);
        return;
    }
    bool familiar =
        run->steady_failures >= THOROUGH_RERUNS && own->last_steady != QC_NO_REQUEST &&
        batch->requests[own->last_steady].pipeline == batch->requests[own->request].pipeline;
    own->rerun = (qc_rerun){.step = QC_RERUN_ALONE,
                            .record = reply->record,
                            .predecessor = own->before_last ? own->before_last->name : NULL,
                            .new_worker = !familiar};
    own->predecessor = own->before_last;
    reply->record = (qc_record){0};
}

static void take_rerun(batch_run *run, slot *own, qc_reply *reply) {
    qc_rerun *rerun = &own->rerun;
    const qc_status status = reply->record.status;
    if (own->own_crash && rerun->step == QC_RERUN_ALONE && !reply->trouble &&
        qc_status_failed(status)) {
        /* This time the backend itself failed, which tells more. */
        qc_record_free(&rerun->record);
        rerun->record = qc_record_copy(&reply->record);
        own->own_crash = false;
    }
    qc_rerun_advance(rerun, status);
    if (rerun->step != QC_RERUN_DONE) {
        return;
    }
    if (rerun->new_worker) {
        qc_pool_kill(run->pool, own->index);
    } else if (rerun->record.status != QC_STATUS_FLAKE) {
        run->steady_failures++;
        own->last_steady = own->request;
        if (qc_reply_ends_worker(reply)) {
            count_death(run, own, reply);
        }
    }
    finish(run, own, &rerun->record);
}

static void take_reply(batch_run *run, slot *own, qc_reply *reply, bool opening) {
    if (reply->trouble == QC_TROUBLE_REFUSED) {
        end(run, QC_ENDING_REFUSED, "", &reply->record);
        return;
    }
    if (opening) {
        take_opening(run, own, reply);
        return;
    }
    /* Between the steps of a rerun the memory stays reserved, so that the worker stays too. */
    if (own->checking) {
        qc_pool_release(run->pool, own->index);
        take_check(run, own, reply);
    } else if (reply->trouble == QC_TROUBLE_MEMORY || reply->trouble == QC_TROUBLE_ENVIRONMENT) {
        qc_pool_release(run->pool, own->index);
        take_trouble(run, own, reply);
    } else if (own->rerun.step) {
        take_rerun(run, own, reply);
    } else {
        take_first(run, own, reply);
    }
}

/* Gives the slot a request that needs a worker, if there is one. */
static bool find_work(batch_run *run, slot *own) {
    const qc_batch *batch = run->batch;
    while (going(run)) {
        if (own->request == QC_NO_REQUEST) {
            own->request = qc_queue_take(run->queue, own->index, qc_now());
            if (own->request == QC_NO_REQUEST) {
                return false;
            }
            if (batch->starting && !batch->starting(batch->user, own->request)) {
                run->ending = QC_ENDING_STOPPED;
                return false;
            }
            qc_record known;
            if (batch->is_known && batch->is_known(batch->user, own->request, &known)) {
                finish(run, own, &known);
                continue;
            }
        }
        qc_error why;
        qc_record record;
        if (run->skipping) {
            record = qc_record_copy(&run->skip);
        } else if (own->rerun.step ||
                   qc_pool_can_hold(run->pool, &batch->requests[own->request], &why)) {
            return true;
        } else {
            record = qc_record_make(QC_STATUS_MISSING, why.text);
        }
        finish(run, own, &record);
    }
    return false;
}

/* Gives an idle slot its next thing to do, if there is one and memory allows. */
static void feed(batch_run *run, slot *own) {
    const qc_batch *batch = run->batch;
    if (qc_pool_busy(run->pool, own->index) || own->failed_openings == MAX_FAILED_OPENINGS ||
        !find_work(run, own)) {
        return;
    }
    const qc_request *request = &batch->requests[own->checking ? run->survivor : own->request];
    const qc_request *largest = request;
    if (own->rerun.step == QC_RERUN_PREDECESSOR) {
        request = own->predecessor;
        largest = request->host_bytes > largest->host_bytes ? request : largest;
    }
    if (own->rerun.new_worker) {
        own->rerun.new_worker = false;
        qc_pool_kill(run->pool, own->index);
        qc_pool_release(run->pool, own->index);
    }
    if (!qc_pool_reserve(run->pool, own->index, largest, own->alone)) {
        return;
    }
    if (!qc_pool_alive(run->pool, own->index)) {
        qc_pool_send_opening(run->pool, own->index);
        return;
    }
    own->before_last = own->last_run;
    own->last_run = request;
    qc_task task = batch->task;
    task.name = request->name;
    task.program = request->program;
    task.data = request->data;
    qc_pool_send(run->pool, own->index, &task,
                 batch->timeout + batch->timeout_factor * request->seconds);
}

static void feed_all(batch_run *run) {
    /* Twice, since a slot that was first in line may have held up the ones before it. */
    for (size_t i = 0; i < 2 * run->slot_count; i++) {
        feed(run, &run->slots[i % run->slot_count]);
    }
}

static void take_turn(batch_run *run) {
    feed_all(run);
    if (!going(run)) {
        return;
    }
    qc_pool_wait(run->pool);
    /* First, since the signal may have reached the workers too. */
    if (qc_interruption()) {
        run->ending = QC_ENDING_INTERRUPTED;
        qc_error_set(run->why, "%s", qc_interruption());
    }
    for (size_t i = 0; i < run->slot_count && going(run); i++) {
        qc_reply reply;
        bool opening = false;
        if (qc_pool_collect(run->pool, i, &reply, &opening)) {
            take_reply(run, &run->slots[i], &reply, opening);
            qc_reply_free(&reply);
            feed(run, &run->slots[i]);
        }
    }
}

static bool keep_record(void *user, size_t request, qc_record *record) {
    (void)request;
    *(qc_record *)user = *record;
    *record = (qc_record){0};
    return true;
}

qc_batch qc_batch_of_one(qc_batch batch, const qc_request *request, qc_record *record) {
    *record = (qc_record){0};
    batch.requests = request;
    batch.count = 1;
    batch.user = record;
    batch.finished = keep_record;
    return batch;
}

qc_ending qc_runner_run(qc_pool *pool, const qc_batch *batch, qc_error *why) {
    const size_t count = qc_pool_slots(pool);
    batch_run run = {.pool = pool,
                     .batch = batch,
                     .queue = qc_queue_new(batch->requests, batch->count, count, batch->in_order),
                     .slots = qc_allocate(count, sizeof(slot)),
                     .slot_count = count,
                     .open_slots = count,
                     .survivor = QC_NO_REQUEST,
                     .why = why};
    for (size_t i = 0; i < count; i++) {
        run.slots[i] = (slot){.index = i, .request = QC_NO_REQUEST, .last_steady = QC_NO_REQUEST};
    }
    while (going(&run)) {
        take_turn(&run);
    }
    for (size_t i = 0; i < count; i++) {
        /* A wrong answer stays one, though there was no time to rerun it. */
        if (run.ending == QC_ENDING_INTERRUPTED && run.slots[i].rerun.step) {
            finish(&run, &run.slots[i], &run.slots[i].rerun.record);
        }
        if (qc_pool_busy(pool, i)) {
            qc_pool_kill(pool, i);
        }
        qc_pool_release(pool, i);
        qc_record_free(&run.slots[i].rerun.record);
    }
    qc_record_free(&run.skip);
    qc_queue_free(run.queue);
    free(run.slots);
    return run.ending;
}
