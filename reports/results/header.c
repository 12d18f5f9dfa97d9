#include "reports/results/identity_json.h"
#include "reports/results/table.h"
#include "reports/results/wording.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

void qc_name_set_add(qc_name_set *set, const char *name) {
    set->count++;
    set->hash += qc_text_hash(name);
}

static json_t *name_set_json(const qc_name_set *set) {
    return json_pack("{sI so}", "count", (json_int_t)set->count, "hash",
                     qc_sentence("%016" PRIx64, set->hash));
}

bool qc_name_set_is(const qc_name_set *set, const json_t *stored) {
    json_t *own = name_set_json(set);
    bool equal = json_equal(own, stored);
    json_decref(own);
    return equal;
}

static json_t *list_json(const char *const *strings) {
    json_t *list = json_array();
    for (; strings && *strings; strings++) {
        json_array_append_new(list, qc_text_json(*strings));
    }
    return list;
}

/* JavaScript and jq would round a larger number. */
static json_t *seed_json(uint64_t seed) {
    return seed < UINT64_C(1) << 53 ? json_integer((json_int_t)seed)
                                    : qc_sentence("%" PRIu64, seed);
}

static json_t *time_json(int64_t seconds) {
    time_t moment = (time_t)seconds;
    struct tm parts;
    char text[64];
    if (!seconds || !gmtime_r(&moment, &parts)) {
        return json_null();
    }
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return json_string(text);
}

static json_t *shard_json(const qc_header *header) {
    if (!header->shard_count) {
        return json_null();
    }
    return json_pack("{sI sI}", "index", (json_int_t)header->shard_index, "count",
                     (json_int_t)header->shard_count);
}

json_t *qc_header_json(const qc_header *header) {
    json_t *device = header->device ? qc_identity_to_json(header->device) : json_object();
    const struct {
        const char *key;
        json_t *value;
    } members[] = {
        {"schema", json_integer(QC_SCHEMA)},
        {"tool", json_string("qconform")},
        {"release", qc_text_json(header->release)},
        {"suite", qc_text_json(header->suite)},
        {"suite_version", json_integer(header->suite_version)},
        {"command", list_json(header->command)},
        {"seed", seed_json(header->seed)},
        {"shard", shard_json(header)},
        {"label", qc_text_json(header->label)},
        {"selection", name_set_json(&header->selection)},
        {"must_pass", name_set_json(&header->must_pass)},
        {"spirv_hash", qc_text_json(json_string_value(json_object_get(device, "code_hash")))},
        {"started", time_json(header->started)},
        {"backend", json_pack("{so so}", "name", qc_text_json(header->backend_name), "version",
                              qc_text_json(header->backend_version))},
        {"backend_library", qc_text_json(header->backend_library)},
        {"backend_options", list_json(header->backend_options)},
        {"fault", qc_text_json(header->fault)},
        {"shader_dir", qc_text_json(header->shader_dir)},
        {"manifest", qc_text_json(header->manifest)},
        {"device_argument", qc_text_json(header->device_argument)},
        {"repeat", json_integer(header->repeat)},
        {"timeout", json_real(header->timeout)},
        {"validate", json_boolean(header->validate)},
        {"slug", qc_text_json(header->slug ? header->slug : "device")},
        {"device", device},
        {"expectations", json_null()},
        {"problems", json_array()},
    };
    json_t *object = json_object();
    for (size_t i = 0; i < sizeof members / sizeof *members; i++) {
        json_object_set_new(object, members[i].key, members[i].value);
    }
    return object;
}

static bool same_text(const json_t *a, const json_t *b, const char *key) {
    return strcmp(qc_string_at(a, key), qc_string_at(b, key)) == 0;
}

bool qc_results_same_device(const qc_results *a, const qc_results *b) {
    const json_t *first = qc_results_member(a, "device");
    const json_t *second = qc_results_member(b, "device");
    return same_text(first, second, "name") && same_text(first, second, "driver_name") &&
           same_text(first, second, "driver_version") && same_text(first, second, "driver_info") &&
           same_text(a->header, b->header, "label") &&
           same_text(qc_results_member(a, "backend"), qc_results_member(b, "backend"), "name");
}
