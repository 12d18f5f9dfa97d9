/* case.json, which `dump` and `shrink` write. */
#ifndef QC_HARNESS_SESSION_CASE_JSON_H
#define QC_HARNESS_SESSION_CASE_JSON_H

#include "harness/session/session.h"

#define QC_CASE_FILE "case.json"

/* The record and how it was run, after any parameters that a worker has left in that file. */
bool qc_case_file_write(const char *folder, const qc_session *session, const qc_target *target,
                        const qc_record *record, qc_error *error);

/* A new string: the name of the case in a folder's file. NULL where there is none. */
char *qc_case_file_name(const char *folder, qc_error *error);

#endif
