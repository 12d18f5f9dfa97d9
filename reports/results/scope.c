#include "reports/results/scope.h"

#include "reports/results/wording.h"
#include "util/memory.h"

#include <fnmatch.h>
#include <stdlib.h>

/* What is covered is always named in full, so the rest may be cut short. */
#define MAX_UNCOVERED_NAMED 12

/* Sorts the ops that have a case into those with a Pass and those with none. */
static void sort_ops(const qc_table *table, bool must_pass_only, qc_strings *passed,
                     qc_strings *others) {
    enum { PRESENT = 1, PASSED = 2 };
    const uint32_t column = qc_table_column(table, "op");
    if (column == QC_MAX_FACETS) {
        return;
    }
    const qc_dictionary *names = &table->values[column];
    uint8_t *seen = qc_allocate(names->count + 1, 1);
    for (size_t i = 0; i < table->count; i++) {
        const qc_row *row = &table->rows[i];
        if (row->must_pass || !must_pass_only) {
            seen[qc_row_value(row, column)] |=
                row->raw == QC_STATUS_PASS ? PRESENT | PASSED : PRESENT;
        }
    }
    for (uint32_t number = 1; number <= names->count; number++) {
        if (seen[number]) {
            qc_strings_add(seen[number] & PASSED ? passed : others,
                           qc_dictionary_text(names, number));
        }
    }
    free(seen);
}

qc_strings qc_ops_without_pass(const qc_table *table) {
    qc_strings passed = {0};
    qc_strings others = {0};
    sort_ops(table, true, &passed, &others);
    qc_strings_free(&passed);
    qc_strings_sort(&others);
    return others;
}

static void find_ops(qc_scope *scope, const qc_header *header, const qc_table *table,
                     bool must_pass_only) {
    sort_ops(table, must_pass_only, &scope->ops, &scope->ops_not_covered);
    for (const char *const *op = header->ops; op && *op; op++) {
        if (!qc_strings_has(&scope->ops, *op) && !qc_strings_has(&scope->ops_not_covered, *op)) {
            qc_strings_add(&scope->ops_not_covered, *op);
        }
    }
    qc_strings_sort(&scope->ops);
    qc_strings_sort(&scope->ops_not_covered);
}

/* A device has its matrix shapes and subgroup sizes as features, but no case names them. */
static bool is_size(const char *feature) {
    return fnmatch("matrix[0-9]*", feature, 0) == 0 ||
           fnmatch("subgroupSize[0-9]*", feature, 0) == 0;
}

static void find_features(qc_scope *scope, const qc_header *header, const qc_table *table,
                          bool must_pass_only) {
    const qc_used_features *used = &table->used_features;
    const qc_strings *offered = &header->device->features;
    qc_strings_unite(&scope->features, must_pass_only ? &used->by_must_pass : &used->by_any);
    for (size_t i = 0; used->known && i < offered->count; i++) {
        if (!qc_strings_has(&scope->features, offered->items[i]) && !is_size(offered->items[i])) {
            qc_strings_add(&scope->features_not_covered, offered->items[i]);
        }
    }
    qc_strings_sort(&scope->features);
    qc_strings_sort(&scope->features_not_covered);

    qc_dictionary reasons = {0};
    for (size_t i = 0; i < table->count; i++) {
        const qc_row *row = &table->rows[i];
        if (row->raw == QC_STATUS_SKIP && row->skip_kind == QC_SKIP_KIND_FEATURE &&
            (row->must_pass || !must_pass_only) && reasons.count < QC_MAX_SKIP_REASONS) {
            qc_dictionary_add(&reasons, qc_row_reason(table, row));
        }
    }
    for (uint32_t i = 0; i < reasons.count; i++) {
        qc_strings_add(&scope->lacking, reasons.texts[i]);
    }
    qc_strings_sort(&scope->lacking);
    qc_dictionary_free(&reasons);
}

static void tell(qc_scope *scope, const char *subject, const char *words, const qc_strings *names,
                 size_t most) {
    if (names->count) {
        char *list = qc_join(names, " and ", most);
        qc_sentences_add(&scope->sentences, "%s %s: %s.", subject, words, list);
        free(list);
    }
}

qc_scope qc_scope_find(const qc_header *header, const qc_table *table, bool must_pass_only,
                       const char *subject) {
    qc_scope scope = {0};
    find_ops(&scope, header, table, must_pass_only);
    find_features(&scope, header, table, must_pass_only);
    if (!scope.ops.count) {
        qc_sentences_add(&scope.sentences, "%s covers no op.", subject);
    }
    tell(&scope, subject, "covers these ops", &scope.ops, SIZE_MAX);
    tell(&scope, "It", "does not cover these ops", &scope.ops_not_covered, SIZE_MAX);
    if (!table->used_features.known && scope.ops.count) {
        tell(&scope, "The results",
             "do not say which optional features the cases used. The device has these",
             &header->device->features, SIZE_MAX);
    } else if (!scope.features.count) {
        qc_strings_add(&scope.sentences, "It covers no optional feature.");
    } else {
        tell(&scope, "It", "covers these optional features", &scope.features, SIZE_MAX);
        tell(&scope, "It", "does not cover the device's other features",
             &scope.features_not_covered, MAX_UNCOVERED_NAMED);
    }
    tell(&scope, "It", "does not cover the cases that were skipped for a feature", &scope.lacking,
         MAX_UNCOVERED_NAMED);
    return scope;
}

void qc_scope_free(qc_scope *scope) {
    qc_strings_free(&scope->ops);
    qc_strings_free(&scope->ops_not_covered);
    qc_strings_free(&scope->features);
    qc_strings_free(&scope->features_not_covered);
    qc_strings_free(&scope->lacking);
    qc_strings_free(&scope->sentences);
}
