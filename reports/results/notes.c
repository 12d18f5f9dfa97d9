#include "reports/results/notes.h"

#include "reports/results/wording.h"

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
    if (header->fault) {
        qc_sentences_add(notes,
                         "The fault %s was planted on purpose, so these results say nothing about "
                         "the driver.",
                         header->fault);
    }
    note_list(notes, "Replaced shader modules: ", &header->device->replaced_modules, ".");
    if (header->backend_library) {
        qc_sentences_add(notes, "The kernels under test are those of the backend %s (%s).",
                         qc_or_empty(header->backend_name), header->backend_library);
    }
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
}

static void note_comparison(qc_strings *notes, const qc_results *results) {
    qc_strings_add_all(notes, results->against->notes.items);
    note_list(notes,
              "The earlier run has devices that this one lacks: ", &results->against->lost_devices,
              ".");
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

static void note_lists(qc_strings *notes, const qc_results *results) {
    const qc_applied_lists *lists = results->lists;
    note_list(notes, "There is no ", &lists->absent_baselines,
              ", so the baseline folder expects no failure on this device.");
    /* A shard's lines may match in another shard. */
    if (results->header.shard_count) {
        return;
    }
    note_lines(notes, &lists->unmatched, "No case of this run matches ", ".");
    if (lists->unmatched.total > lists->unmatched.count) {
        qc_sentences_add(notes, "In all, %s lines match no case.",
                         qc_number(lists->unmatched.total).text);
    }
}

qc_strings qc_notes_find(const qc_results *results) {
    qc_strings notes = {0};
    note_kernels(&notes, &results->header);
    qc_strings_add_all(&notes, results->run_notes.items);
    note_shards(&notes, results);
    if (results->against) {
        note_comparison(&notes, results);
    }
    if (results->lists) {
        note_lists(&notes, results);
    }
    return notes;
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
    return notes;
}
