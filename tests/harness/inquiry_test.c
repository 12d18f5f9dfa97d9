#include "harness/base/base.h"
#include "harness/runner/inquiry.h"
#include "tests/unit.h"

/* `reruns` has a letter for each step: Pass, Fail, Crash or Skip. */
static void check(const char *suspect, const char *reruns, qc_status verdict, bool needs_case) {
    qc_inquiry inquiry = {.record = qc_record_new(QC_STATUS_FAIL, "wrong"), .suspect = suspect};
    for (const char *letter = reruns; *letter; letter++) {
        assert_int_not_equal(inquiry.step, QC_INQUIRY_DONE);
        qc_inquiry_advance(&inquiry, *letter == 'P'   ? QC_STATUS_PASS
                                     : *letter == 'F' ? QC_STATUS_FAIL
                                     : *letter == 'C' ? QC_STATUS_CRASH
                                                      : QC_STATUS_SKIP);
    }
    assert_int_equal(inquiry.step, QC_INQUIRY_DONE);
    assert_int_equal(qc_record_status(inquiry.record), verdict);
    assert_int_equal(qc_member(inquiry.record, "needs_case") != NULL, needs_case);
    json_decref(inquiry.record);
}

UNIT_TEST(a_failure_that_repeats_keeps_its_first_status) {
    check("before", "F", QC_STATUS_FAIL, false);
    check(NULL, "C", QC_STATUS_FAIL, false);
}

UNIT_TEST(a_dependence_must_show_twice) {
    check("before", "PPFPPF", QC_STATUS_FAIL, true);
    check("before", "PPFPPP", QC_STATUS_FLAKE, false);
    check("before", "PPFF", QC_STATUS_FLAKE, false);
}

UNIT_TEST(anything_else_is_a_flake) {
    check(NULL, "P", QC_STATUS_FLAKE, false);
    check(NULL, "S", QC_STATUS_FLAKE, false);
    check("before", "PPP", QC_STATUS_FLAKE, false);
    check("before", "PC", QC_STATUS_FLAKE, false);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failure_that_repeats_keeps_its_first_status),
        cmocka_unit_test(a_dependence_must_show_twice),
        cmocka_unit_test(anything_else_is_a_flake),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
