#include "harness/explain/nested.h"

#include "harness/explain/learn.h"

/* Fewer failures on either side may differ by chance. */
#define LEAST_WITNESSES 8
/* The triggers may sort one failure in this many to the wrong side. */
#define SHARPNESS 20
#define MOST_NESTED_FAULTS 3

/* The errors of a single fault also grow and shrink with the data, with a zero point, and with
 * sizes such as K. */
static bool may_scale_errors(const qc_quantities *quantities, const qc_trigger *trigger) {
    for (size_t i = 0; i < trigger->count; i++) {
        const qc_condition *condition = &trigger->conditions[i];
        const qc_quantity *quantity = &quantities->items[condition->a];
        if (quantity->is_kind_of_data || quantity->kind == QC_QUANTITY_DATA ||
            (quantity->kind == QC_QUANTITY_NUMBER && condition->a == condition->b) ||
            (quantity->kind == QC_QUANTITY_SUMMARY && condition->test == QC_TEST_AT_LEAST)) {
            return true;
        }
    }
    return false;
}

/* Gives how many of the samples met the trigger. */
static size_t remove_meeting(const qc_trigger *trigger, qc_sample_list *samples) {
    const size_t count = samples->count;
    samples->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (!qc_trigger_holds(trigger, samples->items[i]->values)) {
            samples->items[samples->count++] = samples->items[i];
        }
    }
    return count - samples->count;
}

/* Whether a few triggers tell the severe failures from the mild ones. It changes both lists. */
static bool are_other_faults(const qc_study *study, qc_sample_list *mild, qc_sample_list *severe) {
    const size_t allowed = (mild->count < severe->count ? mild->count : severe->count) / SHARPNESS;
    size_t missorted = 0;
    for (int i = 0; i < MOST_NESTED_FAULTS && mild->count >= LEAST_WITNESSES &&
                    severe->count >= LEAST_WITNESSES && missorted <= allowed;
         i++) {
        const qc_trigger trigger = qc_learn_difference(study, severe, mild);
        if (may_scale_errors(&study->quantities, &trigger)) {
            return false;
        }
        remove_meeting(&trigger, severe);
        missorted += remove_meeting(&trigger, mild);
        if (missorted + severe->count <= allowed) {
            return true;
        }
    }
    return false;
}

static bool release_above(qc_study *study, qc_hypothesis *hypothesis, qc_severity severest) {
    qc_sample_list failures = qc_study_failures_of(study, hypothesis);
    qc_sample_list mild = {0};
    qc_sample_list severe = {0};
    for (size_t i = 0; i < failures.count; i++) {
        qc_sample *failure = failures.items[i];
        /* Floats and accumulators show at its full size an error that is one step in 8 bits. */
        if (qc_severity_of(failure->wrong.patterns) <= severest) {
            qc_sample_list_add(&mild, failure);
        } else if (severest != QC_SEVERITY_OFF_BY_ONE ||
                   qc_spec_has_quantized_output(&failure->spec)) {
            qc_sample_list_add(&severe, failure);
        }
    }
    const bool released = are_other_faults(study, &mild, &severe);
    if (released) {
        hypothesis->severest = severest;
        qc_sample_list_free(&hypothesis->anchors);
        qc_sample_list_add(&hypothesis->anchors, mild.items[0]);
    }
    qc_sample_list_free(&failures);
    qc_sample_list_free(&mild);
    qc_sample_list_free(&severe);
    return released;
}

bool qc_nested_release(qc_study *study, qc_hypothesis *hypothesis) {
    return release_above(study, hypothesis, QC_SEVERITY_OFF_BY_ONE) ||
           release_above(study, hypothesis, QC_SEVERITY_WRONG);
}

qc_severity qc_nested_mildest(const qc_study *study, const qc_sample *failure) {
    const qc_severity severity = qc_severity_of(failure->wrong.patterns);
    qc_severity mildest = QC_SEVERITY_OFF_BY_ONE;
    for (size_t i = 0; i < study->hypothesis_count; i++) {
        const qc_hypothesis *wider = &study->hypotheses[i];
        if (!wider->set_aside && wider->symptom == failure->symptom && wider->severest < severity &&
            wider->severest >= mildest && qc_trigger_holds(&wider->trigger, failure->values)) {
            mildest = wider->severest + 1;
        }
    }
    return mildest;
}
