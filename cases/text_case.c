#include "cases/text_case.h"

#include "cases/name.h"

bool qc_text_case_read(qc_text_case *read, const qc_catalogue *catalogue, const char *name,
                       const char *program, qc_error *error) {
    read->program = (qc_program){0};
    if (!program) {
        return qc_spec_parse(catalogue, name, &read->spec, error);
    }
    const bool good = qc_program_parse(program, &read->program, error) &&
                      qc_program_case(catalogue, &read->program, &read->spec, error);
    if (!good) {
        qc_text_case_free(read);
    }
    return good;
}

void qc_text_case_free(qc_text_case *read) {
    qc_program_free(&read->program);
}
