/* What the planners do at a device's limits, and with chains. */
#include "tests/kernels/planned.h"
#include "tests/unit.h"

#include <string.h>

UNIT_TEST(the_trailing_guard_band_is_bound_and_both_come_back) {
    qc_traits traits = least_gpu();
    planned *plan = plan_name("pack.word.nchw-4w4c.1x3x5x5", &traits);
    const qc_tensor *output = plan->built.stages[0].output;
    const qc_binding *bound = &find_dispatch(&plan->job, "pack", 0)->dispatch.bindings[1];
    assert_int_equal(output->bytes, 160);
    assert_int_equal(bound->offset, GUARD_BYTES);
    assert_int_equal(bound->bytes, 160 + GUARD_BYTES);
    const qc_copy *back = &plan->job.commands[plan->job.command_count - 3].copy;
    assert_int_equal(back->from, bound->resource);
    assert_int_equal(back->bytes, 160 + 2 * GUARD_BYTES);
    assert_ptr_equal(plan->job.buffers[back->to].destination, (char *)output->data - GUARD_BYTES);
    planned_free(plan);
}

UNIT_TEST(a_long_dispatch_is_folded_only_where_it_must_be) {
    const qc_traits devices[] = {large_gpu(), least_gpu()};
    const uint32_t expected[][3] = {{65537, 1, 1}, {32769, 2, 1}};
    for (int i = 0; i < 2; i++) {
        planned *plan = plan_name("repack.word.4c-4c1w.1x4x65537x64", &devices[i]);
        assert_memory_equal(find_dispatch(&plan->job, "repack", 0)->dispatch.groups, expected[i],
                            sizeof *expected);
        planned_free(plan);
    }
}

UNIT_TEST(tall_or_wide_weights_go_to_a_buffer) {
    const char *const cases[][2] = {
        {"conv.pointwise-dot.4c-4c.mb1ic16384ih1oc4kh1", "pointwise_dot_image"},
        {"conv.pointwise-dot.4c-4c.mb1ic16385ih1oc4kh1", "pointwise_dot"},
        {"conv.pointwise-dot.4c-4c.mb1ic4ih1oc16384kh1", "pointwise_dot_image"},
        {"conv.pointwise-dot.4c-4c.mb1ic4ih1oc16385kh1", "pointwise_dot"}};
    qc_traits traits = least_gpu();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        planned *plan = plan_name(cases[i][0], &traits);
        assert_int_equal(plan->outcome, QC_OK);
        assert_non_null(find_dispatch(&plan->job, cases[i][1], 0));
        planned_free(plan);
    }
}

UNIT_TEST(columns_too_large_to_bind_are_made_in_slices) {
    qc_traits traits = least_gpu();
    /* 512 rows of 400 KiB, of which 163 fit in a slice. */
    planned *plan = plan_name("conv.im2col-dot.4c-4c.mb1ic32ih512oc4kh5ph2", &traits);
    assert_int_equal(plan->outcome, QC_OK);
    const uint32_t rows[] = {0, 163, 326, 489, 512};
    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t *push = find_dispatch(&plan->job, "pointwise_dot_image", i)->dispatch.push;
        assert_memory_equal(&find_dispatch(&plan->job, "im2col", i)->dispatch.push[3], &rows[i], 8);
        assert_memory_equal(&push[4], &rows[i], 8);
        assert_int_equal(push[6], rows[i] * 102400);
    }
    assert_null(find_dispatch(&plan->job, "im2col", 4));
    planned_free(plan);
}

UNIT_TEST(packing_constants_is_not_timed) {
    const char *const cases[][3] = {
        {"conv.direct-dot.4c-4c.mb1ic4ih4oc4kh3", "prepack_buffer", "direct_dot"},
        {"add.word.4w4c-nchw-4h4w.1x12x1x3.const", "pack", "add"}};
    qc_traits traits = least_gpu();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        planned *plan = plan_name(cases[i][0], &traits);
        assert_false(find_dispatch(&plan->job, cases[i][1], 0)->timed);
        assert_true(find_dispatch(&plan->job, cases[i][2], 0)->timed);
        planned_free(plan);
    }
}

#define FUNNEL "chain.direct-dot.4c-4c.mb1ic8ih16oc8kh3ph1.funnel"

/* The distinct buffers, and the distinct memories, that a funnel's convs read and write. */
static void count_memories(const char *name, int *buffers, int *memories) {
    qc_traits traits = least_gpu();
    planned *plan = plan_name(name, &traits);
    bool seen[256] = {false};
    *buffers = *memories = 0;
    for (uint32_t i = 0; i < 8; i++) {
        uint32_t buffer =
            find_dispatch(&plan->job, "direct_dot", i / 2)->dispatch.bindings[1 + i % 2].resource;
        *buffers += !seen[buffer];
        *memories += !seen[buffer] && plan->job.buffers[buffer].alias_of < 0;
        seen[buffer] = true;
    }
    assert_int_equal(plan->job.pipeline_count, 2);
    planned_free(plan);
}

UNIT_TEST(a_chain_reuses_buffers_or_aliases_their_memory) {
    int buffers[3], memories[3];
    count_memories(FUNNEL, &buffers[0], &memories[0]);
    count_memories(FUNNEL ".reuse", &buffers[1], &memories[1]);
    count_memories(FUNNEL ".alias", &buffers[2], &memories[2]);
    assert_int_equal(memories[0], buffers[0]);
    assert_true(buffers[1] < buffers[0]);
    assert_int_equal(buffers[2], buffers[0]);
    assert_int_equal(memories[2], buffers[1]);
}

UNIT_TEST(a_chain_is_one_submit_unless_it_asks_for_more) {
    qc_traits traits = least_gpu();
    planned *whole = plan_name(FUNNEL, &traits);
    planned *split = plan_name(FUNNEL ".submits", &traits);
    assert_int_equal(count_commands(&whole->job, QC_COMMAND_SUBMIT), 1);
    assert_int_equal(count_commands(&split->job, QC_COMMAND_SUBMIT), 4);
    planned_free(whole);
    planned_free(split);
}

static void assert_skipped(const char *name, qc_traits traits, qc_outcome outcome,
                           const char *cause) {
    planned *plan = plan_name(name, &traits);
    assert_int_equal(plan->outcome, outcome);
    assert_non_null(strstr(plan->error.text, cause));
    planned_free(plan);
}

UNIT_TEST(a_skip_names_the_feature_or_the_limit) {
    qc_traits bare = least_gpu();
    bare.features = 0;
    bare.matrix_count = 0;
    qc_traits odd_matrices = least_gpu();
    odd_matrices.matrices[0].size = (qc_matrix_size){12, 12, 12};
    odd_matrices.matrix_count = 1;
    const char *on_matrices = "conv.implicit-coop.4c-4c.mb1ic4ih4oc4kh1";
    assert_skipped("conv.direct-accsat.4c-4c.mb1ic4ih4oc4kh1", bare, QC_SKIP_FEATURE,
                   "shaderIntegerDotProduct");
    assert_skipped(on_matrices, bare, QC_SKIP_FEATURE, "cooperativeMatrix");
    assert_skipped(on_matrices, odd_matrices, QC_SKIP_FEATURE, "powers of two");
    qc_traits few_subgroups = least_gpu();
    few_subgroups.max_subgroups = 3;
    assert_skipped("probe.subgroup-sum-add.x128s32", few_subgroups, QC_SKIP_LIMIT,
                   "maxComputeWorkgroupSubgroups is 3");
    assert_skipped("quantize.image.texels-4c.1x4x1x257", bare, QC_SKIP_LIMIT,
                   "maxImageDimension3D is 256");
    assert_skipped("repack.word.4c-4w.1x1x8192x4096", bare, QC_SKIP_LIMIT, "maxStorageBufferRange");
}

/* The size that the last pipeline of the case requires. */
static uint32_t required_size(const char *name, qc_traits traits) {
    planned *plan = plan_name(name, &traits);
    assert_int_equal(plan->outcome, QC_OK);
    const uint32_t size = plan->job.pipelines[plan->job.pipeline_count - 1].subgroup_size;
    assert_int_equal((plan->job.features & QC_FEATURE(SUBGROUP_SIZE_CONTROL)) != 0, size != 0);
    planned_free(plan);
    return size;
}

UNIT_TEST(a_subgroup_size_is_required_only_of_a_device_that_allows_it) {
    qc_traits one_size = large_gpu();
    one_size.can_require_subgroup_size = false;
    qc_traits two_sizes = one_size;
    two_sizes.min_subgroup_size = 16;
    const char *const names[] = {"conv.implicit-coop.4c-4c.mb1ic4ih4oc4kh1",
                                 "probe.subgroup-sum-add.s32"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        assert_int_equal(required_size(names[i], large_gpu()), 32);
        assert_int_equal(required_size(names[i], one_size), 0);
        assert_int_equal(required_size(names[i], two_sizes), 0);
    }
    const char *narrow = "probe.subgroup-sum-add.s16";
    assert_skipped(narrow, one_size, QC_SKIP_LIMIT, "minSubgroupSize is 32");
    assert_skipped(narrow, two_sizes, QC_SKIP_FEATURE, "requiredSubgroupSizeStages");
    one_size.features &= ~QC_FEATURE(SUBGROUP_SIZE_CONTROL);
    assert_skipped(narrow, one_size, QC_SKIP_FEATURE, "lacks subgroupSizeControl");
    one_size.missing_mandatory = QC_FEATURE(SUBGROUP_SIZE_CONTROL);
    assert_skipped(names[1], one_size, QC_INVALID, "requires subgroupSizeControl");
}

UNIT_TEST(a_tile_keeps_within_the_subgroups_of_a_workgroup) {
    qc_traits traits = large_gpu();
    traits.max_subgroups = 2;
    assert_int_equal(required_size("conv.implicit-coop.4c-4c.mb1ic128ih128oc128kh1", traits), 32);
}

UNIT_TEST(auto_follows_the_device_and_the_shape) {
    enum { MALI, ADRENO, MATRICES, NO_MATRICES, CPU, NO_DOT, DEVICES };
    qc_traits devices[DEVICES];
    for (int i = 0; i < DEVICES; i++) {
        devices[i] = large_gpu();
    }
    devices[MALI].vendor_id = 0x13B5;
    devices[ADRENO].vendor_id = 0x5143;
    devices[NO_MATRICES].matrix_count = 0;
    devices[CPU].is_cpu = true;
    devices[NO_DOT].features = 0;
    const struct {
        int device;
        const char *shape, *kernel;
    } cases[] = {{MALI, "g2mb1ic8ih80oc8kh3", "im2col-dot"},
                 {MALI, "mb1ic6ih8oc8kh3", "direct-dot"},
                 {MALI, "g8mb1ic8ih8oc8kh3", "depthwise-dot"},
                 {ADRENO, "g2mb1ic64ih8oc8kh3", "direct-dot"},
                 {ADRENO, "mb1ic32ih67oc8kh3", "im2col-dot"},
                 {ADRENO, "mb1ic28ih67oc8kh3", "direct-dot"},
                 {ADRENO, "mb1ic28ih66oc8kh3", "im2col-dot"},
                 {ADRENO, "mb1ic6ih8oc8kh1", "pointwise-dot"},
                 {MATRICES, "mb1ic8ih8oc8kh3", "implicit-coop"},
                 {MATRICES, "g8mb1ic8ih8oc16kh3", "sliding-dot"},
                 {NO_MATRICES, "mb1ic8ih8oc8kh3", "implicit-dot"},
                 {CPU, "mb1ic8ih8oc8kh3", "direct-dot"},
                 {CPU, "mb1ic8ih8oc8kh1", "pointwise-dot"},
                 {NO_DOT, "mb1ic8ih8oc8kh3", "im2col-plain"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char name[QC_NAME_CAPACITY];
        (void)snprintf(name, sizeof name, "conv.auto.4c-4c.%s", cases[i].shape);
        planned *plan = plan_name(name, &devices[cases[i].device]);
        assert_int_equal(plan->outcome, QC_OK);
        assert_string_equal(plan->job.chosen_kernel, cases[i].kernel);
        planned_free(plan);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_trailing_guard_band_is_bound_and_both_come_back),
        cmocka_unit_test(a_long_dispatch_is_folded_only_where_it_must_be),
        cmocka_unit_test(tall_or_wide_weights_go_to_a_buffer),
        cmocka_unit_test(columns_too_large_to_bind_are_made_in_slices),
        cmocka_unit_test(packing_constants_is_not_timed),
        cmocka_unit_test(a_chain_reuses_buffers_or_aliases_their_memory),
        cmocka_unit_test(a_chain_is_one_submit_unless_it_asks_for_more),
        cmocka_unit_test(a_skip_names_the_feature_or_the_limit),
        cmocka_unit_test(a_subgroup_size_is_required_only_of_a_device_that_allows_it),
        cmocka_unit_test(a_tile_keeps_within_the_subgroups_of_a_workgroup),
        cmocka_unit_test(auto_follows_the_device_and_the_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
