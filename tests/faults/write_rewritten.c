/* Writes FAULT.MODULE.spv into the present folder, for some of the modules that each fault, legal
 * variation and sampled mutation rewrites. The narrow faults get narrow_patterns.comp. */
#include "gpu/faults/faults.h"

#include <stdlib.h>

/* Spread over the table, so that kernels and probes both come up. */
#define EVERY_MODULE 11
#define EVERY_MUTATION 97
/* A module of a later version has other rules and instructions, so it always comes up. */
#define SPIRV_1_3 0x10300

extern const qc_module qc_pattern_modules[];

static bool save(const qc_fault *fault, const qc_module *module, qc_spirv_words words) {
    qc_error path;
    qc_error_set(&path, "%s.%s.spv", fault->name, module->name);
    FILE *file = fopen(path.text, "wb");
    if (!file) {
        return false;
    }
    const bool written = fwrite(words.data, sizeof *words.data, words.count, file) == words.count;
    return fclose(file) == 0 && written;
}

static bool write_modules(const qc_fault *fault, const qc_module *table) {
    bool good = true;
    size_t altered = 0;
    for (const qc_module *module = table; fault->rule && module->name; module++) {
        const qc_spirv_words words =
            module->code ? qc_spirv_rewrite(module->code, module->code_end - module->code,
                                            fault->rule, fault)
                         : (qc_spirv_words){0};
        if (words.data &&
            (table != qc_modules || altered++ % EVERY_MODULE == 0 || module->code[1] > SPIRV_1_3)) {
            good &= save(fault, module, words);
        }
        free(words.data);
    }
    return good;
}

int main(void) {
    bool good = true;
    for (size_t index = 0; qc_fault_at(index); index++) {
        good &= write_modules(qc_fault_at(index), qc_modules);
    }
    for (size_t index = 0; qc_narrow_fault_at(index); index++) {
        good &= write_modules(qc_narrow_fault_at(index), qc_pattern_modules);
    }
    for (size_t index = 0; qc_variation_at(index); index++) {
        good &= write_modules(qc_variation_at(index), qc_modules);
    }
    for (size_t index = 0; qc_mutation_at(index); index += EVERY_MUTATION) {
        good &= write_modules(qc_mutation_at(index), qc_modules);
    }
    return !good;
}
