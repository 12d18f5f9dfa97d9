#include "harness/worker/isolation.h"

#include "harness/os/context.h"
#include "util/clock.h"
#include "util/memory.h"

#include <stdlib.h>

typedef struct isolated_problem {
    const qc_problem *given;
    qc_tensor *saved_tensors;
    /* What the backend gets. */
    qc_problem problem;
    const qc_tensor **tensors;
    qc_stage *stages;
    const qc_stage **stage_pointers;
    void *prepared;
    struct isolated_problem *resized; /* the problems that it was resized to, the latest first */
} isolated_problem;

/* A backend's functions get no pointer to the backend, so these cannot be passed along. */
static qc_backend inner, outer;
static qc_kernel_original *original_of;
static qc_activity *shown;

void qc_isolation_begin(qc_activity *activity) {
    shown = activity;
}

void qc_isolation_enter(void) {
    qc_context_to_backend();
    shown->in_backend = true;
}

void qc_isolation_leave(void) {
    qc_context_from_backend();
    shown->in_backend = false;
}

/* The tensors are the case's own, which are not constant. */
static void leave_problem(const isolated_problem *self) {
    qc_isolation_leave();
    for (; self; self = self->resized) {
        for (uint32_t i = 0; i < self->given->tensor_count; i++) {
            *(qc_tensor *)self->given->tensors[i] = self->saved_tensors[i];
        }
    }
}

static qc_outcome list_devices(qc_device_found *found, void *user, qc_message *message) {
    qc_isolation_enter();
    qc_outcome outcome = inner.list_devices(found, user, message);
    qc_isolation_leave();
    return outcome;
}

static qc_outcome open_device(const qc_open_parameters *parameters, qc_device_found *found,
                              void *user, void **session, qc_message *message) {
    qc_isolation_enter();
    qc_outcome outcome = inner.open(parameters, found, user, session, message);
    qc_isolation_leave();
    return outcome;
}

static void close_device(void *session) {
    qc_isolation_enter();
    inner.close(session);
    qc_isolation_leave();
}

static isolated_problem *isolate_problem(const qc_problem *problem) {
    isolated_problem *self = qc_allocate(1, sizeof *self);
    self->given = problem;
    self->saved_tensors = qc_allocate(problem->tensor_count, sizeof(qc_tensor));
    self->tensors = qc_allocate(problem->tensor_count, sizeof(void *));
    for (uint32_t i = 0; i < problem->tensor_count; i++) {
        self->tensors[i] = problem->tensors[i];
        self->saved_tensors[i] = *problem->tensors[i];
    }
    self->stages = qc_allocate(problem->stage_count, sizeof(qc_stage));
    self->stage_pointers = qc_allocate(problem->stage_count, sizeof(void *));
    for (uint32_t i = 0; i < problem->stage_count; i++) {
        qc_stage *stage = &self->stages[i];
        *stage = *problem->stages[i];
        stage->kernel = original_of ? original_of(stage->kernel) : stage->kernel;
        self->stage_pointers[i] = stage;
    }
    self->problem = *problem;
    self->problem.tensors = self->tensors;
    self->problem.stages = self->stage_pointers;
    return self;
}

static void free_problem(isolated_problem *self) {
    while (self) {
        isolated_problem *next = self->resized;
        free(self->saved_tensors);
        free(self->tensors);
        free(self->stages);
        free(self->stage_pointers);
        free(self);
        self = next;
    }
}

static bool takes(const qc_problem *problem, qc_message *message) {
    isolated_problem *self = isolate_problem(problem);
    qc_isolation_enter();
    const bool taken = inner.takes(&self->problem, message);
    leave_problem(self);
    free_problem(self);
    return taken;
}

static qc_outcome prepare(void *session, const qc_problem *problem, void **prepared,
                          qc_message *message) {
    isolated_problem *self = isolate_problem(problem);
    qc_isolation_enter();
    qc_outcome outcome = inner.prepare(session, &self->problem, &self->prepared, message);
    leave_problem(self);
    if (outcome == QC_OK) {
        *prepared = self;
    } else {
        free_problem(self);
    }
    return outcome;
}

static qc_outcome execute(void *prepared, qc_message *message) {
    const isolated_problem *self = prepared;
    qc_isolation_enter();
    qc_outcome outcome = inner.execute(self->prepared, message);
    leave_problem(self);
    return outcome;
}

static qc_outcome resize(void *prepared, const qc_problem *problem, qc_message *message) {
    isolated_problem *self = prepared;
    isolated_problem *smaller = isolate_problem(problem);
    smaller->resized = self->resized;
    self->resized = smaller;
    qc_isolation_enter();
    qc_outcome outcome = inner.resize(self->prepared, &smaller->problem, message);
    leave_problem(self);
    return outcome;
}

static void release(void *prepared) {
    isolated_problem *self = prepared;
    qc_isolation_enter();
    inner.release(self->prepared);
    leave_problem(self);
    free_problem(self);
}

static qc_outcome time_runs(void *prepared, uint32_t runs, double *seconds, qc_message *message) {
    const isolated_problem *self = prepared;
    qc_isolation_enter();
    qc_outcome outcome = QC_OK;
    if (inner.time) {
        outcome = inner.time(self->prepared, runs, seconds, message);
    } else {
        /* Here, so that the cost of changing the context is not part of the time. */
        const double start = qc_now();
        for (uint32_t run = 0; run < runs && outcome == QC_OK; run++) {
            outcome = inner.execute(self->prepared, message);
        }
        *seconds = qc_now() - start;
    }
    leave_problem(self);
    return outcome;
}

static qc_outcome export_job(void *prepared, const qc_expectation *const *expectations,
                             const char *folder, qc_message *message) {
    const isolated_problem *self = prepared;
    qc_isolation_enter();
    qc_outcome outcome = inner.export_job(self->prepared, expectations, folder, message);
    leave_problem(self);
    return outcome;
}

static qc_outcome compile(void *prepared, const qc_compile_parameters *parameters,
                          qc_message *message) {
    const isolated_problem *self = prepared;
    qc_isolation_enter();
    qc_outcome outcome = inner.compile(self->prepared, parameters, message);
    leave_problem(self);
    return outcome;
}

static const char *chosen_kernel(void *prepared) {
    const isolated_problem *self = prepared;
    qc_isolation_enter();
    const char *name = inner.chosen_kernel(self->prepared);
    leave_problem(self);
    return name;
}

const qc_backend *qc_isolate(const qc_backend *backend, qc_kernel_original *original) {
    inner = outer = *backend;
    original_of = original;
    outer.list_devices = list_devices;
    outer.open = open_device;
    outer.close = close_device;
    outer.prepare = prepare;
    outer.execute = execute;
    outer.release = release;
    outer.time = time_runs;
    outer.export_job = inner.export_job ? export_job : NULL;
    outer.chosen_kernel = inner.chosen_kernel ? chosen_kernel : NULL;
    outer.takes = inner.takes ? takes : NULL;
    outer.resize = inner.resize ? resize : NULL;
    outer.compile = inner.compile ? compile : NULL;
    return &outer;
}
