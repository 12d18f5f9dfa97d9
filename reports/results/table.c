#include "reports/results/table.h"

#include "reports/results/wording.h"
#include "util/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define MAX_NAME_LENGTH 255

const char *qc_run_change_name(qc_run_change change) {
    static const char *const names[QC_RUN_CHANGE_COUNT] = {
        [QC_RUN_CHANGE_NONE] = "",     [QC_RUN_CHANGE_REGRESSION] = "regression",
        [QC_RUN_CHANGE_LOSS] = "loss", [QC_RUN_CHANGE_SLOWDOWN] = "slowdown",
        [QC_RUN_CHANGE_FIX] = "fix",   [QC_RUN_CHANGE_ADDED_FAILURE] = "added_failure",
    };
    return names[change];
}

qc_run_change qc_run_change_parse(const char *name) {
    for (qc_run_change change = 0; name && change < QC_RUN_CHANGE_COUNT; change++) {
        if (strcmp(name, qc_run_change_name(change)) == 0) {
            return change;
        }
    }
    return QC_RUN_CHANGE_NONE;
}

void qc_table_free(qc_table *table) {
    for (size_t i = 0; i < table->count; i++) {
        free(table->rows[i].facets);
    }
    for (size_t i = 0; i < QC_MAX_FACETS; i++) {
        qc_dictionary_free(&table->values[i]);
    }
    qc_dictionary_free(&table->keys);
    qc_dictionary_free(&table->reasons);
    qc_strings_free(&table->used_features.by_any);
    qc_strings_free(&table->used_features.by_must_pass);
    qc_details_release(table->details);
    free(table->rows);
}

bool qc_row_set_facet(qc_table *table, qc_row *row, const char *key, const char *value,
                      qc_error *error) {
    if (!*key || !*value) {
        return true;
    }
    if (table->keys.count == QC_MAX_FACETS && !qc_dictionary_find(&table->keys, key)) {
        return qc_error_set(error, "more than the limit of %d kinds of facet", QC_MAX_FACETS);
    }
    uint32_t column = qc_dictionary_add(&table->keys, key) - 1;
    uint32_t number = qc_dictionary_add(&table->values[column], value);
    if (number > UINT16_MAX) {
        return qc_error_set(error, "the facet %s has more than %d values", key, UINT16_MAX);
    }
    qc_row_set_value(row, column, (uint16_t)number);
    return true;
}

void qc_row_add_pattern(qc_row *row, qc_pattern_id id) {
    if (id != QC_PATTERN_NONE) {
        row->first_pattern = row->patterns ? row->first_pattern : (uint8_t)id;
        row->patterns |= 1u << id;
    }
}

void qc_table_add_features(qc_table *table, const qc_row *row, const qc_strings *features) {
    if (row->raw != QC_STATUS_PASS) {
        return;
    }
    table->used_features.known = true;
    qc_strings_unite(&table->used_features.by_any, features);
    if (row->must_pass) {
        qc_strings_unite(&table->used_features.by_must_pass, features);
    }
}

/* Names are then safe as they stand in CSV, XML, Markdown and commands. */
static bool valid_name(const char *name) {
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-.");
    return length > 0 && length <= MAX_NAME_LENGTH && !name[length] && *name != '-';
}

bool qc_table_append(qc_table *table, const qc_row *row, const char *name, qc_error *error) {
    if (!valid_name(name)) {
        return qc_error_set(error, "\"%.300s\" is not a case's name", name);
    }
    table->rows = qc_grow(table->rows, table->count, sizeof *row);
    /* One block holds the facets, and then the name. */
    const size_t facet_bytes = row->column_count * sizeof *row->facets;
    const size_t name_bytes = strlen(name) + 1;
    qc_row *copy = &table->rows[table->count++];
    *copy = *row;
    copy->facets = memcpy(qc_allocated(malloc(facet_bytes + name_bytes)), row->facets, facet_bytes);
    copy->name = memcpy((char *)copy->facets + facet_bytes, name, name_bytes);
    return true;
}

bool qc_table_add(qc_table *table, const qc_record *record, bool must_pass, qc_error *error) {
    const char *name = qc_or_empty(record->name);
    if (record->status == QC_STATUS_COUNT) {
        return qc_error_set(error, "the result of \"%.300s\" has no status", name);
    }
    qc_row row = {
        .seconds = record->seconds > 0 && record->seconds < 1e30 ? (float)record->seconds : 0,
        .reason = qc_dictionary_add(&table->reasons, qc_or_empty(record->reason)),
        .status = record->status,
        .raw = qc_status_raw(record->status, QC_STATUS_COUNT),
        .before = QC_STATUS_COUNT,
        .skip_kind = record->skip_kind,
        .since = (uint8_t)record->since,
        .must_pass = must_pass,
        .weak = record->has_proof && record->proof.weak,
        .timed = record->timing != NULL,
        .facets = (uint16_t[QC_MAX_FACETS]){0},
    };
    if (record->has_features) {
        qc_table_add_features(table, &row, &record->features);
    }
    if (record->mismatch) {
        row.elements = (float)record->mismatch->values.elements;
        for (size_t i = 0; i < record->mismatch->pattern_count; i++) {
            qc_row_add_pattern(&row, record->mismatch->patterns[i].id);
        }
    }
    for (size_t i = 0; i < record->facet_count; i++) {
        if (!qc_row_set_facet(table, &row, record->facets[i].key, record->facets[i].value, error)) {
            return false;
        }
    }
    /* As a facet, it puts the failures of `auto` down to the kernel that really ran. */
    return qc_row_set_facet(table, &row, "chosen_kernel", qc_or_empty(record->chosen_kernel),
                            error) &&
           qc_details_put(table->details, &row.details, record, error) &&
           qc_table_append(table, &row, name, error);
}

static bool copy_details(qc_table *table, qc_row *row, const qc_table *from, qc_error *error) {
    if (table->details == from->details || !row->details.size) {
        return true;
    }
    char *text = qc_details_text(from->details, row->details);
    row->details = (qc_extent){0};
    bool ok = text ? qc_details_append(table->details, &row->details, text, strlen(text), error)
                   : qc_error_set(error, "cannot read a temporary file: %s", strerror(errno));
    free(text);
    return ok;
}

bool qc_table_add_all(qc_table *table, const qc_table *from, qc_error *error) {
    table->used_features.known |= from->used_features.known;
    qc_strings_unite(&table->used_features.by_any, &from->used_features.by_any);
    qc_strings_unite(&table->used_features.by_must_pass, &from->used_features.by_must_pass);
    for (size_t i = 0; i < from->count; i++) {
        const qc_row *original = &from->rows[i];
        qc_row row = *original;
        row.reason = qc_dictionary_add(&table->reasons, qc_row_reason(from, original));
        row.facets = (uint16_t[QC_MAX_FACETS]){0};
        row.column_count = 0;
        for (uint32_t column = 0; column < from->keys.count; column++) {
            if (!qc_row_set_facet(table, &row, from->keys.texts[column],
                                  qc_row_cell(from, original, column), error)) {
                return false;
            }
        }
        if (!copy_details(table, &row, from, error) ||
            !qc_table_append(table, &row, original->name, error)) {
            return false;
        }
    }
    return true;
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const qc_row *)a)->name, ((const qc_row *)b)->name);
}

/* The first row whose name does not come after the one before it, or the count. */
static size_t first_out_of_order(const qc_table *table) {
    for (size_t i = 1; i < table->count; i++) {
        if (by_name(&table->rows[i - 1], &table->rows[i]) >= 0) {
            return i;
        }
    }
    return table->count;
}

bool qc_table_sort(qc_table *table, qc_error *error) {
    if (first_out_of_order(table) < table->count) {
        qsort(table->rows, table->count, sizeof(qc_row), by_name);
        size_t twice = first_out_of_order(table);
        if (twice < table->count) {
            return qc_error_set(error, "%s has two results", table->rows[twice].name);
        }
    }
    return qc_details_flush(table->details, error);
}

uint32_t qc_table_column(const qc_table *table, const char *key) {
    uint32_t number = qc_dictionary_find(&table->keys, key);
    return number ? number - 1 : QC_MAX_FACETS;
}

static int compare_with_row(const void *name, const void *row) {
    return strcmp(name, ((const qc_row *)row)->name);
}

const qc_row *qc_table_find(const qc_table *table, const char *name) {
    return table->count ? bsearch(name, table->rows, table->count, sizeof(qc_row), compare_with_row)
                        : NULL;
}

const char *qc_row_cell(const qc_table *table, const qc_row *row, uint32_t column) {
    return column < QC_MAX_FACETS
               ? qc_dictionary_text(&table->values[column], qc_row_value(row, column))
               : "";
}

const char *qc_row_facet(const qc_table *table, const qc_row *row, const char *key) {
    return qc_row_cell(table, row, qc_table_column(table, key));
}

const char *qc_row_reason(const qc_table *table, const qc_row *row) {
    return qc_dictionary_text(&table->reasons, row->reason);
}

qc_record qc_row_details(const qc_table *table, const qc_row *row) {
    return qc_details_get(table->details, row->details);
}
