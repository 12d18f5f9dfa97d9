/* A watchdog that stops long-running work makes a correct driver lose its device, and work that it
 * cut short may come back as wrong results with no error at all. */
#ifndef QC_REPORTS_TRIAGE_WATCHDOG_H
#define QC_REPORTS_TRIAGE_WATCHDOG_H

#include "reports/results/results.h"

/* Says so in the evidence of the groups that it could explain. The rows must know their groups. */
void qc_groups_add_watchdog(qc_results *results);

#endif
