/* Finds the conditions on facets that tell failures from passes.
 *
 * A condition is worth having if stating it, and then listing the failures on each side of it,
 * takes fewer bits than listing the failures alone. That keeps out what holds only by chance, and
 * prefers one form to the eight kernels that have it. */
#ifndef QC_REPORTS_RESULTS_RULES_H
#define QC_REPORTS_RESULTS_RULES_H

#include "reports/results/table.h"

#define QC_MAX_CONDITIONS 5
/* A facet with this many values explains nothing, and is left out. */
#define QC_MAX_RULE_VALUES 1024
/* How much longer a rule may grow to take in a few more failures. */
#define QC_RULE_SLACK 2

/* A list of cases. Start from zeros. */
typedef struct qc_crowd {
    const qc_case **cases;
    size_t count;
} qc_crowd;

void qc_crowd_add(qc_crowd *crowd, const qc_case *item);
void qc_crowd_free(qc_crowd *crowd);

typedef struct qc_condition {
    uint32_t key; /* an index of qc_case's facets */
    bool negated;
    uint8_t listed[QC_MAX_RULE_VALUES / 8];
} qc_condition;

static inline bool qc_condition_lists(const qc_condition *condition, uint32_t value) {
    return condition->listed[value / 8] >> value % 8 & 1;
}

/* All of its conditions hold. */
typedef struct qc_rule {
    qc_condition conditions[QC_MAX_CONDITIONS];
    size_t count;
} qc_rule;

bool qc_rule_holds(const qc_rule *rule, const qc_case *item);
size_t qc_rule_count(const qc_rule *rule, const qc_crowd *crowd);

/* How much it takes to read: its values and its negations. */
size_t qc_rule_length(const qc_rule *rule);

/* A rule that holds for every one of the failures, and for few of the passes. */
qc_rule qc_rule_cover(const qc_results *results, const qc_crowd *failures, const qc_crowd *passes);

/* A rule for where the failures lie thickest. It may leave many out. */
qc_rule qc_rule_focus(const qc_results *results, const qc_crowd *failures, const qc_crowd *passes,
                      size_t most_conditions);

#endif
