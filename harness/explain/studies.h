/* The studies of one device, and the failures of the run that each hypothesis accounts for. */
#ifndef QC_HARNESS_EXPLAIN_STUDIES_H
#define QC_HARNESS_EXPLAIN_STUDIES_H

#include "harness/explain/rules.h"
#include "reports/results/cause.h"

/* Start from zeros. */
typedef struct qc_studies {
    qc_study **items;
    size_t count;
} qc_studies;

/* The study of that failure's op, which is made if there is none. */
qc_study *qc_studies_for(qc_studies *studies, qc_lab *lab, const qc_table *table,
                         const qc_failure *failure);

/* Gives the failure to a hypothesis that accounts for it, if there is one. That may be one of
 * another op, if the first wrong stage is of that op. */
void qc_studies_assign(qc_studies *studies, const qc_table *table, qc_failure *failure);

/* Adds a cause for each hypothesis that has failures. Those of different ops become one only if
 * they name the same construct, or the same message under the same conditions. */
void qc_studies_conclude(const qc_studies *studies, const qc_table *table, qc_causes *causes);

void qc_studies_free(qc_studies *studies);

#endif
