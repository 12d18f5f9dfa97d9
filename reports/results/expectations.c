#include "reports/results/expectations.h"

#include "reports/lists/rows.h"
#include "reports/results/patterns.h"
#include "util/dictionary.h"
#include "util/memory.h"

#include <stdlib.h>
#include <sys/stat.h>

/* More are counted, and not listed. */
#define MAX_UNMATCHED_LISTED 1000

typedef struct baseline_line {
    uint32_t path;
    unsigned number;
    qc_status status;
    bool matched;
} baseline_line;

/* What all the devices have in common. */
typedef struct regex_lists {
    qc_patterns *flakes, *skips;
    size_t users;
} regex_lists;

struct qc_expectations {
    regex_lists *lists;
    json_t *files;
    qc_dictionary names, paths;
    baseline_line *lines; /* one for each of the names */
};

typedef struct audience {
    qc_expectations **devices;
    size_t count;
} audience;

static baseline_line *find_line(const qc_expectations *expectations, const char *name) {
    uint32_t number = qc_dictionary_find(&expectations->names, name);
    return number ? &expectations->lines[number - 1] : NULL;
}

static bool expect(qc_expectations *expectations, const qc_line *line, qc_status status,
                   qc_error *error) {
    const baseline_line *earlier = find_line(expectations, line->text);
    if (earlier) {
        return earlier->status == status ||
               qc_error_set(error, "%.300s is %s here, but %s at %s:%u", line->text,
                            qc_status_name(status), qc_status_name(earlier->status),
                            qc_dictionary_text(&expectations->paths, earlier->path),
                            earlier->number);
    }
    size_t count = expectations->names.count;
    qc_dictionary_add(&expectations->names, line->text);
    expectations->lines = qc_grow(expectations->lines, count, sizeof(baseline_line));
    expectations->lines[count] = (baseline_line){
        .path = qc_dictionary_add(&expectations->paths, line->path),
        .number = line->number,
        .status = status,
    };
    return true;
}

static bool take_baseline_line(void *user, const qc_line *line, qc_status status, qc_error *error) {
    const audience *to = user;
    if (status == QC_STATUS_COUNT) {
        return qc_error_set(error, "%.300s has no status; expected name,Status", line->text);
    }
    if (!qc_status_in_baseline(status) && status != QC_STATUS_PASS && status != QC_STATUS_SKIP) {
        return qc_error_set(error,
                            "a baseline cannot hold %s, only Fail, Crash and Timeout: start from "
                            "a run's baseline.csv, and list flaky cases with --flakes",
                            qc_status_name(status));
    }
    for (size_t i = 0; i < to->count; i++) {
        if (!expect(to->devices[i], line, status, error)) {
            return false;
        }
    }
    return true;
}

static void note_file(const audience *to, const char *kind, const char *path) {
    for (size_t i = 0; i < to->count; i++) {
        json_array_append_new(json_object_get(to->devices[i]->files, kind), qc_text_json(path));
    }
}

static bool read_baseline(audience *to, const char *path, qc_error *error) {
    note_file(to, "baselines", path);
    return qc_rows_read(path, take_baseline_line, to, error);
}

static bool read_baseline_folder(const audience *to, const char *folder, const char *const *slugs,
                                 qc_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && slugs && i < to->count; i++) {
        audience one = {&to->devices[i], 1};
        char *path = qc_format("%s/%s.csv", folder, slugs[i]);
        struct stat about;
        if (lstat(path, &about) == 0) {
            ok = read_baseline(&one, path, error);
        } else {
            note_file(&one, "absent_baselines", path);
        }
        free(path);
    }
    return ok;
}

static bool read_files(audience *to, const qc_expectation_files *files, const char *const *slugs,
                       qc_error *error) {
    for (const char *const *path = files->baselines; path && *path; path++) {
        struct stat about;
        bool is_folder = stat(*path, &about) == 0 && S_ISDIR(about.st_mode);
        if (!(is_folder ? read_baseline_folder(to, *path, slugs, error)
                        : read_baseline(to, *path, error))) {
            return false;
        }
    }
    for (const char *const *path = files->flakes; path && *path; path++) {
        note_file(to, "flakes", *path);
    }
    for (const char *const *path = files->skips; path && *path; path++) {
        note_file(to, "skips", *path);
    }
    regex_lists *lists = to->devices[0]->lists;
    lists->flakes = qc_patterns_load(files->flakes, error);
    lists->skips = lists->flakes ? qc_patterns_load(files->skips, error) : NULL;
    return lists->skips != NULL;
}

bool qc_expectations_load(const qc_expectation_files *files, const char *const *slugs, size_t count,
                          qc_expectations **loaded, qc_error *error) {
    qc_expectations *trial = NULL;
    audience to = count ? (audience){loaded, count} : (audience){&trial, 1};
    regex_lists *lists = qc_allocate(1, sizeof *lists);
    lists->users = to.count;
    for (size_t i = 0; i < to.count; i++) {
        to.devices[i] = qc_allocate(1, sizeof(qc_expectations));
        to.devices[i]->lists = lists;
        to.devices[i]->files =
            json_pack("{s[] s[] s[] s[]}", "baselines", "absent_baselines", "flakes", "skips");
    }
    bool ok = read_files(&to, files, count ? slugs : NULL, error);
    for (size_t i = 0; (!ok || !count) && i < to.count; i++) {
        qc_expectations_free(to.devices[i]);
        to.devices[i] = NULL;
    }
    return ok;
}

void qc_expectations_free(qc_expectations *expectations) {
    if (!expectations) {
        return;
    }
    if (--expectations->lists->users == 0) {
        qc_patterns_free(expectations->lists->flakes);
        qc_patterns_free(expectations->lists->skips);
        free(expectations->lists);
    }
    json_decref(expectations->files);
    qc_dictionary_free(&expectations->names);
    qc_dictionary_free(&expectations->paths);
    free(expectations->lines);
    free(expectations);
}

bool qc_expectations_select(qc_expectations *expectations, const char *name, const char **skip,
                            qc_error *error) {
    baseline_line *line = find_line(expectations, name);
    if (line) {
        line->matched = true;
    }
    const char *flake;
    return qc_patterns_try(expectations->lists->flakes, name, &flake, error) &&
           qc_patterns_try(expectations->lists->skips, name, skip, error);
}

qc_status qc_expectations_baseline(const qc_expectations *expectations, const char *name) {
    const baseline_line *line = expectations ? find_line(expectations, name) : NULL;
    return line && qc_status_in_baseline(line->status) ? line->status : QC_STATUS_COUNT;
}

qc_status qc_expectations_apply(const qc_expectations *expectations, const char *name,
                                qc_status raw) {
    if (!expectations || !qc_status_ran(raw)) {
        return raw;
    }
    qc_status baseline = qc_expectations_baseline(expectations, name);
    if (raw == baseline) {
        return QC_STATUS_EXPECTED_FAIL;
    }
    if (raw == QC_STATUS_PASS && baseline == QC_STATUS_COUNT) {
        return raw;
    }
    if (qc_patterns_match(expectations->lists->flakes, name)) {
        return QC_STATUS_KNOWN_FLAKE;
    }
    return raw == QC_STATUS_PASS ? QC_STATUS_UNEXPECTED_PASS : raw;
}

json_t *qc_expectations_describe(const qc_expectations *expectations) {
    json_t *lines = json_array();
    qc_patterns_list_unmatched(expectations->lists->skips, lines);
    qc_patterns_list_unmatched(expectations->lists->flakes, lines);
    size_t count = json_array_size(lines);
    for (uint32_t i = 0; i < expectations->names.count; i++) {
        const baseline_line *line = &expectations->lines[i];
        if (!line->matched && count++ < MAX_UNMATCHED_LISTED) {
            json_array_append_new(
                lines, qc_unmatched_line(qc_dictionary_text(&expectations->paths, line->path),
                                         line->number, expectations->names.texts[i]));
        }
    }
    json_t *description = json_deep_copy(expectations->files);
    json_object_set_new(description, "unmatched_count", json_integer((json_int_t)count));
    json_object_set_new(description, "unmatched", lines);
    return description;
}
