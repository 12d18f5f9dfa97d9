/* Planting faults in the real GPU path, to see that `smoke` catches them. */
#ifndef QC_HARNESS_SELFTEST_SELFTEST_H
#define QC_HARNESS_SELFTEST_SELFTEST_H

#include "gpu/faults/faults.h"
#include "harness/selection/selection.h"
#include "harness/session/session.h"

/* One device, and the cases that faults are tried on. */
typedef struct qc_selftest {
    const qc_session *session;
    const qc_target *target;
    qc_selection cases;
    qc_pool *clean; /* with no fault */
} qc_selftest;

typedef enum qc_finding {
    QC_FINDING_CAUGHT,
    QC_FINDING_MISSED,
    QC_FINDING_CANNOT_SHOW,
    QC_FINDING_COUNT
} qc_finding;

typedef struct qc_detection {
    qc_finding finding;
    size_t cases_run; /* those that the fault altered */
    qc_error detail;  /* the case that caught it, or why none could */
} qc_detection;

void qc_selftest_begin(qc_selftest *test, const qc_session *session, const qc_target *target);
void qc_selftest_end(qc_selftest *test);

typedef bool qc_record_sink(void *user, size_t request, qc_record *record);

/* Runs the cases under a fault, until the sink returns false. Those that it does not alter are
 * skipped as declined. */
bool qc_selftest_run(const qc_selftest *test, const qc_fault *fault, qc_record_sink *sink,
                     void *user, qc_error *error);

bool qc_record_is_unaltered(const qc_record *record);

/* Stops at the first case that fails with the fault and passes without it. A case that fails either
 * way is dropped from the test. Only a wrong result counts, since a crash may come from a botched
 * planting; but an automatic mutation may well crash or hang. */
bool qc_selftest_detect(qc_selftest *test, const qc_fault *fault, qc_detection *detection,
                        qc_error *error);

/* Runs every case that the fault alters, and groups the failures as a report would. The detail is
 * the first group's title. */
bool qc_selftest_diagnose(qc_selftest *test, const qc_fault *fault, qc_detection *detection,
                          qc_error *error);

#endif
