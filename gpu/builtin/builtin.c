#include "gpu/builtin/builtin.h"

#include "gpu/builtin/options.h"
#include "gpu/builtin/shader_dir.h"
#include "gpu/kernels/kernels.h"
#include "gpu/repro/repro.h"
#include "gpu/vulkan/executor.h"

#include <stdlib.h>

typedef struct session {
    qc_builtin_options options;
    qc_device device;
    qc_traits traits; /* the device's, as the options leave them */
    qc_module_set modules;
    const qc_observer *observer;
} session;

typedef struct prepared {
    session *session;
    const qc_problem *problem;
    qc_job job;
    qc_resources resources;
} prepared;

static void close_session(void *handle) {
    session *self = handle;
    qc_device_close(&self->device);
    qc_module_set_free(&self->modules);
    free(self);
}

static qc_outcome open_session(const qc_open_parameters *parameters, qc_device_found *found,
                               void *user, void **handle, qc_message *message) {
    session *self = qc_vk_array(1, sizeof *self);
    self->observer = parameters->observer;
    qc_outcome outcome = QC_REFUSED;
    if (qc_builtin_options_parse(parameters->options, &self->options, message) &&
        qc_module_set_load(&self->modules, self->options.shader_dir, message)) {
        outcome =
            qc_device_open(&self->device, parameters->device_index, parameters->validate, message);
    }
    if (outcome != QC_OK) {
        close_session(self);
        return outcome;
    }
    self->traits = self->device.physical.traits;
    qc_builtin_options_apply(&self->options, &self->traits);
    qc_device_info info = qc_physical_info(&self->device.physical);
    info.code_hash = self->modules.hash;
    info.replaced_modules = self->modules.replaced;
    found(user, &info);
    *handle = self;
    return QC_OK;
}

static qc_outcome resolve_modules(qc_job *job, const qc_module *table, qc_message *message) {
    for (uint32_t i = 0; i < job->pipeline_count; i++) {
        qc_job_pipeline *pipeline = &job->pipelines[i];
        const qc_module *module = qc_module_find(table, pipeline->module);
        if (!module) {
            qc_message_set(message, "a planner asks for the unknown module %s", pipeline->module);
            return QC_ERROR;
        }
        if (!module->code) {
            qc_message_set(message, "%s is not built: it needs a newer glslang and Vulkan headers",
                           module->name);
            return QC_SKIP_NOT_BUILT;
        }
        pipeline->code = module->code;
        pipeline->code_words = (size_t)(module->code_end - module->code);
    }
    return QC_OK;
}

static qc_outcome plant(const session *self, const qc_problem *problem, qc_job *job,
                        qc_message *message) {
    const qc_fault *fault = self->options.fault;
    const qc_fault *variation = self->options.variation;
    bool altered = fault && qc_fault_plant(fault, problem, job);
    altered |= variation && qc_fault_plant(variation, problem, job);
    if (self->options.skip_unaltered && !altered) {
        qc_message_set(message, "the fault does not alter this case");
        return QC_SKIP_DECLINED;
    }
    return altered ? qc_job_fits(job, &self->traits, message) : QC_OK;
}

static qc_outcome make_job(const session *self, const qc_problem *problem, qc_job *job,
                           qc_message *message) {
    const qc_outcome planned = qc_kernels_plan(problem, &self->traits, job, message);
    /* A build that lacks a module cannot ask the device about its feature either. */
    const qc_outcome resolved = resolve_modules(job, self->modules.table, message);
    if (resolved != QC_OK) {
        return resolved;
    }
    return planned == QC_OK ? plant(self, problem, job, message) : planned;
}

static void release(void *handle) {
    prepared *self = handle;
    qc_resources_free(&self->resources);
    qc_job_free(&self->job);
    free(self);
}

static qc_outcome prepare(void *session_handle, const qc_problem *problem, void **handle,
                          qc_message *message) {
    prepared *self = qc_vk_array(1, sizeof *self);
    self->session = session_handle;
    self->problem = problem;
    self->resources = (qc_resources){.device = &self->session->device, .job = &self->job};
    const qc_outcome outcome = make_job(self->session, problem, &self->job, message);
    if (outcome == QC_OK) {
        *handle = self;
    } else {
        release(self);
    }
    return outcome;
}

static qc_outcome execute(void *handle, qc_message *message) {
    prepared *self = handle;
    return qc_execute(&self->resources, self->session->observer, message);
}

static qc_outcome time_runs(void *handle, uint32_t runs, double *seconds, qc_message *message) {
    const prepared *self = handle;
    return qc_execute_timed(&self->resources, runs, seconds, message);
}

static qc_outcome export_job(void *handle, const qc_expectation *const *expectations,
                             const char *folder, qc_message *message) {
    const prepared *self = handle;
    const qc_fault *fault = self->session->options.fault;
    qc_message caveat = {{0}};
    if (fault) {
        qc_message_set(&caveat, "qconform planted the fault %s: %s", fault->name,
                       fault->description);
    }
    const qc_repro repro = {.name = self->problem->name,
                            .job = &self->job,
                            .expectations = expectations,
                            .physical = &self->session->device.physical,
                            .modules = {qc_modules, qc_mutant_modules},
                            .caveat = fault ? caveat.text : NULL};
    return qc_repro_write(&repro, folder, message) ? QC_OK : QC_REFUSED;
}

static const char *chosen_kernel(void *handle) {
    const prepared *self = handle;
    return self->job.chosen_kernel;
}

const qc_backend *qc_builtin_backend(void) {
    static qc_backend backend = {
        .struct_size = sizeof backend,
        .interface_version = QC_INTERFACE_VERSION,
        .name = "builtin",
        .version = QC_VERSION,
        .list_devices = qc_device_list,
        .open = open_session,
        .close = close_session,
        .prepare = prepare,
        .execute = execute,
        .release = release,
        .time = time_runs,
        .export_job = export_job,
        .chosen_kernel = chosen_kernel,
    };
    backend.catalogue = qc_kernels_catalogue();
    return &backend;
}
