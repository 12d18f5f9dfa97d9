/* What a plug-in's limits do to the cases of `standard`. */
#ifndef QC_HARNESS_SESSION_EXCLUSIONS_H
#define QC_HARNESS_SESSION_EXCLUSIONS_H

#include "cases/cases.h"
#include "reports/results/backend_limits.h"

/* New limits, with an entry for each op and kernel that has one or is touched by one. They are
 * counted on the cases as drawn, so that two backends' counts are of the same cases. */
qc_backend_limits *qc_exclusions_find(const qc_catalogue *catalogue, uint32_t version);

#endif
