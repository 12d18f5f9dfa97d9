/* The one reader of SPIR-V. */
#ifndef QC_GPU_SPIRV_MODULE_H
#define QC_GPU_SPIRV_MODULE_H

#include "gpu/spirv/numbers.h"
#include "util/error.h"

#include <stddef.h>
#include <stdint.h>

/* `type` and `result` are 0 where it has none. */
typedef struct qc_spirv_instruction {
    uint32_t opcode;
    uint32_t type, result;
    const uint32_t *operands; /* after the result */
    uint32_t operand_count;
} qc_spirv_instruction;

/* It points into the code that was read. */
typedef struct qc_spirv_module {
    const uint32_t *code;
    const uint32_t *first, *functions, *end; /* the instructions, and the first OpFunction */
    uint32_t bound;
    const uint32_t **definitions; /* by id; NULL where nothing defines it */
} qc_spirv_module;

/* Safe on any words. False, with the cause, unless they are a header and whole instructions that
 * end with a function and define each function that they call. This is no validation: spirv-val
 * is. Free the module in either case. */
bool qc_spirv_read(const uint32_t *code, size_t words, qc_spirv_module *module, qc_error *error);
void qc_spirv_module_free(qc_spirv_module *module);

/* The instruction that starts at these words, and the start of the one after it. */
qc_spirv_instruction qc_spirv_decode(const uint32_t *words);

static inline const uint32_t *qc_spirv_next(const uint32_t *words) {
    return words + (words[0] >> SpvWordCountShift);
}

/* The instruction that defines an id. All zeros where there is none. */
qc_spirv_instruction qc_spirv_lookup(const qc_spirv_module *module, uint32_t id);

/* 0, which is no id, past the last. */
static inline uint32_t qc_spirv_operand(qc_spirv_instruction instruction, uint32_t index) {
    return index < instruction.operand_count ? instruction.operands[index] : 0;
}

/* Whether an id has that decoration. If so, `value` gets its first literal, unless it is NULL. */
bool qc_spirv_has_decoration(const qc_spirv_module *module, uint32_t id, uint32_t decoration,
                             uint32_t *value);

/* Whether the operands from `index` on start with that string. */
bool qc_spirv_has_text(qc_spirv_instruction instruction, uint32_t index, const char *text);

#endif
