#include "harness/output/recognize.h"

#include "reports/results/status.h"
#include "util/files.h"
#include "util/memory.h"

#include <dirent.h>
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#define HEAD_BYTES 4096
/* More than any repro.c or case.json. */
#define TEXT_BYTES (4 << 20)

const char *const qc_dump_files[] = {"case.json",         "input.npy",
                                     "input_b.npy",       "weights.npy",
                                     "weight_scales.npy", "weight_zero_points.npy",
                                     "bias.npy",          "expected_lo.npy",
                                     "expected_hi.npy",   "actual.npy",
                                     "program.txt",       "answers.txt",
                                     "output.bin",        NULL};

static bool regular_file(const char *folder, const char *name, struct stat *about) {
    char *path = qc_format("%s/%s", folder, name);
    bool regular = lstat(path, about) == 0 && S_ISREG(about->st_mode);
    free(path);
    return regular;
}

static FILE *open_regular(const char *folder, const char *name) {
    struct stat about;
    char *path = qc_format("%s/%s", folder, name);
    FILE *file = regular_file(folder, name, &about) ? fopen(path, "rbe") : NULL;
    free(path);
    return file;
}

/* A new string of the file's first bytes, which is empty where there is no such file. */
static char *read_start(const char *folder, const char *name, size_t bytes) {
    char *text = qc_allocate(bytes + 1, 1);
    FILE *file = open_regular(folder, name);
    if (file) {
        text[fread(text, 1, bytes, file)] = '\0';
        (void)fclose(file);
    }
    return text;
}

static bool starts_like(const char *folder, const char *name, const char *glob) {
    char *start = read_start(folder, name, HEAD_BYTES);
    bool alike = fnmatch(glob, start, 0) == 0;
    free(start);
    return alike;
}

static bool add_if_alike(const char *folder, const char *name, const char *glob,
                         qc_strings *names) {
    bool alike = starts_like(folder, name, glob);
    if (alike) {
        qc_strings_add(names, name);
    }
    return alike;
}

static qc_strings entries_like(const char *folder, const char *glob) {
    qc_strings entries = {0};
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        if (fnmatch(glob, entry->d_name, FNM_PERIOD) == 0) {
            qc_strings_add(&entries, entry->d_name);
        }
    }
    if (listing) {
        closedir(listing);
    }
    return entries;
}

/* For files whose content tells nothing: we wrote `last` after them, so a later date is an edit. */
static bool is_no_newer(const char *folder, const char *name, const char *last) {
    struct stat own;
    struct stat other;
    if (!regular_file(folder, name, &own) || !regular_file(folder, last, &other)) {
        return false;
    }
    return own.st_mtim.tv_sec != other.st_mtim.tv_sec
               ? own.st_mtim.tv_sec < other.st_mtim.tv_sec
               : own.st_mtim.tv_nsec <= other.st_mtim.tv_nsec;
}

/* ---- Reports ---- */

static bool holds_only_rows(const char *folder, const char *name) {
    FILE *file = open_regular(folder, name);
    bool rows = file != NULL;
    char line[512];
    while (rows && fgets(line, sizeof line, file)) {
        char *rest = line + strspn(line, "abcdefghijklmnopqrstuvwxyz0123456789_-.");
        rows = *rest++ == ',' && qc_status_parse(strsep(&rest, ",\n")) != QC_STATUS_COUNT;
    }
    if (file) {
        (void)fclose(file);
    }
    return rows;
}

/* A folder that the user copied or renamed, to keep it, no longer has the name of its slug. */
static void recognize_device(const char *folder, const char *slug, qc_strings *names) {
    static const char *const lists[] = {"results.csv", "failures.csv", "baseline.csv"};
    char *name = qc_format("%s/results.json", slug);
    char *glob = qc_format("{*\"tool\": \"qconform\",\n  \"slug\": \"%s\",*", slug);
    if (!strpbrk(slug, "*?[\\") && add_if_alike(folder, name, glob, names)) {
        qc_replace(&name, "%s/junit.xml", slug);
        add_if_alike(folder, name, "<?xml*<testsuites name=\"qconform\"*", names);
        for (size_t i = 0; i < QC_COUNT(lists); i++) {
            qc_replace(&name, "%s/%s", slug, lists[i]);
            if (holds_only_rows(folder, name)) {
                qc_strings_add(names, name);
            }
        }
    }
    free(name);
    free(glob);
}

void qc_recognize_report(const char *folder, qc_strings *names) {
    add_if_alike(folder, "index.html", "<!DOCTYPE html>*default-src 'none'*<title>qconform*",
                 names);
    add_if_alike(folder, "summary.md", "## qconform: *\n| Device | Gate |*", names);
    add_if_alike(folder, "bench.json", "{\n  \"schema\": 1,\n  \"tool\": \"qconform\",*", names);
    qc_strings subfolders = entries_like(folder, "*");
    for (size_t i = 0; i < subfolders.count; i++) {
        recognize_device(folder, subfolders.items[i], names);
    }
    qc_strings_free(&subfolders);
}

/* ---- One case ---- */

/* That of a dump with tensors has the parameters, which a reproducer's never has. */
static bool recognize_case_file(const char *folder, bool with_tensors, qc_strings *names) {
    char *text = read_start(folder, "case.json", TEXT_BYTES);
    bool ours = fnmatch("{\n  \"name\": *\n  \"status\": *\n  \"seed\": *\n  \"device\": {*", text,
                        0) == 0 &&
                with_tensors == (strstr(text, "\n  \"output_layout\": ") != NULL);
    if (ours) {
        qc_strings_add(names, "case.json");
    }
    free(text);
    return ours;
}

void qc_recognize_dump(const char *folder, qc_strings *names) {
    if (!recognize_case_file(folder, true, names)) {
        return;
    }
    for (const char *const *name = qc_dump_files; *name; name++) {
        if (!qc_strings_has(names, *name) && is_no_newer(folder, *name, "case.json")) {
            qc_strings_add(names, *name);
        }
    }
}

void qc_recognize_reproducer(const char *folder, qc_strings *names) {
    recognize_case_file(folder, false, names);
    add_if_alike(folder, "bug-report.txt", "Vulkan compute reproducer for *", names);
    add_if_alike(folder, "repro.amber", "#!amber\n# qconform's case *", names);
    add_if_alike(folder, "reduce.sh", "#!/bin/bash\n# Reduces the SPIR-V that crashes*", names);
    if (!add_if_alike(folder, "repro.c", "/\\* Replays one Vulkan compute job*", names)) {
        return;
    }
    /* Its source names its data, and the bug report its modules, whose other files share a stem. */
    char *source = read_start(folder, "repro.c", TEXT_BYTES);
    char *report = read_start(folder, "bug-report.txt", TEXT_BYTES);
    qc_strings entries = entries_like(folder, "*.*");
    for (size_t i = 0; i < entries.count; i++) {
        const char *name = entries.items[i];
        const char *suffix = strrchr(name, '.');
        const bool is_data = strcmp(suffix, ".bin") == 0;
        const bool of_module = strcmp(suffix, ".spv") == 0 || strcmp(suffix, ".comp") == 0 ||
                               strcmp(suffix, ".spvasm") == 0;
        char *mention = is_data ? qc_format("\"%s\"", name)
                                : qc_format("\n    %.*s.spv", (int)(suffix - name), name);
        if ((is_data || of_module) && strstr(is_data ? source : report, mention)) {
            qc_strings_add(names, name);
        }
        free(mention);
    }
    qc_strings_free(&entries);
    free(report);
    free(source);
}

/* ---- Shaders ---- */

/* `shaders` writes the whole set in one go, starting with add.spv, and each source after its
 * module. The user may have replaced any of them later. */
void qc_recognize_shaders(const char *folder, qc_strings *names) {
    static const char first_module[] = "add.spv";
    static const double writing_seconds = 2;
    struct stat first;
    qc_strings modules = entries_like(folder, "*.spv");
    qc_strings sources = entries_like(folder, "probe*.comp");
    bool whole_set = sources.count > 0 && regular_file(folder, first_module, &first);
    for (size_t i = 0; whole_set && i < modules.count; i++) {
        const char *module = modules.items[i];
        char *source = qc_format("%.*s.comp", (int)strlen(module) - 4, module);
        struct stat about;
        if (regular_file(folder, source, &about) &&
            fabs(difftime(about.st_mtime, first.st_mtime)) < writing_seconds) {
            qc_strings_add(names, source);
            if (is_no_newer(folder, module, source)) {
                qc_strings_add(names, module);
            }
        }
        free(source);
    }
    qc_strings_free(&modules);
    qc_strings_free(&sources);
}
