#include "reports/results/files/limits_json.h"

#include "util/memory.h"

json_t *qc_named_numbers_to_json(const qc_named_numbers *numbers) {
    json_t *object = json_object();
    for (uint32_t i = 0; i < numbers->names.count; i++) {
        json_object_set_new(object, numbers->names.texts[i], json_integer(numbers->values[i]));
    }
    return object;
}

qc_named_numbers qc_named_numbers_from_json(json_t *object) {
    qc_named_numbers numbers = {0};
    const char *name;
    json_t *value;
    json_object_foreach(object, name, value) {
        const json_int_t number = json_integer_value(value);
        if (*name && number >= INT32_MIN && number <= UINT32_MAX) {
            *qc_named_number(&numbers, name) = number;
        }
    }
    return numbers;
}

json_t *qc_backend_limits_to_json(const qc_backend_limits *limits) {
    json_t *kernels = json_object();
    for (uint32_t i = 0; i < limits->kernels.count; i++) {
        const qc_limits_entry *entry = &limits->entries[i];
        json_object_set_new(kernels, limits->kernels.texts[i],
                            json_pack("{so sI sI sI so so so ss? ss?}", "stated",
                                      qc_named_numbers_to_json(&entry->stated), "drawn",
                                      (json_int_t)entry->drawn, "redrawn",
                                      (json_int_t)entry->redrawn, "declined",
                                      (json_int_t)entry->declined, "changed",
                                      qc_named_numbers_to_json(&entry->changed), "kept",
                                      qc_strings_json(entry->kept.items), "excluded",
                                      qc_strings_json(entry->excluded.items), "drawn_hash",
                                      entry->drawn_hash, "as_drawn", entry->as_drawn));
    }
    return json_pack("{sb so}", "asked", limits->asked, "kernels", kernels);
}

static size_t size_at(const json_t *object, const char *key) {
    const json_int_t count = json_integer_value(json_object_get(object, key));
    return count > 0 ? (size_t)count : 0;
}

qc_backend_limits *qc_backend_limits_from_json(json_t *object) {
    if (!json_is_object(object)) {
        return NULL;
    }
    qc_backend_limits *limits = qc_allocate(1, sizeof *limits);
    limits->asked = json_is_true(json_object_get(object, "asked"));
    const char *kernel;
    json_t *stored;
    json_object_foreach(json_object_get(object, "kernels"), kernel, stored) {
        if (*kernel) {
            qc_limits_entry *entry = qc_backend_limits_entry(limits, kernel);
            entry->stated = qc_named_numbers_from_json(json_object_get(stored, "stated"));
            entry->drawn = size_at(stored, "drawn");
            entry->redrawn = size_at(stored, "redrawn");
            entry->declined = size_at(stored, "declined");
            entry->changed = qc_named_numbers_from_json(json_object_get(stored, "changed"));
            qc_strings_add_json(&entry->kept, json_object_get(stored, "kept"));
            qc_strings_add_json(&entry->excluded, json_object_get(stored, "excluded"));
            entry->drawn_hash =
                qc_duplicate(json_string_value(json_object_get(stored, "drawn_hash")));
            entry->as_drawn = qc_duplicate(json_string_value(json_object_get(stored, "as_drawn")));
        }
    }
    return limits;
}
