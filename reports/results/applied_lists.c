#include "reports/results/applied_lists.h"

#include "util/dictionary.h"
#include "util/memory.h"

#include <stdlib.h>

#define MAX_LINES_KEPT 1000

void qc_list_lines_add(qc_list_lines *lines, const char *file, unsigned number, const char *text) {
    lines->total++;
    if (lines->count < MAX_LINES_KEPT) {
        lines->items = qc_grow(lines->items, lines->count, sizeof *lines->items);
        lines->items[lines->count++] =
            (qc_list_line){qc_duplicate(file), number, qc_duplicate(text)};
    }
}

static void free_lines(qc_list_lines *lines) {
    for (size_t i = 0; i < lines->count; i++) {
        free(lines->items[i].file);
        free(lines->items[i].text);
    }
    free(lines->items);
}

/* Lines are known by their text, since paths may differ between machines. */
static void keep_common_lines(qc_list_lines *lines, const qc_list_lines *other) {
    qc_dictionary texts = {0};
    for (size_t i = 0; i < other->count; i++) {
        qc_dictionary_add(&texts, other->items[i].text);
    }
    qc_list_lines common = {0};
    for (size_t i = 0; i < lines->count; i++) {
        const qc_list_line *line = &lines->items[i];
        if (qc_dictionary_find(&texts, line->text)) {
            qc_list_lines_add(&common, line->file, line->number, line->text);
        }
    }
    common.total = common.count == lines->count ? lines->total : common.count;
    free_lines(lines);
    *lines = common;
    qc_dictionary_free(&texts);
}

static void copy_lines(qc_list_lines *lines, const qc_list_lines *from) {
    for (size_t i = 0; i < from->count; i++) {
        qc_list_lines_add(lines, from->items[i].file, from->items[i].number, from->items[i].text);
    }
}

void qc_applied_lists_merge(qc_applied_lists *lists, bool has_cases, const qc_applied_lists *other,
                            bool other_has_cases) {
    qc_strings_unite(&lists->baselines, &other->baselines);
    qc_strings_unite(&lists->absent_baselines, &other->absent_baselines);
    qc_strings_unite(&lists->flakes, &other->flakes);
    qc_strings_unite(&lists->skips, &other->skips);
    keep_common_lines(&lists->unmatched, &other->unmatched);
    if (!lists->inert.count) {
        copy_lines(&lists->inert, &other->inert);
    }
    if (!has_cases) {
        copy_lines(&lists->flakes_matching_all, &other->flakes_matching_all);
        lists->all_are_flakes = other->all_are_flakes;
    } else if (other_has_cases) {
        keep_common_lines(&lists->flakes_matching_all, &other->flakes_matching_all);
        lists->all_are_flakes &= other->all_are_flakes;
    }
}

void qc_applied_lists_free(qc_applied_lists *lists) {
    if (!lists) {
        return;
    }
    qc_strings_free(&lists->baselines);
    qc_strings_free(&lists->absent_baselines);
    qc_strings_free(&lists->flakes);
    qc_strings_free(&lists->skips);
    free_lines(&lists->unmatched);
    free_lines(&lists->inert);
    free_lines(&lists->flakes_matching_all);
    free(lists);
}
