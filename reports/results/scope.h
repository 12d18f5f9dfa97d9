/* What a passing verdict rests on: the ops and optional features that its passing cases used. */
#ifndef QC_REPORTS_RESULTS_SCOPE_H
#define QC_REPORTS_RESULTS_SCOPE_H

#include "reports/results/coverage.h"
#include "reports/results/header.h"

/* It owns all that it points to. Names are sorted. */
typedef struct qc_scope {
    qc_strings ops, ops_not_covered;
    /* Of the optional features that the device has. Both are empty where the backend does not say
     * which of them a case uses. */
    qc_strings features, features_not_covered;
    qc_strings lacking;   /* the reasons of the cases that were skipped for a feature */
    qc_strings sentences; /* all of that in words */
} qc_scope;

/* A new list: the ops that have cases in the must-pass list, of which none passed. */
qc_strings qc_ops_without_pass(const qc_table *table);

/* `subject` begins the sentences: "The gate". */
qc_scope qc_scope_find(const qc_header *header, const qc_table *table, bool must_pass_only,
                       const char *subject);
void qc_scope_free(qc_scope *scope);

#endif
