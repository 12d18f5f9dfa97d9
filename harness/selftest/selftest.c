#include "harness/selftest/selftest.h"

#include "util/memory.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

#define SLOW_SECONDS 0.02
#define EARLY_CASES 16

/* The cheapest catch comes first: probes compile fastest, one case of a kernel shows most faults in
 * it, its next few meet most of its schemes, and large cases run longest. */
typedef enum priority {
    PRIORITY_PROBES,
    PRIORITY_FIRSTS,
    PRIORITY_EARLY,
    PRIORITY_QUICK,
    PRIORITY_SLOW,
    PRIORITY_COUNT
} priority;

typedef struct ordering {
    qc_selection *cases;
    priority now;
    const qc_kernel *previous;
    size_t position; /* among the cases of that kernel */
} ordering;

static priority priority_of(const qc_spec *spec, size_t position) {
    if (qc_spec_tests_compiler(spec)) {
        return PRIORITY_PROBES;
    }
    if (qc_spec_cost(spec).seconds > SLOW_SECONDS) {
        return PRIORITY_SLOW;
    }
    if (position == 0) {
        return PRIORITY_FIRSTS;
    }
    return position < EARLY_CASES ? PRIORITY_EARLY : PRIORITY_QUICK;
}

static void add_if_due(void *user, const qc_spec *spec) {
    ordering *order = user;
    order->position = spec->kernel == order->previous ? order->position + 1 : 0;
    if (priority_of(spec, order->position) == order->now) {
        qc_selection_add(order->cases, spec);
    }
    order->previous = spec->kernel;
}

void qc_selftest_begin(qc_selftest *test, const qc_session *session, const qc_target *target) {
    *test = (qc_selftest){
        .session = session, .target = target, .clean = qc_session_pool(session, target, 1, NULL)};
    for (ordering order = {.cases = &test->cases}; order.now < PRIORITY_COUNT; order.now++) {
        qc_suite_generate(session->catalogue, QC_SUITE_SMOKE, QC_SUITE_VERSION, add_if_due, &order);
    }
}

void qc_selftest_end(qc_selftest *test) {
    qc_pool_free(test->clean);
    qc_selection_free(&test->cases);
}

bool qc_selftest_run(const qc_selftest *test, const qc_fault *fault, qc_record_sink *sink,
                     void *user, qc_error *error) {
    char *option = qc_format("fault=%s", fault->name);
    qc_pool *pool = qc_session_pool(test->session, test->target, qc_session_jobs(test->session),
                                    (const char *[]){option, "unaltered=skip", NULL});
    qc_batch batch = qc_session_batch(test->session, QC_ACTION_RUN);
    batch.requests = test->cases.requests;
    batch.count = test->cases.count;
    batch.in_order = true;
    batch.user = user;
    batch.finished = sink;
    const qc_ending ending = qc_runner_run(pool, &batch, error);
    qc_pool_free(pool);
    free(option);
    return ending == QC_ENDING_COMPLETE || ending == QC_ENDING_STOPPED;
}

bool qc_record_is_unaltered(const qc_record *record) {
    return record->skip_kind == QC_SKIP_KIND_DECLINED;
}

typedef struct first_failure {
    const qc_fault *fault;
    qc_detection *detection;
    size_t request;
    qc_status status;
} first_failure;

static bool stop_at_failure(void *user, size_t request, qc_record *record) {
    first_failure *first = user;
    const bool counts = first->fault->sort == QC_FAULT_MUTATION ? qc_status_failed(record->status)
                                                                : record->mismatch != NULL;
    first->status = record->status;
    first->detection->cases_run += record->status != QC_STATUS_SKIP;
    first->request = counts ? request : QC_NO_REQUEST;
    return !counts;
}

static void drop_case(qc_selftest *test, size_t request) {
    bool *kept = qc_allocate(test->cases.count, sizeof *kept);
    for (size_t index = 0; index < test->cases.count; index++) {
        kept[index] = index != request;
    }
    qc_note("%s fails even with no fault planted, so it cannot show one",
            test->cases.requests[request].name);
    qc_selection_keep(&test->cases, kept);
    free(kept);
}

static bool can_show(const qc_identity *identity, const qc_fault *fault, qc_error *why) {
    for (qc_feature feature = 0; feature < QC_FEATURE_COUNT; feature++) {
        if (fault->features & QC_FEATURE_BIT(feature) &&
            !qc_strings_has(&identity->features, qc_feature_name(feature))) {
            return qc_error_set(why, "the device or this build lacks %s", qc_feature_name(feature));
        }
    }
    const char *type = identity->type;
    return !fault->needs_overlap || !type || strcmp(type, "cpu") != 0 ||
           qc_error_set(why, "a software driver runs dispatches one after another");
}

bool qc_selftest_detect(qc_selftest *test, const qc_fault *fault, qc_detection *detection,
                        qc_error *error) {
    *detection = (qc_detection){.finding = QC_FINDING_CANNOT_SHOW};
    if (!can_show(&test->target->identity, fault, &detection->detail)) {
        return true;
    }
    for (;;) {
        *detection = (qc_detection){.finding = QC_FINDING_MISSED};
        first_failure first = {.fault = fault, .detection = detection, .request = QC_NO_REQUEST};
        if (!qc_selftest_run(test, fault, stop_at_failure, &first, error)) {
            return false;
        }
        if (first.request == QC_NO_REQUEST) {
            qc_error_set(&detection->detail, "%s", fault->description);
            return true;
        }
        const qc_request *request = &test->cases.requests[first.request];
        const qc_batch batch = qc_session_batch(test->session, QC_ACTION_RUN);
        qc_record unplanted;
        if (!qc_session_try(test->session, test->clean, batch, request, &unplanted, error)) {
            return false;
        }
        const bool passes = unplanted.status == QC_STATUS_PASS;
        qc_record_free(&unplanted);
        if (passes) {
            detection->finding = QC_FINDING_CAUGHT;
            qc_error_set(&detection->detail, "%s,%s", request->name, qc_status_name(first.status));
            return true;
        }
        drop_case(test, first.request);
    }
}
