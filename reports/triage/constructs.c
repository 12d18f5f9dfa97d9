#include "reports/triage/constructs.h"

#include "reports/results/wording.h"
#include "util/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* What the probes of one construct did. */
typedef struct probes {
    uint32_t construct; /* its number in the table */
    size_t ran, failed, twins_failed, twins_ran;
    size_t in_group;
} probes;

static int most_failures_first(const void *left, const void *right) {
    const probes *a = left;
    const probes *b = right;
    if (a->failed != b->failed) {
        return a->failed > b->failed ? -1 : 1;
    }
    return a->construct < b->construct ? -1 : 1;
}

static probes *count_probes(const qc_table *table, uint32_t column, size_t group_number) {
    probes *counts = qc_allocate(table->values[column].count + 1, sizeof *counts);
    const uint32_t form = qc_table_column(table, "form");
    for (size_t i = 0; i < table->count; i++) {
        const qc_row *row = &table->rows[i];
        if (!qc_row_value(row, column) || !qc_status_ran(row->raw)) {
            continue;
        }
        probes *of = &counts[qc_row_value(row, column)];
        bool twin = strcmp(qc_row_cell(table, row, form), "plain") == 0;
        of->construct = qc_row_value(row, column);
        *(twin ? &of->twins_ran : &of->ran) += 1;
        *(twin ? &of->twins_failed : &of->failed) += qc_status_failed(row->raw);
        of->in_group += !twin && row->group == group_number;
    }
    return counts;
}

/* A checked title says only what the experiments showed. */
static void lead_title(qc_group *group, const char *constructs) {
    if (!group->checked) {
        qc_replace(&group->title, "Construct %s: %c%s", constructs,
                   tolower((unsigned char)*group->title), group->title + 1);
    }
}

static void tell_twins(qc_group *group, size_t failed, size_t twins) {
    char *list = qc_join(&group->constructs, " and ", 4);
    /* After the sentence on whether the group was checked. */
    qc_strings evidence = {0};
    qc_strings_add(&evidence, group->evidence.items[0]);
    qc_sentences_add(&evidence,
                     "%s of %s failed, while %s passed. A twin does the same work without the "
                     "construct, so the construct is the likely cause.",
                     qc_counted(failed, "probe").text, list, qc_counted(twins, "plain twin").text);
    qc_strings_add_all(&evidence, group->evidence.items + 1);
    qc_strings_free(&group->evidence);
    group->evidence = evidence;
    lead_title(group, list);
    group->construct = qc_duplicate(group->constructs.items[0]);
    free(list);
}

/* Finds the constructs that fail in a group of probes while all their twins pass. */
static void name_constructs(qc_group *group, size_t number, const qc_table *table,
                            uint32_t column) {
    probes *counts = count_probes(table, column, number);
    size_t suspects = 0;
    probes all = {0};
    for (uint32_t value = 1; value <= table->values[column].count; value++) {
        const probes of = counts[value];
        /* A fault that comes and goes hits a few probes of any construct. */
        const bool by_chance = group->unsteady && (of.in_group < 3 || 2 * of.in_group < of.ran);
        if (of.in_group && of.twins_ran && !of.twins_failed && !by_chance) {
            counts[suspects++] = of;
            all.in_group += of.in_group;
            all.failed += of.failed;
            all.twins_ran += of.twins_ran;
        }
    }
    /* Where twins fail all around, the few that pass are luck. */
    if (suspects && 3 * all.in_group >= group->cases) {
        qsort(counts, suspects, sizeof *counts, most_failures_first);
        for (size_t i = 0; i < suspects; i++) {
            qc_strings_add(&group->constructs,
                           qc_dictionary_text(&table->values[column], counts[i].construct));
        }
        tell_twins(group, all.failed, all.twins_ran);
    }
    free(counts);
}

/* The longest word of a construct's name that is part of the value: "accsat" in "dot-s-accsat". */
static size_t overlap(const char *construct, const char *value) {
    size_t longest = 0;
    while (*construct) {
        size_t length = strcspn(construct, "-");
        char *word = qc_format("%.*s", (int)length, construct);
        if (length >= 3 && length > longest && strstr(value, word)) {
            longest = length;
        }
        free(word);
        construct += length + (construct[length] != 0);
    }
    return longest;
}

static bool explains_patterns(const char *construct, const qc_group *group) {
    static const struct {
        qc_pattern_id pattern;
        const char *word;
    } causes[] = {{QC_PATTERN_TIES, "round"},
                  {QC_PATTERN_OFF_BY_ONE, "round"},
                  {QC_PATTERN_OFF_BY_ONE, "float"},
                  {QC_PATTERN_SATURATED, "clamp"}};
    for (size_t i = 0; i < group->pattern_count; i++) {
        for (size_t k = 0; k < QC_COUNT(causes); k++) {
            if (2 * group->patterns[i].cases > group->cases &&
                group->patterns[i].id == causes[k].pattern && strstr(construct, causes[k].word)) {
                return true;
            }
        }
    }
    return false;
}

static bool names_shader_code(const char *key) {
    return !strcmp(key, "form") || !strcmp(key, "family") || !strcmp(key, "kernel") ||
           !strcmp(key, "type");
}

/* How well a construct's name fits what sets a group of kernel cases apart. */
static size_t fit(const char *construct, const qc_group *group) {
    size_t total = explains_patterns(construct, group);
    for (size_t i = 0; i < group->shared_count; i++) {
        if (names_shader_code(group->shared[i].key)) {
            total += overlap(construct, group->shared[i].value);
        }
    }
    for (size_t i = 0; i < group->condition_count; i++) {
        const qc_group_condition *condition = &group->conditions[i];
        if (names_shader_code(condition->key) && !condition->negated) {
            for (size_t j = 0; j < condition->values.count; j++) {
                total += overlap(construct, condition->values.items[j]);
            }
        }
    }
    return total;
}

static void link_to_probes(qc_group *group, const qc_strings *suspects) {
    const char *best = NULL;
    size_t best_fit = 0;
    for (size_t i = 0; i < suspects->count; i++) {
        size_t its_fit = fit(suspects->items[i], group);
        if (!best || its_fit > best_fit) {
            best = suspects->items[i];
            best_fit = its_fit;
        }
    }
    /* A guess adds nothing to a rule that experiments have checked. */
    if (!best || (group->checked && !best_fit)) {
        return;
    }
    if (best_fit) {
        lead_title(group, best);
    }
    *(best_fit ? &group->construct : &group->possible_construct) = qc_duplicate(best);
    qc_sentences_add(&group->evidence,
                     "The probes of %s fail too, while their plain twins pass. %s", best,
                     best_fit ? "That construct fits these failures, so it is the likely cause."
                              : "That may be the same fault, or another.");
}

void qc_groups_add_constructs(qc_results *results) {
    const qc_table *table = &results->table;
    uint32_t column = qc_table_column(table, "construct");
    if (column == QC_MAX_FACETS || !results->group_count) {
        return;
    }
    bool of_probes[UINT8_MAX + 1] = {0};
    for (size_t i = 0; i < table->count; i++) {
        of_probes[table->rows[i].group] |= qc_row_value(&table->rows[i], column) != 0;
    }
    qc_strings suspects = {0};
    for (size_t i = 0; i < results->group_count; i++) {
        const qc_group *group = &results->groups[i];
        if (of_probes[i + 1] && group->evidence.count && !(group->unsteady && group->message)) {
            name_constructs(&results->groups[i], i + 1, table, column);
            qc_strings_add_all(&suspects, results->groups[i].constructs.items);
        }
    }
    for (size_t i = 0; i < results->group_count; i++) {
        if (!of_probes[i + 1] && !results->groups[i].unsteady) {
            link_to_probes(&results->groups[i], &suspects);
        }
    }
    qc_strings_free(&suspects);
}
