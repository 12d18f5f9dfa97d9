/* A job as a program that needs only a C compiler and the Vulkan loader. */
#ifndef QC_GPU_REPRO_REPRO_H
#define QC_GPU_REPRO_REPRO_H

#include "gpu/repro/contents.h"

/* Writes repro.c, its data, each module as SPIR-V, disassembly and GLSL, repro.amber where
 * Amber can express the job, and bug-report.txt. */
bool qc_repro_write(const qc_repro *repro, const char *folder, qc_error *error);

#endif
