#include "harness/explain/learn.h"

#include "harness/explain/candidates.h"
#include "util/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NO_CANDIDATE SIZE_MAX
/* A condition is usual if this share of the run's cases meets it, and those are enough to tell. */
#define USUAL 0.8
#define NEARLY_ALL 0.97
#define MOST_PASSES 0.7
#define LEAST_USUAL_CASES 30

/* Sets of cases have a bit for each failure, and from the next whole word on, for each pass. */
typedef struct learner {
    qc_sample_list failures, passes;
    size_t failure_words, words;
    double *log_factorials;
    qc_candidates candidates;
    double *costs;
    uint64_t *sets; /* for each candidate, the cases that meet it */
    uint64_t *all, *of_run, *met;
    int64_t *columns; /* for each quantity, its values in the order of the bits */
} learner;

/* Candidates by their indices. */
typedef struct conjunction {
    size_t items[QC_MOST_LEARNED_CONDITIONS];
    size_t count;
    double bits;
} conjunction;

typedef struct case_counts {
    size_t failures, passes;
} case_counts;

static void count_cases(learner *self) {
    const size_t count = self->failures.count + self->passes.count;
    self->failure_words = (self->failures.count + 63) / 64;
    self->words = self->failure_words + (self->passes.count + 63) / 64;
    self->log_factorials = qc_allocate(count + 2, sizeof(double));
    for (size_t i = 2; i < count + 2; i++) {
        self->log_factorials[i] = self->log_factorials[i - 1] + log2((double)i);
    }
}

static void gather_cases(learner *self, const qc_study *study, const qc_hypothesis *hypothesis) {
    for (size_t i = 0; i < study->samples.count; i++) {
        qc_sample *sample = study->samples.items[i];
        if (qc_hypothesis_trusts(hypothesis, sample)) {
            qc_sample_list_add(&self->passes, sample);
        } else if (sample == hypothesis->anchors.items[0] ||
                   (qc_hypothesis_shows_in(hypothesis, sample) &&
                    !qc_study_explains(study, hypothesis, sample))) {
            qc_sample_list_add(&self->failures, sample);
        }
    }
    count_cases(self);
}

static void free_learner(learner *self) {
    qc_sample_list_free(&self->failures);
    qc_sample_list_free(&self->passes);
    free(self->log_factorials);
    free(self->candidates.items);
    free(self->costs);
    free(self->sets);
    free(self->all);
    free(self->of_run);
    free(self->met);
    free(self->columns);
}

/* To say which of these cases failed. */
static double bits_of(const learner *self, case_counts counts) {
    const double *logs = self->log_factorials;
    return logs[counts.failures + counts.passes] - logs[counts.failures] - logs[counts.passes];
}

static double split_bits(const learner *self, case_counts inside) {
    const case_counts outside = {self->failures.count - inside.failures,
                                 self->passes.count - inside.passes};
    /* A rule is about where cases fail, not about where they pass. */
    if (inside.failures * outside.passes < outside.failures * inside.passes) {
        return INFINITY;
    }
    return bits_of(self, inside) + bits_of(self, outside);
}

/* Compilers call a slower function unless they may assume the instruction. */
static size_t count_bits(uint64_t word) {
    word -= word >> 1 & 0x5555555555555555;
    word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
    return (size_t)(((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

static case_counts count_both(const learner *self, const uint64_t *a, const uint64_t *b) {
    case_counts counts = {0};
    for (size_t word = 0; word < self->failure_words; word++) {
        counts.failures += count_bits(a[word] & b[word]);
    }
    for (size_t word = self->failure_words; word < self->words; word++) {
        counts.passes += count_bits(a[word] & b[word]);
    }
    return counts;
}

static void gather_columns(learner *self, size_t quantity_count) {
    self->all = qc_allocate(self->words, sizeof(uint64_t));
    self->of_run = qc_allocate(self->words, sizeof(uint64_t));
    self->met = qc_allocate(self->words, sizeof(uint64_t));
    self->columns = qc_allocate(quantity_count * 64 * self->words, sizeof(int64_t));
    for (size_t i = 0; i < self->failures.count + self->passes.count; i++) {
        const bool failed = i < self->failures.count;
        const size_t index = failed ? i : i - self->failures.count;
        const size_t bit = failed ? index : 64 * self->failure_words + index;
        const qc_sample *sample = (failed ? self->failures : self->passes).items[index];
        self->all[bit / 64] |= UINT64_C(1) << bit % 64;
        self->of_run[bit / 64] |= (uint64_t)sample->of_run << bit % 64;
        for (size_t quantity = 0; quantity < quantity_count; quantity++) {
            self->columns[quantity * 64 * self->words + bit] = sample->values[quantity];
        }
    }
}

/* Any fault is hidden here and there: by data that saturates every output, or by a shape so odd
 * that the faulty part has no work. To list those exceptions would bury the trigger. */
static bool is_mere_exception(const learner *self, const qc_quantities *quantities,
                              const qc_condition *condition, const uint64_t *set) {
    const qc_quantity *quantity = &quantities->items[condition->a];
    const int64_t number = condition->number - condition->negated;
    if (quantity->is_kind_of_data) {
        return qc_condition_holds_for(condition, quantity->plain, quantity->plain);
    }
    /* That the least or the greatest code occurs is usual too, and is a well-known trigger. */
    const bool is_end =
        condition->negated ? number == INT8_MIN : number == INT8_MAX || number == UINT8_MAX;
    const bool is_suspect =
        condition->a != condition->b || (quantity->kind == QC_QUANTITY_DATA && !is_end) ||
        (quantity->kind == QC_QUANTITY_NUMBER && condition->test == QC_TEST_AT_LEAST);
    const bool is_upper_bound =
        condition->test == QC_TEST_AT_LEAST && condition->negated && !is_end;
    if (!is_suspect && !is_upper_bound) {
        return false;
    }
    const case_counts all = count_both(self, self->of_run, self->all);
    const case_counts met = count_both(self, self->of_run, set);
    if (all.failures + all.passes >= LEAST_USUAL_CASES) {
        return (double)(met.failures + met.passes) >=
               (is_suspect ? USUAL : NEARLY_ALL) * (double)(all.failures + all.passes);
    }
    if (is_suspect && quantity->kind == QC_QUANTITY_NUMBER && condition->test == QC_TEST_AT_LEAST) {
        const double below = (double)(condition->number - INT8_MIN) / (UINT8_MAX + 1);
        return (condition->negated ? below : 1 - below) >= USUAL;
    }
    /* Experiments do not draw sizes as a run does, but their data comes about in the same way. */
    return is_suspect && quantity->kind == QC_QUANTITY_DATA && quantity->least == 0 &&
           (double)count_both(self, set, set).passes >= MOST_PASSES * (double)self->passes.count;
}

/* Drops those that rule out no pass. */
static void gather_candidates(learner *self, const qc_quantities *quantities,
                              const qc_sample_list *anchors) {
    qc_candidates *candidates = &self->candidates;
    *candidates = qc_candidates_for(quantities, anchors, &self->failures);
    self->costs = qc_allocate(candidates->count, sizeof(double));
    self->sets = qc_allocate(candidates->count * self->words, sizeof(uint64_t));
    gather_columns(self, quantities->count);
    size_t kept = 0;
    for (size_t i = 0; i < candidates->count; i++) {
        const qc_condition condition = candidates->items[i];
        const int64_t *a = self->columns + 64 * self->words * condition.a;
        const int64_t *b = self->columns + 64 * self->words * condition.b;
        uint64_t *set = self->sets + kept * self->words;
        for (size_t word = 0; word < self->words; word++) {
            set[word] = qc_condition_holds_for_64(&condition, a + 64 * word, b + 64 * word) &
                        self->all[word];
        }
        if (count_both(self, set, set).passes < self->passes.count &&
            !is_mere_exception(self, quantities, &condition, set)) {
            self->costs[kept] = qc_condition_bits(quantities, &condition);
            candidates->items[kept++] = condition;
        }
    }
    candidates->count = kept;
}

/* Sets its bits, and leaves the cases that meet it in `met`. Gives the bits of its conditions. */
static double evaluate(learner *self, conjunction *rule) {
    double cost = 0;
    memcpy(self->met, self->all, self->words * sizeof(uint64_t));
    for (size_t i = 0; i < rule->count; i++) {
        cost += self->costs[rule->items[i]];
        for (size_t word = 0; word < self->words; word++) {
            self->met[word] &= self->sets[rule->items[i] * self->words + word];
        }
    }
    rule->bits = cost + split_bits(self, count_both(self, self->met, self->all));
    return cost;
}

/* The rule with the best further condition, or as it is if none helps. */
static conjunction extend(learner *self, conjunction rule) {
    const double cost = evaluate(self, &rule);
    size_t best = NO_CANDIDATE;
    for (size_t i = 0; i < self->candidates.count && rule.count < QC_COUNT(rule.items); i++) {
        const double bits =
            cost + self->costs[i] +
            split_bits(self, count_both(self, self->met, self->sets + i * self->words));
        if (bits < rule.bits) {
            rule.bits = bits;
            best = i;
        }
    }
    if (best != NO_CANDIDATE) {
        rule.items[rule.count++] = best;
    }
    return rule;
}

static conjunction without(conjunction rule, size_t index) {
    rule.items[index] = rule.items[--rule.count];
    return rule;
}

static bool keep_if_better(conjunction *best, conjunction other) {
    const bool better = other.bits < best->bits - 1e-6;
    *best = better ? other : *best;
    return better;
}

/* Adds, drops or replaces a condition, or replaces two by one or two, for as long as that helps. */
static conjunction improve(learner *self, conjunction best) {
    evaluate(self, &best);
    for (bool improved = true; improved;) {
        const conjunction rule = best;
        improved = keep_if_better(&best, extend(self, rule));
        for (size_t i = 0; i < rule.count; i++) {
            improved |= keep_if_better(&best, extend(self, without(rule, i)));
        }
        for (size_t i = 1; i < rule.count && !improved; i++) {
            for (size_t j = 0; j < i; j++) {
                const conjunction shorter = extend(self, without(without(rule, i), j));
                improved |= keep_if_better(&best, shorter);
                improved |= keep_if_better(&best, extend(self, shorter));
            }
        }
    }
    return best;
}

/* Among the failures of other faults, no one condition may pay for itself, although several do
 * together. So this adds the one that gains most in purity, until no pass is left. */
static conjunction grow_pure(learner *self) {
    conjunction rule = {0};
    while (rule.count < QC_COUNT(rule.items)) {
        evaluate(self, &rule);
        const case_counts before = count_both(self, self->met, self->all);
        const double purity = (double)before.failures / (double)(before.failures + before.passes);
        size_t best = NO_CANDIDATE;
        double most = 0;
        for (size_t i = 0; i < self->candidates.count && before.passes > 0; i++) {
            const case_counts after = count_both(self, self->met, self->sets + i * self->words);
            const double failures = (double)after.failures;
            const double gain = failures *
                                log2(failures / (failures + (double)after.passes) / purity) /
                                sqrt(self->costs[i]);
            if (gain > most) {
                most = gain;
                best = i;
            }
        }
        if (best == NO_CANDIDATE) {
            break;
        }
        rule.items[rule.count++] = best;
    }
    return rule;
}

static conjunction as_conjunction(const learner *self, const qc_trigger *trigger) {
    conjunction rule = {0};
    for (size_t i = 0; i < self->candidates.count && rule.count < QC_COUNT(rule.items); i++) {
        if (qc_trigger_has(trigger, &self->candidates.items[i])) {
            rule.items[rule.count++] = i;
        }
    }
    return rule;
}

/* Replaces the trigger, from which the search also starts, and gives its bits. */
static double search(learner *self, qc_trigger *trigger) {
    conjunction best = improve(self, as_conjunction(self, trigger));
    keep_if_better(&best, improve(self, grow_pure(self)));
    if (trigger->count > 0) {
        keep_if_better(&best, improve(self, (conjunction){0}));
    }
    trigger->count = best.count;
    for (size_t i = 0; i < best.count; i++) {
        trigger->conditions[i] = self->candidates.items[best.items[i]];
    }
    return best.bits;
}

double qc_learn(const qc_study *study, qc_hypothesis *hypothesis) {
    learner self = {0};
    gather_cases(&self, study, hypothesis);
    gather_candidates(&self, &study->quantities, &hypothesis->anchors);
    const double bits = search(&self, &hypothesis->trigger);
    free_learner(&self);
    return bits;
}

static qc_sample_list copy_of(const qc_sample_list *samples) {
    return (qc_sample_list){qc_clone((void *)samples->items, samples->count * sizeof(qc_sample *)),
                            samples->count};
}

qc_trigger qc_learn_difference(const qc_study *study, const qc_sample_list *failures,
                               const qc_sample_list *others) {
    learner self = {.failures = copy_of(failures), .passes = copy_of(others)};
    count_cases(&self);
    gather_candidates(&self, &study->quantities, &(qc_sample_list){failures->items, 1});
    qc_trigger trigger = {0};
    search(&self, &trigger);
    free_learner(&self);
    return trigger;
}

/* By the first trigger that each meets; the last count is of those that meet none. */
static size_t count_first(const qc_sample_list *samples, const qc_trigger *triggers, size_t count,
                          size_t wanted) {
    size_t found = 0;
    for (size_t i = 0; i < samples->count; i++) {
        size_t first = 0;
        while (first < count && !qc_trigger_holds(&triggers[first], samples->items[i]->values)) {
            first++;
        }
        found += first == wanted;
    }
    return found;
}

double qc_learn_bits(const qc_study *study, const qc_hypothesis *hypothesis,
                     const qc_trigger *triggers, size_t count) {
    learner self = {0};
    gather_cases(&self, study, hypothesis);
    double bits = 0;
    for (size_t i = 0; i <= count; i++) {
        bits += bits_of(&self, (case_counts){count_first(&self.failures, triggers, count, i),
                                             count_first(&self.passes, triggers, count, i)});
        for (size_t j = 0; i < count && j < triggers[i].count; j++) {
            bits += qc_condition_bits(&study->quantities, &triggers[i].conditions[j]);
        }
    }
    free_learner(&self);
    return bits;
}
