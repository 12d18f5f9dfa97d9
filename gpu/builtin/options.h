/* The built-in backend's KEY=VALUE options. */
#ifndef QC_GPU_BUILTIN_OPTIONS_H
#define QC_GPU_BUILTIN_OPTIONS_H

#include "gpu/faults/faults.h"

typedef struct qc_builtin_options {
    const char *shader_dir; /* points into the list that was parsed */
    const qc_fault *fault, *variation;
    bool skip_unaltered;
    bool minimum_limits;
    bool has_vendor;
    uint32_t vendor_id;
} qc_builtin_options;

/* `list` ends with NULL, or is NULL. */
bool qc_builtin_options_parse(const char *const *list, qc_builtin_options *options,
                              qc_error *error);

/* Makes the device look as the options ask. */
void qc_builtin_options_apply(const qc_builtin_options *options, qc_traits *traits);

#endif
