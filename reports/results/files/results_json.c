#include "reports/results/files/results_json.h"

#include "reports/results/files/causes_json.h"
#include "reports/results/files/findings_json.h"
#include "reports/results/files/limits_json.h"
#include "reports/results/files/statistics_json.h"
#include "reports/results/identity_json.h"
#include "reports/results/wording.h"
#include "util/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define MAX_SHARDS 1000000
#define TIME_FORMAT "%Y-%m-%dT%H:%M:%SZ"

/* ---- Writing ---- */

static void set(json_t *object, const char *key, json_t *value) {
    json_object_set_new(object, key, value);
}

static json_t *count_json(uint64_t count) {
    return json_integer((json_int_t)count);
}

static json_t *name_set_json(const qc_name_set *names) {
    return json_pack("{so so}", "count", count_json(names->count), "hash",
                     json_sprintf("%016" PRIx64, names->hash));
}

/* JavaScript and jq would round a larger number. */
static json_t *seed_json(uint64_t seed) {
    return seed < UINT64_C(1) << 53 ? count_json(seed) : json_sprintf("%" PRIu64, seed);
}

static json_t *time_json(int64_t seconds, json_t *unknown) {
    time_t moment = (time_t)seconds;
    struct tm parts;
    char text[64];
    if (!seconds || !gmtime_r(&moment, &parts)) {
        return unknown;
    }
    json_decref(unknown);
    strftime(text, sizeof text, TIME_FORMAT, &parts);
    return json_string(text);
}

static json_t *header_json(const qc_header *header) {
    json_t *object = json_pack("{si ss}", "schema", QC_RESULTS_SCHEMA, "tool", "qconform");
    set(object, "slug", qc_text_json(header->slug));
    set(object, "release", qc_text_json(header->release));
    set(object, "suite", qc_text_json(header->suite));
    set(object, "suite_version", count_json(header->suite_version));
    set(object, "command", qc_strings_json(header->command));
    set(object, "seed", seed_json(header->seed));
    set(object, "shard",
        header->shard_count ? json_pack("{so so}", "index", count_json(header->shard_index),
                                        "count", count_json(header->shard_count))
                            : json_null());
    set(object, "label", qc_text_json(header->label));
    set(object, "selection", name_set_json(&header->selection));
    set(object, "must_pass", name_set_json(&header->must_pass));
    set(object, "ops", qc_strings_json(header->ops));
    set(object, "compiler_ops", qc_strings_json(header->compiler_ops));
    set(object, "min_ran", json_real(header->min_ran));
    set(object, "spirv_hash", qc_text_json(header->device->code_hash));
    set(object, "started", time_json(header->started, json_null()));
    set(object, "backend",
        json_pack("{so so}", "name", qc_text_json(header->backend_name), "version",
                  qc_text_json(header->backend_version)));
    set(object, "backend_library", qc_text_json(header->backend_library));
    set(object, "backend_options", qc_strings_json(header->backend_options));
    set(object, "fault", qc_text_json(header->fault));
    set(object, "shader_dir", qc_text_json(header->shader_dir));
    set(object, "environment", qc_strings_json(header->environment));
    set(object, "manifest", qc_text_json(header->manifest));
    set(object, "device_argument", qc_text_json(header->device_argument));
    set(object, "repeat", count_json(header->repeat));
    set(object, "timeout", json_real(header->timeout));
    set(object, "validate", json_boolean(header->validate));
    set(object, "compile_only", json_boolean(header->compile_only));
    set(object, "device", qc_identity_to_json(header->device));
    return object;
}

static json_t *lines_json(const qc_list_lines *lines) {
    json_t *array = json_array();
    for (size_t i = 0; i < lines->count; i++) {
        const qc_list_line *line = &lines->items[i];
        json_array_append_new(array, json_pack("{so so so}", "file", qc_text_json(line->file),
                                               "line", count_json(line->number), "text",
                                               qc_text_json(line->text)));
    }
    return array;
}

static json_t *lists_json(const qc_applied_lists *lists) {
    json_t *object = json_object();
    set(object, "baselines", qc_strings_json(lists->baselines.items));
    set(object, "absent_baselines", qc_strings_json(lists->absent_baselines.items));
    set(object, "flakes", qc_strings_json(lists->flakes.items));
    set(object, "skips", qc_strings_json(lists->skips.items));
    set(object, "unmatched_count", count_json(lists->unmatched.total));
    set(object, "unmatched", lines_json(&lists->unmatched));
    set(object, "inert", lines_json(&lists->inert));
    set(object, "flakes_matching_all", lines_json(&lists->flakes_matching_all));
    set(object, "all_are_flakes", json_boolean(lists->all_are_flakes));
    return object;
}

static json_t *merged_shards_json(const qc_merged_shards *merged) {
    json_t *present = json_array();
    for (size_t i = 0; i < merged->present_count; i++) {
        json_array_append_new(present, count_json(merged->present[i]));
    }
    return json_pack("{so so so}", "count", count_json(merged->count), "present", present,
                     "partial_options", qc_strings_json(merged->partial_options.items));
}

static json_t *against_json(const qc_results *results) {
    const qc_earlier_run *earlier = results->against;
    json_t *object = json_object();
    set(object, "source", qc_text_json(earlier->source));
    set(object, "slug", qc_text_json(earlier->slug));
    set(object, "driver_version", qc_text_json(qc_or_empty(earlier->driver_version)));
    set(object, "label", qc_text_json(qc_or_empty(earlier->label)));
    set(object, "started", time_json(earlier->started, json_string("")));
    set(object, "suite_version", count_json(earlier->suite_version));
    set(object, "ran", count_json(earlier->ran));
    set(object, "unselected",
        earlier->knows_unselected ? count_json(earlier->unselected) : json_null());
    set(object, "of_shard", json_boolean(earlier->is_shard));
    set(object, "partial", json_boolean(earlier->partial));
    set(object, "vanished_names", qc_strings_json(earlier->vanished_names.items));
    set(object, "lost_devices", qc_strings_json(earlier->lost_devices.items));
    set(object, "notes", qc_strings_json(earlier->notes.items));
    set(object, "narrowed", qc_strings_json(earlier->narrowed.items));
    set(object, "max_growth", qc_strings_json(earlier->max_growth.items));
    set(object, "widened_ran", qc_named_numbers_to_json(&earlier->widened_ran));
    set(object, "widened_declined", qc_named_numbers_to_json(&earlier->widened_declined));
    for (qc_run_change change = 1; change < QC_RUN_CHANGE_COUNT; change++) {
        set(object, qc_run_change_name(change), count_json(results->change_counts[change]));
    }
    set(object, "vanished", count_json(results->vanished));
    set(object, "replaced", count_json(results->replaced));
    return object;
}

/* All that a run recorded, which is all that is read back. */
static json_t *recorded_json(const qc_results *results) {
    json_t *object = header_json(&results->header);
    set(object, "expectations", results->lists ? lists_json(results->lists) : json_null());
    set(object, "limits",
        results->limits ? qc_backend_limits_to_json(results->limits) : json_null());
    set(object, "problems", qc_strings_json(results->problems.items));
    set(object, "run_notes", qc_strings_json(results->run_notes.items));
    set(object, "driver_changed", json_boolean(results->driver_changed));
    set(object, "read_from", qc_strings_json(results->read_from.items));
    set(object, "wall_seconds", json_real(results->wall_seconds));
    if (results->causes.count) {
        set(object, "causes", qc_causes_to_json(&results->causes));
    }
    if (results->merged.count) {
        set(object, "merged_shards", merged_shards_json(&results->merged));
    }
    if (results->against) {
        set(object, "against", against_json(results));
    }
    return object;
}

/* Adds the members of a JSON text that the object lacks, there and in the objects that both hold.
 */
static void restore_members(json_t *object, const char *text) {
    json_t *whole = text ? json_loads(text, 0, NULL) : NULL;
    const char *key;
    json_t *value;
    json_object_foreach(whole, key, value) {
        json_t *own = json_object_get(object, key);
        if (own) {
            json_object_update_missing(own, value);
        } else {
            json_object_set(object, key, value);
        }
    }
    json_decref(whole);
}

json_t *qc_results_to_json(const qc_results *results) {
    json_t *object = recorded_json(results);
    qc_findings_add_json(object, results);
    if (results->pipelines.count) {
        set(object, "statistics", qc_statistics_to_json(results));
    }
    for (size_t i = 0; i < results->unknown_members.count; i++) {
        restore_members(object, results->unknown_members.items[i]);
    }
    if (results->against) {
        restore_members(json_object_get(object, "against"), results->against->unknown_members);
    }
    return object;
}

/* ---- Reading ---- */

/* Files may hold anything, so this gives 0 for what is absent, negative or of another type. */
static uint64_t count_at(const json_t *object, const char *key) {
    json_int_t count = json_integer_value(json_object_get(object, key));
    return count > 0 ? (uint64_t)count : 0;
}

static uint32_t small_count_at(const json_t *object, const char *key) {
    uint64_t count = count_at(object, key);
    return count < UINT32_MAX ? (uint32_t)count : UINT32_MAX;
}

static bool flag_at(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

/* NULL where it is empty. */
static const char *option_at(const json_t *object, const char *key) {
    const char *text = qc_json_text(object, key);
    return text && *text ? text : NULL;
}

static qc_strings strings_at(const json_t *object, const char *key) {
    qc_strings strings = {0};
    qc_strings_add_json(&strings, json_object_get(object, key));
    return strings;
}

static qc_name_set name_set_at(const json_t *object, const char *key) {
    const json_t *names = json_object_get(object, key);
    return (qc_name_set){count_at(names, "count"),
                         strtoull(qc_or_empty(qc_json_text(names, "hash")), NULL, 16)};
}

static int64_t time_at(const json_t *object, const char *key) {
    struct tm parts = {0};
    return strptime(qc_or_empty(qc_json_text(object, key)), TIME_FORMAT, &parts) ? timegm(&parts)
                                                                                 : 0;
}

static bool read_seed(const json_t *object, uint64_t *seed, qc_error *error) {
    const json_t *stored = json_object_get(object, "seed");
    const char *digits = json_string_value(stored);
    *seed = digits ? strtoull(digits, NULL, 10) : count_at(object, "seed");
    bool valid = digits ? *digits && !digits[strspn(digits, "0123456789")]
                        : json_is_integer(stored) && json_integer_value(stored) >= 0;
    return valid || qc_error_set(error, "its seed is not a whole number");
}

static bool read_header(qc_header *into, const json_t *object, qc_error *error) {
    const json_t *shard = json_object_get(object, "shard");
    const json_t *backend = json_object_get(object, "backend");
    qc_strings command = strings_at(object, "command");
    qc_strings ops = strings_at(object, "ops");
    qc_strings compiler_ops = strings_at(object, "compiler_ops");
    qc_strings options = strings_at(object, "backend_options");
    qc_strings environment = strings_at(object, "environment");
    qc_identity device = qc_identity_from_json(json_object_get(object, "device"));
    if (qc_json_text(object, "spirv_hash")) {
        qc_replace(&device.code_hash, "%s", qc_json_text(object, "spirv_hash"));
    }
    qc_header header = {
        .release = qc_json_text(object, "release"),
        .suite = qc_json_text(object, "suite"),
        .suite_version = small_count_at(object, "suite_version"),
        .command = command.items,
        .shard_index = small_count_at(shard, "index"),
        .shard_count = small_count_at(shard, "count"),
        .label = qc_json_text(object, "label"),
        .selection = name_set_at(object, "selection"),
        .must_pass = name_set_at(object, "must_pass"),
        .ops = ops.items,
        .compiler_ops = compiler_ops.items,
        .min_ran = qc_json_number(object, "min_ran"),
        .started = time_at(object, "started"),
        .backend_name = qc_json_text(backend, "name"),
        .backend_version = qc_json_text(backend, "version"),
        .backend_library = option_at(object, "backend_library"),
        .backend_options = options.items,
        .fault = option_at(object, "fault"),
        .shader_dir = qc_json_text(object, "shader_dir"),
        .environment = environment.items,
        .manifest = qc_json_text(object, "manifest"),
        .device_argument = qc_json_text(object, "device_argument"),
        .timeout = qc_json_number(object, "timeout"),
        .repeat = small_count_at(object, "repeat"),
        .validate = flag_at(object, "validate"),
        .compile_only = flag_at(object, "compile_only"),
        .slug = qc_json_text(object, "slug"),
        .device = &device,
    };
    bool ok = read_seed(object, &header.seed, error);
    qc_header_replace(into, &header);
    qc_identity_free(&device);
    qc_strings_free(&options);
    qc_strings_free(&environment);
    qc_strings_free(&ops);
    qc_strings_free(&compiler_ops);
    qc_strings_free(&command);
    return ok;
}

/* After the header. False where the numbers are out of range. */
static bool read_shards(qc_results *results, const json_t *object) {
    const json_t *stored = json_object_get(object, "merged_shards");
    const qc_header *header = &results->header;
    if (json_is_object(json_object_get(object, "shard"))) {
        return !stored && header->shard_index >= 1 && header->shard_index <= header->shard_count &&
               header->shard_count <= MAX_SHARDS;
    }
    qc_merged_shards *merged = &results->merged;
    const json_t *present = json_object_get(stored, "present");
    merged->count = small_count_at(stored, "count");
    merged->partial_options = strings_at(stored, "partial_options");
    json_int_t last = 0;
    for (size_t i = 0; i < json_array_size(present); i++) {
        json_int_t index = json_integer_value(json_array_get(present, i));
        if (index <= last || index > merged->count) {
            return false;
        }
        merged->present = qc_grow(merged->present, merged->present_count, sizeof *merged->present);
        merged->present[merged->present_count++] = (uint32_t)index;
        last = index;
    }
    return !stored || (last >= 1 && merged->count <= MAX_SHARDS);
}

static qc_list_lines lines_at(const json_t *object, const char *key) {
    const json_t *array = json_object_get(object, key);
    qc_list_lines lines = {0};
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *line = json_array_get(array, i);
        qc_list_lines_add(&lines, qc_or_empty(qc_json_text(line, "file")),
                          small_count_at(line, "line"), qc_or_empty(qc_json_text(line, "text")));
    }
    return lines;
}

static qc_applied_lists *read_lists(const json_t *object) {
    qc_applied_lists lists = {
        .baselines = strings_at(object, "baselines"),
        .absent_baselines = strings_at(object, "absent_baselines"),
        .flakes = strings_at(object, "flakes"),
        .skips = strings_at(object, "skips"),
        .unmatched = lines_at(object, "unmatched"),
        .inert = lines_at(object, "inert"),
        .flakes_matching_all = lines_at(object, "flakes_matching_all"),
        .all_are_flakes = flag_at(object, "all_are_flakes"),
    };
    lists.unmatched.total = count_at(object, "unmatched_count");
    return qc_clone(&lists, sizeof lists);
}

static qc_earlier_run *read_against(const json_t *object) {
    const qc_earlier_run earlier = {
        .source = qc_duplicate(qc_json_text(object, "source")),
        .driver_version = qc_duplicate(qc_json_text(object, "driver_version")),
        .label = qc_duplicate(qc_json_text(object, "label")),
        .started = time_at(object, "started"),
        .suite_version = small_count_at(object, "suite_version"),
        .ran = count_at(object, "ran"),
        .slug = qc_duplicate(qc_json_text(object, "slug")),
        .knows_unselected = json_is_integer(json_object_get(object, "unselected")),
        .unselected = count_at(object, "unselected"),
        .is_shard = flag_at(object, "of_shard"),
        .partial = flag_at(object, "partial"),
        .vanished_names = strings_at(object, "vanished_names"),
        .lost_devices = strings_at(object, "lost_devices"),
        .notes = strings_at(object, "notes"),
        .narrowed = strings_at(object, "narrowed"),
        .max_growth = strings_at(object, "max_growth"),
        .widened_ran = qc_named_numbers_from_json(json_object_get(object, "widened_ran")),
        .widened_declined = qc_named_numbers_from_json(json_object_get(object, "widened_declined")),
    };
    return qc_clone(&earlier, sizeof earlier);
}

/* Leaves in `stored` only what `known` lacks, there and in the objects that both hold. */
static void remove_known(json_t *stored, json_t *known) {
    const char *key;
    json_t *value;
    json_object_foreach(known, key, value) {
        json_t *own = json_object_get(stored, key);
        const char *inner_key;
        json_t *inner_value;
        json_object_foreach(value, inner_key, inner_value) {
            json_object_del(own, inner_key);
        }
        if (!json_is_object(value) || !json_object_size(own)) {
            json_object_del(stored, key);
        }
    }
}

static char *text_of_members(const json_t *object) {
    return json_object_size(object) ? qc_allocated(json_dumps(object, JSON_COMPACT)) : NULL;
}

/* Whatever we would not write again is unknown to us. It changes the object. */
static void keep_unknown_members(qc_results *results, json_t *object) {
    json_t *known = recorded_json(results);
    remove_known(object, known);
    json_decref(known);
    qc_findings_remove_json(object);
    json_object_del(object, "statistics");
    /* What is said of a comparison must not outlive it. */
    if (results->against) {
        results->against->unknown_members = text_of_members(json_object_get(object, "against"));
    }
    json_object_del(object, "against");
    char *text = text_of_members(object);
    if (text) {
        qc_strings_add(&results->unknown_members, text);
    }
    free(text);
}

bool qc_results_check_schema(const json_t *schema, qc_error *error) {
    if (json_integer_value(schema) > QC_RESULTS_SCHEMA) {
        return qc_error_set(error, "schema %lld is from a newer qconform; this one reads schema %d",
                            (long long)json_integer_value(schema), QC_RESULTS_SCHEMA);
    }
    return json_integer_value(schema) == QC_RESULTS_SCHEMA ||
           qc_error_set(error, "not qconform's results: it has no \"schema\": %d",
                        QC_RESULTS_SCHEMA);
}

static bool check_members(json_t *object, qc_error *error) {
    json_error_t cause;
    if (json_unpack_ex(object, &cause, JSON_VALIDATE_ONLY, "{si so ss s{} s[] s{} s{}}",
                       "suite_version", "seed", "slug", "device", "problems", "selection",
                       "must_pass") != 0) {
        return qc_error_set(error, "a member is absent or of the wrong type: %s", cause.text);
    }
    /* It names a folder. */
    const char *slug = qc_json_text(object, "slug");
    if (!*slug || *slug == '.' || slug[strspn(slug, "abcdefghijklmnopqrstuvwxyz0123456789.-")]) {
        return qc_error_set(error, "\"%.100s\" is not a device's slug", slug);
    }
    return true;
}

bool qc_results_from_json(qc_results *results, json_t *object, qc_error *error) {
    if (!qc_results_check_schema(json_object_get(object, "schema"), error) ||
        !check_members(object, error) || !read_header(&results->header, object, error)) {
        return false;
    }
    if (!read_shards(results, object)) {
        return qc_error_set(error, "its shard numbers are out of range");
    }
    results->wall_seconds = qc_json_number(object, "wall_seconds");
    results->problems = strings_at(object, "problems");
    if (results->problems.count != json_array_size(json_object_get(object, "problems"))) {
        return qc_error_set(error, "one of its problems is not a string");
    }
    results->driver_changed = flag_at(object, "driver_changed");
    results->read_from = strings_at(object, "read_from");
    results->run_notes = strings_at(object, "run_notes");
    results->causes = qc_causes_from_json(json_object_get(object, "causes"));
    const json_t *lists = json_object_get(object, "expectations");
    const json_t *against = json_object_get(object, "against");
    results->lists = json_is_object(lists) ? read_lists(lists) : NULL;
    results->against = json_is_object(against) ? read_against(against) : NULL;
    results->limits = qc_backend_limits_from_json(json_object_get(object, "limits"));
    keep_unknown_members(results, object);
    return true;
}
