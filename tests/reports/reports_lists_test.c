#include "tests/reports/fixtures.h"

#include <string.h>
#include <sys/stat.h>

UNIT_TEST(statuses_follow_the_lists) {
    static const char *const rows[][3] = {
        {"bad", "Fail", "ExpectedFail"},
        {"bad", "Pass", "UnexpectedImprovement(Pass)"},
        {"bad", "Crash", "Crash"},
        {"bad", "Flake", "Flake"},
        {"bad", "Skip", "UnexpectedImprovement(Skip)"},
        {"bad", "Missing", "Missing"},
        {"listed", "Skip", "Skip"},
        {"good", "Skip", "Skip"},
        {"shaky.too", "Skip", "UnexpectedImprovement(Skip)"},
        {"known", "Fail", "ExpectedFail"},
        {"known", "Crash", "ExpectedFail"},
        {"known", "Timeout", "Timeout"},
        {"known", "Pass", "Pass"},
        {"known", "Skip", "UnexpectedImprovement(Skip)"},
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
    qc_lists *lists =
        load_lists("bad,Fail\ngood,Pass\nshaky.too,Crash\nlisted,Fail\nknown,ExpectedFail\n",
                   "sha+ky # why", "^list", &error);
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        qc_status status = qc_lists_status(lists, rows[i][0], qc_status_parse(rows[i][1]));
        assert_string_equal(qc_status_name(status), rows[i][2]);
    }
    qc_lists_free(lists);
}

UNIT_TEST(lines_that_match_no_case_are_listed) {
    qc_error error;
    qc_lists *lists = load_lists("a.b,Fail\ngone,Fail\n", "b$\n", "^b\n\n^a\\.\na\n", &error);
    const char *skip;
    assert_true(qc_lists_select(lists, "a.b", &skip, &error));
    assert_string_equal(skip, "listed in skips:3");
    assert_true(qc_lists_select(lists, "c", &skip, &error));
    assert_null(skip);
    qc_results *results = make_results((qc_header){0}, lists, "a.b=Skip:listed c=Pass");
    const qc_list_lines *lines = &results->lists->unmatched;
    assert_int_equal(lines->count, 2);
    assert_string_equal(lines->items[0].file, "skips");
    assert_int_equal(lines->items[0].number, 1);
    assert_string_equal(lines->items[0].text, "^b");
    assert_string_equal(lines->items[1].file, "baseline");
    assert_int_equal(lines->items[1].number, 2);
    assert_string_equal(lines->items[1].text, "gone");
    qc_results_free(results);
    qc_lists_free(lists);
}

UNIT_TEST(lists_that_would_be_misread_are_refused) {
    static const char *const bad[][3] = {
        {"a,Fail\na,Crash\n", "", "baseline:2: a is Crash here, but Fail at baseline:1"},
        {"a\n", "", "baseline:1: a has no status"},
        {"a,Flaky\n", "", "is not a status"},
        {"", "#\nconv.(\n", "flakes:2: bad regex"},
        {"", "*.relu\n", "flakes:1: bad regex"},
        {"", "a.b,Fail\n", "is a baseline's line"},
        {"", "\"a.b\"\n", "a spreadsheet's quotes"},
    };
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        qc_error error;
        assert_null(load_lists(bad[i][0], bad[i][1], "", &error));
        assert_contains(error.text, bad[i][2]);
    }
}

UNIT_TEST(a_runaway_regex_is_refused) {
    qc_error error;
    qc_lists *lists = load_lists("", "", "^(.+)+[A-Z]\n", &error);
    const char *skip;
    assert_false(
        qc_lists_select(lists, "conv.direct-dot.4c1w-4w4c.g2mb1ic32ih56oc64", &skip, &error));
    assert_contains(error.text, "skips:1: the regex");
    qc_lists_free(lists);
}

UNIT_TEST(a_folder_gives_each_device_its_own_baseline) {
    /* The device's name and version, its slug in the run, and the file that it must read. */
    static const char *const rows[][4] = {
        {"GPU", "1.0", "gpu", "gpu-1.0"},
        {"GPU", "1.0", "gpu-1.0", "gpu-1.0"},
        {"GPU", "2.0", "gpu", "gpu"},
        {"GPU", "2.0", "gpu-2.0", "gpu"},
        {"GPU", "1.0", "gpu-1.0-3", "gpu-1.0-3"},
        {"GPU", "1.0", "gpu-1.0-4", "gpu-1.0"},
        {"Other", "1.0", "other", NULL},
    };
    static const char *const names[] = {"gpu", "gpu-1.0", "gpu-1.0-3"};
    mkdir("folder", 0777);
    write_file("folder/gpu.csv", "gpu,Fail\n");
    write_file("folder/gpu-1.0.csv", "gpu-1.0,Fail\n");
    write_file("folder/gpu-1.0-3.csv", "gpu-1.0-3,Fail\n");
    const qc_list_files files = {.baselines = (const char *[]){"folder", NULL}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        const qc_identity *device =
            &(qc_identity){.name = (char *)rows[i][0], .driver_version = (char *)rows[i][1]};
        qc_lists *lists;
        qc_error error;
        assert_true(qc_lists_load(&files, &device, &rows[i][2], 1, &lists, &error));
        for (size_t j = 0; j < sizeof names / sizeof *names; j++) {
            bool read = rows[i][3] && strcmp(rows[i][3], names[j]) == 0;
            assert_int_equal(qc_lists_status(lists, names[j], QC_STATUS_FAIL),
                             read ? QC_STATUS_EXPECTED_FAIL : QC_STATUS_FAIL);
        }
        qc_lists_free(lists);
    }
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
