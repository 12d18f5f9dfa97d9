#include "harness/worker/dump.h"

#include "cases/programs/programs.h"
#include "ref/layout.h"
#include "util/files.h"
#include "util/json.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

/* With the magic and the length: a multiple of 64, and enough for four 10-digit sizes. */
#define NPY_HEADER_BYTES 128
#define NPY_PREFIX_BYTES 10

typedef struct destination {
    const qc_spec *spec;
    const char *folder;
    qc_error *error;
} destination;

static bool write_npy(FILE *file, const void *content) {
    const qc_trial_array *array = content;
    static const char *const types[] = {
        [QC_TYPE_I8] = "|i1", [QC_TYPE_U8] = "|u1", [QC_TYPE_I32] = "<i4", [QC_TYPE_F32] = "<f4"};
    const char *type = types[array->type];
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
    return fwrite(array->values, qc_value_bytes(array->type), elements, file) == elements;
}

bool qc_dump_program(const qc_spec *spec, const void *actual, const char *folder, qc_error *error) {
    qc_program program = qc_spec_program(spec);
    char *text = qc_program_text(&program);
    char *answers = qc_program_answers(&program, actual);
    const bool written =
        qc_file_write(folder, NULL, QC_PROGRAM_FILE, qc_write_text, text, error) &&
        qc_file_write(folder, NULL, QC_ANSWERS_FILE, qc_write_text, answers, error);
    free(answers);
    free(text);
    qc_program_free(&program);
    return written;
}

static bool write_array(void *user, const qc_trial_array *array) {
    const destination *to = user;
    char *name = qc_format("%s.npy", array->name);
    bool written = qc_file_write(to->folder, NULL, name, write_npy, array, to->error);
    free(name);
    if (written && qc_spec_is_program(to->spec) && strcmp(array->name, "actual") == 0) {
        written = qc_dump_program(to->spec, array->values, to->folder, to->error);
    }
    return written;
}

static bool write_bytes(FILE *file, const void *content) {
    const qc_tensor *tensor = content;
    return fwrite(tensor->data, 1, tensor->bytes, file) == tensor->bytes;
}

static void add_parameter(void *object, const qc_parameter *parameter) {
    json_t *value = NULL;
    if (parameter->text) {
        value = json_string(parameter->text);
    } else if (parameter->integer_count == 0) {
        value = json_real(parameter->real);
    } else if (parameter->integer_count == 1) {
        value = json_integer(parameter->integers[0]);
    } else {
        value = json_array();
        for (uint32_t i = 0; i < parameter->integer_count; i++) {
            json_array_append_new(value, json_integer(parameter->integers[i]));
        }
    }
    json_object_set_new(object, parameter->key, value);
}

bool qc_dump_write(qc_trial *trial, const qc_spec *spec, const char *folder, qc_error *error) {
    destination to = {spec, folder, error};
    json_t *parameters = json_object();
    qc_trial_parameters(trial, add_parameter, parameters);
    bool written =
        qc_trial_arrays(trial, write_array, &to) &&
        qc_file_write(folder, NULL, "output.bin", write_bytes, qc_trial_output(trial), error) &&
        qc_file_write(folder, NULL, "case.json", qc_json_write, parameters, error);
    json_decref(parameters);
    return written;
}
