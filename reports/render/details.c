/* Chooses the cases whose mismatches, output and description go into the page. */
#include "reports/render/page.h"
#include "util/memory.h"

#include <stdlib.h>

typedef struct candidate {
    size_t turn; /* its place in its group's queue */
    size_t row, device;
} candidate;

static int by_turn(const void *left, const void *right) {
    const candidate *a = left;
    const candidate *b = right;
    if (a->turn != b->turn) {
        return a->turn < b->turn ? -1 : 1;
    }
    if (a->device != b->device) {
        return a->device < b->device ? -1 : 1;
    }
    return a->row < b->row ? -1 : 1;
}

/* Weak and timed cases queue as a group of their own. */
static candidate *line_up(const qc_rows *rows, size_t *count) {
    candidate *candidates = NULL;
    for (size_t device = 0; device < rows->report->count; device++) {
        size_t turns[UINT8_MAX + 1] = {0};
        for (size_t row = 0; row < rows->count; row++) {
            const qc_case *item = qc_cell(rows, row, device);
            if (item && (item->group || item->weak || item->timed)) {
                bool example = qc_case_is_example(rows->report->devices[device], item);
                candidates = qc_grow(candidates, *count, sizeof *candidates);
                candidates[(*count)++] =
                    (candidate){example ? 0 : ++turns[item->group], row, device};
            }
        }
    }
    if (candidates) {
        qsort(candidates, *count, sizeof *candidates, by_turn);
    }
    return candidates;
}

json_t *qc_rows_details(const qc_rows *rows, size_t budget) {
    json_t *devices = json_array();
    for (size_t device = 0; device < rows->report->count; device++) {
        json_array_append_new(devices, json_object());
    }
    size_t count = 0;
    candidate *candidates = line_up(rows, &count);
    for (size_t i = 0, spent = 0; i < count; i++) {
        const qc_results *results = rows->report->devices[candidates[i].device];
        const qc_case *item = qc_cell(rows, candidates[i].row, candidates[i].device);
        json_t *details = json_pack("{ss ss sf}", "name", item->name, "reason",
                                    qc_case_reason(results, item), "seconds", item->seconds);
        json_object_update_new(details, qc_case_details(results, item));
        char key[24];
        spent += sizeof key + qc_page_json(NULL, details);
        if (spent > budget) {
            json_decref(details);
            break;
        }
        snprintf(key, sizeof key, "%zu", candidates[i].row);
        json_object_set_new(json_array_get(devices, candidates[i].device), key, details);
    }
    free(candidates);
    return devices;
}
