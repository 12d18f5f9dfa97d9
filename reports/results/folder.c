#include "reports/results/folder.h"

#include "util/memory.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool qc_folder_list_results(const char *folder, qc_strings *paths) {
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

bool qc_folder_has(const char *folder, const char *name) {
    char *path = qc_format("%s/%s", folder, name);
    bool found = access(path, F_OK) == 0;
    free(path);
    return found;
}

bool qc_results_path_has_folder(const char *path, const char *name) {
    char *end = qc_format("/%s/results.json", name);
    bool found = strlen(path) >= strlen(end) && strcmp(path + strlen(path) - strlen(end), end) == 0;
    free(end);
    return found;
}
