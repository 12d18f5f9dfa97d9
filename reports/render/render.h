/* Reports for people and for CI systems. */
#ifndef QC_REPORTS_RENDER_RENDER_H
#define QC_REPORTS_RENDER_RENDER_H

#include "reports/results/report.h"

/* Replaces an earlier run's files in the folder with all of this one's: those of qc_report_write,
 * each junit.xml, summary.md and index.html. Then, unless `terminal` is NULL, prints the summary
 * there, with the path of index.html last. */
bool qc_report_publish(const qc_report *report, const char *folder, FILE *terminal,
                       qc_error *error);

/* After qc_report_compare: lists every change. Gives diff's exit code, which is 1 on a regression,
 * a loss or a slowdown. */
int qc_render_diff(const qc_report *report, FILE *terminal);

#endif
