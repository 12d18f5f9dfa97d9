/* The failures of one device's run, and how far each is explained. */
#ifndef QC_HARNESS_EXPLAIN_FAILURES_H
#define QC_HARNESS_EXPLAIN_FAILURES_H

#include "harness/explain/lab.h"

typedef enum qc_failure_state {
    QC_FAILURE_OPEN,
    QC_FAILURE_UNSTEADY, /* it passed when it was run again */
    QC_FAILURE_DONE      /* a cause has it, or none can be found */
} qc_failure_state;

typedef struct qc_failure {
    const qc_row *row;
    const qc_case_op *op;
    const qc_kernel *kernel;
    uint32_t symptom; /* the lab's number */
    qc_failure_state state;
    float work;
    bool has_stages; /* several */
} qc_failure;

/* It borrows the failures. Start from zeros. */
typedef struct qc_failure_list {
    qc_failure **items;
    size_t count;
} qc_failure_list;

void qc_failure_list_add(qc_failure_list *list, qc_failure *failure);
void qc_failure_list_free(qc_failure_list *list);

/* A new array, the smallest case first. It leaves out those that `fuzz` has reduced, and those that
 * no name gives. */
qc_failure *qc_failures_find(qc_lab *lab, const qc_table *table, size_t *count);

/* The row's case, with drawn values in place of any given ones. False where no name gives it. */
bool qc_row_spec(const qc_lab *lab, const qc_row *row, qc_spec *spec);

/* Whether its values came from a folder. */
bool qc_row_has_given_values(const qc_table *table, const qc_row *row);

#endif
