#include "harness/explain/failures.h"

#include "harness/explain/study.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

void qc_failure_list_add(qc_failure_list *list, qc_failure *failure) {
    list->items = qc_grow((void *)list->items, list->count, sizeof(qc_failure *));
    list->items[list->count++] = failure;
}

void qc_failure_list_free(qc_failure_list *list) {
    free((void *)list->items);
    *list = (qc_failure_list){0};
}

bool qc_row_spec(const qc_lab *lab, const qc_row *row, qc_spec *spec) {
    qc_error ignored;
    if (!qc_spec_parse(lab->session->catalogue, row->name, spec, &ignored)) {
        return false;
    }
    spec->given = (qc_given_source){0};
    return qc_spec_is_runnable(spec);
}

bool qc_row_has_given_values(const qc_table *table, const qc_row *row) {
    return *qc_row_facet(table, row, "folder") != '\0';
}

static bool is_reduced(const qc_table *table, const qc_row *row) {
    const char *fault = qc_row_facet(table, row, QC_FAULT_FACET);
    return *fault && strcmp(fault, QC_FAULT_NOT_REDUCED) != 0;
}

static int smallest_first(const void *left, const void *right) {
    const qc_failure *a = left;
    const qc_failure *b = right;
    if (a->work != b->work) {
        return a->work < b->work ? -1 : 1;
    }
    return (a->row > b->row) - (a->row < b->row);
}

qc_failure *qc_failures_find(qc_lab *lab, const qc_table *table, size_t *count) {
    qc_failure *failures = NULL;
    *count = 0;
    for (const qc_row *row = table->rows; row < table->rows + table->count; row++) {
        qc_spec spec;
        if (!qc_status_failed(row->raw) || is_reduced(table, row) ||
            !qc_row_spec(lab, row, &spec)) {
            continue;
        }
        qc_case built;
        qc_case_build(&built, &spec);
        const qc_symptom symptom = qc_row_symptom(table, row);
        failures = qc_grow(failures, *count, sizeof *failures);
        failures[(*count)++] =
            (qc_failure){.row = row,
                         .op = spec.op,
                         .kernel = spec.kernel,
                         .symptom = qc_lab_number(lab, &symptom, row->first_pattern),
                         .state = symptom.unsteady ? QC_FAILURE_UNSTEADY : QC_FAILURE_OPEN,
                         .work = (float)qc_spec_work(&spec),
                         .has_stages = built.stage_count > 1};
    }
    if (failures) {
        qsort(failures, *count, sizeof *failures, smallest_first);
    }
    return failures;
}
