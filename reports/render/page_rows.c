#include "reports/render/page_rows.h"

#include "reports/render/gate_order.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

enum { EXAMPLE, NOTABLE, ORDINARY, CLASSES };

/* The row of each group's example, by the group's number. */
typedef struct example_rows {
    const qc_row *of[UINT8_MAX + 1];
} example_rows;

/* A new array, by device. */
static example_rows *find_examples(const qc_report *report) {
    example_rows *examples = qc_allocate(report->count, sizeof *examples);
    for (size_t device = 0; device < report->count; device++) {
        const qc_results *results = report->devices[device];
        qc_ranked_group *ranked = qc_groups_rank(results);
        for (size_t i = 0; i < results->group_count; i++) {
            examples[device].of[ranked[i].group - results->groups + 1] =
                qc_table_find(&results->table, ranked[i].example);
        }
        free(ranked);
    }
    return examples;
}

size_t qc_page_row_device(const qc_page_rows *rows, size_t row) {
    size_t device = 0;
    while (!qc_page_cell(rows, row, device)) {
        device++;
    }
    return device;
}

/* Takes the least name off the devices' sorted lists. Gives its class, or CLASSES at the end. */
static int next_row(const qc_report *report, const example_rows *examples, size_t *places,
                    const qc_row **cells) {
    const qc_row *least = NULL;
    for (size_t i = 0; i < report->count; i++) {
        const qc_results *results = report->devices[i];
        cells[i] = places[i] < results->table.count ? &results->table.rows[places[i]] : NULL;
        if (cells[i] && (!least || strcmp(cells[i]->name, least->name) < 0)) {
            least = cells[i];
        }
    }
    int class = CLASSES;
    for (size_t i = 0; least && i < report->count; i++) {
        const qc_row *item = cells[i];
        if (!item || strcmp(item->name, least->name) != 0) {
            cells[i] = NULL;
            continue;
        }
        places[i]++;
        bool notable = item->group || item->change || !qc_status_expected(item->status);
        int own = examples[i].of[item->group] == item ? EXAMPLE : notable ? NOTABLE : ORDINARY;
        class = own < class ? own : class;
    }
    return class;
}

qc_page_rows qc_page_rows_select(const qc_report *report, size_t most) {
    qc_page_rows rows = {.report = report};
    size_t *places = qc_allocate(report->count, sizeof *places);
    const qc_row **cells = qc_allocate(report->count, sizeof(qc_row *));
    example_rows *examples = find_examples(report);
    size_t sizes[CLASSES] = {0};
    for (int class; (class = next_row(report, examples, places, cells)) != CLASSES; rows.total++) {
        sizes[class]++;
    }
    size_t quotas[CLASSES] = {sizes[EXAMPLE]};
    quotas[NOTABLE] = sizes[NOTABLE] < most ? sizes[NOTABLE] : most;
    quotas[ORDINARY] = most - quotas[NOTABLE];
    size_t room = rows.total < most + sizes[EXAMPLE] ? rows.total : most + sizes[EXAMPLE];
    rows.cells = qc_allocate(room * report->count, sizeof(qc_row *));
    size_t credits[CLASSES] = {0};
    memset(places, 0, report->count * sizeof *places);
    for (int class; (class = next_row(report, examples, places, cells)) != CLASSES;) {
        credits[class] += quotas[class] < sizes[class] ? quotas[class] : sizes[class];
        if (credits[class] >= sizes[class]) {
            credits[class] -= sizes[class];
            memcpy(&rows.cells[rows.count++ * report->count], cells,
                   report->count * sizeof(qc_row *));
        }
    }
    free(examples);
    free(cells);
    free(places);
    return rows;
}

static int by_turn(const void *left, const void *right) {
    const qc_page_place *a = left;
    const qc_page_place *b = right;
    if (a->turn != b->turn) {
        return a->turn < b->turn ? -1 : 1;
    }
    if (a->device != b->device) {
        return a->device < b->device ? -1 : 1;
    }
    return a->row < b->row ? -1 : 1;
}

qc_page_place *qc_page_rank_details(const qc_page_rows *rows, size_t *count) {
    qc_page_place *places = NULL;
    example_rows *examples = find_examples(rows->report);
    *count = 0;
    for (size_t device = 0; device < rows->report->count; device++) {
        size_t turns[UINT8_MAX + 1] = {0}; /* weak and timed cases queue as group 0 */
        for (size_t row = 0; row < rows->count; row++) {
            const qc_row *item = qc_page_cell(rows, row, device);
            if (item && (item->group || item->weak || item->timed)) {
                bool example = examples[device].of[item->group] == item;
                places = qc_grow(places, *count, sizeof *places);
                places[(*count)++] =
                    (qc_page_place){example ? 0 : ++turns[item->group], row, device};
            }
        }
    }
    free(examples);
    if (places) {
        qsort(places, *count, sizeof *places, by_turn);
    }
    return places;
}
