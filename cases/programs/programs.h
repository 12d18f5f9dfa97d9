/* Cases of the op `program`, for the harness. */
#ifndef QC_CASES_PROGRAMS_PROGRAMS_H
#define QC_CASES_PROGRAMS_PROGRAMS_H

#include "cases/programs/reduce.h"
#include "cases/programs/signature.h"
#include "cases/spec.h"
#include "programs/text.h"

/* The case `program.text.HASH`, whose name follows from qc_program_text(). The spec borrows the
 * program. False where the program has no single answer, or the backend runs no programs.
 * qc_spec_parse refuses such a name, so a worker needs the text too. */
bool qc_program_case(const qc_catalogue *catalogue, const qc_program *program, qc_spec *spec,
                     qc_error *error);

bool qc_spec_is_program(const qc_spec *spec);

/* A new copy of the program of any such case. */
qc_program qc_spec_program(const qc_spec *spec);

/* The case number `index` beyond the suites, for a device with those features, as qc_device_info
 * lists them. It mostly avoids programs that may show one of the known faults. Its name is the
 * whole case. False where the backend runs no programs. */
bool qc_program_draw(const qc_catalogue *catalogue, const char *const *features, uint64_t seed,
                     uint64_t index, const qc_fault_signature *known, size_t known_count,
                     qc_spec *spec);

/* Its outputs, stores and atomics: the expressions whose values are checked. */
uint32_t qc_program_expression_count(const qc_program *program);

/* A new text with the inputs, and each result's right answer. `actual` is NULL, or the values of
 * the case's output tensor after a run; the wrong answers are then shown beside the right ones. */
char *qc_program_answers(const qc_program *program, const void *actual);

#endif
