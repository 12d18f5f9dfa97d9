#include "reports/results/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void *qc_allocated(void *pointer) {
    if (!pointer) {
        fputs("qconform: out of memory\n", stderr);
        exit(2);
    }
    return pointer;
}

void *qc_allocate(size_t count, size_t size) {
    return qc_allocated(calloc(count ? count : 1, size));
}

void *qc_grow(void *items, size_t count, size_t size) {
    /* The capacity is the next power of two, so it need not be stored. */
    if (count & (count - 1)) {
        return items;
    }
    return qc_allocated(realloc(items, (count ? 2 * count : 1) * size));
}

char *qc_format(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return qc_allocated(length < 0 ? NULL : text);
}
