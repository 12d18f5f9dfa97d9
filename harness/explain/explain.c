#include "harness/explain/explain.h"

#include "cases/kernel.h"
#include "harness/explain/programs.h"
#include "harness/explain/studies.h"
#include "harness/explain/unsteady.h"
#include "reports/results/verdict.h"
#include "reports/results/wording.h"
#include "util/clock.h"
#include "util/memory.h"
#include "util/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A set of failures gets at least this share of the time that is left. Most need far less, and it
 * is better to settle the largest sets than to begin on all. */
#define LEAST_SHARE 0.4
#define MOST_SHARE 0.8
#define DEFAULT_SECONDS 120
/* A second try starts afresh, so it needs far more than the first had. */
#define MORE_TIME 4

typedef struct device_search {
    qc_lab lab;
    const qc_results *results;
    double deadline;
    qc_failure *failures;
    size_t count;
    qc_studies studies;
    qc_causes causes;
} device_search;

/* Failures that are studied together: those of one op, or unsteady ones of any, with one symptom.
 */
typedef struct failure_batch {
    qc_failure_list failures;
    size_t gate_failures;
} failure_batch;

typedef struct failure_batches {
    failure_batch *items;
    size_t count;
} failure_batches;

static bool belong_together(const qc_failure *a, const qc_failure *b, bool by_op) {
    const bool same_family = !a->op->tests_compiler || !a->op->sizes ||
                             strcmp(qc_kernel_family(a->kernel), qc_kernel_family(b->kernel)) == 0;
    return a->symptom == b->symptom && (!by_op || (a->op == b->op && same_family));
}

/* Cases with several stages wait for the rules of their stages' ops. */
static int most_urgent_first(const void *left, const void *right) {
    const failure_batch *a = left;
    const failure_batch *b = right;
    const size_t ranks[2][3] = {
        {!a->failures.items[0]->has_stages, a->gate_failures, a->failures.count},
        {!b->failures.items[0]->has_stages, b->gate_failures, b->failures.count}};
    for (int i = 0; i < 3; i++) {
        if (ranks[0][i] != ranks[1][i]) {
            return ranks[0][i] > ranks[1][i] ? -1 : 1;
        }
    }
    return a->failures.items[0] < b->failures.items[0] ? -1 : 1;
}

static failure_batches sort_failures(const device_search *search, const qc_failure_list *failures,
                                     qc_failure_state state, bool by_op) {
    failure_batches batches = {0};
    for (size_t i = 0; i < failures->count; i++) {
        qc_failure *failure = failures->items[i];
        if (failure->state != state) {
            continue;
        }
        size_t index = 0;
        while (index < batches.count &&
               !belong_together(batches.items[index].failures.items[0], failure, by_op)) {
            index++;
        }
        if (index == batches.count) {
            batches.items = qc_grow(batches.items, batches.count, sizeof *batches.items);
            batches.items[batches.count++] = (failure_batch){0};
        }
        qc_failure_list_add(&batches.items[index].failures, failure);
        batches.items[index].gate_failures += qc_row_fails_gate(search->results, failure->row);
    }
    if (batches.items) {
        qsort(batches.items, batches.count, sizeof *batches.items, most_urgent_first);
    }
    return batches;
}

static void free_batches(failure_batches *batches) {
    for (size_t i = 0; i < batches->count; i++) {
        qc_failure_list_free(&batches->items[i].failures);
    }
    free(batches->items);
}

/* Sets the lab up for the batch with that index. Those after it get what time it leaves. */
static void begin_batch(device_search *search, const failure_batches *batches, size_t index,
                        double end) {
    const qc_failure_list *failures = &batches->items[index].failures;
    size_t left = 0;
    for (size_t i = index; i < batches->count; i++) {
        left += batches->items[i].failures.count;
    }
    const double share =
        fmin(fmax((double)failures->count / (double)left, LEAST_SHARE), MOST_SHARE);
    qc_lab *lab = &search->lab;
    lab->deadline = index + 1 == batches->count ? end : qc_now() + share * (end - qc_now());
    lab->expects_hangs =
        qc_lab_symptom(lab, failures->items[0]->symptom)->status == QC_STATUS_TIMEOUT;
}

/* Gives a new list of those that no rule so far accounts for. */
static qc_failure_list assign(device_search *search, const qc_failure_list *failures) {
    qc_failure_list left = {0};
    for (size_t i = 0; i < failures->count; i++) {
        qc_studies_assign(&search->studies, &search->results->table, failures->items[i]);
        if (failures->items[i]->state != QC_FAILURE_DONE) {
            qc_failure_list_add(&left, failures->items[i]);
        }
    }
    return left;
}

static void explain_op(device_search *search, const qc_failure_list *failures) {
    const qc_table *table = &search->results->table;
    qc_failure_list left = assign(search, failures);
    if (left.count > 0 && qc_lab_has_time(&search->lab)) {
        if (left.items[0]->op->sizes) {
            qc_rules_find(qc_studies_for(&search->studies, &search->lab, table, left.items[0]),
                          table, &left);
            qc_failure_list rest = assign(search, &left);
            qc_failure_list_free(&rest);
        } else {
            qc_programs_explain(&search->lab, &left, &search->causes);
        }
    }
    qc_failure_list_free(&left);
}

static void explain_ops(device_search *search, const qc_failure_list *failures,
                        qc_failure_state state, double end) {
    failure_batches batches = sort_failures(search, failures, state, true);
    for (size_t i = 0; i < batches.count; i++) {
        begin_batch(search, &batches, i, end);
        explain_op(search, &batches.items[i].failures);
    }
    free_batches(&batches);
}

static void explain_unsteady(device_search *search, const qc_failure_list *all) {
    failure_batches batches = sort_failures(search, all, QC_FAILURE_UNSTEADY, false);
    for (size_t i = 0; i < batches.count; i++) {
        const qc_failure_list *failures = &batches.items[i].failures;
        begin_batch(search, &batches, i, search->deadline);
        if (!qc_unsteady_explain(&search->lab, &search->results->table, failures,
                                 &search->causes)) {
            search->lab.repeat = QC_UNSTEADY_REPEATS;
            explain_ops(search, failures, QC_FAILURE_UNSTEADY, search->lab.deadline);
            search->lab.repeat = 0;
        }
    }
    free_batches(&batches);
}

static void explain_all(device_search *search) {
    qc_failure_list all = {0};
    size_t unsteady = 0;
    for (size_t i = 0; i < search->count; i++) {
        qc_failure_list_add(&all, &search->failures[i]);
        unsteady += search->failures[i].state == QC_FAILURE_UNSTEADY;
    }
    const double kept_back = unsteady ? LEAST_SHARE * (search->deadline - qc_now()) : 0;
    explain_ops(search, &all, QC_FAILURE_OPEN, search->deadline - kept_back);
    explain_unsteady(search, &all);
    qc_studies_conclude(&search->studies, &search->results->table, &search->causes);
    qc_failure_list_free(&all);
}

static bool open_device(qc_pool *pool, qc_error *error) {
    qc_reply reply = qc_pool_open(pool);
    const bool opened = reply.record.status == QC_STATUS_PASS;
    if (!opened) {
        qc_record_explain(&reply.record, "the device does not open: ", error);
    }
    qc_reply_free(&reply);
    return opened;
}

static double seconds_given(const qc_options *options) {
    return options->seconds > 0 ? options->seconds : DEFAULT_SECONDS;
}

static size_t count_checked(const qc_causes *causes) {
    size_t cases = 0;
    for (size_t i = 0; i < causes->count; i++) {
        cases += causes->items[i].checked ? causes->items[i].cases.count : 0;
    }
    return cases;
}

bool qc_explain(const qc_session *session, const qc_target *target, double deadline,
                qc_results *results, qc_error *error) {
    /* One worker: each experiment depends on the last, and pipelines are built only once. */
    device_search search = {
        .lab = {.session = session, .pool = qc_session_pool(session, target, 1)},
        .results = results,
        .deadline = deadline};
    bool good = open_device(search.lab.pool, error);
    if (good) {
        const double start = qc_now();
        search.failures = qc_failures_find(&search.lab, &results->table, &search.count);
        qc_note("experimenting on %s of %s, for %.0f s at most",
                qc_counted(search.count, "failure").text, target->identity.name, deadline - start);
        explain_all(&search);
        qc_note("%s in %.1f s", qc_counted(search.lab.runs, "experiment").text, qc_now() - start);
        good = !search.lab.refused || qc_error_set(error, "%s", search.lab.error.text);
    }
    if (good) {
        qc_causes_update(&results->causes, &search.causes);
        if (search.lab.ran_out_of_time && count_checked(&results->causes) < search.count) {
            results->explain_seconds_wanted =
                fmax(ceil(MORE_TIME * seconds_given(session->options)), DEFAULT_SECONDS);
        }
    }
    qc_causes_free(&search.causes);
    qc_studies_free(&search.studies);
    free(search.failures);
    qc_pool_free(search.lab.pool);
    qc_lab_free(&search.lab);
    return good;
}

bool qc_results_have_failures(const qc_results *results) {
    for (size_t i = 0; i < results->table.count; i++) {
        if (qc_status_failed(results->table.rows[i].raw)) {
            return true;
        }
    }
    return false;
}

double qc_explain_end(const qc_options *options) {
    return qc_now() + seconds_given(options);
}

double qc_explain_deadline(const qc_report *report, size_t device, double end) {
    double sharers = 1;
    for (size_t i = device + 1; i < report->count; i++) {
        sharers += qc_results_have_failures(report->devices[i]);
    }
    return qc_now() + (end - qc_now()) / sharers;
}
