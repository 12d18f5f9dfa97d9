/* What `dump` and `shrink` share: one named case, a folder, and a record to tell of. */
#ifndef QC_HARNESS_SESSION_ONE_CASE_H
#define QC_HARNESS_SESSION_ONE_CASE_H

#include "harness/selection/selection.h"
#include "harness/session/session.h"

/* Gives the exit code. */
typedef int qc_case_command(const qc_session *session, const qc_request *request);

/* Calls `command` once the name is read, the devices are found and the folder is claimed. */
int qc_one_case_run(const qc_options *options, qc_case_command *command);

/* As qc_session_try, in a new worker and with the output folder in the task. A driver that died on
 * loading gives Missing. */
json_t *qc_one_case_try(const qc_session *session, const qc_target *target, const char *task,
                        const qc_request *request, qc_error *error);

/* Prints the status, the device and the reason. */
void qc_one_case_print(const qc_target *target, const json_t *record);

/* Writes case.json: the record, its "parameters" as members of their own, and how it was run. */
bool qc_one_case_save(const qc_session *session, const qc_target *target, json_t *record,
                      qc_error *error);

#endif
