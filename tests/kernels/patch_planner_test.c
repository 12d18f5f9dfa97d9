/* The planner of the patch kernels, on made-up devices. */
#include "cases/cases.h"
#include "cases/cost.h"
#include "cases/random.h"
#include "gpu/kernels/kernels.h"
#include "gpu/kernels/patch/halo.h"
#include "tests/kernels/planned.h"
#include "tests/unit.h"
#include "util/memory.h"
#include "util/strings.h"

#include <string.h>

/* Constants of shaders/patch/patch.comp. */
enum {
    THREADS = 3,
    TILE_PIXELS,
    TILE_CHANNELS,
    STEP_QUADS,
    WORKER_PIXELS,
    WORKER_CHANNELS,
    SLICES,
    MATRIX_M = 12,
    MATRIX_N,
    MATRIX_K,
    TAPS,
    OVERLAPPED = 17
};

static const uint32_t *constants_of(const planned *plan) {
    return plan->job.pipelines[0].constants;
}

UNIT_TEST(a_row_shares_only_the_padding_that_both_of_its_ends_have) {
    static const struct {
        uint32_t inputs, outputs;
        int32_t pad;
        uint32_t stride, dilation, length;
    } rows[] = {{8, 6, 0, 1, 1, 8}, {8, 8, 1, 1, 1, 9}, {8, 10, 2, 1, 1, 10}, {8, 12, 3, 1, 1, 12},
                {8, 7, 1, 1, 1, 9}, {8, 7, 0, 1, 1, 9}, {8, 8, -1, 1, 1, 10}, {8, 8, 2, 1, 2, 10},
                {8, 4, 1, 2, 1, 0}, {8, 8, 3, 1, 3, 0}, {5, 3, 0, 1, 1, 0}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        qc_tensor input = {.w = rows[i].inputs}, output = {.w = rows[i].outputs};
        const uint32_t spanned = (rows[i].outputs - 1) * rows[i].stride + 2 * rows[i].dilation + 1;
        const qc_stage stage = {
            .input = &input,
            .output = &output,
            .width = {.taps = 3,
                      .stride = rows[i].stride,
                      .dilation = rows[i].dilation,
                      .pad_before = rows[i].pad,
                      .pad_after = (int32_t)(spanned - rows[i].inputs) - rows[i].pad}};
        assert_int_equal(qc_halo_row_length(&stage, 2), rows[i].length);
    }
}

UNIT_TEST(auto_takes_the_largest_tile_that_keeps_the_device_busy) {
    static const char *const choices[][2] = {
        {"4c-4c.mb2ic128ih112oc128kh3ph1", "patch-256x128-coop"},
        {"4c-4c.mb4ic128ih112oc256kh3sh2ph1", "patch-128x256-coop"},
        {"4c-4c.mb8ic64ih56oc256kh1", "patch-128x128-coop"},
        {"4c-4c.mb8ic64ih56oc160kh1", "patch-128x64-coop"},
        {"4c-4c.mb1ic128ih256oc64kh3ph1", "patch-128x64-coop"},
        {"4c-4c.mb1ic512ih14oc512kh3ph1", "patch-64x32-coop"},
        /* 136 tiles with a halo would be two rounds, and 128 without one are a single round. */
        {"4c-4c.mb32ic512ih16oc512kh3ph1", "patch-128x256-coop"},
        {"4c-4c.mb8ic1024ih16oc1024kh1", "patch-128x128-deep-coop"},
        {"4c-4c.mb4ic1024ih16oc1024kh1", "patch-128x64-deep-coop"},
        {"4c-4c.mb1ic64ih128oc64kh3ph1", "patch-128x64-coop"},
        {"4c-4c.mb2ic1024ih16oc1024kh1", "patch-64x64-deep-coop"},
        {"4c-4c.mb1ic512ih14oc512kh1", "implicit-coop"},
        {"4c-4c.mb8ic64ih56oc32kh1", "implicit-coop"},
        {"4c-4c.mb8ic72ih56oc256kh1", "implicit-coop"},
        {"4c-4c.g2mb8ic64ih56oc256kh1", "implicit-coop"},
        {"4w4c-4c.mb8ic64ih56oc256kh1", "implicit-coop"},
        {"4c-nchw.mb8ic64ih56oc256kh1.acc", "implicit-coop"}};
    const qc_traits traits = large_gpu();
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        char name[QC_NAME_CAPACITY];
        (void)snprintf(name, sizeof name, "conv.auto.%s", choices[i][0]);
        planned *plan = plan_name(name, &traits);
        assert_int_equal(plan->outcome, QC_OK);
        assert_string_equal(plan->job.chosen_kernel, choices[i][1]);
        planned_free(plan);
    }
}

UNIT_TEST(nchw_runs_on_a_device_with_no_fp32_matrices) {
    qc_traits traits = large_gpu();
    traits.matrix_count = 2;
    planned *plan = plan_name("conv.nchw-patch-coop.nchw-4c.mb8ic64ih56oc256kh1", &traits);
    assert_int_equal(plan->outcome, QC_OK);
    assert_non_null(find_dispatch(&plan->job, "patch_sliced", 0));
    planned_free(plan);
    plan = plan_name("conv.patch-128x64-coop.4c-4c.mb1ic16ih8oc8kh1", &traits);
    assert_int_equal(plan->outcome, QC_SKIP_FEATURE);
    planned_free(plan);
}

static bool has_tail(uint64_t size, uint32_t tile) {
    return size > tile && size % tile;
}

/* Adds "PIXELSxCHANNELSxSTEP TAPS" for a case with several tiles and steps, and a tail on both
 * axes. */
static void note_tiling(void *reached, const qc_spec *spec) {
    if (spec->kernel->op != QC_OP_CONV || strcmp(spec->kernel->family, "patch") != 0 ||
        qc_spec_cost(spec).bytes > 0x1p21) {
        return;
    }
    const qc_traits traits = large_gpu();
    planned *plan = plan_spec(spec, &traits);
    const qc_stage *stage = plan->built.stages;
    const uint32_t *tile = constants_of(plan);
    if (plan->built.stage_count == 1 &&
        has_tail((uint64_t)stage->output->n * stage->output->h * stage->output->w,
                 tile[TILE_PIXELS]) &&
        has_tail(stage->output->c, tile[TILE_CHANNELS]) &&
        stage->weights->bytes / stage->weights->n > 16ULL * tile[STEP_QUADS] * tile[TAPS]) {
        char tiling[64];
        (void)snprintf(tiling, sizeof tiling, "%ux%ux%u %u", tile[TILE_PIXELS], tile[TILE_CHANNELS],
                       16 * tile[STEP_QUADS], tile[TAPS]);
        if (!qc_strings_has(reached, tiling)) {
            qc_strings_add(reached, tiling);
        }
    }
    planned_free(plan);
}

UNIT_TEST(standard_reaches_every_tiling_with_tails) {
    static const char *const tilings[] = {"256x128x64 3",  "256x128x64 1", "128x256x64 1",
                                          "128x128x128 1", "128x128x64 1", "128x64x128 1",
                                          "128x64x64 3",   "128x64x64 1",  "64x64x256 1",
                                          "64x32x128 3",   "64x32x128 1"};
    assert_standard_reaches(tilings, sizeof tilings / sizeof *tilings, note_tiling);
}

static uint32_t power_of_two(qc_random *random, int32_t least, int32_t most) {
    return 1U << qc_random_between(random, least, most);
}

UNIT_TEST(a_tile_that_is_cut_to_fit_still_shares_out_evenly) {
    static const char *const tiles[] = {"256x128", "128x256",      "128x128",     "128x64",
                                        "64x32",   "128x128-deep", "128x64-deep", "64x64-deep"};
    qc_random random = {3};
    for (int round = 0; round < 3000; round++) {
        qc_traits traits = large_gpu();
        traits.max_invocations = power_of_two(&random, 7, 10);
        traits.max_shared_bytes = power_of_two(&random, 14, 16);
        traits.subgroup_size = traits.min_subgroup_size = traits.max_subgroup_size =
            power_of_two(&random, 3, 7);
        qc_matrix_size size;
        size.m = power_of_two(&random, 2, 5);
        size.n = power_of_two(&random, 2, 5);
        size.k = power_of_two(&random, 3, 5);
        traits.matrices[0].size = traits.matrices[1].size = traits.matrices[2].size = size;
        char name[QC_NAME_CAPACITY];
        (void)snprintf(name, sizeof name, "conv.patch-%s-coop.4c-4c.mb1ic16ih8oc8kh%d",
                       tiles[round / 2 % QC_COUNT(tiles)], round % 2 ? 3 : 1);
        planned *plan = plan_name(name, &traits);
        if (plan->outcome != QC_OK) {
            /* Four matrices of 32 filters, for three taps, are too much for the least memory. */
            assert_int_equal(plan->outcome, QC_SKIP_LIMIT);
            assert_true(size.n == 32 && traits.max_shared_bytes == 16384);
        } else {
            const uint32_t *tile = constants_of(plan);
            const uint32_t turn_bytes = tile[SLICES] * tile[MATRIX_K];
            const bool packs_words = find_dispatch(&plan->job, "patch_packed", 0) != NULL;
            assert_int_equal(16 * tile[STEP_QUADS] % turn_bytes, 0);
            assert_true(!tile[OVERLAPPED] || 16 * tile[STEP_QUADS] % (2 * turn_bytes) == 0);
            assert_int_equal(tile[THREADS] % tile[STEP_QUADS], 0);
            assert_int_equal(tile[THREADS] % (tile[TILE_CHANNELS] / (packs_words ? 16 : 4)), 0);
            assert_int_equal(tile[WORKER_PIXELS] % tile[MATRIX_M], 0);
            assert_int_equal(tile[WORKER_CHANNELS] % (tile[MATRIX_N] * (packs_words ? 4 : 1)), 0);
        }
        planned_free(plan);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_row_shares_only_the_padding_that_both_of_its_ends_have),
        cmocka_unit_test(auto_takes_the_largest_tile_that_keeps_the_device_busy),
        cmocka_unit_test(nchw_runs_on_a_device_with_no_fp32_matrices),
        cmocka_unit_test(standard_reaches_every_tiling_with_tails),
        cmocka_unit_test(a_tile_that_is_cut_to_fit_still_shares_out_evenly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
