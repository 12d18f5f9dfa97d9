/* A run against an earlier one. */
#include "reports/results/bench.h"
#include "reports/results/table.h"
#include "reports/results/wording.h"
#include "util/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAX_VANISHED_LISTED 1000

static qc_change classify(const qc_case *now, const qc_case *before) {
    qc_status was = before ? before->raw : QC_STATUS_COUNT;
    if (!qc_status_ran(now->raw)) {
        bool lost = now->raw == QC_STATUS_MISSING || qc_status_ran(was);
        return lost ? QC_CHANGE_LOSS : QC_CHANGE_NONE;
    }
    if (now->status == QC_STATUS_KNOWN_FLAKE) {
        return QC_CHANGE_NONE;
    }
    if (now->raw == QC_STATUS_PASS) {
        return qc_status_failed(was) ? QC_CHANGE_FIX : QC_CHANGE_NONE;
    }
    if (was == QC_STATUS_PASS) {
        return QC_CHANGE_REGRESSION;
    }
    bool wrong_before = was == QC_STATUS_FAIL || was == QC_STATUS_FLAKE;
    bool dies_now = now->raw == QC_STATUS_CRASH || now->raw == QC_STATUS_TIMEOUT;
    bool worse = !qc_status_ran(was) || (wrong_before && dies_now);
    return worse && !qc_status_expected(now->status) ? QC_CHANGE_REGRESSION : QC_CHANGE_NONE;
}

static void compare_timings(const qc_results *results, qc_case *now, const qc_results *old,
                            const qc_case *before) {
    json_t *details = qc_case_details(results, now);
    json_t *old_details = qc_case_details(old, before);
    const json_t *earlier = json_object_get(old_details, "timing");
    double median = json_number_value(json_object_get(earlier, "median_seconds"));
    now->median_before = (float)fmin(fmax(median, 0), 1e30);
    if (qc_timing_slower(json_object_get(details, "timing"), earlier)) {
        now->change = QC_CHANGE_SLOWDOWN;
    }
    json_decref(details);
    json_decref(old_details);
}

/* Both are sorted by name. Gives the first of the names that ran before and are gone. */
static json_t *compare_cases(qc_results *results, const qc_results *old) {
    json_t *vanished = json_array();
    size_t next = 0;
    for (size_t i = 0; i <= results->count; i++) {
        qc_case *now = i < results->count ? &results->cases[i] : NULL;
        for (; next < old->count && (!now || strcmp(old->cases[next].name, now->name) < 0);
             next++) {
            if (qc_status_ran(old->cases[next].raw) &&
                json_array_size(vanished) < MAX_VANISHED_LISTED) {
                json_array_append_new(vanished, json_string(old->cases[next].name));
            }
        }
        if (!now) {
            break;
        }
        bool paired = next < old->count && strcmp(old->cases[next].name, now->name) == 0;
        const qc_case *before = paired ? &old->cases[next++] : NULL;
        now->before = before ? before->raw : QC_STATUS_COUNT;
        now->change = classify(now, before);
        now->median_before = 0;
        if (before && now->timed && before->timed && now->change == QC_CHANGE_NONE) {
            compare_timings(results, now, old, before);
        }
    }
    return vanished;
}

static void compare_device(qc_results *results, const qc_results *old) {
    json_int_t ran = 0;
    for (size_t i = 0; i < old->count; i++) {
        ran += qc_status_ran(old->cases[i].raw);
    }
    /* A saved shard is held to the whole of the old run, since diff has no merge to come. */
    const json_t *shard = qc_results_member(results, "shard");
    bool partial = !results->source && json_is_object(shard) &&
                   !json_equal(shard, qc_results_member(old, "shard"));
    json_t *vanished = compare_cases(results, old);
    if (partial) {
        json_array_clear(vanished);
    }
    const char *version = qc_string_at(qc_results_member(old, "device"), "driver_version");
    json_object_set_new(results->header, "against",
                        json_pack("{so ss ss ss sI sb sb so s[]}", "source",
                                  qc_text_json(old->source), "driver_version", version, "label",
                                  qc_string_at(old->header, "label"), "started",
                                  qc_string_at(old->header, "started"), "ran", ran, "of_shard",
                                  json_is_object(qc_results_member(old, "shard")), "partial",
                                  partial, "vanished_names", vanished, "lost_devices"));
}

static size_t find_slug(const qc_report *report, const qc_results *like) {
    size_t i = 0;
    while (i < report->count && strcmp(qc_string_at(report->devices[i]->header, "slug"),
                                       qc_string_at(like->header, "slug")) != 0) {
        i++;
    }
    return i;
}

bool qc_report_compare(qc_report *report, const qc_report *old, qc_error *error) {
    bool direct = report->count == 1 && old->count == 1;
    json_t *lost = json_array();
    for (size_t i = 0; i < old->count && !direct; i++) {
        if (find_slug(report, old->devices[i]) == report->count) {
            json_array_append(lost, qc_results_member(old->devices[i], "slug"));
        }
    }
    if (json_array_size(lost) == old->count) {
        char *slugs = qc_join(lost, " and ", 8);
        qc_error_set(error,
                     "the runs have no device in common: the earlier one has %s. Name one "
                     "device's folder in it to compare two that differ",
                     slugs);
        free(slugs);
        json_decref(lost);
        return false;
    }
    /* Every failure of a device that is new counts as a regression. */
    const qc_results nothing = {0};
    for (size_t i = 0; i < report->count; i++) {
        qc_results *results = report->devices[i];
        size_t partner = direct ? 0 : find_slug(old, results);
        compare_device(results, partner < old->count ? old->devices[partner] : &nothing);
        if (i == 0) {
            json_object_set(qc_results_member(results, "against"), "lost_devices", lost);
        }
        qc_results_find_verdicts(results);
        qc_results_find_notes(results);
    }
    json_decref(lost);
    return true;
}
