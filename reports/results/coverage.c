#include "reports/results/coverage.h"

#include "util/memory.h"

#include <stdlib.h>

static void count_outcome(qc_outcome_counts *counts, qc_status raw) {
    counts->passed += raw == QC_STATUS_PASS;
    counts->failed += qc_status_failed(raw);
    counts->skipped += raw == QC_STATUS_SKIP;
    counts->missing += raw == QC_STATUS_MISSING;
}

static int commonest_first(const void *left, const void *right) {
    const qc_skip_reason *a = left;
    const qc_skip_reason *b = right;
    if (a->cases != b->cases) {
        return a->cases > b->cases ? -1 : 1;
    }
    return a->reason < b->reason ? -1 : 1;
}

static void list_skips(qc_run_coverage *coverage, const qc_table *table) {
    uint32_t *places = qc_allocate(table->reasons.count + 1, sizeof *places); /* from 1 */
    for (size_t i = 0; i < table->count; i++) {
        const qc_row *row = &table->rows[i];
        if (row->raw != QC_STATUS_SKIP) {
            continue;
        }
        if (!places[row->reason]) {
            coverage->skips =
                qc_grow(coverage->skips, coverage->skip_count, sizeof(qc_skip_reason));
            coverage->skips[coverage->skip_count++] =
                (qc_skip_reason){row->skip_kind, row->reason, 0};
            places[row->reason] = (uint32_t)coverage->skip_count;
        }
        coverage->skips[places[row->reason] - 1].cases++;
    }
    free(places);
    if (coverage->skips) {
        qsort(coverage->skips, coverage->skip_count, sizeof(qc_skip_reason), commonest_first);
    }
    if (coverage->skip_count > QC_MAX_SKIP_REASONS) {
        coverage->skip_count = QC_MAX_SKIP_REASONS;
    }
}

qc_run_coverage qc_run_coverage_find(const qc_table *table) {
    static const char *const keys[QC_COVERED_FACETS] = {
        "op", "kernel", "input_layout", "output_layout", "group_class", "construct"};
    qc_run_coverage coverage = {0};
    for (size_t i = 0; i < QC_COUNT(keys); i++) {
        uint32_t column = qc_table_column(table, keys[i]);
        if (column < QC_MAX_FACETS) {
            coverage.facets[coverage.facet_count++] = (qc_facet_coverage){
                column, qc_allocate(table->values[column].count + 1, sizeof(qc_outcome_counts))};
        }
    }
    for (size_t i = 0; i < table->count; i++) {
        const qc_row *row = &table->rows[i];
        for (size_t j = 0; j < coverage.facet_count; j++) {
            const qc_facet_coverage *facet = &coverage.facets[j];
            count_outcome(&facet->by_value[qc_row_value(row, facet->column)], row->raw);
        }
        coverage.weak += row->weak;
    }
    list_skips(&coverage, table);
    coverage.unproven = qc_unproven_find(table, &coverage.unproven_count);
    return coverage;
}

void qc_run_coverage_free(qc_run_coverage *coverage) {
    for (size_t i = 0; i < coverage->facet_count; i++) {
        free(coverage->facets[i].by_value);
    }
    free(coverage->skips);
    free(coverage->unproven);
    *coverage = (qc_run_coverage){0};
}
