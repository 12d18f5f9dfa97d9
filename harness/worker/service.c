#include "harness/worker/service.h"

#include "cases/given/given.h"
#include "cases/redraw.h"
#include "cases/text_case.h"
#include "gpu/builtin/builtin.h"
#include "harness/os/context.h"
#include "harness/os/limits.h"
#include "harness/os/process.h"
#include "harness/os/resources.h"
#include "harness/protocol/wire.h"
#include "harness/worker/compile.h"
#include "harness/worker/dump.h"
#include "harness/worker/isolation.h"
#include "harness/worker/loaded_backend.h"
#include "harness/worker/timing.h"
#include "util/memory.h"

#include <stdlib.h>

/* A driver's libraries and threads, before it has a case. */
#define OPENING_BYTES (UINT64_C(768) << 20)
/* OpenBLAS maps a buffer on its first product, and tries for ever if it cannot. */
#define BLAS_BUFFER_BYTES (UINT64_C(160) << 20)
/* Growth after which freed memory is worth giving back. */
#define TRIM_STEP_BYTES (UINT64_C(16) << 20)

typedef struct service_state {
    qc_activity *activity;
    qc_loaded loaded;
    bool local;
    uint64_t trimmed_bytes; /* resident, after the last trim */
} service_state;

/* For a trial that has begun well. */
static qc_reply perform(const qc_loaded *loaded, qc_trial *trial, const qc_spec *spec,
                        const qc_task *task) {
    if (task->action == QC_ACTION_EXPORT) {
        qc_message message = {0};
        return qc_outcome_reply(qc_trial_export(trial, task->folder, &message), &message);
    }
    qc_timing timing = {.device_clock = loaded->device_clock};
    bool timed = qc_trial_run(trial, task->repeat) && task->action == QC_ACTION_BENCH &&
                 qc_timing_measure(trial, spec, task->samples, &timing);
    qc_error error;
    if (task->action == QC_ACTION_DUMP && qc_trial_outcome(trial) != QC_OUT_OF_MEMORY &&
        !qc_dump_write(trial, spec, task->folder, &error)) {
        return qc_reply_troubled(QC_TROUBLE_REFUSED, error.text);
    }
    qc_reply reply = {.record = qc_trial_record(trial)};
    reply.record.timing = timed ? qc_clone(&timing, sizeof timing) : NULL;
    return reply;
}

static qc_reply try_spec(service_state *self, const qc_spec *spec, const qc_task *task) {
    const qc_subject *subject = &self->loaded.subject;
    const uint64_t bytes = (uint64_t)qc_cost_worker_bytes(qc_spec_cost(spec));
    self->activity->near_limits = qc_limits_near(bytes);
    if (self->activity->near_limits && !qc_can_map(bytes + BLAS_BUFFER_BYTES)) {
        return qc_reply_troubled(QC_TROUBLE_MEMORY, "the worker cannot map that much more");
    }
    if (task->action == QC_ACTION_COMPILE) {
        return qc_compile_case(subject, spec, task, self->local);
    }
    qc_trial *trial = NULL;
    qc_reply reply = qc_trial_begin(subject, spec, task->seed, &trial) == QC_OK
                         ? perform(&self->loaded, trial, spec, task)
                         : (qc_reply){.record = qc_trial_record(trial)};
    if (qc_trial_outcome(trial) == QC_OUT_OF_MEMORY) {
        reply.trouble = QC_TROUBLE_MEMORY;
    }
    /* Releasing what a lost device holds may hang or crash, and hide the first cause. The worker
     * is about to be killed anyway, unless it is the supervisor itself. */
    if (!qc_reply_ends_worker(&reply) || self->local) {
        qc_trial_end(trial);
    }
    return reply;
}

static qc_reply try_given(service_state *self, qc_spec spec, const qc_task *task) {
    if (!task->data) {
        return qc_reply_troubled(QC_TROUBLE_REFUSED, "the case needs the folder with its values");
    }
    qc_given given;
    qc_error error;
    const bool read = qc_given_read(task->data, &given, &error) &&
                      (qc_given_attach(&given, &spec, &error) ||
                       qc_error_set(&error, "%s has changed: %s", task->data, error.text));
    qc_reply reply =
        read ? try_spec(self, &spec, task) : qc_reply_troubled(QC_TROUBLE_REFUSED, error.text);
    qc_given_free(&given);
    return reply;
}

static qc_reply try_case(service_state *self, const qc_task *task) {
    qc_text_case read;
    qc_error error;
    if (!qc_text_case_read(&read, self->loaded.subject.backend->catalogue, task->name,
                           task->program, &error)) {
        return qc_reply_troubled(QC_TROUBLE_REFUSED, error.text);
    }
    qc_reply reply =
        read.spec.given.named ? try_given(self, read.spec, task) : try_spec(self, &read.spec, task);
    qc_text_case_free(&read);
    return reply;
}

static qc_reply try_case_with_fault(service_state *self, const qc_task *task) {
    void *session = self->loaded.subject.session;
    qc_error error = {"faults can be planted only in the built-in backend"};
    if (self->loaded.plugin || !qc_builtin_begin_fault(session, task->fault, &error)) {
        return qc_reply_troubled(QC_TROUBLE_REFUSED, error.text);
    }
    qc_reply reply = try_case(self, task);
    reply.modules_hash = qc_builtin_modules_hash(session);
    qc_builtin_end_fault(session);
    return reply;
}

static qc_reply redraw(const service_state *self, const qc_task *task) {
    const qc_backend *backend = self->loaded.subject.backend;
    qc_spec spec;
    qc_error error;
    if (!qc_spec_parse(backend->catalogue, task->name, &spec, &error)) {
        return qc_reply_troubled(QC_TROUBLE_REFUSED, error.text);
    }
    qc_reply reply = {.record = qc_record_make(QC_STATUS_PASS, NULL)};
    if (qc_spec_redraw_with(&spec, backend->takes)) {
        char name[QC_NAME_CAPACITY];
        qc_spec_print(&spec, name);
        reply.redrawn = qc_duplicate(name);
    }
    return reply;
}

static uint64_t resident_bytes(service_state *self) {
    uint64_t bytes = qc_own_footprint().resident;
    if (bytes > self->trimmed_bytes + TRIM_STEP_BYTES) {
        qc_resources_trim();
        bytes = self->trimmed_bytes = qc_own_footprint().resident;
    }
    return bytes;
}

static qc_reply answer(void *state, const qc_task *task) {
    service_state *self = state;
    qc_isolation_begin(self->activity);
    if (task->action == QC_ACTION_REDRAW) {
        return redraw(self, task);
    }
    qc_phases_begin_task(self->loaded.phases, task->trace);
    const bool first = !self->loaded.subject.backend;
    if (first) {
        self->activity->near_limits = qc_limits_near(OPENING_BYTES);
    }
    qc_reply reply = first         ? qc_loaded_begin(&self->loaded, task)
                     : task->fault ? try_case_with_fault(self, task)
                                   : try_case(self, task);
    qc_phases_end_task(self->loaded.phases, &reply);
    reply.resident_bytes = resident_bytes(self);
    return reply;
}

static service_state *begin(qc_activity *activity) {
    service_state *self = qc_allocate(1, sizeof *self);
    self->activity = activity;
    self->loaded.phases = qc_phases_new(activity);
    return self;
}

static void end(void *state) {
    service_state *self = state;
    qc_isolation_begin(self->activity);
    qc_loaded_end(&self->loaded);
    qc_phases_free(self->loaded.phases);
    free(self);
}

static void *begin_locally(qc_activity *activity) {
    service_state *self = begin(activity);
    self->local = true;
    qc_context_forbid_exit();
    return self;
}

const qc_service qc_local_service = {.begin = begin_locally, .answer = answer, .end = end};

bool qc_worker_main(const char *supervisor) {
    qc_channel channel;
    qc_activity *activity = qc_process_attach(supervisor, sizeof *activity, &channel);
    if (!activity) {
        return false;
    }
    qc_resources_tune_worker();
    service_state *self = begin(activity);
    for (qc_reception got = QC_PARTIAL; got == QC_PARTIAL || got == QC_RECEIVED;) {
        const char *line = NULL;
        qc_received_task received;
        got = qc_channel_receive(&channel, &line);
        if (got == QC_RECEIVED && qc_task_decode(line, &received)) {
            qc_reply reply = answer(self, &received.task);
            char *encoded = qc_reply_encode(&reply);
            qc_channel_send(&channel, encoded);
            free(encoded);
            qc_reply_free(&reply);
            qc_received_task_free(&received);
        }
    }
    end(self);
    qc_channel_close(&channel);
    return true;
}
