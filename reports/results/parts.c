#include "reports/results/parts.h"

#include "reports/results/wording.h"
#include "util/memory.h"

#include <stdlib.h>

void qc_parts_count(qc_results *results) {
    const qc_table *table = &results->table;
    const qc_strings compiler_ops = qc_header_list(results->header.compiler_ops);
    const uint32_t op = qc_table_column(table, "op");
    /* Release 1.0.0 stored no such list, and had only probes, which name their construct. */
    const uint32_t construct = qc_table_column(table, "construct");
    results->kernels = results->compiler_tests = (qc_part_counts){0};
    for (size_t i = 0; i < table->count; i++) {
        const qc_row *row = &table->rows[i];
        const bool tests_compiler = *qc_row_cell(table, row, construct) ||
                                    qc_strings_has(&compiler_ops, qc_row_cell(table, row, op));
        qc_part_counts *part = tests_compiler ? &results->compiler_tests : &results->kernels;
        part->ran += qc_status_ran(row->raw);
        part->failed += qc_status_failed(row->raw);
    }
}

static void append_part(char **text, const char *title, qc_part_counts part) {
    if (part.failed) {
        qc_replace(text, "%s %s: %s of %s failed.", *text, title, qc_number(part.failed).text,
                   qc_number(part.ran).text);
    } else if (part.ran) {
        qc_replace(text, "%s %s: all %s passed.", *text, title, qc_number(part.ran).text);
    }
}

char *qc_parts_describe(const qc_results *results) {
    const qc_table *table = &results->table;
    char *text = qc_duplicate("");
    if (results->kernels.ran && results->compiler_tests.ran) {
        append_part(&text, "Kernels", results->kernels);
        append_part(&text, "Compiler tests", results->compiler_tests);
    } else if (results->compiler_tests.ran) {
        qc_replace(&text, " All are compiler tests.");
    }
    const uint32_t column = qc_table_column(table, "confirmed_fault");
    qc_strings faults = {0};
    for (size_t i = 0; column < QC_MAX_FACETS && i < table->count; i++) {
        const char *fault = qc_row_cell(table, &table->rows[i], column);
        if (*fault && qc_status_failed(table->rows[i].raw) && !qc_strings_has(&faults, fault)) {
            qc_strings_add(&faults, fault);
        }
    }
    if (faults.count) {
        char *names = qc_join(&faults, " and ", SIZE_MAX);
        qc_replace(&text, "%s The driver has %s: %s.", text,
                   qc_counted(faults.count, "confirmed compiler fault").text, names);
        free(names);
    }
    qc_strings_free(&faults);
    return text;
}
