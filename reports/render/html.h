/* index.html: the files of page/, with the run's data between them. */
#ifndef QC_REPORTS_RENDER_HTML_H
#define QC_REPORTS_RENDER_HTML_H

#include <stdbool.h>
#include <stdio.h>

/* A qc_file_writer, whose content is a qc_report. */
bool qc_write_html(FILE *file, const void *content);

#endif
