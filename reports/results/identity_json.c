#include "reports/results/identity_json.h"

#include "util/memory.h"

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
    return identity;
}
