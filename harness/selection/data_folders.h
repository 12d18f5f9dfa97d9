/* The folders of --data, and their cases. */
#ifndef QC_HARNESS_SELECTION_DATA_FOLDERS_H
#define QC_HARNESS_SELECTION_DATA_FOLDERS_H

#include "harness/selection/selection.h"

/* Start from zeros. */
typedef struct qc_data_folders {
    qc_strings paths;
    /* Names of cases on given values that the command line has, and that no folder has served. */
    qc_spec *wanted;
    size_t wanted_count;
} qc_data_folders;

/* Adds the spec to the selection, or keeps it for later if it needs a folder's values. */
void qc_data_folders_take(qc_data_folders *folders, const qc_spec *spec, qc_selection *selection);

/* Reads the folders of --data. Where names were kept, they only give those their values. Otherwise
 * each adds its problem on every kernel that takes it. */
bool qc_data_folders_select(qc_data_folders *folders, const qc_options *options,
                            const qc_catalogue *catalogue, qc_selection *selection,
                            qc_error *error);

void qc_data_folders_free(qc_data_folders *folders);

#endif
