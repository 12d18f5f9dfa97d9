/* Reports for people and for CI systems. */
#ifndef QC_REPORTS_RENDER_RENDER_H
#define QC_REPORTS_RENDER_RENDER_H

#include "reports/render/terminal.h"
#include "reports/results/report.h"

/* Finds each device's failure groups, and writes all of a run's files into the folder: those of
 * qc_report_write, each junit.xml, summary.md and index.html. It removes and prints nothing.
 * `destination` is where the files will be moved to, which the page's commands name. */
bool qc_report_write_all(qc_report *report, const char *folder, const char *destination,
                         qc_error *error);

#endif
