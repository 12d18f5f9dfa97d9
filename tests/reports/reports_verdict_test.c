#include "tests/reports/fixtures.h"

static void assert_verdicts(qc_header header, const qc_lists *lists, const char *cases,
                            const char *conformance, int gate) {
    header.must_pass = name_set("a b");
    qc_report report = report_of(make_results(header, lists, cases), NULL);
    assert_string_equal(qc_verdict_name(report.devices[0]->conformance.kind), conformance);
    assert_int_equal(qc_report_gate(&report), gate);
    qc_report_free(&report);
}

UNIT_TEST(conformance_needs_the_whole_list_and_no_failure) {
    static const struct {
        const char *cases, *conformance;
        int gate;
    } rows[] = {
        {"b=Pass a=Pass", "passed", 0},
        {"a=Pass b=Skip:feature", "passed", 0},
        {"a=Pass b=Skip:limit x=Skip:listed", "passed", 0},
        {"a=Pass b=Skip:declined", "incomplete", 0},
        {"a=Pass b=Skip:listed", "incomplete", 0},
        {"a=Pass", "incomplete", 0},
        {"a=Pass c=Pass", "incomplete", 0},
        {"a=Pass b=Missing", "incomplete", 1},
        {"a=Skip:feature b=Skip:feature", "incomplete", 2},
        {"", "incomplete", 2},
        {"a=Flake", "failed", 1},
        {"a=Pass b=Pass x=Timeout", "failed", 1},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        assert_verdicts((qc_header){0}, NULL, rows[i].cases, rows[i].conformance, rows[i].gate);
    }
}

UNIT_TEST(an_altered_run_cannot_conform) {
    const qc_identity *device =
        &(qc_identity){.replaced_modules = {(const char *[]){"add", NULL}, 1}};
    assert_verdicts((qc_header){.seed = 7}, NULL, "a=Pass b=Pass", "incomplete", 0);
    assert_verdicts((qc_header){.seed = UINT64_MAX}, NULL, "a=Pass b=Pass", "incomplete", 0);
    assert_verdicts((qc_header){.fault = "f"}, NULL, "a=Pass b=Fail", "none", 1);
    assert_verdicts((qc_header){.device = device}, NULL, "a=Pass b=Pass", "none", 0);
}

UNIT_TEST(lists_move_the_gate_and_not_conformance) {
    qc_error error;
    qc_lists *lists = load_lists("a,Fail\n", "b\n", "", &error);
    assert_verdicts((qc_header){0}, lists, "a=Fail b=Pass", "failed", 0);
    assert_verdicts((qc_header){0}, lists, "b=Flake", "failed", 0);
    assert_verdicts((qc_header){0}, lists, "a=Pass b=Pass", "passed", 1);
    qc_lists_free(lists);
}

UNIT_TEST(the_gate_accounts_for_every_selected_case) {
    qc_header header = {.selection = name_set("a b")};
    assert_verdicts(header, NULL, "a=Pass", "incomplete", 1);
    header.shard_index = 1;
    header.shard_count = 2;
    assert_verdicts(header, NULL, "a=Pass", "incomplete", 0);
    assert_verdicts(header, NULL, "", "incomplete", 0);
}

UNIT_TEST(a_problem_fails_the_gate_whatever_other_devices_do) {
    qc_results *dead = qc_results_new(&(qc_header){0});
    qc_error error;
    qc_results_add_problem(dead, "The driver died on loading.");
    assert_true(qc_results_finish(dead, 0, &error));
    qc_report report = report_of(make_results((qc_header){0}, NULL, "a=Pass"), dead);
    assert_int_equal(qc_report_gate(&report), 1);
    qc_report_free(&report);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(conformance_needs_the_whole_list_and_no_failure),
        cmocka_unit_test(an_altered_run_cannot_conform),
        cmocka_unit_test(lists_move_the_gate_and_not_conformance),
        cmocka_unit_test(the_gate_accounts_for_every_selected_case),
        cmocka_unit_test(a_problem_fails_the_gate_whatever_other_devices_do),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
