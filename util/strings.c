#include "util/strings.h"

#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

void qc_strings_add(qc_strings *strings, const char *text) {
    strings->items = qc_grow(strings->items, strings->count + 1, sizeof *strings->items);
    strings->items[strings->count++] = qc_duplicate(text);
    strings->items[strings->count] = NULL;
}

void qc_strings_add_all(qc_strings *strings, const char *const *items) {
    for (; items && *items; items++) {
        qc_strings_add(strings, *items);
    }
}

bool qc_strings_has(const qc_strings *strings, const char *text) {
    for (size_t i = 0; i < strings->count; i++) {
        if (strcmp(strings->items[i], text) == 0) {
            return true;
        }
    }
    return false;
}

void qc_strings_unite(qc_strings *strings, const qc_strings *other) {
    for (size_t i = 0; i < other->count; i++) {
        if (!qc_strings_has(strings, other->items[i])) {
            qc_strings_add(strings, other->items[i]);
        }
    }
}

bool qc_strings_equal(const qc_strings *a, const qc_strings *b) {
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < a->count; i++) {
        equal = strcmp(a->items[i], b->items[i]) == 0;
    }
    return equal;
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
    for (size_t i = 0; i < strings->count; i++) {
        free((char *)strings->items[i]);
    }
    free(strings->items);
    *strings = (qc_strings){0};
}
