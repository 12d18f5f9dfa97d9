#include "harness/os/loader.h"

#include "util/memory.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fnmatch.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct search {
    qc_dictionary *paths;
    qc_dictionary files; /* their real paths: two folders may lead to one file */
} search;

static const char *variable(const char *name, const char *otherwise) {
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

static void add_file(search *self, const char *path) {
    char *real = realpath(path, NULL);
    const char *file = real ? real : path;
    if (!qc_dictionary_find(&self->files, file)) {
        qc_dictionary_add(&self->files, file);
        qc_dictionary_add(self->paths, path);
    }
    free(real);
}

static int is_manifest(const struct dirent *entry) {
    return fnmatch("*.json", entry->d_name, 0) == 0;
}

static void add_place(search *self, const char *place) {
    if (fnmatch("*.json", place, 0) == 0) {
        add_file(self, place);
        return;
    }
    struct dirent **entries = NULL;
    int count = scandir(place, &entries, is_manifest, alphasort);
    for (int i = 0; i < count; i++) {
        char *path = qc_format("%s/%s", place, entries[i]->d_name);
        add_file(self, path);
        free(path);
        free(entries[i]);
    }
    free(entries);
}

/* `list` is separated by colons. */
static void add_places(search *self, const char *list, const char *suffix) {
    while (list && *list) {
        int length = (int)strcspn(list, ":");
        if (length > 0) {
            char *place = qc_format("%.*s%s", length, list, suffix);
            add_place(self, place);
            free(place);
        }
        list += length + (list[length] == ':');
    }
}

static void add_home_folder(search *self, const char *name, const char *under_home) {
    const char *own = variable(name, NULL);
    add_places(self, own ? own : getenv("HOME"), own ? "/vulkan/icd.d" : under_home);
}

/* A loader that is installed in PREFIX/lib, or in a folder below that, reads PREFIX/etc. */
static void add_loaders_own_folder(search *self) {
    void *loader = dlopen("libvulkan.so.1", RTLD_LAZY | RTLD_LOCAL);
    if (!loader) {
        return;
    }
    Dl_info place;
    if (dladdr(dlsym(loader, "vkGetInstanceProcAddr"), &place)) {
        char *prefix = qc_duplicate(place.dli_fname);
        char *slash = strrchr(prefix, '/');
        for (int depth = 0; slash && depth < 2; depth++) {
            *slash = '\0';
            slash = strrchr(prefix, '/');
            if (slash && strncmp(slash, "/lib", 4) == 0) {
                *slash = '\0';
                add_places(self, prefix, "/etc/vulkan/icd.d");
                break;
            }
        }
        free(prefix);
    }
    dlclose(loader);
}

void qc_loader_find_manifests(qc_dictionary *paths) {
    search self = {.paths = paths};
    const char *only = variable("VK_DRIVER_FILES", variable("VK_ICD_FILENAMES", NULL));
    if (only) {
        add_places(&self, only, "");
    } else {
        add_places(&self, getenv("VK_ADD_DRIVER_FILES"), "");
        add_home_folder(&self, "XDG_CONFIG_HOME", "/.config/vulkan/icd.d");
        add_places(&self, variable("XDG_CONFIG_DIRS", "/etc/xdg"), "/vulkan/icd.d");
        add_loaders_own_folder(&self);
        add_places(&self, "/etc", "/vulkan/icd.d");
        add_home_folder(&self, "XDG_DATA_HOME", "/.local/share/vulkan/icd.d");
        add_places(&self, variable("XDG_DATA_DIRS", "/usr/local/share:/usr/share"),
                   "/vulkan/icd.d");
    }
    qc_dictionary_free(&self.files);
}

void qc_loader_choose_driver(const char *manifest) {
    static const char *const variables[] = {"VK_DRIVER_FILES", "VK_ICD_FILENAMES"};
    static char *users_values[QC_COUNT(variables)];
    static bool saved;
    for (size_t i = 0; i < QC_COUNT(variables); i++) {
        const char *present = getenv(variables[i]);
        if (!saved && present) {
            users_values[i] = qc_duplicate(present);
        }
        const char *value = manifest ? manifest : users_values[i];
        if (value) {
            setenv(variables[i], value, 1);
        } else {
            unsetenv(variables[i]);
        }
    }
    saved = true;
}
