/* The two verdicts. Conformance goes by raw statuses; the gate honours expectations. */
#include "reports/results/table.h"
#include "reports/results/wording.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

typedef struct tally {
    size_t statuses[QC_STATUS_COUNT], changes[QC_CHANGE_COUNT];
    size_t ran, failed, unexpected, ran_before;
    qc_name_set all, must_pass;
    size_t must_pass_passed, must_pass_excused;
} tally;

static tally count_cases(const qc_results *results) {
    tally sums = {0};
    for (size_t i = 0; i < results->count; i++) {
        const qc_case *item = &results->cases[i];
        sums.statuses[item->status]++;
        sums.changes[item->change]++;
        sums.ran += qc_status_ran(item->raw);
        sums.failed += qc_status_failed(item->raw);
        sums.unexpected += !qc_status_expected(item->status);
        sums.ran_before += qc_status_ran(item->before);
        qc_name_set_add(&sums.all, item->name);
        if (item->must_pass) {
            const char *kind = qc_dictionary_text(&results->texts, item->skip_kind);
            qc_name_set_add(&sums.must_pass, item->name);
            sums.must_pass_passed += item->raw == QC_STATUS_PASS;
            sums.must_pass_excused += item->raw == QC_STATUS_SKIP &&
                                      (strcmp(kind, "feature") == 0 || strcmp(kind, "limit") == 0);
        }
    }
    return sums;
}

static json_t *verdict(const char *word, json_t *reason) {
    return json_pack("{ss so}", "verdict", word, "reason", reason);
}

static json_t *judge_must_pass(const qc_results *results, const tally *sums) {
    const json_t *list = qc_results_member(results, "must_pass");
    size_t version = qc_count_at(results->header, "suite_version");
    size_t size = qc_count_at(list, "count");
    size_t open = sums->must_pass.count - sums->must_pass_passed - sums->must_pass_excused;
    if (!qc_name_set_is(&sums->must_pass, list)) {
        return verdict("incomplete",
                       qc_sentence("No failure, but this run covers %s of the %s of standard@%zu.",
                                   qc_number(sums->must_pass.count).text,
                                   qc_counted(size, "case").text, version));
    }
    if (open) {
        return verdict("incomplete",
                       qc_sentence("No failure, but %s of standard@%zu did not run, and not for "
                                   "want of a feature or a limit.",
                                   qc_counted(open, "case").text, version));
    }
    if (!sums->must_pass_passed) {
        return verdict("incomplete", qc_sentence("No case of standard@%zu ran.", version));
    }
    if (sums->must_pass_excused) {
        return verdict("passed", qc_sentence("%s of standard@%zu passed, and %s skipped for a "
                                             "feature or a limit that the device lacks.",
                                             qc_counted(sums->must_pass_passed, "case").text,
                                             version, qc_number(sums->must_pass_excused).text));
    }
    return verdict("passed", qc_sentence("All %s of standard@%zu passed.",
                                         qc_counted(size, "case").text, version));
}

static bool rewrites_shaders(const qc_results *results) {
    const json_t *options = qc_results_member(results, "backend_options");
    bool rewrites = false;
    for (size_t i = 0;
         !*qc_string_at(results->header, "backend_library") && i < json_array_size(options); i++) {
        const char *option = json_string_value(json_array_get(options, i));
        rewrites |= option && strncmp(option, "variation=", strlen("variation=")) == 0;
    }
    return rewrites || json_array_size(json_object_get(qc_results_member(results, "device"),
                                                       "replaced_modules"));
}

static json_t *judge_conformance(const qc_results *results, const tally *sums) {
    const json_t *seed = qc_results_member(results, "seed");
    if (*qc_string_at(results->header, "fault")) {
        return verdict("none", json_string("A fault was planted, so there is no verdict."));
    }
    if (rewrites_shaders(results)) {
        return verdict("none", json_string("Shaders were replaced, so there is no verdict."));
    }
    if (sums->failed) {
        return verdict("failed",
                       qc_sentence("%s of the %s that ran failed.", qc_number(sums->failed).text,
                                   qc_counted(sums->ran, "case").text));
    }
    if (json_is_string(seed) || json_integer_value(seed)) {
        return verdict("incomplete", json_string("No failure, but the seed is not the suite's."));
    }
    return judge_must_pass(results, sums);
}

/* Cases that ran before and are not here at all. A shard cannot tell which were its own. */
static size_t count_vanished(const qc_results *results, const tally *sums) {
    const json_t *against = qc_results_member(results, "against");
    size_t ran = qc_count_at(against, "ran");
    bool partial = json_is_true(json_object_get(against, "partial"));
    return !partial && ran > sums->ran_before ? ran - sums->ran_before : 0;
}

static void add_count(json_t *parts, size_t count, const char *one, const char *several) {
    if (count) {
        json_array_append_new(
            parts, qc_sentence("%s %s", qc_number(count).text, count == 1 ? one : several));
    }
}

static void add_absences(json_t *parts, const qc_results *results, const tally *sums) {
    const json_t *merged = qc_results_member(results, "merged_shards");
    const json_t *selection = qc_results_member(results, "selection");
    size_t shards = qc_count_at(merged, "count");
    size_t present = json_array_size(json_object_get(merged, "present"));
    size_t selected = qc_count_at(selection, "count");
    if (present < shards) {
        add_count(parts, shards - present, "missing shard", "missing shards");
    } else if (!json_is_object(qc_results_member(results, "shard")) && selected &&
               !qc_name_set_is(&sums->all, selection)) {
        json_array_append_new(parts, qc_sentence("results for %s, which are not the %s selected",
                                                 qc_counted(results->count, "case").text,
                                                 qc_number(selected).text));
    }
    add_count(parts, json_array_size(qc_results_member(results, "problems")),
              "problem with the run", "problems with the run");
}

static json_t *list_objections(const qc_results *results, const tally *sums) {
    json_t *parts = json_array();
    const json_t *against = qc_results_member(results, "against");
    if (json_is_object(against)) {
        add_count(parts, sums->changes[QC_CHANGE_REGRESSION], "regression", "regressions");
        add_count(parts, sums->changes[QC_CHANGE_LOSS] + count_vanished(results, sums), "lost case",
                  "lost cases");
        add_count(parts, sums->changes[QC_CHANGE_SLOWDOWN], "slowdown", "slowdowns");
        add_count(parts, json_array_size(json_object_get(against, "lost_devices")), "lost device",
                  "lost devices");
    } else {
        size_t passes = sums->statuses[QC_STATUS_UNEXPECTED_PASS];
        size_t missing = sums->statuses[QC_STATUS_MISSING];
        add_count(parts, sums->unexpected - passes - missing, "unexpected failure",
                  "unexpected failures");
        add_count(parts, passes, "pass that the baseline does not expect",
                  "passes that the baseline does not expect");
        add_count(parts, missing, "missing case", "missing cases");
    }
    add_absences(parts, results, sums);
    return parts;
}

static json_t *judge_gate(const qc_results *results, const tally *sums) {
    json_t *objections = list_objections(results, sums);
    char *text = qc_join(objections, " and ", 8);
    json_t *gate;
    if (json_array_size(objections)) {
        gate = verdict("failed", qc_sentence("It has %s.", text));
    } else if (!sums->ran && json_is_object(qc_results_member(results, "shard"))) {
        gate = verdict("passed", json_string("This shard had nothing to run."));
    } else if (!sums->ran) {
        gate = verdict("no evidence", json_string("No case ran."));
    } else if (json_is_object(qc_results_member(results, "against"))) {
        gate = verdict("passed", json_string("Nothing is worse than in the earlier run."));
    } else if (sums->failed) {
        gate = verdict("passed", qc_sentence("Every result is as expected, with %s.",
                                             qc_counted(sums->failed, "known failure").text));
    } else {
        gate = verdict("passed", json_string("Every result is as expected."));
    }
    free(text);
    json_decref(objections);
    return gate;
}

void qc_results_find_verdicts(qc_results *results) {
    tally sums = count_cases(results);
    json_t *counts = json_object();
    for (qc_status status = 0; status < QC_STATUS_COUNT; status++) {
        json_object_set_new(counts, qc_status_name(status),
                            json_integer((json_int_t)sums.statuses[status]));
    }
    json_t *against = qc_results_member(results, "against");
    for (qc_change change = 1; change < QC_CHANGE_COUNT; change++) {
        json_object_set_new(against, qc_change_name(change),
                            json_integer((json_int_t)sums.changes[change]));
    }
    json_object_set_new(against, "vanished",
                        json_integer((json_int_t)count_vanished(results, &sums)));
    json_object_set_new(results->header, "counts", counts);
    json_object_set_new(results->header, "conformance", judge_conformance(results, &sums));
    json_object_set_new(results->header, "gate", judge_gate(results, &sums));
}
