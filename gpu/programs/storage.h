/* Buffers and variables, and the instructions that read and write them. */
#ifndef QC_GPU_PROGRAMS_STORAGE_H
#define QC_GPU_PROGRAMS_STORAGE_H

#include "gpu/programs/emitter.h"

/* Declares the blocks, and sets the place of all that lies in them. */
void qc_emit_blocks(qc_emitter *emitter);

/* uniform, push, input, `output` to the atomics, MatrixLoad and MatrixStore. The result's id, or 0.
 */
uint32_t qc_emit_access(qc_emitter *emitter, uint32_t index);

#endif
