/* What holds for the job of every case. */
#include "cases/cases.h"
#include "gpu/kernels/kernels.h"
#include "shaders/modules.h"
#include "tests/kernels/planned.h"
#include "tests/unit.h"

#include <stdlib.h>
#include <string.h>

#define MAX_RESOURCES 128

/* Of a buffer or an image. */
typedef struct history {
    size_t filled_bytes;
    uint32_t writer;     /* the access of its last write, or 0 */
    uint32_t visible_to; /* accesses that barriers have shown that write to */
} history;

typedef struct replay {
    const qc_job *job;
    history of[2][MAX_RESOURCES]; /* buffers, and images */
    const char *broken_rule;
} replay;

static history *history_of(replay *run, bool is_image, uint32_t index) {
    assert_in_range(index, 0, MAX_RESOURCES - 1);
    int32_t owner = is_image ? -1 : run->job->buffers[index].alias_of;
    return &run->of[is_image][owner >= 0 ? (uint32_t)owner : index];
}

static void use(replay *run, history *resource, qc_access access) {
    if (resource->writer && !(resource->visible_to & access)) {
        run->broken_rule = "a write is used with no barrier between";
    }
    if (access & (QC_ACCESS_TRANSFER_WRITE | QC_ACCESS_SHADER_WRITE)) {
        resource->writer = access;
        resource->visible_to = 0;
    }
}

static void replay_copy(replay *run, const qc_command *command) {
    const qc_copy *copy = &command->copy;
    history *to = history_of(run, command->kind == QC_COMMAND_COPY_TO_IMAGE, copy->to);
    if (copy->bytes == 0) {
        run->broken_rule = "a copy has no bytes";
    }
    use(run, history_of(run, command->kind == QC_COMMAND_COPY_FROM_IMAGE, copy->from),
        QC_ACCESS_TRANSFER_READ);
    /* The pieces of a large scratch buffer's poison do not overlap. */
    if (!copy->to_offset || copy->to_offset != to->filled_bytes) {
        use(run, to, QC_ACCESS_TRANSFER_WRITE);
    }
    to->filled_bytes += copy->bytes;
}

/* Every kernel but the probes writes binding 1. dynquant writes its scales and zero points too. */
static bool is_written(const char *module, uint32_t binding) {
    return binding == 1 || (binding > 2 && strstr(module, "dynquant") == module);
}

static void replay_dispatch(replay *run, const qc_dispatch *dispatch) {
    const char *module = run->job->pipelines[dispatch->pipeline].module;
    if (!qc_module_find(qc_modules, module)) {
        run->broken_rule = "a pipeline names no module";
    }
    for (uint32_t i = 0; i < dispatch->binding_count; i++) {
        const qc_binding *binding = &dispatch->bindings[i];
        bool is_image = binding->kind >= QC_BINDING_STORAGE_IMAGE;
        history *resource = history_of(run, is_image, binding->resource);
        if (resource->filled_bytes < binding->offset + binding->bytes) {
            run->broken_rule = "memory is bound before it was filled or poisoned";
        }
        /* A last binding that is not needed repeats the one before it. */
        if (i < 4 || binding->kind != binding[-1].kind ||
            binding->resource != binding[-1].resource) {
            use(run, resource,
                is_written(module, i) ? QC_ACCESS_SHADER_WRITE : QC_ACCESS_SHADER_READ);
        }
    }
}

static void replay_barrier(replay *run, qc_barrier barrier) {
    for (int i = 0; i < 2 * MAX_RESOURCES; i++) {
        history *resource = &run->of[i % 2][i / 2];
        resource->visible_to |= resource->writer & barrier.before ? barrier.after : 0;
    }
}

static const char *broken_rule(const qc_job *job) {
    replay run = {.job = job};
    for (const qc_command *command = job->commands; command < job->commands + job->command_count;
         command++) {
        if (command->kind == QC_COMMAND_DISPATCH) {
            replay_dispatch(&run, &command->dispatch);
        } else if (command->kind == QC_COMMAND_BARRIER) {
            replay_barrier(&run, command->barrier);
        } else if (command->kind != QC_COMMAND_OPEN_IMAGE && command->kind != QC_COMMAND_SUBMIT) {
            replay_copy(&run, command);
        }
    }
    for (uint32_t i = 0; i < job->buffer_count; i++) {
        if (job->buffers[i].destination) {
            use(&run, &run.of[0][i], QC_ACCESS_HOST_READ);
            if (!run.of[0][i].writer) {
                return "a tensor is never downloaded";
            }
        }
    }
    bool ends_well = job->commands[job->command_count - 1].kind == QC_COMMAND_SUBMIT;
    return ends_well ? run.broken_rule : "the job does not end with a submit";
}

static void check_case(void *user, const qc_spec *spec) {
    if (qc_spec_tests_compiler(spec)) {
        return;
    }
    qc_traits traits = least_gpu();
    planned *plan = plan_spec(spec, &traits);
    const char *wrong = plan->outcome == QC_OK ? broken_rule(&plan->job) : plan->error.text;
    if (wrong) {
        char name[QC_NAME_CAPACITY];
        qc_spec_print(spec, name);
        fail_msg("%s: %s", name, wrong);
    }
    planned_free(plan);
    ++*(int *)user;
}

UNIT_TEST(every_must_pass_job_is_sound_within_the_guaranteed_limits) {
    int checked = 0;
    qc_suite_generate(qc_kernels_catalogue(), QC_SUITE_STANDARD, QC_SUITE_VERSION, check_case,
                      &checked);
    assert_true(checked > 20000);
}

UNIT_TEST(the_rules_notice_a_missing_barrier_or_copy) {
    qc_traits traits = least_gpu();
    planned *plan = plan_name("conv.im2col-dot.4c-4c.mb1ic8ih6oc8kh3", &traits);
    qc_job *job = &plan->job;
    const qc_command *gather = find_dispatch(job, "im2col", 0);
    const ptrdiff_t needed[] = {0, gather + 1 - job->commands, job->command_count - 2};
    for (size_t i = 0; i < sizeof needed / sizeof *needed; i++) {
        qc_command kept = job->commands[needed[i]];
        job->commands[needed[i]] = (qc_command){.kind = QC_COMMAND_BARRIER};
        assert_non_null(broken_rule(job));
        job->commands[needed[i]] = kept;
    }
    assert_null(broken_rule(job));
    planned_free(plan);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_must_pass_job_is_sound_within_the_guaranteed_limits),
        cmocka_unit_test(the_rules_notice_a_missing_barrier_or_copy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
