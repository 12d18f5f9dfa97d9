/* The files of an output folder. */
#ifndef QC_REPORTS_RESULTS_FILES_H
#define QC_REPORTS_RESULTS_FILES_H

#include "util/files.h"

typedef struct qc_paths {
    char **paths;
    size_t count;
} qc_paths;

/* The folder's own results.json if it has one, or else those of its subfolders, in order. */
bool qc_find_results(const char *folder, qc_paths *found, qc_error *error);
void qc_paths_free(qc_paths *paths);

#endif
