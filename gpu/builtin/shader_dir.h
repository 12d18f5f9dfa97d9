/* The modules of a session: the embedded ones, less those that --shader-dir replaces. */
#ifndef QC_GPU_BUILTIN_SHADER_DIR_H
#define QC_GPU_BUILTIN_SHADER_DIR_H

#include "gpu/job/traits.h"
#include "shaders/modules.h"
#include "util/error.h"

typedef struct qc_module_set {
    qc_module *table;      /* like qc_modules; a replaced module has no GLSL */
    const char **replaced; /* the names of those whose code differs, sorted; ends with NULL */
    char hash[17];
} qc_module_set;

/* `folder` may be NULL. Free the set even if this fails; the message then names the file. */
bool qc_module_set_load(qc_module_set *set, const char *folder, qc_error *error);

/* False, with the file's name, where a module's SPIR-V version is too new for the device. */
bool qc_module_set_suits(const qc_module_set *set, const qc_traits *traits, qc_error *error);

void qc_module_set_free(qc_module_set *set);

#endif
