#include "harness/selection/data_folders.h"

#include "cases/given/given.h"
#include "util/files.h"
#include "util/memory.h"
#include "util/text.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

void qc_data_folders_take(qc_data_folders *folders, const qc_spec *spec, qc_selection *selection) {
    if (spec->given.named) {
        folders->wanted = qc_grow(folders->wanted, folders->wanted_count, sizeof *spec);
        folders->wanted[folders->wanted_count++] = *spec;
    } else {
        qc_selection_add(selection, spec);
    }
}

/* A folder with only one of the two files is then refused, and not passed over. A reproducer has a
 * case.json of another form. */
static bool holds_a_problem(const char *folder) {
    return qc_file_exists(folder, "input.npy") || (qc_file_exists(folder, QC_GIVEN_FILE) &&
                                                   !qc_file_exists(folder, ".qconform-reproducer"));
}

/* Our own hidden folders hold unfinished work. */
static int may_hold_problems(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
           strcmp(entry->d_name, ".qconform") != 0;
}

/* It follows links. `seen` has the real path of each folder that it has been in. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as the folders
static bool search(const char *path, qc_dictionary *seen, qc_strings *found, qc_error *error) {
    struct stat about;
    char real[PATH_MAX];
    if (stat(path, &about) != 0 || !S_ISDIR(about.st_mode) || !realpath(path, real) ||
        qc_dictionary_find(seen, real)) {
        return true;
    }
    qc_dictionary_add(seen, real);
    struct dirent **entries = NULL;
    const int count = scandir(path, &entries, may_hold_problems, alphasort);
    bool good = count >= 0 || qc_error_set(error, "%s: %s", path, strerror(errno));
    if (holds_a_problem(path)) {
        qc_strings_add(found, path);
    }
    for (int i = 0; i < count; i++) {
        char *inner = qc_format("%s/%s", path, entries[i]->d_name);
        good = good && search(inner, seen, found, error);
        free(inner);
        free(entries[i]);
    }
    free(entries);
    return good;
}

static bool find_folders(const char *argument, qc_strings *paths, qc_error *error) {
    struct stat about;
    if (stat(argument, &about) != 0 || !S_ISDIR(about.st_mode)) {
        return qc_error_set(error, "--data %s: %s", argument,
                            stat(argument, &about) ? strerror(errno) : "it is not a folder");
    }
    char *top = qc_duplicate(argument);
    for (size_t length = strlen(top); length > 1 && top[length - 1] == '/';) {
        top[--length] = '\0';
    }
    qc_dictionary seen = {0};
    qc_strings found = {0};
    const bool good = search(top, &seen, &found, error) &&
                      (found.count > 0 || qc_error_set(error,
                                                       "--data %s: there is no " QC_GIVEN_FILE
                                                       " of `dump` or `import` in it or below it",
                                                       argument));
    qc_strings_unite(paths, &found);
    qc_strings_free(&found);
    qc_dictionary_free(&seen);
    free(top);
    return good;
}

typedef struct folder_sink {
    qc_selection *selection;
    const char *path;
} folder_sink;

static void add_case(void *user, const qc_spec *spec) {
    const folder_sink *sink = user;
    qc_selection_add_given(sink->selection, spec, sink->path);
}

static bool serve_names(qc_data_folders *folders, const qc_given *given, folder_sink *sink,
                        qc_error *error) {
    size_t left = 0;
    for (size_t i = 0; i < folders->wanted_count; i++) {
        qc_spec *spec = &folders->wanted[i];
        if (spec->given.hash != given->whole.spec.given.hash) {
            folders->wanted[left++] = *spec;
        } else if (qc_given_attach(given, spec, error)) {
            add_case(sink, spec);
        } else {
            return qc_error_set(error, "%s: %s", sink->path, error->text);
        }
    }
    folders->wanted_count = left;
    return true;
}

bool qc_data_folders_select(qc_data_folders *folders, const qc_options *options,
                            const qc_catalogue *catalogue, qc_selection *selection,
                            qc_error *error) {
    bool good = true;
    for (size_t i = 0; good && i < options->data.count; i++) {
        good = find_folders(options->data.items[i], &folders->paths, error);
    }
    const bool by_name = folders->wanted_count > 0;
    for (size_t i = 0; good && i < folders->paths.count; i++) {
        folder_sink sink = {selection, folders->paths.items[i]};
        qc_given given;
        good = qc_given_read(sink.path, &given, error);
        if (good && given.stale_inverse) {
            qc_note("%s/" QC_GIVEN_FILE ": output_inv_scale is ignored; the inverse of "
                    "output_scale takes its place",
                    sink.path);
        }
        if (good && by_name) {
            good = serve_names(folders, &given, &sink, error);
        } else if (good && !qc_given_generate(&given, catalogue, options->every_layout, add_case,
                                              &sink, error)) {
            qc_note("no kernel takes %s: %s", sink.path, error->text);
            qc_strings_add(&selection->untaken_folders, sink.path);
        }
        qc_given_free(&given);
    }
    selection->folder_count = folders->paths.count;
    if (good && folders->wanted_count > 0) {
        char name[QC_NAME_CAPACITY];
        qc_spec_print(folders->wanted, name);
        return qc_error_set(error, "%s runs a folder's values, and %s", name,
                            options->data.count ? "no folder of --data has them. Edited values get "
                                                  "new names, which `qconform list --data` prints"
                                                : "needs --data with that folder");
    }
    return good;
}

void qc_data_folders_free(qc_data_folders *folders) {
    qc_strings_free(&folders->paths);
    free(folders->wanted);
}
