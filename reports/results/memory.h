/* Allocation that never returns NULL: with no memory left, the program ends with exit code 2. */
#ifndef QC_REPORTS_RESULTS_MEMORY_H
#define QC_REPORTS_RESULTS_MEMORY_H

#include <stddef.h>

/* For what another function allocated. */
void *qc_allocated(void *pointer) __attribute__((returns_nonnull));

/* Filled with zeros. */
void *qc_allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* Makes room for one more item in an array that has only ever grown through this call. */
void *qc_grow(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

/* A new string. */
char *qc_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

#endif
