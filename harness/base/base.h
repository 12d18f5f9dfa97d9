/* What every part of the program needs: memory, lists of strings, the clock and messages. */
#ifndef QC_HARNESS_BASE_BASE_H
#define QC_HARNESS_BASE_BASE_H

#include "reports/results/memory.h"
#include "reports/results/text.h"

#include <stdint.h>

#define QC_COUNT(array) (sizeof(array) / sizeof(array)[0])

enum { QC_EXIT_OK, QC_EXIT_UNEXPECTED, QC_EXIT_COULD_NOT_RUN };

/* Borrowed strings. Start from zeros; `items` is NULL, or ends with NULL. */
typedef struct qc_strings {
    const char **items;
    size_t count;
} qc_strings;

void qc_strings_add(qc_strings *strings, const char *text);
/* In the order of strcmp. */
void qc_strings_sort(qc_strings *strings);
void qc_strings_free(qc_strings *strings);

/* A new array of a list that ends with NULL, or is NULL. */
json_t *qc_strings_json(const char *const *items);

/* Seconds on a clock that all processes share. */
double qc_now(void);

/* One line on standard error, safe whatever text it quotes. */
void qc_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints the error, and gives exit code 2. */
int qc_refuse(const qc_error *error);

/* An object's string member, or NULL. */
const char *qc_member(const json_t *object, const char *key);
void qc_member_set(json_t *object, const char *key, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
