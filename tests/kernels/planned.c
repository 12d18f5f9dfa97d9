#include "tests/kernels/planned.h"

#include "cases/cases.h"
#include "cases/limits.h"
#include "gpu/kernels/kernels.h"
#include "tests/unit.h"

#include <stdlib.h>
#include <string.h>

qc_traits large_gpu(void) {
    return (qc_traits){
        .features = QC_ALL_FEATURES,
        .max_group_count = {INT32_MAX, 65535, 65535},
        .max_local_size = {1024, 1024, 64},
        .max_invocations = 1024,
        .max_shared_bytes = 49152,
        .max_push_bytes = 256,
        .max_storage_buffers = 16,
        .max_storage_range = UINT32_MAX,
        .max_image_2d = 32768,
        .max_image_3d = 16384,
        .max_allocation = UINT32_MAX,
        .subgroup_size = 32,
        .min_subgroup_size = 32,
        .max_subgroup_size = 32,
        .can_require_subgroup_size = true,
        .max_subgroups = 32,
        .matrices = {INT8_MATRIX(16, 8, 32), INT8_MATRIX(16, 16, 32), HALF_MATRIX(16, 16, 16)},
        .matrix_count = 3,
        .workgroup_matrices = {{32, 16, 32}, 1024, 8192}};
}

qc_traits least_gpu(void) {
    qc_traits traits = large_gpu();
    qc_traits_keep_minimum_limits(&traits);
    return traits;
}

planned *plan_spec(const qc_spec *spec, const qc_traits *traits) {
    planned *plan = calloc(1, sizeof *plan);
    qc_case *built = &plan->built;
    qc_case_build(built, spec);
    for (uint32_t i = 0; i < built->tensor_count; i++) {
        qc_tensor *tensor = &built->tensors[i];
        tensor->guard_bytes = GUARD_BYTES;
        tensor->data =
            (char *)qc_job_allocate(&plan->job, tensor->bytes + 2 * GUARD_BYTES) + GUARD_BYTES;
    }
    qc_case_problem made;
    qc_case_problem_make(&made, built, "planned");
    plan->outcome = qc_kernels_plan(&made.problem, traits, &plan->job, &plan->error);
    return plan;
}

planned *plan_name(const char *name, const qc_traits *traits) {
    qc_spec spec;
    qc_error error;
    if (!qc_spec_parse(qc_kernels_catalogue(), name, &spec, &error)) {
        fail_msg("%s", error.text);
    }
    return plan_spec(&spec, traits);
}

void planned_free(planned *plan) {
    qc_job_free(&plan->job);
    free(plan);
}

uint32_t count_commands(const qc_job *job, qc_command_kind kind) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < job->command_count; i++) {
        count += job->commands[i].kind == kind;
    }
    return count;
}

const qc_command *find_dispatch(const qc_job *job, const char *module, uint32_t nth) {
    for (uint32_t i = 0; i < job->command_count; i++) {
        const qc_command *command = &job->commands[i];
        if (command->kind == QC_COMMAND_DISPATCH &&
            strcmp(job->pipelines[command->dispatch.pipeline].module, module) == 0 && nth-- == 0) {
            return command;
        }
    }
    return NULL;
}

void assert_standard_reaches(const char *const *tilings, size_t count, qc_spec_sink *note) {
    qc_strings reached = {0};
    qc_suite_generate(qc_kernels_catalogue(), QC_SUITE_STANDARD, QC_SUITE_VERSION, note, &reached);
    for (size_t i = 0; i < count; i++) {
        if (!qc_strings_has(&reached, tilings[i])) {
            fail_msg("no case reaches %s", tilings[i]);
        }
    }
    assert_int_equal(reached.count, count);
    qc_strings_free(&reached);
}
