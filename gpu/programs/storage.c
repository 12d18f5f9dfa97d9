#include "gpu/programs/storage.h"

#include "gpu/programs/operations.h"
#include "util/memory.h"

#include <stdlib.h>

/* Beside the bindings of layout.h. */
enum { PUSH_CONSTANTS = QC_PROGRAM_BOTH + 1, NOWHERE };

static unsigned home_of(const qc_instruction *instruction) {
    switch (instruction->opcode) {
    case QC_DO_INPUT:
        return QC_PROGRAM_INPUTS;
    case QC_DO_UNIFORM:
        return QC_PROGRAM_UNIFORMS;
    case QC_DO_PUSH:
        return PUSH_CONSTANTS;
    case QC_DO_OUTPUT:
    case QC_DO_VIEW:
        return QC_PROGRAM_OUTPUTS;
    default:
        return instruction->modifiers & QC_MODIFIER(BUFFER) ? QC_PROGRAM_OUTPUTS : NOWHERE;
    }
}

static bool has_own_block(const qc_instruction *instruction) {
    return instruction->opcode == QC_DO_VIEW || (instruction->modifiers & QC_ACCESS_MODIFIERS);
}

static uint32_t all_modifiers(const qc_program *program) {
    uint32_t modifiers = 0;
    for (uint32_t i = 0; i < program->count; i++) {
        modifiers |= program->instructions[i].modifiers;
        modifiers |= program->instructions[i].opcode == QC_DO_VIEW ? QC_MODIFIER(ALIASED) : 0;
    }
    return modifiers;
}

static qc_value_type element_type(const qc_program *program, const qc_instruction *instruction) {
    return instruction->opcode == QC_DO_OUTPUT ? qc_operand_type(program, instruction, 0)
                                               : instruction->type;
}

static uint32_t array_type(qc_emitter *emitter, qc_value_type element, uint32_t length) {
    const uint32_t type = qc_emit_type(emitter, element), size = qc_emit_word(emitter, length);
    return qc_emit_global(emitter, SpvOpTypeArray, 0, QC_WORDS(type, size));
}

static uint32_t member_type(qc_emitter *emitter, const qc_instruction *instruction) {
    const qc_value_type element = element_type(emitter->program, instruction);
    if (home_of(instruction) > QC_PROGRAM_OUTPUTS) {
        return qc_emit_type(emitter, element);
    }
    if (element.bits == 8) {
        qc_spirv_capability(&emitter->writer, SpvCapabilityStorageBuffer8BitAccess);
        if (emitter->program->header.spirv_minor < 5) {
            qc_spirv_extension(&emitter->writer, "SPV_KHR_8bit_storage");
        }
    } else if (element.bits == 16) {
        qc_spirv_capability(&emitter->writer, SpvCapabilityStorageBuffer16BitAccess);
    }
    uint32_t array;
    if (has_own_block(instruction)) {
        array = qc_emit_type(emitter, element);
        array = qc_emit_global(emitter, SpvOpTypeRuntimeArray, 0, &array, 1);
    } else {
        array = array_type(emitter, element,
                           qc_is_memory(instruction) ? instruction->number
                                                     : qc_program_invocations(emitter->program));
    }
    qc_spirv_decorate(&emitter->writer, array,
                      QC_WORDS(SpvDecorationArrayStride, qc_type_stride(element)));
    return array;
}

typedef struct block_member {
    uint32_t offset, type;
    uint32_t index; /* of its instruction, or QC_NO_VALUE for an address */
} block_member;

static int by_offset(const void *a, const void *b) {
    const uint32_t first = ((const block_member *)a)->offset;
    const uint32_t second = ((const block_member *)b)->offset;
    return (first > second) - (first < second);
}

static uint32_t block_type(qc_emitter *emitter, const block_member *members, uint32_t count) {
    qc_spirv_words types = {0};
    for (uint32_t i = 0; i < count; i++) {
        qc_spirv_append(&types, &members[i].type, 1);
    }
    const uint32_t block = qc_emit_global(emitter, SpvOpTypeStruct, 0, types.data, count);
    free(types.data);
    qc_spirv_words *annotations = &emitter->writer.sections[QC_SPIRV_ANNOTATIONS];
    qc_spirv_decorate(&emitter->writer, block, QC_WORDS(SpvDecorationBlock));
    for (uint32_t i = 0; i < count; i++) {
        qc_spirv_put(annotations, SpvOpMemberDecorate, 0, 0,
                     QC_WORDS(block, i, SpvDecorationOffset, members[i].offset));
        /* Without the Vulkan memory model, this is what lets a barrier show others a write. */
        if (members[i].index != QC_NO_VALUE && !emitter->program->header.vulkan_memory_model &&
            qc_is_memory(&emitter->program->instructions[members[i].index])) {
            qc_spirv_put(annotations, SpvOpMemberDecorate, 0, 0,
                         QC_WORDS(block, i, SpvDecorationCoherent));
        }
    }
    return block;
}

/* `access` is the modifier of its one member, or 0 for the binding's common block. */
static void declare_block(qc_emitter *emitter, unsigned home, uint32_t access,
                          block_member *members, uint32_t count) {
    static const uint32_t storages[] = {[QC_PROGRAM_INPUTS] = SpvStorageClassStorageBuffer,
                                        [QC_PROGRAM_OUTPUTS] = SpvStorageClassStorageBuffer,
                                        [QC_PROGRAM_UNIFORMS] = SpvStorageClassUniform,
                                        [PUSH_CONSTANTS] = SpvStorageClassPushConstant};
    qsort(members, count, sizeof *members, by_offset);
    uint32_t type = block_type(emitter, members, count);
    qc_emitted_place place = {.storage = storages[home]};
    if (access & QC_MODIFIER(ELEMENT)) {
        const uint32_t two = qc_emit_word(emitter, 2);
        type = qc_emit_global(emitter, SpvOpTypeArray, 0, QC_WORDS(type, two));
        place.path[place.path_count++] = qc_emit_word(emitter, home);
        home = QC_PROGRAM_BOTH;
    }
    if (access & QC_MODIFIER(ADDRESS)) {
        place.storage = SpvStorageClassPhysicalStorageBuffer;
        place.base = qc_emit_pointer_type(emitter, place.storage, type);
    } else if (home == PUSH_CONSTANTS) {
        emitter->push_block = place.base = qc_emit_variable(emitter, place.storage, type, 0);
    } else {
        place.base = qc_emit_variable(emitter, place.storage, type, 0);
        qc_spirv_decorate(&emitter->writer, place.base, QC_WORDS(SpvDecorationDescriptorSet, 0));
        qc_spirv_decorate(&emitter->writer, place.base, QC_WORDS(SpvDecorationBinding, home));
        if (home == QC_PROGRAM_INPUTS) {
            qc_spirv_decorate(&emitter->writer, place.base, QC_WORDS(SpvDecorationNonWritable));
        } else if (home != QC_PROGRAM_UNIFORMS && (all_modifiers(emitter->program) &
                                                   (QC_MODIFIER(ALIASED) | QC_MODIFIER(ELEMENT)))) {
            qc_spirv_decorate(&emitter->writer, place.base, QC_WORDS(SpvDecorationAliased));
        }
    }
    place.path_count++;
    for (uint32_t i = 0; i < count; i++) {
        place.path[place.path_count - 1] = qc_emit_word(emitter, i);
        if (members[i].index != QC_NO_VALUE) {
            emitter->places[members[i].index] = place;
        }
    }
}

/* A 64-bit integer where the program has them anyway, and otherwise two words. */
static qc_value_type address_type(const qc_program *program) {
    for (uint32_t i = 0; i < program->count; i++) {
        if (program->instructions[i].type.bits == 64) {
            return qc_vector_type(QC_SCALAR_UNSIGNED, 64, 1);
        }
    }
    return qc_with_count(QC_WORD_TYPE, 2);
}

void qc_emit_blocks(qc_emitter *emitter) {
    const qc_program *program = emitter->program;
    block_member *members = qc_allocate(program->count + 2, sizeof *members);
    for (unsigned home = 0; home < NOWHERE; home++) {
        uint32_t count = 0;
        if (home == PUSH_CONSTANTS && (all_modifiers(program) & QC_MODIFIER(ADDRESS))) {
            const uint32_t type = qc_emit_type(emitter, address_type(program));
            members[count++] = (block_member){0, type, QC_NO_VALUE};
            members[count++] = (block_member){8, type, QC_NO_VALUE};
        }
        for (uint32_t i = 0; i < program->count; i++) {
            const qc_instruction *instruction = &program->instructions[i];
            if (home_of(instruction) != home) {
                continue;
            }
            members[count] =
                (block_member){emitter->layout->offsets[i], member_type(emitter, instruction), i};
            if (has_own_block(instruction)) {
                declare_block(emitter, home, instruction->modifiers, &members[count], 1);
            } else {
                count++;
            }
        }
        if (count) {
            declare_block(emitter, home, 0, members, count);
        }
    }
    free(members);
}

static uint32_t base_of(qc_emitter *emitter, uint32_t memory) {
    const qc_emitted_place *place = &emitter->places[memory];
    if (place->storage != SpvStorageClassPhysicalStorageBuffer) {
        return place->base;
    }
    const qc_value_type type = address_type(emitter->program);
    const uint32_t type_id = qc_emit_type(emitter, type);
    const uint32_t member = qc_emit_word(emitter, home_of(&emitter->program->instructions[memory]));
    const uint32_t pointer =
        qc_emit(emitter, SpvOpAccessChain,
                qc_emit_pointer_type(emitter, SpvStorageClassPushConstant, type_id),
                QC_WORDS(emitter->push_block, member));
    const uint32_t address = qc_emit(emitter, SpvOpLoad, type_id, &pointer, 1);
    return qc_emit(emitter, type.bits == 64 ? SpvOpConvertUToPtr : SpvOpBitcast, place->base,
                   &address, 1);
}

static uint32_t pointer_to(qc_emitter *emitter, uint32_t memory, qc_value_type pointee,
                           const uint32_t *indices, uint32_t index_count) {
    const qc_emitted_place *place = &emitter->places[memory];
    uint32_t words[5] = {base_of(emitter, memory), place->path[0], place->path[1]};
    uint32_t count = 1 + place->path_count;
    for (uint32_t i = 0; i < index_count; i++) {
        words[count++] = indices[i];
    }
    const uint32_t type = qc_emit_type(emitter, pointee);
    return count == 1 ? words[0]
                      : qc_emit(emitter, SpvOpAccessChain,
                                qc_emit_pointer_type(emitter, place->storage, type), words, count);
}

/* Appends the memory operands to the `count` words that there are, and returns the new count. */
static uint32_t add_memory_operands(const qc_emitter *emitter, uint32_t memory,
                                    qc_value_type pointee, uint32_t *words, uint32_t count) {
    const bool by_address = emitter->places[memory].storage == SpvStorageClassPhysicalStorageBuffer;
    const bool is_common = emitter->program->header.vulkan_memory_model &&
                           qc_is_common_memory(&emitter->program->instructions[memory]);
    words[count] = (by_address ? SpvMemoryAccessAlignedMask : 0) |
                   (is_common ? SpvMemoryAccessNonPrivatePointerMask : 0);
    words[count + 1] = qc_type_stride(pointee) < 16 ? qc_type_stride(pointee) : 16;
    return count + (words[count] != 0) + by_address;
}

static uint32_t load(qc_emitter *emitter, uint32_t memory, qc_value_type type,
                     const uint32_t *indices, uint32_t index_count) {
    uint32_t words[3] = {pointer_to(emitter, memory, type, indices, index_count)};
    const uint32_t count = add_memory_operands(emitter, memory, type, words, 1);
    return qc_emit(emitter, SpvOpLoad, qc_emit_type(emitter, type), words, count);
}

static void store(qc_emitter *emitter, uint32_t memory, qc_value_type type, uint32_t value,
                  const uint32_t *indices, uint32_t index_count) {
    uint32_t words[4] = {pointer_to(emitter, memory, type, indices, index_count), value};
    qc_emit_statement(emitter, SpvOpStore, words,
                      add_memory_operands(emitter, memory, type, words, 2));
}

static void declare_variable(qc_emitter *emitter, uint32_t index) {
    const qc_instruction *variable = &emitter->program->instructions[index];
    const uint32_t modifiers = variable->modifiers, length = variable->number;
    if (modifiers & QC_MODIFIER(BUFFER)) {
        return;
    }
    qc_emitted_place *place = &emitter->places[index];
    const uint32_t type = length ? array_type(emitter, variable->type, length)
                                 : qc_emit_type(emitter, variable->type);
    const uint32_t zeros = modifiers & QC_MODIFIER(ZEROED)
                               ? qc_emit_global(emitter, SpvOpConstantNull, type, NULL, 0)
                               : 0;
    place->storage =
        modifiers & QC_MODIFIER(PRIVATE) ? SpvStorageClassPrivate : SpvStorageClassFunction;
    place->storage = modifiers & QC_MODIFIER(SHARED) ? SpvStorageClassWorkgroup : place->storage;
    place->base = qc_emit_variable(emitter, place->storage, type, zeros);
    if (variable->operand_count) {
        uint32_t value = qc_emit_operand(emitter, variable, 0, variable->type.kind);
        uint32_t copies[QC_PROGRAM_MAX_OWN_LENGTH];
        for (uint32_t i = 0; i < length; i++) {
            copies[i] = value;
        }
        value = length ? qc_emit(emitter, SpvOpCompositeConstruct, type, copies, length) : value;
        qc_emit_statement(emitter, SpvOpStore, QC_WORDS(place->base, value));
    }
}

static void barrier(qc_emitter *emitter) {
    uint32_t semantics =
        SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsWorkgroupMemoryMask;
    if (all_modifiers(emitter->program) & QC_MODIFIER(BUFFER)) {
        semantics |= SpvMemorySemanticsUniformMemoryMask;
    }
    if (emitter->program->header.vulkan_memory_model) {
        semantics |= SpvMemorySemanticsMakeAvailableMask | SpvMemorySemanticsMakeVisibleMask;
    }
    const uint32_t scope = qc_emit_word(emitter, SpvScopeWorkgroup);
    const uint32_t semantics_id = qc_emit_word(emitter, semantics);
    qc_emit_statement(emitter, SpvOpControlBarrier, QC_WORDS(scope, scope, semantics_id));
}

static uint32_t atomic(qc_emitter *emitter, const qc_instruction *instruction) {
    const uint32_t memory = instruction->operands[0], last = instruction->operand_count - 1;
    const qc_value_type type = emitter->program->instructions[memory].type;
    uint32_t scope =
        emitter->program->header.vulkan_memory_model ? SpvScopeQueueFamily : SpvScopeDevice;
    scope = emitter->places[memory].storage == SpvStorageClassWorkgroup ? SpvScopeWorkgroup : scope;
    if (type.bits == 64) {
        qc_spirv_capability(&emitter->writer, SpvCapabilityInt64Atomics);
    }
    uint32_t words[6], count = 0;
    words[count++] =
        pointer_to(emitter, memory, type, &emitter->ids[instruction->operands[last]], 1);
    words[count++] = qc_emit_word(emitter, scope);
    /* A comparing exchange has two semantics, as it has two values. */
    for (uint32_t i = 1; i < last; i++) {
        words[count++] = qc_emit_word(emitter, SpvMemorySemanticsMaskNone);
    }
    for (uint32_t i = 1; i < last; i++) {
        words[count++] = qc_emit_operand(emitter, instruction, i, type.kind);
    }
    const uint32_t old = qc_emit(emitter, qc_spirv_opcode_of(instruction->opcode),
                                 qc_emit_type(emitter, type), words, count);
    return qc_emit_cast(emitter, old, type, instruction->type.kind);
}

#if QC_COOPERATIVE_MATRIX
/* The validation layer 1.4.341 does not count a matrix's load or store as an access, and reports a
 * hazard for a buffer that has no other. So it gets a load that never runs. */
static void show_access(qc_emitter *emitter, uint32_t memory, qc_value_type element) {
    const uint32_t never = qc_spirv_new_id(&emitter->writer);
    const uint32_t merge = qc_spirv_new_id(&emitter->writer);
    const uint32_t first = qc_emit_word(emitter, 0), no = qc_emit_scalar(emitter, QC_BOOL_TYPE, 0);
    qc_emit_statement(emitter, SpvOpSelectionMerge, QC_WORDS(merge, SpvSelectionControlMaskNone));
    qc_emit_statement(emitter, SpvOpBranchConditional, QC_WORDS(no, never, merge));
    qc_emit_label(emitter, never);
    load(emitter, memory, element, &first, 1);
    qc_emit_statement(emitter, SpvOpBranch, QC_WORDS(merge));
    qc_emit_label(emitter, merge);
}

static uint32_t transfer_matrix(qc_emitter *emitter, const qc_instruction *instruction) {
    const uint32_t memory = instruction->operands[0], last = instruction->operand_count - 1;
    const qc_value_type element = emitter->program->instructions[memory].type;
    const bool writes = instruction->opcode == QC_DO_MATRIX_STORE;
    if (emitter->places[memory].storage == SpvStorageClassStorageBuffer) {
        show_access(emitter, memory, element);
    }
    uint32_t words[6], count = 0;
    words[count++] =
        pointer_to(emitter, memory, element, &emitter->ids[instruction->operands[last - 1]], 1);
    if (writes) {
        words[count++] = emitter->ids[instruction->operands[1]];
    }
    words[count++] = qc_emit_word(emitter, instruction->modifiers & QC_MODIFIER(COLUMN_MAJOR)
                                               ? SpvCooperativeMatrixLayoutColumnMajorKHR
                                               : SpvCooperativeMatrixLayoutRowMajorKHR);
    words[count++] = emitter->ids[instruction->operands[last]];
    count = add_memory_operands(emitter, memory, element, words, count);
    if (writes) {
        qc_emit_statement(emitter, SpvOpCooperativeMatrixStoreKHR, words, count);
        return 0;
    }
    return qc_emit(emitter, SpvOpCooperativeMatrixLoadKHR, qc_emit_type(emitter, instruction->type),
                   words, count);
}
#endif

static uint32_t transfer(qc_emitter *emitter, const qc_instruction *instruction) {
    const uint32_t memory = instruction->operands[0];
    const bool writes = instruction->opcode == QC_DO_STORE;
    const qc_scalar_kind kind = emitter->program->instructions[memory].type.kind;
    uint32_t indices[QC_PROGRAM_MAX_OPERANDS], count = 0;
    for (uint32_t i = writes ? 2 : 1; i < instruction->operand_count; i++) {
        indices[count++] = emitter->ids[instruction->operands[i]];
    }
    if (writes) {
        store(emitter, memory,
              qc_with_kind(qc_operand_type(emitter->program, instruction, 1), kind),
              qc_emit_operand(emitter, instruction, 1, kind), indices, count);
        return 0;
    }
    const qc_value_type type = qc_with_kind(instruction->type, kind);
    return qc_emit_cast(emitter, load(emitter, memory, type, indices, count), type,
                        instruction->type.kind);
}

uint32_t qc_emit_access(qc_emitter *emitter, uint32_t index) {
    const qc_instruction *instruction = &emitter->program->instructions[index];
    const uint32_t *invocation = &emitter->function->invocation;
    switch (instruction->opcode) {
    case QC_DO_UNIFORM:
    case QC_DO_PUSH:
    case QC_DO_INPUT:
        return load(emitter, index, instruction->type, invocation,
                    instruction->opcode == QC_DO_INPUT);
    case QC_DO_OUTPUT:
        store(emitter, index, element_type(emitter->program, instruction),
              emitter->ids[instruction->operands[0]], invocation, 1);
        return 0;
    case QC_DO_VARIABLE:
        declare_variable(emitter, index);
        return 0;
    case QC_DO_VIEW:
        return 0;
    case QC_DO_LOAD:
    case QC_DO_STORE:
        return transfer(emitter, instruction);
    case QC_DO_BARRIER:
        barrier(emitter);
        return 0;
#if QC_COOPERATIVE_MATRIX
    case QC_DO_MATRIX_LOAD:
    case QC_DO_MATRIX_STORE:
        return transfer_matrix(emitter, instruction);
#endif
    default:
        return atomic(emitter, instruction);
    }
}
