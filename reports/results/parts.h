/* A run's two parts. A vendor must be able to tell a wrong kernel from a compiler fault that only a
 * probe or a generated program meets. */
#ifndef QC_REPORTS_RESULTS_PARTS_H
#define QC_REPORTS_RESULTS_PARTS_H

#include "reports/results/results.h"

/* Fills in `kernels` and `compiler_tests`. */
void qc_parts_count(qc_results *results);

/* A new string: a sentence on each part, each after a blank. Empty where no compiler test ran. */
char *qc_parts_describe(const qc_results *results);

#endif
