/* The rules that a program keeps whatever its values are: types, scopes, nesting and limits. */
#ifndef QC_PROGRAMS_CHECK_H
#define QC_PROGRAMS_CHECK_H

#include "programs/program.h"
#include "util/error.h"

/* Only a program that passes may be evaluated, emitted or reduced. On failure, `culprit` is the
 * instruction at fault, or QC_NO_VALUE where that is the header or the whole. */
bool qc_program_check(const qc_program *program, uint32_t *culprit, qc_error *error);

/* The part of that which concerns one instruction's types, modifiers, number and literals. Its
 * operands must be earlier instructions that have passed. */
bool qc_instruction_check(const qc_program *program, const qc_instruction *instruction,
                          qc_error *error);

#endif
