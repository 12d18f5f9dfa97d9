#include "tests/reports/fixtures.h"

static qc_report compared(qc_header header, const char *before, const char *now) {
    qc_report old = report_of(make_results((qc_header){0}, NULL, before), NULL);
    qc_report report = report_of(make_results(header, NULL, now), NULL);
    qc_error error;
    assert_true(qc_report_compare(&report, &old, &error));
    qc_report_free(&old);
    return report;
}

UNIT_TEST(each_change_has_its_name_and_its_exit_code) {
    static const struct {
        const char *before, *now, *change;
        int gate;
    } rows[] = {
        {"a=Pass", "a=Pass", "", 0},
        {"a=Fail", "a=Fail", "", 0},
        {"a=Crash", "a=Fail", "", 0},
        {"a=Skip", "a=Pass", "", 0},
        {"a=Fail", "a=Pass", "fix", 0},
        {"a=Pass", "a=Flake", "regression", 1},
        {"a=Fail", "a=Crash", "regression", 1},
        {"a=Flake", "a=Fail", "regression", 1},
        {"a=Timeout", "a=Fail", "regression", 1},
        {"a=Timeout", "a=Crash", "regression", 1},
        {"a=Timeout", "a=Flake", "regression", 1},
        {"a=Timeout", "a=Timeout", "", 0},
        {"a=Flake", "a=Flake", "", 0},
        {"a=Fail", "a=Flake", "", 0},
        {"a=Skip", "a=Skip", "", 2},
        {"a=Skip", "a=Fail", "regression", 1},
        {"b=Skip", "a=Fail", "regression", 1},
        {"a=Pass", "a=Skip", "loss", 1},
        {"a=Fail", "a=Skip", "loss", 1},
        {"a=Missing", "a=Missing", "loss", 1},
        {"a=Pass b=Pass", "a=Pass", "", 1},
        {"a=Pass b=Skip", "a=Pass", "", 0},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        qc_report report = compared((qc_header){0}, rows[i].before, rows[i].now);
        assert_string_equal(qc_run_change_name(report.devices[0]->table.rows[0].change),
                            rows[i].change);
        assert_int_equal(qc_report_gate(&report), rows[i].gate);
        qc_report_free(&report);
    }
}

UNIT_TEST(a_case_that_no_shard_has_is_lost_when_they_are_merged) {
    const char *before = "a=Pass b=Pass c=Pass";
    qc_report first = compared((qc_header){.shard_index = 1, .shard_count = 2}, before, "a=Pass");
    qc_report second = compared((qc_header){.shard_index = 2, .shard_count = 2}, before, "b=Pass");
    assert_int_equal(qc_report_gate(&first), 0);
    qc_report_add(&first, second.devices[--second.count]);
    qc_error error;
    assert_true(qc_report_merge(&first, &error));
    assert_string_equal(first.devices[0]->gate.reason, "This run has 1 lost case.");
    qc_report_free(&first);
    qc_report_free(&second);
}

UNIT_TEST(devices_pair_by_name_and_a_lost_one_fails) {
    qc_report old = report_of(
        make_results((qc_header){.device = &(qc_identity){.name = "one"}}, NULL, "a=Pass"),
        make_results((qc_header){.device = &(qc_identity){.name = "two"}}, NULL, "a=Fail"));
    qc_report two = report_of(
        make_results((qc_header){.device = &(qc_identity){.name = "two"}}, NULL, "a=Fail"), NULL);
    qc_report other = report_of(
        make_results((qc_header){.device = &(qc_identity){.name = "other"}}, NULL, "a=Fail"), NULL);
    qc_error error;
    assert_true(qc_report_compare(&two, &old, &error));
    assert_int_equal(two.devices[0]->gate.kind, QC_VERDICT_PASSED);
    assert_int_equal(qc_report_gate(&two), 1);
    assert_false(qc_report_compare(&other, &old, &error));
    assert_true(qc_report_compare(&other, &two, &error));
    assert_int_equal(qc_report_gate(&other), 0);
    qc_report_free(&old);
    qc_report_free(&two);
    qc_report_free(&other);
}

static qc_timing timing_of(double *seconds, size_t count) {
    qc_timing timing = {0};
    qc_timing_summarize(&timing, seconds, count);
    return timing;
}

UNIT_TEST(a_slowdown_has_to_stand_out_from_the_noise) {
    const qc_timing before = timing_of((double[]){102, 98, 100, 500, 99}, 5);
    assert_true(before.median == 100);
    assert_float_equal(qc_timing_rate(&before, 200), 2, 1e-6);
    assert_float_equal(qc_timing_spread(&before), 0.03, 1e-6);
    double runs[][3] = {{119, 120, 121}, {107, 108, 109}, {60, 130, 200}, {9, 10, 11}};
    for (size_t i = 0; i < sizeof runs / sizeof *runs; i++) {
        const qc_timing now = timing_of(runs[i], 3);
        assert_int_equal(qc_timing_slower(&now, &before), i == 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_change_has_its_name_and_its_exit_code),
        cmocka_unit_test(a_case_that_no_shard_has_is_lost_when_they_are_merged),
        cmocka_unit_test(devices_pair_by_name_and_a_lost_one_fails),
        cmocka_unit_test(a_slowdown_has_to_stand_out_from_the_noise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
