#include "reports/results/files/causes_json.h"

#include "util/memory.h"

json_t *qc_causes_to_json(const qc_causes *causes) {
    json_t *array = json_array();
    for (size_t i = 0; i < causes->count; i++) {
        const qc_cause *cause = &causes->items[i];
        json_array_append_new(
            array,
            json_pack(
                "{so so sb sb so so so so sI so}", "title", qc_text_json(cause->title), "symptom",
                qc_text_json(cause->symptom), "checked", cause->checked, "unsteady",
                cause->unsteady, "conditions", qc_strings_json(cause->conditions.items), "evidence",
                qc_strings_json(cause->evidence.items), "smallest", qc_text_json(cause->smallest),
                "rerun", qc_strings_json(cause->rerun.items), "passes", (json_int_t)cause->passes,
                "cases", qc_strings_json(cause->cases.items)));
    }
    return array;
}

qc_causes qc_causes_from_json(const json_t *array) {
    qc_causes causes = {0};
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *object = json_array_get(array, i);
        const json_int_t passes = json_integer_value(json_object_get(object, "passes"));
        qc_cause cause = {.title = qc_duplicate(qc_json_text(object, "title")),
                          .symptom = qc_duplicate(qc_json_text(object, "symptom")),
                          .checked = json_is_true(json_object_get(object, "checked")),
                          .unsteady = json_is_true(json_object_get(object, "unsteady")),
                          .smallest = qc_duplicate(qc_json_text(object, "smallest")),
                          .passes = passes > 0 ? (size_t)passes : 0};
        qc_strings_add_json(&cause.conditions, json_object_get(object, "conditions"));
        qc_strings_add_json(&cause.evidence, json_object_get(object, "evidence"));
        qc_strings_add_json(&cause.rerun, json_object_get(object, "rerun"));
        qc_strings_add_json(&cause.cases, json_object_get(object, "cases"));
        if (cause.title && *cause.title) {
            qc_causes_add(&causes, &cause);
        }
        qc_cause_free(&cause);
    }
    return causes;
}
