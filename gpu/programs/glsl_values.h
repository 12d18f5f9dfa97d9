/* Types and operations in GLSL. The value of instruction N is named vN. */
#ifndef QC_GPU_PROGRAMS_GLSL_VALUES_H
#define QC_GPU_PROGRAMS_GLSL_VALUES_H

#include "programs/program.h"

#include <stdio.h>

typedef struct qc_glsl_type {
    char text[96];
} qc_glsl_type;

qc_glsl_type qc_glsl_type_of(const qc_program *program, qc_value_type type);

/* The value, converted to that sign if both are an integer's. */
void qc_glsl_operand(FILE *file, const qc_program *program, uint32_t index, qc_scalar_kind sign);

/* The expression of a constant's literals. */
void qc_glsl_constant(FILE *file, const qc_program *program, const qc_instruction *constant);

/* The declaration of an operation's result, on one line. False where GLSL lacks the operation. */
bool qc_glsl_value(FILE *file, const qc_program *program, uint32_t index);

#endif
