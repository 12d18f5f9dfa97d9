/* Allocation that never returns NULL: with no memory left, the program ends with exit code 2. */
#ifndef QC_UTIL_MEMORY_H
#define QC_UTIL_MEMORY_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define QC_COUNT(array) (sizeof(array) / sizeof(array)[0])

/* Runs `work`. If an allocation within it fails, the work is abandoned at that point and this
 * returns false, in place of the program's end. What only the work knew of is then leaked. */
bool qc_catch_out_of_memory(void (*work)(void *context), void *context);

/* For what another function allocated. */
void *qc_allocated(void *pointer) __attribute__((returns_nonnull));

/* Filled with zeros. */
void *qc_allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* Makes room for one more item in an array that has only ever grown through this call. */
void *qc_grow(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

/* A new string. */
char *qc_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
char *qc_format_list(const char *format, va_list arguments)
    __attribute__((format(printf, 1, 0), returns_nonnull));

/* A new copy, or NULL for NULL. */
void *qc_clone(const void *original, size_t size);
char *qc_duplicate(const char *text);

/* Frees `*text`, and puts a new string there. The arguments may include the old one. */
void qc_replace(char **text, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
