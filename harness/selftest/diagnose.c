#include "harness/selftest/selftest.h"
#include "reports/triage/groups.h"

typedef struct survey {
    const qc_selftest *test;
    qc_results *results;
    qc_detection *detection;
    qc_error *error;
    bool refused;
} survey;

static bool collect(void *user, size_t request, qc_record *record) {
    survey *now = user;
    if (qc_record_is_unaltered(record)) {
        /* It is the very job that runs with no fault, and is taken to pass. */
        qc_record_free(record);
        record->status = QC_STATUS_PASS;
    } else if (record->status != QC_STATUS_SKIP) {
        now->detection->cases_run++;
    }
    qc_session_complete(now->test->session, &now->test->cases.requests[request], record);
    now->refused = !qc_results_add(now->results, record, false, now->error);
    return !now->refused;
}

bool qc_selftest_diagnose(qc_selftest *test, qc_pool *pool, const qc_fault *fault,
                          qc_detection *detection, qc_error *error) {
    if (!qc_selftest_detect(test, pool, fault, detection, error)) {
        return false;
    }
    if (detection->finding != QC_FINDING_CAUGHT) {
        return true;
    }
    detection->cases_run = 0;
    qc_strings compiler_ops = qc_case_op_names(true);
    survey now = {test, qc_results_new(&(qc_header){.compiler_ops = compiler_ops.items}), detection,
                  error, false};
    qc_strings_free(&compiler_ops);
    const bool done = qc_selftest_run(test, pool, fault, collect, &now, error) && !now.refused &&
                      qc_results_finish(now.results, 0, error);
    if (done) {
        qc_groups_find(now.results);
        const qc_group *first = now.results->group_count ? now.results->groups : NULL;
        qc_error_set(&detection->detail, "%s", first ? first->title : "no failure");
    }
    qc_results_free(now.results);
    return done;
}
