#include "harness/worker/adapter.h"

#include "harness/base/base.h"

#include <stdlib.h>

typedef struct adapted {
    qc_problem problem;
    qc_stage *stages;
    const qc_stage **pointers;
    void *prepared;
} adapted;

/* A backend's functions get no pointer to the backend, so this cannot be passed along. */
static qc_backend inner;

static void free_adapted(adapted *self) {
    free(self->stages);
    free(self->pointers);
    free(self);
}

static qc_outcome prepare(void *session, const qc_problem *problem, void **prepared,
                          qc_message *message) {
    adapted *self = qc_allocate(1, sizeof *self);
    self->stages = qc_allocate(problem->stage_count, sizeof(qc_stage));
    self->pointers = qc_allocate(problem->stage_count, sizeof(void *));
    self->problem = *problem;
    self->problem.stages = self->pointers;
    for (uint32_t i = 0; i < problem->stage_count; i++) {
        self->stages[i] = *problem->stages[i];
        self->stages[i].kernel = ((const qc_kernel_copy *)self->stages[i].kernel)->original;
        self->pointers[i] = &self->stages[i];
    }
    qc_outcome outcome = inner.prepare(session, &self->problem, &self->prepared, message);
    if (outcome == QC_OK) {
        *prepared = self;
    } else {
        free_adapted(self);
    }
    return outcome;
}

static void *unwrap(void *prepared) {
    return ((adapted *)prepared)->prepared;
}

static qc_outcome execute(void *prepared, qc_message *message) {
    return inner.execute(unwrap(prepared), message);
}

static void release(void *prepared) {
    inner.release(unwrap(prepared));
    free_adapted(prepared);
}

static qc_outcome time_runs(void *prepared, uint32_t runs, double *seconds, qc_message *message) {
    return inner.time(unwrap(prepared), runs, seconds, message);
}

static qc_outcome export_job(void *prepared, const qc_expectation *const *expectations,
                             const char *folder, qc_message *message) {
    return inner.export_job(unwrap(prepared), expectations, folder, message);
}

static const char *chosen_kernel(void *prepared) {
    return inner.chosen_kernel(unwrap(prepared));
}

void qc_adapter_wrap(qc_backend *backend) {
    inner = *backend;
    backend->prepare = prepare;
    backend->execute = execute;
    backend->release = release;
    backend->time = inner.time ? time_runs : NULL;
    backend->export_job = inner.export_job ? export_job : NULL;
    backend->chosen_kernel = inner.chosen_kernel ? chosen_kernel : NULL;
}
