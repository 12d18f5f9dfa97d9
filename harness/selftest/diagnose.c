#include "harness/selftest/selftest.h"
#include "reports/triage/groups.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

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

static bool equals(const char *known, const char *text) {
    return known && strcmp(known, text) == 0;
}

/* A value of NULL stands for any. A value that is only not ruled out does not count. */
static bool has_condition(const qc_group *group, const char *key, const char *value) {
    for (size_t index = 0; index < group->condition_count; index++) {
        const qc_group_condition *condition = &group->conditions[index];
        if (equals(condition->key, key) &&
            (!value || (qc_strings_has(&condition->values, value) && !condition->negated))) {
            return true;
        }
    }
    return false;
}

/* The one that comes first in the most cases, as in the group's title. */
static const char *leading_pattern(const qc_group *group) {
    const qc_group_pattern *best = group->patterns;
    for (size_t index = 1; index < group->pattern_count; index++) {
        if (group->patterns[index].leads > best->leads) {
            best = &group->patterns[index];
        }
    }
    return group->pattern_count ? qc_pattern_name(best->id) : NULL;
}

static bool leads_with(const qc_group *group, char *sign) {
    const char *key = strsep(&sign, "=");
    return has_condition(group, key, sign) ||
           (!sign && (equals(leading_pattern(group), key) || equals(group->construct, key) ||
                      equals(group->possible_construct, key)));
}

static bool names_cause(const qc_group *group, const char *cause) {
    char *signs = qc_format("%s", cause);
    bool named = false;
    for (char *rest = signs; rest && !named;) {
        named = leads_with(group, strsep(&rest, " "));
    }
    free(signs);
    return named;
}

bool qc_selftest_diagnose(qc_selftest *test, const qc_fault *fault, qc_detection *detection,
                          qc_error *error) {
    if (!qc_selftest_detect(test, fault, detection, error)) {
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
    const bool done = qc_selftest_run(test, fault, collect, &now, error) && !now.refused &&
                      qc_results_finish(now.results, 0, error);
    if (done) {
        qc_groups_find(now.results);
        const qc_group *first = now.results->group_count ? now.results->groups : NULL;
        detection->finding =
            first && names_cause(first, fault->cause) ? QC_FINDING_CAUGHT : QC_FINDING_MISSED;
        qc_error_set(&detection->detail, "%s", first ? first->title : "no failure");
    }
    qc_results_free(now.results);
    return done;
}
