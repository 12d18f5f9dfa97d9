/* Reading faults back: from --known, and from the folders that `fuzz` and `shrink` write. */
#ifndef QC_HARNESS_FUZZ_KNOWN_H
#define QC_HARNESS_FUZZ_KNOWN_H

#include "harness/fuzz/faults.h"
#include "harness/selection/selection.h"
#include "harness/session/session.h"

/* Where an output folder has one folder for each fault. */
#define QC_FAULTS_FOLDER "faults"

/* Adds the faults that a path lists. It is a fault's folder, a folder of those or of programs, an
 * output folder of `fuzz`, a program in its text form, or a list of cases' names. Each is
 * run once on the device, to learn whether and how it fails there. */
bool qc_known_read(const char *path, const qc_session *session, const qc_target *target,
                   qc_fault_table *table, qc_error *error);

/* Adds the folder's case. */
bool qc_fault_folder_read(const char *folder, const qc_catalogue *catalogue, qc_selection *cases,
                          qc_error *error);

bool qc_request_signature(const qc_request *reduced, const qc_catalogue *catalogue,
                          qc_fault_signature *signature, qc_error *error);

#endif
