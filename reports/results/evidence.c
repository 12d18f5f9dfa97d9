#include "reports/results/evidence.h"

#include "reports/results/conditions.h"
#include "reports/results/symptoms.h"
#include "reports/results/wording.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

/* Details are on disk, so only so many of a group's cases are asked for theirs. */
#define DETAIL_SAMPLES 200

static void count_in(json_t *counts, const char *key) {
    json_object_set_new(counts, key, json_integer((json_int_t)qc_count_at(counts, key) + 1));
}

static bool all_have(const qc_crowd *crowd, uint32_t key, uint16_t value) {
    for (size_t i = 0; i < crowd->count; i++) {
        if (crowd->cases[i]->facets[key] != value) {
            return false;
        }
    }
    return true;
}

static json_t *find_shared(const qc_results *results, const qc_group *group) {
    json_t *shared = json_object();
    for (uint32_t key = 0; key < results->keys.count; key++) {
        uint16_t value = group->failures.cases[0]->facets[key];
        bool in_rule = false;
        for (size_t i = 0; i < group->rule.count; i++) {
            in_rule |= group->rule.conditions[i].key == key && !group->rule.conditions[i].negated;
        }
        if (value && !in_rule && all_have(&group->failures, key, value) &&
            (!group->passes->count || !all_have(group->passes, key, value))) {
            json_object_set_new(shared, results->keys.texts[key],
                                json_string(qc_dictionary_text(&results->values[key], value)));
        }
    }
    return shared;
}

/* Small, steady, and showing the group's symptom. */
static const qc_case *pick_example(const qc_crowd *failures, uint32_t pattern) {
    const qc_case *best = NULL;
    double least = 0;
    for (size_t i = 0; i < failures->count; i++) {
        const qc_case *item = failures->cases[i];
        /* A handful of outputs shows no pattern to the eye. */
        double size = item->elements >= 64 ? item->elements : 4096 - item->elements;
        size += (double)strlen(item->name);
        size *= item->raw == QC_STATUS_FLAKE ? 1e6 : 1;
        size *= pattern && !(item->patterns >> (pattern - 1) & 1) ? 1e3 : 1;
        if (!best || size < least) {
            best = item;
            least = size;
        }
    }
    return best;
}

static void tell_rule(json_t *evidence, const qc_group *group, size_t passes, const char *where) {
    size_t failures = group->failures.count;
    if (!group->passes->count) {
        json_array_append_new(evidence, json_string("No case like these passed, so nothing can be "
                                                    "told from their facets."));
    } else if (!group->rule.count) {
        json_array_append_new(evidence, qc_sentence("No facet clearly tells %s from the %s that "
                                                    "passed.",
                                                    failures == 1 ? "this one" : "these",
                                                    qc_counted(passes, "case").text));
    } else if (!passes) {
        json_array_append_new(
            evidence,
            qc_sentence("Every case where %s failed, and none of the %s that passed is like that.",
                        where, qc_number(group->passes->count).text));
    } else {
        json_array_append_new(evidence,
                              qc_sentence("Seen only where %s: %s such cases failed, and "
                                          "%s passed.",
                                          where, qc_number(failures).text, qc_number(passes).text));
    }
}

/* Where only some of the cases under the rule fail: the facet that makes it most likely. */
static void tell_hotspot(json_t *evidence, const qc_results *results, const qc_group *group) {
    qc_crowd passes = {0};
    for (size_t i = 0; i < group->passes->count; i++) {
        if (qc_rule_holds(&group->rule, group->passes->cases[i])) {
            qc_crowd_add(&passes, group->passes->cases[i]);
        }
    }
    qc_rule focus = qc_rule_focus(results, &group->failures, &passes, 1);
    size_t failed = qc_rule_count(&focus, &group->failures);
    size_t inside = failed + qc_rule_count(&focus, &passes);
    size_t failed_outside = group->failures.count - failed;
    size_t outside = group->failures.count + passes.count - inside;
    if (focus.count && failed * outside >= 2 * failed_outside * inside) {
        json_t *conditions = qc_conditions_json(results, &focus);
        char *where = qc_conditions_text(conditions);
        json_array_append_new(
            evidence, qc_sentence("Most likely where %s: %s of %s failed, against %s of %s others.",
                                  where, qc_number(failed).text, qc_number(inside).text,
                                  qc_number(failed_outside).text, qc_number(outside).text));
        free(where);
        json_decref(conditions);
    }
    qc_crowd_free(&passes);
}

/* The phase of a crash, or the first wrong stage of a case with several, if it is always one. */
static void tell_place(json_t *into, const qc_results *results, const qc_crowd *failures) {
    json_t *phases = json_object();
    json_t *stages = json_object();
    size_t stride = (failures->count + DETAIL_SAMPLES - 1) / DETAIL_SAMPLES;
    size_t samples = 0;
    for (size_t i = 0; i < failures->count; i += stride, samples++) {
        json_t *details = qc_case_details(results, failures->cases[i]);
        const json_t *mismatch = json_object_get(details, "mismatch");
        if (qc_count_at(mismatch, "stages") > 1) {
            count_in(stages, qc_string_at(mismatch, "op"));
        } else if (!mismatch && *qc_string_at(details, "phase")) {
            count_in(phases, qc_string_at(details, "phase"));
        }
        json_decref(details);
    }
    json_t *evidence = json_object_get(into, "evidence");
    const char *seen = stride > 1 ? "each one sampled" : "each";
    const char *phase = json_object_iter_key(json_object_iter(phases));
    const char *stage = json_object_iter_key(json_object_iter(stages));
    if (phase && qc_count_at(phases, phase) == samples) {
        json_object_set_new(into, "phase", json_string(phase));
        json_array_append_new(evidence,
                              qc_sentence("It happened in the phase \"%s\" in %s.", phase, seen));
    }
    if (json_object_size(stages) == 1) {
        json_object_set_new(into, "stage_op", json_string(stage));
        json_array_append_new(evidence,
                              qc_sentence("Of the cases with several stages, %s first goes "
                                          "wrong in a stage of %s.",
                                          seen, stage));
    }
    json_decref(phases);
    json_decref(stages);
}

static json_t *make_title(const qc_results *results, const qc_group *group, const json_t *pattern,
                          const char *where) {
    const qc_case *first = group->failures.cases[0];
    const char *symptom = first->raw == QC_STATUS_CRASH     ? "crashes"
                          : first->raw == QC_STATUS_TIMEOUT ? "timeouts"
                                                            : "wrong results";
    if (pattern) {
        symptom = qc_string_at(pattern, "text");
    }
    int initial = *symptom >= 'a' && *symptom <= 'z' ? *symptom - 'a' + 'A' : *symptom;
    if (*where) {
        return qc_sentence("%c%s where %s", initial, symptom + 1, where);
    }
    const char *scope = group->failures.count == 1 ? first->name
                        : group->passes->count     ? "cases that no facet sets apart"
                        : *qc_case_facet(results, first, "construct")
                            ? "probes, of which none passed"
                            : "kernel cases, of which none passed";
    return qc_sentence("%c%s in %s", initial, symptom + 1, scope);
}

json_t *qc_group_json(const qc_results *results, const qc_group *group) {
    const qc_crowd *failures = &group->failures;
    json_t *conditions = qc_conditions_json(results, &group->rule);
    json_t *patterns = qc_symptoms_count(results, failures);
    const json_t *symptom = qc_symptoms_leader(patterns, failures->count);
    json_t *statuses = json_object();
    json_int_t expected = 0;
    for (size_t i = 0; i < failures->count; i++) {
        count_in(statuses, qc_status_name(failures->cases[i]->raw));
        expected += qc_status_expected(failures->cases[i]->status);
    }
    size_t passes = qc_rule_count(&group->rule, group->passes);
    char *where = qc_conditions_text(conditions);
    json_t *evidence = json_array();
    tell_rule(evidence, group, passes, where);
    tell_hotspot(evidence, results, group);
    qc_symptoms_tell(evidence, patterns, failures->count);
    uint32_t pattern = qc_dictionary_find(&results->pattern_ids, qc_string_at(symptom, "id"));
    json_t *object =
        json_pack("{so sI sI sI so so so so so ss}", "title",
                  make_title(results, group, symptom, where), "cases", (json_int_t)failures->count,
                  "passes", (json_int_t)passes, "expected", expected, "conditions", conditions,
                  "shared", find_shared(results, group), "patterns", patterns, "statuses", statuses,
                  "evidence", evidence, "example", pick_example(failures, pattern)->name);
    tell_place(object, results, failures);
    free(where);
    return object;
}
