#include "reports/results/notes.h"

#include "reports/results/slug.h"
#include "reports/results/wording.h"
#include "util/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MAX_ITEMS 12
#define MAX_LINES 3

static void note_list(qc_strings *notes, const char *before, const qc_strings *items,
                      const char *after) {
    if (items->count) {
        char *text = qc_join(items, " and ", MAX_ITEMS);
        qc_sentences_add(notes, "%s%s%s", before, text, after);
        free(text);
    }
}

static void note_kernels(qc_strings *notes, const qc_header *header) {
    if (header->compile_only) {
        qc_strings_add(
            notes, "Nothing was executed. A Pass says only that the case's pipelines were built.");
    }
    if (header->fault) {
        qc_sentences_add(notes,
                         "The fault %s was planted on purpose, so these results say nothing about "
                         "the driver.",
                         header->fault);
    }
    note_list(notes, "Replaced shader modules: ", &header->device->replaced_modules, ".");
    const qc_strings options = qc_header_list(header->backend_options);
    note_list(notes, "The run used these backend options: ", &options, ".");
}

static void note_shards(qc_strings *notes, const qc_results *results) {
    if (results->header.shard_count) {
        qc_sentences_add(notes, "This is shard %" PRIu32 " of %" PRIu32 ".",
                         results->header.shard_index, results->header.shard_count);
    }
    const qc_merged_shards *merged = &results->merged;
    qc_strings missing = {0};
    size_t next = 0;
    for (uint32_t index = 1; index <= merged->count; index++) {
        if (next < merged->present_count && merged->present[next] == index) {
            next++;
        } else {
            qc_sentences_add(&missing, "%" PRIu32 "/%" PRIu32, index, merged->count);
        }
    }
    note_list(notes, "Missing shards: ", &missing, ".");
    qc_strings_free(&missing);
    note_list(notes, "Only some of the shards ran with ", &merged->partial_options,
              ", so the merged results do not claim that. A failure in those shards may need it to "
              "show again.");
}

static void note_few_ran(qc_strings *notes, const qc_table *table) {
    size_t ran = 0;
    for (size_t i = 0; i < table->count; i++) {
        ran += qc_status_ran(table->rows[i].raw);
    }
    if (ran && 10 * ran < table->count) {
        qc_sentences_add(notes, "Only %s of the %s ran.", qc_number(ran).text,
                         qc_counted(table->count, "selected case").text);
    }
}

/* Any crashes may be the compiler's. */
static bool wrote_nothing(const qc_table *table) {
    size_t unwritten = 0;
    for (const qc_row *row = table->rows; row < table->rows + table->count; row++) {
        const bool is_unwritten = row->patterns & UINT32_C(1) << QC_PATTERN_UNWRITTEN;
        if (row->raw == QC_STATUS_PASS || (row->patterns && !is_unwritten)) {
            return false;
        }
        if (is_unwritten && unwritten++ < MAX_ITEMS) {
            qc_record details = qc_row_details(table, row);
            const bool partly =
                details.mismatch && details.mismatch->wrong < details.mismatch->values.elements;
            qc_record_free(&details);
            if (partly) {
                return false;
            }
        }
    }
    return unwritten > 0;
}

static void note_idle_device(qc_strings *notes, const qc_results *results) {
    if (!results->header.backend_library && !results->header.fault &&
        wrote_nothing(&results->table)) {
        qc_strings_add(notes, "No case wrote any output. If this device executes nothing, as under "
                              "Mesa's drm-shim, test its compiler with `qconform compile`.");
    }
}

static void note_limits(qc_strings *notes, const qc_results *results) {
    const qc_backend_limits *limits = results->limits;
    qc_limits_entry sums = {0};
    qc_strings excluded = {0};
    for (uint32_t i = 0; i < limits->kernels.count; i++) {
        const qc_limits_entry *entry = &limits->entries[i];
        sums.drawn += entry->drawn;
        sums.redrawn += entry->redrawn;
        sums.declined += entry->declined;
        if (entry->excluded.count) {
            char *values = qc_join(&entry->excluded, " and ", MAX_ITEMS);
            qc_sentences_add(&excluded, " For %s they exclude %s.", limits->kernels.texts[i],
                             values);
            free(values);
        }
    }
    if (sums.redrawn || sums.declined) {
        char *text = qc_format("Of the %s drawn for standard@%" PRIu32 ", the backend's limits "
                               "replace %s with others, and leave %s declined.",
                               qc_counted(sums.drawn, "case").text, results->header.suite_version,
                               qc_number(sums.redrawn).text, qc_number(sums.declined).text);
        for (size_t i = 0; i < excluded.count && i < MAX_ITEMS; i++) {
            qc_replace(&text, "%s%s", text, excluded.items[i]);
        }
        qc_sentences_add(notes, "%s%s", text,
                         excluded.count > MAX_ITEMS ? " results.json has the other kernels." : "");
        free(text);
    }
    qc_strings_free(&excluded);
}

static void note_other_failures(qc_strings *notes, const qc_table *table) {
    const qc_row *example = NULL;
    size_t count = 0;
    for (size_t i = 0; i < table->count; i++) {
        const qc_row *row = &table->rows[i];
        if (!row->change && qc_status_failed(row->status) && qc_status_failed(row->before) &&
            row->raw != row->before && !count++) {
            example = row;
        }
    }
    if (example) {
        qc_sentences_add(notes,
                         "The kind of failure has changed in %s, such as %s (was %s, is %s). That "
                         "is no regression, so it does not fail the gate.",
                         qc_counted(count, "case").text, example->name,
                         qc_status_name(example->before), qc_status_name(example->raw));
    }
}

static void note_comparison(qc_strings *notes, const qc_results *results) {
    qc_strings_add_all(notes, results->against->notes.items);
    qc_strings_add_all(notes, results->against->narrowed.items);
    if (results->replaced) {
        qc_sentences_add(notes,
                         "The backend's limits have widened, so other cases have taken the place "
                         "of %s of the earlier run. That is no loss.",
                         qc_number(results->replaced).text);
    }
    if (!qc_earlier_run_had_device(results->against)) {
        qc_strings_add(notes, "The earlier run did not have this device, so each failure that is "
                              "not expected counts as a regression.");
    } else if (qc_results_lack_shards(results) && !results->against->knows_unselected) {
        qc_strings_add(notes, "With a shard missing, it is not known whether this run has dropped "
                              "cases of the earlier one.");
    }
    note_other_failures(notes, &results->table);
    size_t added = results->change_counts[QC_RUN_CHANGE_ADDED_FAILURE];
    if (added) {
        qc_sentences_add(notes,
                         "%s that suite version %" PRIu32 " did not have failed. There is no "
                         "earlier result to compare with, so this does not fail the gate.",
                         qc_counted(added, "case").text, results->against->suite_version);
    }
}

/* A note for each file. */
static void note_lines(qc_strings *notes, const qc_list_lines *lines, const char *before,
                       const char *after) {
    for (size_t first = 0, end = 0; first < lines->count; first = end) {
        qc_strings places = {0};
        for (; end < lines->count && !strcmp(lines->items[first].file, lines->items[end].file);
             end++) {
            const qc_list_line *line = &lines->items[end];
            qc_sentences_add(&places, "%s:%u (%.200s)", line->file, line->number, line->text);
        }
        char *text = qc_join(&places, " and ", MAX_LINES);
        qc_sentences_add(notes, "%s%s%s", before, text, after);
        free(text);
        qc_strings_free(&places);
    }
}

static void note_all_excused(qc_strings *notes, const qc_applied_lists *lists) {
    note_lines(notes, &lists->flakes_matching_all, "Every selected case matches the flakes line ",
               ", so every failure is excused.");
    if (lists->all_are_flakes && !lists->flakes_matching_all.count) {
        note_list(notes, "Every selected case matches some line of ", &lists->flakes,
                  ", so every failure is excused.");
    }
}

static void note_lists(qc_strings *notes, const qc_results *results) {
    const qc_applied_lists *lists = results->lists;
    note_list(notes, "There is no ", &lists->absent_baselines,
              ", so the baseline folder expects no failure on this device.");
    note_lines(notes, &lists->inert, "No failure is excused by ",
               ": a baseline expects only Fail, Crash, Timeout and ExpectedFail. List flaky cases "
               "with --flakes.");
    /* A shard's lines may match in another shard. */
    if (results->header.shard_count > 1) {
        return;
    }
    note_lines(notes, &lists->unmatched, "No case of this run matches ", ".");
    if (lists->unmatched.total > lists->unmatched.count) {
        qc_sentences_add(notes, "In all, %s lines match no case.",
                         qc_number(lists->unmatched.total).text);
    }
}

qc_strings qc_caveats_find(const qc_results *results) {
    qc_strings notes = {0};
    note_kernels(&notes, &results->header);
    qc_strings_add_all(&notes, results->run_notes.items);
    note_shards(&notes, results);
    note_few_ran(&notes, &results->table);
    note_idle_device(&notes, results);
    if (results->against) {
        note_comparison(&notes, results);
    }
    if (results->lists) {
        note_all_excused(&notes, results->lists);
    }
    return notes;
}

qc_strings qc_notes_find(const qc_results *results) {
    const qc_header *header = &results->header;
    qc_strings notes = qc_caveats_find(results);
    if (header->backend_library) {
        qc_sentences_add(&notes, "The kernels under test are those of the backend %s (%s).",
                         qc_or_empty(header->backend_name), header->backend_library);
    }
    if (results->lists) {
        note_lists(&notes, results);
    }
    if (results->limits) {
        note_limits(&notes, results);
    }
    qc_unproven_describe(&results->table, results->coverage.unproven,
                         results->coverage.unproven_count, &notes);
    return notes;
}

/* Whether the earlier run tested the same thing. */
static void note_earlier_subject(qc_strings *notes, const qc_header *now, const qc_header *before) {
    if (before->fault) {
        qc_sentences_add(notes,
                         "The earlier run had the planted fault %s. A real failure in a case that "
                         "it broke does not show as a regression.",
                         before->fault);
    }
    if (qc_header_replaces_shaders(before)) {
        qc_strings_add(notes, "The earlier run had replaced shaders. A real failure in a case that "
                              "they broke does not show as a regression.");
    }
    if (strcmp(qc_slug_plain(now->device).text, qc_slug_plain(before->device).text) != 0) {
        qc_sentences_add(notes, "The earlier run is of another device: %s.",
                         qc_or_empty(before->device->name));
    }
    if (strcmp(qc_or_empty(now->backend_name), qc_or_empty(before->backend_name)) != 0) {
        qc_sentences_add(notes, "The earlier run is of another backend: %s.",
                         qc_or_empty(before->backend_name));
    }
}

/* Whether it tested in the same way. */
static void note_earlier_options(qc_strings *notes, const qc_header *now, const qc_header *before) {
    if (now->seed != before->seed) {
        qc_sentences_add(notes,
                         "The earlier run used seed %" PRIu64 ", and this one used seed %" PRIu64
                         ". A case has other data in each, so a change may come from the data and "
                         "not from the driver.",
                         before->seed, now->seed);
    }
    qc_strings dropped = {0};
    if (before->validate && !now->validate) {
        qc_strings_add(&dropped, "--validate");
    }
    if (before->repeat > 1 && before->repeat > now->repeat) {
        qc_sentences_add(&dropped, "--repeat %" PRIu32, before->repeat);
    }
    const qc_strings own = qc_header_list(now->backend_options);
    for (const char *const *option = before->backend_options; option && *option; option++) {
        if (!qc_strings_has(&own, *option)) {
            qc_sentences_add(&dropped, "--backend-option %s", *option);
        }
    }
    note_list(notes, "Only the earlier run had ", &dropped,
              ". A failure that needs that cannot show in this run.");
    qc_strings_free(&dropped);
}

static bool has_timings(const qc_table *table) {
    for (size_t i = 0; i < table->count; i++) {
        if (table->rows[i].timed) {
            return true;
        }
    }
    return false;
}

qc_strings qc_notes_on_earlier_run(const qc_results *results, const qc_results *old) {
    const qc_header *now = &results->header;
    const qc_header *before = &old->header;
    qc_strings notes = {0};
    if (now->suite_version != before->suite_version) {
        qc_sentences_add(&notes,
                         "The earlier run is of suite version %" PRIu32
                         ", and this one is of version %" PRIu32 ".",
                         before->suite_version, now->suite_version);
    }
    if (before->shard_count > 1 && !qc_name_set_equal(&now->selection, &before->selection)) {
        qc_strings_add(&notes,
                       "The earlier run is one shard of another selection, so it may hold "
                       "other cases. Compare with the merged report of its shards instead.");
    }
    if (has_timings(&old->table) != has_timings(&results->table)) {
        qc_strings_add(&notes, "Only one of the two runs was timed, so a slowdown cannot show.");
    }
    note_earlier_subject(&notes, now, before);
    note_earlier_options(&notes, now, before);
    return notes;
}
