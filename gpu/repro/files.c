#include "gpu/repro/files.h"

#include <errno.h>
#include <limits.h>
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

bool qc_files_write_module(const char *folder, const qc_module *module, qc_message *message) {
    const size_t bytes = (size_t)(module->code_end - module->code) * sizeof *module->code;
    return qc_files_write(folder, module->name, ".spv", module->code, bytes, message) &&
           (!module->glsl || qc_files_write(folder, module->name, ".comp", module->glsl,
                                            strlen(module->glsl), message));
}
