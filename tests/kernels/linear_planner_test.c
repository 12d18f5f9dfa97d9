/* The planners of linear and dynquant, on made-up devices. */
#include "cases/cases.h"
#include "cases/limits.h"
#include "gpu/kernels/kernels.h"
#include "tests/kernels/planned.h"
#include "tests/unit.h"
#include "util/strings.h"

#include <string.h>

/* Constants of shaders/fast/stage.glsl. */
enum { TILE_ROWS = 4, TILE_OUTPUTS, STEP_QUADS, MATRIX_K = 14 };

/* A word of the push constants of shaders/linear/problem.glsl. */
enum { WEIGHT_ZERO_POINT = 18 };

static const qc_job_pipeline *last_pipeline(const planned *plan) {
    const qc_command *command = plan->job.commands + plan->job.command_count - 1;
    while (command->kind != QC_COMMAND_DISPATCH) {
        command--;
    }
    return &plan->job.pipelines[command->dispatch.pipeline];
}

static void assert_chooses(const qc_traits *traits, const char *problem, const char *kernel) {
    char name[QC_NAME_CAPACITY];
    (void)snprintf(name, sizeof name, "linear.auto.4w-4w.%s", problem);
    planned *plan = plan_name(name, traits);
    assert_int_equal(plan->outcome, QC_OK);
    assert_string_equal(plan->job.chosen_kernel, kernel);
    planned_free(plan);
}

UNIT_TEST(auto_goes_by_the_schemes_the_rows_and_the_device) {
    static const struct {
        const char *problem, *on_gpu, *on_cpu, *without_features;
    } choices[] = {
        {"m64n8k64", "patch-coop", "tiled-dot", "tiled-plain"},
        {"m512n512k2048", "patch-coop", "tiled-dot", "tiled-plain"},
        {"m64n8k72", "tiled-scaled", "tiled-dot", "tiled-plain"},
        {"m64n8k64.f32out", "tiled-scaled", "tiled-dot", "tiled-plain"},
        {"m64n8k64.acc", "tiled-coop", "tiled-dot", "tiled-plain"},
        {"m64n8k64.f32out.rowscales", "tiled-coop", "tiled-dot", "tiled-plain"},
        {"m64n8k64.f32out.blockscales", "grouped-coop", "grouped-dot", "grouped-plain"},
        {"m5n8k64.f32out.i4w.group32.rowscales", "grouped-coop", "grouped-dot", "grouped-plain"},
        {"m4n8k64.f32out.i4w.group32.rowscales", "vector-dot", "vector-dot", "grouped-plain"},
        {"m1n8k64.f32out.u4w.group32.f16in", "vector-columns", "vector-columns", "vector-columns"},
        {"m1n8k64.f32out.f32in", "vector-bytes", "vector-bytes", "floats-plain"},
        {"mb5m1n8k64.f32out.f32in", "floats-plain", "floats-plain", "floats-plain"},
        {"mb5m1n8k64.f32out.batched.f32in", "vector-bytes", "vector-bytes", "floats-plain"}};
    const qc_traits gpu = large_gpu();
    qc_traits cpu = gpu, bare = gpu;
    cpu.is_cpu = true;
    bare.features = 0;
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        assert_chooses(&gpu, choices[i].problem, choices[i].on_gpu);
        assert_chooses(&cpu, choices[i].problem, choices[i].on_cpu);
        assert_chooses(&bare, choices[i].problem, choices[i].without_features);
    }
}

/* Taking 8 from a code of 0 and adding it back leaves an error where the result must be 0. */
UNIT_TEST(a_groups_own_zero_points_leave_no_shared_one_to_subtract) {
    static const struct {
        const char *schemes;
        int32_t of_packed_codes;
    } cases[] = {
        {"f32out.u4w", 5}, {"f32out.i4w", 13}, {"wzps.f32out.u4w", 0}, {"wzps.f32out.i4w", 8}};
    const qc_traits traits = large_gpu();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char name[QC_NAME_CAPACITY];
        (void)snprintf(name, sizeof name, "linear.vector-columns.4w-4w.m1n8k64.%s.group32.f16in",
                       cases[i].schemes);
        planned *plan = plan_name(name, &traits);
        qc_case_writable(&plan->built, plan->built.stages->weights)->zero_point = 5;
        qc_case_problem made;
        qc_case_problem_make(&made, &plan->built, "planned");
        qc_job job = {0};
        assert_int_equal(qc_kernels_plan(&made.problem, &traits, &job, &plan->error), QC_OK);
        const uint32_t *push = find_dispatch(&job, "vector_columns", 0)->dispatch.push;
        assert_int_equal(push[WEIGHT_ZERO_POINT], cases[i].of_packed_codes);
        qc_job_free(&job);
        planned_free(plan);
    }
}

static void check_choice(void *traits, const qc_spec *spec) {
    if (spec->kernel->op != QC_OP_LINEAR || strcmp(spec->kernel->name, "auto") != 0) {
        return;
    }
    planned *plan = plan_spec(spec, traits);
    assert_int_equal(plan->outcome, QC_OK);
    const qc_kernel *const *chosen = qc_kernels_catalogue()->kernels;
    while ((*chosen)->op != QC_OP_LINEAR || strcmp((*chosen)->name, plan->job.chosen_kernel) != 0) {
        chosen++;
    }
    assert_int_equal(spec->schemes & ~((*chosen)->schemes | (*chosen)->required_schemes), 0);
    planned_free(plan);
}

UNIT_TEST(auto_finds_a_kernel_for_each_case_on_a_device_with_no_feature) {
    qc_traits bare = least_gpu();
    bare.features = 0;
    qc_suite_generate(qc_kernels_catalogue(), QC_SUITE_SMOKE, QC_SUITE_VERSION, check_choice,
                      &bare);
}

UNIT_TEST(matrices_are_scaled_only_where_the_device_lists_fp32_sums_of_their_size) {
    qc_traits traits = large_gpu();
    traits.matrices[2] = (qc_matrix_configuration)HALF_MATRIX(8, 8, 16);
    planned *plan = plan_name("linear.tiled-scaled.4w-4w.m8n8k8", &traits);
    assert_int_equal(plan->outcome, QC_SKIP_FEATURE);
    assert_non_null(strstr(plan->error.text, "fp32 sums of the same M and N"));
    planned_free(plan);
    assert_chooses(&traits, "m64n8k72", "tiled-coop");
    assert_chooses(&traits, "m64n8k64.f32out.group32", "grouped-dot");
}

UNIT_TEST(workgroup_matrices_are_a_skip_where_the_device_lacks_them_or_their_size) {
    qc_traits devices[] = {large_gpu(), large_gpu(), large_gpu()};
    devices[0].features &= ~QC_FEATURE(TENSOR_ADDRESSING);
    devices[1].workgroup_matrices = (qc_workgroup_matrices){0};
    devices[2].workgroup_matrices.granularity.k = 128;
    for (size_t i = 0; i < sizeof devices / sizeof *devices; i++) {
        planned *plan = plan_name("linear.tensor-coop2.4w-4w.m8n8k16", &devices[i]);
        assert_int_equal(plan->outcome, QC_SKIP_FEATURE);
        assert_non_null(strstr(plan->error.text, i ? "in 128x128x64" : "TensorAddressing"));
        planned_free(plan);
    }
}

UNIT_TEST(no_matrix_or_step_of_a_grouped_kernel_cuts_across_a_block) {
    for (uint32_t k = 8; k <= 64; k *= 2) {
        qc_traits traits = least_gpu();
        traits.matrices[0] = (qc_matrix_configuration)INT8_MATRIX(16, 16, k);
        traits.matrices[1] = (qc_matrix_configuration)INT8_MATRIX(16, 16, 8);
        planned *plan = plan_name("linear.grouped-coop.4w-4w.m200n200k256.f32out.group32", &traits);
        assert_int_equal(plan->outcome, QC_OK);
        assert_int_equal(last_pipeline(plan)->constants[MATRIX_K], k == 64 ? 8 : k);
        assert_int_equal(last_pipeline(plan)->constants[STEP_QUADS] % 2, 0);
        planned_free(plan);
    }
}

UNIT_TEST(the_source_table_is_made_only_where_a_product_needs_it) {
    static const struct {
        const char *name;
        uint32_t dispatches;
    } plans[] = {{"linear.tiled-dot.4w-4w.m8n8k8.u8", 1},
                 {"linear.tiled-dot.4w-4w.m8n8k8.wzps", 2},
                 {"linear.tiled-dot.4w-4w.m8n8k8.f32out.rowscales", 2},
                 {"linear.tiled-dot.4w-4w.m8n8k8.f32out.rowscales.dynamic", 3},
                 {"linear.vector-shared.4w-4w.m1n8k64.f32out.i4w.group32.f32in", 1}};
    const qc_traits traits = least_gpu();
    for (size_t i = 0; i < sizeof plans / sizeof *plans; i++) {
        planned *plan = plan_name(plans[i].name, &traits);
        assert_int_equal(plan->outcome, QC_OK);
        assert_int_equal(count_commands(&plan->job, QC_COMMAND_DISPATCH), plans[i].dispatches);
        planned_free(plan);
    }
}

/* Their tensors get no memory, since the planner must refuse them before it reads any. */
UNIT_TEST(a_tensor_whose_padding_would_overflow_an_index_is_a_skip) {
    static const char *const names[] = {
        "linear.tiled-dot.4h4w-4w.mb200000000m1n1k1", "linear.tiled-dot.4w-4h4w.mb200000000m1n1k1",
        "linear.vector-dot.4h4w-4w.mb135000000m1n1k1.sym.f16out.i4w.group32.rowscales",
        "dynquant.narrow.nchw-4h4w.135000000x1x1x1", "pack4.word.4h4w-4w.200000000x1x1x1.i4w"};
    const qc_traits traits = large_gpu();
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        qc_spec spec;
        qc_error error;
        assert_true(qc_spec_parse(qc_kernels_catalogue(), names[i], &spec, &error));
        qc_case built;
        qc_case_build(&built, &spec);
        qc_case_problem made;
        qc_case_problem_make(&made, &built, names[i]);
        qc_job job = {0};
        assert_int_equal(qc_kernels_plan(&made.problem, &traits, &job, &error), QC_SKIP_LIMIT);
        assert_non_null(strstr(error.text, "a padded tensor"));
        qc_job_free(&job);
    }
}

/* Adds "MODULE ROWSxOUTPUTS" for a case that has a whole tile and a partial one along both axes. */
static void note_tiling(void *reached, const qc_spec *spec) {
    const char *family = spec->kernel->family;
    if (spec->kernel->op != QC_OP_LINEAR ||
        (strcmp(family, "tiled") != 0 && strcmp(family, "grouped") != 0) ||
        qc_spec_cost(spec).bytes > 0x1p17) {
        return;
    }
    const qc_traits traits = large_gpu();
    planned *plan = plan_spec(spec, &traits);
    const qc_tensor *output = plan->built.stages[plan->built.stage_count - 1].output;
    const qc_job_pipeline *pipeline = last_pipeline(plan);
    const uint32_t rows = pipeline->constants[TILE_ROWS];
    const uint32_t outputs = pipeline->constants[TILE_OUTPUTS];
    char tiling[64];
    (void)snprintf(tiling, sizeof tiling, "%s %ux%u", pipeline->module, rows, outputs);
    if (output->h > rows && output->h % rows && output->w > outputs && output->w % outputs &&
        !qc_strings_has(reached, tiling)) {
        qc_strings_add(reached, tiling);
    }
    planned_free(plan);
}

UNIT_TEST(standard_reaches_every_tiling_with_tails) {
    static const char *const tilings[] = {
        "tiled_dot 64x64",     "tiled_dot 32x32",      "tiled_accsat 32x32",
        "tiled_plain 32x32",   "tiled_narrow 32x32",   "tiled_coop 128x128",
        "tiled_coop 128x64",   "tiled_coop 32x32",     "tiled_scaled 128x128",
        "tiled_scaled 128x64", "tiled_scaled 32x32",   "grouped_dot 64x64",
        "grouped_dot 32x32",   "grouped_accsat 32x32", "grouped_plain 32x32",
        "grouped_coop 128x64", "grouped_coop 32x32"};
    assert_standard_reaches(tilings, sizeof tilings / sizeof *tilings, note_tiling);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(auto_goes_by_the_schemes_the_rows_and_the_device),
        cmocka_unit_test(a_groups_own_zero_points_leave_no_shared_one_to_subtract),
        cmocka_unit_test(auto_finds_a_kernel_for_each_case_on_a_device_with_no_feature),
        cmocka_unit_test(matrices_are_scaled_only_where_the_device_lists_fp32_sums_of_their_size),
        cmocka_unit_test(workgroup_matrices_are_a_skip_where_the_device_lacks_them_or_their_size),
        cmocka_unit_test(no_matrix_or_step_of_a_grouped_kernel_cuts_across_a_block),
        cmocka_unit_test(the_source_table_is_made_only_where_a_product_needs_it),
        cmocka_unit_test(a_tensor_whose_padding_would_overflow_an_index_is_a_skip),
        cmocka_unit_test(standard_reaches_every_tiling_with_tails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
