#include "gpu/builtin/shader_dir.h"

#include "gpu/spirv/interface.h"
#include "gpu/spirv/numbers.h"
#include "gpu/vulkan/pipelines.h"
#include "util/memory.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define MAX_MODULE_BYTES (64 << 20)

static size_t words_of(const qc_module *module) {
    return module->code ? (size_t)(module->code_end - module->code) : 0;
}

/* The caller frees the code. */
static bool read_code(const char *path, qc_module *module, qc_error *error) {
    struct stat status;
    if (stat(path, &status) != 0) {
        qc_error_set(error, "%s", strerror(errno));
        return false;
    }
    if (!S_ISREG(status.st_mode) || status.st_size % 4 != 0) {
        qc_error_set(error, "it is not SPIR-V");
        return false;
    }
    if (status.st_size > MAX_MODULE_BYTES) {
        qc_error_set(error, "it is larger than %d MiB", MAX_MODULE_BYTES >> 20);
        return false;
    }
    FILE *file = fopen(path, "rb");
    if (!file) {
        qc_error_set(error, "%s", strerror(errno));
        return false;
    }
    const size_t words = (size_t)status.st_size / 4;
    uint32_t *code = qc_allocate(words, sizeof *code);
    module->code = code;
    module->code_end = code + fread(code, sizeof *code, words, file);
    (void)fclose(file);
    return true;
}

/* An optimizer may drop a binding that is never used, so the file may lack those. */
static bool can_stand_in(const qc_module *file, const qc_module *original, qc_error *error) {
    qc_module_interface theirs;
    qc_module_interface ours;
    if (!original->code) {
        qc_error_set(error, "this build lacks that module, so its bindings cannot be checked");
        return false;
    }
    if (!qc_module_interface_read(file->code, words_of(file), &theirs, error) ||
        !qc_module_interface_read(original->code, words_of(original), &ours, error)) {
        return false;
    }
    for (int i = 0; i < QC_INTERFACE_BINDINGS; i++) {
        const char *expected = ours.bindings[i] ? ours.bindings[i] : "none";
        const char *found = theirs.bindings[i] ? theirs.bindings[i] : "missing";
        if (theirs.bindings[i] ? strcmp(found, expected) != 0 : ours.used[i]) {
            qc_error_set(error, "its binding %d is %s, where the built-in module has %s", i, found,
                         expected);
            return false;
        }
    }
    return true;
}

static bool has_suffix(const char *name, const char *suffix) {
    const char *dot = strrchr(name, '.');
    return dot && strcmp(dot, suffix) == 0;
}

static const qc_module *module_of_file(const char *file_name) {
    char name[NAME_MAX + 1];
    (void)snprintf(name, sizeof name, "%.*s", (int)strlen(file_name) - 4, file_name);
    return has_suffix(file_name, ".spv") ? qc_module_find(qc_modules, name) : NULL;
}

static bool take_file(qc_module_set *set, const char *path, const char *file_name,
                      qc_error *error) {
    const qc_module *original = module_of_file(file_name);
    if (!original) {
        qc_error_set(
            error,
            "its name matches no module; `qconform shaders` writes every module under its name");
        return false;
    }
    qc_module file = {.name = original->name};
    const bool ok = read_code(path, &file, error) && can_stand_in(&file, original, error);
    if (!ok || (words_of(&file) == words_of(original) &&
                memcmp(file.code, original->code, 4 * words_of(&file)) == 0)) {
        free((void *)file.code);
        return ok;
    }
    set->table[original - qc_modules] = file;
    const char **end = set->replaced;
    while (*end) {
        end++;
    }
    *end = original->name;
    return true;
}

/* Hidden files, and the sources that `qconform shaders` writes beside the modules, are let be. */
static int may_be_module(const struct dirent *entry) {
    return entry->d_name[0] != '.' && !has_suffix(entry->d_name, ".comp");
}

static bool take_folder(qc_module_set *set, const char *folder, qc_error *error) {
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, may_be_module, alphasort);
    if (count < 0 && errno == ENOMEM) {
        qc_allocated(NULL);
    }
    if (count <= 0) {
        qc_error_set(error, "--shader-dir %s: %s", folder,
                     count < 0 ? strerror(errno) : "it holds no .spv file");
    }
    bool ok = count > 0;
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX];
        (void)snprintf(path, sizeof path, "%s/%s", folder, entries[i]->d_name);
        if (ok && !take_file(set, path, entries[i]->d_name, error)) {
            qc_error_set(error, "--shader-dir: %s: %s", entries[i]->d_name, error->text);
            ok = false;
        }
        free(entries[i]);
    }
    free(entries);
    return ok;
}

bool qc_module_set_load(qc_module_set *set, const char *folder, qc_error *error) {
    size_t count = 0;
    while (qc_modules[count].name) {
        count++;
    }
    set->replaced = qc_allocate(count + 1, sizeof *set->replaced);
    set->table = qc_allocate(count + 1, sizeof *set->table);
    memcpy(set->table, qc_modules, count * sizeof *set->table);
    if (folder && !take_folder(set, folder, error)) {
        return false;
    }
    uint64_t hash = 0;
    for (const qc_module *module = set->table; module->name; module++) {
        hash = qc_hash_words(hash, module->code, words_of(module));
    }
    (void)snprintf(set->hash, sizeof set->hash, "%016llx", (unsigned long long)hash);
    return true;
}

bool qc_module_set_suits(const qc_module_set *set, const qc_traits *traits, qc_error *error) {
    const uint32_t newest = qc_traits_spirv_version(traits);
    for (const char **name = set->replaced; *name; name++) {
        const uint32_t version = qc_module_find(set->table, *name)->code[QC_SPIRV_VERSION_WORD];
        if (version > newest) {
            return qc_error_set(error,
                                "--shader-dir: %s.spv is SPIR-V %u.%u, but this device takes "
                                "1.%u at most: compile it with --target-env spirv1.%u",
                                *name, version >> 16, version >> 8 & 0xff, newest >> 8 & 0xff,
                                newest >> 8 & 0xff);
        }
    }
    return true;
}

void qc_module_set_free(qc_module_set *set) {
    for (size_t i = 0; set->table && set->table[i].name; i++) {
        if (set->table[i].code != qc_modules[i].code) {
            free((void *)set->table[i].code);
        }
    }
    free(set->table);
    free(set->replaced);
}
