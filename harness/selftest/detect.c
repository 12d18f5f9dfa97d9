#include "harness/selftest/selftest.h"
#include "util/memory.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct case_outcome {
    bool finished, counts;
    qc_status status;
} case_outcome;

/* Several workers finish out of order, and must find what one would. */
typedef struct first_failure {
    const qc_fault *fault;
    case_outcome *outcomes; /* for each case, and one more that never finishes */
    size_t request;         /* all before it are finished, and do not count */
    size_t cases_run;
    qc_error trouble; /* the latest reason why a case could not run, or empty */
} first_failure;

static bool stop_at_failure(void *user, size_t request, qc_record *record) {
    first_failure *first = user;
    const bool counts = first->fault->sort == QC_FAULT_MUTATION ? qc_status_failed(record->status)
                                                                : record->mismatch != NULL;
    first->outcomes[request] = (case_outcome){true, counts, record->status};
    if (record->status == QC_STATUS_MISSING) {
        qc_error_set(&first->trouble, "not every case could run: %s", qc_record_reason(record));
    }
    for (; first->outcomes[first->request].finished; first->request++) {
        const qc_status status = first->outcomes[first->request].status;
        first->cases_run += status != QC_STATUS_SKIP && status != QC_STATUS_MISSING;
        if (first->outcomes[first->request].counts) {
            return false;
        }
    }
    return true;
}

static bool try_unplanted(const qc_selftest *test, qc_pool *pool, size_t request, bool *passes,
                          qc_error *error) {
    qc_record record;
    if (!qc_session_try(test->session, pool, qc_session_batch(test->session, QC_ACTION_RUN),
                        &test->cases.requests[request], &record, error)) {
        return false;
    }
    *passes = record.status == QC_STATUS_PASS;
    qc_record_free(&record);
    return true;
}

/* A fault may have damaged the worker, so only a new one can show that the case fails by itself. */
static bool check_unplanted(qc_selftest *test, qc_pool *pool, size_t request, bool *passes,
                            qc_error *error) {
    if (!try_unplanted(test, pool, request, passes, error)) {
        return false;
    }
    if (!*passes) {
        qc_pool_reset(pool);
        return try_unplanted(test, pool, request, passes, error);
    }
    return true;
}

static void drop_case(qc_selftest *test, size_t request) {
    if (!test->known[request].skip_kind) {
        test->known[request].skip_kind = QC_SKIP_KIND_LISTED;
        qc_note("%s fails even with no fault planted, so it cannot show one",
                test->cases.requests[request].name);
    }
}

static bool can_show(const qc_identity *identity, const qc_fault *fault, qc_error *why) {
    for (qc_feature feature = 0; feature < QC_FEATURE_COUNT; feature++) {
        if (fault->features & QC_FEATURE_BIT(feature) &&
            !qc_strings_has(&identity->features, qc_feature_name(feature))) {
            return qc_error_set(why, "the device or this build lacks %s", qc_feature_name(feature));
        }
    }
    if (fault->is_unbuilt) {
        return qc_error_set(why, "its shader is not built: that needs a newer glslang and headers");
    }
    const char *type = identity->type;
    return !fault->needs_overlap || !type || strcmp(type, "cpu") != 0 ||
           qc_error_set(why, "a software driver runs dispatches one after another");
}

bool qc_selftest_detect(qc_selftest *test, qc_pool *pool, const qc_fault *fault,
                        qc_detection *detection, qc_error *error) {
    *detection = (qc_detection){.finding = QC_FINDING_CANNOT_SHOW};
    if (!can_show(&test->target->identity, fault, &detection->detail)) {
        return true;
    }
    for (;;) {
        first_failure first = {
            .fault = fault, .outcomes = qc_allocate(test->cases.count + 1, sizeof(case_outcome))};
        const bool ran = qc_selftest_run(test, pool, fault, stop_at_failure, &first, error);
        const case_outcome last = first.outcomes[first.request];
        free(first.outcomes);
        bool passes = false;
        if (!ran || (last.counts && !check_unplanted(test, pool, first.request, &passes, error))) {
            return false;
        }
        *detection = (qc_detection){.finding = QC_FINDING_MISSED, .cases_run = first.cases_run};
        if (!last.counts) {
            qc_error_set(&detection->detail, "%s",
                         first.trouble.text[0] ? first.trouble.text : fault->description);
            return true;
        }
        if (passes) {
            detection->finding = QC_FINDING_CAUGHT;
            qc_error_set(&detection->detail, "%s,%s", test->cases.requests[first.request].name,
                         qc_status_name(last.status));
            return true;
        }
        drop_case(test, first.request);
    }
}
