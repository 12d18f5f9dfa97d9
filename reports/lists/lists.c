#include "reports/lists/lists.h"

#include "reports/lists/csv.h"
#include "reports/lists/regexes.h"
#include "reports/results/slug.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct baseline_line {
    uint32_t path;
    unsigned number;
    qc_status status;
    bool matched;
} baseline_line;

/* What all the devices have in common. */
typedef struct shared_lists {
    qc_regexes *flakes, *skips;
    qc_strings flake_files, skip_files;
    bool compile_only;
    size_t users;
} shared_lists;

struct qc_lists {
    shared_lists *shared;
    qc_strings baseline_files, absent_files;
    qc_dictionary names, paths;
    baseline_line *lines; /* one for each of the names */
};

/* The devices that a baseline is for. */
typedef struct readers {
    qc_lists **lists;
    const qc_identity *const *devices; /* NULL where the files are only checked */
    const char *const *slugs;
    size_t count;
} readers;

static baseline_line *find_line(const qc_lists *lists, const char *name) {
    uint32_t number = qc_dictionary_find(&lists->names, name);
    return number ? &lists->lines[number - 1] : NULL;
}

static bool add_line(qc_lists *lists, const qc_line *line, qc_status status, qc_error *error) {
    const baseline_line *earlier = find_line(lists, line->text);
    if (earlier) {
        return earlier->status == status ||
               qc_error_set(error, "%.300s is %s here, but %s at %s:%u", line->text,
                            qc_status_name(status), qc_status_name(earlier->status),
                            qc_dictionary_text(&lists->paths, earlier->path), earlier->number);
    }
    size_t count = lists->names.count;
    qc_dictionary_add(&lists->names, line->text);
    lists->lines = qc_grow(lists->lines, count, sizeof(baseline_line));
    lists->lines[count] = (baseline_line){
        .path = qc_dictionary_add(&lists->paths, line->path),
        .number = line->number,
        .status = status,
    };
    return true;
}

static bool take_baseline_line(void *user, const qc_line *line, qc_status status, qc_error *error) {
    const readers *to = user;
    if (status == QC_STATUS_COUNT) {
        return qc_error_set(error, "%.300s has no status; expected name,Status", line->text);
    }
    for (size_t i = 0; i < to->count; i++) {
        if (!add_line(to->lists[i], line, status, error)) {
            return false;
        }
    }
    return true;
}

static bool read_baseline(readers *to, const char *path, qc_error *error) {
    for (size_t i = 0; i < to->count; i++) {
        qc_strings_add(&to->lists[i]->baseline_files, path);
    }
    return qc_csv_read(path, take_baseline_line, to, error);
}

static bool read_baseline_in(qc_lists *lists, const char *folder, const qc_identity *device,
                             const char *slug, qc_error *error) {
    const qc_slug plain = qc_slug_plain(device);
    const qc_slug versioned = qc_slug_with_version(device);
    /* A slug that is neither of those has an index, which tells two like devices apart. */
    const char *const names[] = {strcmp(slug, plain.text) ? slug : versioned.text, versioned.text,
                                 plain.text};
    for (size_t i = 0; i < QC_COUNT(names); i++) {
        char *path = qc_format("%s/%s.csv", folder, names[i]);
        struct stat about;
        if (lstat(path, &about) == 0) {
            bool ok = read_baseline(&(readers){.lists = &lists, .count = 1}, path, error);
            free(path);
            return ok;
        }
        free(path);
    }
    char *path = qc_format("%s/%s.csv", folder, slug);
    qc_strings_add(&lists->absent_files, path);
    free(path);
    return true;
}

static bool read_baselines(readers *to, const char *path, qc_error *error) {
    struct stat about;
    if (stat(path, &about) != 0 || !S_ISDIR(about.st_mode)) {
        return read_baseline(to, path, error);
    }
    for (size_t i = 0; to->devices && i < to->count; i++) {
        if (!read_baseline_in(to->lists[i], path, to->devices[i], to->slugs[i], error)) {
            return false;
        }
    }
    return true;
}

static bool read_files(readers *to, shared_lists *shared, const qc_list_files *files,
                       qc_error *error) {
    for (const char *const *path = files->baselines; path && *path; path++) {
        if (!read_baselines(to, *path, error)) {
            return false;
        }
    }
    qc_strings_add_all(&shared->flake_files, files->flakes);
    qc_strings_add_all(&shared->skip_files, files->skips);
    shared->flakes = qc_regexes_load(files->flakes, error);
    shared->skips = shared->flakes ? qc_regexes_load(files->skips, error) : NULL;
    return shared->skips != NULL;
}

static void free_shared(shared_lists *shared) {
    qc_regexes_free(shared->flakes);
    qc_regexes_free(shared->skips);
    qc_strings_free(&shared->flake_files);
    qc_strings_free(&shared->skip_files);
    free(shared);
}

static void free_own(qc_lists *lists) {
    qc_strings_free(&lists->baseline_files);
    qc_strings_free(&lists->absent_files);
    qc_dictionary_free(&lists->names);
    qc_dictionary_free(&lists->paths);
    free(lists->lines);
    free(lists);
}

bool qc_lists_load(const qc_list_files *files, const qc_identity *const *devices,
                   const char *const *slugs, size_t count, qc_lists **loaded, qc_error *error) {
    qc_lists *trial = NULL;
    readers to =
        count ? (readers){loaded, devices, slugs, count} : (readers){.lists = &trial, .count = 1};
    shared_lists *shared = qc_allocate(1, sizeof *shared);
    shared->users = to.count;
    shared->compile_only = files->compile_only;
    for (size_t i = 0; i < to.count; i++) {
        to.lists[i] = qc_allocate(1, sizeof(qc_lists));
        to.lists[i]->shared = shared;
    }
    bool ok = read_files(&to, shared, files, error);
    if (!ok || !count) {
        for (size_t i = 0; i < to.count; i++) {
            free_own(to.lists[i]);
            to.lists[i] = NULL;
        }
        free_shared(shared);
    }
    return ok;
}

void qc_lists_free(qc_lists *lists) {
    if (!lists) {
        return;
    }
    if (--lists->shared->users == 0) {
        free_shared(lists->shared);
    }
    free_own(lists);
}

bool qc_lists_select(qc_lists *lists, const char *name, const char **skip, qc_error *error) {
    baseline_line *line = find_line(lists, name);
    if (line) {
        line->matched = true;
    }
    const char *flake;
    return qc_regexes_try(lists->shared->flakes, name, &flake, error) &&
           qc_regexes_try(lists->shared->skips, name, skip, error);
}

/* The failure that the baseline expects of a case, or QC_STATUS_COUNT. */
static qc_status expected_failure(const qc_lists *lists, const char *name, qc_status raw) {
    const baseline_line *line = find_line(lists, name);
    if (line && line->status == QC_STATUS_FAIL && raw == QC_STATUS_PASS &&
        lists->shared->compile_only) {
        return QC_STATUS_COUNT;
    }
    bool expects =
        line && (qc_status_in_baseline(line->status) || line->status == QC_STATUS_EXPECTED_FAIL);
    return expects ? line->status : QC_STATUS_COUNT;
}

/* ExpectedFail comes from a results.csv, which does not say how the case failed. deqp-runner takes
 * it for a Fail or a Crash, and lets the case pass too. */
static bool is_as_expected(qc_status raw, qc_status baseline) {
    if (baseline == QC_STATUS_EXPECTED_FAIL) {
        return raw == QC_STATUS_FAIL || raw == QC_STATUS_CRASH || raw == QC_STATUS_PASS;
    }
    return baseline == QC_STATUS_COUNT ? raw == QC_STATUS_PASS : raw == baseline;
}

qc_status qc_lists_status(const qc_lists *lists, const char *name, qc_status raw) {
    if (!lists || raw == QC_STATUS_MISSING) {
        return raw;
    }
    qc_status baseline = expected_failure(lists, name, raw);
    if (raw == QC_STATUS_SKIP) {
        bool hides = baseline != QC_STATUS_COUNT && !qc_regexes_match(lists->shared->skips, name);
        return hides ? QC_STATUS_UNEXPECTED_SKIP : raw;
    }
    if (is_as_expected(raw, baseline)) {
        return raw == QC_STATUS_PASS ? raw : QC_STATUS_EXPECTED_FAIL;
    }
    if (qc_regexes_match(lists->shared->flakes, name)) {
        return QC_STATUS_KNOWN_FLAKE;
    }
    return raw == QC_STATUS_PASS ? QC_STATUS_UNEXPECTED_PASS : raw;
}

static void apply_to_row(const qc_lists *lists, qc_table *table, qc_row *row) {
    row->status = qc_lists_status(lists, row->name, row->raw);
    qc_status baseline = expected_failure(lists, row->name, row->raw);
    if (baseline == QC_STATUS_COUNT || !qc_status_ran(row->raw) ||
        is_as_expected(row->raw, baseline)) {
        return;
    }
    /* A baseline does not say in which phase a crash or a hang comes. */
    const char *passed = lists->shared->compile_only
                             ? "was built, but may still fail when it is executed"
                             : "passed";
    const char *seen = row->raw == QC_STATUS_PASS ? passed : qc_row_reason(table, row);
    char *reason = qc_format("%s (the baseline expects %s)", seen, qc_status_name(baseline));
    row->reason = qc_dictionary_add(&table->reasons, reason);
    free(reason);
}

static qc_applied_lists *describe(const qc_lists *lists) {
    qc_applied_lists *applied = qc_allocate(1, sizeof *applied);
    qc_strings_add_all(&applied->baselines, lists->baseline_files.items);
    qc_strings_add_all(&applied->absent_baselines, lists->absent_files.items);
    qc_strings_add_all(&applied->flakes, lists->shared->flake_files.items);
    qc_strings_add_all(&applied->skips, lists->shared->skip_files.items);
    qc_regexes_list_unmatched(lists->shared->skips, &applied->unmatched);
    qc_regexes_list_unmatched(lists->shared->flakes, &applied->unmatched);
    for (uint32_t i = 0; i < lists->names.count; i++) {
        const baseline_line *line = &lists->lines[i];
        const char *path = qc_dictionary_text(&lists->paths, line->path);
        if (!line->matched) {
            qc_list_lines_add(&applied->unmatched, path, line->number, lists->names.texts[i]);
        }
        if (line->status == QC_STATUS_FLAKE || line->status == QC_STATUS_KNOWN_FLAKE ||
            line->status == QC_STATUS_MISSING) {
            char *row = qc_format("%s,%s", lists->names.texts[i], qc_status_name(line->status));
            qc_list_lines_add(&applied->inert, path, line->number, row);
            free(row);
        }
    }
    applied->all_are_flakes =
        qc_regexes_list_matching_all(lists->shared->flakes, &applied->flakes_matching_all);
    return applied;
}

void qc_lists_apply(const qc_lists *lists, qc_results *results) {
    if (!lists) {
        return;
    }
    for (size_t i = 0; i < results->table.count; i++) {
        apply_to_row(lists, &results->table, &results->table.rows[i]);
    }
    qc_applied_lists_free(results->lists);
    results->lists = describe(lists);
}
