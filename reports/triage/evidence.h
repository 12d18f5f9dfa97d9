/* Describes one group of failures: what its cases have in common, as data and in sentences. */
#ifndef QC_REPORTS_TRIAGE_EVIDENCE_H
#define QC_REPORTS_TRIAGE_EVIDENCE_H

#include "reports/results/cause.h"
#include "reports/results/group.h"
#include "reports/triage/rules.h"

/* A group while it is being formed. */
typedef struct qc_failure_set {
    qc_row_list failures;
    const qc_row_list *passes; /* all those that it is told from */
    qc_facet_rule rule;
    const qc_cause *cause; /* where `explain` formed it; it then has no rule on facets */
    const char *op; /* that went wrong, where it is one and other groups have others; else NULL */
    bool reduced;   /* `fuzz` formed it, by reducing its failures */
    bool of_programs;
    bool mixed_messages; /* there were too many to give each a group */
} qc_failure_set;

/* A new group, but for what the probes add (constructs.h). */
qc_group qc_group_describe(const qc_table *table, const qc_failure_set *set);

#endif
