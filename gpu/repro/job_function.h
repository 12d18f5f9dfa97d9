/* A job as the C function that ends a reproducer. It calls Vulkan, and the helpers in replay.c. */
#ifndef QC_GPU_REPRO_JOB_FUNCTION_H
#define QC_GPU_REPRO_JOB_FUNCTION_H

#include "gpu/repro/contents.h"

void qc_print_job_function(FILE *out, const qc_repro *repro);

#endif
