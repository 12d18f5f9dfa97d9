#include "harness/explain/join.h"

#include "harness/explain/learn.h"
#include "harness/explain/refine.h"

#include <stdlib.h>

#define LEAST_LIKENESS 0.5

typedef struct joined_part {
    qc_hypothesis *hypothesis;
    qc_sample_list failures;
    bool is_sharp;
} joined_part;

/* Such a condition may only make a fault easier to see. */
static bool is_exposing(const qc_quantities *quantities, const qc_condition *condition,
                        bool any_size) {
    const qc_quantity *quantity = &quantities->items[condition->a];
    const bool is_lower_bound = condition->test == QC_TEST_AT_LEAST && !condition->negated;
    return quantity->is_kind_of_data || quantity->kind == QC_QUANTITY_DATA ||
           (is_lower_bound && (any_size || quantity->kind == QC_QUANTITY_SUMMARY));
}

/* Whether the other's failures meet all that this one's trigger needs, apart from such. */
static bool makes_room(const qc_study *study, const joined_part *own, const joined_part *other) {
    const qc_trigger *trigger = &own->hypothesis->trigger;
    for (size_t i = 0; own->is_sharp && i < trigger->count; i++) {
        const qc_condition *condition = &trigger->conditions[i];
        for (size_t j = 0; j < other->failures.count; j++) {
            if (!is_exposing(&study->quantities, condition, !other->is_sharp) &&
                !qc_condition_holds(condition, other->failures.items[j]->values)) {
                return false;
            }
        }
    }
    return true;
}

/* Just short of a threshold on the data, as where a sum barely overflows, errors are small and
 * rare. They look like another fault's, but they are this one's. */
static bool has_fringe(const qc_study *study, const joined_part *own, const joined_part *other) {
    qc_trigger wider = own->hypothesis->trigger;
    bool is_wider = false;
    for (qc_condition *bound = wider.conditions; bound < wider.conditions + wider.count; bound++) {
        if (bound->test == QC_TEST_AT_LEAST && !bound->negated && bound->number > 0 &&
            study->quantities.items[bound->a].kind == QC_QUANTITY_DATA) {
            bound->number /= 2;
            is_wider = true;
        }
    }
    for (size_t i = 0; i < other->failures.count && is_wider; i++) {
        is_wider = qc_trigger_holds(&wider, other->failures.items[i]->values);
    }
    return is_wider;
}

static bool are_alike(const joined_part *parts) {
    qc_wrong_traits *a = qc_sample_list_traits(&parts[0].failures);
    qc_wrong_traits *b = qc_sample_list_traits(&parts[1].failures);
    const double likeness =
        qc_wrong_likeness(a, parts[0].failures.count, b, parts[1].failures.count);
    free(a);
    free(b);
    return likeness >= LEAST_LIKENESS;
}

static bool is_shorter(const qc_study *study, const qc_hypothesis *both, const joined_part *parts) {
    const qc_trigger apart[] = {parts[0].hypothesis->trigger, parts[1].hypothesis->trigger};
    return qc_learn_bits(study, both, &both->trigger, 1) <= qc_learn_bits(study, both, apart, 2);
}

/* If they join, both are set aside, and `both` is their successor. */
static bool join(qc_study *study, const joined_part *parts, bool is_fringe, qc_hypothesis *both) {
    const bool only_exposure = is_fringe || (makes_room(study, &parts[0], &parts[1]) &&
                                             makes_room(study, &parts[1], &parts[0]));
    const qc_hypothesis *a = parts[0].hypothesis;
    const qc_hypothesis *b = parts[1].hypothesis;
    *both = (qc_hypothesis){.symptom = a->symptom,
                            .trigger = a->trigger,
                            .mildest = a->mildest < b->mildest ? a->mildest : b->mildest,
                            .severest = a->severest > b->severest ? a->severest : b->severest,
                            .is_ordinary = a->is_ordinary || b->is_ordinary};
    for (int i = 0; i < 2; i++) {
        parts[i].hypothesis->set_aside = true;
        for (size_t j = 0; j < parts[i].failures.count; j++) {
            qc_sample_list_add(&both->anchors, parts[i].failures.items[j]);
        }
    }
    qc_learn(study, both);
    bool joined = only_exposure || is_shorter(study, both, parts);
    if (joined) {
        qc_refine(study, both, 1);
        joined = only_exposure || is_shorter(study, both, parts);
    }
    parts[0].hypothesis->set_aside = parts[1].hypothesis->set_aside = joined;
    if (!joined) {
        qc_sample_list_free(&both->anchors);
    }
    return joined;
}

static joined_part part_of(const qc_study *study, qc_hypothesis *hypothesis) {
    return (joined_part){hypothesis, qc_study_failures_of(study, hypothesis),
                         qc_study_finds_sharp(study, hypothesis)};
}

void qc_join_last_hypothesis(qc_study *study) {
    qc_hypothesis *last = &study->hypotheses[study->hypothesis_count - 1];
    for (qc_hypothesis *earlier = study->hypotheses; earlier < last; earlier++) {
        if (earlier->set_aside || earlier->symptom != last->symptom) {
            continue;
        }
        joined_part parts[] = {part_of(study, earlier), part_of(study, last)};
        qc_hypothesis both;
        const bool is_fringe =
            has_fringe(study, &parts[0], &parts[1]) || has_fringe(study, &parts[1], &parts[0]);
        const bool is_nested = last->mildest > earlier->severest;
        if ((is_fringe || (!is_nested && are_alike(parts))) &&
            join(study, parts, is_fringe, &both)) {
            qc_sample_list_free(&last->anchors);
            *last = both;
        }
        qc_sample_list_free(&parts[0].failures);
        qc_sample_list_free(&parts[1].failures);
    }
}

void qc_drop_needless_hypotheses(qc_study *study) {
    for (size_t i = study->hypothesis_count; i-- > 0;) {
        qc_hypothesis *hypothesis = &study->hypotheses[i];
        qc_sample_list failures = qc_study_failures_of(study, hypothesis);
        hypothesis->set_aside |= qc_study_explains(study, hypothesis, failures.items[0]);
        qc_sample_list_free(&failures);
    }
}
