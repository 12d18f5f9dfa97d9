/* What `compile` learned of the pipelines, for a terminal or a block of fixed width. */
#ifndef QC_REPORTS_RENDER_STATISTICS_TEXT_H
#define QC_REPORTS_RENDER_STATISTICS_TEXT_H

#include "reports/results/results.h"

#include <stdio.h>

/* Prints nothing for results without pipelines. Each line starts with `indent`. */
void qc_print_statistics(FILE *file, const qc_results *results, const char *indent);

#endif
