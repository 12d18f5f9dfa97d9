/* Writing a file whole or not at all. */
#ifndef QC_UTIL_FILES_H
#define QC_UTIL_FILES_H

#include "util/error.h"

#include <stdio.h>

/* Errors on the stream are found afterwards. For any other, set errno and return false. */
typedef bool qc_file_writer(FILE *file, const void *content);

/* Writes folder/name, or folder/subfolder/name. Makes the folders that it needs. */
bool qc_file_write(const char *folder, const char *subfolder, const char *name,
                   qc_file_writer *writer, const void *content, qc_error *error);

/* Makes the folder and its parents. False, with errno set, if it is not there afterwards. */
bool qc_folder_make(const char *folder);

#endif
