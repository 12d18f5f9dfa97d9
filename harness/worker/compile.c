#include "harness/worker/compile.h"

#include "cases/limits.h"
#include "cases/name.h"
#include "cases/text_case.h"
#include "cases/values.h"
#include "reports/results/machine_code.h"
#include "util/files.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."
#define MAX_NAME_LENGTH 240

typedef struct compilation {
    const qc_task *task;
    char name[QC_NAME_CAPACITY];
    qc_case built;
    void *blocks[QC_MAX_TENSORS];
    qc_case_problem made;
    qc_pipeline_list pipelines;
    bool refused;
    qc_error error;
} compilation;

/* The name also names a file. */
static bool is_good_name(const char *name) {
    return name && *name && *name != '.' && name[strspn(name, NAME_CHARACTERS)] == '\0' &&
           strlen(name) <= MAX_NAME_LENGTH;
}

static void write_machine_code(compilation *self, const qc_built_pipeline *built) {
    char *file = qc_format("%s.txt", built->name);
    self->refused = !qc_file_write(self->task->folder, NULL, file, qc_write_text,
                                   built->machine_code, &self->error);
    free(file);
}

static void add_pipeline(void *user, const qc_built_pipeline *given) {
    compilation *self = user;
    qc_built_pipeline built;
    qc_struct_read(&built, sizeof built, given);
    if (!is_good_name(built.name)) {
        qc_error_set(&self->error,
                     "the backend names a pipeline \"%.300s\": a name is 1 to %d letters, digits, "
                     "_, - and dots, and starts with no dot",
                     built.name ? built.name : "", MAX_NAME_LENGTH);
        self->refused = true;
        return;
    }
    qc_pipeline_record *pipeline = qc_pipeline_list_add(&self->pipelines);
    pipeline->name = qc_duplicate(built.name);
    qc_strings_add_all(&pipeline->products, built.products);
    pipeline->now.seconds = built.seconds > 0 && built.seconds < 1e9 ? built.seconds : 0;
    for (uint32_t i = 0; i < built.statistic_count; i++) {
        qc_compiled_add_statistic(&pipeline->now, built.statistics[i].name,
                                  built.statistics[i].value);
    }
    if (built.machine_code) {
        pipeline->now.has_machine_code = true;
        qc_machine_code_scan(built.machine_code, &pipeline->now.instructions);
    }
    if (built.machine_code && self->task->folder && !self->refused) {
        write_machine_code(self, &built);
    }
}

/* The buffers hold zeros, but for a program's, whose text is one of its tensors. */
static bool make_problem(compilation *self) {
    qc_case *built = &self->built;
    const bool filled = qc_spec_is_program(&built->spec);
    if (!filled) {
        qc_case_assume_parameters(built);
    } else if (!qc_case_fill(built, 0, self->task->seed)) {
        return false;
    }
    for (uint32_t i = 0; i < built->tensor_count; i++) {
        qc_tensor *tensor = &built->tensors[i];
        self->blocks[i] = calloc(qc_guarded_bytes(tensor), 1);
        if (!self->blocks[i]) {
            return false;
        }
        tensor->data = (char *)self->blocks[i] + tensor->guard_bytes;
        if (filled && qc_tensor_is_read_only(tensor)) {
            qc_layout_pack(tensor, built->values[i], tensor->data);
        }
    }
    qc_case_problem_make(&self->made, built, self->name);
    return true;
}

static qc_outcome prepare(compilation *self, const qc_subject *subject, void **prepared,
                          qc_message *message) {
    const qc_backend *backend = subject->backend;
    qc_error declined;
    if (!qc_spec_supported(&self->built.spec, &declined)) {
        qc_message_set(message, "%.500s", declined.text);
        return QC_SKIP_DECLINED;
    }
    if (!make_problem(self)) {
        qc_message_set(message, "the host ran out of memory for the case's tensors");
        return QC_OUT_OF_MEMORY;
    }
    subject->enter(subject->user, QC_PHASE_PREPARE);
    const qc_outcome outcome =
        qc_problem_is_taken(&self->made.problem, backend->takes, message)
            ? backend->prepare(subject->session, &self->made.problem, prepared, message)
            : QC_SKIP_DECLINED;
    subject->leave(subject->user);
    return outcome;
}

static qc_outcome compile(compilation *self, const qc_subject *subject, void *prepared,
                          qc_message *message) {
    const qc_compile_parameters parameters = {.struct_size = sizeof parameters,
                                              .again = self->task->repeat > 1,
                                              .machine_code = self->task->folder != NULL,
                                              .user = self,
                                              .built = add_pipeline};
    qc_outcome outcome = QC_OK;
    for (uint32_t round = 0; outcome == QC_OK && (round == 0 || round < self->task->repeat);
         round++) {
        subject->enter(subject->user, QC_PHASE_COMPILE);
        outcome = subject->backend->compile(prepared, &parameters, message);
        subject->leave(subject->user);
        qc_pipeline_list_sort(&self->pipelines);
    }
    return outcome;
}

qc_reply qc_compile_case(const qc_subject *subject, const qc_spec *spec, const qc_task *task,
                         bool local) {
    compilation *self = qc_allocate(1, sizeof *self);
    self->task = task;
    qc_spec_print(spec, self->name);
    qc_case_build(&self->built, spec);
    qc_message message = {0};
    void *prepared = NULL;
    qc_outcome outcome = prepare(self, subject, &prepared, &message);
    const bool is_prepared = outcome == QC_OK;
    outcome = is_prepared ? compile(self, subject, prepared, &message) : outcome;

    qc_reply reply = self->refused ? qc_reply_troubled(QC_TROUBLE_REFUSED, self->error.text)
                                   : qc_outcome_reply(outcome, &message);
    reply.record.pipelines = self->pipelines;
    if (reply.record.status == QC_STATUS_FAIL) {
        reply.record.phase = is_prepared ? QC_PHASE_COMPILE : QC_PHASE_PREPARE;
    }
    /* As after a run, a release might hide the first cause. */
    if (is_prepared && (local || !qc_reply_ends_worker(&reply))) {
        subject->backend->release(prepared);
    }
    for (uint32_t i = 0; i < self->built.tensor_count; i++) {
        free(self->blocks[i]);
    }
    qc_case_free(&self->built);
    free(self);
    return reply;
}
