/* Small helpers for making sentences out of numbers and JSON. */
#ifndef QC_REPORTS_RESULTS_WORDING_H
#define QC_REPORTS_RESULTS_WORDING_H

#include "util/error.h"
#include "util/json.h"
#include "util/text.h"

/* Returned by value, to be used within one expression. */
typedef struct qc_words {
    char text[96];
} qc_words;

/* "12,345" */
qc_words qc_number(size_t number);

/* "1 case", "2 cases" */
qc_words qc_counted(size_t number, const char *noun);

/* A new JSON string, valid whatever the arguments hold. */
json_t *qc_sentence(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A new string: "a, b or c" where `last` is " or ", and "a, b and 7 more" past `most` items. */
char *qc_join(const json_t *strings, const char *last, size_t most);

/* Files may hold anything, so these give "" and 0 for what is absent or of another type. */
const char *qc_string(const json_t *string);
const char *qc_string_at(const json_t *object, const char *key);
size_t qc_count_at(const json_t *object, const char *key);

bool qc_array_has(const json_t *array, const json_t *item);

/* Sorts objects by their member `cases`, the largest first; equal ones keep their order. */
void qc_sort_by_cases(json_t *array);

#endif
