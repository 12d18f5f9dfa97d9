/* What `fuzz` has found on one device: its results, its faults and their folders. */
#ifndef QC_HARNESS_FUZZ_FINDINGS_H
#define QC_HARNESS_FUZZ_FINDINGS_H

#include "harness/fuzz/faults.h"
#include "harness/session/device_run.h"
#include "harness/session/shrinker.h"

/* Start with the device, the known faults, and zeros. */
typedef struct qc_findings {
    qc_device_run *device;
    qc_fault_table table;
    qc_dictionary recorded; /* the names in the results */
    qc_name_set names;
    size_t cases, failures;
    size_t left_out;    /* of the results, for their number */
    size_t unexplained; /* failures that were not reduced, and can be none of the faults */
    /* The cases of an earlier journal. One that is unfinished has no result there: it was running,
     * or awaited its reduction. */
    qc_dictionary journalled;
    bool *unfinished;
} qc_findings;

/* A case that did not fail. It goes to the journal and the results. */
bool qc_findings_add(qc_findings *findings, const qc_request *request, qc_record *record,
                     qc_error *error);

/* A failure, and what it was reduced to. A new fault gets its folder at once. */
bool qc_findings_add_reduced(qc_findings *findings, const qc_request *request, qc_record *record,
                             const qc_shrinking *reduced, qc_error *error);

/* A failure that there was no time to reduce. It stays out of the journal, so that --resume takes
 * it up. It fails the gate unless it has all that a known fault needs. */
bool qc_findings_add_unreduced(qc_findings *findings, const qc_request *request, qc_record *record,
                               qc_error *error);

/* A line of an earlier journal. */
bool qc_findings_replay(qc_findings *findings, const char *name, qc_record *record,
                        qc_error *error);

/* Gives the results their selection, and a note for each fault. */
void qc_findings_finish(qc_findings *findings);

void qc_findings_free(qc_findings *findings);

#endif
