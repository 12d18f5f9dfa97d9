#define SPV_ENABLE_UTILITY_CODE
#include "gpu/spirv/module.h"

#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

#define MAX_ID_BOUND 0x3fffffU /* SPIR-V's universal limit */

/* Khronos's header has it inline, and C then needs one external definition. */
extern inline void SpvHasResultAndType(SpvOp, bool *, bool *);

static uint32_t words_before_operands(uint32_t opcode) {
    bool has_result = false;
    bool has_type = false;
    SpvHasResultAndType(opcode, &has_result, &has_type);
    return 1 + has_result + has_type;
}

qc_spirv_instruction qc_spirv_decode(const uint32_t *words) {
    const uint32_t opcode = words[0] & SpvOpCodeMask;
    const uint32_t skipped = words_before_operands(opcode);
    return (qc_spirv_instruction){.opcode = opcode,
                                  .type = skipped == 3 ? words[1] : 0,
                                  .result = skipped > 1 ? words[skipped - 1] : 0,
                                  .operands = words + skipped,
                                  .operand_count = (words[0] >> SpvWordCountShift) - skipped};
}

qc_spirv_instruction qc_spirv_lookup(const qc_spirv_module *module, uint32_t id) {
    return id < module->bound && module->definitions[id] ? qc_spirv_decode(module->definitions[id])
                                                         : (qc_spirv_instruction){0};
}

static bool index_instructions(qc_spirv_module *module, qc_error *error) {
    for (const uint32_t *at = module->first; at < module->end; at = qc_spirv_next(at)) {
        const uint32_t length = at[0] >> SpvWordCountShift;
        if (length < words_before_operands(at[0] & SpvOpCodeMask) || length > module->end - at ||
            qc_spirv_decode(at).result >= module->bound) {
            return qc_error_set(error, "its SPIR-V is damaged or cut short at word %td",
                                at - module->code);
        }
        const qc_spirv_instruction instruction = qc_spirv_decode(at);
        module->definitions[instruction.result] = instruction.result ? at : NULL;
        if (!module->functions && instruction.opcode == SpvOpFunction) {
            module->functions = at;
        }
    }
    return true;
}

static bool has_every_function(const qc_spirv_module *module) {
    qc_spirv_instruction last = {0};
    for (const uint32_t *at = module->first; at < module->end; at = qc_spirv_next(at)) {
        last = qc_spirv_decode(at);
        if (last.opcode == SpvOpEntryPoint || last.opcode == SpvOpFunctionCall) {
            const uint32_t called = qc_spirv_operand(last, last.opcode == SpvOpEntryPoint);
            if (qc_spirv_lookup(module, called).opcode != SpvOpFunction) {
                return false;
            }
        }
    }
    return module->functions && last.opcode == SpvOpFunctionEnd;
}

bool qc_spirv_read(const uint32_t *code, size_t words, qc_spirv_module *module, qc_error *error) {
    *module = (qc_spirv_module){0};
    if (words < QC_SPIRV_HEADER_WORDS || code[QC_SPIRV_MAGIC_WORD] != SpvMagicNumber ||
        code[QC_SPIRV_BOUND_WORD] > MAX_ID_BOUND) {
        return qc_error_set(error, "it is not SPIR-V");
    }
    *module = (qc_spirv_module){
        .code = code,
        .first = code + QC_SPIRV_HEADER_WORDS,
        .end = code + words,
        .bound = code[QC_SPIRV_BOUND_WORD],
        .definitions = qc_allocate(code[QC_SPIRV_BOUND_WORD], sizeof(const uint32_t *)),
    };
    return index_instructions(module, error) &&
           (has_every_function(module) || qc_error_set(error, "its SPIR-V is cut short"));
}

void qc_spirv_module_free(qc_spirv_module *module) {
    free((void *)module->definitions);
    *module = (qc_spirv_module){0};
}

bool qc_spirv_has_decoration(const qc_spirv_module *module, uint32_t id, uint32_t decoration,
                             uint32_t *value) {
    for (const uint32_t *at = module->first; at < module->functions; at = qc_spirv_next(at)) {
        if ((at[0] & SpvOpCodeMask) != SpvOpDecorate) {
            continue;
        }
        const qc_spirv_instruction found = qc_spirv_decode(at);
        if (qc_spirv_operand(found, 0) == id && qc_spirv_operand(found, 1) == decoration) {
            if (value) {
                *value = qc_spirv_operand(found, 2);
            }
            return true;
        }
    }
    return false;
}

bool qc_spirv_has_text(qc_spirv_instruction instruction, uint32_t index, const char *text) {
    const size_t bytes = strlen(text) + 1;
    return index + (bytes + 3) / 4 <= instruction.operand_count &&
           memcmp(instruction.operands + index, text, bytes) == 0;
}
