/* A probe that fails while its plain twin passes points to one shader construct. */
#include "reports/results/evidence.h"
#include "reports/results/wording.h"
#include "util/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct record {
    size_t failed, ran, twins_failed, twins_ran;
    size_t in_group;
} record;

static record *count_probes(const qc_results *results, uint32_t key, size_t group) {
    record *records = qc_allocate(results->values[key].count + 1, sizeof *records);
    for (size_t i = 0; i < results->count; i++) {
        const qc_case *item = &results->cases[i];
        if (!item->facets[key] || !qc_status_ran(item->raw)) {
            continue;
        }
        record *of = &records[item->facets[key]];
        bool twin = strcmp(qc_case_facet(results, item, "form"), "plain") == 0;
        *(twin ? &of->twins_ran : &of->ran) += 1;
        *(twin ? &of->twins_failed : &of->failed) += qc_status_failed(item->raw);
        of->in_group += !twin && item->group == group + 1;
    }
    return records;
}

/* The constructs that fail in a group while all their twins pass, with the most failures first. */
static json_t *find_suspects(const qc_results *results, uint32_t key, size_t group, size_t cases) {
    record *records = count_probes(results, key, group);
    json_t *suspects = json_array();
    size_t explained = 0;
    for (uint32_t value = 1; value <= results->values[key].count; value++) {
        const record *of = &records[value];
        if (of->in_group && of->twins_ran && !of->twins_failed) {
            explained += of->in_group;
            json_array_append_new(
                suspects, json_pack("{ss sI sI sI}", "construct",
                                    qc_dictionary_text(&results->values[key], value), "cases",
                                    (json_int_t)of->failed, "ran", (json_int_t)of->ran, "twins",
                                    (json_int_t)of->twins_ran));
        }
    }
    free(records);
    /* Where twins fail all around, the few that pass are luck. */
    if (3 * explained < cases) {
        json_array_clear(suspects);
    }
    qc_sort_by_cases(suspects);
    return suspects;
}

static void lead_title(json_t *group, const char *constructs) {
    const char *title = qc_string_at(group, "title");
    json_object_set_new(
        group, "title",
        qc_sentence("Construct %s: %c%s", constructs, tolower((unsigned char)*title), title + 1));
}

static void tell_twins(json_t *group, json_t *suspects) {
    json_t *names = json_array();
    size_t failed = 0;
    size_t twins = 0;
    for (size_t i = 0; i < json_array_size(suspects); i++) {
        const json_t *suspect = json_array_get(suspects, i);
        json_array_append(names, json_object_get(suspect, "construct"));
        failed += qc_count_at(suspect, "cases");
        twins += qc_count_at(suspect, "twins");
    }
    char *list = qc_join(names, " and ", 4);

    json_array_insert_new(json_object_get(group, "evidence"), 0,
                          qc_sentence("%s of %s failed, while %s passed. A twin does the same work "
                                      "without the construct, which points to the construct.",
                                      qc_counted(failed, "probe").text, list,
                                      qc_counted(twins, "plain twin").text));
    lead_title(group, list);
    json_object_set(group, "construct", json_array_get(names, 0));
    json_object_set_new(group, "constructs", names);
    free(list);
}

/* The longest word of a construct's name that is part of the value: "accsat" in "dot-s-accsat". */
static size_t overlap(const char *construct, const char *value) {
    size_t longest = 0;
    while (*construct) {
        size_t length = strcspn(construct, "-");
        if (length >= 3 && length > longest && memmem(value, strlen(value), construct, length)) {
            longest = length;
        }
        construct += length + (construct[length] != 0);
    }
    return longest;
}

static bool explains_patterns(const char *construct, const json_t *group) {
    static const char *const kinship[][2] = {{"ties", "round"},
                                             {"off-by-one", "round"},
                                             {"off-by-one", "float"},
                                             {"saturated", "clamp"}};
    const json_t *patterns = json_object_get(group, "patterns");
    for (size_t i = 0; i < json_array_size(patterns); i++) {
        const json_t *pattern = json_array_get(patterns, i);
        for (size_t k = 0; k < sizeof kinship / sizeof *kinship; k++) {
            if (2 * qc_count_at(pattern, "cases") > qc_count_at(group, "cases") &&
                strcmp(qc_string_at(pattern, "id"), kinship[k][0]) == 0 &&
                strstr(construct, kinship[k][1])) {
                return true;
            }
        }
    }
    return false;
}

/* How well a construct's name fits what sets a group of kernel cases apart. */
static size_t fit(const char *construct, const json_t *group) {
    static const char *const keys[] = {"form", "family", "kernel", "type"};
    const json_t *conditions = json_object_get(group, "conditions");
    size_t total = explains_patterns(construct, group);
    for (size_t k = 0; k < sizeof keys / sizeof *keys; k++) {
        total += overlap(construct, qc_string_at(json_object_get(group, "shared"), keys[k]));
        for (size_t i = 0; i < json_array_size(conditions); i++) {
            const json_t *condition = json_array_get(conditions, i);
            const json_t *values = json_object_get(condition, "values");
            if (strcmp(qc_string_at(condition, "key"), keys[k]) != 0 ||
                json_is_true(json_object_get(condition, "negated"))) {
                continue;
            }
            for (size_t j = 0; j < json_array_size(values); j++) {
                total += overlap(construct, qc_string(json_array_get(values, j)));
            }
        }
    }
    return total;
}

static void link_to_probes(json_t *group, const json_t *suspects) {
    const char *best = NULL;
    size_t best_fit = 0;
    for (size_t i = 0; i < json_array_size(suspects); i++) {
        const char *construct = qc_string_at(json_array_get(suspects, i), "construct");
        size_t its_fit = fit(construct, group);
        if (!best || its_fit > best_fit) {
            best = construct;
            best_fit = its_fit;
        }
    }
    if (!best) {
        return;
    }
    if (best_fit) {
        lead_title(group, best);
    }
    json_object_set_new(group, best_fit ? "construct" : "possible_construct", json_string(best));
    json_array_append_new(
        json_object_get(group, "evidence"),
        qc_sentence("The probes of %s fail too, while their plain twins pass. %s", best,
                    best_fit ? "That construct fits these failures, so it is the likely cause."
                             : "That may be the same fault, or another."));
}

void qc_groups_add_constructs(const qc_results *results, json_t *groups) {
    uint32_t number = qc_dictionary_find(&results->keys, "construct");
    if (!number) {
        return;
    }
    bool of_probes[UINT8_MAX + 1] = {0};
    for (size_t i = 0; i < results->count; i++) {
        of_probes[results->cases[i].group] |= results->cases[i].facets[number - 1] != 0;
    }
    json_t *all = json_array();
    for (size_t i = 0; i < json_array_size(groups); i++) {
        size_t cases = qc_count_at(json_array_get(groups, i), "cases");
        json_t *suspects = of_probes[i + 1] ? find_suspects(results, number - 1, i, cases) : NULL;
        if (json_array_size(suspects)) {
            tell_twins(json_array_get(groups, i), suspects);
            json_array_extend(all, suspects);
        }
        json_decref(suspects);
    }
    for (size_t i = 0; i < json_array_size(groups); i++) {
        if (!of_probes[i + 1]) {
            link_to_probes(json_array_get(groups, i), all);
        }
    }
    json_decref(all);
}
