/* Instructions whose result follows from their operands, in one invocation or in its subgroup. */
#ifndef QC_GPU_PROGRAMS_OPERATIONS_H
#define QC_GPU_PROGRAMS_OPERATIONS_H

#include "gpu/programs/emitter.h"

/* The result's id. */
uint32_t qc_emit_operation(qc_emitter *emitter, const qc_instruction *instruction);

/* The SPIR-V opcode of an atomic. */
uint32_t qc_spirv_opcode_of(qc_opcode opcode);

#endif
