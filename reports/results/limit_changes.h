/* A plug-in's limits against those of an earlier run. Either change replaces cases with others. A
 * narrower limit is a loss; the cases that a wider one replaces are none. */
#ifndef QC_REPORTS_RESULTS_LIMIT_CHANGES_H
#define QC_REPORTS_RESULTS_LIMIT_CHANGES_H

#include "reports/results/results.h"

/* Fills `narrowed` and `widened`, for the kernels that the earlier run has cases of. */
void qc_limit_changes_find(const qc_results *results, const qc_results *old,
                           qc_earlier_run *earlier);

/* Whether the case is of a kernel whose limits have widened. */
bool qc_is_of_widened_kernel(const qc_earlier_run *earlier, const char *name);

/* The cases that ran in the earlier run, and that others have fully taken the place of. */
size_t qc_replaced_cases(const qc_results *results);

#endif
