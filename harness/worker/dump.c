#include "harness/worker/dump.h"

#include "util/files.h"

#include <stdlib.h>

/* With the magic and the length: a multiple of 64, and enough for four 10-digit sizes. */
#define NPY_HEADER_BYTES 128
#define NPY_PREFIX_BYTES 10

typedef struct destination {
    const char *folder;
    qc_error *error;
} destination;

static bool write_npy(FILE *file, const void *content) {
    const qc_trial_array *array = content;
    const char *type = array->type == QC_TYPE_I8    ? "|i1"
                       : array->type == QC_TYPE_I32 ? "<i4"
                                                    : "<f4";
    const char prefix[NPY_PREFIX_BYTES] = {
        '\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, NPY_HEADER_BYTES - NPY_PREFIX_BYTES, 0};
    int used = (int)fwrite(prefix, 1, sizeof prefix, file);
    used += fprintf(file, "{'descr': '%s', 'fortran_order': False, 'shape': (", type);
    size_t elements = 1;
    for (uint32_t i = 0; i < array->rank; i++) {
        used += fprintf(file, "%u, ", array->shape[i]);
        elements *= array->shape[i];
    }
    (void)fprintf(file, "%-*s\n", NPY_HEADER_BYTES - used - 1, ")}");
    return fwrite(array->values, array->type == QC_TYPE_I8 ? 1 : 4, elements, file) == elements;
}

static bool write_array(void *user, const qc_trial_array *array) {
    const destination *to = user;
    char *name = qc_format("%s.npy", array->name);
    bool written = qc_file_write(to->folder, NULL, name, write_npy, array, to->error);
    free(name);
    return written;
}

static bool write_bytes(FILE *file, const void *content) {
    const qc_tensor *tensor = content;
    return fwrite(tensor->data, 1, tensor->bytes, file) == tensor->bytes;
}

bool qc_dump_write(qc_trial *trial, const char *folder, qc_error *error) {
    destination to = {folder, error};
    return qc_trial_arrays(trial, write_array, &to) &&
           qc_file_write(folder, NULL, "output.bin", write_bytes, qc_trial_output(trial), error);
}
