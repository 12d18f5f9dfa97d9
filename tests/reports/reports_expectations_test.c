#include "tests/reports/fixtures.h"

#include <sys/stat.h>

static qc_expectations *load(const char *baseline, const char *flakes, const char *skips,
                             qc_error *error) {
    const qc_expectation_files files = {(const char *[]){write_file("baseline", baseline), NULL},
                                        (const char *[]){write_file("flakes", flakes), NULL},
                                        (const char *[]){write_file("skips", skips), NULL}};
    qc_expectations *loaded = NULL;
    qc_expectations_load(&files, (const char *[]){"device"}, 1, &loaded, error);
    return loaded;
}

UNIT_TEST(statuses_follow_the_lists) {
    static const char *const rows[][3] = {
        {"bad", "Fail", "ExpectedFail"},
        {"bad", "Pass", "UnexpectedImprovement(Pass)"},
        {"bad", "Crash", "Crash"},
        {"bad", "Flake", "Flake"},
        {"bad", "Skip", "Skip"},
        {"bad.longer", "Fail", "Fail"},
        {"good", "Fail", "Fail"},
        {"good", "Pass", "Pass"},
        {"a.shaky.b", "Flake", "KnownFlake"},
        {"shaky", "Timeout", "KnownFlake"},
        {"shaky", "Pass", "Pass"},
        {"shaky", "Missing", "Missing"},
        {"shaky.too", "Pass", "KnownFlake"},
        {"shaky.too", "Crash", "ExpectedFail"},
    };
    qc_error error;
    qc_expectations *lists =
        load("bad,Fail\ngood,Pass\nshaky.too,Crash\n", "sha+ky # why", "", &error);
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        qc_status status = qc_expectations_apply(lists, rows[i][0], qc_status_parse(rows[i][1]));
        assert_string_equal(qc_status_name(status), rows[i][2]);
    }
    qc_expectations_free(lists);
}

UNIT_TEST(lines_that_match_no_case_are_listed) {
    qc_error error;
    qc_expectations *lists = load("a.b,Fail\ngone,Fail\n", "b$\n", "^b\n\n^a\\.\na\n", &error);
    const char *skip;
    assert_true(qc_expectations_select(lists, "a.b", &skip, &error));
    assert_string_equal(skip, "listed in skips:3");
    assert_true(qc_expectations_select(lists, "c", &skip, &error));
    assert_null(skip);
    json_t *description = qc_expectations_describe(lists);
    json_t *expected = json_pack("[{ss si ss} {ss si ss}]", "file", "skips", "line", 1, "text",
                                 "^b", "file", "baseline", "line", 2, "text", "gone");
    assert_true(json_equal(json_object_get(description, "unmatched"), expected));
    json_decref(expected);
    json_decref(description);
    qc_expectations_free(lists);
}

UNIT_TEST(lists_that_would_be_misread_are_refused) {
    static const char *const bad[][3] = {
        {"a,Fail\na,Crash\n", "", "baseline:2: a is Crash here, but Fail at baseline:1"},
        {"a\n", "", "baseline:1: a has no status"},
        {"a,Flake\n", "", "cannot hold Flake"},
        {"", "#\nconv.(\n", "flakes:2: bad regex"},
        {"", "*.relu\n", "flakes:1: bad regex"},
        {"", "a.b,Fail\n", "is a baseline's line"},
        {"", "\"a.b\"\n", "a spreadsheet's quotes"},
    };
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        qc_error error;
        assert_null(load(bad[i][0], bad[i][1], "", &error));
        assert_contains(error.text, bad[i][2]);
    }
}

UNIT_TEST(a_runaway_regex_is_refused) {
    qc_error error;
    qc_expectations *lists = load("", "", "^(.+)+[A-Z]\n", &error);
    const char *skip;
    assert_false(qc_expectations_select(lists, "conv.direct-dot.4c1w-4w4c.g2mb1ic32ih56oc64", &skip,
                                        &error));
    assert_contains(error.text, "skips:1: the regex");
    qc_expectations_free(lists);
}

UNIT_TEST(a_folder_gives_each_device_its_own_baseline) {
    mkdir("folder", 0777);
    write_file("folder/one.csv", "a,Fail\n");
    const qc_expectation_files files = {.baselines = (const char *[]){"folder", NULL}};
    qc_expectations *lists[2];
    qc_error error;
    assert_true(qc_expectations_load(&files, (const char *[]){"one", "two"}, 2, lists, &error));
    assert_int_equal(qc_expectations_apply(lists[0], "a", QC_STATUS_FAIL), QC_STATUS_EXPECTED_FAIL);
    assert_int_equal(qc_expectations_apply(lists[1], "a", QC_STATUS_FAIL), QC_STATUS_FAIL);
    qc_expectations_free(lists[0]);
    qc_expectations_free(lists[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(statuses_follow_the_lists),
        cmocka_unit_test(lines_that_match_no_case_are_listed),
        cmocka_unit_test(lists_that_would_be_misread_are_refused),
        cmocka_unit_test(a_runaway_regex_is_refused),
        cmocka_unit_test(a_folder_gives_each_device_its_own_baseline),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
