/* What `run`, `report` and `diff` print when they are done. */
#ifndef QC_REPORTS_RENDER_TERMINAL_H
#define QC_REPORTS_RENDER_TERMINAL_H

#include "reports/results/report.h"

#include <stdio.h>

/* After qc_report_write_all: each device's verdicts and failure groups, the next step, and last the
 * path of the folder's index.html. */
void qc_report_print(const qc_report *report, const char *folder, FILE *terminal);

/* After qc_report_compare: lists every change. Gives diff's exit code, which is the gate's. */
int qc_render_diff(const qc_report *report, FILE *terminal);

#endif
