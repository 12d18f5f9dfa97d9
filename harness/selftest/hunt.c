#include "harness/selftest/selftest.h"

#include <stdlib.h>
#include <string.h>

#define SLOW_SECONDS 0.02

/* The cheapest catch comes first: probes compile fastest, one case of a kernel shows most faults in
 * it, and large cases run longest. */
typedef enum turn { TURN_PROBES, TURN_FIRSTS, TURN_QUICK, TURN_SLOW, TURN_COUNT } turn;

typedef struct queue {
    qc_selection *cases;
    turn now;
    const qc_kernel *previous;
} queue;

static turn turn_of(const qc_spec *spec, const qc_kernel *previous) {
    if (qc_spec_tests_compiler(spec)) {
        return TURN_PROBES;
    }
    if (qc_spec_cost(spec).seconds > SLOW_SECONDS) {
        return TURN_SLOW;
    }
    return spec->kernel == previous ? TURN_QUICK : TURN_FIRSTS;
}

static void take_in_turn(void *user, const qc_spec *spec) {
    queue *waiting = user;
    if (turn_of(spec, waiting->previous) == waiting->now) {
        qc_selection_add(waiting->cases, spec);
    }
    waiting->previous = spec->kernel;
}

void qc_selftest_begin(qc_selftest *test, const qc_session *session, const qc_target *target) {
    *test = (qc_selftest){
        .session = session, .target = target, .clean = qc_session_runner(session, target, 1, NULL)};
    for (queue waiting = {.cases = &test->cases}; waiting.now < TURN_COUNT; waiting.now++) {
        qc_suite_generate(session->catalogue, QC_SUITE_SMOKE, QC_SUITE_VERSION, take_in_turn,
                          &waiting);
    }
}

void qc_selftest_end(qc_selftest *test) {
    qc_runner_free(test->clean);
    qc_selection_free(&test->cases);
}

bool qc_selftest_run(const qc_selftest *test, const qc_fault *fault, qc_record_sink *sink,
                     void *user, qc_error *error) {
    char *option = qc_format("fault=%s", fault->name);
    qc_runner *runner =
        qc_session_runner(test->session, test->target, qc_session_jobs(test->session),
                          (const char *[]){option, "unaltered=skip", NULL});
    qc_batch batch = qc_session_batch(test->session, "run");
    batch.requests = test->cases.requests;
    batch.count = test->cases.count;
    batch.in_order = true;
    batch.user = user;
    batch.finished = sink;
    const qc_ending ending = qc_runner_run(runner, &batch, error);
    json_decref(batch.task);
    qc_runner_free(runner);
    free(option);
    return ending == QC_ENDING_COMPLETE || ending == QC_ENDING_STOPPED;
}

bool qc_record_is_unaltered(const json_t *record) {
    const char *kind = qc_member(record, "skip_kind");
    return kind && strcmp(kind, "declined") == 0;
}

typedef struct search {
    qc_hunt *hunt;
    size_t failed;
    qc_status status;
} search;

static bool look(void *user, size_t request, json_t *record) {
    search *now = user;
    now->status = qc_record_status(record);
    now->hunt->cases_run += now->status != QC_STATUS_SKIP;
    now->failed = qc_status_failed(now->status) ? request : QC_NO_REQUEST;
    return now->failed == QC_NO_REQUEST;
}

static void drop_case(qc_selftest *test, size_t request) {
    bool *kept = qc_allocate(test->cases.count, sizeof *kept);
    for (size_t index = 0; index < test->cases.count; index++) {
        kept[index] = index != request;
    }
    qc_note("%s fails with no fault planted, so it can catch none",
            test->cases.requests[request].name);
    qc_selection_keep(&test->cases, kept);
    free(kept);
}

static bool has_feature(const json_t *identity, qc_feature feature) {
    const json_t *features = json_object_get(identity, "features");
    bool found = false;
    for (size_t index = 0; index < json_array_size(features); index++) {
        found |= strcmp(json_string_value(json_array_get(features, index)),
                        qc_feature_name(feature)) == 0;
    }
    return found;
}

static bool can_show(const json_t *identity, const qc_fault *fault, qc_error *why) {
    for (qc_feature feature = 0; feature < QC_FEATURE_COUNT; feature++) {
        if (fault->features & QC_FEATURE_BIT(feature) && !has_feature(identity, feature)) {
            return qc_error_set(why, "the device or this build lacks %s", qc_feature_name(feature));
        }
    }
    const char *type = qc_member(identity, "type");
    return !fault->needs_overlap || !type || strcmp(type, "cpu") != 0 ||
           qc_error_set(why, "a software driver runs dispatches in turn");
}

bool qc_selftest_hunt(qc_selftest *test, const qc_fault *fault, qc_hunt *hunt, qc_error *error) {
    *hunt = (qc_hunt){.finding = QC_FINDING_CANNOT_SHOW};
    if (!can_show(test->target->identity, fault, &hunt->detail)) {
        return true;
    }
    for (;;) {
        *hunt = (qc_hunt){.finding = QC_FINDING_MISSED};
        search now = {.hunt = hunt, .failed = QC_NO_REQUEST};
        if (!qc_selftest_run(test, fault, look, &now, error)) {
            return false;
        }
        if (now.failed == QC_NO_REQUEST) {
            qc_error_set(&hunt->detail, "%s", fault->description);
            return true;
        }
        const qc_request *request = &test->cases.requests[now.failed];
        const qc_batch batch = qc_session_batch(test->session, "run");
        json_t *unplanted = qc_session_try(test->session, test->clean, batch, request, error);
        json_decref(batch.task);
        if (!unplanted) {
            return false;
        }
        const bool passes = qc_record_status(unplanted) == QC_STATUS_PASS;
        json_decref(unplanted);
        if (passes) {
            hunt->finding = QC_FINDING_CAUGHT;
            qc_error_set(&hunt->detail, "%s,%s", request->name, qc_status_name(now.status));
            return true;
        }
        drop_case(test, now.failed);
    }
}
