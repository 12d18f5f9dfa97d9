#include "reports/lists/csv.h"
#include "tests/reports/fixtures.h"

#include <string.h>

static bool note_row(void *user, const qc_line *line, qc_status status, qc_error *error) {
    (void)error;
    qc_error *seen = user;
    qc_error_set(seen, "%s%s=%s ", seen->text, line->text, qc_status_name(status));
    return true;
}

UNIT_TEST(every_way_of_saving_a_list_reads_alike) {
    static const char *const forms[] = {
        "a.b,Fail\nc.d,Crash\n",
        "a.b,Fail\r\nc.d,Crash\r\n",
        "a.b,Fail\rc.d,Crash\r",
        "a.b,Fail\nc.d,Crash",
        "\uFEFFa.b,Fail\n\uFEFFc.d,Crash\n",
        "  a.b , Fail \t\n\n \nc.d,Crash\xC2\xA0\n",
        "# why\na.b,Fail # bug 12, open\n  # more\nc.d,Crash,# note\n",
        "Name,Status\na.b,FAIL\nname,status\nc.d,crash\n",
        "\"# a, b\",\n\"a.b\",\"Fail\"\n,\n\"c.d\",\"Crash\",\n",
        "sep=;\na.b;Fail;0,25\nc.d;Crash;1e-3\n",
        "a.b\tFail\nc.d,\tCrash,0.5\n",
    };
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        qc_error seen = {{0}};
        qc_error error;
        assert_true(qc_csv_read(write_file("list", forms[i]), note_row, &seen, &error));
        assert_string_equal(seen.text, "a.b=Fail c.d=Crash ");
    }
}

UNIT_TEST(an_ambiguous_line_is_refused_with_its_place_and_cause) {
    static const char *const bad[][2] = {
        {"a.b\r\n\r\nc.d,Fial\r\n", "list:3: \"Fial\" is not a status"},
        {"a.b,c.d\n", "list:1: \"c.d\" is not a status"},
        {"a.b Fail\n", "list:1: \"a.b Fail\" is not one name"},
        {"a.b,Fail,c.d,Fail\n", "list:1: only seconds"},
        {"a.b,,Fail\n", "list:1: \"\" is not a status"},
        {"#\n\"a.b,Fail\n", "list:2: a quote"},
        {",a.b,Fail\n", "list:1: the first field is empty"},
    };
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        qc_error seen = {{0}};
        qc_error error;
        assert_false(qc_csv_read(write_file("list", bad[i][0]), note_row, &seen, &error));
        assert_contains(error.text, bad[i][1]);
    }
}

UNIT_TEST(what_is_no_text_file_is_refused) {
    static char line[QC_LIST_MAX_LINE_BYTES + 2];
    memset(line, 'a', sizeof line - 1);
    const char *const bad[][2] = {{"/dev/zero", "UTF-16"},
                                  {".", "Is a directory"},
                                  {"absent", "cannot read absent"},
                                  {write_file("long", line), "long:1: the line is longer"}};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        qc_error seen = {{0}};
        qc_error error;
        assert_false(qc_csv_read(bad[i][0], note_row, &seen, &error));
        assert_contains(error.text, bad[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_saving_a_list_reads_alike),
        cmocka_unit_test(an_ambiguous_line_is_refused_with_its_place_and_cause),
        cmocka_unit_test(what_is_no_text_file_is_refused),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
