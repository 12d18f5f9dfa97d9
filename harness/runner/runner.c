#include "harness/runner/crew.h"

#include "harness/runner/interrupt.h"

#include <math.h>
#include <stdlib.h>

/* How soon an idle worker looks for work again, and a signal just before the poll is seen. */
#define LONGEST_WAIT_SECONDS 0.25

qc_runner *qc_runner_new(const qc_runner_settings *settings) {
    qc_runner *runner = qc_allocate(1, sizeof *runner);
    runner->settings = *settings;
    if (settings->local) {
        runner->settings.jobs = 1;
    }
    size_t jobs = runner->settings.jobs;
    runner->workers = qc_allocate(jobs, sizeof *runner->workers);
    runner->polls = qc_allocate(jobs * QC_WORKER_POLLS, sizeof *runner->polls);
    runner->doing = qc_allocate(jobs, sizeof *runner->doing);
    return runner;
}

void qc_runner_reset(qc_runner *runner) {
    for (size_t i = 0; i < runner->settings.jobs; i++) {
        qc_worker_dismiss(&runner->workers[i]);
    }
    for (size_t i = 0; i < runner->settings.jobs; i++) {
        json_t *record = qc_worker_close(&runner->workers[i]);
        if (record) {
            qc_error text;
            qc_record_explain(record, "on its way out, ", &text);
            qc_note("%s", text.text);
            json_decref(record);
        }
    }
}

void qc_runner_free(qc_runner *runner) {
    if (runner) {
        qc_runner_reset(runner);
        json_decref(runner->settings.opening);
        free(runner->workers);
        free(runner->polls);
        free(runner->doing);
        free(runner);
    }
}

void qc_crew_send(qc_runner *runner, size_t worker, json_t *task, const char *name,
                  double timeout) {
    const qc_runner_settings *settings = &runner->settings;
    if (name) {
        json_object_set_new(task, "name", json_string(name));
    }
    if (settings->trace) {
        json_object_set_new(task, "trace", json_true());
    }
    runner->doing[worker] = name;
    qc_worker_send(&runner->workers[worker], settings->local, settings->manifest, task, timeout);
}

void qc_crew_send_opening(qc_runner *runner, size_t worker) {
    qc_crew_send(runner, worker, runner->settings.opening, NULL, runner->settings.opening_timeout);
}

void qc_crew_wait(qc_runner *runner) {
    double seconds = LONGEST_WAIT_SECONDS;
    for (size_t i = 0; i < runner->settings.jobs; i++) {
        seconds = fmin(seconds,
                       qc_worker_watch(&runner->workers[i], &runner->polls[i * QC_WORKER_POLLS]));
    }
    poll(runner->polls, (nfds_t)runner->settings.jobs * QC_WORKER_POLLS, (int)ceil(seconds * 1e3));
}

json_t *qc_crew_collect(qc_runner *runner, size_t worker) {
    qc_worker *own = &runner->workers[worker];
    json_t *record = qc_worker_collect(own, &runner->polls[worker * QC_WORKER_POLLS]);
    if (!record) {
        return NULL;
    }
    const char *name = runner->doing[worker];
    if (runner->settings.trace) {
        qc_trace_add(runner->settings.trace, worker, name, own->sent_at, record);
        json_object_del(record, "spans");
    }
    if (!name && qc_record_status(record) != QC_STATUS_PASS) {
        qc_worker_kill(own);
    }
    return record;
}

json_t *qc_runner_open(qc_runner *runner) {
    qc_runner_reset(runner);
    qc_crew_send_opening(runner, 0);
    json_t *record = NULL;
    while (!record) {
        qc_crew_wait(runner);
        if (qc_interrupted()) {
            qc_worker_kill(&runner->workers[0]);
            return qc_record_new(QC_STATUS_MISSING, "interrupted");
        }
        record = qc_crew_collect(runner, 0);
    }
    return record;
}
