/* A probe that fails while its plain twin passes points to one shader construct. */
#ifndef QC_REPORTS_TRIAGE_CONSTRUCTS_H
#define QC_REPORTS_TRIAGE_CONSTRUCTS_H

#include "reports/results/results.h"

/* Names those constructs in the groups that they explain. The rows must know their groups. */
void qc_groups_add_constructs(qc_results *results);

#endif
