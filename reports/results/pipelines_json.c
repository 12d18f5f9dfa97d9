#include "reports/results/pipelines_json.h"

#include "util/memory.h"

#include <math.h>

json_t *qc_figure_json(double value) {
    return value == floor(value) && fabs(value) < 0x1p53 ? json_integer((json_int_t)value)
                                                         : json_real(value);
}

static json_t *compiled_json(const qc_compiled *compiled) {
    json_t *statistics = json_object();
    for (size_t i = 0; i < compiled->statistic_count; i++) {
        json_t *key = qc_text_json(compiled->statistics[i].name);
        json_object_set_new(statistics, json_string_value(key),
                            qc_figure_json(compiled->statistics[i].value));
        json_decref(key);
    }
    return json_pack("{sf so so*}", "seconds", round(compiled->seconds * 1e6) / 1e6, "statistics",
                     statistics, "instructions",
                     compiled->has_machine_code ? qc_strings_json(compiled->instructions.items)
                                                : NULL);
}

json_t *qc_pipeline_to_json(const qc_pipeline_record *pipeline) {
    json_t *object = json_object();
    qc_json_set_text(object, "name", pipeline->name);
    qc_json_set_text(object, "example", pipeline->example);
    if (pipeline->products.count) {
        json_object_set_new(object, "products", qc_strings_json(pipeline->products.items));
    }
    json_object_update_new(object, compiled_json(&pipeline->now));
    if (pipeline->compared) {
        json_object_set_new(object, "before", compiled_json(&pipeline->before));
    }
    return object;
}

static qc_compiled read_compiled(const json_t *object) {
    const json_t *instructions = json_object_get(object, "instructions");
    qc_compiled compiled = {.seconds = fmin(fmax(qc_json_number(object, "seconds"), 0), 1e9),
                            .has_machine_code = json_is_array(instructions)};
    qc_strings_add_json(&compiled.instructions, instructions);
    json_t *statistics = json_object_get(object, "statistics");
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach(statistics, name, value) {
        if (json_is_number(value)) {
            qc_compiled_add_statistic(&compiled, name, json_number_value(value));
        }
    }
    return compiled;
}

bool qc_pipeline_list_add_json(qc_pipeline_list *list, const json_t *object) {
    const char *name = qc_json_text(object, "name");
    if (!name) {
        return false;
    }
    const json_t *before = json_object_get(object, "before");
    qc_pipeline_record *pipeline = qc_pipeline_list_add(list);
    pipeline->name = qc_duplicate(name);
    pipeline->example = qc_duplicate(qc_json_text(object, "example"));
    qc_strings_add_json(&pipeline->products, json_object_get(object, "products"));
    pipeline->now = read_compiled(object);
    pipeline->compared = json_is_object(before);
    pipeline->before = read_compiled(before);
    return true;
}
