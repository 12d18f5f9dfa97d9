/* What the fast shaders take for granted of their constants. */
#include "cases/random.h"
#include "gpu/kernels/geometry.h"
#include "gpu/kernels/tiling.h"
#include "tests/unit.h"

static uint32_t power_of_two(qc_random *random, int32_t least, int32_t most) {
    return 1U << qc_random_between(random, least, most);
}

/* Of any magnitude up to 2^bits. */
static uint32_t any_size(qc_random *random, int32_t bits) {
    return qc_random_between(random, 1, (int32_t)power_of_two(random, 0, bits));
}

UNIT_TEST(multiplying_divides_exactly) {
    qc_random random = {1};
    for (int round = 0; round < 200000; round++) {
        qc_divisor divisor = qc_divisor_of(any_size(&random, 30));
        int shift = divisor.value == 1 ? 0 : 32 - __builtin_clz(divisor.value - 1);
        uint32_t any = any_size(&random, 30), multiple = INT32_MAX / divisor.value * divisor.value;
        const uint32_t dividends[] = {0, any, multiple - 1, multiple, INT32_MAX};
        for (size_t i = 0; i < sizeof dividends / sizeof *dividends; i++) {
            uint32_t high = (uint64_t)dividends[i] * divisor.multiplier >> 32;
            assert_int_equal((high + dividends[i]) >> shift, dividends[i] / divisor.value);
        }
    }
}

static void assert_shares_out_evenly(const qc_tiling *tiling) {
    uint32_t threads = qc_tiling_threads(tiling);
    uint32_t turn_bytes = tiling->slices * (tiling->matrix.k ? tiling->matrix.k : QC_QUAD_BYTES);
    uint32_t worker_rows = tiling->worker_pixels / (tiling->matrix.m ? tiling->matrix.m : 1);
    assert_int_equal(tiling->step_quads * QC_QUAD_BYTES % turn_bytes, 0);
    assert_int_equal(threads % tiling->step_quads, 0);
    assert_int_equal(threads % (tiling->channels / 4), 0);
    assert_int_equal(worker_rows % qc_tiling_parts(tiling), 0);
    assert_int_equal(tiling->pixels % 4, 0);
}

UNIT_TEST(every_tiling_fits_its_device_and_shares_out_evenly) {
    qc_random random = {2};
    for (int round = 0; round < 50000; round++) {
        qc_traits traits = {
            .matrices = {{.a = {'s', 8}, .b = {'s', 8}, .c = {'s', 32}, .result = {'s', 32}}},
            .matrix_count = 1};
        traits.max_invocations = traits.max_local_size[0] = power_of_two(&random, 7, 10);
        traits.max_shared_bytes = power_of_two(&random, 14, 16);
        traits.subgroup_size = power_of_two(&random, 3, 7);
        qc_matrix_size *size = &traits.matrices[0].size;
        size->m = power_of_two(&random, 2, 5);
        size->n = power_of_two(&random, 2, 5);
        size->k = power_of_two(&random, 3, 6);
        qc_gemm gemm = {.pixels = any_size(&random, 20)};
        gemm.channels = any_size(&random, 11);
        gemm.depth_quads = any_size(&random, 12);
        gemm.bundles = any_size(&random, 5);
        gemm.gathered = 8 * qc_random_between(&random, 0, 2);
        qc_tiling tiling =
            qc_tiling_choose(&gemm, &traits, round % 2 ? qc_tiling_matrix(&traits) : NULL);
        assert_in_range(qc_tiling_threads(&tiling), 1, traits.max_invocations);
        assert_in_range(qc_tiling_shared_bytes(&tiling), 1, traits.max_shared_bytes);
        assert_shares_out_evenly(&tiling);
    }
}

UNIT_TEST(k_is_split_where_the_image_is_small) {
    qc_traits traits = {.max_invocations = 1024,
                        .max_local_size = {1024},
                        .max_shared_bytes = 49152,
                        .subgroup_size = 32};
    const qc_matrix_size *const matrices[] = {NULL, &(qc_matrix_size){16, 16, 32}};
    for (int i = 0; i < 2; i++) {
        qc_gemm gemm = {.pixels = 49, .channels = 512, .depth_quads = 288, .bundles = 1};
        assert_true(qc_tiling_choose(&gemm, &traits, matrices[i]).slices >= 4);
        gemm = (qc_gemm){.pixels = 196, .channels = 512, .depth_quads = 64, .bundles = 1};
        assert_true(qc_tiling_choose(&gemm, &traits, matrices[i]).slices >= 2);
        gemm.pixels = 65536;
        assert_int_equal(qc_tiling_choose(&gemm, &traits, matrices[i]).slices, 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(multiplying_divides_exactly),
        cmocka_unit_test(every_tiling_fits_its_device_and_shares_out_evenly),
        cmocka_unit_test(k_is_split_where_the_image_is_small),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
