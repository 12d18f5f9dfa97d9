#include "reports/render/page.h"
#include "reports/results/wording.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

enum { EXAMPLE, NOTABLE, ORDINARY, CLASSES };

bool qc_case_is_example(const qc_results *results, const qc_case *item) {
    if (!item->group) {
        return false;
    }
    const json_t *group = json_array_get(qc_results_member(results, "groups"), item->group - 1);
    return strcmp(item->name, qc_string_at(group, "example")) == 0;
}

size_t qc_row_device(const qc_rows *rows, size_t row) {
    size_t device = 0;
    while (!qc_cell(rows, row, device)) {
        device++;
    }
    return device;
}

/* Takes the least name off the devices' sorted lists. Gives its class, or CLASSES at the end. */
static int next_row(const qc_report *report, size_t *places, const qc_case **cells) {
    const qc_case *least = NULL;
    for (size_t i = 0; i < report->count; i++) {
        const qc_results *results = report->devices[i];
        cells[i] = places[i] < results->count ? &results->cases[places[i]] : NULL;
        if (cells[i] && (!least || strcmp(cells[i]->name, least->name) < 0)) {
            least = cells[i];
        }
    }
    int class = CLASSES;
    for (size_t i = 0; least && i < report->count; i++) {
        const qc_case *item = cells[i];
        if (!item || strcmp(item->name, least->name) != 0) {
            cells[i] = NULL;
            continue;
        }
        places[i]++;
        bool notable = item->group || item->change || !qc_status_expected(item->status);
        int own = qc_case_is_example(report->devices[i], item) ? EXAMPLE
                  : notable                                    ? NOTABLE
                                                               : ORDINARY;
        class = own < class ? own : class;
    }
    return class;
}

qc_rows qc_rows_select(const qc_report *report, size_t most) {
    qc_rows rows = {.report = report};
    size_t *places = qc_allocate(report->count, sizeof *places);
    const qc_case **cells = qc_allocate(report->count, sizeof(qc_case *));
    size_t sizes[CLASSES] = {0};
    for (int class; (class = next_row(report, places, cells)) != CLASSES; rows.total++) {
        sizes[class]++;
    }
    size_t quotas[CLASSES] = {sizes[EXAMPLE]};
    quotas[NOTABLE] = sizes[NOTABLE] < most ? sizes[NOTABLE] : most;
    quotas[ORDINARY] = most - quotas[NOTABLE];
    size_t room = rows.total < most + sizes[EXAMPLE] ? rows.total : most + sizes[EXAMPLE];
    rows.cells = qc_allocate(room * report->count, sizeof(qc_case *));
    size_t credits[CLASSES] = {0};
    memset(places, 0, report->count * sizeof *places);
    for (int class; (class = next_row(report, places, cells)) != CLASSES;) {
        credits[class] += quotas[class] < sizes[class] ? quotas[class] : sizes[class];
        if (credits[class] >= sizes[class]) {
            credits[class] -= sizes[class];
            memcpy(&rows.cells[rows.count++ * report->count], cells,
                   report->count * sizeof(qc_case *));
        }
    }
    free(cells);
    free(places);
    return rows;
}
