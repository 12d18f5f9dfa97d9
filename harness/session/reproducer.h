/* The folder that `shrink` writes. */
#ifndef QC_HARNESS_SESSION_REPRODUCER_H
#define QC_HARNESS_SESSION_REPRODUCER_H

#include "harness/session/reproducer_run.h"
#include "harness/session/shrinker.h"

#define QC_BUG_REPORT "bug-report.txt"
#define QC_AMBER_SCRIPT "repro.amber"
#define QC_REDUCE_SCRIPT "reduce.sh"

/* Into an empty folder: case.json, what the backend exports, and a program's own files. `export`
 * gets a new record, which is a Pass if there is a reproducer and otherwise says why not. */
bool qc_reproducer_write(const qc_session *session, const qc_target *target,
                         const qc_shrinking *shrinking, const char *folder, qc_record *export,
                         qc_error *error);

/* Builds and runs what was written there, which blocks: see qc_reproducer_try. The bug report gains
 * the outcome, and the folder loses its reduce.sh if the compiler is not what crashes. `outcome`
 * gets a new sentence, or NULL for a plug-in's reproducer, which is not run. */
bool qc_reproducer_check(const qc_session *session, const qc_target *target,
                         const qc_record *failure, const char *folder, char **outcome,
                         qc_error *error);

#endif
