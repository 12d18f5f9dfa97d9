/* Sorts failures into groups that seem to share a cause. docs/report.md has the method. */
#ifndef QC_REPORTS_TRIAGE_GROUPS_H
#define QC_REPORTS_TRIAGE_GROUPS_H

#include "reports/results/results.h"

/* Of finished results: fills their `groups`, and gives each failing row its group's number. */
void qc_groups_find(qc_results *results);

#endif
