/* Reads results.json back, whatever the order of its members and however it is spaced. */
#include "reports/results/files.h"
#include "reports/results/json_stream.h"
#include "reports/results/report.h"
#include "reports/results/table.h"
#include "reports/results/wording.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

#define MAX_SHARDS 1000000

static bool check_schema(const json_t *schema, qc_error *error) {
    if (json_integer_value(schema) > QC_SCHEMA) {
        return qc_error_set(error, "schema %lld is from a newer qconform; this one reads schema %d",
                            (long long)json_integer_value(schema), QC_SCHEMA);
    }
    return json_integer_value(schema) == QC_SCHEMA ||
           qc_error_set(error, "not qconform's results: it has no \"schema\": %d", QC_SCHEMA);
}

static bool read_cases(qc_json_stream *stream, qc_results *results, qc_error *error) {
    if (!qc_json_stream_expect(stream, '[', error)) {
        return false;
    }
    if (qc_json_stream_accept(stream, ']')) {
        return true;
    }
    do {
        json_t *record = qc_json_stream_value(stream, error);
        bool ok = record && qc_record_read(results, record, error);
        json_decref(record);
        if (!ok) {
            return false;
        }
    } while (qc_json_stream_accept(stream, ','));
    return qc_json_stream_expect(stream, ']', error);
}

static bool read_member(qc_json_stream *stream, qc_results *results, const char *key,
                        qc_error *error) {
    if (strcmp(key, "cases") == 0) {
        json_object_set_new(results->header, key, json_array());
        return read_cases(stream, results, error);
    }
    json_t *value = qc_json_stream_value(stream, error);
    json_object_set_new(results->header, key, value);
    return value && (strcmp(key, "schema") != 0 || check_schema(value, error));
}

static bool read_members(qc_json_stream *stream, qc_results *results, qc_error *error) {
    if (!qc_json_stream_expect(stream, '{', error)) {
        return false;
    }
    do {
        json_t *key = qc_json_stream_value(stream, error);
        bool ok = key && (json_is_string(key) || qc_error_set(error, "bad JSON: expected a key")) &&
                  qc_json_stream_expect(stream, ':', error) &&
                  read_member(stream, results, qc_string(key), error);
        json_decref(key);
        if (!ok) {
            return false;
        }
    } while (qc_json_stream_accept(stream, ','));
    return qc_json_stream_expect(stream, '}', error) && qc_json_stream_expect(stream, EOF, error);
}

static bool valid_shards(const json_t *header) {
    const json_t *shard = json_object_get(header, "shard");
    const json_t *merged = json_object_get(header, "merged_shards");
    size_t count = qc_count_at(json_is_object(shard) ? shard : merged, "count");
    if (json_is_object(shard)) {
        size_t index = qc_count_at(shard, "index");
        return !merged && index >= 1 && index <= count && count <= MAX_SHARDS;
    }
    const json_t *present = json_object_get(merged, "present");
    json_int_t last = 0;
    for (size_t i = 0; i < json_array_size(present); i++) {
        json_int_t index = json_integer_value(json_array_get(present, i));
        if (index <= last) {
            return false;
        }
        last = index;
    }
    return !merged || (last >= 1 && (size_t)last <= count && count <= MAX_SHARDS);
}

static bool check_header(json_t *header, qc_error *error) {
    json_error_t cause;
    if (!check_schema(json_object_get(header, "schema"), error)) {
        return false;
    }
    if (json_unpack_ex(header, &cause, JSON_VALIDATE_ONLY, "{si so ss s{} s[] s[] s{} s{}}",
                       "suite_version", "seed", "slug", "device", "problems", "cases", "selection",
                       "must_pass") != 0) {
        return qc_error_set(error, "a member is absent or of the wrong type: %s", cause.text);
    }
    json_object_del(header, "cases");
    /* It names a folder. */
    const char *slug = qc_string_at(header, "slug");
    if (!*slug || *slug == '.' || slug[strspn(slug, "abcdefghijklmnopqrstuvwxyz0123456789.-")]) {
        return qc_error_set(error, "\"%.100s\" is not a device's slug", slug);
    }
    return valid_shards(header) || qc_error_set(error, "its shard numbers are out of range");
}

static bool load_file(qc_report *report, const char *path, qc_error *error) {
    qc_json_stream stream;
    if (!qc_json_stream_open(&stream, path, error)) {
        return false;
    }
    if (!report->spool) {
        report->spool = qc_spool_new();
    }
    qc_results *results = qc_results_from(json_object(), qc_spool_share(report->spool));
    results->source = qc_format("%s", path);
    bool ok = read_members(&stream, results, error) ||
              qc_error_set(error, "%s:%zu: %s", path, stream.line, error->text);
    qc_json_stream_close(&stream);
    if (ok && !(check_header(results->header, error) && qc_results_sort(results, error))) {
        ok = qc_error_set(error, "%s: %s", path, error->text);
    }
    if (!ok) {
        qc_results_free(results);
        return false;
    }
    qc_report_add(report, results);
    return true;
}

bool qc_report_load(qc_report *report, const char *folder, qc_error *error) {
    qc_paths files;
    if (!qc_find_results(folder, &files, error)) {
        return false;
    }
    size_t first = report->count;
    bool ok =
        files.count ||
        qc_error_set(error, "%s holds no finished run: there is no <device>/results.json", folder);
    for (size_t i = 0; ok && i < files.count; i++) {
        ok = load_file(report, files.paths[i], error);
    }
    for (size_t i = first; i < report->count; i++) {
        for (size_t j = first; j < i; j++) {
            report->devices[i]->twin +=
                qc_results_same_device(report->devices[i], report->devices[j]);
        }
    }
    qc_paths_free(&files);
    return ok;
}
