#include "harness/base/base.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

int qc_refuse(const qc_error *error) {
    qc_note("%s", error->text);
    return QC_EXIT_COULD_NOT_RUN;
}

const char *qc_member(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

void qc_member_set(json_t *object, const char *key, const char *format, ...) {
    va_list list;
    va_start(list, format);
    char *text = qc_format_list(format, list);
    va_end(list);
    json_object_set_new(object, key, qc_text_json(text));
    free(text);
}
