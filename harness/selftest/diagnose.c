#include "harness/selftest/selftest.h"
#include "reports/results/groups.h"
#include "reports/results/record_json.h"

#include <stdlib.h>
#include <string.h>

typedef struct survey {
    const qc_selftest *test;
    qc_results *results;
    qc_hunt *hunt;
    qc_error *error;
    bool refused;
} survey;

static bool collect(void *user, size_t request, json_t *record) {
    survey *now = user;
    if (qc_record_is_unaltered(record)) {
        /* It is the very job that runs with no fault, which the hunt has shown the device to pass.
         */
        json_object_clear(record);
        qc_member_set(record, "status", "%s", qc_status_name(QC_STATUS_PASS));
    } else if (qc_record_status(record) != QC_STATUS_SKIP) {
        now->hunt->cases_run++;
    }
    qc_session_complete(now->test->session, now->test->cases.requests[request].name, record);
    qc_record typed = qc_record_from_json(record);
    now->refused = !qc_results_add(now->results, &typed, false, now->error);
    qc_record_free(&typed);
    return !now->refused;
}

static bool equals(const json_t *string, const char *text) {
    return json_is_string(string) && strcmp(json_string_value(string), text) == 0;
}

/* A value of NULL stands for any. A value that is only not ruled out does not count. */
static bool has_condition(const json_t *group, const char *key, const char *value) {
    const json_t *conditions = json_object_get(group, "conditions");
    for (size_t index = 0; index < json_array_size(conditions); index++) {
        const json_t *condition = json_array_get(conditions, index);
        const json_t *values = json_object_get(condition, "values");
        bool listed = false;
        for (size_t at = 0; value && at < json_array_size(values); at++) {
            listed |= equals(json_array_get(values, at), value);
        }
        if (equals(json_object_get(condition, "key"), key) &&
            (!value || (listed && !json_is_true(json_object_get(condition, "negated"))))) {
            return true;
        }
    }
    return false;
}

/* The one that comes first in the most cases, as in the group's title. */
static const json_t *leading_pattern(const json_t *group) {
    const json_t *patterns = json_object_get(group, "patterns");
    const json_t *best = json_array_get(patterns, 0);
    for (size_t index = 1; index < json_array_size(patterns); index++) {
        const json_t *pattern = json_array_get(patterns, index);
        if (json_integer_value(json_object_get(pattern, "leads")) >
            json_integer_value(json_object_get(best, "leads"))) {
            best = pattern;
        }
    }
    return best;
}

static bool leads_with(const json_t *group, char *sign) {
    const char *key = strsep(&sign, "=");
    const json_t *pattern = leading_pattern(group);
    return has_condition(group, key, sign) ||
           (!sign && (equals(json_object_get(pattern, "id"), key) ||
                      equals(json_object_get(group, "construct"), key) ||
                      equals(json_object_get(group, "possible_construct"), key)));
}

static bool names_cause(const json_t *group, const char *cause) {
    char *signs = qc_format("%s", cause);
    bool named = false;
    for (char *rest = signs; rest && !named;) {
        named = leads_with(group, strsep(&rest, " "));
    }
    free(signs);
    return named;
}

bool qc_selftest_diagnose(qc_selftest *test, const qc_fault *fault, qc_hunt *hunt,
                          qc_error *error) {
    if (!qc_selftest_hunt(test, fault, hunt, error)) {
        return false;
    }
    if (hunt->finding != QC_FINDING_CAUGHT) {
        return true;
    }
    hunt->cases_run = 0;
    survey now = {test, qc_results_new(&(qc_header){0}, NULL), hunt, error, false};
    const bool done = qc_selftest_run(test, fault, collect, &now, error) && !now.refused &&
                      qc_results_finish(now.results, 0, error);
    if (done) {
        const json_t *first = json_array_get(qc_results_groups(now.results), 0);
        const char *title = qc_member(first, "title");
        hunt->finding = names_cause(first, fault->cause) ? QC_FINDING_CAUGHT : QC_FINDING_MISSED;
        qc_error_set(&hunt->detail, "%s", title ? title : "no failure");
    }
    qc_results_free(now.results);
    return done;
}
