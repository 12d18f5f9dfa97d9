#include "gpu/builtin/compile.h"

#include "gpu/spirv/products.h"
#include "gpu/vulkan/statistics.h"
#include "util/clock.h"
#include "util/memory.h"

#include <inttypes.h>
#include <stdlib.h>

/* One dispatch's pipeline, on its way through the driver. */
typedef struct build {
    const qc_job_pipeline *wanted;
    const qc_dispatch *dispatch;
    char *name;
    qc_strings products;
    double seconds;
    qc_pipeline_facts facts;
} build;

static bool is_program(const qc_problem *problem) {
    return problem->stages[0]->kernel->op == QC_OP_PROGRAM;
}

/* A new string, such as "add.64-1-1-4.subgroup32". It leaves the code out, so that two versions of
 * a shader can be compared. */
static char *pipeline_name(const qc_problem *problem, const qc_job_pipeline *pipeline) {
    if (is_program(problem)) {
        return qc_duplicate(problem->name);
    }
    char *name = qc_duplicate(pipeline->module);
    for (uint32_t id = 0; id < pipeline->constant_count; id++) {
        qc_replace(&name, "%s%c%" PRIu32, name, id ? '-' : '.', pipeline->constants[id]);
    }
    if (pipeline->subgroup_size) {
        qc_replace(&name, "%s.subgroup%" PRIu32, name, pipeline->subgroup_size);
    }
    return name;
}

static qc_outcome create(qc_compiler *compiler, build *made, bool machine_code, qc_error *error) {
    qc_device *device = compiler->device;
    const qc_observer *observer = compiler->observer;
    qc_pipeline_cache fresh = {
        .device = device->handle,
        .flags = device->has_statistics ? qc_pipeline_facts_flags(machine_code) : 0};
    qc_pipeline pipeline;
    observer->enter(observer->user, "pipelines");
    const double start = qc_now();
    bool good = qc_pipeline_cache_get(&fresh, made->wanted, made->dispatch, &pipeline, error);
    made->seconds = qc_now() - start;
    observer->leave(observer->user);
    if (good && device->has_statistics) {
        observer->enter(observer->user, "statistics");
        good = qc_pipeline_facts_read(device->handle, pipeline.handle, machine_code, &made->facts,
                                      error);
        observer->leave(observer->user);
    }
    qc_pipeline_cache_trim(&compiler->last, 0);
    compiler->last = fresh;
    return good ? qc_instance_objection(&device->instance, error) : qc_vk_failure();
}

static void tell(const build *made, const qc_compile_parameters *parameters) {
    parameters->built(parameters->user, &(qc_built_pipeline){
                                            .struct_size = sizeof(qc_built_pipeline),
                                            .name = made->name,
                                            .seconds = made->seconds,
                                            .statistics = made->facts.statistics,
                                            .statistic_count = made->facts.statistic_count,
                                            .products = made->products.items,
                                            .machine_code = made->facts.machine_code,
                                        });
}

static qc_outcome build_once(qc_compiler *compiler, const qc_problem *problem, build *made,
                             const qc_compile_parameters *parameters, qc_error *error) {
    const qc_job_pipeline *wanted = made->wanted;
    /* A planted fault may give one name several modules. */
    char *key =
        qc_format("%s %016" PRIx64, made->name, qc_hash_words(0, wanted->code, wanted->code_words));
    qc_outcome outcome = QC_OK;
    if (parameters->again || !qc_dictionary_find(&compiler->built, key)) {
        /* A program's products may have constant operands, and then rightly leave no trace. */
        if (!is_program(problem)) {
            qc_spirv_list_products(wanted->code, wanted->code_words, &made->products);
        }
        outcome = create(compiler, made, parameters->machine_code || made->products.count, error);
        if (outcome == QC_OK) {
            qc_dictionary_add(&compiler->built, key);
            tell(made, parameters);
        }
    }
    free(key);
    return outcome;
}

qc_outcome qc_compiler_build(qc_compiler *compiler, const qc_problem *problem, const qc_job *job,
                             const qc_compile_parameters *parameters, qc_error *error) {
    qc_outcome outcome = QC_OK;
    for (uint32_t i = 0; outcome == QC_OK && i < job->command_count; i++) {
        if (job->commands[i].kind == QC_COMMAND_DISPATCH) {
            build made = {.dispatch = &job->commands[i].dispatch};
            made.wanted = &job->pipelines[made.dispatch->pipeline];
            made.name = pipeline_name(problem, made.wanted);
            outcome = build_once(compiler, problem, &made, parameters, error);
            free(made.name);
            qc_strings_free(&made.products);
            qc_pipeline_facts_free(&made.facts);
        }
    }
    return outcome;
}

void qc_compiler_free(qc_compiler *compiler) {
    qc_pipeline_cache_trim(&compiler->last, 0);
    qc_dictionary_free(&compiler->built);
}
