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
    QC_OUTPUT_LAYERS,
    QC_OUTPUT_KIND_COUNT
} qc_output_kind;

/* A word that serves in a file's name. */
const char *qc_output_kind_name(qc_output_kind kind);

/* Names are relative to the folder. */
typedef struct qc_own_files {
    /* What the last command of the kind wrote, less the files that somebody has changed since. A
     * reproducer is only ever moved, so there the changed ones count too. */
    qc_strings earlier;
    /* All that any command of ours wrote, here or elsewhere, and nobody has changed. */
    qc_strings replaceable;
    bool listed; /* the folder's ledger tells of `earlier` */
} qc_own_files;

qc_own_files qc_ledger_find(const char *folder, qc_output_kind kind);
void qc_own_files_free(qc_own_files *files);

/* Records that these files, which are now in `source`, are those of that kind in the folder. */
bool qc_ledger_write(const char *folder, qc_output_kind kind, const char *source,
                     const qc_strings *names, qc_error *error);

#endif
