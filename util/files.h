/* Files and folders. */
#ifndef QC_UTIL_FILES_H
#define QC_UTIL_FILES_H

#include "util/error.h"
#include "util/strings.h"

#include <stdint.h>
#include <stdio.h>

/* Errors on the stream are found afterwards. For any other, set errno and return false. */
typedef bool qc_file_writer(FILE *file, const void *content);

/* The writer for a string. */
bool qc_write_text(FILE *file, const void *text);

/* Writes folder/name, or folder/subfolder/name, whole or not at all. Makes the folders that it
 * needs. */
bool qc_file_write(const char *folder, const char *subfolder, const char *name,
                   qc_file_writer *writer, const void *content, qc_error *error);

/* Makes the folder and its parents. False, with errno set, if it is not there afterwards. */
bool qc_folder_make(const char *folder);

/* Renames from/name to to/name. Makes the folders that it needs, and removes those of `name` that
 * it leaves empty. */
bool qc_file_move(const char *from, const char *to, const char *name, qc_error *error);

/* Anything at folder/name, a broken link too. */
bool qc_file_exists(const char *folder, const char *name);

/* Of its content. It is stored, so it must never change. False where it cannot be read. */
bool qc_file_hash(const char *path, uint64_t *hash);

/* Adds the path of each file in the folder and below it, relative to the folder, in order. */
void qc_folder_list(const char *folder, qc_strings *names);

/* Renames the folder `from` to the first free `parent`/earlier-N. Gives that new path, or NULL. */
char *qc_folder_set_aside(const char *from, const char *parent, qc_error *error);

/* With all that is in it. It follows no link. */
void qc_folder_remove(const char *folder);

#endif
