/* A ledger has a line for each file: the hash of its content, a blank, and its name. */
#include "harness/output/ledger.h"

#include "harness/output/recognize.h"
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
    qc_recognizer *recognize;
} kinds[QC_OUTPUT_KIND_COUNT] = {
    [QC_OUTPUT_REPORT] = {"report", qc_recognize_report},
    [QC_OUTPUT_DUMP] = {"dump", qc_recognize_dump},
    [QC_OUTPUT_REPRODUCER] = {"reproducer", qc_recognize_reproducer},
    [QC_OUTPUT_SHADERS] = {"shaders", qc_recognize_shaders},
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

void qc_ledger_find(const char *folder, qc_output_kind kind, bool changed_too, qc_strings *names) {
    listed_files listed = {.folder = folder};
    qc_strings recognized = {0};
    qc_error ignored;
    char *path = qc_format("%s/" LEDGER_NAME, folder, kinds[kind].name);
    qc_lines_read(path, take_entry, &listed, &ignored);
    free(path);
    kinds[kind].recognize(folder, &recognized);
    /* Nobody edits the page. If it is ours and not as listed, release 1.0.0 has run here since. */
    const bool outdated =
        qc_strings_has(&listed.changed, "index.html") && qc_strings_has(&recognized, "index.html");
    qc_strings_add_all(names, listed.unchanged.items);
    qc_strings_add_all(names, changed_too ? listed.changed.items : NULL);
    for (size_t i = 0; i < recognized.count; i++) {
        const char *name = recognized.items[i];
        if (!qc_strings_has(names, name) && (outdated || !qc_strings_has(&listed.changed, name))) {
            qc_strings_add(names, name);
        }
    }
    qc_strings_free(&listed.unchanged);
    qc_strings_free(&listed.changed);
    qc_strings_free(&recognized);
}

static bool write_entries(FILE *file, const void *staging) {
    qc_strings names = {0};
    qc_folder_list(staging, &names);
    bool readable = true;
    for (size_t i = 0; readable && i < names.count; i++) {
        char *path = qc_format("%s/%s", (const char *)staging, names.items[i]);
        uint64_t hash = 0;
        readable = qc_file_hash(path, &hash);
        (void)fprintf(file, "%016" PRIx64 " %s\n", hash, names.items[i]);
        free(path);
    }
    qc_strings_free(&names);
    return readable;
}

bool qc_ledger_write(const char *folder, qc_output_kind kind, const char *staging,
                     qc_error *error) {
    char *name = qc_format(LEDGER_NAME, kinds[kind].name);
    bool written = qc_file_write(folder, NULL, name, write_entries, staging, error);
    free(name);
    return written;
}
