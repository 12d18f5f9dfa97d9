/* A group of failures, put into data and into words. */
#ifndef QC_REPORTS_RESULTS_EVIDENCE_H
#define QC_REPORTS_RESULTS_EVIDENCE_H

#include "reports/results/rules.h"

typedef struct qc_group {
    qc_crowd failures;
    const qc_crowd *passes; /* all those that it is told from */
    qc_rule rule;
} qc_group;

/* A new object, as groups.h has it, but for what the probes add. */
json_t *qc_group_json(const qc_results *results, const qc_group *group);

/* Names the constructs that the probes point to. The cases know their groups by now. */
void qc_groups_add_constructs(const qc_results *results, json_t *groups);

#endif
