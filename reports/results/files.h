/* The files of an output folder. */
#ifndef QC_REPORTS_RESULTS_FILES_H
#define QC_REPORTS_RESULTS_FILES_H

#include "reports/results/text.h"

/* Errors on the stream are found afterwards. For any other, set errno and return false. */
typedef bool qc_file_writer(FILE *file, const void *content);

/* Writes folder/name, or folder/slug/name, whole or not at all. Makes the folders that it needs. */
bool qc_file_write(const char *folder, const char *slug, const char *name, qc_file_writer *writer,
                   const void *content, qc_error *error);

typedef struct qc_paths {
    char **paths;
    size_t count;
} qc_paths;

/* The folder's own results.json if it has one, or else those of its subfolders, in order. */
bool qc_find_results(const char *folder, qc_paths *found, qc_error *error);
void qc_paths_free(qc_paths *paths);

#endif
