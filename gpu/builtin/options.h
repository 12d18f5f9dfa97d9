/* The built-in backend's KEY=VALUE options. */
#ifndef QC_GPU_BUILTIN_OPTIONS_H
#define QC_GPU_BUILTIN_OPTIONS_H

#include "gpu/kernels/traits.h"
#include "qconform/backend.h"

/* The strings point into the options that were parsed. */
typedef struct qc_builtin_options {
    const char *shader_dir;
    bool minimum_limits;
    bool has_vendor;
    uint32_t vendor_id;
} qc_builtin_options;

/* `list` ends with NULL, or is NULL. */
bool qc_builtin_options_parse(const char *const *list, qc_builtin_options *options,
                              qc_message *message);

/* Makes the device look as the options ask. */
void qc_builtin_options_apply(const qc_builtin_options *options, qc_traits *traits);

#endif
