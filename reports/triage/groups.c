/* Failures are first cut into pieces that each have a sharp rule. One fault often gives several,
 * since it shows more on some data than on other, so pieces that look alike are joined again. */
#include "reports/triage/groups.h"

#include "reports/triage/constructs.h"
#include "reports/triage/evidence.h"
#include "reports/triage/symptom.h"
#include "reports/triage/watchdog.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

#define MAX_PIECES 12
#define MAX_MESSAGES 12
#define MAX_OPS 16
/* Of those that `fuzz` and `explain` formed. */
#define MAX_GIVEN_GROUPS 160

/* Kernels, probes and programs share a group only where the fault comes and goes. */
enum { KERNELS, PROBES, PROGRAMS, POPULATIONS };
/* Past the messages, there is one sort for each status, steady or not, and one for wrong results.
 */
enum { MAX_SORTS = MAX_MESSAGES + 7 };

typedef struct grouping {
    qc_failure_set groups[UINT8_MAX]; /* as many as a row's `group` can count */
    size_t count;
    qc_dictionary ops; /* holds the groups' `op`, so that equal ones are one pointer */
} grouping;

/* The failures with one symptom. */
typedef struct failure_sort {
    qc_row_list failures[POPULATIONS];
    bool sporadic, mixed_messages;
} failure_sort;

typedef struct sorting {
    qc_dictionary keys;
    failure_sort sorts[MAX_SORTS];
} sorting;

static size_t reach(const qc_failure_set *group) {
    return group->failures.count + qc_facet_rule_count(&group->rule, group->passes);
}

/* Nearly all that meet its rule fail, and they are too many for chance. */
static bool is_sharp(const qc_failure_set *group) {
    return group->failures.count >= 8 && 10 * group->failures.count >= 9 * reach(group);
}

static void count_patterns(const qc_row_list *failures, double *counts) {
    for (size_t i = 0; i < failures->count; i++) {
        uint32_t patterns = failures->rows[i]->patterns;
        counts[QC_PATTERN_NONE] += !patterns;
        for (; patterns; patterns &= patterns - 1) {
            counts[__builtin_ctz(patterns)]++;
        }
    }
}

/* From 0 to 1: the cosine between the counts of their mismatch patterns. */
static double likeness(const qc_failure_set *a, const qc_failure_set *b) {
    double first[QC_PATTERN_COUNT] = {0};
    double second[QC_PATTERN_COUNT] = {0};
    count_patterns(&a->failures, first);
    count_patterns(&b->failures, second);
    return qc_pattern_likeness(first, second);
}

/* A form is one construct, such as a dot product instruction, and kernels of any op may have it. */
static bool names_construct(const qc_table *table, const qc_facet_rule *rule) {
    const uint32_t form = qc_table_column(table, "form");
    for (size_t i = 0; i < rule->count; i++) {
        if (rule->conditions[i].key == form && !rule->conditions[i].negated) {
            return true;
        }
    }
    return false;
}

static bool absorb(const qc_table *table, qc_failure_set *into, const qc_failure_set *piece) {
    qc_failure_set both = {.passes = into->passes, .op = into->op == piece->op ? into->op : NULL};
    for (size_t i = 0; i < into->failures.count; i++) {
        qc_row_list_add(&both.failures, into->failures.rows[i]);
    }
    for (size_t i = 0; i < piece->failures.count; i++) {
        qc_row_list_add(&both.failures, piece->failures.rows[i]);
    }
    both.rule = qc_facet_rule_cover(table, &both.failures, both.passes);
    double alike = likeness(into, piece);
    double widening = (double)reach(&both) / (double)(reach(into) + reach(piece));
    const qc_failure_set *larger = into->failures.count >= piece->failures.count ? into : piece;
    bool joined;
    if ((into->op != piece->op && !names_construct(table, &both.rule)) ||
        (is_sharp(larger) &&
         qc_facet_rule_length(&both.rule) > qc_facet_rule_length(&larger->rule) + QC_RULE_SLACK)) {
        joined = false;
    } else if (is_sharp(into) && is_sharp(piece)) {
        joined = widening <= 1.15 && alike >= 0.3;
    } else {
        joined = (widening <= 1.25 && both.rule.count) || (widening <= 4 && alike >= 0.5);
    }
    qc_row_list_free(joined ? &into->failures : &both.failures);
    if (joined) {
        *into = both;
    }
    return joined;
}

/* Moves the failures that meet the sharpest rule, or all if it is the last, out of `rest`. */
static qc_failure_set cut_piece(const qc_table *table, qc_row_list *rest, const qc_row_list *passes,
                                bool last) {
    qc_facet_rule focus =
        last ? (qc_facet_rule){0} : qc_facet_rule_focus(table, rest, passes, QC_MAX_CONDITIONS);
    qc_failure_set piece = {.passes = passes};
    size_t left = 0;
    for (size_t i = 0; i < rest->count; i++) {
        if (qc_facet_rule_holds(&focus, rest->rows[i])) {
            qc_row_list_add(&piece.failures, rest->rows[i]);
        } else {
            rest->rows[left++] = rest->rows[i];
        }
    }
    rest->count = left;
    piece.rule = qc_facet_rule_cover(table, &piece.failures, passes);
    return piece;
}

/* A join widens a group, after which it may take one that it had refused. */
static void join_pieces(const qc_table *table, grouping *found, size_t first) {
    for (size_t before = 0; before != found->count;) {
        before = found->count;
        for (size_t i = first; i < found->count; i++) {
            for (size_t j = i + 1; j < found->count; j++) {
                if (absorb(table, &found->groups[i], &found->groups[j])) {
                    qc_row_list_free(&found->groups[j].failures);
                    found->groups[j--] = found->groups[--found->count];
                }
            }
        }
    }
}

/* The number of the op that went wrong, which in a chain is that of the first wrong stage. 0 where
 * the failure has a message, since that tells its cause better. */
static uint32_t op_at_fault(const qc_table *table, const qc_row *row, qc_dictionary *ops) {
    if (!row->patterns) {
        return 0;
    }
    if (!(row->patterns >> QC_PATTERN_FIRST_STAGE & 1)) {
        return qc_dictionary_add(ops, qc_row_facet(table, row, "op"));
    }
    qc_record details = qc_row_details(table, row);
    const uint32_t op = details.mismatch ? qc_dictionary_add(ops, details.mismatch->op) : 0;
    qc_record_free(&details);
    return op;
}

static void group_sort(const qc_table *table, const qc_row_list *failures,
                       const qc_row_list *passes, bool by_op, grouping *found) {
    qc_row_list parts[MAX_OPS] = {0};
    for (size_t i = 0; i < failures->count; i++) {
        const uint32_t op = by_op ? op_at_fault(table, failures->rows[i], &found->ops) : 0;
        qc_row_list_add(&parts[op < MAX_OPS ? op : 0], failures->rows[i]);
    }
    const size_t first = found->count;
    for (uint32_t op = 0; op < MAX_OPS; op++) {
        for (size_t i = 1; parts[op].count; i++) {
            const bool is_full =
                found->count + 1 + MAX_OPS + (size_t)POPULATIONS * MAX_SORTS >= UINT8_MAX;
            found->groups[found->count] =
                cut_piece(table, &parts[op], passes, i == MAX_PIECES || is_full);
            found->groups[found->count++].op =
                op && found->ops.count > 1 ? qc_dictionary_text(&found->ops, op) : NULL;
        }
        qc_row_list_free(&parts[op]);
    }
    join_pieces(table, found, first);
}

/* `fuzz` has told its faults apart by reducing them, which is better than any guess from facets.
 * False for a failure that it has not. */
static bool add_to_its_fault(grouping *found, const qc_row *row, uint32_t column,
                             const qc_row_list *passes) {
    const uint32_t value = qc_row_value(row, column);
    if (value == 0 || value >= QC_MAX_RULE_VALUES) {
        return false;
    }
    qc_failure_set *group = found->groups;
    while (group < found->groups + found->count &&
           !(group->reduced && qc_facet_rule_holds(&group->rule, row))) {
        group++;
    }
    if (group == found->groups + MAX_GIVEN_GROUPS) {
        return false;
    }
    if (group == found->groups + found->count) {
        *group = (qc_failure_set){.passes = passes,
                                  .reduced = true,
                                  .rule = {.conditions = {{.key = column}}, .count = 1}};
        group->rule.conditions->listed[value / 8] = (uint8_t)(1 << value % 8);
        found->count++;
    }
    qc_row_list_add(&group->failures, row);
    return true;
}

static int by_name(const void *name, const void *row) {
    return strcmp(name, ((const qc_row *)row)->name);
}

static int population_of(const qc_results *results, const qc_row *row) {
    const qc_strings compiler_ops = qc_header_list(results->header.compiler_ops);
    if (*qc_row_facet(&results->table, row, "construct")) {
        return PROBES;
    }
    return qc_strings_has(&compiler_ops, qc_row_facet(&results->table, row, "op")) ? PROGRAMS
                                                                                   : KERNELS;
}

/* Marks the rows that it takes with a group. A stored name may be of no failure here. */
static void add_cause(grouping *found, qc_results *results, const qc_cause *cause,
                      const qc_row_list *passes) {
    qc_table *table = &results->table;
    qc_failure_set set = {.cause = cause};
    for (size_t i = 0; table->count && i < cause->cases.count; i++) {
        qc_row *row =
            bsearch(cause->cases.items[i], table->rows, table->count, sizeof *row, by_name);
        if (row && qc_status_failed(row->raw) && !row->group) {
            row->group = 1;
            set.passes = &passes[population_of(results, row)];
            qc_row_list_add(&set.failures, row);
        }
    }
    if (set.failures.count) {
        found->groups[found->count++] = set;
    }
}

static void add_to_its_sort(sorting *sorted, const qc_table *table, const qc_row *row,
                            int population) {
    const qc_symptom symptom = qc_row_symptom(table, row);
    /* A race in one kernel fails now twice and now once, and its facets still tell. */
    const bool sporadic = symptom.unsteady && !qc_symptom_is_wrong_results(&symptom);
    char *key = qc_format("%d %s", sporadic, symptom.key);
    const bool mixed = sorted->keys.count >= MAX_MESSAGES && *symptom.message &&
                       !qc_dictionary_find(&sorted->keys, key);
    if (mixed) {
        qc_replace(&key, "%d %s", sporadic,
                   symptom.status == QC_STATUS_FAIL ? "error" : qc_status_name(symptom.status));
    }
    failure_sort *sort = &sorted->sorts[qc_dictionary_add(&sorted->keys, key) - 1];
    sort->sporadic = sporadic;
    sort->mixed_messages |= mixed;
    qc_row_list_add(&sort->failures[sporadic ? KERNELS : population], row);
    free(key);
}

static void add_sort(grouping *found, const qc_table *table, failure_sort *sort,
                     const qc_row_list *passes) {
    const size_t first = found->count;
    if (sort->sporadic) {
        found->groups[found->count++] =
            (qc_failure_set){.failures = sort->failures[KERNELS], .passes = &passes[KERNELS]};
    }
    for (int population = 0; population < POPULATIONS && !sort->sporadic; population++) {
        group_sort(table, &sort->failures[population], &passes[population], population == KERNELS,
                   found);
        qc_row_list_free(&sort->failures[population]);
    }
    for (size_t i = first; i < found->count; i++) {
        found->groups[i].mixed_messages = sort->mixed_messages;
    }
}

/* The largest first, but programs last: their facets say the least about a cause. */
static bool ranks_before(const qc_failure_set *group, const qc_failure_set *other,
                         const qc_row_list *programs) {
    if ((group->passes == programs) != (other->passes == programs)) {
        return other->passes == programs;
    }
    return group->failures.count > other->failures.count;
}

static void rank_groups(qc_results *results, grouping *found, const qc_row_list *programs) {
    qc_table *table = &results->table;
    results->groups = qc_allocate(found->count, sizeof *results->groups);
    while (found->count) {
        qc_failure_set *largest = found->groups;
        for (size_t i = 1; i < found->count; i++) {
            if (ranks_before(&found->groups[i], largest, programs)) {
                largest = &found->groups[i];
            }
        }
        largest->of_programs = largest->passes == programs;
        results->groups[results->group_count++] = qc_group_describe(table, largest);
        for (size_t i = 0; i < largest->failures.count; i++) {
            size_t index = (size_t)(largest->failures.rows[i] - table->rows);
            table->rows[index].group = (uint8_t)results->group_count;
        }
        qc_row_list_free(&largest->failures);
        *largest = found->groups[--found->count];
    }
}

void qc_groups_find(qc_results *results) {
    qc_table *table = &results->table;
    const uint32_t fault = qc_table_column(table, QC_FAULT_FACET);
    qc_row_list passes[POPULATIONS] = {0};
    grouping *found = qc_allocate(1, sizeof *found);
    sorting sorted = {0};
    qc_results_drop_groups(results);
    for (size_t i = 0; i < table->count; i++) {
        table->rows[i].group = 0;
    }
    for (size_t i = 0; i < results->causes.count && found->count < MAX_GIVEN_GROUPS; i++) {
        add_cause(found, results, &results->causes.items[i], passes);
    }
    for (size_t i = 0; i < table->count; i++) {
        const qc_row *row = &table->rows[i];
        const int population = population_of(results, row);
        if (row->group || !qc_status_ran(row->raw) ||
            (strcmp(qc_row_cell(table, row, fault), QC_FAULT_NOT_REDUCED) != 0 &&
             add_to_its_fault(found, row, fault, &passes[population]))) {
            continue;
        }
        if (row->raw == QC_STATUS_PASS) {
            qc_row_list_add(&passes[population], row);
        } else {
            add_to_its_sort(&sorted, table, row, population);
        }
    }
    for (uint32_t i = 0; i < sorted.keys.count; i++) {
        add_sort(found, table, &sorted.sorts[i], passes);
    }
    qc_dictionary_free(&sorted.keys);
    rank_groups(results, found, &passes[PROGRAMS]);
    qc_dictionary_free(&found->ops);
    free(found);
    qc_groups_add_constructs(results);
    qc_groups_add_watchdog(results);
    for (int population = 0; population < POPULATIONS; population++) {
        qc_row_list_free(&passes[population]);
    }
}
