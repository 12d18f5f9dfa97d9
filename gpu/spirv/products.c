#include "gpu/spirv/products.h"

#include "gpu/spirv/module.h"
#include "util/memory.h"

#include <stdlib.h>

static const struct {
    uint32_t opcode;
    const char *accumulation, *signedness;
} dots[] = {
    {SpvOpSDot, "", "Signed"},
    {SpvOpUDot, "", "Unsigned"},
    {SpvOpSUDot, "", "MixedSignedness"},
    {SpvOpSDotAccSat, "AccumulatingSaturating", "Signed"},
    {SpvOpUDotAccSat, "AccumulatingSaturating", "Unsigned"},
    {SpvOpSUDotAccSat, "AccumulatingSaturating", "MixedSignedness"},
};

/* 0 for packed operands, which are scalars. */
static uint32_t component_bits(const qc_spirv_module *module, qc_spirv_instruction dot) {
    const uint32_t type_id = qc_spirv_lookup(module, qc_spirv_operand(dot, 0)).type;
    const qc_spirv_instruction type = qc_spirv_lookup(module, type_id);
    return type.opcode == SpvOpTypeVector
               ? qc_spirv_operand(qc_spirv_lookup(module, qc_spirv_operand(type, 0)), 0)
               : 0;
}

/* A new string, or NULL for any other instruction. */
static char *form_of(const qc_spirv_module *module, qc_spirv_instruction instruction) {
    for (size_t i = 0; i < QC_COUNT(dots); i++) {
        if (instruction.opcode == dots[i].opcode) {
            const uint32_t bits = component_bits(module, instruction);
            return bits ? qc_format("integerDotProduct%s%uBit%s", dots[i].accumulation, bits,
                                    dots[i].signedness)
                        : qc_format("integerDotProduct%s4x8BitPacked%s", dots[i].accumulation,
                                    dots[i].signedness);
        }
    }
#if QC_COOPERATIVE_MATRIX
    if (instruction.opcode == SpvOpCooperativeMatrixMulAddKHR) {
        return qc_duplicate("cooperativeMatrix");
    }
#endif
    return NULL;
}

void qc_spirv_list_products(const uint32_t *code, size_t words, qc_strings *forms) {
    qc_spirv_module module;
    qc_error ignored;
    if (qc_spirv_read(code, words, &module, &ignored)) {
        for (const uint32_t *at = module.functions; at < module.end; at = qc_spirv_next(at)) {
            char *form = form_of(&module, qc_spirv_decode(at));
            if (form && !qc_strings_has(forms, form)) {
                qc_strings_add(forms, form);
            }
            free(form);
        }
    }
    qc_spirv_module_free(&module);
}
