/* Small helpers for making sentences out of numbers and lists. */
#ifndef QC_REPORTS_RESULTS_WORDING_H
#define QC_REPORTS_RESULTS_WORDING_H

#include "util/strings.h"

#include <stdio.h>

/* Returned by value, to be used within one expression. */
typedef struct qc_phrase {
    char text[96];
} qc_phrase;

/* "12,345" */
qc_phrase qc_number(size_t number);

/* "1 case", "2 cases" */
qc_phrase qc_counted(size_t number, const char *noun);

/* "" for NULL. */
static inline const char *qc_or_empty(const char *text) {
    return text ? text : "";
}

void qc_sentences_add(qc_strings *sentences, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* A new string: "a, b or c" where `last` is " or ", and "a, b and 7 more" past `most` items. */
char *qc_join(const qc_strings *items, const char *last, size_t most);

/* "0.012500", as "%.6f" gives it. Three files have one for each case, and printf is slow. */
qc_phrase qc_seconds(float seconds);

/* Prints strings one after the other, for the same reason. */
#define QC_PRINT(file, ...) qc_print_pieces(file, (const char *const[]){__VA_ARGS__, NULL})
void qc_print_pieces(FILE *file, const char *const *pieces);

#endif
