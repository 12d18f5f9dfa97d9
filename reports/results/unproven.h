/* The facet values that a run has cases for, and no passing one. */
#ifndef QC_REPORTS_RESULTS_UNPROVEN_H
#define QC_REPORTS_RESULTS_UNPROVEN_H

#include "reports/results/table.h"

/* Numbers in the table's dictionaries. */
typedef struct qc_unproven_value {
    uint32_t op, column, value;
} qc_unproven_value;

/* A new array, by op and then by column. Each op is looked at alone. One with no passing case at
 * all has one item, for the facet `op`. */
qc_unproven_value *qc_unproven_find(const qc_table *table, size_t *count);

/* Adds a sentence for each op. */
void qc_unproven_describe(const qc_table *table, const qc_unproven_value *values, size_t count,
                          qc_strings *sentences);

#endif
