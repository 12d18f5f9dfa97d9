/* A list of strings, which owns its copies of them. */
#ifndef QC_UTIL_STRINGS_H
#define QC_UTIL_STRINGS_H

#include <stdbool.h>
#include <stddef.h>

/* Start from zeros. `items` is NULL, or ends with NULL. */
typedef struct qc_strings {
    const char **items;
    size_t count;
} qc_strings;

void qc_strings_add(qc_strings *strings, const char *text);

/* `items` ends with NULL, or is NULL. */
void qc_strings_add_all(qc_strings *strings, const char *const *items);

bool qc_strings_has(const qc_strings *strings, const char *text);
bool qc_strings_equal(const qc_strings *a, const qc_strings *b);

/* In the order of strcmp. */
void qc_strings_sort(qc_strings *strings);

/* Leaves an empty list. */
void qc_strings_free(qc_strings *strings);

/* Appends those of the other list that this one lacks. */
void qc_strings_unite(qc_strings *strings, const qc_strings *other);

#endif
