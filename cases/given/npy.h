/* Reading NumPy's .npy files. */
#ifndef QC_CASES_GIVEN_NPY_H
#define QC_CASES_GIVEN_NPY_H

#include "qconform/backend.h"
#include "util/error.h"

/* A file's header. The missing, outer sizes are 1. */
typedef struct qc_npy {
    uint32_t rank, sizes[4];
    char kind; /* 'i', 'u' or 'f' */
    uint32_t item_bytes;
    bool big_endian, fortran_order;
    long offset; /* of the first element */
} qc_npy;

/* Errors name the cause, and not the file. */
bool qc_npy_read_header(const char *path, qc_npy *array, qc_error *error);

/* Fills values (ref/layout.h) of that type. Refuses an element that the type does not hold
 * exactly. */
bool qc_npy_read_values(const char *path, const qc_npy *array, qc_type type, void *values,
                        qc_error *error);

/* As NumPy prints a shape or an index: the last `rank` numbers, with commas between them. */
typedef struct qc_npy_numbers {
    char text[56];
} qc_npy_numbers;

qc_npy_numbers qc_npy_spell(const uint32_t numbers[4], uint32_t rank);

/* The index of an element that is counted in C's order. */
qc_npy_numbers qc_npy_spell_index(const uint32_t sizes[4], uint32_t rank, size_t element);

#endif
