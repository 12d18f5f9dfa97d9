/* Errors, and text from drivers, backends and users, which must stay text wherever it goes. */
#ifndef QC_REPORTS_RESULTS_TEXT_H
#define QC_REPORTS_RESULTS_TEXT_H

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* Filled by a call that returns false or NULL. It may quote input: print it with qc_text_print. */
typedef struct qc_error {
    char text[1024];
} qc_error;

/* Always false. The arguments may include the error's own text. */
bool qc_error_set(qc_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A new JSON string of any bytes: those that are not UTF-8 become U+FFFD. NULL gives null. */
json_t *qc_text_json(const char *text);

/* On one line, with control characters, direction overrides and bad UTF-8 spelled as \xNN. */
void qc_text_print(FILE *file, const char *text);

/* The same, for a format in which some ASCII characters have to be written otherwise. */
typedef struct qc_escapes {
    const char *of[128]; /* NULL for no change */
} qc_escapes;

void qc_text_print_escaped(FILE *file, const char *text, const qc_escapes *escapes);

/* As one word of a shell, quoted where it has to be. */
void qc_text_print_shell(FILE *file, const char *word);

#endif
