/* The members of results.json that follow from its cases: counts, verdicts, notes, groups and
 * coverage. They are written for others to read, and we work them out anew on loading. */
#ifndef QC_REPORTS_RESULTS_FILES_FINDINGS_JSON_H
#define QC_REPORTS_RESULTS_FILES_FINDINGS_JSON_H

#include "reports/results/results.h"
#include "util/json.h"

void qc_findings_add_json(json_t *object, const qc_results *results);
void qc_findings_remove_json(json_t *object);

#endif
