#include "harness/explain/studies.h"

#include "harness/explain/title.h"
#include "reports/results/wording.h"
#include "util/memory.h"

#include <stdlib.h>

typedef struct finding {
    const qc_study *study;
    const qc_hypothesis *hypothesis;
    qc_strings conditions;
    bool is_taken;
} finding;

qc_study *qc_studies_for(qc_studies *studies, qc_lab *lab, const qc_table *table,
                         const qc_failure *failure) {
    for (size_t i = 0; i < studies->count; i++) {
        qc_study *study = studies->items[i];
        if (study->repeat == lab->repeat && study->quantities.op == failure->op &&
            qc_quantities_have_kernel(&study->quantities, failure->kernel)) {
            return study;
        }
    }
    qc_spec spec;
    qc_row_spec(lab, failure->row, &spec);
    qc_study *study = qc_study_new(lab, &spec);
    /* One pass says little of a fault that comes and goes. */
    if (!study->repeat) {
        qc_study_add_passes(study, table);
    }
    studies->items = qc_grow((void *)studies->items, studies->count, sizeof(qc_study *));
    studies->items[studies->count++] = study;
    return study;
}

/* A mask of the stages that may be at fault: the first wrong one, or after a crash, any. */
static uint32_t suspect_stages(const qc_table *table, const qc_failure *failure) {
    if (!failure->has_stages) {
        return 1;
    }
    qc_record details = qc_row_details(table, failure->row);
    const uint32_t stage = details.mismatch ? details.mismatch->stage : 0;
    qc_record_free(&details);
    return stage >= 1 && stage <= QC_MAX_STAGES ? QC_BIT(stage - 1) : QC_BIT(QC_MAX_STAGES) - 1;
}

static bool accounts_for(const qc_study *study, const qc_hypothesis *hypothesis,
                         const qc_table *table, const qc_failure *failure, uint32_t stages) {
    const qc_quantities *quantities = &study->quantities;
    qc_spec spec;
    if (!qc_hypothesis_fits(hypothesis, failure->symptom, failure->row->patterns) ||
        (failure->state == QC_FAILURE_UNSTEADY && !study->repeat)) {
        return false;
    }
    if (quantities->op == failure->op) {
        return qc_quantities_have_kernel(quantities, failure->kernel) &&
               qc_row_meets(study, &hypothesis->trigger, table, failure->row, QC_NAMED_STAGE);
    }
    if (!failure->has_stages || quantities->op != qc_case_op_of(quantities->op->kernel_op) ||
        !qc_row_spec(study->lab, failure->row, &spec)) {
        return false;
    }
    qc_case built;
    qc_case_build(&built, &spec);
    for (uint32_t stage = 0; stage < built.stage_count; stage++) {
        if (stages & QC_BIT(stage) &&
            qc_quantities_have_kernel(quantities, built.stages[stage].kernel) &&
            qc_row_meets(study, &hypothesis->trigger, table, failure->row, stage)) {
            return true;
        }
    }
    return false;
}

void qc_studies_assign(qc_studies *studies, const qc_table *table, qc_failure *failure) {
    const uint32_t stages = suspect_stages(table, failure);
    qc_hypothesis *best = NULL;
    for (size_t i = 0; i < studies->count; i++) {
        qc_study *study = studies->items[i];
        for (size_t j = 0; j < study->hypothesis_count; j++) {
            qc_hypothesis *hypothesis = &study->hypotheses[j];
            /* Where several fit, each should have a case to show. */
            if ((!best || hypothesis->cases.count < best->cases.count) &&
                accounts_for(study, hypothesis, table, failure, stages)) {
                best = hypothesis;
            }
        }
    }
    if (best) {
        qc_strings_add(&best->cases, failure->row->name);
        failure->state = QC_FAILURE_DONE;
    }
}

static bool are_one_cause(const finding *a, const finding *b) {
    const qc_trigger *trigger = &a->hypothesis->trigger;
    const bool is_construct = trigger->count == 1 && !trigger->conditions->negated &&
                              a->study->quantities.items[trigger->conditions->a].names_code;
    const bool has_message = *qc_lab_symptom(a->study->lab, a->hypothesis->symptom)->message;
    return (is_construct || has_message) && a->study != b->study &&
           a->study->repeat == b->study->repeat &&
           a->hypothesis->symptom == b->hypothesis->symptom &&
           a->hypothesis->check.confirmed == b->hypothesis->check.confirmed &&
           qc_strings_equal(&a->conditions, &b->conditions);
}

static size_t count_passes(const finding *found, const qc_table *table) {
    size_t passes = 0;
    for (const qc_row *row = table->rows; row < table->rows + table->count; row++) {
        passes +=
            row->raw == QC_STATUS_PASS && qc_study_takes_row(found->study, table, row) &&
            qc_row_meets(found->study, &found->hypothesis->trigger, table, row, QC_NAMED_STAGE);
    }
    return passes;
}

/* Of the first finding, and of those after it that have the same cause. */
static qc_cause make_cause(finding *first, const finding *end, const qc_table *table) {
    qc_check whole = first->hypothesis->check;
    qc_strings subjects = {0};
    qc_strings cases = {0};
    size_t passes = 0;
    for (finding *found = first; found < end; found++) {
        if (found != first && (found->is_taken || !are_one_cause(first, found))) {
            continue;
        }
        const qc_check *check = &found->hypothesis->check;
        if (found != first) {
            whole.inside += check->inside;
            whole.inside_failed += check->inside_failed;
            whole.outside += check->outside;
            whole.outside_failed += check->outside_failed;
        }
        char *subject = qc_study_subject(found->study);
        qc_strings_add(&subjects, subject);
        free(subject);
        qc_strings_add_all(&cases, found->hypothesis->cases.items);
        passes += count_passes(found, table);
        found->is_taken = true;
    }
    qc_cause cause = qc_hypothesis_describe(first->study, first->hypothesis, &whole, &subjects);
    cause.cases = cases;
    cause.passes = passes;
    qc_strings_free(&subjects);
    return cause;
}

/* A fault that experiments came upon, and that no case of the run meets, can have no group. */
static void tell_side_issues(const finding *found, qc_strings *evidence) {
    const qc_study *study = found->study;
    for (size_t i = 0; i < study->hypothesis_count; i++) {
        const qc_hypothesis *other = &study->hypotheses[i];
        if (other->set_aside || other->cases.count || !other->smallest ||
            other->symptom != found->hypothesis->symptom) {
            continue;
        }
        char name[QC_NAME_CAPACITY];
        qc_spec_print(&other->smallest->spec, name);
        qc_strings conditions = qc_trigger_words(study, &other->trigger);
        char *where = qc_join(&conditions, " and ", QC_TRIGGER_CAPACITY);
        qc_sentences_add(evidence,
                         "Experiments also met failures outside this rule, such as %s%s%s.", name,
                         other->check.confirmed && *where ? ". Those come where " : "",
                         other->check.confirmed ? where : "");
        free(where);
        qc_strings_free(&conditions);
    }
}

void qc_studies_conclude(const qc_studies *studies, const qc_table *table, qc_causes *causes) {
    finding *findings = qc_allocate(studies->count * QC_MAX_HYPOTHESES, sizeof *findings);
    finding *end = findings;
    for (size_t i = 0; i < studies->count; i++) {
        const qc_study *study = studies->items[i];
        for (size_t j = 0; j < study->hypothesis_count; j++) {
            const qc_hypothesis *hypothesis = &study->hypotheses[j];
            if (hypothesis->cases.count) {
                *end++ = (finding){study, hypothesis, qc_trigger_words(study, &hypothesis->trigger),
                                   false};
            }
        }
    }
    for (finding *found = findings; found < end; found++) {
        if (!found->is_taken) {
            qc_cause cause = make_cause(found, end, table);
            tell_side_issues(found, &cause.evidence);
            qc_causes_add(causes, &cause);
            qc_cause_free(&cause);
        }
        qc_strings_free(&found->conditions);
    }
    free(findings);
}

void qc_studies_free(qc_studies *studies) {
    for (size_t i = 0; i < studies->count; i++) {
        qc_study_free(studies->items[i]);
    }
    free((void *)studies->items);
}
