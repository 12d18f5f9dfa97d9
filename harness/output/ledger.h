/* Which files of an output folder are ours to replace. */
#ifndef QC_HARNESS_OUTPUT_LEDGER_H
#define QC_HARNESS_OUTPUT_LEDGER_H

#include "util/error.h"
#include "util/strings.h"

typedef enum qc_output_kind {
    QC_OUTPUT_REPORT,
    QC_OUTPUT_DUMP,
    QC_OUTPUT_REPRODUCER,
    QC_OUTPUT_SHADERS,
    QC_OUTPUT_KIND_COUNT
} qc_output_kind;

/* A word that serves in a file's name. */
const char *qc_output_kind_name(qc_output_kind kind);

/* Adds the names, relative to the folder, of the files that a command of that kind wrote there and
 * nobody has changed since. With `changed_too`, also those that somebody has. */
void qc_ledger_find(const char *folder, qc_output_kind kind, bool changed_too, qc_strings *names);

/* Records that the files now in `staging` are about to be those of that kind in the folder. */
bool qc_ledger_write(const char *folder, qc_output_kind kind, const char *staging, qc_error *error);

#endif
