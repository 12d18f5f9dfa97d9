#include "reports/triage/evidence.h"

#include "reports/results/wording.h"
#include "reports/triage/symptom.h"
#include "util/memory.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

/* Details are on disk, so only so many of a group's cases are asked for theirs. */
#define DETAIL_SAMPLES 200

/* ---- Facets ---- */

static int in_natural_order(const void *a, const void *b) {
    return qc_text_compare_naturally(*(const char *const *)a, *(const char *const *)b);
}

static qc_group_condition describe_condition(const qc_table *table,
                                             const qc_facet_condition *condition) {
    qc_group_condition described = {.key = qc_duplicate(table->keys.texts[condition->key]),
                                    .negated = condition->negated};
    const qc_dictionary *all = &table->values[condition->key];
    for (uint32_t value = 1; value <= all->count; value++) {
        if (qc_facet_condition_lists(condition, value)) {
            qc_strings_add(&described.values, qc_dictionary_text(all, value));
        }
    }
    /* Sorted, so that the words don't depend on the order in which cases finished. */
    if (described.values.count) {
        qsort(described.values.items, described.values.count, sizeof(char *), in_natural_order);
    }
    char *list = qc_join(&described.values, " or ", 5);
    described.text = qc_format("%s is %s%s", described.key, condition->negated ? "not " : "", list);
    free(list);
    for (size_t i = 0; described.key[i]; i++) {
        if (described.key[i] == '_') {
            described.text[i] = ' ';
        }
    }
    if (qc_facet_condition_lists(condition, 0)) {
        qc_strings_add(&described.values, "");
    }
    return described;
}

/* Gives a new string: "form is accsat and bias is yes". */
static char *add_conditions(qc_group *group, const qc_table *table, const qc_facet_rule *rule) {
    qc_strings texts = {0};
    group->conditions = qc_allocate(rule->count, sizeof *group->conditions);
    group->condition_count = rule->count;
    for (size_t i = 0; i < rule->count; i++) {
        group->conditions[i] = describe_condition(table, &rule->conditions[i]);
        qc_strings_add(&texts, group->conditions[i].text);
    }
    char *where = qc_join(&texts, " and ", QC_MAX_CONDITIONS);
    qc_strings_free(&texts);
    return where;
}

static bool all_have(const qc_row_list *list, uint32_t key, uint16_t value) {
    for (size_t i = 0; i < list->count; i++) {
        if (qc_row_value(list->rows[i], key) != value) {
            return false;
        }
    }
    return true;
}

static void add_shared(qc_group *group, const qc_table *table, const qc_failure_set *set) {
    group->shared = qc_allocate(table->keys.count, sizeof *group->shared);
    for (uint32_t key = 0; key < table->keys.count; key++) {
        uint16_t value = qc_row_value(set->failures.rows[0], key);
        bool in_rule = false;
        for (size_t i = 0; i < set->rule.count; i++) {
            in_rule |= set->rule.conditions[i].key == key && !set->rule.conditions[i].negated;
        }
        if (value && !in_rule && all_have(&set->failures, key, value) &&
            (!set->passes->count || !all_have(set->passes, key, value))) {
            group->shared[group->shared_count++] =
                (qc_facet){qc_duplicate(table->keys.texts[key]),
                           qc_duplicate(qc_dictionary_text(&table->values[key], value))};
        }
    }
}

static void tell_rule(qc_group *group, const qc_failure_set *set, const char *where) {
    if (!set->passes->count) {
        qc_strings_add(&group->evidence, "No comparable case passed, so the facets cannot narrow "
                                         "down the cause.");
    } else if (!set->rule.count) {
        qc_sentences_add(&group->evidence,
                         "No facet clearly sets %s apart from the %s that passed.",
                         group->cases == 1 ? "this case" : "these cases",
                         qc_counted(group->passes, "case").text);
    } else if (!group->passes) {
        qc_sentences_add(&group->evidence, "Every case where %s failed, while %s passed.", where,
                         qc_counted(set->passes->count, "other case").text);
    } else {
        qc_sentences_add(&group->evidence,
                         "Seen only where %s: %s such cases failed, and %s passed.", where,
                         qc_number(group->cases).text, qc_number(group->passes).text);
    }
}

/* Where only some of the cases under the rule fail: the facet that makes it most likely. */
static void tell_likeliest(qc_group *group, const qc_table *table, const qc_failure_set *set) {
    qc_row_list passes = qc_facet_rule_filter(&set->rule, set->passes);
    qc_facet_rule focus = qc_facet_rule_focus(table, &set->failures, &passes, 1);
    size_t failed = qc_facet_rule_count(&focus, &set->failures);
    size_t inside = failed + qc_facet_rule_count(&focus, &passes);
    size_t failed_outside = set->failures.count - failed;
    size_t outside = set->failures.count + passes.count - inside;
    if (focus.count && failed * outside >= 2 * failed_outside * inside) {
        qc_group_condition condition = describe_condition(table, &focus.conditions[0]);
        qc_sentences_add(&group->evidence,
                         "Failures are most frequent where %s: %s of %s such cases failed, "
                         "against %s of the other %s.",
                         condition.text, qc_number(failed).text, qc_number(inside).text,
                         qc_number(failed_outside).text, qc_number(outside).text);
        qc_group_condition_free(&condition);
    }
    qc_row_list_free(&passes);
}

/* ---- Mismatch patterns ---- */

/* Among equals, the one that more cases put first. */
static int commonest_first(const void *left, const void *right) {
    const qc_group_pattern *a = left;
    const qc_group_pattern *b = right;
    if (a->cases != b->cases) {
        return a->cases > b->cases ? -1 : 1;
    }
    if (a->leads != b->leads) {
        return a->leads > b->leads ? -1 : 1;
    }
    return a->id < b->id ? -1 : 1;
}

static void add_patterns(qc_group *group, const qc_row_list *failures) {
    qc_group_pattern all[QC_PATTERN_COUNT] = {0};
    for (size_t i = 0; i < failures->count; i++) {
        all[failures->rows[i]->first_pattern].leads++;
        for (uint32_t rest = failures->rows[i]->patterns; rest; rest &= rest - 1) {
            all[__builtin_ctz(rest)].cases++;
        }
    }
    for (qc_pattern_id id = 0; id < QC_PATTERN_COUNT; id++) {
        all[id].id = id;
        if (all[id].cases) {
            group->patterns[group->pattern_count++] = all[id];
        }
    }
    qsort(group->patterns, group->pattern_count, sizeof *group->patterns, commonest_first);
}

/* The one says that there is no pattern, and the other has a sentence of its own. */
static bool is_telling(const qc_group_pattern *pattern) {
    return pattern->id != QC_PATTERN_EVERYWHERE && pattern->id != QC_PATTERN_FIRST_STAGE;
}

/* Of the patterns that most cases have, the one that most of them put first. */
static qc_pattern_id leading_pattern(const qc_group *group) {
    const qc_group_pattern *best = NULL;
    for (size_t i = 0; i < group->pattern_count; i++) {
        const qc_group_pattern *pattern = &group->patterns[i];
        if (is_telling(pattern) && 4 * pattern->cases >= 3 * group->cases &&
            (!best || pattern->leads > best->leads)) {
            best = pattern;
        }
    }
    return best ? best->id : QC_PATTERN_NONE;
}

static void tell_patterns(qc_group *group) {
    qc_strings parts = {0};
    for (size_t i = 0; i < group->pattern_count && i < 3; i++) {
        const qc_group_pattern *pattern = &group->patterns[i];
        if (3 * pattern->cases >= group->cases && is_telling(pattern)) {
            qc_sentences_add(&parts, "%s (%s)", qc_group_pattern_text(pattern->id),
                             pattern->cases == group->cases
                                 ? "every case"
                                 : qc_counted(pattern->cases, "case").text);
        }
    }
    if (parts.count) {
        char *text = qc_join(&parts, " and ", 3);
        qc_sentences_add(&group->evidence, "The mismatches show %s.", text);
        free(text);
    }
    qc_strings_free(&parts);
}

/* ---- Details ---- */

/* The phase of a crash, or the first wrong stage of a case with several, if it is always one. */
static void tell_place(qc_group *group, const qc_table *table, const qc_row_list *failures) {
    qc_dictionary phases = {0};
    qc_dictionary stages = {0};
    qc_dictionary tensors = {0};
    bool all_have_phases = true;
    size_t stride = (failures->count + DETAIL_SAMPLES - 1) / DETAIL_SAMPLES;
    for (size_t i = 0; i < failures->count; i += stride) {
        qc_record details = qc_row_details(table, failures->rows[i]);
        if (details.mismatch && details.mismatch->stages > 1) {
            qc_dictionary_add(&stages, details.mismatch->op);
            qc_dictionary_add(&tensors, details.mismatch->tensor);
        }
        all_have_phases &=
            !details.mismatch && qc_dictionary_add(&phases, qc_or_empty(qc_record_phase(&details)));
        qc_record_free(&details);
    }
    const char *sampled = stride > 1 ? " sampled" : "";
    if (all_have_phases && phases.count == 1) {
        group->phase = qc_duplicate(phases.texts[0]);
        qc_sentences_add(&group->evidence, "Every%s case failed in the phase \"%s\".", sampled,
                         group->phase);
    }
    if (stages.count == 1) {
        group->stage_op = qc_duplicate(stages.texts[0]);
        /* The stages of a dynquant are its three outputs. */
        const bool by_output = tensors.count == 1 && strcmp(group->stage_op, "dynquant") == 0;
        qc_sentences_add(
            &group->evidence,
            "In every%s case with several stages, the first wrong stage is the %s%s%s.", sampled,
            group->stage_op, by_output ? ", in its " : "", by_output ? tensors.texts[0] : "");
    }
    qc_dictionary_free(&phases);
    qc_dictionary_free(&stages);
    qc_dictionary_free(&tensors);
}

/* ---- The whole ---- */

/* Small, steady, and showing the group's pattern. */
static const qc_row *pick_example(const qc_row_list *failures, qc_pattern_id pattern) {
    const qc_row *best = failures->rows[0];
    double least = 0;
    for (size_t i = 0; i < failures->count; i++) {
        const qc_row *row = failures->rows[i];
        /* A handful of outputs shows no pattern to the eye. */
        double size = row->elements >= 64 ? row->elements : 4096 - row->elements;
        size += (double)strlen(row->name);
        size *= row->raw == QC_STATUS_FLAKE ? 1e6 : 1;
        size *= pattern && !(row->patterns >> pattern & 1) ? 1e3 : 1;
        if (i == 0 || size < least) {
            best = row;
            least = size;
        }
    }
    return best;
}

static bool names_op(const qc_group *group) {
    for (size_t i = 0; i < group->condition_count; i++) {
        if (strcmp(group->conditions[i].key, "op") == 0 && group->conditions[i].values.count == 1 &&
            !group->conditions[i].negated) {
            return true;
        }
    }
    return false;
}

static char *make_title(const qc_table *table, const qc_failure_set *set, const qc_group *group,
                        const qc_symptom *symptom, const char *where) {
    const qc_row *first = set->failures.rows[0];
    const qc_pattern_id pattern = leading_pattern(group);
    const char *words = pattern ? qc_group_pattern_text(pattern) : qc_symptom_words(symptom);
    const int initial = *words >= 'a' && *words <= 'z' ? *words - 'a' + 'A' : *words;
    if (group->unsteady) {
        return qc_format("%c%s, not every time%s%s", initial, words + 1, *where ? ", where " : "",
                         where);
    }
    const char *op = names_op(group) ? "" : qc_or_empty(set->op);
    if (*where) {
        return qc_format("%c%s%s%s where %s", initial, words + 1, *op ? " in " : "", op, where);
    }
    const char *scope = set->failures.count == 1 ? first->name
                        : set->passes->count     ? "cases that no facet sets apart"
                        : set->of_programs       ? "programs, of which none passed"
                        : *qc_row_facet(table, first, "construct")
                            ? "probes, of which none passed"
                            : "kernel cases, of which none passed";
    const bool adds_op = *op && set->failures.count > 1;
    return qc_format("%c%s in %s%s%s", initial, words + 1, adds_op ? op : "", adds_op ? " " : "",
                     scope);
}

static void describe_cause(qc_group *group, const qc_cause *cause) {
    group->title = qc_duplicate(cause->title);
    group->checked = cause->checked;
    group->studied = true;
    group->unsteady = cause->unsteady;
    group->passes = cause->passes;
    group->smallest = qc_duplicate(cause->smallest);
    qc_strings_add_all(&group->evidence, cause->evidence.items);
    qc_strings_add_all(&group->rerun, cause->rerun.items);
    group->condition_count = cause->conditions.count;
    group->conditions = qc_allocate(group->condition_count, sizeof *group->conditions);
    for (size_t i = 0; i < group->condition_count; i++) {
        group->conditions[i] = (qc_group_condition){
            .key = qc_duplicate(""), .text = qc_duplicate(cause->conditions.items[i])};
    }
}

static void tell_unsteady(qc_group *group, const qc_table *table, const qc_row *example,
                          const qc_symptom *symptom) {
    qc_strings_add(&group->evidence, "These cases passed when they were run again alone, so the "
                                     "fault need not lie in what they compute.");
    qc_record details = qc_row_details(table, example);
    if (details.needs_case) {
        qc_strings_add_all(&group->rerun,
                           (const char *[]){details.needs_case, example->name, "--in-order", NULL});
    } else if (symptom->in_run) {
        qc_strings_add_all(&group->rerun, (const char *[]){example->name, "--repeat", NULL});
        qc_sentences_add(&group->rerun, "%d", QC_UNSTEADY_REPEATS);
    }
    qc_record_free(&details);
}

static void describe_correlation(qc_group *group, const qc_table *table, const qc_failure_set *set,
                                 const qc_row *example, const qc_symptom *symptom) {
    char *where = add_conditions(group, table, &set->rule);
    group->passes = qc_facet_rule_count(&set->rule, set->passes);
    group->checked = set->reduced;
    group->unsteady = symptom->unsteady;
    group->title = make_title(table, set, group, symptom, where);
    qc_strings_add(&group->evidence, set->reduced
                                         ? "Checked: the search reduced failures to this fault."
                                         : "Not checked: no experiment has tested this group.");
    if (group->unsteady) {
        tell_unsteady(group, table, example, symptom);
    }
    if (!group->unsteady || set->rule.count) {
        tell_rule(group, set, where);
        tell_likeliest(group, table, set);
    }
    free(where);
}

qc_group qc_group_describe(const qc_table *table, const qc_failure_set *set) {
    const qc_row_list *failures = &set->failures;
    qc_group group = {.cases = failures->count};
    for (size_t i = 0; i < failures->count; i++) {
        group.statuses[failures->rows[i]->raw]++;
        group.expected += qc_status_expected(failures->rows[i]->status);
    }
    add_shared(&group, table, set);
    add_patterns(&group, failures);
    const qc_row *example = pick_example(failures, leading_pattern(&group));
    const qc_symptom symptom = qc_row_symptom(table, example);
    group.example = qc_duplicate(example->name);
    group.message = *symptom.message ? qc_duplicate(symptom.message) : NULL;
    if (set->cause) {
        describe_cause(&group, set->cause);
    } else {
        describe_correlation(&group, table, set, example, &symptom);
    }
    if (set->mixed_messages) {
        qc_strings_add(&group.evidence, "The run has too many different messages to give each a "
                                        "group, so these cases differ in theirs.");
    }
    tell_patterns(&group);
    tell_place(&group, table, failures);
    return group;
}
