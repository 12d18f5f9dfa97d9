/* A job as a program that needs only a C compiler and the Vulkan loader. */
#ifndef QC_GPU_REPRO_REPRO_H
#define QC_GPU_REPRO_REPRO_H

#include "gpu/job/job.h"
#include "gpu/vulkan/physical.h"
#include "shaders/modules.h"

typedef struct qc_repro {
    const char *name; /* of the case */
    const qc_job *job;
    const qc_expectation *const *expectations;
    const qc_physical *physical;
    const qc_module *modules[2]; /* tables where the GLSL of unaltered code is found */
    const char *caveat;          /* such as that a fault was planted, or NULL */
} qc_repro;

/* Writes repro.c, its data, each module as SPIR-V, disassembly and GLSL, and bug-report.txt. */
bool qc_repro_write(const qc_repro *repro, const char *folder, qc_error *error);

#endif
