#ifndef QC_HARNESS_OS_LOCK_H
#define QC_HARNESS_OS_LOCK_H

#include "util/error.h"

/* Locks a folder that we can write to until the program ends, however it ends. Refuses one that
 * another process holds. */
bool qc_folder_lock(const char *folder, qc_error *error);

#endif
