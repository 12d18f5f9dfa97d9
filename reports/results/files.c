#include "reports/results/files.h"

#include "reports/results/report.h"
#include "util/memory.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Takes over the path. */
static void add_if_present(qc_paths *found, char *path) {
    if (access(path, F_OK) != 0) {
        free(path);
        return;
    }
    found->paths = qc_grow(found->paths, found->count, sizeof(char *));
    found->paths[found->count++] = path;
}

static bool find_in_subfolders(const char *folder, qc_paths *found) {
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0) {
        return false;
    }
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.') {
            add_if_present(found, qc_format("%s/%s/results.json", folder, entries[i]->d_name));
        }
        free(entries[i]);
    }
    free(entries);
    return true;
}

bool qc_find_results(const char *folder, qc_paths *found, qc_error *error) {
    *found = (qc_paths){0};
    add_if_present(found, qc_format("%s/results.json", folder));
    return found->count || find_in_subfolders(folder, found) ||
           qc_error_set(error, "cannot read the folder %s: %s", folder, strerror(errno));
}

void qc_paths_free(qc_paths *paths) {
    for (size_t i = 0; i < paths->count; i++) {
        free(paths->paths[i]);
    }
    free(paths->paths);
}

/* A folder that the user copied or renamed, to keep it, no longer has the name of its slug. */
static bool is_device_folder(const char *results_path, const char *name) {
    FILE *file = fopen(results_path, "rbe");
    if (!file) {
        return false;
    }
    char start[256] = {0};
    size_t size = fread(start, 1, sizeof start - 1, file);
    fclose(file);
    char *mark = qc_format("\"tool\": \"qconform\",\n  \"slug\": \"%s\",", name);
    bool ours = size && strstr(start, mark);
    free(mark);
    return ours;
}

static bool remove_files(const char *folder, const char *const *names, qc_error *error) {
    bool ok = true;
    for (; ok && *names; names++) {
        char *path = qc_format("%s/%s", folder, *names);
        ok = unlink(path) == 0 || errno == ENOENT ||
             qc_error_set(error, "cannot replace %s: %s", path, strerror(errno));
        free(path);
    }
    return ok;
}

bool qc_report_clear(const char *folder, qc_error *error) {
    static const char *const of_a_run[] = {"index.html", "summary.md", "bench.json", NULL};
    static const char *const of_a_device[] = {"results.csv", "failures.csv", "baseline.csv",
                                              "junit.xml",   "results.json", NULL};
    qc_paths found = {0};
    find_in_subfolders(folder, &found);
    bool ok = remove_files(folder, of_a_run, error);
    for (size_t i = 0; ok && i < found.count; i++) {
        const char *path = found.paths[i];
        char *device = qc_format("%.*s", (int)(strrchr(path, '/') - path), path);
        if (is_device_folder(path, strrchr(device, '/') + 1)) {
            ok = remove_files(device, of_a_device, error);
            rmdir(device);
        }
        free(device);
    }
    qc_paths_free(&found);
    return ok;
}
