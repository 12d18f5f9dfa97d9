/* The folder that `shrink` writes. */
#ifndef QC_HARNESS_SESSION_REPRODUCER_H
#define QC_HARNESS_SESSION_REPRODUCER_H

#include "harness/session/shrinker.h"

#define QC_REPRODUCER_SOURCE "repro.c"
#define QC_BUG_REPORT "bug-report.txt"

/* Into an empty folder: case.json, what the backend exports, and a program's own files. `export`
 * gets a new record, which is a Pass if there is a reproducer and otherwise says why not. */
bool qc_reproducer_write(const qc_session *session, const qc_target *target,
                         const qc_shrinking *shrinking, const char *folder, qc_record *export,
                         qc_error *error);

#endif
