#include "gpu/repro/files.h"

#include "util/files.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

typedef struct file_bytes {
    const void *data;
    size_t bytes;
} file_bytes;

static bool write_bytes(FILE *file, const void *content) {
    const file_bytes *whole = content;
    return fwrite(whole->data, 1, whole->bytes, file) == whole->bytes;
}

bool qc_files_write(const char *folder, const char *stem, const char *suffix, const void *data,
                    size_t bytes, qc_error *error) {
    char *name = qc_format("%s%s", stem, suffix);
    const bool ok =
        qc_file_write(folder, NULL, name, write_bytes, &(file_bytes){data, bytes}, error);
    free(name);
    return ok;
}

bool qc_files_write_module(const char *folder, const qc_module *module, qc_error *error) {
    const size_t bytes = (size_t)(module->code_end - module->code) * sizeof *module->code;
    return qc_files_write(folder, module->name, ".spv", module->code, bytes, error) &&
           (!module->glsl || qc_files_write(folder, module->name, ".comp", module->glsl,
                                            strlen(module->glsl), error));
}
