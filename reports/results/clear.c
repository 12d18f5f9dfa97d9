/* Removes an earlier run's files from an output folder. */
#include "reports/results/folder.h"
#include "reports/results/report.h"
#include "util/memory.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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
    qc_strings found = {0};
    qc_folder_list_results(folder, &found);
    bool ok = remove_files(folder, of_a_run, error);
    for (size_t i = 0; ok && i < found.count; i++) {
        const char *path = found.items[i];
        char *device = qc_format("%.*s", (int)(strrchr(path, '/') - path), path);
        if (is_device_folder(path, strrchr(device, '/') + 1)) {
            ok = remove_files(device, of_a_device, error);
            rmdir(device);
        }
        free(device);
    }
    qc_strings_free(&found);
    return ok;
}
