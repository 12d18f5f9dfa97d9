/* The built-in Vulkan kernels, as a backend like any other. */
#ifndef QC_GPU_BUILTIN_BUILTIN_H
#define QC_GPU_BUILTIN_BUILTIN_H

#include "qconform/backend.h"
#include "util/error.h"

/* Touches no driver. Its options:
 *
 *     shader-dir=DIR     NAME.spv files there replace the modules of those names
 *     limits=minimum     plan as if the device had only the limits that Vulkan guarantees
 *     vendor=NAME        what `auto` takes the device for: mali, adreno, nvidia or other
 *     fault=NAME         plant one of gpu/faults in every job
 *     variation=NAME     rewrite every job in a way that Vulkan allows
 *     unaltered=skip     skip the cases that neither of those two can make any different
 */
const qc_backend *qc_builtin_backend(void);

/* Until the fault is ended, an open session works as if it had the options fault=NAME and
 * unaltered=skip. From the first such call on, each of its jobs starts from cleared memory, so that
 * what ran under one fault cannot hide another. */
bool qc_builtin_begin_fault(void *session, const char *name, qc_error *error);
void qc_builtin_end_fault(void *session);

/* A hash of the modules that the job since qc_builtin_begin_fault had before the fault was planted.
 * 0 if no job got that far, as when the device lacks what the kernel needs. */
uint64_t qc_builtin_modules_hash(const void *session);

/* Writes NAME.spv and its source NAME.comp for every module of this build, into an existing
 * folder, and counts the modules. Touches no driver. */
bool qc_builtin_write_shaders(const char *folder, uint32_t *count, qc_error *error);

#endif
