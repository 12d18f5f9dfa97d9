/* A program as a SPIR-V module. The emitter only translates: it computes no value. */
#ifndef QC_GPU_PROGRAMS_EMIT_H
#define QC_GPU_PROGRAMS_EMIT_H

#include "gpu/spirv/writer.h"
#include "programs/layout.h"

/* Whether this build knows the numbers of SPV_KHR_cooperative_matrix. */
bool qc_program_can_emit_matrices(void);

/* The program must pass qc_program_check, and have matrices only if the build can emit them.
 * Specialization constants get other defaults than their values. Free the result's `data`. */
qc_spirv_words qc_program_emit(const qc_program *program, const qc_program_layout *layout);

#endif
