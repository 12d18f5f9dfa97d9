/* The cases under one fault. Most faults alter few modules, so no worker is asked about a case
 * whose modules the fault has already left alone in another. */
#include "harness/selftest/selftest.h"
#include "util/memory.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct fault_run {
    qc_selftest *test;
    const qc_fault *fault;
    bool *unaltered; /* by qc_case_knowledge's number of the modules */
    qc_record_sink *sink;
    void *user;
} fault_run;

bool qc_record_is_unaltered(const qc_record *record) {
    return record->skip_kind == QC_SKIP_KIND_DECLINED;
}

static void learn(void *user, size_t request, const qc_reply *reply) {
    fault_run *run = user;
    qc_case_knowledge *known = &run->test->known[request];
    if (reply->modules_hash) {
        char hash[17];
        (void)snprintf(hash, sizeof hash, "%016" PRIx64, reply->modules_hash);
        known->modules = qc_dictionary_add(&run->test->module_hashes, hash);
        run->unaltered[known->modules] =
            qc_record_is_unaltered(&reply->record) && qc_fault_depends_on_modules(run->fault);
    } else if (reply->record.status == QC_STATUS_SKIP) {
        known->skip_kind = reply->record.skip_kind;
    }
}

static bool is_known(void *user, size_t request, qc_record *record) {
    const fault_run *run = user;
    const qc_case_knowledge *known = &run->test->known[request];
    *record = qc_record_make(QC_STATUS_SKIP, NULL);
    record->skip_kind = known->skip_kind ? known->skip_kind : QC_SKIP_KIND_DECLINED;
    return known->skip_kind || run->unaltered[known->modules];
}

static bool finished(void *user, size_t request, qc_record *record) {
    const fault_run *run = user;
    return run->sink(run->user, request, record);
}

bool qc_selftest_run(qc_selftest *test, qc_pool *pool, const qc_fault *fault, qc_record_sink *sink,
                     void *user, qc_error *error) {
    /* Each case has one number, and they start at 1. */
    fault_run run = {test, fault, qc_allocate(test->cases.count + 1, sizeof(bool)), sink, user};
    qc_batch batch = qc_session_batch(test->session, QC_ACTION_RUN);
    batch.task.fault = fault->name;
    batch.requests = test->cases.requests;
    batch.count = test->cases.count;
    batch.in_order = true;
    batch.user = &run;
    batch.finished = finished;
    batch.is_known = is_known;
    batch.replied = learn;
    const qc_ending ending = qc_runner_run(pool, &batch, error);
    free(run.unaltered);
    if (fault->sort == QC_FAULT_MUTATION) {
        /* It may write anywhere, and a crash that it left for the next would count as a catch. */
        qc_pool_reset(pool);
    }
    return ending == QC_ENDING_COMPLETE || ending == QC_ENDING_STOPPED;
}
