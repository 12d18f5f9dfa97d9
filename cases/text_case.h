/* A case from what travels between processes: its name, and for a program that no name can give,
 * its text. */
#ifndef QC_CASES_TEXT_CASE_H
#define QC_CASES_TEXT_CASE_H

#include "cases/programs/programs.h"

/* The spec may point to the program, so it stays where it was read. */
typedef struct qc_text_case {
    qc_spec spec;
    qc_program program;
} qc_text_case;

/* `program` may be NULL. A call that fails leaves nothing to free. */
bool qc_text_case_read(qc_text_case *read, const qc_catalogue *catalogue, const char *name,
                       const char *program, qc_error *error);

void qc_text_case_free(qc_text_case *read);

#endif
