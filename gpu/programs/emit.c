/* The module, its functions, their control flow and their sources of values. */
#include "gpu/programs/emit.h"

#include "gpu/programs/operations.h"
#include "gpu/programs/storage.h"
#include "programs/features.h"
#include "util/memory.h"

#include <stdlib.h>

typedef struct emitted_block {
    qc_opcode opener;
    uint32_t merge;
    qc_emitted_loop loop;
} emitted_block;

typedef struct walker {
    qc_emitter emitter;
    qc_emitted_function main, callee;
    emitted_block blocks[QC_PROGRAM_MAX_DEPTH];
    uint32_t depth;
} walker;

bool qc_program_can_emit_matrices(void) {
    return QC_COOPERATIVE_MATRIX;
}

static uint32_t specialized(qc_emitter *emitter, qc_value_type type, uint32_t constant_id,
                            uint64_t fallback) {
    const uint32_t type_id = qc_emit_type(emitter, type);
    uint32_t words[2], id;
    if (type.kind == QC_SCALAR_BOOL) {
        id = qc_emit_global(emitter, fallback ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse,
                            type_id, NULL, 0);
    } else {
        const size_t count = qc_emit_literal(type, fallback, words);
        id = qc_emit_global(emitter, SpvOpSpecConstant, type_id, words, count);
    }
    qc_spirv_decorate(&emitter->writer, id, QC_WORDS(SpvDecorationSpecId, constant_id));
    return id;
}

static uint32_t constant(qc_emitter *emitter, const qc_instruction *instruction) {
    const qc_value_type type = instruction->type;
    const uint64_t *literals = qc_program_literals(emitter->program, instruction);
    if (instruction->opcode == QC_DO_SPECIALIZED) {
        /* The default is 1 wherever it can be, which is harmless as a count or a divisor. */
        const uint64_t other = type.kind == QC_SCALAR_BOOL ? 0 : 2;
        const uint64_t fallback = type.kind == QC_SCALAR_FLOAT ? UINT64_C(1) << (type.bits - 2) : 1;
        return specialized(emitter, type, instruction->number, literals[0] == 1 ? other : fallback);
    }
    uint32_t parts[4] = {0};
    for (uint32_t i = 0; i < type.count; i++) {
        parts[i] = qc_emit_scalar(emitter, qc_with_count(type, 1), literals[i]);
    }
    return type.count == 1 ? parts[0]
                           : qc_spirv_declare(&emitter->writer, SpvOpConstantComposite,
                                              qc_emit_type(emitter, type), parts, type.count);
}

static uint32_t builtin_x(qc_emitter *emitter, SpvBuiltIn builtin) {
    const uint32_t vector = qc_emit_builtin(emitter, builtin, 3);
    return qc_emit(emitter, SpvOpCompositeExtract, qc_emit_type(emitter, QC_WORD_TYPE),
                   QC_WORDS(vector, 0));
}

static uint32_t position(qc_emitter *emitter, qc_opcode opcode) {
    switch (opcode) {
    case QC_DO_INVOCATION:
        return emitter->function->invocation;
    case QC_DO_LOCAL_INDEX:
        return emitter->function->local_index;
    case QC_DO_WORKGROUP:
        return builtin_x(emitter, SpvBuiltInWorkgroupId);
    case QC_DO_LANE:
        return qc_emit_builtin(emitter, SpvBuiltInSubgroupLocalInvocationId, 1);
    case QC_DO_LOCAL_ID:
        return qc_emit_builtin(emitter, SpvBuiltInLocalInvocationId, 3);
    default:
        return emitter->local_size;
    }
}

static uint32_t multiply_add(qc_emitter *emitter, uint32_t value, uint32_t factor, uint32_t term) {
    const uint32_t word = qc_emit_type(emitter, QC_WORD_TYPE), by = qc_emit_word(emitter, factor);
    const uint32_t product = qc_emit(emitter, SpvOpIMul, word, QC_WORDS(value, by));
    return qc_emit(emitter, SpvOpIAdd, word, QC_WORDS(product, term));
}

static void number_invocations(qc_emitter *emitter) {
    const qc_program_header *header = &emitter->program->header;
    const uint32_t local_count = qc_program_local_count(emitter->program);
    qc_emitted_function *function = emitter->function;
    if (header->subgroup_size) {
        const uint32_t subgroup = qc_emit_builtin(emitter, SpvBuiltInSubgroupId, 1);
        function->local_index =
            multiply_add(emitter, subgroup, header->subgroup_size, position(emitter, QC_DO_LANE));
    } else {
        function->local_index = qc_emit_builtin(emitter, SpvBuiltInLocalInvocationIndex, 1);
    }
    function->invocation = !header->subgroup_size && header->local_size[0] == local_count
                               ? builtin_x(emitter, SpvBuiltInGlobalInvocationId)
                               : multiply_add(emitter, position(emitter, QC_DO_WORKGROUP),
                                              local_count, function->local_index);
}

/* `declaration` is followed by its parameters, and is NULL for main. */
static uint32_t begin_function(qc_emitter *emitter, qc_emitted_function *function,
                               const qc_instruction *declaration) {
    qc_spirv_writer *writer = &emitter->writer;
    const qc_instruction none = {0}, *own = declaration ? declaration : &none;
    qc_spirv_words types = {0};
    const uint32_t result = qc_emit_type(emitter, own->type);
    qc_spirv_append(&types, &result, 1);
    while (declaration && declaration[types.count].opcode == QC_DO_PARAMETER) {
        const uint32_t type = qc_emit_type(emitter, declaration[types.count].type);
        qc_spirv_append(&types, &type, 1);
    }
    const uint32_t type = qc_spirv_declare(writer, SpvOpTypeFunction, 0, types.data, types.count);
    *function = (qc_emitted_function){0};
    const uint32_t id =
        qc_spirv_put(&function->head, SpvOpFunction, result, qc_spirv_new_id(writer),
                     QC_WORDS(qc_emit_hint(own->modifiers), type));
    for (size_t i = 1; i < types.count; i++) {
        emitter->ids[declaration + i - emitter->program->instructions] =
            qc_spirv_put(&function->head, SpvOpFunctionParameter, types.data[i],
                         qc_spirv_new_id(writer), NULL, 0);
    }
    free(types.data);
    function->label =
        qc_spirv_put(&function->head, SpvOpLabel, 0, qc_spirv_new_id(writer), NULL, 0);
    emitter->function = function;
    number_invocations(emitter);
    return id;
}

static void end_function(qc_emitter *emitter) {
    qc_emitted_function *function = emitter->function;
    if (function->label) {
        qc_emit_statement(emitter, SpvOpReturn, NULL, 0);
    }
    qc_emit_statement(emitter, SpvOpFunctionEnd, NULL, 0);
    qc_spirv_words *parts[] = {&function->head, &function->variables, &function->body};
    for (size_t i = 0; i < QC_COUNT(parts); i++) {
        qc_spirv_append(&emitter->writer.sections[QC_SPIRV_FUNCTIONS], parts[i]->data,
                        parts[i]->count);
        free(parts[i]->data);
    }
}

static void branch(qc_emitter *emitter, uint32_t target) {
    if (emitter->function->label) {
        qc_emit_statement(emitter, SpvOpBranch, &target, 1);
    }
    emitter->function->label = 0;
}

/* Gives each arm its label, and returns the label of the merge block. */
static uint32_t begin_selection(qc_emitter *emitter, uint32_t index) {
    const qc_instruction *instructions = emitter->program->instructions;
    const qc_value_type type = qc_operand_type(emitter->program, &instructions[index], 0);
    const uint32_t merge = qc_spirv_new_id(&emitter->writer);
    qc_spirv_words words = {0};
    qc_spirv_append(&words, QC_WORDS(emitter->ids[instructions[index].operands[0]], merge));
    for (uint32_t i = index + 1; instructions[i].opcode != QC_DO_END; i++) {
        const qc_opcode opcode = instructions[i].opcode;
        if (opcode == QC_DO_ELSE || opcode == QC_DO_DEFAULT) {
            words.data[1] = emitter->ids[i] = qc_spirv_new_id(&emitter->writer);
        } else if (opcode == QC_DO_CASE) {
            uint32_t literal[2];
            qc_spirv_append(&words, literal,
                            qc_emit_literal(type, instructions[i].number, literal));
            emitter->ids[i] = qc_spirv_new_id(&emitter->writer);
            qc_spirv_append(&words, &emitter->ids[i], 1);
        } else if (qc_opens_block(opcode)) {
            i = qc_program_block_end(emitter->program, i);
        }
    }
    qc_emit_statement(emitter, SpvOpSelectionMerge,
                      QC_WORDS(merge, qc_emit_hint(instructions[index].modifiers)));
    if (instructions[index].opcode == QC_DO_IF) {
        const uint32_t first = qc_spirv_new_id(&emitter->writer);
        qc_emit_statement(emitter, SpvOpBranchConditional,
                          QC_WORDS(words.data[0], first, words.data[1]));
        qc_emit_label(emitter, first);
    } else {
        qc_emit_statement(emitter, SpvOpSwitch, words.data, words.count);
        emitter->function->label = 0;
    }
    free(words.data);
    return merge;
}

static void begin_block(walker *self, uint32_t index) {
    qc_emitter *emitter = &self->emitter;
    const qc_instruction *opener = &emitter->program->instructions[index];
    emitted_block *block = &self->blocks[self->depth++];
    *block = (emitted_block){.opener = opener->opcode};
    if (opener->opcode == QC_DO_FUNCTION) {
        emitter->ids[index] = begin_function(emitter, &self->callee, opener);
        block->loop.type = opener->type;
    } else if (opener->opcode == QC_DO_LOOP) {
        block->loop = qc_emit_loop(emitter, opener->type, emitter->ids[opener->operands[0]],
                                   opener->modifiers);
        block->merge = block->loop.merge;
        emitter->ids[index] = block->loop.counter;
    } else {
        block->merge = begin_selection(emitter, index);
    }
}

static void end_block(walker *self) {
    qc_emitter *emitter = &self->emitter;
    const emitted_block *block = &self->blocks[--self->depth];
    if (block->opener == QC_DO_FUNCTION) {
        end_function(emitter);
        emitter->function = &self->main;
    } else if (block->opener == QC_DO_LOOP) {
        qc_emit_loop_end(emitter, &block->loop);
    } else {
        branch(emitter, block->merge);
        qc_emit_label(emitter, block->merge);
    }
}

static void jump(walker *self, const qc_instruction *instruction) {
    qc_emitter *emitter = &self->emitter;
    if (instruction->opcode == QC_DO_RETURN) {
        const uint32_t count = instruction->operand_count;
        const uint32_t value =
            count ? qc_emit_operand(emitter, instruction, 0, self->blocks[0].loop.type.kind) : 0;
        qc_emit_statement(emitter, count ? SpvOpReturnValue : SpvOpReturn, &value, count);
        emitter->function->label = 0;
        return;
    }
    const bool breaks = instruction->opcode == QC_DO_BREAK;
    const emitted_block *target = &self->blocks[self->depth - 1];
    while (target->opener != QC_DO_LOOP && !(breaks && target->opener == QC_DO_SWITCH)) {
        target--;
    }
    branch(emitter, breaks ? target->merge : target->loop.continuation);
}

static uint32_t call(qc_emitter *emitter, const qc_instruction *instruction) {
    const qc_instruction *function = &emitter->program->instructions[instruction->operands[0]];
    uint32_t words[QC_PROGRAM_MAX_OPERANDS] = {emitter->ids[instruction->operands[0]]};
    for (uint32_t i = 1; i < instruction->operand_count; i++) {
        words[i] = qc_emit_operand(emitter, instruction, i, function[i].type.kind);
    }
    const uint32_t id = qc_emit(emitter, SpvOpFunctionCall, qc_emit_type(emitter, function->type),
                                words, instruction->operand_count);
    return qc_emit_cast(emitter, id, function->type, instruction->type.kind);
}

static uint32_t value_of(qc_emitter *emitter, uint32_t index) {
    const qc_instruction *instruction = &emitter->program->instructions[index];
    const qc_opcode opcode = instruction->opcode;
    if (opcode <= QC_DO_SPECIALIZED) {
        return constant(emitter, instruction);
    }
    if (opcode <= QC_DO_INPUT || opcode == QC_DO_MATRIX_LOAD || opcode == QC_DO_MATRIX_STORE ||
        qc_opcode_within(opcode, QC_DO_OUTPUT, QC_DO_ATOMIC_COMPARE_EXCHANGE)) {
        return qc_emit_access(emitter, index);
    }
    if (opcode <= QC_DO_LOCAL_SIZE) {
        return qc_emit_cast(emitter, position(emitter, opcode),
                            qc_with_kind(instruction->type, QC_SCALAR_UNSIGNED),
                            instruction->type.kind);
    }
    return opcode == QC_DO_CALL ? call(emitter, instruction)
                                : qc_emit_operation(emitter, instruction);
}

static void translate(walker *self, uint32_t index) {
    qc_emitter *emitter = &self->emitter;
    const qc_instruction *instruction = &emitter->program->instructions[index];
    switch (instruction->opcode) {
    case QC_DO_IF:
    case QC_DO_LOOP:
    case QC_DO_SWITCH:
    case QC_DO_FUNCTION:
        begin_block(self, index);
        break;
    case QC_DO_ELSE:
    case QC_DO_CASE:
    case QC_DO_DEFAULT:
        branch(emitter, self->blocks[self->depth - 1].merge);
        qc_emit_label(emitter, emitter->ids[index]);
        break;
    case QC_DO_FALLTHROUGH:
        branch(emitter, emitter->ids[index + 1]);
        break;
    case QC_DO_BREAK:
    case QC_DO_CONTINUE:
    case QC_DO_RETURN:
        jump(self, instruction);
        break;
    case QC_DO_END:
        end_block(self);
        break;
    case QC_DO_PARAMETER:
        break;
    default:
        emitter->ids[index] = value_of(emitter, index);
    }
}

static void declare_models(qc_emitter *emitter) {
    qc_spirv_writer *writer = &emitter->writer;
    const qc_program_header *header = &emitter->program->header;
    const bool has_addresses = qc_program_features(emitter->program) & QC_NEEDS(ADDRESSES);
    qc_spirv_capability(writer, SpvCapabilityShader);
    if (header->subgroup_size) {
        qc_spirv_capability(writer, SpvCapabilityGroupNonUniform);
    }
    if (has_addresses) {
        qc_spirv_capability(writer, SpvCapabilityPhysicalStorageBufferAddresses);
    }
    if (has_addresses && header->spirv_minor < 5) {
        qc_spirv_extension(writer, "SPV_KHR_physical_storage_buffer");
    }
    if (header->vulkan_memory_model) {
        qc_spirv_capability(writer, SpvCapabilityVulkanMemoryModel);
    }
    if (header->vulkan_memory_model && header->spirv_minor < 5) {
        qc_spirv_extension(writer, "SPV_KHR_vulkan_memory_model");
    }
    qc_spirv_put(
        &writer->sections[QC_SPIRV_MEMORY_MODEL], SpvOpMemoryModel, 0, 0,
        QC_WORDS(has_addresses ? SpvAddressingModelPhysicalStorageBuffer64
                               : SpvAddressingModelLogical,
                 header->vulkan_memory_model ? SpvMemoryModelVulkan : SpvMemoryModelGLSL450));
}

static void declare_local_size(qc_emitter *emitter, uint32_t entry) {
    const qc_program_header *header = &emitter->program->header;
    uint32_t ids[3], literals[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        const bool is_specialized = header->specialized_axes >> axis & 1;
        literals[axis] = is_specialized ? 1 : header->local_size[axis];
        ids[axis] = is_specialized ? specialized(emitter, QC_WORD_TYPE, axis, 1)
                                   : qc_emit_word(emitter, literals[axis]);
    }
    emitter->local_size = qc_emit_global(
        emitter, header->specialized_axes ? SpvOpSpecConstantComposite : SpvOpConstantComposite,
        qc_emit_type(emitter, qc_with_count(QC_WORD_TYPE, 3)), ids, 3);
    qc_spirv_words *modes = &emitter->writer.sections[QC_SPIRV_EXECUTION_MODES];
    if (header->local_size_by_id) {
        qc_spirv_put(modes, SpvOpExecutionModeId, 0, 0,
                     QC_WORDS(entry, SpvExecutionModeLocalSizeId, ids[0], ids[1], ids[2]));
        return;
    }
    qc_spirv_put(modes, SpvOpExecutionMode, 0, 0,
                 QC_WORDS(entry, SpvExecutionModeLocalSize, literals[0], literals[1], literals[2]));
    if (header->specialized_axes) {
        qc_spirv_decorate(&emitter->writer, emitter->local_size,
                          QC_WORDS(SpvDecorationBuiltIn, SpvBuiltInWorkgroupSize));
    }
}

qc_spirv_words qc_program_emit(const qc_program *program, const qc_program_layout *layout) {
    walker self = {.emitter = {.program = program,
                               .layout = layout,
                               .writer = {.version = 0x10000 | program->header.spirv_minor << 8},
                               .ids = qc_allocate(program->count, sizeof(uint32_t)),
                               .places = qc_allocate(program->count, sizeof(qc_emitted_place))}};
    qc_emitter *emitter = &self.emitter;
    declare_models(emitter);
    qc_emit_blocks(emitter);
    const uint32_t entry = begin_function(emitter, &self.main, NULL);
    declare_local_size(emitter, entry);
    for (uint32_t i = 0; i < program->count; i++) {
        translate(&self, i);
    }
    end_function(emitter);
    qc_spirv_entry_point(&emitter->writer, entry, emitter->interface.data,
                         emitter->interface.count);
    const qc_spirv_words module = qc_spirv_finish(&emitter->writer);
    qc_spirv_writer_free(&emitter->writer);
    free(emitter->interface.data);
    free(emitter->ids);
    free(emitter->places);
    return module;
}
