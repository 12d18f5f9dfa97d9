#include "reports/results/symptoms.h"

#include "reports/results/wording.h"

#include <stdlib.h>
#include <string.h>

/* An unknown id stands for itself. */
static const char *pattern_words(const char *id) {
    static const char *const words[][2] = {
        {"unwritten", "outputs left unwritten"},
        {"out-of-bounds", "writes out of bounds"},
        {"input-changed", "inputs overwritten"},
        {"padding", "wrong padding lanes"},
        {"unsteady", "results that change between runs"},
        {"off-by-one", "errors of one step"},
        {"ties", "errors at ties only"},
        {"saturated", "errors at saturated values only"},
        {"rectified", "errors where ReLU applies"},
        {"border", "errors at the image's border"},
        {"width-tail", "errors in the width tail"},
        {"height-tail", "errors in the height tail"},
        {"channel-tail", "errors in the channel tail"},
        {"lane", "errors in one lane"},
        {"group", "errors in one group"},
        {"later-groups", "errors after the first group"},
        {"later-batches", "errors after the first image"},
        {"workgroups", "errors in whole workgroups"},
        {"first-stage", "errors that start in one stage"},
        {"everywhere", "errors all over the output"},
    };
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (strcmp(id, words[i][0]) == 0) {
            return words[i][1];
        }
    }
    return id;
}

json_t *qc_symptoms_count(const qc_results *results, const qc_crowd *failures) {
    json_t *patterns = json_array();
    for (uint32_t bit = 0; bit < results->pattern_ids.count; bit++) {
        json_int_t cases = 0;
        json_int_t leads = 0;
        for (size_t i = 0; i < failures->count; i++) {
            cases += failures->cases[i]->patterns >> bit & 1;
            leads += failures->cases[i]->first_pattern == bit + 1;
        }
        size_t at = 0;
        while (qc_count_at(json_array_get(patterns, at), "leads") > (size_t)leads) {
            at++;
        }
        const char *id = results->pattern_ids.texts[bit];
        if (cases) {
            json_array_insert_new(patterns, at,
                                  json_pack("{ss ss sI sI}", "id", id, "text", pattern_words(id),
                                            "cases", cases, "leads", leads));
        }
    }
    qc_sort_by_cases(patterns);
    return patterns;
}

/* The one says that there is no pattern, and the other has a sentence of its own. */
static bool is_telling(const json_t *pattern) {
    const char *id = qc_string_at(pattern, "id");
    return strcmp(id, "everywhere") != 0 && strcmp(id, "first-stage") != 0;
}

const json_t *qc_symptoms_leader(const json_t *patterns, size_t cases) {
    const json_t *best = NULL;
    for (size_t i = 0; i < json_array_size(patterns); i++) {
        const json_t *pattern = json_array_get(patterns, i);
        if (is_telling(pattern) && 4 * qc_count_at(pattern, "cases") >= 3 * cases &&
            (!best || qc_count_at(pattern, "leads") > qc_count_at(best, "leads"))) {
            best = pattern;
        }
    }
    return best;
}

void qc_symptoms_tell(json_t *evidence, const json_t *patterns, size_t cases) {
    json_t *parts = json_array();
    for (size_t i = 0; i < json_array_size(patterns) && i < 3; i++) {
        const json_t *pattern = json_array_get(patterns, i);
        size_t count = qc_count_at(pattern, "cases");
        if (3 * count >= cases && is_telling(pattern)) {
            json_array_append_new(
                parts, qc_sentence("%s (%s)", qc_string_at(pattern, "text"),
                                   count == cases ? "every case" : qc_counted(count, "case").text));
        }
    }
    char *text = qc_join(parts, " and ", 3);
    if (*text) {
        json_array_append_new(evidence, qc_sentence("The mismatches show %s.", text));
    }
    free(text);
    json_decref(parts);
}
