/* Helpers for the files that read or write JSON. */
#ifndef QC_UTIL_JSON_H
#define QC_UTIL_JSON_H

#include "util/strings.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* A new JSON string of any bytes: those that are not UTF-8 become U+FFFD. NULL gives null. */
json_t *qc_text_json(const char *text);

/* Sets an object's member to that string, unless the text is NULL. */
void qc_json_set_text(json_t *object, const char *key, const char *text);

/* An object's string member, or NULL. */
const char *qc_json_text(const json_t *object, const char *key);

/* An object's number, or 0 where it is absent or of another type. */
double qc_json_number(const json_t *object, const char *key);

/* A new array of a list that ends with NULL, or is NULL. */
json_t *qc_strings_json(const char *const *items);

/* Appends the strings of an array, and passes over its other values. */
void qc_strings_add_json(qc_strings *strings, const json_t *array);

/* A new line of compact JSON, with its newline. */
char *qc_json_line(const json_t *value);

/* Indented, with a final newline. It is a qc_file_writer. */
bool qc_json_write(FILE *file, const void *value);

#endif
