/* The keys and files that only linear, dynquant and pack4 have. */
#ifndef QC_CASES_GIVEN_MATRIX_KEYS_H
#define QC_CASES_GIVEN_MATRIX_KEYS_H

#include "cases/given/reader.h"

/* Adds the schemes that they give to the reader's spec. Other ops get none. */
bool qc_matrix_keys_read(qc_given_reader *self);

#endif
