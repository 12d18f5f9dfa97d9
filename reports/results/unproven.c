#include "reports/results/unproven.h"

#include "reports/results/wording.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

/* Of one facet; results.json has them all. */
#define MAX_VALUES_NAMED 8

enum { PRESENT = 1, PASSED = 2 };

/* A fault tells what is wrong with a driver, and of a count of groups only its class matters. */
static bool names_a_kind_of_case(const char *key) {
    return strcmp(key, "fault") != 0 && strcmp(key, "confirmed_fault") != 0 &&
           strcmp(key, "groups") != 0;
}

qc_unproven_value *qc_unproven_find(const qc_table *table, size_t *count) {
    const uint32_t op_column = qc_table_column(table, "op");
    *count = 0;
    if (op_column == QC_MAX_FACETS) {
        return NULL;
    }
    /* For each op, a cell for each value of each column, and for its absence. */
    size_t starts[QC_MAX_FACETS + 1] = {0};
    for (uint32_t column = 0; column < table->keys.count; column++) {
        starts[column + 1] = starts[column] + table->values[column].count + 1;
    }
    const size_t width = starts[table->keys.count];
    const uint32_t ops = table->values[op_column].count;
    uint8_t *cells = qc_allocate(ops + 1, width);
    for (const qc_row *row = table->rows; row < table->rows + table->count; row++) {
        uint8_t *own = cells + qc_row_value(row, op_column) * width;
        for (uint32_t column = 0; column < row->column_count; column++) {
            own[starts[column] + row->facets[column]] |=
                row->raw == QC_STATUS_PASS ? PRESENT | PASSED : PRESENT;
        }
    }
    qc_unproven_value *found = NULL;
    for (uint32_t op = 1; op <= ops; op++) {
        const uint8_t *own = cells + op * width;
        const bool some_passed = own[starts[op_column] + op] & PASSED;
        for (uint32_t column = 0; column < table->keys.count; column++) {
            for (uint32_t value = 1; value <= table->values[column].count; value++) {
                if (own[starts[column] + value] == PRESENT &&
                    names_a_kind_of_case(table->keys.texts[column]) &&
                    (some_passed || column == op_column)) {
                    found = qc_grow(found, *count, sizeof *found);
                    found[(*count)++] = (qc_unproven_value){op, column, value};
                }
            }
        }
    }
    free(cells);
    return found;
}

/* Adds "dilation equal or unequal" for the first column, and gives the number of its values. */
static size_t describe_column(const qc_table *table, const qc_unproven_value *values, size_t count,
                              qc_strings *phrases) {
    const uint32_t column = values->column;
    qc_strings names = {0};
    while (names.count < count && values[names.count].op == values->op &&
           values[names.count].column == column) {
        qc_strings_add(&names,
                       qc_dictionary_text(&table->values[column], values[names.count].value));
    }
    qc_strings_sort(&names);
    char *list = qc_join(&names, " or ", MAX_VALUES_NAMED);
    qc_sentences_add(phrases, "%s %s", table->keys.texts[column], list);
    free(list);
    const size_t taken = names.count;
    qc_strings_free(&names);
    return taken;
}

void qc_unproven_describe(const qc_table *table, const qc_unproven_value *values, size_t count,
                          qc_strings *sentences) {
    const uint32_t op_column = qc_table_column(table, "op");
    qc_strings whole_ops = {0};
    for (size_t next = 0; next < count;) {
        const uint32_t op = values[next].op;
        const char *name = qc_dictionary_text(&table->values[op_column], op);
        if (values[next].column == op_column) {
            qc_strings_add(&whole_ops, name);
            next++;
            continue;
        }
        qc_strings phrases = {0};
        while (next < count && values[next].op == op) {
            next += describe_column(table, values + next, count - next, &phrases);
        }
        qc_strings_sort(&phrases);
        char *text = qc_format("No passing case of %s has: ", name);
        for (size_t i = 0; i < phrases.count; i++) {
            qc_replace(&text, "%s%s%s", text, phrases.items[i], i + 1 < phrases.count ? "; " : ".");
        }
        qc_strings_add(sentences, text);
        free(text);
        qc_strings_free(&phrases);
    }
    /* Where nothing passed, the counts say it all. */
    if (whole_ops.count && whole_ops.count < table->values[op_column].count) {
        qc_strings_sort(&whole_ops);
        char *list = qc_join(&whole_ops, " or ", SIZE_MAX);
        qc_sentences_add(sentences, "No case of %s passed.", list);
        free(list);
    }
    qc_strings_free(&whole_ops);
}
