#include "reports/results/verdict.h"

#include "reports/results/limit_changes.h"
#include "reports/results/notes.h"
#include "reports/results/parts.h"
#include "reports/results/wording.h"
#include "util/memory.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct tally {
    size_t ran, failed, ran_before;
    qc_name_set all, must_pass;
    size_t must_pass_passed, must_pass_excused;
} tally;

/* A limit that the user lowered is not one that the device lacks. */
static bool is_excused(const qc_row *row, bool own_limits) {
    return row->raw == QC_STATUS_SKIP && (row->skip_kind == QC_SKIP_KIND_FEATURE ||
                                          (row->skip_kind == QC_SKIP_KIND_LIMIT && own_limits));
}

/* Of a case that fails now, and that did not pass before. */
static bool fails_worse(qc_status now, qc_status was) {
    switch (was) {
    case QC_STATUS_FAIL:
        return now == QC_STATUS_CRASH || now == QC_STATUS_TIMEOUT;
    case QC_STATUS_CRASH:
        return false;
    case QC_STATUS_FLAKE:   /* it did pass at times */
    case QC_STATUS_TIMEOUT: /* it may only have been slow */
        return now != was;
    default:
        return true;
    }
}

/* docs/formats.md defines the changes. */
static qc_run_change classify(const qc_row *row, const qc_earlier_run *earlier) {
    qc_status was = row->before;
    if (!qc_status_ran(row->raw)) {
        bool lost = !qc_status_expected(row->status) || qc_status_ran(was);
        return lost ? QC_RUN_CHANGE_LOSS : QC_RUN_CHANGE_NONE;
    }
    if (row->status == QC_STATUS_KNOWN_FLAKE) {
        return QC_RUN_CHANGE_NONE;
    }
    if (row->raw == QC_STATUS_PASS) {
        return qc_status_failed(was) ? QC_RUN_CHANGE_FIX : QC_RUN_CHANGE_NONE;
    }
    if (was == QC_STATUS_PASS) {
        return QC_RUN_CHANGE_REGRESSION;
    }
    if (qc_status_expected(row->status)) {
        return QC_RUN_CHANGE_NONE;
    }
    if (was == QC_STATUS_COUNT && earlier->suite_version && row->since > earlier->suite_version) {
        return QC_RUN_CHANGE_ADDED_FAILURE;
    }
    return fails_worse(row->raw, was) ? QC_RUN_CHANGE_REGRESSION : QC_RUN_CHANGE_NONE;
}

/* A comparison that an earlier release stored is held to today's rules too. Where the statuses show
 * no change, one that the row already has stays: a slowdown. */
static void find_changes(qc_table *table, const qc_earlier_run *earlier) {
    for (size_t i = 0; i < table->count; i++) {
        qc_run_change change = classify(&table->rows[i], earlier);
        if (change != QC_RUN_CHANGE_NONE) {
            table->rows[i].change = change;
        }
    }
}

/* The cases that ran in the earlier run and are not in this one. Those of a missing shard still
 * are. */
static size_t count_absent(const qc_results *results, size_t ran_before) {
    const qc_earlier_run *earlier = results->against;
    if (earlier->knows_unselected) {
        return earlier->unselected;
    }
    return !qc_results_lack_shards(results) && earlier->ran > ran_before ? earlier->ran - ran_before
                                                                         : 0;
}

static tally count_cases(qc_results *results) {
    tally sums = {0};
    const bool own_limits = !qc_header_lowers_limits(&results->header);
    memset(results->status_counts, 0, sizeof results->status_counts);
    memset(results->change_counts, 0, sizeof results->change_counts);
    for (size_t i = 0; i < results->table.count; i++) {
        const qc_row *row = &results->table.rows[i];
        results->status_counts[row->status]++;
        results->change_counts[row->change]++;
        sums.ran += qc_status_ran(row->raw);
        sums.failed += qc_status_failed(row->raw);
        sums.ran_before += qc_status_ran(row->before);
        qc_name_set_add(&sums.all, row->name);
        if (row->must_pass) {
            qc_name_set_add(&sums.must_pass, row->name);
            sums.must_pass_passed += row->raw == QC_STATUS_PASS;
            sums.must_pass_excused += is_excused(row, own_limits);
        }
    }
    const bool whole = results->against && !results->against->partial;
    const size_t absent = whole ? count_absent(results, sums.ran_before) : 0;
    const size_t replaced = whole ? qc_replaced_cases(results) : 0;
    results->replaced = replaced < absent ? replaced : absent;
    results->vanished = absent - results->replaced;
    return sums;
}

__attribute__((format(printf, 2, 3))) static qc_verdict verdict(qc_verdict_kind kind,
                                                                const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *reason = qc_format_list(format, arguments);
    va_end(arguments);
    return (qc_verdict){.kind = kind, .reason = reason};
}

/* ---- Conformance ---- */

/* Where no case failed. `suite` is "standard@N". */
static qc_verdict judge_must_pass(const qc_results *results, const tally *sums, const char *suite) {
    size_t size = results->header.must_pass.count;
    size_t unexcused = sums->must_pass.count - sums->must_pass_passed - sums->must_pass_excused;
    const bool has_all = qc_name_set_equal(&sums->must_pass, &results->header.must_pass);
    if (!has_all && sums->must_pass_passed < sums->must_pass.count) {
        return verdict(
            QC_VERDICT_INCOMPLETE,
            "No case failed, but conformance needs all of %s, and only %s of its %s ran.", suite,
            qc_number(sums->must_pass_passed).text, qc_counted(size, "case").text);
    }
    if (!has_all) {
        return verdict(QC_VERDICT_INCOMPLETE,
                       "No case failed, but conformance needs all of %s, and this run has %s of "
                       "its %s.",
                       suite, qc_number(sums->must_pass.count).text, qc_counted(size, "case").text);
    }
    if (unexcused) {
        return verdict(QC_VERDICT_INCOMPLETE,
                       "No case failed, but %s of %s did not run. Only a feature or a limit that "
                       "the device lacks excuses that.",
                       qc_counted(unexcused, "case").text, suite);
    }
    if (!sums->must_pass_passed) {
        return verdict(QC_VERDICT_INCOMPLETE, "No case of %s ran.", suite);
    }
    if (sums->must_pass_excused > sums->must_pass_passed) {
        return verdict(QC_VERDICT_INCOMPLETE,
                       "No case failed, but most of %s was skipped for a feature or a limit: only "
                       "%s of its %s ran.",
                       suite, qc_number(sums->must_pass_passed).text,
                       qc_counted(size, "case").text);
    }
    qc_strings ops = qc_ops_without_pass(&results->table);
    if (ops.count) {
        char *list = qc_join(&ops, " and ", SIZE_MAX);
        qc_verdict incomplete =
            verdict(QC_VERDICT_INCOMPLETE,
                    "No case failed, but conformance to %s needs a Pass for each op, and every "
                    "case of %s was skipped.",
                    suite, list);
        free(list);
        qc_strings_free(&ops);
        return incomplete;
    }
    if (sums->must_pass_excused) {
        return verdict(QC_VERDICT_PASSED,
                       "%s of %s passed, and %s %s skipped for a feature or a limit that the "
                       "device lacks.",
                       qc_counted(sums->must_pass_passed, "case").text, suite,
                       qc_number(sums->must_pass_excused).text,
                       sums->must_pass_excused == 1 ? "was" : "were");
    }
    return verdict(QC_VERDICT_PASSED, "All %s of %s passed.", qc_counted(size, "case").text, suite);
}

static qc_verdict judge_conformance(const qc_results *results, const tally *sums) {
    const qc_header *header = &results->header;
    char suite[32];
    snprintf(suite, sizeof suite, "standard@%" PRIu32, header->suite_version);
    if (header->compile_only) {
        return verdict(QC_VERDICT_NONE, "Nothing was executed, so there is no verdict on %s.",
                       suite);
    }
    if (header->fault) {
        return verdict(QC_VERDICT_NONE, "A fault was planted, so there is no verdict on %s.",
                       suite);
    }
    if (qc_header_replaces_shaders(header)) {
        return verdict(QC_VERDICT_NONE, "Shaders were replaced, so there is no verdict on %s.",
                       suite);
    }
    if (sums->failed) {
        char *parts = qc_parts_describe(results);
        qc_verdict failed =
            verdict(QC_VERDICT_FAILED,
                    "%s of the %s that ran failed.%s Conformance to %s allows no failure.",
                    qc_number(sums->failed).text, qc_counted(sums->ran, "case").text, parts, suite);
        free(parts);
        return failed;
    }
    if (!sums->ran) {
        return verdict(QC_VERDICT_INCOMPLETE, "No case ran, and conformance needs all of %s.",
                       suite);
    }
    if (results->driver_changed) {
        return verdict(QC_VERDICT_INCOMPLETE,
                       "No case failed, but the driver or the backend changed during the run, so "
                       "no one build ran all of %s.",
                       suite);
    }
    if (header->seed) {
        return verdict(QC_VERDICT_INCOMPLETE,
                       "No case failed, but %s needs seed 0, and this run used seed %" PRIu64 ".",
                       suite, header->seed);
    }
    return judge_must_pass(results, sums, suite);
}

/* ---- The gate ---- */

bool qc_row_fails_gate(const qc_results *results, const qc_row *row) {
    if (results->against) {
        return row->change == QC_RUN_CHANGE_REGRESSION || row->change == QC_RUN_CHANGE_LOSS ||
               row->change == QC_RUN_CHANGE_SLOWDOWN;
    }
    return !qc_status_expected(row->status);
}

static void add_count(qc_strings *objections, size_t count, const char *one, const char *several) {
    if (count) {
        qc_sentences_add(objections, "%s %s", qc_number(count).text, count == 1 ? one : several);
    }
}

static void add_changes(qc_strings *objections, const qc_results *results) {
    const size_t *counts = results->change_counts;
    add_count(objections, counts[QC_RUN_CHANGE_REGRESSION], "regression", "regressions");
    add_count(objections, counts[QC_RUN_CHANGE_LOSS] + results->vanished, "lost case",
              "lost cases");
    add_count(objections, results->against->narrowed.count, "kernel with narrower limits",
              "kernels with narrower limits");
    add_count(objections, counts[QC_RUN_CHANGE_SLOWDOWN], "slowdown", "slowdowns");
}

static void add_growth(qc_strings *objections, const qc_results *results) {
    qc_statistics statistics = qc_results_statistics(results);
    add_count(objections, statistics.too_much, "pipeline that grew past --max-growth",
              "pipelines that grew past --max-growth");
    /* A misspelt name must not pass for a gate. A shard may have no pipeline to compare. */
    const bool judged =
        results->header.shard_count <= 1 && qc_earlier_run_had_device(results->against);
    for (size_t i = 0; judged && i < statistics.idle_limits.count; i++) {
        qc_sentences_add(objections, "no statistic to hold to --max-growth %s",
                         statistics.idle_limits.items[i]);
    }
    qc_statistics_free(&statistics);
}

static void add_unexpected(qc_strings *objections, const qc_results *results) {
    const size_t *counts = results->status_counts;
    size_t failures = 0;
    for (qc_status status = 0; status < QC_STATUS_COUNT; status++) {
        failures += qc_status_failed(status) ? counts[status] : 0;
    }
    add_count(objections, failures, "unexpected failure", "unexpected failures");
    add_count(objections, counts[QC_STATUS_UNEXPECTED_PASS],
              "pass where the baseline expects a failure",
              "passes where the baseline expects a failure");
    add_count(objections, counts[QC_STATUS_UNEXPECTED_SKIP],
              "skip where the baseline expects a failure",
              "skips where the baseline expects a failure");
    add_count(objections, counts[QC_STATUS_MISSING], "missing case", "missing cases");
}

static void add_absences(qc_strings *objections, const qc_results *results, const tally *sums) {
    const qc_merged_shards *merged = &results->merged;
    const qc_name_set *selection = &results->header.selection;
    if (qc_results_lack_shards(results)) {
        add_count(objections, merged->count - merged->present_count, "missing shard",
                  "missing shards");
    } else if (results->header.shard_count <= 1 && selection->count &&
               !qc_name_set_equal(&sums->all, selection)) {
        qc_sentences_add(objections, "results for %s, which are not the %s selected",
                         qc_counted(sums->all.count, "case").text,
                         qc_number(selection->count).text);
    }
    add_count(objections, results->problems.count, "problem apart from its cases",
              "problems apart from its cases");
}

/* Where nothing speaks against the run. `run` is "This run of smoke@1", or "This run". */
static qc_verdict judge_evidence(const qc_results *results, const tally *sums, const char *run) {
    const qc_header *header = &results->header;
    bool others_have_cases =
        header->shard_count > 1 && !qc_name_set_equal(&sums->all, &header->selection);
    if (!sums->ran && others_have_cases) {
        return verdict(
            QC_VERDICT_PASSED,
            "This shard had nothing to run. Only the merged report can tell whether any case ran.");
    }
    if (!sums->ran) {
        return verdict(QC_VERDICT_NO_EVIDENCE, "No case ran, so nothing was tested.");
    }
    /* A shard holds whole pipelines, so its share says nothing of the run's. */
    if (!others_have_cases && 100 * (double)sums->ran < header->min_ran * (double)sums->all.count) {
        return verdict(QC_VERDICT_FAILED,
                       "%s ran only %s of its %s, and --min-ran asks for %g%% of them.", run,
                       qc_number(sums->ran).text, qc_counted(sums->all.count, "case").text,
                       header->min_ran);
    }
    if (results->against && sums->failed) {
        return verdict(QC_VERDICT_PASSED, "%s has %s, and no regression.", run,
                       qc_counted(sums->failed, "failure").text);
    }
    if (results->against && qc_earlier_run_had_device(results->against)) {
        return verdict(QC_VERDICT_PASSED, "%s is no worse than the earlier run.", run);
    }
    if (sums->failed) {
        return verdict(QC_VERDICT_PASSED, "%s has only expected results, among them %s.", run,
                       qc_counted(sums->failed, "known failure").text);
    }
    return verdict(QC_VERDICT_PASSED, "%s has only expected results.", run);
}

static qc_verdict judge_gate(const qc_results *results, const tally *sums) {
    const qc_header *header = &results->header;
    const char *noun = header->compile_only ? "This compile-only run" : "This run";
    char *run = header->suite
                    ? qc_format("%s of %s@%" PRIu32, noun, header->suite, header->suite_version)
                    : qc_duplicate(noun);
    qc_strings objections = {0};
    if (results->against) {
        add_changes(&objections, results);
        add_growth(&objections, results);
    } else {
        add_unexpected(&objections, results);
    }
    add_absences(&objections, results, sums);
    char *text = qc_join(&objections, " and ", SIZE_MAX);
    qc_verdict gate = objections.count ? verdict(QC_VERDICT_FAILED, "%s%s has %s.",
                                                 sums->ran ? "" : "No case ran. ", run, text)
                                       : judge_evidence(results, sums, run);
    free(text);
    qc_strings_free(&objections);
    free(run);
    return gate;
}

void qc_results_judge(qc_results *results) {
    qc_verdict_free(&results->conformance);
    qc_verdict_free(&results->gate);
    qc_run_coverage_free(&results->coverage);
    qc_strings_free(&results->notes);
    qc_strings_free(&results->caveats);
    if (results->against) {
        find_changes(&results->table, results->against);
    }
    const tally sums = count_cases(results);
    qc_parts_count(results);
    results->coverage = qc_run_coverage_find(&results->table);
    results->conformance = judge_conformance(results, &sums);
    results->gate = judge_gate(results, &sums);
    if (results->conformance.kind == QC_VERDICT_PASSED) {
        results->conformance.scope =
            qc_scope_find(&results->header, &results->table, true, "The conformance verdict");
    }
    /* A build covers no op and no feature. */
    if (results->gate.kind == QC_VERDICT_PASSED && !results->header.compile_only) {
        results->gate.scope = qc_scope_find(&results->header, &results->table, false, "The gate");
    }
    results->caveats = qc_caveats_find(results);
    results->notes = qc_notes_find(results);
}

const qc_strings *qc_results_scope(const qc_results *results) {
    bool conforms = results->conformance.kind == QC_VERDICT_PASSED;
    return conforms ? &results->conformance.scope.sentences : &results->gate.scope.sentences;
}
