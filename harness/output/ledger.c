/* A ledger has a line for each file: the hash of its content, a blank, and its name. */
#include "harness/output/ledger.h"

#include "harness/output/recognize.h"
#include "reports/results/report.h"
#include "util/files.h"
#include "util/lines.h"
#include "util/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define LEDGER_NAME ".qconform-%s"

static const struct {
    const char *name;
    qc_recognizer *recognize; /* NULL for a kind that has always had a ledger */
} kinds[QC_OUTPUT_KIND_COUNT] = {
    [QC_OUTPUT_REPORT] = {"report", qc_recognize_report},
    [QC_OUTPUT_DUMP] = {"dump", qc_recognize_dump},
    [QC_OUTPUT_REPRODUCER] = {"reproducer", qc_recognize_reproducer},
    [QC_OUTPUT_SHADERS] = {"shaders", qc_recognize_shaders},
    [QC_OUTPUT_LAYERS] = {"import", NULL},
};

const char *qc_output_kind_name(qc_output_kind kind) {
    return kinds[kind].name;
}

typedef struct listed_files {
    const char *folder;
    qc_strings unchanged, changed;
} listed_files;

static bool take_entry(void *user, qc_line *line, qc_error *error) {
    (void)error;
    listed_files *listed = user;
    char *name = NULL;
    const uint64_t written = strtoull(line->text, &name, 16);
    /* A folder may come from anywhere, and its ledger must not lead out of it. */
    if (*name++ != ' ' || *name == '/' || strstr(name, "..")) {
        return true;
    }
    char *path = qc_format("%s/%s", listed->folder, name);
    struct stat about;
    uint64_t hash = 0;
    if (lstat(path, &about) == 0 && S_ISREG(about.st_mode)) {
        bool same = qc_file_hash(path, &hash) && hash == written;
        qc_strings_add(same ? &listed->unchanged : &listed->changed, name);
    }
    free(path);
    return true;
}

/* Not if a report was put here in another way since: by release 1.0.0, or as a copy. */
static bool is_up_to_date(const listed_files *listed, qc_output_kind kind,
                          const qc_strings *recognized) {
    if (kind != QC_OUTPUT_REPORT) {
        return true;
    }
    /* Nobody edits the page, and only a run that is under way lacks it. */
    if (!qc_file_exists(listed->folder, "index.html")) {
        return qc_file_exists(listed->folder, QC_UNFINISHED_NAME);
    }
    return qc_strings_has(&listed->unchanged, "index.html") ||
           !qc_strings_has(recognized, "index.html");
}

static qc_own_files find_kind(const char *folder, qc_output_kind kind) {
    listed_files listed = {.folder = folder};
    qc_strings recognized = {0};
    qc_error ignored;
    char *path = qc_format("%s/" LEDGER_NAME, folder, kinds[kind].name);
    if (kinds[kind].recognize) {
        kinds[kind].recognize(folder, &recognized);
    }
    qc_own_files own = {.listed = qc_lines_read(path, take_entry, &listed, &ignored) &&
                                  is_up_to_date(&listed, kind, &recognized)};
    free(path);
    const bool outdated = !own.listed && qc_strings_has(&recognized, "index.html");
    qc_strings_add_all(&own.replaceable, listed.unchanged.items);
    for (size_t i = 0; i < recognized.count; i++) {
        const char *name = recognized.items[i];
        if (!qc_strings_has(&listed.unchanged, name) &&
            (outdated || !qc_strings_has(&listed.changed, name))) {
            qc_strings_add(&own.replaceable, name);
        }
    }
    /* What a ledger does not list was put there by the user, who wants it kept. Shaders are known
     * only by their dates, which is too little to remove one. */
    const bool only_listed =
        kind == QC_OUTPUT_SHADERS || (own.listed && kind != QC_OUTPUT_REPRODUCER);
    qc_strings_add_all(&own.earlier, only_listed ? listed.unchanged.items : own.replaceable.items);
    if (kind == QC_OUTPUT_REPRODUCER) {
        qc_strings_unite(&own.earlier, &listed.changed);
    }
    qc_strings_free(&listed.unchanged);
    qc_strings_free(&listed.changed);
    qc_strings_free(&recognized);
    return own;
}

qc_own_files qc_ledger_find(const char *folder, qc_output_kind kind) {
    qc_own_files own = find_kind(folder, kind);
    /* `dump` and `shrink` both write case.json. */
    for (qc_output_kind other = 0; other < QC_OUTPUT_KIND_COUNT; other++) {
        if (other != kind) {
            qc_own_files more = find_kind(folder, other);
            qc_strings_add_all(&own.replaceable, more.replaceable.items);
            qc_own_files_free(&more);
        }
    }
    return own;
}

void qc_own_files_free(qc_own_files *files) {
    qc_strings_free(&files->earlier);
    qc_strings_free(&files->replaceable);
}

typedef struct ledger_entries {
    const char *source;
    const qc_strings *names;
} ledger_entries;

static bool write_entries(FILE *file, const void *content) {
    const ledger_entries *entries = content;
    bool readable = true;
    for (size_t i = 0; readable && i < entries->names->count; i++) {
        const char *name = entries->names->items[i];
        char *path = qc_format("%s/%s", entries->source, name);
        uint64_t hash = 0;
        readable = qc_file_hash(path, &hash);
        (void)fprintf(file, "%016" PRIx64 " %s\n", hash, name);
        free(path);
    }
    return readable;
}

bool qc_ledger_write(const char *folder, qc_output_kind kind, const char *source,
                     const qc_strings *names, qc_error *error) {
    char *name = qc_format(LEDGER_NAME, kinds[kind].name);
    bool written =
        qc_file_write(folder, NULL, name, write_entries, &(ledger_entries){source, names}, error);
    free(name);
    return written;
}
