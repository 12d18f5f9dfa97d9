/* A rule's conditions as JSON, and in words. */
#ifndef QC_REPORTS_RESULTS_CONDITIONS_H
#define QC_REPORTS_RESULTS_CONDITIONS_H

#include "reports/results/rules.h"

/* A new array of {key, values, negated, text}. The value "" stands for a facet that is absent. */
json_t *qc_conditions_json(const qc_results *results, const qc_rule *rule);

/* A new string: "form is accsat and bias is yes". */
char *qc_conditions_text(const json_t *conditions);

#endif
