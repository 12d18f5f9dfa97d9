#include "gpu/builtin/options.h"

#include <string.h>

/* The value, if the option has this key. */
static const char *value_of(const char *option, const char *key) {
    const size_t length = strlen(key);
    return strncmp(option, key, length) == 0 && option[length] == '=' ? option + length + 1 : NULL;
}

static bool parse_vendor(const char *name, qc_builtin_options *options, qc_message *message) {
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
    qc_message_set(message, "vendor=%s: expected mali, adreno, nvidia or other", name);
    return false;
}

static bool parse_option(const char *option, qc_builtin_options *options, qc_message *message) {
    const char *value = value_of(option, "shader-dir");
    if (value) {
        options->shader_dir = value;
        return true;
    }
    value = value_of(option, "vendor");
    if (value) {
        return parse_vendor(value, options, message);
    }
    value = value_of(option, "limits");
    if (value) {
        options->minimum_limits = strcmp(value, "minimum") == 0;
        qc_message_set(message, "limits=%s: expected minimum", value);
        return options->minimum_limits;
    }
    qc_message_set(message,
                   "the built-in backend has no option \"%s\": it takes shader-dir=, "
                   "limits= and vendor=",
                   option);
    return false;
}

bool qc_builtin_options_parse(const char *const *list, qc_builtin_options *options,
                              qc_message *message) {
    *options = (qc_builtin_options){0};
    for (; list && *list; list++) {
        if (!parse_option(*list, options, message)) {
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
