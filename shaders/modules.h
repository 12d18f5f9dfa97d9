/* The SPIR-V modules that were compiled and embedded at build time. */
#ifndef QC_SHADERS_MODULES_H
#define QC_SHADERS_MODULES_H

#include <stddef.h>
#include <stdint.h>

typedef struct qc_module {
    const char *name;
    const uint32_t *code; /* NULL where this build's glslang could not compile it */
    const uint32_t *code_end;
    const char *glsl; /* with its includes, so that it stands alone; NULL with the code */
} qc_module;

/* Ends with a NULL name. */
extern const qc_module qc_modules[];

/* The entry of that name in a table like qc_modules, or NULL. */
const qc_module *qc_module_find(const qc_module *table, const char *name);

#endif
