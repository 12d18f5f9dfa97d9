/* What a report has room for, it takes in this order: first whatever fails the gate. */
#ifndef QC_REPORTS_RENDER_GATE_ORDER_H
#define QC_REPORTS_RENDER_GATE_ORDER_H

#include "reports/results/results.h"

typedef struct qc_ranked_group {
    const qc_group *group;
    size_t failing;      /* how many of its cases fail the gate */
    const char *example; /* one of those, if there is any */
} qc_ranked_group;

/* A new array of all groups. Those that fail the gate come first, and each part keeps its order. */
qc_ranked_group *qc_groups_rank(const qc_results *results);

/* Whether a baseline, the flakes or the earlier run keep some failure from failing the gate. */
bool qc_gate_excuses_failures(const qc_results *results);

/* Counts the cases with this change, or with QC_RUN_CHANGE_NONE those that fail the gate. `rows`
 * gets the first `most` of them: failures, then other results, and last the Missing. */
size_t qc_first_rows(const qc_results *results, qc_run_change change, const qc_row **rows,
                     size_t most);

#endif
