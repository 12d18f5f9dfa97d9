#include "gpu/builtin/builtin.h"

#include "gpu/builtin/compile.h"
#include "gpu/builtin/options.h"
#include "gpu/builtin/shader_dir.h"
#include "gpu/job/fits.h"
#include "gpu/kernels/kernels.h"
#include "gpu/repro/files.h"
#include "gpu/repro/repro.h"
#include "gpu/spirv/numbers.h"
#include "gpu/spirv/scopes.h"
#include "gpu/vulkan/executor.h"
#include "util/memory.h"

#include <stdlib.h>

typedef struct session {
    qc_builtin_options options;
    const qc_fault *begun_fault; /* it stands in for that of the options */
    uint64_t modules_hash;
    qc_device device;
    qc_traits traits; /* the device's, as the options leave them */
    qc_module_set modules;
    const qc_observer *observer;
    qc_compiler compiler;
} session;

typedef struct prepared {
    session *session;
    const qc_problem *problem;
    qc_job job;
    qc_resources resources;
} prepared;

/* One call of the backend interface: its arguments, and what comes of it. */
typedef struct call {
    qc_outcome (*body)(struct call *);
    session *session;
    prepared *prepared;
    const qc_open_parameters *parameters;
    qc_device_found *found;
    void *user;
    const qc_problem *problem;
    uint32_t runs;
    double *seconds;
    const qc_expectation *const *expectations;
    const char *folder;
    const qc_compile_parameters *compiling;
    qc_outcome outcome;
    qc_error error;
} call;

static void run_body(void *context) {
    call *made = context;
    made->outcome = made->body(made);
}

static qc_outcome make_call(call *made, qc_message *message) {
    if (!qc_catch_out_of_memory(run_body, made)) {
        qc_message_set(message, "an allocation of host memory failed");
        return QC_OUT_OF_MEMORY;
    }
    if (made->outcome != QC_OK) {
        qc_message_set(message, "%s", made->error.text);
    }
    return made->outcome;
}

static qc_outcome list_body(call *made) {
    return qc_device_list(made->found, made->user, &made->error);
}

static qc_outcome list_devices(qc_device_found *found, void *user, qc_message *message) {
    return make_call(&(call){.body = list_body, .found = found, .user = user}, message);
}

static void close_session(void *handle) {
    session *self = handle;
    qc_compiler_free(&self->compiler);
    qc_device_close(&self->device);
    qc_module_set_free(&self->modules);
    free(self);
}

static qc_outcome open_body(call *made) {
    const qc_open_parameters *parameters = made->parameters;
    session *self = made->session = qc_allocate(1, sizeof *self);
    self->observer = parameters->observer;
    self->compiler = (qc_compiler){.device = &self->device, .observer = self->observer};
    self->device.wants_statistics = parameters->compile_only;
    if (!qc_builtin_options_parse(parameters->options, &self->options, &made->error) ||
        !qc_module_set_load(&self->modules, self->options.shader_dir, &made->error)) {
        return QC_REFUSED;
    }
    const qc_outcome outcome =
        qc_device_open(&self->device, parameters->device_index, parameters->validate, &made->error);
    if (outcome != QC_OK) {
        return outcome;
    }
    self->traits = self->device.physical.traits;
    qc_builtin_options_apply(&self->options, &self->traits);
    if (!qc_module_set_suits(&self->modules, &self->traits, &made->error)) {
        return QC_REFUSED;
    }
    qc_device_info info = qc_physical_info(&self->device.physical);
    info.code_hash = self->modules.hash;
    info.replaced_modules = self->modules.replaced;
    made->found(made->user, &info);
    return QC_OK;
}

static qc_outcome open_session(const qc_open_parameters *parameters, qc_device_found *found,
                               void *user, void **handle, qc_message *message) {
    call made = {.body = open_body, .parameters = parameters, .found = found, .user = user};
    const qc_outcome outcome = make_call(&made, message);
    if (outcome == QC_OK) {
        *handle = made.session;
    } else if (made.session) {
        close_session(made.session);
    }
    return outcome;
}

static qc_outcome resolve_module(qc_job_pipeline *pipeline, const qc_module *table,
                                 qc_error *error) {
    const qc_module *module = qc_module_find(table, pipeline->module);
    if (!module) {
        qc_error_set(error, "a planner asks for the unknown module %s", pipeline->module);
        return QC_ERROR;
    }
    if (!module->code) {
        qc_error_set(error, "%s is not built: it needs a newer glslang and Khronos headers",
                     module->name);
        return QC_SKIP_NOT_BUILT;
    }
    pipeline->code = module->code;
    pipeline->code_words = (size_t)(module->code_end - module->code);
    return QC_OK;
}

static qc_outcome resolve_modules(qc_job *job, const qc_module *table, qc_error *error) {
    for (uint32_t i = 0; i < job->pipeline_count; i++) {
        qc_job_pipeline *pipeline = &job->pipelines[i];
        const qc_outcome outcome = pipeline->code ? QC_OK : resolve_module(pipeline, table, error);
        if (outcome != QC_OK) {
            return outcome;
        }
        job->features |= qc_spirv_version_features(pipeline->code[QC_SPIRV_VERSION_WORD]);
    }
    return QC_OK;
}

/* The device is opened with the memory model if it has that, and then no module may use Device
 * scope unless the device has a feature for it. */
static void note_device_scope(qc_job *job, const qc_traits *traits) {
    const qc_features both = QC_FEATURE(MEMORY_MODEL) | QC_FEATURE(DEVICE_SCOPE);
    const bool is_forbidden = (traits->features & both) == QC_FEATURE(MEMORY_MODEL);
    for (uint32_t i = 0; is_forbidden && i < job->pipeline_count; i++) {
        if (qc_spirv_uses_device_scope(job->pipelines[i].code, job->pipelines[i].code_words)) {
            job->features |= QC_FEATURE(DEVICE_SCOPE);
        }
    }
}

/* With their names, by which a wrong kernel finds them. */
static uint64_t hash_modules(const qc_job *job) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < job->pipeline_count; i++) {
        const qc_job_pipeline *pipeline = &job->pipelines[i];
        hash = qc_hash_words(hash ^ qc_text_hash(pipeline->module), pipeline->code,
                             pipeline->code_words);
    }
    return hash | 1;
}

static const qc_fault *fault_of(const session *self) {
    return self->begun_fault ? self->begun_fault : self->options.fault;
}

static qc_outcome plant(session *self, const qc_problem *problem, qc_job *job, qc_error *error) {
    if (self->begun_fault) {
        self->modules_hash = hash_modules(job);
    }
    const qc_fault *fault = fault_of(self);
    const qc_fault *variation = self->options.variation;
    bool altered = fault && qc_fault_plant(fault, problem, job);
    altered |= variation && qc_fault_plant(variation, problem, job);
    if ((self->options.skip_unaltered || self->begun_fault) && !altered) {
        qc_error_set(error, "the fault does not alter this case");
        return QC_SKIP_DECLINED;
    }
    note_device_scope(job, &self->traits);
    return qc_job_fits(job, &self->traits, error);
}

static qc_outcome make_job(session *self, const qc_problem *problem, qc_job *job, qc_error *error) {
    const qc_outcome planned = qc_kernels_plan(problem, &self->traits, job, error);
    if (planned == QC_INVALID) {
        return planned;
    }
    /* A build that lacks a module cannot ask the device about its feature either. */
    const qc_outcome resolved = resolve_modules(job, self->modules.table, error);
    if (resolved != QC_OK) {
        return resolved;
    }
    return planned == QC_OK ? plant(self, problem, job, error) : planned;
}

static void release(void *handle) {
    prepared *self = handle;
    qc_resources_free(&self->resources);
    qc_job_free(&self->job);
    free(self);
}

static void name_features(const qc_job *job, const qc_observer *observer) {
    const char *names[QC_FEATURE_COUNT + 1] = {0};
    size_t count = 0;
    for (qc_feature feature = 0; feature < QC_FEATURE_COUNT; feature++) {
        if (job->features & QC_FEATURE_BIT(feature)) {
            names[count++] = qc_feature_name(feature);
        }
    }
    observer->uses_features(observer->user, names);
}

static qc_outcome prepare_body(call *made) {
    prepared *self = made->prepared = qc_allocate(1, sizeof *self);
    self->session = made->session;
    self->problem = made->problem;
    self->resources = (qc_resources){.device = &self->session->device, .job = &self->job};
    const qc_outcome outcome = make_job(self->session, self->problem, &self->job, &made->error);
    if (outcome == QC_OK) {
        name_features(&self->job, self->session->observer);
    }
    return outcome;
}

static qc_outcome prepare(void *session_handle, const qc_problem *problem, void **handle,
                          qc_message *message) {
    call made = {.body = prepare_body, .session = session_handle, .problem = problem};
    const qc_outcome outcome = make_call(&made, message);
    if (outcome == QC_OK) {
        *handle = made.prepared;
    } else if (made.prepared) {
        release(made.prepared);
    }
    return outcome;
}

static qc_outcome execute_body(call *made) {
    return qc_execute(&made->prepared->resources, made->prepared->session->observer, &made->error);
}

static qc_outcome execute(void *handle, qc_message *message) {
    return make_call(&(call){.body = execute_body, .prepared = handle}, message);
}

static qc_outcome compile_body(call *made) {
    const prepared *self = made->prepared;
    return qc_compiler_build(&self->session->compiler, self->problem, &self->job, made->compiling,
                             &made->error);
}

static qc_outcome compile(void *handle, const qc_compile_parameters *parameters,
                          qc_message *message) {
    return make_call(&(call){.body = compile_body, .prepared = handle, .compiling = parameters},
                     message);
}

static qc_outcome time_body(call *made) {
    return qc_execute_timed(&made->prepared->resources, made->runs, made->seconds, &made->error);
}

static qc_outcome time_runs(void *handle, uint32_t runs, double *seconds, qc_message *message) {
    call made = {.body = time_body, .prepared = handle, .runs = runs};
    made.seconds = seconds;
    return make_call(&made, message);
}

static qc_outcome export_body(call *made) {
    const prepared *self = made->prepared;
    const qc_fault *fault = fault_of(self->session);
    char *caveat =
        fault ? qc_format("qconform planted the fault %s: %s", fault->name, fault->description)
              : NULL;
    const qc_repro repro = {.name = self->problem->name,
                            .job = &self->job,
                            .expectations = made->expectations,
                            .physical = &self->session->device.physical,
                            .modules = {qc_modules, qc_mutant_modules},
                            .caveat = caveat};
    const bool written = qc_repro_write(&repro, made->folder, &made->error);
    free(caveat);
    return written ? QC_OK : QC_REFUSED;
}

static qc_outcome export_job(void *handle, const qc_expectation *const *expectations,
                             const char *folder, qc_message *message) {
    return make_call(&(call){.body = export_body,
                             .prepared = handle,
                             .expectations = expectations,
                             .folder = folder},
                     message);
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
        .list_devices = list_devices,
        .open = open_session,
        .close = close_session,
        .prepare = prepare,
        .execute = execute,
        .release = release,
        .time = time_runs,
        .export_job = export_job,
        .chosen_kernel = chosen_kernel,
        .compile = compile,
    };
    backend.catalogue = qc_kernels_catalogue();
    return &backend;
}

bool qc_builtin_begin_fault(void *session_handle, const char *name, qc_error *error) {
    session *self = session_handle;
    self->device.clears_memory = true;
    self->modules_hash = 0;
    self->begun_fault = qc_fault_find(name);
    return self->begun_fault || qc_error_set(error, "there is no fault \"%s\"", name);
}

void qc_builtin_end_fault(void *session_handle) {
    session *self = session_handle;
    self->begun_fault = NULL;
}

uint64_t qc_builtin_modules_hash(const void *session_handle) {
    const session *self = session_handle;
    return self->modules_hash;
}

bool qc_builtin_write_shaders(const char *folder, uint32_t *count, qc_error *error) {
    *count = 0;
    for (const qc_module *module = qc_modules; module->name; module++) {
        if (module->code && !qc_files_write_module(folder, module, error)) {
            return false;
        }
        *count += module->code != NULL;
    }
    return true;
}
