/* A run against an earlier one: gives each row its earlier status, from which the verdict follows.
 */
#include "reports/results/limit_changes.h"
#include "reports/results/notes.h"
#include "reports/results/pairing.h"
#include "reports/results/report.h"
#include "reports/results/verdict.h"
#include "reports/results/wording.h"
#include "util/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAX_VANISHED_LISTED 1000

static void compare_timings(const qc_table *table, qc_row *row, const qc_table *old,
                            const qc_row *old_row) {
    qc_record now = qc_row_details(table, row);
    qc_record before = qc_row_details(old, old_row);
    if (now.timing && before.timing) {
        row->median_before = (float)fmin(fmax(before.timing->median, 0), 1e30);
        if (qc_timing_slower(now.timing, before.timing)) {
            row->change = QC_RUN_CHANGE_SLOWDOWN;
        }
    }
    qc_record_free(&now);
    qc_record_free(&before);
}

/* A case that ran in the earlier run, and has no result here. */
static void note_absence(const qc_results *results, const char *name) {
    qc_earlier_run *earlier = results->against;
    const bool may_be_elsewhere = results->other_shards
                                      ? qc_dictionary_find(results->other_shards, name) != 0
                                      : earlier->partial || qc_results_lack_shards(results);
    if (may_be_elsewhere) {
        return;
    }
    earlier->unselected++;
    if (earlier->vanished_names.count < MAX_VANISHED_LISTED &&
        !qc_is_of_widened_kernel(earlier, name)) {
        qc_strings_add(&earlier->vanished_names, name);
    }
}

/* Steps over the earlier rows whose names come before this one; over all where it is NULL. */
static size_t pass_vanished(const qc_results *results, const qc_table *old, size_t next,
                            const char *name) {
    for (; next < old->count && (!name || strcmp(old->rows[next].name, name) < 0); next++) {
        if (qc_status_ran(old->rows[next].raw)) {
            note_absence(results, old->rows[next].name);
        }
    }
    return next;
}

/* Both tables are sorted by name. */
static void compare_cases(qc_results *results, const qc_table *old) {
    size_t next = 0;
    for (size_t i = 0; i < results->table.count; i++) {
        qc_row *row = &results->table.rows[i];
        next = pass_vanished(results, old, next, row->name);
        bool paired = next < old->count && strcmp(old->rows[next].name, row->name) == 0;
        const qc_row *before = paired ? &old->rows[next++] : NULL;
        row->before = before ? before->raw : QC_STATUS_COUNT;
        row->change = QC_RUN_CHANGE_NONE;
        row->median_before = 0;
        if (before && row->timed && before->timed) {
            compare_timings(&results->table, row, old, before);
        }
    }
    pass_vanished(results, old, next, NULL);
}

static qc_earlier_run describe_earlier(const qc_results *results, const qc_results *old) {
    const qc_header *now = &results->header;
    const qc_header *before = &old->header;
    bool same_shard =
        now->shard_index == before->shard_index && now->shard_count == before->shard_count;
    qc_earlier_run earlier = {
        .source = qc_duplicate(old->source),
        .slug = qc_duplicate(before->slug),
        .driver_version = qc_duplicate(before->device->driver_version),
        .label = qc_duplicate(before->label),
        .started = before->started,
        .suite_version = before->suite_version,
        .knows_unselected = results->other_shards != NULL,
        .is_shard = before->shard_count > 0,
        /* A saved shard is held to the whole of the old run, since diff has no merge to come. */
        .partial = !results->source && now->shard_count > 1 && !same_shard,
        .notes = qc_notes_on_earlier_run(results, old),
    };
    for (size_t i = 0; i < old->table.count; i++) {
        earlier.ran += qc_status_ran(old->table.rows[i].raw);
    }
    qc_limit_changes_find(results, old, &earlier);
    return earlier;
}

/* Where `old` is NULL the device is new, and each of its failures counts as a regression. */
static void compare_device(qc_results *results, const qc_results *old) {
    static const qc_table no_cases;
    const qc_earlier_run earlier = old ? describe_earlier(results, old) : (qc_earlier_run){0};
    qc_earlier_run_free(results->against);
    results->against = qc_clone(&earlier, sizeof earlier);
    compare_cases(results, old ? &old->table : &no_cases);
    qc_pipeline_list_compare(&results->pipelines, old ? &old->pipelines : &(qc_pipeline_list){0});
}

static qc_strings list_unpaired(const qc_report *old, const size_t *partners, size_t count) {
    qc_strings slugs = {0};
    for (size_t index = 0; index < old->count; index++) {
        size_t i = 0;
        while (i < count && partners[i] != index) {
            i++;
        }
        if (i == count) {
            qc_strings_add(&slugs, old->devices[index]->header.slug);
        }
    }
    return slugs;
}

static bool check_kind(const qc_results *old, bool compile_only, qc_error *error) {
    return old->header.compile_only == compile_only ||
           qc_error_set(error, "%s is of a run that %s, so it cannot be compared with one that %s",
                        old->source ? old->source : "the earlier result",
                        compile_only ? "executed its cases" : "only built pipelines",
                        compile_only ? "only builds pipelines" : "executes its cases");
}

bool qc_report_check_kind(const qc_report *old, bool compile_only, qc_error *error) {
    bool alike = true;
    for (size_t i = 0; alike && i < old->count; i++) {
        alike = check_kind(old->devices[i], compile_only, error);
    }
    return alike;
}

bool qc_report_limit_growth(qc_report *report, const qc_strings *limits, qc_error *error) {
    for (size_t i = 0; limits->count && i < report->count; i++) {
        qc_results *results = report->devices[i];
        if (!results->header.compile_only) {
            return qc_error_set(
                error,
                "--max-growth is for the results of `qconform compile`: no others have statistics");
        }
        qc_strings_unite(&results->against->max_growth, limits);
        qc_results_judge(results);
    }
    return true;
}

bool qc_report_compare(qc_report *report, const qc_report *old, qc_error *error) {
    size_t *partners = qc_pair_devices(report, old);
    qc_strings lost = list_unpaired(old, partners, report->count);
    bool comparable = lost.count < old->count;
    if (!comparable) {
        char *slugs = qc_join(&lost, " and ", 8);
        qc_error_set(error,
                     "the runs have no device in common: the earlier one has %s. To compare two "
                     "different devices, give the folder of each device instead of its run's",
                     slugs);
        free(slugs);
    }
    for (size_t i = 0; comparable && i < report->count; i++) {
        comparable =
            partners[i] == SIZE_MAX ||
            check_kind(old->devices[partners[i]], report->devices[i]->header.compile_only, error);
    }
    for (size_t i = 0; comparable && i < report->count; i++) {
        qc_results *results = report->devices[i];
        compare_device(results, partners[i] == SIZE_MAX ? NULL : old->devices[partners[i]]);
        if (i == 0) {
            qc_strings_add_all(&results->against->lost_devices, lost.items);
        }
        qc_results_judge(results);
    }
    qc_strings_free(&lost);
    free(partners);
    return comparable;
}
