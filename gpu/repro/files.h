/* Writing into an existing folder. A failure's message names the file and the cause. */
#ifndef QC_GPU_REPRO_FILES_H
#define QC_GPU_REPRO_FILES_H

#include "shaders/modules.h"
#include "util/error.h"

bool qc_files_write(const char *folder, const char *stem, const char *suffix, const void *data,
                    size_t bytes, qc_error *error);

/* NAME.spv, and NAME.comp where the module has its source. */
bool qc_files_write_module(const char *folder, const qc_module *module, qc_error *error);

#endif
