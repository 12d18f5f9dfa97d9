#include "util/json.h"

#include "util/memory.h"
#include "util/text.h"

#include <stdlib.h>

json_t *qc_text_json(const char *text) {
    json_t *string = text ? json_string(text) : json_null();
    if (!string) {
        char *valid = qc_text_as_utf8(text);
        string = qc_allocated(json_string(valid));
        free(valid);
    }
    return string;
}

void qc_json_set_text(json_t *object, const char *key, const char *text) {
    if (text) {
        json_object_set_new(object, key, qc_text_json(text));
    }
}

const char *qc_json_text(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

double qc_json_number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

json_t *qc_strings_json(const char *const *items) {
    json_t *array = json_array();
    for (; items && *items; items++) {
        json_array_append_new(array, qc_text_json(*items));
    }
    return array;
}

void qc_strings_add_json(qc_strings *strings, const json_t *array) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *text = json_string_value(json_array_get(array, i));
        if (text) {
            qc_strings_add(strings, text);
        }
    }
}

char *qc_json_line(const json_t *value) {
    char *text = qc_allocated(json_dumps(value, JSON_COMPACT));
    qc_replace(&text, "%s\n", text);
    return text;
}

bool qc_json_write(FILE *file, const void *value) {
    return json_dumpf(value, file, JSON_INDENT(2)) == 0 && fputc('\n', file) != EOF;
}
