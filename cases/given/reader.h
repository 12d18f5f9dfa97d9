/* What the files that read a folder share. */
#ifndef QC_CASES_GIVEN_READER_H
#define QC_CASES_GIVEN_READER_H

#include "cases/given/given.h"
#include "cases/given/npy.h"
#include "util/strings.h"

/* Errors start with the name of a file in the folder. */
typedef struct qc_given_reader {
    const char *folder;
    qc_keys *keys;
    qc_given *given;
    qc_spec spec;
    qc_strings name_parts; /* of the dumped case's name, between its dots */
    qc_error *error;
} qc_given_reader;

#define QC_REFUSE_KEYS(self, ...) qc_error_set((self)->error, QC_GIVEN_FILE ": " __VA_ARGS__)

bool qc_reader_key_is(const qc_given_reader *self, const char *key, const char *text);
bool qc_reader_has_type(const qc_given_reader *self, const char *key, qc_type type);

/* Whether the dumped case's name has that option. */
bool qc_reader_name_has(const qc_given_reader *self, const char *option);

/* Whether the folder has that array, or should have it since the name has that scheme. */
bool qc_reader_expects(const qc_given_reader *self, const char *file, qc_scheme scheme);

bool qc_reader_header(const qc_given_reader *self, const char *label, qc_npy *array);

/* Reads the array of one of the case's tensors, into values that it allocates. */
bool qc_reader_tensor(const qc_given_reader *self, const qc_tensor *tensor);

#endif
