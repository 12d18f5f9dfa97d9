/* Text from drivers, backends and users, which must stay text wherever it goes. */
#ifndef QC_UTIL_TEXT_H
#define QC_UTIL_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* A new string, in which bytes that are not UTF-8 have become U+FFFD. */
char *qc_text_as_utf8(const char *text);

/* Appends to a terminated buffer, as far as there is room. */
void qc_append(char *text, size_t capacity, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The same for a prefix and a text, or a number. Every run names each case of `standard`, and these
 * take a fraction of printf's time. */
void qc_append_text(char *text, size_t capacity, const char *prefix, const char *more);
void qc_append_number(char *text, size_t capacity, const char *prefix, int32_t number);

/* In any case of the ASCII letters. */
bool qc_text_contains(const char *text, const char *part);

/* As strcmp, but a run of digits counts as a number: "gpu-2" comes before "gpu-10". */
int qc_text_compare_naturally(const char *a, const char *b);

/* On one line, with control characters, direction overrides and bad UTF-8 spelled as \xNN. */
void qc_text_print(FILE *file, const char *text);

/* The same, for a format in which some ASCII characters have to be written otherwise. */
typedef struct qc_escapes {
    const char *of[128]; /* NULL for no change */
} qc_escapes;

void qc_text_print_escaped(FILE *file, const char *text, const qc_escapes *escapes);

/* As one word of a shell, quoted where it has to be. */
void qc_text_print_shell(FILE *file, const char *word);

/* One line on standard error, after "qconform: ", safe whatever text it quotes. */
void qc_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
