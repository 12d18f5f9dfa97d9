/* Faults with known causes, planted in seeded populations of cases. */
#include "reports/results/wording.h"
#include "reports/triage/groups.h"
#include "tests/reports/fixtures.h"
#include "util/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CASES 2000
#define SEEDS 5

static const char *const forms[] = {"plain", "dot", "accsat"};
static const char *const families[] = {"direct", "pointwise", "depthwise", "im2col"};
static const char *const layouts[] = {"4c", "4c1w", "4w4c"};

typedef struct drawn {
    long form, family, layout, tail, exact, groups, dice;
} drawn;

/* The pattern that a case fails with, "Crash", or NULL for a pass. */
typedef const char *fault(drawn);

/* `facets` is keys and values in turns, and then NULL. */
static void add_case(qc_results *results, const char *pattern, const char *const *facets) {
    qc_record record = {.name = qc_format("case%zu", results->table.count)};
    record.status = !pattern ? QC_STATUS_PASS : *pattern == 'C' ? QC_STATUS_CRASH : QC_STATUS_FAIL;
    for (; *facets; facets += 2) {
        qc_record_add_facet(&record, facets[0], facets[1]);
    }
    if (pattern && record.status == QC_STATUS_FAIL) {
        record.mismatch = qc_allocate(1, sizeof *record.mismatch);
        qc_mismatch_add_pattern(record.mismatch, qc_pattern_parse(pattern), "%s", pattern);
    }
    qc_error error;
    assert_true(qc_results_add(results, &record, false, &error));
    qc_record_free(&record);
}

static qc_results *plant(fault *fails, unsigned short seed) {
    qc_results *results = qc_results_new(&(qc_header){0});
    unsigned short random[3] = {seed, 1, 2};
    for (int i = 0; i < CASES; i++) {
        drawn item;
        item.form = nrand48(random) % 3;
        item.family = nrand48(random) % 4;
        item.layout = nrand48(random) % 3;
        item.tail = nrand48(random) % 2;
        item.exact = nrand48(random) % 5 == 0;
        item.groups = 1 + nrand48(random) % 32;
        item.dice = nrand48(random) % 100;
        char kernel[32];
        snprintf(kernel, sizeof kernel, "%s-%s", families[item.family], forms[item.form]);
        add_case(results, fails(item),
                 (const char *[]){"kernel", kernel, "form", forms[item.form], "family",
                                  families[item.family], "output_layout", layouts[item.layout],
                                  "width_tail", item.tail ? "yes" : "no", "data",
                                  item.exact ? "exact" : "random", "groups",
                                  qc_number((size_t)item.groups).text, NULL});
    }
    return results;
}

static const qc_group *finish(qc_results *results) {
    qc_error error;
    assert_true(qc_results_finish(results, 0, &error));
    qc_groups_find(results);
    return results->groups;
}

static void assert_titles(fault *fails, const char *expected) {
    for (unsigned short seed = 0; seed < SEEDS; seed++) {
        qc_results *results = plant(fails, seed);
        const qc_group *groups = finish(results);
        qc_error titles = {{0}};
        for (size_t i = 0; i < results->group_count; i++) {
            qc_error_set(&titles, "%s%s. ", titles.text, groups[i].title);
        }
        assert_string_equal(titles.text, expected);
        qc_results_free(results);
    }
}

static const char *in_accsat(drawn item) {
    return item.form == 2 ? "everywhere" : NULL;
}

static const char *in_a_tail(drawn item) {
    return item.layout == 2 && item.tail ? "width-tail" : NULL;
}

static const char *in_groups(drawn item) {
    return item.groups > 1 ? "everywhere" : NULL;
}

static const char *mostly_on_exact_data(drawn item) {
    return item.family == 1 && (item.exact || item.dice < 10) ? "off-by-one" : NULL;
}

static const char *two_faults(drawn item) {
    return item.form == 2 ? "everywhere" : item.form == 0 && item.family == 0 ? "Crash" : NULL;
}

static const char *two_kinds_of_wrong(drawn item) {
    return item.form == 2 ? "everywhere" : item.groups == 7 ? "lane" : NULL;
}

static const char *with_a_few_more(drawn item) {
    bool by_another_name = item.groups == 5 && item.family == 0;
    return item.form == 1 || by_another_name ? "everywhere" : NULL;
}

static const char *by_chance(drawn item) {
    return item.dice < 2 ? "everywhere" : NULL;
}

UNIT_TEST(a_group_is_named_by_its_simplest_cause) {
    assert_titles(in_accsat, "Wrong results where form is accsat. ");
    assert_titles(in_groups, "Wrong results where groups is not 1. ");
    assert_titles(in_a_tail,
                  "Errors in the width tail where output layout is 4w4c and width tail is yes. ");
}

UNIT_TEST(a_fault_that_shows_unevenly_is_one_group) {
    assert_titles(mostly_on_exact_data, "Errors of one step where family is pointwise. ");
}

UNIT_TEST(two_faults_are_two_groups) {
    assert_titles(two_faults,
                  "Wrong results where form is accsat. Crashes where kernel is direct-plain. ");
    assert_titles(two_kinds_of_wrong,
                  "Wrong results where form is accsat. Errors in one lane where groups is 7. ");
}

UNIT_TEST(a_few_more_failures_do_not_spoil_a_simple_cause) {
    qc_results *results = plant(with_a_few_more, 0);
    assert_string_equal(finish(results)->title, "Wrong results where form is dot");
    qc_results_free(results);
}

UNIT_TEST(chance_is_given_no_cause) {
    assert_titles(by_chance, "Wrong results in cases that no facet sets apart. ");
}

static void add_probe(qc_results *results, const char *construct, const char *form, bool fails) {
    for (int i = 0; i < 3; i++) {
        add_case(results, fails ? "everywhere" : NULL,
                 (const char *[]){"construct", construct, "form", form, NULL});
    }
}

UNIT_TEST(a_construct_is_blamed_only_if_its_twin_passes) {
    for (int twin_fails = 0; twin_fails < 2; twin_fails++) {
        qc_results *results = plant(in_accsat, 0);
        add_probe(results, "accsat-s", "packed", true);
        add_probe(results, "accsat-s", "plain", twin_fails);
        add_probe(results, "loop", "single", false);
        const qc_group *groups = finish(results);
        assert_int_equal(results->group_count, 2);
        for (size_t i = 0; i < 2; i++) {
            assert_string_equal(qc_or_empty(groups[i].construct), twin_fails ? "" : "accsat-s");
        }
        qc_results_free(results);
    }
}

/* The last sentence of the group of wrong results, in a run with a crash for this reason. */
static void assert_evidence(const char *type, double seconds, const char *crash, const char *part) {
    qc_results *results =
        qc_results_new(&(qc_header){.device = &(qc_identity){.type = (char *)type}});
    const qc_record records[] = {{.name = "a", .status = QC_STATUS_FAIL, .seconds = seconds},
                                 {.name = "b", .status = QC_STATUS_FAIL, .seconds = 3},
                                 {.name = "c", .status = QC_STATUS_CRASH, .reason = (char *)crash}};
    for (size_t i = 0; i < QC_COUNT(records); i++) {
        qc_error error;
        assert_true(qc_results_add(results, &records[i], false, &error));
    }
    const qc_group *groups = finish(results);
    assert_contains(groups[0].evidence.items[groups[0].evidence.count - 1], part);
    assert_contains(groups[1].evidence.items[groups[1].evidence.count - 1],
                    *crash == 'V' ? "lost in 1 case. A watchdog" : "No comparable case");
    qc_results_free(results);
}

UNIT_TEST(a_watchdog_is_named_only_where_it_fits) {
    assert_evidence("discrete", 0.01, "VK_ERROR_DEVICE_LOST", "If a watchdog reset the GPU");
    assert_evidence("discrete", 2, "SIGSEGV", "half a second or more. A watchdog");
    assert_evidence("discrete", 0.01, "SIGSEGV", "No comparable case");
    assert_evidence("cpu", 2, "SIGSEGV", "No comparable case");
}

static void add_crash(qc_results *results, qc_status status, const char *reason, const char *output,
                      const char *construct) {
    char name[32];
    (void)snprintf(name, sizeof name, "crash%zu", results->table.count);
    const qc_record record = {.name = name,
                              .status = status,
                              .reason = (char *)reason,
                              .phase = QC_PHASE_RUN,
                              .output = (char *)output,
                              .facets = &(qc_facet){"construct", (char *)construct},
                              .facet_count = construct != NULL};
    qc_error error;
    assert_true(qc_results_add(results, &record, false, &error));
}

UNIT_TEST(crashes_go_by_their_messages_whatever_numbers_those_quote) {
    qc_results *results = qc_results_new(&(qc_header){0});
    const char *aborted = "the worker died of signal 6 (Aborted)";
    add_crash(results, QC_STATUS_CRASH, aborted, "noise\nthrown\n  what():  size 3\n", NULL);
    add_crash(results, QC_STATUS_CRASH, aborted, "more\nthrown\n  what():  size 0x7f\n", NULL);
    add_crash(results, QC_STATUS_CRASH, aborted, "other\nthrown\n  what():  size -17\n", NULL);
    add_crash(results, QC_STATUS_CRASH, "signal 11 (Segmentation fault)", "noise", NULL);
    add_crash(results, QC_STATUS_CRASH, "signal 11 (Segmentation fault)", "other noise", NULL);
    add_crash(results, QC_STATUS_CRASH, aborted, "assertion failed", NULL);
    const qc_group *groups = finish(results);
    assert_int_equal(results->group_count, 3);
    assert_int_equal(groups[0].cases, 3);
    assert_string_equal(
        groups[0].message,
        "the worker died of signal 6 (Aborted), after printing: thrown what(): size 3");
    assert_string_equal(groups[1].message, "signal 11 (Segmentation fault)");
    assert_contains(groups[2].message, "assertion failed");
    qc_results_free(results);
}

static bool has_evidence(const qc_group *group, const char *part) {
    bool found = false;
    for (size_t i = 0; i < group->evidence.count; i++) {
        found |= strstr(group->evidence.items[i], part) != NULL;
    }
    return found;
}

UNIT_TEST(a_lost_device_explains_no_timeout_and_no_reported_error) {
    qc_results *results = qc_results_new(&(qc_header){0});
    add_crash(results, QC_STATUS_CRASH, "VK_ERROR_DEVICE_LOST", NULL, NULL);
    add_crash(results, QC_STATUS_FLAKE, "Timeout at first, but not on every rerun: 9 s", NULL,
              NULL);
    add_crash(results, QC_STATUS_FAIL, "VK_ERROR_UNKNOWN", NULL, NULL);
    const qc_group *groups = finish(results);
    assert_int_equal(results->group_count, 3);
    for (size_t i = 0; i < results->group_count; i++) {
        assert_false(has_evidence(&groups[i], "wrong results"));
    }
    qc_results_free(results);
}

UNIT_TEST(many_messages_are_not_held_against_wrong_results) {
    qc_results *results = qc_results_new(&(qc_header){0});
    for (int letter = 'g'; letter <= 'z'; letter++) {
        add_crash(results, QC_STATUS_FAIL, (char[]){(char)letter, '\0'}, NULL, NULL);
    }
    add_case(results, "everywhere", (const char *[]){NULL});
    const qc_group *groups = finish(results);
    assert_int_equal(results->group_count, 13);
    for (size_t i = 0; i < results->group_count; i++) {
        assert_int_equal(has_evidence(&groups[i], "too many different messages"),
                         groups[i].cases > 1);
    }
    qc_results_free(results);
}

UNIT_TEST(a_crash_that_comes_and_goes_blames_no_construct) {
    qc_results *results = qc_results_new(&(qc_header){0});
    const char *reason = "Crash at first, but not on every rerun: signal 11";
    add_probe(results, "loop", "plain", false);
    add_crash(results, QC_STATUS_FLAKE, reason, NULL, "loop");
    add_crash(results, QC_STATUS_FLAKE, reason, NULL, NULL);
    const qc_group *group = finish(results);
    assert_int_equal(results->group_count, 1);
    assert_string_equal(group->title, "Crashes, not every time");
    assert_string_equal(group->message, "signal 11");
    assert_true(group->unsteady && !group->construct && !group->possible_construct);
    qc_results_free(results);
}

UNIT_TEST(a_facet_that_never_varied_in_the_failing_code_is_no_condition) {
    qc_results *results = qc_results_new(&(qc_header){0});
    for (int i = 0; i < 20; i++) {
        add_case(results, "everywhere",
                 (const char *[]){"variant", "1", "family", i % 2 ? "scan" : "vote", NULL});
        add_case(results, NULL, (const char *[]){"variant", "2", "family", "shift", NULL});
        add_case(results, NULL, (const char *[]){"variant", "3", "family", "round", NULL});
    }
    assert_string_equal(finish(results)->title, "Wrong results where family is scan or vote");
    qc_results_free(results);
}

/* Each op fails where its facet `key` has that value. */
static qc_results *plant_in_two_ops(const char *key, const char *value) {
    qc_results *results = qc_results_new(&(qc_header){0});
    for (int i = 0; i < 120; i++) {
        add_case(
            results, i % 3 ? NULL : "everywhere",
            (const char *[]){"op", i % 4 ? "conv" : "add", key, i % 3 ? "other" : value, NULL});
    }
    finish(results);
    return results;
}

UNIT_TEST(wrong_results_of_different_ops_join_only_by_a_construct) {
    qc_results *results = plant_in_two_ops("batch", "several");
    assert_int_equal(results->group_count, 2);
    assert_string_equal(results->groups[0].title, "Wrong results in conv where batch is several");
    assert_string_equal(results->groups[1].title, "Wrong results in add where batch is several");
    qc_results_free(results);
    results = plant_in_two_ops("form", "dot");
    assert_int_equal(results->group_count, 1);
    assert_string_equal(results->groups[0].title, "Wrong results where form is dot");
    qc_results_free(results);
}

UNIT_TEST(a_failure_that_a_search_did_not_reduce_is_not_checked) {
    qc_results *results = qc_results_new(&(qc_header){0});
    for (int i = 0; i < 3; i++) {
        add_case(results, "everywhere",
                 (const char *[]){QC_FAULT_FACET, i ? QC_FAULT_NOT_REDUCED : "1", NULL});
    }
    for (int i = 0; i < 50; i++) {
        add_case(results, NULL, (const char *[]){NULL});
    }
    const qc_group *groups = finish(results);
    assert_int_equal(groups[0].cases, 2);
    assert_true(!groups[0].checked && groups[1].checked);
    assert_string_equal(groups[0].title, "Wrong results in cases that no facet sets apart");
    qc_results_free(results);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_group_is_named_by_its_simplest_cause),
        cmocka_unit_test(a_fault_that_shows_unevenly_is_one_group),
        cmocka_unit_test(two_faults_are_two_groups),
        cmocka_unit_test(a_few_more_failures_do_not_spoil_a_simple_cause),
        cmocka_unit_test(chance_is_given_no_cause),
        cmocka_unit_test(a_construct_is_blamed_only_if_its_twin_passes),
        cmocka_unit_test(crashes_go_by_their_messages_whatever_numbers_those_quote),
        cmocka_unit_test(a_crash_that_comes_and_goes_blames_no_construct),
        cmocka_unit_test(a_facet_that_never_varied_in_the_failing_code_is_no_condition),
        cmocka_unit_test(wrong_results_of_different_ops_join_only_by_a_construct),
        cmocka_unit_test(a_failure_that_a_search_did_not_reduce_is_not_checked),
        cmocka_unit_test(a_watchdog_is_named_only_where_it_fits),
        cmocka_unit_test(a_lost_device_explains_no_timeout_and_no_reported_error),
        cmocka_unit_test(many_messages_are_not_held_against_wrong_results),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
