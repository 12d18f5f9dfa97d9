/* Where an output folder keeps its devices' results. */
#ifndef QC_REPORTS_RESULTS_FOLDER_H
#define QC_REPORTS_RESULTS_FOLDER_H

#include "util/strings.h"

/* Appends the path of results.json in each subfolder that has one, in order of name. False, with
 * errno set, where the folder cannot be read. */
bool qc_folder_list_results(const char *folder, qc_strings *paths);

bool qc_folder_has(const char *folder, const char *name);

/* Whether such a path leads through the subfolder with this name. */
bool qc_results_path_has_folder(const char *path, const char *name);

#endif
