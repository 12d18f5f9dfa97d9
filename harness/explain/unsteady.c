#include "harness/explain/unsteady.h"

#include "harness/explain/study.h"
#include "harness/selection/selection.h"
#include "reports/results/wording.h"
#include "util/memory.h"

#include <stdlib.h>

#define TRIED_FAILURES 3
#define CONTROLS 4
#define LONGEST_SEQUENCE 64
#define MOST_WORK 4e6
#define NEVER SIZE_MAX

typedef struct unsteady_search {
    qc_lab *lab;
    const qc_table *table;
    uint32_t symptom;
    qc_cause cause;
} unsteady_search;

static void add_case(const qc_lab *lab, const qc_row *row, qc_selection *cases) {
    qc_spec spec;
    if (row && qc_row_spec(lab, row, &spec)) {
        qc_selection_add(cases, &spec);
    }
}

/* Runs the cases in order in a new worker, and gives the index of the first that fails so. */
static size_t first_failure(const unsteady_search *search, const qc_selection *cases, size_t count,
                            uint32_t repeat) {
    qc_lab *lab = search->lab;
    size_t found = NEVER;
    qc_pool_reset(lab->pool);
    lab->repeat = repeat;
    for (size_t i = 0; i < count && found == NEVER; i++) {
        qc_record record;
        qc_lab_run(lab, &cases->requests[i], 1, lab->session->options->seed, &record);
        found = qc_lab_number_of(lab, &record) == search->symptom ? i : NEVER;
        qc_record_free(&record);
    }
    lab->repeat = 0;
    return found;
}

/* If the cases show the fault twice, as few of them as did become the cause's command. */
static size_t try_command(unsteady_search *search, const qc_selection *cases, uint32_t repeat) {
    const size_t first = first_failure(search, cases, cases->count, repeat);
    const size_t second =
        first == NEVER ? NEVER : first_failure(search, cases, cases->count, repeat);
    if (second == NEVER) {
        return 0;
    }
    /* A fault that moves between runs needs all the chances that it can get. */
    const size_t count = first == second ? first + 1 : cases->count;
    for (size_t i = 0; i < count; i++) {
        qc_strings_add(&search->cause.rerun, cases->requests[i].name);
    }
    if (repeat) {
        qc_strings_add(&search->cause.rerun, "--repeat");
        qc_sentences_add(&search->cause.rerun, "%u", repeat);
    } else {
        qc_strings_add(&search->cause.rerun, "--in-order");
    }
    return count;
}

/* Small cases that passed, from all over the run. They differ in their pipelines if they can. */
static qc_selection choose_passes(const unsteady_search *search, size_t wanted) {
    const qc_table *table = search->table;
    qc_selection cases = {0};
    qc_random random = {0};
    for (size_t i = 0; i < 64 * wanted && cases.count < wanted; i++) {
        const qc_row *row = &table->rows[qc_random_bits(&random) % table->count];
        qc_spec spec;
        bool is_wanted = row->raw == QC_STATUS_PASS && qc_row_spec(search->lab, row, &spec) &&
                         qc_spec_work(&spec) <= MOST_WORK;
        for (size_t j = 0; is_wanted && j < cases.count && i < 32 * wanted; j++) {
            is_wanted = cases.requests[j].pipeline != qc_spec_pipeline_key(&spec);
        }
        if (is_wanted) {
            qc_selection_add(&cases, &spec);
        }
    }
    return cases;
}

static bool try_repeating(unsteady_search *search, const qc_failure_list *failures) {
    bool shown = false;
    for (size_t i = 0; i < failures->count && i < TRIED_FAILURES && !shown; i++) {
        qc_selection one = {0};
        add_case(search->lab, failures->items[i]->row, &one);
        shown = try_command(search, &one, QC_UNSTEADY_REPEATS) > 0;
        qc_selection_free(&one);
    }
    return shown;
}

/* Whether cases that passed fail too, once they are repeated. */
static bool try_controls(unsteady_search *search) {
    qc_selection controls = choose_passes(search, CONTROLS);
    size_t failed = 0;
    for (size_t i = 0; i < controls.count; i++) {
        const qc_selection one = {.requests = &controls.requests[i]};
        failed += first_failure(search, &one, 1, QC_UNSTEADY_REPEATS) != NEVER;
    }
    const bool any_case = failed == controls.count;
    if (failed > 0 && any_case) {
        qc_sentences_add(&search->cause.evidence,
                         "Checked: %s that had passed failed too when each was executed %d times, "
                         "so the fault does not depend on the case.",
                         qc_counted(failed, "case").text, QC_UNSTEADY_REPEATS);
    } else if (any_case) {
        qc_strings_add(&search->cause.evidence,
                       "Checked: it came again when a case was repeated. No case passed, so it is "
                       "not known whether it depends on the case.");
    }
    qc_selection_free(&controls);
    return any_case;
}

static bool try_predecessors(unsteady_search *search, const qc_failure_list *failures) {
    bool shown = false;
    for (size_t i = 0; i < failures->count && i < TRIED_FAILURES && !shown; i++) {
        qc_record details = qc_row_details(search->table, failures->items[i]->row);
        qc_selection pair = {0};
        if (details.needs_case) {
            add_case(search->lab, qc_table_find(search->table, details.needs_case), &pair);
            add_case(search->lab, failures->items[i]->row, &pair);
        }
        shown = pair.count == 2 && try_command(search, &pair, 0) > 0;
        qc_selection_free(&pair);
        qc_record_free(&details);
    }
    if (shown) {
        qc_strings_add(
            &search->cause.evidence,
            "Checked: one of these cases failed again after the case that had run before "
            "it, so the fault depends on what a process has done earlier.");
    }
    return shown;
}

static bool try_sequence(unsteady_search *search) {
    qc_selection passes = choose_passes(search, LONGEST_SEQUENCE);
    const size_t count = try_command(search, &passes, 0);
    if (count) {
        qc_sentences_add(&search->cause.evidence,
                         "Checked: it came again, twice, among %s that had passed, run in one "
                         "process. So it depends on what a process has done earlier.",
                         qc_counted(count, "case").text);
    }
    qc_selection_free(&passes);
    return count > 0;
}

bool qc_unsteady_explain(qc_lab *lab, const qc_table *table, const qc_failure_list *failures,
                         qc_causes *causes) {
    unsteady_search search = {lab, table, failures->items[0]->symptom, {.unsteady = true}};
    qc_cause *cause = &search.cause;
    const bool by_repeating = try_repeating(&search, failures);
    const bool has_rule = by_repeating && !try_controls(&search);
    cause->checked = by_repeating || try_predecessors(&search, failures) || try_sequence(&search);
    if (!has_rule && (cause->checked || qc_lab_has_time(lab))) {
        if (!cause->checked) {
            qc_strings_add(&cause->evidence,
                           "Not checked: it did not come again, neither when these cases were "
                           "repeated nor when many others ran in one process.");
        }
        cause->symptom = qc_duplicate(qc_lab_symptom(lab, search.symptom)->key);
        cause->title =
            qc_format("%s, not every time", qc_symptom_words(qc_lab_symptom(lab, search.symptom)));
        for (size_t i = 0; i < failures->count; i++) {
            qc_strings_add(&cause->cases, failures->items[i]->row->name);
        }
        qc_causes_add(causes, cause);
    }
    qc_cause_free(cause);
    return !has_rule;
}
