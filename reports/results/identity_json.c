#include "reports/results/identity_json.h"

#include "util/memory.h"

/* Only those that the backend gave. */
static void add_properties(json_t *object, const qc_identity *identity) {
    if (identity->accelerated.count) {
        json_object_set_new(object, "accelerated", qc_strings_json(identity->accelerated.items));
    }
    if (identity->subgroup_size) {
        json_object_set_new(object, "subgroup_size",
                            json_pack("{sI sI sI}", "default", (json_int_t)identity->subgroup_size,
                                      "min", (json_int_t)identity->min_subgroup_size, "max",
                                      (json_int_t)identity->max_subgroup_size));
    }
    if (identity->heap_count) {
        json_t *heaps = json_array();
        for (size_t i = 0; i < identity->heap_count; i++) {
            json_array_append_new(
                heaps, json_pack("{sI sb}", "bytes", (json_int_t)identity->heaps[i].bytes,
                                 "device_local", identity->heaps[i].device_local));
        }
        json_object_set_new(object, "heaps", heaps);
    }
}

static void read_properties(qc_identity *identity, const json_t *object) {
    const json_t *subgroup = json_object_get(object, "subgroup_size");
    const json_t *heaps = json_object_get(object, "heaps");
    qc_strings_add_json(&identity->accelerated, json_object_get(object, "accelerated"));
    identity->subgroup_size = (uint32_t)json_integer_value(json_object_get(subgroup, "default"));
    identity->min_subgroup_size = (uint32_t)json_integer_value(json_object_get(subgroup, "min"));
    identity->max_subgroup_size = (uint32_t)json_integer_value(json_object_get(subgroup, "max"));
    for (size_t i = 0; i < json_array_size(heaps); i++) {
        const json_t *heap = json_array_get(heaps, i);
        qc_identity_add_heap(identity, (uint64_t)json_integer_value(json_object_get(heap, "bytes")),
                             json_is_true(json_object_get(heap, "device_local")));
    }
}

json_t *qc_identity_to_json(const qc_identity *identity) {
    json_t *object = json_object();
    qc_json_set_text(object, "name", identity->name);
    qc_json_set_text(object, "driver_name", identity->driver_name);
    qc_json_set_text(object, "driver_version", identity->driver_version);
    qc_json_set_text(object, "driver_info", identity->driver_info);
    qc_json_set_text(object, "api_version", identity->api_version);
    qc_json_set_text(object, "type", identity->type);
    qc_json_set_text(object, "code_hash", identity->code_hash);
    qc_json_set_text(object, "driver_hash", identity->driver_hash);
    json_object_set_new(object, "vendor_id", json_integer(identity->vendor_id));
    json_object_set_new(object, "device_id", json_integer(identity->device_id));
    json_object_set_new(object, "features", qc_strings_json(identity->features.items));
    add_properties(object, identity);
    if (identity->replaced_modules.count) {
        json_object_set_new(object, "replaced_modules",
                            qc_strings_json(identity->replaced_modules.items));
    }
    return object;
}

qc_identity qc_identity_from_json(const json_t *object) {
    qc_identity identity = {
        .name = qc_duplicate(qc_json_text(object, "name")),
        .driver_name = qc_duplicate(qc_json_text(object, "driver_name")),
        .driver_version = qc_duplicate(qc_json_text(object, "driver_version")),
        .driver_info = qc_duplicate(qc_json_text(object, "driver_info")),
        .api_version = qc_duplicate(qc_json_text(object, "api_version")),
        .type = qc_duplicate(qc_json_text(object, "type")),
        .vendor_id = (uint32_t)json_integer_value(json_object_get(object, "vendor_id")),
        .device_id = (uint32_t)json_integer_value(json_object_get(object, "device_id")),
        .code_hash = qc_duplicate(qc_json_text(object, "code_hash")),
        .driver_hash = qc_duplicate(qc_json_text(object, "driver_hash")),
    };
    qc_strings_add_json(&identity.features, json_object_get(object, "features"));
    qc_strings_add_json(&identity.replaced_modules, json_object_get(object, "replaced_modules"));
    read_properties(&identity, object);
    return identity;
}
