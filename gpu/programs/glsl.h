/* A program as GLSL, for people to read. The driver gets emit.h's module, which a GLSL compiler
 * would not make: GLSL has no mixed signs, and its compiler folds constants first. */
#ifndef QC_GPU_PROGRAMS_GLSL_H
#define QC_GPU_PROGRAMS_GLSL_H

#include "programs/program.h"

/* A new text, with the same bindings and offsets as the module. NULL where GLSL cannot say the
 * program, as for a carry of 8 bits. */
char *qc_program_glsl(const qc_program *program);

#endif
