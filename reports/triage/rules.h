/* Finds the conditions on facets that tell failures from passes.
 *
 * A condition is worth having if stating it, and then listing the failures on each side of it,
 * takes fewer bits than listing the failures alone. That keeps out what holds only by chance, and
 * prefers one form to the eight kernels that have it. */
#ifndef QC_REPORTS_TRIAGE_RULES_H
#define QC_REPORTS_TRIAGE_RULES_H

#include "reports/results/table.h"

#define QC_MAX_CONDITIONS 5
/* A facet with this many values explains nothing, and is left out. */
#define QC_MAX_RULE_VALUES 1024
/* How much longer a rule may grow to take in a few more failures. */
#define QC_RULE_SLACK 2

/* A list of cases. Start from zeros. */
typedef struct qc_row_list {
    const qc_row **rows;
    size_t count;
} qc_row_list;

void qc_row_list_add(qc_row_list *list, const qc_row *row);
void qc_row_list_free(qc_row_list *list);

typedef struct qc_facet_condition {
    uint32_t key; /* an index of qc_row's facets */
    bool negated;
    uint8_t listed[QC_MAX_RULE_VALUES / 8];
} qc_facet_condition;

static inline bool qc_facet_condition_lists(const qc_facet_condition *condition, uint32_t value) {
    return condition->listed[value / 8] >> value % 8 & 1;
}

/* All of its conditions hold. */
typedef struct qc_facet_rule {
    qc_facet_condition conditions[QC_MAX_CONDITIONS];
    size_t count;
} qc_facet_rule;

bool qc_facet_rule_holds(const qc_facet_rule *rule, const qc_row *row);
size_t qc_facet_rule_count(const qc_facet_rule *rule, const qc_row_list *list);

/* A new list of those for which it holds. */
qc_row_list qc_facet_rule_filter(const qc_facet_rule *rule, const qc_row_list *list);

/* How much it takes to read: its values and its negations. */
size_t qc_facet_rule_length(const qc_facet_rule *rule);

/* A rule that holds for every one of the failures, and for few of the passes. */
qc_facet_rule qc_facet_rule_cover(const qc_table *table, const qc_row_list *failures,
                                  const qc_row_list *passes);

/* A rule for where failures are most frequent. It may leave many out. */
qc_facet_rule qc_facet_rule_focus(const qc_table *table, const qc_row_list *failures,
                                  const qc_row_list *passes, size_t most_conditions);

#endif
