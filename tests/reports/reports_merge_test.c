#include "tests/reports/fixtures.h"

static qc_header shard(uint32_t index) {
    return (qc_header){.shard_index = index,
                       .shard_count = 3,
                       .selection = name_set("a b c"),
                       .must_pass = name_set("a b c")};
}

static void save(qc_report report, const char *folder) {
    qc_error error;
    assert_true(qc_report_write(&report, folder, &error));
    qc_report_free(&report);
}

static qc_report merge_folders(const char *first, const char *second) {
    qc_report report = {0};
    qc_error error;
    assert_true(qc_report_load(&report, first, &error));
    assert_true(qc_report_load(&report, second, &error));
    assert_true(qc_report_merge(&report, &error));
    return report;
}

UNIT_TEST(shards_earn_a_verdict_once_all_are_there) {
    save(report_of(make_results(shard(3), NULL, "c=Pass a=Pass"), NULL), "3");
    save(report_of(make_results(shard(1), NULL, "b=Pass"), NULL), "1");
    save(report_of(make_results(shard(2), NULL, ""), NULL), "2");
    qc_report report = merge_folders("3", "1");
    assert_int_equal(qc_report_gate(&report), 1);
    assert_string_equal(report.devices[0]->notes.items[0], "Missing shards: 2/3.");
    save(report, "some");
    report = merge_folders("2", "some");
    assert_int_equal(report.count, 1);
    assert_int_equal(qc_report_gate(&report), 0);
    assert_int_equal(report.devices[0]->conformance.kind, QC_VERDICT_PASSED);
    const qc_table *table = &report.devices[0]->table;
    qc_record details = qc_row_details(table, &table->rows[1]);
    assert_string_equal(qc_row_facet(table, &table->rows[1], "kernel"), "b");
    assert_string_equal(details.description, "b");
    qc_record_free(&details);
    qc_report_free(&report);
}

static void assert_refused(qc_header first, qc_header second, const char *cases,
                           const char *cause) {
    qc_report report =
        report_of(make_results(first, NULL, "a=Pass"), make_results(second, NULL, cases));
    qc_error error;
    assert_false(qc_report_merge(&report, &error));
    assert_contains(error.text, cause);
    qc_report_free(&report);
}

UNIT_TEST(runs_that_do_not_belong_together_are_refused) {
    static const char *const causes[] = {"seed",  "suite version",    "selection",
                                         "fault", "number of shards", "backend options"};
    qc_header others[] = {shard(2), shard(2), shard(2), shard(2), shard(2), shard(2)};
    others[0].seed = 1;
    others[1].suite_version = 2;
    others[2].selection = name_set("a b d");
    others[3].fault = "f";
    others[4].shard_count = 2;
    others[5].backend_options = (const char *[]){"limits=minimum", NULL};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        assert_refused(shard(1), others[i], "b=Pass", causes[i]);
    }
    assert_refused(shard(1), shard(1), "b=Pass", "shard 1/3 of this device is given twice");
    assert_refused(shard(1), shard(2), "a=Fail", "a has two results");
    assert_refused((qc_header){0}, (qc_header){0}, "a=Pass", "both whole runs");
}

UNIT_TEST(shards_from_two_drivers_do_not_make_one_run) {
    qc_header other = shard(2);
    other.device = &(qc_identity){.driver_version = "2"};
    qc_report report =
        report_of(make_results(shard(1), NULL, "a=Pass"), make_results(other, NULL, "b=Pass"));
    qc_error error;
    assert_true(qc_report_merge(&report, &error));
    assert_int_equal(report.count, 2);
    assert_int_equal(qc_report_gate(&report), 1);
    qc_report_free(&report);
}

UNIT_TEST(two_like_devices_in_one_machine_stay_apart) {
    for (uint32_t index = 1; index <= 2; index++) {
        qc_header first = shard(index);
        qc_header second = shard(index);
        first.slug = "gpu-0";
        second.slug = "gpu-1";
        const char *cases = index == 1 ? "a=Pass" : "b=Pass";
        save(report_of(make_results(first, NULL, cases), make_results(second, NULL, cases)),
             index == 1 ? "left" : "right");
    }
    qc_report report = merge_folders("left", "right");
    assert_int_equal(report.count, 2);
    assert_int_equal(report.devices[1]->table.count, 2);
    qc_report_free(&report);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shards_earn_a_verdict_once_all_are_there),
        cmocka_unit_test(runs_that_do_not_belong_together_are_refused),
        cmocka_unit_test(shards_from_two_drivers_do_not_make_one_run),
        cmocka_unit_test(two_like_devices_in_one_machine_stay_apart),
    };
    return cmocka_run_group_tests(tests, enter_scratch, leave_scratch);
}
