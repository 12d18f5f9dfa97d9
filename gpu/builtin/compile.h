/* Builds a job's pipelines, and executes nothing. */
#ifndef QC_GPU_BUILTIN_COMPILE_H
#define QC_GPU_BUILTIN_COMPILE_H

#include "gpu/vulkan/device.h"
#include "util/dictionary.h"

/* Start with the first two members, and zeros. */
typedef struct qc_compiler {
    qc_device *device;
    const qc_observer *observer;
    qc_dictionary built;
    /* Only the last pipeline is kept. With none left, RADV would give back its memory for shaders
     * and take more each time, which soon exhausts a drm-shim. */
    qc_pipeline_cache last;
} qc_compiler;

/* For a job whose modules are resolved and which fits the device. QC_INVALID if the validation
 * layer objected. */
qc_outcome qc_compiler_build(qc_compiler *compiler, const qc_problem *problem, const qc_job *job,
                             const qc_compile_parameters *parameters, qc_error *error);

/* Before the device is closed. */
void qc_compiler_free(qc_compiler *compiler);

#endif
