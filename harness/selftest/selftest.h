/* Planting faults in the real GPU path, to see that `smoke` catches them.
 *
 * Some drivers open only a few devices a second. So a fault travels with each task, and a worker
 * keeps its device and its pipelines from one fault to the next. */
#ifndef QC_HARNESS_SELFTEST_SELFTEST_H
#define QC_HARNESS_SELFTEST_SELFTEST_H

#include "gpu/faults/faults.h"
#include "harness/selection/selection.h"
#include "harness/session/session.h"

/* What the faults so far have shown of a case. */
typedef struct qc_case_knowledge {
    uint32_t modules;       /* the number of its job's modules in `module_hashes`, or 0 */
    qc_skip_kind skip_kind; /* why no fault can be tried on it, or none */
} qc_case_knowledge;

/* One device, and the cases that faults are tried on. */
typedef struct qc_selftest {
    const qc_session *session;
    const qc_target *target;
    qc_selection cases;
    qc_case_knowledge *known; /* for each case */
    qc_dictionary module_hashes;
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
bool qc_selftest_run(qc_selftest *test, qc_pool *pool, const qc_fault *fault, qc_record_sink *sink,
                     void *user, qc_error *error);

bool qc_record_is_unaltered(const qc_record *record);

/* What is done with one fault. False where it could not be finished. */
typedef bool qc_fault_test(qc_selftest *test, qc_pool *pool, const qc_fault *fault,
                           qc_detection *detection, qc_error *error);

/* Stops at the first case in order that fails with the fault and passes without it. A case that
 * fails either way is dropped from the test. Only a wrong result counts, since a crash may come
 * from a botched planting; but an automatic mutation may well crash or hang. */
qc_fault_test qc_selftest_detect;

/* Runs every case that the fault alters, and groups the failures as a report would. The detail is
 * the first group's title. */
qc_fault_test qc_selftest_diagnose;

typedef struct qc_fault_list {
    const qc_fault **faults;
    size_t count;
} qc_fault_list;

typedef void qc_detection_sink(void *user, const qc_fault *fault, const qc_detection *detection);

/* Tests several faults at a time, one in each worker. The sink gets them in the list's order. */
bool qc_selftest_each(qc_selftest *test, qc_fault_list list, qc_fault_test *method,
                      qc_detection_sink *sink, void *user, qc_error *error);

#endif
