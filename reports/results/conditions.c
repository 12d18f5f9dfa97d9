#include "reports/results/conditions.h"

#include "reports/results/wording.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

static int by_text(const void *a, const void *b) {
    return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

/* Sorted, so that the words don't depend on the order in which cases finished. */
static json_t *listed_values(const qc_dictionary *all, const qc_condition *condition) {
    const char *texts[QC_MAX_RULE_VALUES];
    size_t count = 0;
    for (uint32_t value = 1; value <= all->count; value++) {
        if (qc_condition_lists(condition, value)) {
            texts[count++] = qc_dictionary_text(all, value);
        }
    }
    qsort(texts, count, sizeof *texts, by_text);
    json_t *values = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(values, json_string(texts[i]));
    }
    return values;
}

static json_t *condition_words(const char *key, const json_t *values,
                               const qc_condition *condition) {
    char *name = qc_format("%s", key);
    for (char *at = name; (at = strchr(at, '_'));) {
        *at = ' ';
    }
    char *list = qc_join(values, " or ", 5);
    json_t *words = qc_sentence("%s is %s%s", name, condition->negated ? "not " : "", list);

    free(list);
    free(name);
    return words;
}

json_t *qc_conditions_json(const qc_results *results, const qc_rule *rule) {
    json_t *conditions = json_array();
    for (size_t i = 0; i < rule->count; i++) {
        const qc_condition *condition = &rule->conditions[i];
        const char *key = results->keys.texts[condition->key];
        json_t *values = listed_values(&results->values[condition->key], condition);
        json_t *words = condition_words(key, values, condition);
        if (qc_condition_lists(condition, 0)) {
            json_array_append_new(values, json_string(""));
        }
        json_array_append_new(conditions, json_pack("{ss so sb so}", "key", key, "values", values,
                                                    "negated", condition->negated, "text", words));
    }
    return conditions;
}

char *qc_conditions_text(const json_t *conditions) {
    json_t *texts = json_array();
    for (size_t i = 0; i < json_array_size(conditions); i++) {
        json_array_append(texts, json_object_get(json_array_get(conditions, i), "text"));
    }
    char *text = qc_join(texts, " and ", QC_MAX_CONDITIONS);
    json_decref(texts);
    return text;
}
