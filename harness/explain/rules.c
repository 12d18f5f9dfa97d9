#include "harness/explain/rules.h"

#include "harness/explain/join.h"
#include "harness/explain/nested.h"
#include "harness/explain/refine.h"
#include "util/clock.h"

#include <string.h>

#define RUN_PASSES 600
#define RUN_FAILURES 200
#define MOST_ROW_WORK 4e6
/* Experiments on a case of this size take no longer than sending it to a worker. */
#define SMALL_WORK 6e4
#define STEADINESS_RUNS 2
#define MOST_STARTS 3
#define MOST_SIDE_ISSUES 4
#define MOST_PASSES 4
/* Of the time, for finding rules. The rest is for checking them. */
#define SEARCH_SHARE 0.75

typedef struct op_search {
    qc_study *study;
    const qc_table *table;
    const qc_failure_list *failures;
    uint32_t symptom;
    size_t next_failure;
    qc_sample *start; /* of the last failure that experiments began with */
    int side_issues;
} op_search;

static uint64_t seed_of(const qc_study *study) {
    return study->lab->session->options->seed;
}

bool qc_study_takes_row(const qc_study *study, const qc_table *table, const qc_row *row) {
    const qc_quantities *quantities = &study->quantities;
    bool has_kernel = false;
    if (strcmp(qc_row_facet(table, row, "op"), quantities->op->name) == 0) {
        const char *kernel = qc_row_facet(table, row, "kernel");
        for (size_t i = 0; i < quantities->kernel_count && !has_kernel; i++) {
            has_kernel = strcmp(quantities->kernels[i]->name, kernel) == 0;
        }
    }
    return has_kernel;
}

static void add_row(qc_study *study, const qc_table *table, const qc_row *row, uint32_t symptom) {
    qc_spec spec;
    if (qc_row_has_given_values(table, row) || !qc_row_spec(study->lab, row, &spec) ||
        qc_spec_work(&spec) > MOST_ROW_WORK) {
        return;
    }
    qc_sample sample = qc_study_measure(study, &spec, seed_of(study));
    sample.ran = sample.of_run = true;
    sample.symptom = symptom;
    sample.is_degenerate |= row->weak;
    if (symptom) {
        qc_record details = qc_row_details(table, row);
        sample.wrong = qc_wrong_traits_of(details.mismatch);
        qc_record_free(&details);
    }
    qc_study_keep(study, &sample);
}

void qc_study_add_passes(qc_study *study, const qc_table *table) {
    size_t count = 0;
    for (int round = 0; round < 2 && (round == 0 || count > 0); round++) {
        for (const qc_row *row = table->rows; row < table->rows + table->count; row++) {
            if (row->raw != QC_STATUS_PASS || !qc_study_takes_row(study, table, row)) {
                continue;
            }
            if (round == 0) {
                count++;
            } else if (qc_random_bits(&study->random) % count < RUN_PASSES) {
                add_row(study, table, row, 0);
            }
        }
    }
}

bool qc_row_meets(const qc_study *study, const qc_trigger *trigger, const qc_table *table,
                  const qc_row *row, uint32_t stage) {
    qc_spec spec;
    int64_t values[QC_MAX_QUANTITIES];
    if (!qc_row_spec(study->lab, row, &spec)) {
        return false;
    }
    qc_quantities_measure(&study->quantities, &spec, stage, NULL, values);
    if (qc_trigger_holds(trigger, values) && qc_trigger_is_in_doubt(trigger, values) &&
        qc_spec_work(&spec) <= QC_MOST_DRAWN_WORK && !qc_row_has_given_values(table, row)) {
        const uint64_t seed = seed_of(study);
        qc_quantities_measure(&study->quantities, &spec, stage, &seed, values);
    }
    return qc_trigger_holds(trigger, values);
}

static bool is_explained(const op_search *search, const qc_failure *failure) {
    const qc_study *study = search->study;
    for (size_t i = 0; i < study->hypothesis_count; i++) {
        const qc_hypothesis *hypothesis = &study->hypotheses[i];
        if (qc_hypothesis_fits(hypothesis, failure->symptom, failure->row->patterns) &&
            qc_row_meets(study, &hypothesis->trigger, search->table, failure->row,
                         QC_NAMED_STAGE)) {
            return true;
        }
    }
    return false;
}

/* Its sample, if it fails in the same way each time. */
static qc_sample *reproduce(op_search *search, qc_failure *failure) {
    qc_study *study = search->study;
    qc_spec spec;
    qc_sample *again = NULL;
    qc_row_spec(study->lab, failure->row, &spec);
    for (int i = 0; i < STEADINESS_RUNS; i++) {
        again = qc_study_try(study, &spec, seed_of(study));
        if (again && again->symptom == 0 && !qc_row_has_given_values(search->table, failure->row)) {
            again->lucky = true;
            failure->state = QC_FAILURE_UNSTEADY;
        }
        if (!again || again->symptom != failure->symptom) {
            return NULL;
        }
    }
    return again;
}

/* A failure that no hypothesis accounts for: one of the run's, or else one of an experiment. */
static qc_sample *next_start(op_search *search) {
    qc_study *study = search->study;
    if (search->start && search->start->investigations < MOST_STARTS &&
        !qc_study_explains(study, NULL, search->start)) {
        return search->start;
    }
    while (search->next_failure < search->failures->count && qc_lab_has_time(study->lab)) {
        qc_failure *failure = search->failures->items[search->next_failure++];
        search->start = is_explained(search, failure) ? NULL : reproduce(search, failure);
        if (search->start) {
            return search->start;
        }
    }
    qc_sample *smallest = NULL;
    for (size_t i = 0; i < study->samples.count && search->side_issues < MOST_SIDE_ISSUES; i++) {
        qc_sample *sample = study->samples.items[i];
        if (sample->symptom == search->symptom && !sample->of_run && !sample->investigations &&
            (!smallest || sample->work < smallest->work) &&
            !qc_study_explains(study, NULL, sample)) {
            smallest = sample;
        }
    }
    search->side_issues += smallest != NULL;
    return smallest;
}

static void investigate(qc_study *study, qc_sample *failure) {
    const bool is_first_time = failure->investigations++ == 0;
    qc_sample *small = qc_refine_shrink(study, NULL, failure, SMALL_WORK);
    if (is_first_time && !study->lab->expects_hangs) {
        qc_refine_vary(study, small);
    }
    qc_hypothesis *hypothesis = &study->hypotheses[study->hypothesis_count++];
    *hypothesis = qc_hypothesis_for(failure->symptom);
    hypothesis->mildest = qc_nested_mildest(study, small);
    qc_sample_list_add(&hypothesis->anchors, small);
    qc_refine(study, hypothesis, 2);
    qc_join_last_hypothesis(study);
    if (qc_nested_release(study, hypothesis)) {
        qc_refine(study, hypothesis, 1);
    }
    qc_drop_needless_hypotheses(study);
}

/* Gives whether all are confirmed. What later hypotheses took over may have changed a trigger. */
static bool check_all(op_search *search, double search_deadline) {
    qc_study *study = search->study;
    const double deadline = study->lab->deadline;
    bool confirmed = true;
    for (size_t i = 0; i < study->hypothesis_count && qc_lab_has_time(study->lab); i++) {
        qc_hypothesis *hypothesis = &study->hypotheses[i];
        if (hypothesis->set_aside || hypothesis->symptom != search->symptom) {
            continue;
        }
        const qc_trigger before = hypothesis->trigger;
        study->lab->deadline = search_deadline;
        qc_refine(study, hypothesis, hypothesis->check.confirmed ? 0 : 1);
        study->lab->deadline = deadline;
        if (!hypothesis->check.confirmed || !qc_triggers_equal(&before, &hypothesis->trigger)) {
            qc_refine_check(study, hypothesis);
        }
        confirmed &= hypothesis->check.confirmed;
    }
    return confirmed;
}

static void shrink_examples(qc_study *study, uint32_t symptom) {
    for (size_t i = 0; i < study->hypothesis_count; i++) {
        qc_hypothesis *hypothesis = &study->hypotheses[i];
        if (hypothesis->set_aside || hypothesis->symptom != symptom) {
            continue;
        }
        qc_sample_list failures = qc_study_failures_of(study, hypothesis);
        qc_sample *smallest = NULL;
        for (size_t j = 0; j < failures.count; j++) {
            qc_sample *failure = failures.items[j];
            if (failure->seed == seed_of(study) && (!smallest || failure->work < smallest->work)) {
                smallest = failure;
            }
        }
        hypothesis->smallest = smallest && !study->lab->expects_hangs
                                   ? qc_refine_shrink(study, hypothesis, smallest, 0)
                                   : smallest;
        qc_sample_list_free(&failures);
    }
}

void qc_rules_find(qc_study *study, const qc_table *table, const qc_failure_list *failures) {
    op_search search = {study, table, failures, .symptom = failures->items[0]->symptom};
    qc_lab *lab = study->lab;
    const double deadline = lab->deadline;
    const double search_deadline = qc_now() + SEARCH_SHARE * (deadline - qc_now());
    for (size_t i = 0; i < failures->count; i++) {
        if (qc_random_bits(&study->random) % failures->count < RUN_FAILURES) {
            add_row(study, table, failures->items[i]->row, search.symptom);
        }
    }
    for (int pass = 0; pass < MOST_PASSES && (pass == 0 || qc_now() < search_deadline); pass++) {
        lab->deadline = search_deadline;
        qc_sample *start = NULL;
        while (study->hypothesis_count < QC_MAX_HYPOTHESES && qc_lab_has_time(lab) &&
               (start = next_start(&search))) {
            investigate(study, start);
        }
        lab->deadline = deadline;
        if (check_all(&search, search_deadline)) {
            break;
        }
    }
    qc_drop_needless_hypotheses(study);
    shrink_examples(study, search.symptom);
}
