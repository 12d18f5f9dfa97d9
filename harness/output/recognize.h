/* Telling our files by their content, where there is no ledger: release 1.0.0 kept none, and
 * copying a folder often leaves hidden files behind. */
#ifndef QC_HARNESS_OUTPUT_RECOGNIZE_H
#define QC_HARNESS_OUTPUT_RECOGNIZE_H

#include "util/strings.h"

/* Each adds the names of such files, relative to the folder. */
typedef void qc_recognizer(const char *folder, qc_strings *names);

qc_recognizer qc_recognize_report, qc_recognize_dump, qc_recognize_reproducer, qc_recognize_shaders;

/* All that `dump` may write. Ends with NULL. */
extern const char *const qc_dump_files[];

#endif
