#include "gpu/spirv/interface.h"

#include "gpu/spirv/module.h"

#include <string.h>

/* Of OpTypeImage. */
enum { DIMENSION_OPERAND = 1, SAMPLED_OPERAND = 5, SAMPLED_AS_STORAGE = 2 };

static bool is_3d(qc_spirv_instruction image) {
    return qc_spirv_operand(image, DIMENSION_OPERAND) == SpvDim3D;
}

static const char *describe_variable(const qc_spirv_module *module, qc_spirv_instruction variable) {
    const qc_spirv_instruction pointer = qc_spirv_lookup(module, variable.type);
    const qc_spirv_instruction type = qc_spirv_lookup(module, qc_spirv_operand(pointer, 1));
    switch (type.opcode) {
    case SpvOpTypeStruct:
        return qc_spirv_operand(variable, 0) == SpvStorageClassStorageBuffer ||
                       qc_spirv_has_decoration(module, type.result, SpvDecorationBufferBlock, NULL)
                   ? "a storage buffer"
                   : "a uniform buffer";
    case SpvOpTypeSampledImage:
        return is_3d(qc_spirv_lookup(module, qc_spirv_operand(type, 0))) ? "a sampled 3D image"
                                                                         : "a sampled 2D image";
    case SpvOpTypeImage:
        if (qc_spirv_operand(type, SAMPLED_OPERAND) == SAMPLED_AS_STORAGE) {
            return is_3d(type) ? "a 3D storage image" : "a 2D storage image";
        }
        return "an image without a sampler";
    default:
        return "an array or a sampler";
    }
}

static bool is_used(const qc_spirv_module *module, uint32_t variable) {
    for (const uint32_t *at = module->functions; at < module->end; at = qc_spirv_next(at)) {
        const qc_spirv_instruction instruction = qc_spirv_decode(at);
        if ((instruction.opcode == SpvOpLoad || instruction.opcode == SpvOpAccessChain) &&
            qc_spirv_operand(instruction, 0) == variable) {
            return true;
        }
    }
    return false;
}

static bool note_variable(const qc_spirv_module *module, qc_spirv_instruction variable,
                          qc_module_interface *interface, qc_error *error) {
    uint32_t binding = 0;
    uint32_t set = 0;
    if (!qc_spirv_has_decoration(module, variable.result, SpvDecorationBinding, &binding)) {
        return true;
    }
    qc_spirv_has_decoration(module, variable.result, SpvDecorationDescriptorSet, &set);
    if (set != 0 || binding >= QC_INTERFACE_BINDINGS) {
        return qc_error_set(error, "it uses binding %u of set %u, which no kernel has", binding,
                            set);
    }
    const char *kind = describe_variable(module, variable);
    const char *earlier = interface->bindings[binding];
    if (earlier && strcmp(earlier, kind) != 0) {
        return qc_error_set(error, "its binding %u is both %s and %s", binding, earlier, kind);
    }
    interface->bindings[binding] = kind;
    interface->used[binding] = interface->used[binding] || is_used(module, variable.result);
    return true;
}

static bool read_globals(const qc_spirv_module *module, qc_module_interface *interface,
                         qc_error *error) {
    bool has_main = false;
    for (const uint32_t *at = module->first; at < module->functions; at = qc_spirv_next(at)) {
        const qc_spirv_instruction instruction = qc_spirv_decode(at);
        has_main |= instruction.opcode == SpvOpEntryPoint &&
                    qc_spirv_operand(instruction, 0) == SpvExecutionModelGLCompute &&
                    qc_spirv_has_text(instruction, 2, "main");
        if (instruction.opcode == SpvOpVariable &&
            !note_variable(module, instruction, interface, error)) {
            return false;
        }
    }
    return has_main || qc_error_set(error, "it has no compute entry point named main");
}

bool qc_module_interface_read(const uint32_t *code, size_t words, qc_module_interface *interface,
                              qc_error *error) {
    *interface = (qc_module_interface){0};
    qc_spirv_module module;
    const bool ok =
        qc_spirv_read(code, words, &module, error) && read_globals(&module, interface, error);
    qc_spirv_module_free(&module);
    return ok;
}
