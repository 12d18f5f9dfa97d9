/* The project's one error type. backend.h has qc_message for the same purpose, since a plug-in
 * includes nothing else; only code that implements or calls that interface meets it. */
#ifndef QC_UTIL_ERROR_H
#define QC_UTIL_ERROR_H

#include <stdbool.h>

/* Filled by a call that fails. It may quote input: print it with qc_text_print. */
typedef struct qc_error {
    char text[1024];
} qc_error;

/* Always false. The arguments may include the error's own text. */
bool qc_error_set(qc_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
