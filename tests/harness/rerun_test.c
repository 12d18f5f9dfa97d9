#include "harness/runner/rerun.h"
#include "tests/unit.h"

/* `reruns` has a letter for each step: Pass, Fail, Crash or Skip. */
static void check(const char *predecessor, const char *reruns, qc_status verdict, bool needs_case) {
    qc_rerun rerun = {.step = QC_RERUN_ALONE,
                      .record = qc_record_make(QC_STATUS_FAIL, "wrong"),
                      .predecessor = predecessor};
    for (const char *letter = reruns; *letter; letter++) {
        assert_int_not_equal(rerun.step, QC_RERUN_DONE);
        qc_rerun_advance(&rerun, *letter == 'P'   ? QC_STATUS_PASS
                                 : *letter == 'F' ? QC_STATUS_FAIL
                                 : *letter == 'C' ? QC_STATUS_CRASH
                                                  : QC_STATUS_SKIP);
    }
    assert_int_equal(rerun.step, QC_RERUN_DONE);
    assert_int_equal(rerun.record.status, verdict);
    assert_int_equal(rerun.record.needs_case != NULL, needs_case);
    qc_record_free(&rerun.record);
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
