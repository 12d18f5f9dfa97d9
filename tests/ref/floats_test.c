#include "cases/random.h"
#include "ref/floats.h"
#include "ref/op.h"
#include "tests/unit.h"

#include <math.h>

#define GREATEST_HALF 0x7bff

UNIT_TEST(half_floats_have_their_known_values) {
    assert_true(qc_half_to_float(0x0001) == 0x1p-24F);
    assert_true(qc_half_to_float(0x0400) == 0x1p-14F);
    assert_true(qc_half_to_float(0x3c01) == 1 + 0x1p-10F);
    assert_true(qc_half_to_float(0xfbff) == -65504.0F);
    assert_true(isinf(qc_half_to_float(0x7c00)));
    assert_true(isnan(qc_half_to_float(qc_half_from_float(NAN))));
}

UNIT_TEST(every_gap_between_half_floats_has_them_as_neighbours) {
    for (uint16_t bits = 0; bits < GREATEST_HALF; bits++) {
        const float low = qc_half_to_float(bits);
        const float high = qc_half_to_float(bits + 1);
        assert_int_equal(qc_half_from_float(low), bits);
        assert_int_equal(qc_half_from_float(-low), bits | 0x8000);
        assert_true(qc_float_below(low, QC_TYPE_F16) == low);
        assert_true(qc_float_above(low, QC_TYPE_F16) == low);
        const double inside[] = {nextafter((double)low, INFINITY), nextafter((double)high, 0)};
        for (int side = 0; side < 2; side++) {
            assert_true(qc_float_below(inside[side], QC_TYPE_F16) == low);
            assert_true(qc_float_above(inside[side], QC_TYPE_F16) == high);
            assert_true(qc_float_below(-inside[side], QC_TYPE_F16) == -high);
        }
    }
}

UNIT_TEST(single_neighbours_are_adjacent_and_enclose_the_value) {
    qc_random random = {1};
    for (int draw = 0; draw < 100000; draw++) {
        const double mantissa = qc_random_real(&random, -1, 1);
        const double exact = ldexp(mantissa, qc_random_between(&random, -155, 100));
        const float below = qc_float_below(exact, QC_TYPE_F32);
        const float above = qc_float_above(exact, QC_TYPE_F32);
        assert_true(below <= exact && exact <= above);
        assert_true(above == (below == exact ? below : nextafterf(below, INFINITY)));
    }
}

static bool accepts(qc_type type, float lowest, float highest, double actual) {
    const qc_stage stage = {.kernel = &(const qc_kernel){.op = QC_OP_DEQUANTIZE},
                            .output = &(const qc_tensor){.type = type}};
    const qc_answers answers = qc_ref_answers(&stage, NULL, (qc_range){&lowest, &highest}, 0);
    return qc_interval_holds(qc_answers_nearest(&answers, actual), actual);
}

UNIT_TEST(a_denormal_may_be_zero_and_nothing_between) {
    assert_true(accepts(QC_TYPE_F16, 0x1p-16, 0x1p-16, -0.0));
    assert_false(accepts(QC_TYPE_F16, 0x1p-16, 0x1p-16, 0x1p-17));
    assert_false(accepts(QC_TYPE_F32, 0x1p-16, 0x1p-16, 0));
    assert_false(accepts(QC_TYPE_F32, -1, 1, NAN));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(half_floats_have_their_known_values),
        cmocka_unit_test(every_gap_between_half_floats_has_them_as_neighbours),
        cmocka_unit_test(single_neighbours_are_adjacent_and_enclose_the_value),
        cmocka_unit_test(a_denormal_may_be_zero_and_nothing_between)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
