#include "gpu/repro/files.h"

#include "gpu/vulkan/check.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

bool qc_files_write(const char *folder, const char *stem, const char *suffix, const void *data,
                    size_t bytes, qc_message *message) {
    char path[PATH_MAX];
    errno = ENAMETOOLONG;
    const int length = snprintf(path, sizeof path, "%s/%s%s", folder, stem, suffix);
    FILE *file = length < (int)sizeof path ? fopen(path, "wb") : NULL;
    const bool written = file && fwrite(data, 1, bytes, file) == bytes;
    if (!file || fclose(file) != 0 || !written) {
        qc_message_set(message, "cannot write %.400s: %s", path, strerror(errno));
        return false;
    }
    return true;
}

/* The preprocessor leaves #line directives with the builder's paths, and runs of empty lines. */
static size_t tidy_glsl(const char *glsl, char *tidied) {
    size_t length = 0;
    bool after_gap = true;
    for (const char *line = glsl; *line;) {
        const size_t bytes = strcspn(line, "\n");
        const bool is_gap = strspn(line, " ") == bytes || strncmp(line, "#line", 5) == 0;
        if (!is_gap) {
            memcpy(tidied + length, line, bytes);
            length += bytes;
        }
        if (!is_gap || !after_gap) {
            tidied[length++] = '\n';
        }
        after_gap = is_gap;
        line += bytes + (line[bytes] != 0);
    }
    return length;
}

bool qc_files_write_module(const char *folder, const qc_module *module, qc_message *message) {
    const size_t bytes = (size_t)(module->code_end - module->code) * sizeof *module->code;
    bool ok = qc_files_write(folder, module->name, ".spv", module->code, bytes, message);
    if (ok && module->glsl) {
        char *glsl = qc_vk_array(strlen(module->glsl) + 1, 1);
        ok = qc_files_write(folder, module->name, ".comp", glsl, tidy_glsl(module->glsl, glsl),
                            message);
        free(glsl);
    }
    return ok;
}
