#include "reports/triage/rules.h"

#include "util/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* For naming a condition's key. */
#define KEY_BITS 3.0
/* Dozens of facets get a try at trimming a rule, and one of them would succeed by luck; the more so
 * as one shape comes back on many kernels. So a later condition must be short, and save this much.
 */
#define LATER_CONDITION_BITS 6.0
#define LATER_CONDITION_VALUES 2
/* "Is a, b or c" reads better than "is not d". */
#define MOST_SPELLED_OUT 3

/* A little more than is needed: rows a power of two apart would compete for one set of the cache.
 */
#define COUNTS_PER_KEY (QC_MAX_RULE_VALUES + 24)

typedef struct share {
    uint32_t value;
    double failures, passes;
} share;

typedef struct rule_search {
    const qc_table *table;
    const qc_row_list *failures, *passes;
    bool covering;
    size_t most_conditions;
    uint32_t (*counts)[COUNTS_PER_KEY][2]; /* by key and value: failures, passes */
    bool contrasted[QC_MAX_FACETS];
} rule_search;

/* A rule in the making, with the bits that each of its conditions takes. */
typedef struct partial_rule {
    qc_facet_rule rule;
    double costs[QC_MAX_CONDITIONS];
} partial_rule;

typedef struct step {
    qc_facet_condition condition;
    double cost, saving;
    bool clears; /* it leaves none of several passes, which luck seldom does */
} step;

void qc_row_list_add(qc_row_list *list, const qc_row *row) {
    list->rows = qc_grow(list->rows, list->count, sizeof(qc_row *));
    list->rows[list->count++] = row;
}

void qc_row_list_free(qc_row_list *list) {
    free(list->rows);
    *list = (qc_row_list){0};
}

bool qc_facet_rule_holds(const qc_facet_rule *rule, const qc_row *row) {
    for (size_t i = 0; i < rule->count; i++) {
        const qc_facet_condition *condition = &rule->conditions[i];
        if (qc_facet_condition_lists(condition, qc_row_value(row, condition->key)) ==
            condition->negated) {
            return false;
        }
    }
    return true;
}

size_t qc_facet_rule_count(const qc_facet_rule *rule, const qc_row_list *list) {
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        count += qc_facet_rule_holds(rule, list->rows[i]);
    }
    return count;
}

qc_row_list qc_facet_rule_filter(const qc_facet_rule *rule, const qc_row_list *list) {
    qc_row_list kept = {0};
    for (size_t i = 0; i < list->count; i++) {
        if (qc_facet_rule_holds(rule, list->rows[i])) {
            qc_row_list_add(&kept, list->rows[i]);
        }
    }
    return kept;
}

size_t qc_facet_rule_length(const qc_facet_rule *rule) {
    size_t length = 0;
    for (size_t i = 0; i < rule->count; i++) {
        length += rule->conditions[i].negated;
        for (uint32_t value = 1; value < QC_MAX_RULE_VALUES; value++) {
            length += qc_facet_condition_lists(&rule->conditions[i], value);
        }
    }
    return length;
}

/* To say which a of a + b things are meant. */
static double bits(double a, double b) {
    return (lgamma(a + b + 1) - lgamma(a + 1) - lgamma(b + 1)) / M_LN2;
}

static void count_values(const rule_search *within, const qc_facet_rule *rule) {
    uint32_t keys = within->table->keys.count;
    memset(within->counts, 0, keys * sizeof *within->counts);
    for (int side = 0; side < 2; side++) {
        const qc_row_list *list = side ? within->passes : within->failures;
        for (size_t i = 0; i < list->count; i++) {
            const qc_row *row = list->rows[i];
            if (!qc_facet_rule_holds(rule, row)) {
                continue;
            }
            for (uint32_t key = 0; key < keys; key++) {
                within->counts[key][qc_row_value(row, key) % QC_MAX_RULE_VALUES][side]++;
            }
        }
    }
}

static int by_failure_rate(const void *left, const void *right) {
    const share *a = left;
    const share *b = right;
    double difference = b->failures * a->passes - a->failures * b->passes;
    return difference < 0 ? -1 : difference > 0 ? 1 : (int)a->value - (int)b->value;
}

/* The best condition on a key keeps its values in order of their failure rate, up to some point. */
static void try_key(const rule_search *within, uint32_t key, size_t most_listed, step *best) {
    share shares[QC_MAX_RULE_VALUES];
    share all = {0};
    size_t count = 0;
    for (uint32_t value = 0; value <= within->table->values[key].count; value++) {
        const uint32_t *counts = within->counts[key][value];
        if (counts[0] || counts[1]) {
            shares[count++] = (share){value, counts[0], counts[1]};
            all.failures += counts[0];
            all.passes += counts[1];
        }
    }
    qsort(shares, count, sizeof *shares, by_failure_rate);
    share kept = {0};
    bool keeps_absent = false;
    for (size_t taken = 1; taken < count; taken++) {
        kept.failures += shares[taken - 1].failures;
        kept.passes += shares[taken - 1].passes;
        keeps_absent |= shares[taken - 1].value == 0;
        size_t left = count - taken;
        size_t listed = keeps_absent || left < taken ? left : taken;
        bool negated = keeps_absent || (left < taken && taken > MOST_SPELLED_OUT);
        /* That a facet merely applies, or that it is none of many things, tells a reader nothing.
         */
        bool vague = (left == 1 && shares[taken].value == 0) || (keeps_absent && left > 1);
        double cost = KEY_BITS + (double)listed * log2((double)count) + negated + 2 * keeps_absent;
        double saving = bits(all.failures, all.passes) - bits(kept.failures, kept.passes) -
                        bits(all.failures - kept.failures, all.passes - kept.passes) - cost;
        bool telling = kept.failures == all.failures && 5 * kept.passes <= 4 * all.passes;
        bool short_enough = most_listed == 1 ? taken == 1 && !negated : listed <= most_listed;
        if (saving > best->saving && short_enough && !vague && (telling || !within->covering)) {
            *best = (step){{.key = key, .negated = negated},
                           cost,
                           saving,
                           kept.passes == 0 && all.passes >= 3};
            for (size_t i = negated ? taken : 0; i < (negated ? count : taken); i++) {
                best->condition.listed[shares[i].value / 8] |= 1u << shares[i].value % 8;
            }
        }
    }
}

static bool has_key(const qc_facet_rule *rule, uint32_t key) {
    for (size_t i = 0; i < rule->count; i++) {
        if (rule->conditions[i].key == key) {
            return true;
        }
    }
    return false;
}

static void extend(const rule_search *within, partial_rule *made, size_t most_listed) {
    while (made->rule.count < within->most_conditions) {
        if ((made->rule.count || within->most_conditions == 1) &&
            most_listed > LATER_CONDITION_VALUES) {
            most_listed = LATER_CONDITION_VALUES;
        }
        count_values(within, &made->rule);
        step best = {0};
        for (uint32_t key = 0; key < within->table->keys.count; key++) {
            if (within->table->values[key].count < QC_MAX_RULE_VALUES && within->contrasted[key] &&
                !has_key(&made->rule, key)) {
                try_key(within, key, most_listed, &best);
            }
        }
        if (best.saving <= (made->rule.count && !best.clears ? LATER_CONDITION_BITS : 0)) {
            return;
        }
        made->costs[made->rule.count] = best.cost;
        made->rule.conditions[made->rule.count++] = best.condition;
    }
}

static double total_bits(const rule_search *within, const partial_rule *made) {
    double failures = (double)qc_facet_rule_count(&made->rule, within->failures);
    double passes = (double)qc_facet_rule_count(&made->rule, within->passes);
    double total = bits(failures, passes) + bits((double)within->failures->count - failures,
                                                 (double)within->passes->count - passes);
    for (size_t i = 0; i < made->rule.count; i++) {
        total += made->costs[i];
    }
    return total;
}

/* Drops conditions that later ones made needless. Gives the bits that the rest take. */
static double prune(const rule_search *within, partial_rule *made) {
    double least = total_bits(within, made);
    for (size_t i = made->rule.count; i-- > 0;) {
        partial_rule shorter = *made;
        shorter.rule.count--;
        for (size_t j = i; j < shorter.rule.count; j++) {
            shorter.rule.conditions[j] = made->rule.conditions[j + 1];
            shorter.costs[j] = made->costs[j + 1];
        }
        double total = total_bits(within, &shorter);
        if (total <= least) {
            least = total;
            *made = shorter;
        }
    }
    return least;
}

/* "Form is dot" says more than a list of eleven kernels, even if it leaves a few cases over. */
static bool says_nearly_as_much(const rule_search *within, const qc_facet_rule *brief,
                                const qc_facet_rule *exact) {
    size_t failures = qc_facet_rule_count(brief, within->failures);
    return qc_facet_rule_length(brief) + QC_RULE_SLACK < qc_facet_rule_length(exact) &&
           brief->count && 3 * failures >= 2 * qc_facet_rule_count(exact, within->failures) &&
           qc_facet_rule_count(brief, within->passes) <=
               qc_facet_rule_count(exact, within->passes) + failures / 20;
}

/* "Only where variant is 1" is a claim about the other variants of the same code. So a facet is of
 * use only if it names the code, or if it varies within a family of kernels that has failures. */
static void find_contrasts(rule_search *within) {
    static const char *const names_of_code[] = {"op",   "kernel",    "family", "form",
                                                "kind", "construct", "type"};
    const qc_table *table = within->table;
    const uint32_t family = qc_table_column(table, "family");
    const qc_row *first_failures[QC_MAX_RULE_VALUES] = {0};
    for (int side = 0; side < 2; side++) {
        const qc_row_list *list = side ? within->passes : within->failures;
        for (size_t i = 0; i < list->count; i++) {
            const qc_row *row = list->rows[i];
            const qc_row **first = &first_failures[qc_row_value(row, family) % QC_MAX_RULE_VALUES];
            *first = *first || side ? *first : row;
            for (uint32_t key = 0; *first && key < table->keys.count; key++) {
                within->contrasted[key] |= qc_row_value(row, key) != qc_row_value(*first, key);
            }
        }
    }
    for (size_t i = 0; i < QC_COUNT(names_of_code); i++) {
        const uint32_t key = qc_table_column(table, names_of_code[i]);
        if (key < QC_MAX_FACETS) {
            within->contrasted[key] = true;
        }
    }
}

/* The greedy choice can be a long list where two short conditions would do, so both are tried. */
static qc_facet_rule find_rule(rule_search within) {
    within.counts = qc_allocate(within.table->keys.count, sizeof *within.counts);
    find_contrasts(&within);
    partial_rule simple = {0};
    partial_rule greedy = {0};
    extend(&within, &simple, 1);
    prune(&within, &simple);
    qc_facet_rule brief = simple.rule;
    extend(&within, &simple, QC_MAX_RULE_VALUES);
    extend(&within, &greedy, QC_MAX_RULE_VALUES);
    free(within.counts);
    double simple_bits = prune(&within, &simple);
    qc_facet_rule exact = simple_bits <= prune(&within, &greedy) ? simple.rule : greedy.rule;
    return says_nearly_as_much(&within, &brief, &exact) ? brief : exact;
}

qc_facet_rule qc_facet_rule_cover(const qc_table *table, const qc_row_list *failures,
                                  const qc_row_list *passes) {
    return find_rule((rule_search){table, failures, passes, true, QC_MAX_CONDITIONS, NULL, {0}});
}

qc_facet_rule qc_facet_rule_focus(const qc_table *table, const qc_row_list *failures,
                                  const qc_row_list *passes, size_t most_conditions) {
    return find_rule((rule_search){table, failures, passes, false, most_conditions, NULL, {0}});
}
