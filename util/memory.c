#include "util/memory.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local jmp_buf *catcher;

bool qc_catch_out_of_memory(void (*work)(void *context), void *context) {
    jmp_buf *const outer = catcher;
    jmp_buf here;
    if (setjmp(here) != 0) {
        catcher = outer;
        return false;
    }
    catcher = &here;
    work(context);
    catcher = outer;
    return true;
}

void *qc_allocated(void *pointer) {
    if (!pointer && catcher) {
        longjmp(*catcher, 1);
    }
    if (!pointer) {
        fputs("qconform: out of memory\n", stderr);
        /* Not exit(), whose handlers would take it for a backend's. */
        (void)fflush(NULL);
        _Exit(2);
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

char *qc_format_list(const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *text = qc_allocated(length < 0 ? NULL : malloc((size_t)length + 1));
    (void)vsnprintf(text, (size_t)length + 1, format, arguments);
    return text;
}

char *qc_format(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = qc_format_list(format, arguments);
    va_end(arguments);
    return text;
}

void *qc_clone(const void *original, size_t size) {
    return original ? memcpy(qc_allocate(1, size), original, size) : NULL;
}

char *qc_duplicate(const char *text) {
    return text ? qc_allocated(strdup(text)) : NULL;
}

void qc_replace(char **text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *next = qc_format_list(format, arguments);
    va_end(arguments);
    free(*text);
    *text = next;
}
