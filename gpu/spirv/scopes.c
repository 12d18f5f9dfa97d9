#include "gpu/spirv/scopes.h"

#include "gpu/spirv/module.h"

/* 0 for an instruction that has none. */
static uint32_t memory_scope_id(qc_spirv_instruction instruction) {
    if (instruction.opcode == SpvOpMemoryBarrier) {
        return qc_spirv_operand(instruction, 0);
    }
    const bool is_atomic =
        instruction.opcode >= SpvOpAtomicLoad && instruction.opcode <= SpvOpAtomicXor;
    return is_atomic || instruction.opcode == SpvOpControlBarrier ? qc_spirv_operand(instruction, 1)
                                                                  : 0;
}

bool qc_spirv_uses_device_scope(const uint32_t *code, size_t words) {
    qc_spirv_module module;
    qc_error ignored;
    bool uses = false;
    if (qc_spirv_read(code, words, &module, &ignored)) {
        for (const uint32_t *at = module.functions; at < module.end; at = qc_spirv_next(at)) {
            const qc_spirv_instruction scope =
                qc_spirv_lookup(&module, memory_scope_id(qc_spirv_decode(at)));
            uses |= scope.opcode == SpvOpConstant && qc_spirv_operand(scope, 0) == SpvScopeDevice;
        }
    }
    qc_spirv_module_free(&module);
    return uses;
}
