/* Values worked out by hand from the definitions in docs/schemes.md. */
#include "ref/fixed_point.h"
#include "tests/unit.h"

static void assert_multiplier(qc_multiplier found, int64_t value, int shift) {
    assert_int_equal(found.value, value);
    assert_int_equal(found.shift, shift);
}

UNIT_TEST(a_multiplier_has_just_its_bits) {
    assert_multiplier(qc_multiplier_of(0.25, 31), 1 << 30, 32);
    assert_multiplier(qc_multiplier_of(0.1, 31), 1717986918, 34);
    assert_multiplier(qc_multiplier_of(3, 8), 192, 6);
    assert_multiplier(qc_multiplier_of(128.5 / 256, 8), 129, 8);
    assert_multiplier(qc_multiplier_of(1 - 0x1p-33, 31), 1 << 30, 30);
}

UNIT_TEST(one_rounding_follows_the_tie_rule) {
    const qc_multiplier quarter = qc_multiplier_of(0.25, 15);
    static const struct {
        int64_t value, even, upward, away;
    } rows[] = {{10, 2, 3, 3},    {6, 2, 2, 2},   {-10, -2, -2, -3},
                {-6, -2, -1, -2}, {-2, 0, 0, -1}, {5, 1, 1, 1}};
    for (size_t index = 0; index < sizeof rows / sizeof *rows; index++) {
        const int64_t value = rows[index].value;
        assert_int_equal(qc_multiply_once(value, quarter, QC_TIES_TO_EVEN), rows[index].even);
        assert_int_equal(qc_multiply_once(value, quarter, QC_TIES_UPWARD), rows[index].upward);
        assert_int_equal(qc_multiply_once(value, quarter, QC_TIES_AWAY), rows[index].away);
    }
}

UNIT_TEST(two_roundings_can_miss_the_nearest_value) {
    const qc_multiplier quarter = qc_multiplier_of(0.25, 31);
    /* 2.5 goes up to 3, and 1.5 to 2, although 5/4 is nearer to 1. */
    assert_int_equal(qc_multiply_twice(5, quarter, QC_TIES_AWAY), 2);
    /* -2.5 goes up too, and -3.5 to -3, whose half is a tie of the shift. */
    assert_int_equal(qc_multiply_twice(-5, quarter, QC_TIES_AWAY), -1);
    assert_int_equal(qc_multiply_twice(-7, quarter, QC_TIES_AWAY), -2);
    assert_int_equal(qc_multiply_twice(-7, quarter, QC_TIES_UPWARD), -1);
    /* With a left shift there is one rounding only. */
    assert_int_equal(qc_multiply_twice(-3, qc_multiplier_of(1.5, 31), QC_TIES_AWAY), -4);
}

UNIT_TEST(the_ends_of_int32_and_of_the_shift_do_not_overflow) {
    const qc_multiplier nearly_one = {INT32_MAX, 31};
    assert_int_equal(qc_multiply_twice(INT32_MIN, nearly_one, QC_TIES_AWAY), -INT32_MAX);
    assert_int_equal(qc_multiply_twice(INT32_MAX, qc_multiplier_of(0x1p-90, 31), QC_TIES_AWAY), 0);
    assert_int_equal(qc_multiply_once(INT32_MIN, qc_multiplier_of(0x1p-32, 31), QC_TIES_AWAY), -1);
    assert_true(qc_multiply_once(INT32_MIN, qc_multiplier_of(0x1p90, 31), QC_TIES_AWAY) < -256);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_multiplier_has_just_its_bits),
        cmocka_unit_test(one_rounding_follows_the_tie_rule),
        cmocka_unit_test(two_roundings_can_miss_the_nearest_value),
        cmocka_unit_test(the_ends_of_int32_and_of_the_shift_do_not_overflow)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
