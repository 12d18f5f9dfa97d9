#include "cases/given/reader.h"

#include "cases/schemes.h"
#include "ref/matrices.h"
#include "util/files.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

bool qc_reader_key_is(const qc_given_reader *self, const char *key, const char *text) {
    const char *value = qc_keys_text(self->keys, key);
    return value && strcmp(value, text) == 0;
}

bool qc_reader_has_type(const qc_given_reader *self, const char *key, qc_type type) {
    return qc_reader_key_is(self, key, qc_type_name(type));
}

bool qc_reader_name_has(const qc_given_reader *self, const char *option) {
    for (size_t i = 4; i < self->name_parts.count; i++) {
        if (strcmp(self->name_parts.items[i], option) == 0) {
            return true;
        }
    }
    return false;
}

bool qc_reader_expects(const qc_given_reader *self, const char *file, qc_scheme scheme) {
    return qc_file_exists(self->folder, file) || qc_reader_name_has(self, qc_scheme_name(scheme));
}

static bool read_array(const qc_given_reader *self, const char *label, qc_npy *array, qc_type type,
                       void *values) {
    char *path = qc_format("%s/%s.npy", self->folder, label);
    const bool read = values ? qc_npy_read_values(path, array, type, values, self->error)
                             : qc_npy_read_header(path, array, self->error);
    free(path);
    return read || qc_error_set(self->error, "%s.npy: %s", label, self->error->text);
}

bool qc_reader_header(const qc_given_reader *self, const char *label, qc_npy *array) {
    return read_array(self, label, array, QC_TYPE_I8, NULL);
}

/* A batch of matrices may lie along both outer axes, and one value for each row needs no axis. */
static bool fits_matrices(const qc_tensor *tensor, const uint32_t sizes[4]) {
    const uint32_t last = tensor->w == 1 && sizes[3] > 1 ? 4 : 3;
    const bool is_column = tensor->rank == 1 && sizes[3] == 1 && sizes[2] == tensor->w;
    const size_t elements = (size_t)sizes[0] * sizes[1] * sizes[2] * sizes[3];
    return elements == qc_tensor_elements(tensor) &&
           (is_column || (sizes[last - 1] == tensor->h && (last == 4 || sizes[3] == tensor->w)));
}

/* Which keys decide the shape that a linear needs of the tensor. */
static const char *hint_for(const qc_stage *stage, const qc_tensor *tensor) {
    if (!qc_stage_is_linear(stage) || tensor == stage->bias) {
        return "";
    }
    if (tensor == stage->weights) {
        return stage->schemes & QC_4BIT_WEIGHTS
                   ? ": a row for each output, with two weights in each byte"
                   : ": a row for each output. 4-bit weights need weight_type in " QC_GIVEN_FILE;
    }
    return tensor == stage->input_scales || tensor == stage->input_zero_points
               ? ": a value for each row, or for each block if " QC_GIVEN_FILE " has block_size"
               : ": a value for each output, or for each group if " QC_GIVEN_FILE " has group_size";
}

bool qc_reader_tensor(const qc_given_reader *self, const qc_tensor *tensor) {
    qc_case *whole = &self->given->whole;
    const char *label = whole->labels[tensor->index];
    const uint32_t sizes[] = {tensor->n, tensor->c, tensor->h, tensor->w};
    qc_npy array;
    if (!qc_reader_header(self, label, &array)) {
        return false;
    }
    if (memcmp(array.sizes, sizes, sizeof sizes) != 0 &&
        !(qc_stage_is_linear(whole->stages) && fits_matrices(tensor, array.sizes))) {
        return qc_error_set(self->error, "%s.npy: its shape is (%s), and the case needs (%s)%s",
                            label, qc_npy_spell(array.sizes, array.rank).text,
                            qc_npy_spell(sizes, tensor->rank).text,
                            hint_for(whole->stages, tensor));
    }
    whole->values[tensor->index] = qc_allocate(qc_values_bytes(tensor), 1);
    return read_array(self, label, &array, tensor->type, whole->values[tensor->index]);
}
