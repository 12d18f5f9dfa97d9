#include "harness/base/base.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

__attribute__((format(printf, 1, 0))) static char *format_list(const char *format, va_list list) {
    char *text = NULL;
    return qc_allocated(vasprintf(&text, format, list) < 0 ? NULL : text);
}

void qc_strings_add(qc_strings *strings, const char *text) {
    strings->items = qc_allocated(reallocarray(strings->items, strings->count + 2, sizeof(char *)));
    strings->items[strings->count++] = text;
    strings->items[strings->count] = NULL;
}

static int compare_strings(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void qc_strings_sort(qc_strings *strings) {
    if (strings->items) {
        qsort(strings->items, strings->count, sizeof *strings->items, compare_strings);
    }
}

void qc_strings_free(qc_strings *strings) {
    free(strings->items);
    *strings = (qc_strings){0};
}

json_t *qc_strings_json(const char *const *items) {
    json_t *array = json_array();
    for (; items && *items; items++) {
        json_array_append_new(array, qc_text_json(*items));
    }
    return array;
}

double qc_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void qc_note(const char *format, ...) {
    va_list list;
    va_start(list, format);
    char *text = format_list(format, list);
    va_end(list);
    (void)fflush(stdout);
    (void)fputs("qconform: ", stderr);
    qc_text_print(stderr, text);
    (void)fputc('\n', stderr);
    free(text);
}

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
    char *text = format_list(format, list);
    va_end(list);
    json_object_set_new(object, key, qc_text_json(text));
    free(text);
}
