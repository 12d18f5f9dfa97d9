/* Finds a folder's results.json files and reads them back, whatever the order of their members and
 * however they are spaced. */
#include "reports/results/files/cases_json.h"
#include "reports/results/files/results_json.h"
#include "reports/results/files/statistics_json.h"
#include "reports/results/pairing.h"
#include "reports/results/report.h"
#include "util/memory.h"
#include "util/text.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The cases go into the table. Among the members they leave an empty array. */
static bool read_member(qc_json_stream *stream, const char *key, json_t *members,
                        qc_results *results, qc_error *error) {
    if (strcmp(key, "cases") == 0) {
        json_object_set_new(members, key, json_array());
        return qc_cases_read(stream, &results->table, error);
    }
    if (strcmp(key, "pipelines") == 0) {
        return qc_pipelines_read(stream, &results->pipelines, error);
    }
    json_t *value = qc_json_stream_value(stream, error);
    /* The cases of a newer schema might give a less helpful error. */
    bool ok = value && (strcmp(key, "schema") != 0 || qc_results_check_schema(value, error));
    json_object_set_new(members, key, value);
    return ok;
}

static bool read_members(qc_json_stream *stream, json_t *members, qc_results *results,
                         qc_error *error) {
    if (!qc_json_stream_expect(stream, '{', error)) {
        return false;
    }
    do {
        qc_json_key key;
        json_t *string = qc_json_stream_key(stream, &key, error);
        bool ok = string && read_member(stream, key.name, members, results, error);
        json_decref(string);
        if (!ok) {
            return false;
        }
    } while (qc_json_stream_accept(stream, ','));
    return qc_json_stream_expect(stream, '}', error) && qc_json_stream_expect(stream, EOF, error);
}

static bool read_results(qc_results *results, qc_error *error) {
    const char *path = results->source;
    qc_json_stream stream;
    if (!qc_json_stream_open(&stream, path, error)) {
        return false;
    }
    json_t *members = json_object();
    bool ok = read_members(&stream, members, results, error) ||
              qc_error_set(error, "%s:%zu: %s", path, stream.line, error->text);
    qc_json_stream_close(&stream);
    bool has_cases = json_object_del(members, "cases") == 0;
    if (ok && !(qc_results_from_json(results, members, error) &&
                (has_cases || qc_error_set(error, "the member \"cases\" is absent")) &&
                qc_table_sort(&results->table, error))) {
        ok = qc_error_set(error, "%s: %s", path, error->text);
    }
    json_decref(members);
    return ok;
}

static bool load_file(qc_report *report, const char *path, qc_error *error) {
    qc_results *results = qc_results_new(&(qc_header){0});
    if (report->details) {
        qc_details_release(results->table.details);
        results->table.details = qc_details_share(report->details);
    } else {
        report->details = qc_details_share(results->table.details);
    }
    results->source = qc_duplicate(path);
    if (!read_results(results, error)) {
        qc_results_free(results);
        return false;
    }
    report->devices = qc_grow(report->devices, report->count, sizeof(qc_results *));
    report->devices[report->count++] = results;
    return true;
}

/* Appends the path of results.json in each subfolder that has one, in order of name. False, with
 * errno set, where the folder cannot be read. */
static bool list_subfolders(const char *folder, qc_strings *paths) {
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        char *path = qc_format("%s/%s/results.json", folder, entries[i]->d_name);
        if (entries[i]->d_name[0] != '.' && access(path, F_OK) == 0) {
            qc_strings_add(paths, path);
        }
        free(path);
        free(entries[i]);
    }
    free(entries);
    return true;
}

static bool folder_has(const char *folder, const char *name) {
    char *path = qc_format("%s/%s", folder, name);
    bool found = access(path, F_OK) == 0;
    free(path);
    return found;
}

static bool find_files(const char *folder, qc_strings *paths, qc_error *error) {
    if (folder_has(folder, QC_UNFINISHED_NAME)) {
        return qc_error_set(
            error, "%s holds a run that did not finish; repeat its command with --resume", folder);
    }
    if (folder_has(folder, "results.json")) {
        char *path = qc_format("%s/results.json", folder);
        qc_strings_add(paths, path);
        free(path);
    } else if (!list_subfolders(folder, paths)) {
        return qc_error_set(error, "cannot read the folder %s: %s", folder, strerror(errno));
    }
    return paths->count ||
           qc_error_set(error, "%s holds no finished run: there is no <device>/results.json",
                        folder);
}

/* A new string: the name of the folder that holds their results.json. */
static char *folder_name(const qc_results *results) {
    const char *path = results->source;
    size_t end = (size_t)(strrchr(path, '/') - path);
    while (end && path[end - 1] == '/') {
        end--;
    }
    size_t start = end;
    while (start && path[start - 1] != '/') {
        start--;
    }
    return qc_format("%.*s", (int)(end - start), path + start);
}

static bool is_where_written(const qc_results *results) {
    char *name = folder_name(results);
    bool found = strcmp(name, results->header.slug) == 0;
    free(name);
    return found;
}

/* `report DIR --out DIR` leaves its output beside the folders that it read. Those are no copies,
 * and may have been renewed since, so there is no telling which of the two is meant. */
static bool refuse_inputs_beside_output(qc_results *const *all, size_t count, qc_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        char *name = folder_name(all[i]);
        for (size_t j = 0; ok && j < count && !is_where_written(all[i]); j++) {
            bool is_input = qc_strings_has(&all[j]->read_from, name) ||
                            (all[i]->header.shard_count && all[j]->merged.count);
            if (is_input && is_where_written(all[j])) {
                ok = qc_error_set(error,
                                  "%s is an earlier report, and %s lies beside it as one of its "
                                  "inputs: name the folders that you mean, one by one",
                                  all[j]->source, all[i]->source);
            }
        }
        free(name);
    }
    return ok;
}

static void remember_folder(qc_results *results) {
    char *name = folder_name(results);
    if (!is_where_written(results) && !qc_strings_has(&results->read_from, name)) {
        qc_strings_add(&results->read_from, name);
    }
    free(name);
}

/* In a run's own folder, whatever the user copied or renamed is not part of the run. In a folder
 * where the user gathered results, only a second copy of the same results is left out. */
static bool is_copy(const qc_results *results, qc_results *const *all, size_t count,
                    bool of_a_run) {
    const qc_header *own = &results->header;
    for (size_t i = 0; i < count && !is_where_written(results); i++) {
        const qc_header *other = &all[i]->header;
        bool same_part = strcmp(own->slug, other->slug) == 0 &&
                         own->shard_index == other->shard_index &&
                         own->shard_count == other->shard_count;
        if (is_where_written(all[i]) && (of_a_run || same_part)) {
            return true;
        }
    }
    return false;
}

static void drop_copies(qc_report *report, size_t first, bool of_a_run) {
    for (size_t i = first; i < report->count;) {
        qc_results **place = &report->devices[i];
        if (!is_copy(*place, &report->devices[first], report->count - first, of_a_run)) {
            i++;
            continue;
        }
        qc_note("%s is left out: the run wrote these results to a folder named %s, so this one was "
                "copied or renamed",
                (*place)->source, (*place)->header.slug);
        qc_results_free(*place);
        memmove(place, place + 1, (--report->count - i) * sizeof(qc_results *));
    }
}

bool qc_report_load(qc_report *report, const char *folder, qc_error *error) {
    qc_strings paths = {0};
    size_t first = report->count;
    bool ok = find_files(folder, &paths, error);
    for (size_t i = 0; ok && i < paths.count; i++) {
        ok = load_file(report, paths.items[i], error);
    }
    qc_strings_free(&paths);
    if (!ok ||
        !refuse_inputs_beside_output(&report->devices[first], report->count - first, error)) {
        return false;
    }
    drop_copies(report, first, folder_has(folder, "index.html"));
    for (size_t i = first; i < report->count; i++) {
        remember_folder(report->devices[i]);
        for (size_t j = first; j < i; j++) {
            const qc_header *own = &report->devices[i]->header;
            const qc_header *other = &report->devices[j]->header;
            report->devices[i]->twin +=
                qc_same_device(own, other) && own->shard_index == other->shard_index;
        }
    }
    return true;
}
