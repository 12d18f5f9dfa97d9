/* What `dump` and `shrink` share: one named case, an output folder, and a record to tell of. */
#ifndef QC_HARNESS_SESSION_ONE_CASE_H
#define QC_HARNESS_SESSION_ONE_CASE_H

#include "harness/output/output.h"
#include "harness/session/session.h"

/* Gives the exit code. */
typedef int qc_case_command(const qc_session *session, const qc_request *request,
                            qc_output *output);

/* Calls `command` once the name is read, the devices are found and the folder is open. */
int qc_one_case_run(const qc_options *options, qc_output_kind kind, qc_case_command *command);

/* As qc_session_try, in a new worker that may write to `folder`. A driver that died on loading
 * gives Missing. */
bool qc_one_case_try(const qc_session *session, const qc_target *target, qc_action action,
                     const qc_request *request, const char *folder, qc_record *record,
                     qc_error *error);

/* Prints the status, the device and the reason. */
void qc_one_case_print(const qc_target *target, const qc_record *record);

#endif
