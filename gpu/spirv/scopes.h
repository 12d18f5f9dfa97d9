#ifndef QC_GPU_SPIRV_SCOPES_H
#define QC_GPU_SPIRV_SCOPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Whether an atomic or a barrier of the module has Device as its memory scope. Safe on any words.
 */
bool qc_spirv_uses_device_scope(const uint32_t *code, size_t words);

#endif
