#include "harness/explain/refine.h"

#include "harness/explain/candidates.h"
#include "harness/explain/design.h"
#include "harness/explain/learn.h"
#include "util/memory.h"

#include <math.h>
#include <stdlib.h>

#define MOST_ROUNDS 14
#define MOST_SHRINK_RUNS 160
/* Cases that meet the trigger, in one round; and for each condition, that lack only it. */
#define INSIDE_CASES 24
#define OUTSIDE_CASES 6
#define LEAST_INSIDE_CASES 4
#define NEIGHBOURS_OF_PASSES 8
#define RETRIES 2
#define RETRIED_A_ROUND 16
#define MOST_RETRIED_WORK 4e6
#define BISECTIONS 20

typedef struct round_cases {
    qc_sample *items;
    size_t count;
} round_cases;

static size_t pick(qc_study *study, size_t count) {
    return qc_random_bits(&study->random) % count;
}

/* ---- Around one failure ---- */

typedef struct spec_list {
    qc_spec *items;
    size_t count;
} spec_list;

static void add_spec(void *user, const qc_spec *spec) {
    spec_list *list = user;
    list->items = qc_grow(list->items, list->count, sizeof *spec);
    list->items[list->count++] = *spec;
}

static qc_sample *try_smaller(qc_study *study, const qc_hypothesis *hypothesis,
                              const qc_sample *failure, const qc_spec *spec, int *runs) {
    qc_sample sample = qc_study_measure(study, spec, failure->seed);
    if ((hypothesis && !qc_trigger_holds(&hypothesis->trigger, sample.values)) ||
        qc_study_expects_failure(study, hypothesis, sample.values) ||
        !qc_study_propose(study, spec)) {
        return NULL;
    }
    (*runs)++;
    qc_study_run(study, &sample, 1);
    const bool is_alike = sample.ran && sample.symptom == failure->symptom &&
                          (hypothesis ? qc_hypothesis_shows_in(hypothesis, &sample)
                                      : !qc_study_explains(study, NULL, &sample));
    return is_alike ? study->samples.items[study->samples.count - 1] : NULL;
}

qc_sample *qc_refine_shrink(qc_study *study, const qc_hypothesis *hypothesis, qc_sample *failure,
                            double enough) {
    int runs = 0;
    for (qc_sample *smaller = failure; smaller && failure->work > enough;) {
        spec_list steps = {0};
        const qc_spec pinned = qc_study_pinned(study, failure);
        qc_spec_shrink(&pinned, add_spec, &steps);
        smaller = NULL;
        for (size_t i = 0;
             i < steps.count && !smaller && runs < MOST_SHRINK_RUNS && qc_lab_has_time(study->lab);
             i++) {
            if (!hypothesis && qc_spec_work(&steps.items[i]) > 0.9 * failure->work) {
                continue;
            }
            smaller = try_smaller(study, hypothesis, failure, &steps.items[i], &runs);
        }
        failure = smaller ? smaller : failure;
        free(steps.items);
    }
    return failure;
}

void qc_refine_vary(qc_study *study, const qc_sample *failure) {
    qc_design_allow_pipelines(study);
    for (size_t i = 0; i < 2 * study->quantities.count && qc_lab_has_time(study->lab); i++) {
        qc_sample changed;
        if (qc_design_change(study, failure, i / 2, i % 2 == 0, &changed)) {
            qc_study_run(study, &changed, 1);
        }
    }
}

/* ---- One round ---- */

static void add_case(qc_study *study, const qc_design *design, round_cases *cases) {
    qc_sample made;
    if (qc_design_case(study, design, &made)) {
        cases->items = qc_grow(cases->items, cases->count, sizeof made);
        cases->items[cases->count++] = made;
    }
}

/* The passes that lack only that condition: all that speaks for it. */
static qc_sample_list contrasts_of(const qc_study *study, const qc_hypothesis *hypothesis,
                                   size_t index) {
    qc_sample_list passes = {0};
    for (size_t i = 0; i < study->samples.count; i++) {
        qc_sample *sample = study->samples.items[i];
        if (qc_hypothesis_trusts(hypothesis, sample) &&
            qc_trigger_lacks_only(&hypothesis->trigger, index, sample->values)) {
            qc_sample_list_add(&passes, sample);
        }
    }
    return passes;
}

/* Among conditions that all failures so far meet, one of those that would rule out the most of
 * these passes too. Only a case that breaks it can tell the two apart. */
static const qc_condition *choose_rival(qc_study *study, const qc_trigger *trigger,
                                        const qc_candidates *common, const qc_sample_list *passes) {
    const qc_condition *best = NULL;
    double most = 0;
    for (size_t i = 0; i < common->count; i++) {
        double ruled_out = 0.05;
        for (size_t j = 0; j < passes->count && j < 32; j++) {
            ruled_out += !qc_condition_holds(&common->items[i],
                                             passes->items[passes->count - 1 - j]->values);
        }
        const double weight = ruled_out * qc_random_real(&study->random, 0.3, 1) /
                              qc_condition_bits(&study->quantities, &common->items[i]);
        if (weight > most && !qc_trigger_has(trigger, &common->items[i])) {
            best = &common->items[i];
            most = weight;
        }
    }
    return best;
}

/* One of them, the likelier the shorter it is to state. */
static const qc_condition *choose_simple(qc_study *study, const qc_candidates *common) {
    const qc_condition *chosen = common->items;
    double total = 0;
    for (size_t i = 0; i < common->count; i++) {
        const double weight = exp2(-qc_condition_bits(&study->quantities, &common->items[i]));
        total += weight;
        chosen = qc_random_real(&study->random, 0, total) < weight ? &common->items[i] : chosen;
    }
    return chosen;
}

/* Cases that should fail. They are as unlike the known failures as the trigger allows. */
static void design_inside(qc_study *study, const qc_hypothesis *hypothesis,
                          const qc_sample_list *failures, round_cases *cases) {
    const qc_trigger *trigger = &hypothesis->trigger;
    qc_candidates common = qc_candidates_for(&study->quantities, failures, failures);
    const size_t wanted = study->lab->expects_hangs ? LEAST_INSIDE_CASES : INSIDE_CASES;
    for (size_t i = 0; i < 2 * wanted && cases->count < wanted; i++) {
        qc_design design = {hypothesis, failures, *trigger, i % 3 == 2 ? 24 : 6, false};
        if (i % 3 == 0 && i < wanted && trigger->count > 0) {
            qc_sample_list passes = contrasts_of(study, hypothesis, pick(study, trigger->count));
            const qc_condition *rival = choose_rival(study, trigger, &common, &passes);
            if (rival) {
                design.wanted = qc_trigger_with(*trigger, qc_condition_opposite(*rival));
            }
            qc_sample_list_free(&passes);
        } else if (i % 3 == 1 && common.count > 0) {
            const qc_condition *shared = choose_simple(study, &common);
            design.wanted = qc_trigger_with(*trigger, qc_condition_opposite(*shared));
        }
        add_case(study, &design, cases);
    }
    free(common.items);
}

/* Cases that should pass, and only just. */
static void design_outside(qc_study *study, const qc_hypothesis *hypothesis,
                           const qc_sample_list *failures, round_cases *cases) {
    for (size_t i = 0; i < hypothesis->trigger.count; i++) {
        qc_design design = {hypothesis, failures, hypothesis->trigger, 0, false};
        design.wanted.conditions[i] = qc_condition_opposite(design.wanted.conditions[i]);
        const size_t first = cases->count;
        for (int j = 0; j < OUTSIDE_CASES; j++) {
            design.most_changes = 2 * j;
            design.needs_pipeline = cases->count < first + 2;
            add_case(study, &design, cases);
        }
    }
}

/* A pass or two that meet the trigger cannot pay for a further condition. If one is missing, cases
 * like them pass too, and then it shows. */
static void design_like_passes(qc_study *study, const qc_hypothesis *hypothesis,
                               round_cases *cases) {
    qc_sample_list passes = {0};
    for (size_t i = 0; i < study->samples.count; i++) {
        qc_sample *pass = study->samples.items[i];
        if (qc_hypothesis_trusts(hypothesis, pass) && pass->retries > 0 &&
            qc_trigger_holds(&hypothesis->trigger, pass->values)) {
            qc_sample_list_add(&passes, pass);
        }
    }
    const bool are_few = passes.count > 0 && passes.count < NEIGHBOURS_OF_PASSES;
    for (int i = 0; are_few && !study->lab->expects_hangs && i < NEIGHBOURS_OF_PASSES; i++) {
        add_case(study, &(qc_design){hypothesis, &passes, hypothesis->trigger, 5, false}, cases);
    }
    qc_sample_list_free(&passes);
}

static bool is_worth_retrying(const qc_study *study, const qc_hypothesis *hypothesis,
                              const qc_sample *pass) {
    return qc_hypothesis_trusts(hypothesis, pass) && pass->work <= MOST_RETRIED_WORK &&
           (study->pipeline_allowance > INSIDE_CASES ||
            !qc_study_needs_pipeline(study, &pass->spec));
}

static qc_trigger without_values(const qc_study *study, qc_trigger trigger) {
    for (size_t i = trigger.count; i-- > 0;) {
        if (study->quantities.items[trigger.conditions[i].a].kind == QC_QUANTITY_DATA) {
            trigger = qc_trigger_without(&trigger, i);
        }
    }
    return trigger;
}

/* Whether nearly every case with the default data fails if it meets the trigger. */
static bool needs_no_values(const qc_study *study, const qc_hypothesis *hypothesis,
                            const qc_trigger *trigger, size_t kind_of_data) {
    size_t failed = 0;
    size_t passed = 0;
    for (size_t i = 0; i < study->samples.count; i++) {
        const qc_sample *sample = study->samples.items[i];
        if (sample->values[kind_of_data] == study->quantities.items[kind_of_data].plain &&
            qc_trigger_holds(trigger, sample->values)) {
            failed += qc_hypothesis_shows_in(hypothesis, sample);
            passed += qc_hypothesis_trusts(hypothesis, sample);
        }
    }
    return failed >= 8 && 20 * passed <= failed;
}

/* Data that aims at one kind of fault can hide others with every seed, as tiny scales hide a wrong
 * sum. A condition on values would then be learned that only describes this data. So where the
 * fault needs no special values, a pass does not count if it fails with the default data. */
static void retry_with_default_data(qc_study *study, const qc_hypothesis *hypothesis,
                                    size_t kind_of_data) {
    const qc_trigger trigger = without_values(study, hypothesis->trigger);
    if (!needs_no_values(study, hypothesis, &trigger, kind_of_data)) {
        return;
    }
    int retried = 0;
    for (size_t i = study->samples.count; i-- > 0 && retried < RETRIED_A_ROUND;) {
        qc_sample *pass = study->samples.items[i];
        if (!is_worth_retrying(study, hypothesis, pass) || pass->had_default_data ||
            !qc_trigger_holds(&trigger, pass->values)) {
            continue;
        }
        pass->had_default_data = true;
        qc_sample again;
        if (qc_design_change(study, pass, kind_of_data, true, &again)) {
            retried++;
            qc_study_run(study, &again, 1);
            pass->lucky = again.ran && qc_hypothesis_shows_in(hypothesis, &again);
        }
    }
}

/* A small output may hide a fault by chance, so passes that should have failed get other seeds. */
static void retry_passes(qc_study *study, const qc_hypothesis *hypothesis) {
    int retried = 0;
    for (size_t i = study->samples.count; i-- > 0 && retried < RETRIED_A_ROUND;) {
        qc_sample *pass = study->samples.items[i];
        if (!is_worth_retrying(study, hypothesis, pass) || pass->retries > 0 ||
            !qc_trigger_holds(&hypothesis->trigger, pass->values)) {
            continue;
        }
        retried++;
        const qc_spec pinned = qc_study_pinned(study, pass);
        while (pass->retries < RETRIES && !pass->lucky) {
            qc_sample *again = qc_study_try(study, &pinned, pass->seed + ++pass->retries);
            pass->lucky = again && qc_hypothesis_shows_in(hypothesis, again);
            if (again && qc_hypothesis_spares(hypothesis, again)) {
                /* One case counts once. */
                again->lucky = true;
            }
        }
    }
}

/* The value of the nearest pass beyond a threshold, or QC_ABSENT. */
static int64_t nearest_pass(const qc_study *study, const qc_hypothesis *hypothesis, size_t index) {
    const qc_condition *threshold = &hypothesis->trigger.conditions[index];
    qc_sample_list passes = contrasts_of(study, hypothesis, index);
    int64_t nearest = QC_ABSENT;
    for (size_t i = 0; i < passes.count; i++) {
        const int64_t value = passes.items[i]->values[threshold->a];
        if (value != QC_ABSENT &&
            (nearest == QC_ABSENT || (value < nearest) == threshold->negated)) {
            nearest = value;
        }
    }
    qc_sample_list_free(&passes);
    return nearest;
}

/* Narrows the gap between the failures and the passes on either side of a threshold. */
static void bisect(qc_study *study, const qc_hypothesis *hypothesis, const qc_sample_list *failures,
                   size_t index) {
    const qc_condition threshold = hypothesis->trigger.conditions[index];
    const int64_t pass = nearest_pass(study, hypothesis, index);
    int64_t low = threshold.negated ? threshold.number - 1 : pass;
    int64_t high = threshold.negated ? pass : threshold.number;
    for (int i = 0; i < BISECTIONS && pass != QC_ABSENT && high - low > 1; i++) {
        qc_condition from = {QC_TEST_AT_LEAST, false, threshold.a, threshold.a, 0, 0};
        qc_condition below = qc_condition_opposite(from);
        from.number = low + 1 + (high - low - 1) / 3;
        below.number = high - (high - low - 1) / 3;
        const qc_trigger others = qc_trigger_without(&hypothesis->trigger, index);
        const qc_design design = {hypothesis, failures,
                                  qc_trigger_with(qc_trigger_with(others, from), below), 1, false};
        qc_sample made;
        if (!qc_design_case(study, &design, &made)) {
            return;
        }
        qc_study_run(study, &made, 1);
        if (!made.ran || made.values[threshold.a] == QC_UNKNOWN) {
            return;
        }
        *(qc_hypothesis_shows_in(hypothesis, &made) != threshold.negated ? &high : &low) =
            made.values[threshold.a];
    }
}

static void experiment(qc_study *study, const qc_hypothesis *hypothesis, bool is_settling) {
    qc_design_allow_pipelines(study);
    qc_sample_list failures = qc_study_failures_of(study, hypothesis);
    round_cases cases = {0};
    design_inside(study, hypothesis, &failures, &cases);
    design_outside(study, hypothesis, &failures, &cases);
    design_like_passes(study, hypothesis, &cases);
    qc_study_run(study, cases.items, cases.count);
    for (size_t i = 0; i < hypothesis->trigger.count && is_settling; i++) {
        if (hypothesis->trigger.conditions[i].test == QC_TEST_AT_LEAST) {
            bisect(study, hypothesis, &failures, i);
        }
    }
    for (size_t i = 0; i < study->quantities.count && is_settling; i++) {
        if (study->quantities.items[i].is_kind_of_data) {
            retry_with_default_data(study, hypothesis, i);
        }
    }
    if (is_settling) {
        retry_passes(study, hypothesis);
    }
    free(cases.items);
    qc_sample_list_free(&failures);
}

/* A rule that must hold for one failure can swallow the many of another fault, and fit neither.
 * Starting from one of those then gives a far better rule, and the first failure waits its turn. */
static void learn(qc_study *study, qc_hypothesis *hypothesis) {
    double least = qc_learn(study, hypothesis);
    qc_sample_list failures = qc_study_failures_of(study, hypothesis);
    for (int i = 0;
         i < 2 && hypothesis->anchors.count == 1 && qc_study_passes_of(study, hypothesis) > 0;
         i++) {
        const qc_trigger trigger = hypothesis->trigger;
        qc_sample *anchor = hypothesis->anchors.items[0];
        hypothesis->anchors.items[0] = failures.items[pick(study, failures.count)];
        const double bits = qc_learn(study, hypothesis);
        if (bits > least - 1) {
            hypothesis->trigger = trigger;
            hypothesis->anchors.items[0] = anchor;
            break;
        }
        least = bits;
    }
    size_t small = 0;
    size_t ordinary = 0;
    for (size_t i = 0; i < failures.count; i++) {
        ordinary += !failures.items[i]->is_degenerate;
        small += qc_severity_of(failures.items[i]->wrong.patterns) == QC_SEVERITY_OFF_BY_ONE;
    }
    hypothesis->is_ordinary = ordinary >= 2 && 5 * ordinary >= failures.count;
    if (small == failures.count && small >= 16) {
        hypothesis->severest = QC_SEVERITY_OFF_BY_ONE;
    }
    qc_sample_list_free(&failures);
}

void qc_refine(qc_study *study, qc_hypothesis *hypothesis, int quiet_rounds) {
    const qc_trigger first = hypothesis->trigger;
    learn(study, hypothesis);
    int quiet = 0;
    for (int round = 0; round < MOST_ROUNDS && quiet < quiet_rounds && qc_lab_has_time(study->lab);
         round++) {
        const qc_trigger before = hypothesis->trigger;
        experiment(study, hypothesis, round > 0 || qc_triggers_equal(&first, &before));
        learn(study, hypothesis);
        quiet = qc_triggers_equal(&before, &hypothesis->trigger) ? quiet + 1 : 0;
    }
}

/* ---- The check ---- */

/* Where experiments leave a gap at a threshold, a power of two in it is the likeliest place. */
static void round_thresholds(const qc_study *study, qc_hypothesis *hypothesis) {
    qc_trigger *trigger = &hypothesis->trigger;
    for (size_t i = 0; i < trigger->count; i++) {
        qc_condition *threshold = &trigger->conditions[i];
        if (threshold->test != QC_TEST_AT_LEAST || threshold->negated || threshold->number < 16) {
            continue;
        }
        const int64_t power = INT64_C(1) << (63 - __builtin_clzll((uint64_t)threshold->number));
        const int64_t pass = nearest_pass(study, hypothesis, i);
        if (pass != QC_ABSENT && pass <= power && power < threshold->number) {
            threshold->number = pass < power ? power : power + 1;
        }
    }
}

static void count_outcomes(const qc_study *study, const qc_hypothesis *hypothesis,
                           const round_cases *cases, size_t *ran, size_t *failed) {
    for (size_t i = 0; i < cases->count; i++) {
        const qc_sample *sample = &cases->items[i];
        const bool is_own = qc_hypothesis_shows_in(hypothesis, sample) &&
                            !qc_study_explains(study, hypothesis, sample);
        *ran += sample->ran && (is_own || qc_hypothesis_spares(hypothesis, sample));
        *failed += sample->ran && is_own;
    }
}

void qc_refine_check(qc_study *study, qc_hypothesis *hypothesis) {
    round_thresholds(study, hypothesis);
    qc_design_allow_pipelines(study);
    qc_sample_list failures = qc_study_failures_of(study, hypothesis);
    round_cases inside = {0};
    round_cases outside = {0};
    design_inside(study, hypothesis, &failures, &inside);
    design_outside(study, hypothesis, &failures, &outside);
    qc_study_run(study, outside.items, outside.count);
    qc_study_run(study, inside.items, inside.count);
    qc_check check = {.contrasted = true};
    count_outcomes(study, hypothesis, &inside, &check.inside, &check.inside_failed);
    count_outcomes(study, hypothesis, &outside, &check.outside, &check.outside_failed);
    for (size_t i = 0; i < hypothesis->trigger.count; i++) {
        qc_sample_list passes = contrasts_of(study, hypothesis, i);
        check.contrasted &= passes.count > 0;
        qc_sample_list_free(&passes);
    }
    check.confirmed = check.inside >= LEAST_INSIDE_CASES && check.inside_failed >= 2 &&
                      check.outside >= hypothesis->trigger.count && check.outside_failed == 0 &&
                      check.contrasted;
    hypothesis->check = check;
    free(inside.items);
    free(outside.items);
    qc_sample_list_free(&failures);
}
