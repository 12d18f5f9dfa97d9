/* What a SPIR-V module asks of the pipeline around it: enough to tell whether one module can stand
 * in for another. */
#ifndef QC_GPU_BUILTIN_INTERFACE_H
#define QC_GPU_BUILTIN_INTERFACE_H

#include "gpu/kernels/job.h"

typedef struct qc_module_interface {
    /* Each binding of set 0 in words, such as "a storage buffer", or NULL where it has none. */
    const char *bindings[QC_MAX_BINDINGS];
    bool used[QC_MAX_BINDINGS]; /* by its code, and not only declared */
} qc_module_interface;

/* Safe on any words. False, with the cause, unless they are a SPIR-V module with a compute entry
 * point named main whose bindings a job could give. This is no validation: spirv-val is. */
bool qc_module_interface_read(const uint32_t *code, size_t words, qc_module_interface *interface,
                              qc_message *message);

#endif
