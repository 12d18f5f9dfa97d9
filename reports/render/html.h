/* index.html: the files of page/, with the run's data between them. */
#ifndef QC_REPORTS_RENDER_HTML_H
#define QC_REPORTS_RENDER_HTML_H

#include "reports/results/report.h"

#include <stdbool.h>
#include <stdio.h>

typedef struct qc_page {
    const qc_report *report;
    const char *folder; /* that holds the page, as the user named it */
} qc_page;

/* A qc_file_writer, whose content is a qc_page. */
bool qc_write_html(FILE *file, const void *content);

#endif
