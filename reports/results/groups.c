/* Failures are first cut into pieces that each have a sharp rule. One fault often gives several,
 * since it shows more on some data than on other, so pieces that look alike are joined again. */
#include "reports/results/groups.h"

#include "reports/results/evidence.h"

#include <math.h>

#define MAX_PIECES 12

/* Failures of different sorts never share a group, and nor do probes and kernels. */
enum { WRONG, CRASHED, HUNG, SORTS };
enum { KERNELS, PROBES, POPULATIONS };

typedef struct grouping {
    qc_group groups[POPULATIONS * SORTS * MAX_PIECES];
    size_t count;
} grouping;

static size_t reach(const qc_group *group) {
    return group->failures.count + qc_rule_count(&group->rule, group->passes);
}

/* Nearly all that meet its rule fail, and they are too many for chance. */
static bool is_sharp(const qc_group *group) {
    return group->failures.count >= 8 && 10 * group->failures.count >= 9 * reach(group);
}

static void count_symptoms(const qc_crowd *failures, double *symptoms) {
    for (size_t i = 0; i < failures->count; i++) {
        uint32_t patterns = failures->cases[i]->patterns;
        symptoms[QC_MAX_MISMATCH_PATTERNS] += !patterns;
        for (; patterns; patterns &= patterns - 1) {
            symptoms[__builtin_ctz(patterns)]++;
        }
    }
}

/* From 0 to 1: the cosine between the counts of their mismatch patterns. */
static double likeness(const qc_group *a, const qc_group *b) {
    double first[QC_MAX_MISMATCH_PATTERNS + 1] = {0};
    double second[QC_MAX_MISMATCH_PATTERNS + 1] = {0};
    count_symptoms(&a->failures, first);
    count_symptoms(&b->failures, second);
    double product = 0;
    double first_norm = 0;
    double second_norm = 0;
    for (size_t i = 0; i <= QC_MAX_MISMATCH_PATTERNS; i++) {
        product += first[i] * second[i];
        first_norm += first[i] * first[i];
        second_norm += second[i] * second[i];
    }
    return product / sqrt(first_norm * second_norm);
}

static bool absorb(const qc_results *results, qc_group *into, const qc_group *piece) {
    qc_group both = {.passes = into->passes};
    for (size_t i = 0; i < into->failures.count; i++) {
        qc_crowd_add(&both.failures, into->failures.cases[i]);
    }
    for (size_t i = 0; i < piece->failures.count; i++) {
        qc_crowd_add(&both.failures, piece->failures.cases[i]);
    }
    both.rule = qc_rule_cover(results, &both.failures, both.passes);
    double alike = likeness(into, piece);
    double widening = (double)reach(&both) / (double)(reach(into) + reach(piece));
    const qc_group *larger = into->failures.count >= piece->failures.count ? into : piece;
    bool joined;
    if (is_sharp(larger) &&
        qc_rule_length(&both.rule) > qc_rule_length(&larger->rule) + QC_RULE_SLACK) {
        joined = false;
    } else if (is_sharp(into) && is_sharp(piece)) {
        joined = widening <= 1.15 && alike >= 0.3;
    } else {
        joined = (widening <= 1.25 && both.rule.count) || (widening <= 4 && alike >= 0.5);
    }
    qc_crowd_free(joined ? &into->failures : &both.failures);
    if (joined) {
        *into = both;
    }
    return joined;
}

/* Moves the failures that meet the sharpest rule, or all if it is the last, out of `rest`. */
static qc_group cut_piece(const qc_results *results, qc_crowd *rest, const qc_crowd *passes,
                          bool last) {
    qc_rule focus = last ? (qc_rule){0} : qc_rule_focus(results, rest, passes, QC_MAX_CONDITIONS);
    qc_group piece = {.passes = passes};
    size_t left = 0;
    for (size_t i = 0; i < rest->count; i++) {
        if (qc_rule_holds(&focus, rest->cases[i])) {
            qc_crowd_add(&piece.failures, rest->cases[i]);
        } else {
            rest->cases[left++] = rest->cases[i];
        }
    }
    rest->count = left;
    piece.rule = qc_rule_cover(results, &piece.failures, passes);
    return piece;
}

/* A join widens a group, after which it may take one that it had refused. */
static void join_pieces(const qc_results *results, grouping *found, size_t first) {
    for (size_t before = 0; before != found->count;) {
        before = found->count;
        for (size_t i = first; i < found->count; i++) {
            for (size_t j = i + 1; j < found->count; j++) {
                if (absorb(results, &found->groups[i], &found->groups[j])) {
                    qc_crowd_free(&found->groups[j].failures);
                    found->groups[j--] = found->groups[--found->count];
                }
            }
        }
    }
}

static void group_sort(const qc_results *results, qc_crowd *failures, const qc_crowd *passes,
                       grouping *found) {
    size_t first = found->count;
    for (size_t i = 1; failures->count; i++) {
        found->groups[found->count++] = cut_piece(results, failures, passes, i == MAX_PIECES);
    }
    join_pieces(results, found, first);
}

static json_t *rank_groups(qc_results *results, grouping *found) {
    json_t *groups = json_array();
    while (found->count) {
        qc_group *largest = found->groups;
        for (size_t i = 1; i < found->count; i++) {
            if (found->groups[i].failures.count > largest->failures.count) {
                largest = &found->groups[i];
            }
        }
        json_array_append_new(groups, qc_group_json(results, largest));
        for (size_t i = 0; i < largest->failures.count; i++) {
            size_t index = (size_t)(largest->failures.cases[i] - results->cases);
            results->cases[index].group = (uint8_t)json_array_size(groups);
        }
        qc_crowd_free(&largest->failures);
        *largest = found->groups[--found->count];
    }
    return groups;
}

void qc_results_find_groups(qc_results *results) {
    qc_crowd failures[POPULATIONS][SORTS] = {0};
    qc_crowd passes[POPULATIONS] = {0};
    for (size_t i = 0; i < results->count; i++) {
        qc_case *item = &results->cases[i];
        int population = *qc_case_facet(results, item, "construct") ? PROBES : KERNELS;
        int sort = item->raw == QC_STATUS_CRASH     ? CRASHED
                   : item->raw == QC_STATUS_TIMEOUT ? HUNG
                                                    : WRONG;
        item->group = 0;
        if (qc_status_ran(item->raw)) {
            qc_crowd_add(item->raw == QC_STATUS_PASS ? &passes[population]
                                                     : &failures[population][sort],
                         item);
        }
    }
    grouping found = {0};
    for (int population = 0; population < POPULATIONS; population++) {
        for (int sort = 0; sort < SORTS; sort++) {
            group_sort(results, &failures[population][sort], &passes[population], &found);
            qc_crowd_free(&failures[population][sort]);
        }
    }
    json_t *groups = rank_groups(results, &found);
    qc_groups_add_constructs(results, groups);
    json_object_set_new(results->header, "groups", groups);
    qc_crowd_free(&passes[KERNELS]);
    qc_crowd_free(&passes[PROBES]);
}

const json_t *qc_results_groups(const qc_results *results) {
    return qc_results_member(results, "groups");
}
