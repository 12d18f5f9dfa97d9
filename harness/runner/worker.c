#include "harness/runner/worker.h"

#include "harness/os/limits.h"
#include "harness/os/loader.h"
#include "harness/protocol/wire.h"
#include "util/clock.h"
#include "util/memory.h"

#include <math.h>
#include <stdlib.h>

#define CLOSE_SECONDS 10.0
/* From the end of the channel to the exit status, which a core dump delays. */
#define DYING_SECONDS 10.0

bool qc_worker_alive(const qc_worker *worker) {
    return worker->service || worker->process.id;
}

static void name_limits(qc_record *record, uint32_t limits) {
    qc_error text;
    qc_error_set(&text, "%s", record->reason ? record->reason : "");
    qc_limits_describe(limits, &text);
    qc_replace(&record->reason, "%s", text.text);
}

void qc_worker_send(qc_worker *worker, const qc_service *local, const char *manifest,
                    const qc_task *task, double timeout) {
    worker->busy = true;
    worker->sent_at = qc_now();
    worker->timeout = timeout;
    worker->backend_seconds = worker->own_seconds = 0;
    worker->process.has_new_output = false;
    if (!qc_worker_alive(worker)) {
        qc_error error;
        qc_loader_choose_driver(manifest);
        worker->activity = (qc_activity){0};
        if (local) {
            worker->service = local;
            worker->state = local->begin(&worker->activity);
        } else if (!qc_process_start(&worker->process, sizeof(qc_activity), &error)) {
            worker->activity.near_limits = qc_limits_near(0) | 1 << QC_LIMIT_PROCESSES;
            worker->reply = qc_reply_troubled(QC_TROUBLE_ENVIRONMENT, error.text);
            worker->has_reply = true;
            return;
        }
    }
    if (worker->service) {
        worker->reply = worker->service->answer(worker->state, task);
        worker->has_reply = true;
        worker->backend_seconds = qc_now() - worker->sent_at;
    } else {
        /* If this fails the worker is dead, which the wait will show. */
        char *line = qc_task_encode(task);
        qc_channel_send(&worker->process.channel, line);
        free(line);
    }
}

/* A backend can write anything there. */
static bool flag_in(const bool *flag) {
    return *(const volatile unsigned char *)flag != 0;
}

static const qc_activity *activity_of(const qc_worker *worker) {
    return worker->process.id ? worker->process.shared : &worker->activity;
}

static double seconds_left(const qc_worker *worker) {
    return worker->timeout - fmax(worker->backend_seconds, worker->own_seconds);
}

double qc_worker_patience(const qc_worker *worker) {
    if (worker->has_reply) {
        return 0;
    }
    return worker->busy ? fmax(0, seconds_left(worker)) : INFINITY;
}

void qc_worker_add_time(qc_worker *worker, double seconds) {
    if (worker->busy && !worker->has_reply) {
        bool in_backend = flag_in(&activity_of(worker)->in_backend);
        *(in_backend ? &worker->backend_seconds : &worker->own_seconds) += seconds;
    }
}

static void add_output(qc_record *record, const qc_process *process) {
    if (process->output[0]) {
        qc_replace(&record->output, "%s", process->output);
    }
}

/* Of a worker that has ended. */
static qc_record lost_worker_record(const qc_worker *worker, qc_status status, const char *cause) {
    const qc_activity *last = &worker->activity;
    qc_record record = qc_record_make(status, cause);
    record.phase = (unsigned)last->phase < QC_PHASE_COUNT ? last->phase : QC_PHASE_NONE;
    if (last->backend_phase[0]) {
        record.backend_phase = qc_format("%.*s", QC_PHASE_CAPACITY - 1, last->backend_phase);
    }
    if (qc_record_phase(&record)) {
        qc_replace(&record.reason, "%s, in the phase \"%s\"", cause, qc_record_phase(&record));
    }
    add_output(&record, &worker->process);
    return record;
}

static qc_trouble trouble_of(qc_process_fate fate, qc_trouble otherwise) {
    if (fate == QC_PROCESS_KILLED) {
        return QC_TROUBLE_MEMORY;
    }
    return fate == QC_PROCESS_DISTURBED ? QC_TROUBLE_ENVIRONMENT : otherwise;
}

static qc_reply died(qc_worker *worker) {
    qc_error how;
    qc_process_fate fate = qc_process_end(&worker->process, DYING_SECONDS, &worker->activity, &how);
    bool in_backend = flag_in(&worker->activity.in_backend);
    qc_reply reply = {.record = lost_worker_record(worker, QC_STATUS_CRASH, how.text),
                      .trouble =
                          trouble_of(fate, in_backend ? QC_TROUBLE_NONE : QC_TROUBLE_OWN_CRASH)};
    if (fate == QC_PROCESS_KILLED || fate == QC_PROCESS_DISTURBED) {
        worker->activity.near_limits |= 1 << QC_LIMIT_PROCESSOR_TIME;
    } else if (!in_backend) {
        worker->activity.near_limits |= qc_limits_near(0);
        qc_replace(&reply.record.reason, "%s, while qconform's own code ran", reply.record.reason);
    }
    return reply;
}

static qc_reply timed_out(qc_worker *worker) {
    qc_error how;
    qc_process_fate fate = qc_process_end(&worker->process, 0, &worker->activity, &how);
    bool ours = worker->own_seconds > worker->backend_seconds;
    if (fate != QC_PROCESS_DISTURBED) {
        qc_error_set(&how,
                     ours ? "qconform's own work took over %.3g s" : "no result within %.3g s",
                     worker->timeout);
    }
    return (qc_reply){.record = lost_worker_record(worker, QC_STATUS_TIMEOUT, how.text),
                      .trouble = trouble_of(fate, ours ? QC_TROUBLE_ENVIRONMENT : QC_TROUBLE_NONE)};
}

static bool receive(qc_worker *worker, qc_reply *reply) {
    qc_process *process = &worker->process;
    const char *line = NULL;
    qc_reception got = qc_channel_receive(&process->channel, &line);
    if (got == QC_CLOSED) {
        *reply = died(worker);
    } else if (got == QC_GARBLED || (got == QC_RECEIVED && !qc_reply_decode(line, reply))) {
        qc_error how;
        qc_process_end(process, 0, &worker->activity, &how);
        *reply = (qc_reply){
            .record = lost_worker_record(worker, QC_STATUS_CRASH,
                                         "the worker sent a message that is not a valid result")};
    } else if (got == QC_RECEIVED &&
               (qc_status_failed(reply->record.status) || reply->trouble == QC_TROUBLE_MEMORY)) {
        qc_process_read_output(process);
        if (process->has_new_output || qc_reply_ends_worker(reply)) {
            add_output(&reply->record, process);
        }
    }
    return got != QC_PARTIAL;
}

static bool take_reply(qc_worker *worker, qc_reply *reply) {
    const qc_process *process = &worker->process;
    if (worker->has_reply) {
        *reply = worker->reply;
        worker->reply = (qc_reply){0};
        worker->has_reply = false;
        return true;
    }
    if (process->readable && receive(worker, reply)) {
        return true;
    }
    if (process->exited && !process->readable) {
        *reply = died(worker);
        return true;
    }
    if (seconds_left(worker) <= 0 && !process->readable) {
        *reply = timed_out(worker);
        return true;
    }
    return false;
}

bool qc_worker_collect(qc_worker *worker, qc_reply *reply) {
    if (!worker->busy) {
        /* No case is to blame for a death between two of them. */
        if (worker->process.id && (worker->process.readable || worker->process.exited)) {
            qc_worker_kill(worker);
        }
        return false;
    }
    if (!take_reply(worker, reply)) {
        return false;
    }
    worker->busy = false;
    worker->process.readable = false;
    reply->record.seconds = round((worker->backend_seconds + worker->own_seconds) * 1e6) / 1e6;
    reply->near_limits = activity_of(worker)->near_limits;
    if (qc_reply_ends_worker(reply)) {
        if (reply->near_limits) {
            bool unexplained =
                reply->trouble == QC_TROUBLE_NONE || reply->trouble == QC_TROUBLE_OWN_CRASH;
            reply->trouble = unexplained ? QC_TROUBLE_ENVIRONMENT : reply->trouble;
            name_limits(&reply->record, reply->near_limits);
        }
        qc_worker_kill(worker);
    }
    return true;
}

void qc_worker_dismiss(qc_worker *worker) {
    if (worker->process.id) {
        qc_channel_finish(&worker->process.channel);
    }
}

bool qc_worker_close(qc_worker *worker, qc_error *error) {
    bool closed = !worker->process.id ||
                  qc_process_end(&worker->process, CLOSE_SECONDS, &worker->activity, error) ==
                      QC_PROCESS_SUCCEEDED;
    if (!closed) {
        qc_record record = lost_worker_record(worker, QC_STATUS_CRASH, error->text);
        qc_record_explain(&record, "after its last case, ", error);
        qc_record_free(&record);
    }
    qc_worker_kill(worker);
    return closed;
}

void qc_worker_kill(qc_worker *worker) {
    qc_error how;
    if (worker->process.id) {
        qc_process_end(&worker->process, 0, &worker->activity, &how);
    }
    if (worker->service) {
        worker->service->end(worker->state);
    }
    qc_reply_free(&worker->reply);
    worker->service = NULL;
    worker->has_reply = false;
    worker->busy = false;
}
