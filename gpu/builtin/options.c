#include "gpu/builtin/options.h"

#include "util/text.h"

#include <string.h>

static bool parse_shader_dir(const char *folder, qc_builtin_options *options, qc_error *error) {
    options->shader_dir = folder;
    qc_error_set(error, "--shader-dir needs a folder");
    return folder[0] != 0;
}

static bool parse_limits(const char *value, qc_builtin_options *options, qc_error *error) {
    options->minimum_limits = strcmp(value, "minimum") == 0;
    qc_error_set(error, "limits=%s: expected minimum", value);
    return options->minimum_limits;
}

static bool parse_fault(const char *name, qc_builtin_options *options, qc_error *error) {
    options->fault = qc_fault_find(name);
    qc_error_set(error, "there is no fault \"%s\"; `qconform selftest --list` shows them", name);
    return options->fault != NULL;
}

static bool parse_variation(const char *name, qc_builtin_options *options, qc_error *error) {
    options->variation = qc_variation_find(name);
    qc_error_set(error, "there is no variation \"%.100s\"; the variations are:", name);
    for (size_t i = 0; qc_variation_at(i); i++) {
        qc_append(error->text, sizeof error->text, " %s", qc_variation_at(i)->name);
    }
    return options->variation != NULL;
}

static bool parse_unaltered(const char *value, qc_builtin_options *options, qc_error *error) {
    options->skip_unaltered = strcmp(value, "skip") == 0;
    qc_error_set(error, "unaltered=%s: expected skip", value);
    return options->skip_unaltered;
}

static bool parse_vendor(const char *name, qc_builtin_options *options, qc_error *error) {
    static const struct {
        const char *name;
        uint32_t id;
    } vendors[] = {{"mali", 0x13b5}, {"adreno", 0x5143}, {"nvidia", 0x10de}, {"other", 0}};
    for (size_t i = 0; i < sizeof vendors / sizeof *vendors; i++) {
        if (strcmp(name, vendors[i].name) == 0) {
            options->has_vendor = true;
            options->vendor_id = vendors[i].id;
            return true;
        }
    }
    qc_error_set(error, "vendor=%s: expected mali, adreno, nvidia or other", name);
    return false;
}

static bool parse_option(const char *option, qc_builtin_options *options, qc_error *error) {
    static const struct {
        const char *prefix;
        bool (*parse)(const char *value, qc_builtin_options *options, qc_error *error);
    } keys[] = {
        {"shader-dir=", parse_shader_dir}, {"limits=", parse_limits},
        {"vendor=", parse_vendor},         {"fault=", parse_fault},
        {"variation=", parse_variation},   {"unaltered=", parse_unaltered},
    };
    qc_error_set(error, "the built-in backend has no option \"%.200s\"; its options are:", option);
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        const size_t length = strlen(keys[i].prefix);
        if (strncmp(option, keys[i].prefix, length) == 0) {
            return keys[i].parse(option + length, options, error);
        }
        qc_append(error->text, sizeof error->text, " %s", keys[i].prefix);
    }
    return false;
}

bool qc_builtin_options_parse(const char *const *list, qc_builtin_options *options,
                              qc_error *error) {
    *options = (qc_builtin_options){0};
    for (; list && *list; list++) {
        if (!parse_option(*list, options, error)) {
            return false;
        }
    }
    return true;
}

void qc_builtin_options_apply(const qc_builtin_options *options, qc_traits *traits) {
    if (options->minimum_limits) {
        qc_traits_keep_minimum_limits(traits);
    }
    if (options->has_vendor) {
        traits->vendor_id = options->vendor_id;
        traits->is_cpu = false;
    }
}
