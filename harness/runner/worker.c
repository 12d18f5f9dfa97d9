#include "harness/runner/worker.h"

#include "harness/runner/request.h"

#include <math.h>
#include <sys/socket.h>

#define CLOSE_SECONDS 10.0
/* From the end of the channel to the exit status, which a core dump delays. */
#define DYING_SECONDS 10.0

bool qc_worker_alive(const qc_worker *worker) {
    return worker->server || worker->process.id;
}

void qc_worker_send(qc_worker *worker, const qc_service *local, const char *manifest,
                    const json_t *message, double timeout) {
    worker->busy = true;
    worker->sent_at = qc_now();
    worker->timeout = timeout;
    worker->process.spoke = false;
    if (!qc_worker_alive(worker)) {
        qc_error error;
        qc_process_choose_driver(manifest);
        if (local) {
            worker->server = qc_server_new(local, &worker->board);
        } else if (!qc_process_start(&worker->process, &error)) {
            worker->ready = qc_record_new(QC_STATUS_CRASH, error.text);
            return;
        }
    }
    if (worker->server) {
        worker->ready = qc_server_answer(worker->server, message);
    } else {
        /* If this fails the worker is dead, which the poll will show. */
        qc_channel_send(&worker->process.channel, message);
    }
}

double qc_worker_watch(const qc_worker *worker, struct pollfd polls[QC_WORKER_POLLS]) {
    const qc_process *process = &worker->process;
    polls[0] = (struct pollfd){.fd = process->id ? process->channel.socket : -1, .events = POLLIN};
    polls[1] = (struct pollfd){.fd = process->id ? process->output_pipe : -1, .events = POLLIN};
    if (worker->ready) {
        return 0;
    }
    return worker->busy ? fmax(0, worker->sent_at + worker->timeout - qc_now()) : INFINITY;
}

static void add_output(json_t *record, const qc_process *process) {
    if (process->output[0]) {
        qc_member_set(record, "output", "%s", process->output);
    }
}

static json_t *obituary(const qc_process *process, qc_status status, const char *cause) {
    json_t *record = qc_record_new(status, cause);
    if (process->last_phase[0]) {
        qc_member_set(record, "phase", "%s", process->last_phase);
        qc_member_set(record, "reason", "%s, in the phase \"%s\"", cause, process->last_phase);
    }
    add_output(record, process);
    return record;
}

static json_t *receive(qc_process *process) {
    json_t *record = NULL;
    qc_error how;
    qc_reception got = qc_channel_receive(&process->channel, &record);
    if (got == QC_PARTIAL) {
        return NULL;
    }
    if (got == QC_CLOSED) {
        qc_process_end(process, DYING_SECONDS, &how);
        return obituary(process, QC_STATUS_CRASH, how.text);
    }
    qc_status status = qc_record_status(record);
    if (status == QC_STATUS_COUNT) {
        json_decref(record);
        qc_process_end(process, 0, &how);
        return obituary(process, QC_STATUS_CRASH, "the worker sent something that is no result");
    }
    if (qc_status_failed(status)) {
        qc_process_listen(process);
        if (process->spoke || status == QC_STATUS_CRASH) {
            add_output(record, process);
        }
    }
    return record;
}

static json_t *time_out(qc_worker *worker) {
    qc_error how;
    qc_process_end(&worker->process, 0, &how);
    qc_error_set(&how, "no result within %.3g s", worker->timeout);
    return obituary(&worker->process, QC_STATUS_TIMEOUT, how.text);
}

json_t *qc_worker_collect(qc_worker *worker, const struct pollfd polls[QC_WORKER_POLLS]) {
    json_t *record = worker->ready;
    worker->ready = NULL;
    if (worker->process.id) {
        if (polls[1].revents) {
            qc_process_listen(&worker->process);
        }
        if (!worker->busy) {
            /* No case is to blame for a death between two of them. */
            if (polls[0].revents) {
                qc_worker_kill(worker);
            }
        } else if (polls[0].revents) {
            record = receive(&worker->process);
        } else if (qc_now() > worker->sent_at + worker->timeout) {
            /* The supervisor may have been held up since the poll, and the answer be there. */
            struct pollfd again = polls[0];
            record = poll(&again, 1, 0) == 0 ? time_out(worker) : NULL;
        }
    }
    if (record) {
        double microseconds = round((qc_now() - worker->sent_at) * 1e6);
        json_object_set_new(record, "seconds", json_real(microseconds / 1e6));
        worker->busy = false;
        if (qc_json_fatal(record)) {
            qc_worker_kill(worker);
        }
    }
    return record;
}

void qc_worker_dismiss(qc_worker *worker) {
    if (worker->process.id) {
        shutdown(worker->process.channel.socket, SHUT_WR);
    }
}

json_t *qc_worker_close(qc_worker *worker) {
    qc_error how;
    json_t *record = NULL;
    if (worker->process.id && !qc_process_end(&worker->process, CLOSE_SECONDS, &how)) {
        record = obituary(&worker->process, QC_STATUS_CRASH, how.text);
    }
    qc_worker_kill(worker);
    return record;
}

void qc_worker_kill(qc_worker *worker) {
    qc_error how;
    if (worker->process.id) {
        qc_process_end(&worker->process, 0, &how);
    }
    if (worker->server) {
        qc_server_free(worker->server);
    }
    json_decref(worker->ready);
    worker->server = NULL;
    worker->ready = NULL;
    worker->busy = false;
}
