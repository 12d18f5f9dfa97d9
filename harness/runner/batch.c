/* One batch of requests, from the queue through the workers to the callbacks. */
#include "harness/runner/crew.h"

#include "harness/runner/inquiry.h"
#include "harness/runner/interrupt.h"
#include "harness/runner/queue.h"

#include <stdlib.h>

#define MAX_FAILED_OPENINGS 3
/* Deaths in a row after which the driver itself is in doubt. A hang costs more, so counts more. */
#define MAX_DEATHS 24
#define DEATHS_PER_TIMEOUT 3
/* A new worker builds its pipelines anew. So past this many steady failures, a rerun stays in its
 * worker if that pipeline has already failed in a new one. */
#define THOROUGH_INQUIRIES 16

typedef struct lane {
    size_t request;     /* the one that it must settle, or QC_NO_REQUEST */
    qc_inquiry inquiry; /* under way while it has a record */
    bool checking;      /* runs a case that once survived, to see if the device still works */
    const char *last_run, *before_last; /* in the present worker */
    size_t last_steady;
    unsigned failed_openings;
} lane;

typedef struct batch_run {
    qc_runner *runner;
    const qc_batch *batch;
    json_t *task;
    qc_queue *queue;
    lane *lanes;
    size_t open_lanes, settled;
    json_t *skip;    /* the device's answer to everything */
    size_t survivor; /* the latest request that passed or failed and left its worker alive */
    unsigned deaths, steady_failures;
    qc_ending ending;
    qc_error *why;
} batch_run;

static bool going(const batch_run *run) {
    return run->ending == QC_ENDING_COMPLETE && run->settled < run->batch->count;
}

static void end(batch_run *run, qc_ending ending, const char *preface, const json_t *record) {
    run->ending = ending;
    qc_record_explain(record, preface, run->why);
}

/* Takes the record over. */
static void settle(batch_run *run, lane *own, json_t *record) {
    if (!run->batch->finished(run->batch->user, own->request, record)) {
        run->ending = QC_ENDING_STOPPED;
    }
    json_decref(record);
    run->settled++;
    own->request = QC_NO_REQUEST;
    own->inquiry = (qc_inquiry){0};
}

static void count_death(batch_run *run, size_t index, const json_t *record) {
    run->deaths += qc_record_status(record) == QC_STATUS_TIMEOUT ? DEATHS_PER_TIMEOUT : 1;
    if (run->survivor != QC_NO_REQUEST) {
        run->lanes[index].checking = run->deaths >= MAX_DEATHS;
    } else if (run->deaths < MAX_DEATHS) {
        /* One kernel that crashes the compiler must not pass for a dead driver. */
        qc_queue_turn(run->queue, index);
    } else if (run->settled + 1 < run->batch->count) {
        end(run, QC_ENDING_GAVE_UP,
            "the driver died on every case that was tried, lastly: ", record);
    }
}

static void hear_opening(batch_run *run, size_t index, const json_t *record) {
    lane *own = &run->lanes[index];
    own->last_run = NULL;
    if (qc_record_status(record) == QC_STATUS_PASS) {
        own->failed_openings = 0;
    } else if (qc_record_status(record) == QC_STATUS_SKIP && run->settled == 0 && !run->skip) {
        run->skip = json_deep_copy(record);
    } else if (!run->skip && ++own->failed_openings == MAX_FAILED_OPENINGS) {
        /* The device may have room for fewer workers than were asked for. */
        if (own->inquiry.record) {
            settle(run, own, own->inquiry.record);
        }
        qc_queue_leave(run->queue, index, own->request != QC_NO_REQUEST);
        own->request = QC_NO_REQUEST;
        if (--run->open_lanes == 0 && going(run)) {
            end(run, QC_ENDING_GAVE_UP, "the device does not open: ", record);
        }
    }
}

static void hear_check(batch_run *run, lane *own, const json_t *record) {
    own->checking = false;
    run->deaths = 0;
    if (qc_json_fatal(record)) {
        end(run, QC_ENDING_GAVE_UP,
            "the driver now dies on every case, even on one that it ran before: ", record);
    }
}

static void hear_first(batch_run *run, lane *own, json_t *record) {
    const qc_batch *batch = run->batch;
    qc_status status = qc_record_status(record);
    if (qc_status_ran(status) && !qc_json_fatal(record)) {
        run->survivor = own->request;
        run->deaths = 0;
    }
    if (!qc_status_failed(status) || !batch->surprises ||
        !batch->surprises(batch->user, own->request, status)) {
        settle(run, own, json_incref(record));
        return;
    }
    bool familiar =
        run->steady_failures >= THOROUGH_INQUIRIES && own->last_steady != QC_NO_REQUEST &&
        batch->requests[own->last_steady].pipeline == batch->requests[own->request].pipeline;
    own->inquiry = (qc_inquiry){
        .record = json_incref(record), .suspect = own->before_last, .new_worker = !familiar};
}

static void hear_rerun(batch_run *run, size_t index, const json_t *record) {
    lane *own = &run->lanes[index];
    qc_inquiry *inquiry = &own->inquiry;
    qc_inquiry_advance(inquiry, qc_record_status(record));
    if (inquiry->step != QC_INQUIRY_DONE) {
        return;
    }
    if (inquiry->new_worker) {
        qc_worker_kill(&run->runner->workers[index]);
    } else if (qc_record_status(inquiry->record) != QC_STATUS_FLAKE) {
        run->steady_failures++;
        own->last_steady = own->request;
        if (qc_json_fatal(record)) {
            count_death(run, index, record);
        }
    }
    settle(run, own, inquiry->record);
}

static void hear(batch_run *run, size_t index, json_t *record) {
    lane *own = &run->lanes[index];
    if (json_is_true(json_object_get(record, "refused"))) {
        end(run, QC_ENDING_REFUSED, "", record);
    } else if (!run->runner->doing[index]) {
        hear_opening(run, index, record);
    } else if (own->checking) {
        hear_check(run, own, record);
    } else if (own->inquiry.record) {
        hear_rerun(run, index, record);
    } else {
        hear_first(run, own, record);
    }
}

static bool take_request(batch_run *run, size_t index) {
    const qc_batch *batch = run->batch;
    lane *own = &run->lanes[index];
    own->request = qc_queue_take(run->queue, index, qc_now());
    if (own->request != QC_NO_REQUEST && batch->starting &&
        !batch->starting(batch->user, own->request)) {
        run->ending = QC_ENDING_STOPPED;
    }
    return own->request != QC_NO_REQUEST && going(run);
}

/* Gives an idle lane its next thing to do, if there is one. */
static void feed(batch_run *run, size_t index) {
    const qc_batch *batch = run->batch;
    lane *own = &run->lanes[index];
    qc_worker *worker = &run->runner->workers[index];
    if (!going(run) || worker->busy || own->failed_openings == MAX_FAILED_OPENINGS) {
        return;
    }
    while (run->skip && going(run) && (own->request != QC_NO_REQUEST || take_request(run, index))) {
        settle(run, own, json_deep_copy(run->skip));
    }
    if (run->skip || (own->request == QC_NO_REQUEST && !take_request(run, index))) {
        return;
    }
    if (own->inquiry.new_worker) {
        own->inquiry.new_worker = false;
        qc_worker_kill(worker);
    }
    if (!qc_worker_alive(worker)) {
        qc_crew_send_opening(run->runner, index);
        return;
    }
    const qc_request *request = &batch->requests[own->checking ? run->survivor : own->request];
    double timeout = batch->timeout + batch->timeout_factor * request->seconds;
    own->before_last = own->last_run;
    own->last_run = own->inquiry.step == QC_INQUIRY_SUSPECT ? own->inquiry.suspect : request->name;
    qc_crew_send(run->runner, index, run->task, own->last_run, timeout);
}

static void take_turn(batch_run *run) {
    size_t jobs = run->runner->settings.jobs;
    for (size_t i = 0; i < jobs; i++) {
        feed(run, i);
    }
    if (!going(run)) {
        return;
    }
    qc_crew_wait(run->runner);
    /* First, since the signal may have reached the workers too, and that is no crash. */
    if (qc_interrupted()) {
        run->ending = QC_ENDING_INTERRUPTED;
        qc_error_set(run->why, "interrupted");
    }
    for (size_t i = 0; i < jobs && going(run); i++) {
        json_t *record = qc_crew_collect(run->runner, i);
        if (record) {
            hear(run, i, record);
            json_decref(record);
            feed(run, i);
        }
    }
}

qc_ending qc_runner_run(qc_runner *runner, const qc_batch *batch, qc_error *why) {
    size_t jobs = runner->settings.jobs;
    batch_run run = {.runner = runner,
                     .batch = batch,
                     .task = json_deep_copy(batch->task),
                     .queue = qc_queue_new(batch->requests, batch->count, jobs, batch->in_order),
                     .lanes = qc_allocate(jobs, sizeof(lane)),
                     .open_lanes = jobs,
                     .survivor = QC_NO_REQUEST,
                     .why = why};
    for (size_t i = 0; i < jobs; i++) {
        run.lanes[i] = (lane){.request = QC_NO_REQUEST, .last_steady = QC_NO_REQUEST};
    }
    while (going(&run)) {
        take_turn(&run);
    }
    for (size_t i = 0; i < jobs; i++) {
        if (runner->workers[i].busy) {
            qc_worker_kill(&runner->workers[i]);
        }
        json_decref(run.lanes[i].inquiry.record);
    }
    json_decref(run.skip);
    json_decref(run.task);
    qc_queue_free(run.queue);
    free(run.lanes);
    return run.ending;
}
