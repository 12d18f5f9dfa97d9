#include "reports/results/slug.h"
#include "reports/results/wording.h"
#include "tests/reports/fixtures.h"
#include "util/json.h"
#include "util/memory.h"
#include "util/text.h"

static void assert_printed(void (*print)(FILE *, const char *), const char *text,
                           const char *expected) {
    char printed[256] = {0};
    FILE *file = fmemopen(printed, sizeof printed, "w");
    print(file, text);
    fclose(file);
    assert_string_equal(printed, expected);
}

UNIT_TEST(nothing_can_steer_a_terminal) {
    assert_printed(qc_text_print, "Mali™ 😀", "Mali™ 😀");
    assert_printed(qc_text_print, "a\033[2J\r\nb", "a\\x1b[2J\\x0d\\x0ab");
    assert_printed(qc_text_print, "\xC2\x9B\xE2\x80\xA8", "\\xc2\\x9b\\xe2\\x80\\xa8");
    assert_printed(qc_text_print, "\xC0\xAF\xED\xA0\x80\xE2", "\\xc0\\xaf\\xed\\xa0\\x80\\xe2");
}

UNIT_TEST(words_are_quoted_for_the_shell) {
    assert_printed(qc_text_print_shell, "/a/b-c.json", "/a/b-c.json");
    assert_printed(qc_text_print_shell, "", "''");
    assert_printed(qc_text_print_shell, "it's $(x) *", "'it'\\''s $(x) *'");
    assert_printed(qc_text_print_shell, "a\n'\\", "$'a\\x0a\\'\\\\'");
}

UNIT_TEST(bad_bytes_become_valid_json) {
    json_t *string = qc_text_json("a\xFFz\xE2\x84");
    assert_string_equal(json_string_value(string), "a\uFFFDz\uFFFD\uFFFD");
    json_decref(string);
}

UNIT_TEST(seconds_are_spelled_as_printf_spells_them) {
    /* 2^-7 is a tie, and the one below 10 rounds up to it. */
    const float special[] = {0, 0x1p-7f, 0x3p-7f, 9.9999999f, 9.999999f, 10, 1e30f};
    for (size_t i = 0; i < 100000; i++) {
        float seconds = i < QC_COUNT(special) ? special[i] : (float)(i * i) * 1.3e-9f;
        char expected[96];
        snprintf(expected, sizeof expected, "%.6f", seconds);
        assert_string_equal(qc_seconds(seconds).text, expected);
    }
}

UNIT_TEST(slugs_have_a_version_and_an_index_only_where_they_collide) {
    static const char *const rows[][3] = {
        {"llvmpipe (LLVM 15.0.6, 256 bits)", "22.3.6", "llvmpipe-22.3.6"},
        {"llvmpipe (LLVM 21.1.0, 256 bits)", "26.2.3", "llvmpipe-26.2.3"},
        {"NVIDIA H200", "580.1", "nvidia-h200-580.1-2"},
        {"NVIDIA H200", "580.1", "nvidia-h200-580.1-3"},
        {"Intel(R) Arc(tm) A770 v1.2", "1", "intel-arc-a770"},
        {"../../etc/<b>", "1", "etc-b"},
        {"日本", "1", "device"},
    };
    enum { COUNT = sizeof rows / sizeof *rows };
    qc_identity identities[COUNT];
    const qc_identity *devices[COUNT];
    qc_slug slugs[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        identities[i] =
            (qc_identity){.name = (char *)rows[i][0], .driver_version = (char *)rows[i][1]};
        devices[i] = &identities[i];
    }
    qc_slugs_make(devices, COUNT, slugs);
    for (size_t i = 0; i < COUNT; i++) {
        assert_string_equal(slugs[i].text, rows[i][2]);
    }
}

UNIT_TEST(numbers_in_names_are_ordered_by_value) {
    static const char *const ascending[] = {"",         "gpu",       "gpu-2",  "gpu-9.5", "gpu-10",
                                            "gpu-10.2", "gpu-10.11", "gpu-11", "gpv"};
    for (size_t i = 0; i < sizeof ascending / sizeof *ascending; i++) {
        for (size_t j = 0; j < sizeof ascending / sizeof *ascending; j++) {
            assert_int_equal(qc_text_compare_naturally(ascending[i], ascending[j]),
                             (i > j) - (i < j));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_can_steer_a_terminal),
        cmocka_unit_test(words_are_quoted_for_the_shell),
        cmocka_unit_test(numbers_in_names_are_ordered_by_value),
        cmocka_unit_test(bad_bytes_become_valid_json),
        cmocka_unit_test(slugs_have_a_version_and_an_index_only_where_they_collide),
        cmocka_unit_test(seconds_are_spelled_as_printf_spells_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
