/* summary.md, which has to fit a pull request's comment. */
#ifndef QC_REPORTS_RENDER_MARKDOWN_H
#define QC_REPORTS_RENDER_MARKDOWN_H

#include <stdbool.h>
#include <stdio.h>

/* A qc_file_writer, whose content is a qc_report. */
bool qc_write_markdown(FILE *file, const void *content);

#endif
