#include "gpu/spirv/rewriter.h"

#include <string.h>

static qc_spirv_words *body_of(qc_rewriter *rewriter) {
    return &rewriter->writer.sections[QC_SPIRV_FUNCTIONS];
}

qc_spirv_instruction qc_spirv_definition(const qc_rewriter *rewriter, uint32_t id) {
    if (id < rewriter->original.bound) {
        return qc_spirv_lookup(&rewriter->original, id);
    }
    const qc_spirv_words *globals = &rewriter->writer.sections[QC_SPIRV_GLOBALS];
    const uint32_t *end = globals->data + globals->count;
    for (const uint32_t *at = globals->data; at < end; at = qc_spirv_next(at)) {
        if (qc_spirv_decode(at).result == id) {
            return qc_spirv_decode(at);
        }
    }
    return (qc_spirv_instruction){0};
}

qc_spirv_instruction qc_spirv_source(const qc_rewriter *rewriter, uint32_t id) {
    const qc_spirv_instruction load = qc_spirv_definition(rewriter, id);
    if (load.opcode != SpvOpLoad) {
        return load;
    }
    uint32_t stored = id;
    for (const uint32_t *at = rewriter->function; at != rewriter->original.definitions[id];
         at = qc_spirv_next(at)) {
        const qc_spirv_instruction earlier = qc_spirv_decode(at);
        const bool same_pointer = qc_spirv_operand(earlier, 0) == load.operands[0];
        if (earlier.opcode == SpvOpStore && same_pointer) {
            stored = earlier.operands[1];
        } else if (earlier.opcode == SpvOpLabel || earlier.opcode == SpvOpFunctionCall ||
                   (earlier.opcode == SpvOpAccessChain && same_pointer)) {
            stored = id;
        }
    }
    return qc_spirv_definition(rewriter, stored);
}

typedef struct components {
    uint32_t type, count;
} components;

static components components_of(const qc_rewriter *rewriter, uint32_t type) {
    const qc_spirv_instruction found = qc_spirv_definition(rewriter, type);
    return found.opcode == SpvOpTypeVector ? (components){found.operands[0], found.operands[1]}
                                           : (components){type, 1};
}

uint32_t qc_spirv_width(const qc_rewriter *rewriter, uint32_t type, uint32_t kind) {
    const qc_spirv_instruction scalar =
        qc_spirv_definition(rewriter, components_of(rewriter, type).type);
    return scalar.opcode == kind ? qc_spirv_operand(scalar, 0) : 0;
}

static qc_spirv_instruction type_of(const qc_rewriter *rewriter, uint32_t value) {
    return qc_spirv_definition(rewriter, qc_spirv_definition(rewriter, value).type);
}

qc_spirv_instruction qc_spirv_pointee(const qc_rewriter *rewriter, uint32_t pointer) {
    return qc_spirv_definition(rewriter, qc_spirv_operand(type_of(rewriter, pointer), 1));
}

uint32_t qc_spirv_storage_class(const qc_rewriter *rewriter, uint32_t pointer) {
    return qc_spirv_operand(type_of(rewriter, pointer), 0);
}

uint32_t qc_spirv_glsl_function(const qc_rewriter *rewriter,
                                const qc_spirv_instruction *instruction) {
    return instruction->opcode == SpvOpExtInst && instruction->operands[0] == rewriter->glsl
               ? instruction->operands[1]
               : 0;
}

bool qc_spirv_is_precise(const qc_rewriter *rewriter, uint32_t id) {
    return qc_spirv_has_decoration(&rewriter->original, id, SpvDecorationNoContraction, NULL);
}

const char *qc_spirv_name(const qc_rewriter *rewriter, uint32_t id) {
    const qc_spirv_module *module = &rewriter->original;
    for (const uint32_t *at = module->first; at < module->functions; at = qc_spirv_next(at)) {
        const qc_spirv_instruction name = qc_spirv_decode(at);
        if (name.opcode == SpvOpName && name.operands[0] == id) {
            return (const char *)(name.operands + 1);
        }
    }
    return "";
}

uint64_t qc_spirv_function_hash(const qc_rewriter *rewriter) {
    const uint64_t prime = UINT64_C(0x100000001b3);
    const uint32_t *at = rewriter->function;
    uint64_t hash = 0;
    for (const char *letter = qc_spirv_name(rewriter, qc_spirv_decode(at).result); *letter;
         letter++) {
        hash = (hash ^ (unsigned char)*letter) * prime;
    }
    for (; (at[0] & SpvOpCodeMask) != SpvOpFunctionEnd; at = qc_spirv_next(at)) {
        hash = (hash ^ at[0]) * prime;
    }
    return hash;
}

uint32_t qc_spirv_type_like(qc_rewriter *rewriter, uint32_t type, uint32_t kind) {
    const uint32_t operand_counts[] = {[SpvOpTypeInt] = 2, [SpvOpTypeFloat] = 1};
    const uint32_t count = components_of(rewriter, type).count;
    const uint32_t scalar = qc_spirv_declare(&rewriter->writer, kind, 0, (const uint32_t[]){32, 1},
                                             operand_counts[kind]);
    return count == 1
               ? scalar
               : qc_spirv_declare(&rewriter->writer, SpvOpTypeVector, 0, QC_WORDS(scalar, count));
}

uint32_t qc_spirv_constant(qc_rewriter *rewriter, uint32_t type, uint64_t bits) {
    const components parts = components_of(rewriter, type);
    const qc_spirv_instruction scalar_type = qc_spirv_definition(rewriter, parts.type);
    const uint32_t width = qc_spirv_operand(scalar_type, 0);
    if (width < 32) {
        /* A narrow literal fills its word with its sign, or with zeros if the type has none. */
        const uint64_t high = UINT64_MAX << width;
        const bool negative = scalar_type.opcode == SpvOpTypeInt &&
                              qc_spirv_operand(scalar_type, 1) && bits & high >> 1 & ~high;
        bits = negative ? bits | high : bits & ~high;
    }
    const uint32_t literal[] = {(uint32_t)bits, (uint32_t)(bits >> 32)};
    const uint32_t scalar =
        qc_spirv_declare(&rewriter->writer, SpvOpConstant, parts.type, literal, 1 + (width > 32));
    const uint32_t repeated[] = {scalar, scalar, scalar, scalar};
    return parts.count == 1 ? scalar
                            : qc_spirv_declare(&rewriter->writer, SpvOpConstantComposite, type,
                                               repeated, parts.count);
}

uint32_t qc_spirv_float(qc_rewriter *rewriter, uint32_t type, float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return qc_spirv_constant(rewriter, type, bits);
}

uint32_t qc_spirv_splat(qc_rewriter *rewriter, uint32_t type, uint32_t scalar) {
    const uint32_t count = components_of(rewriter, type).count;
    const uint32_t repeated[] = {scalar, scalar, scalar, scalar};
    return count == 1 ? scalar
                      : qc_spirv_emit(rewriter, SpvOpCompositeConstruct, type, repeated, count);
}

uint32_t qc_spirv_emit(qc_rewriter *rewriter, uint32_t opcode, uint32_t type,
                       const uint32_t *operands, uint32_t count) {
    return qc_spirv_put(body_of(rewriter), opcode, type, qc_spirv_new_id(&rewriter->writer),
                        operands, count);
}

uint32_t qc_spirv_emit_as(qc_rewriter *rewriter, const qc_spirv_instruction *instruction,
                          uint32_t opcode) {
    const uint32_t id = qc_spirv_emit(rewriter, opcode, instruction->type, instruction->operands,
                                      instruction->operand_count);
    return qc_spirv_is_precise(rewriter, instruction->result) ? qc_spirv_make_precise(rewriter, id)
                                                              : id;
}

uint32_t qc_spirv_make_precise(qc_rewriter *rewriter, uint32_t id) {
    qc_spirv_decorate(&rewriter->writer, id, QC_WORDS(SpvDecorationNoContraction));
    return id;
}

bool qc_spirv_replace(qc_rewriter *rewriter, const qc_spirv_instruction *instruction,
                      uint32_t value) {
    qc_spirv_put(body_of(rewriter), SpvOpCopyObject, instruction->type, instruction->result, &value,
                 1);
    return true;
}

bool qc_spirv_store(qc_rewriter *rewriter, uint32_t pointer, uint32_t value) {
    qc_spirv_put(body_of(rewriter), SpvOpStore, 0, 0, QC_WORDS(pointer, value));
    return true;
}

/* Returns whether the rule changed anything. */
static bool apply(qc_rewriter *rewriter, qc_rewrite_rule *rule) {
    const qc_spirv_module *module = &rewriter->original;
    bool changed = false;
    for (const uint32_t *at = module->functions; at < module->end; at = qc_spirv_next(at)) {
        const qc_spirv_instruction instruction = qc_spirv_decode(at);
        if (instruction.opcode == SpvOpFunction) {
            rewriter->function = at;
            rewriter->position = 0;
        }
        if (rule(rewriter, &instruction)) {
            changed = true;
        } else {
            qc_spirv_append(body_of(rewriter), at, qc_spirv_next(at) - at);
        }
        rewriter->position++;
    }
    return changed;
}

qc_spirv_words qc_spirv_rewrite(const uint32_t *code, size_t words, qc_rewrite_rule *rule,
                                const void *parameters) {
    qc_rewriter rewriter = {.parameters = parameters};
    qc_spirv_words rewritten = {0};
    qc_error ignored;
    if (qc_spirv_read(code, words, &rewriter.original, &ignored)) {
        rewriter.writer = qc_spirv_writer_from(&rewriter.original);
        rewriter.glsl = qc_spirv_import_glsl(&rewriter.writer);
        if (apply(&rewriter, rule)) {
            rewritten = qc_spirv_finish(&rewriter.writer);
        }
    }
    qc_spirv_writer_free(&rewriter.writer);
    qc_spirv_module_free(&rewriter.original);
    return rewritten;
}
