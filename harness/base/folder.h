/* An output folder that one command holds at a time. */
#ifndef QC_HARNESS_BASE_FOLDER_H
#define QC_HARNESS_BASE_FOLDER_H

#include "harness/base/base.h"

/* Makes the folder and its parents if need be, and locks it until the program ends, however it
 * ends. Refuses a folder that another process holds. */
bool qc_folder_claim(const char *folder, qc_error *error);

bool qc_folder_write_json(const char *folder, const char *name, const json_t *value,
                          qc_error *error);

/* Removes folder/name if it is there. */
void qc_folder_remove(const char *folder, const char *name);

#endif
