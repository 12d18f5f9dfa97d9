/* What a SPIR-V module asks of the pipeline around it: enough to tell whether one module can stand
 * in for another. */
#ifndef QC_GPU_SPIRV_INTERFACE_H
#define QC_GPU_SPIRV_INTERFACE_H

#include "util/error.h"

#include <stddef.h>
#include <stdint.h>

#define QC_INTERFACE_BINDINGS 8

typedef struct qc_module_interface {
    /* Each binding of set 0 in words, such as "a storage buffer", or NULL where it has none. */
    const char *bindings[QC_INTERFACE_BINDINGS];
    bool used[QC_INTERFACE_BINDINGS]; /* by its code, and not only declared */
} qc_module_interface;

/* Safe on any words. False, with the cause, unless they are a SPIR-V module with a compute entry
 * point named main whose bindings a job could give. */
bool qc_module_interface_read(const uint32_t *code, size_t words, qc_module_interface *interface,
                              qc_error *error);

#endif
