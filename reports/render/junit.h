/* junit.xml. A case is a failure or an error there just where it fails the gate. */
#ifndef QC_REPORTS_RENDER_JUNIT_H
#define QC_REPORTS_RENDER_JUNIT_H

#include <stdbool.h>
#include <stdio.h>

/* A qc_file_writer, whose content is a qc_results. */
bool qc_write_junit(FILE *file, const void *content);

#endif
