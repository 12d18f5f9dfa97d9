#include "shaders/modules.h"

#include <string.h>

const qc_module *qc_module_find(const qc_module *table, const char *name) {
    for (const qc_module *module = table; module->name; module++) {
        if (strcmp(module->name, name) == 0) {
            return module;
        }
    }
    return NULL;
}
