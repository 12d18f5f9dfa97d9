#include "gpu/programs/emitter.h"

#include <string.h>

static uint32_t scalar_type(qc_emitter *emitter, qc_value_type type) {
    qc_spirv_writer *writer = &emitter->writer;
    if (type.kind == QC_SCALAR_BOOL) {
        return qc_spirv_declare(writer, SpvOpTypeBool, 0, NULL, 0);
    }
    if (type.kind == QC_SCALAR_FLOAT) {
        if (type.bits == 16) {
            qc_spirv_capability(writer, SpvCapabilityFloat16);
        }
        return qc_spirv_declare(writer, SpvOpTypeFloat, 0, QC_WORDS(type.bits));
    }
    if (type.bits != 32) {
        const uint32_t narrow = type.bits == 8 ? SpvCapabilityInt8 : SpvCapabilityInt16;
        qc_spirv_capability(writer, type.bits == 64 ? SpvCapabilityInt64 : narrow);
    }
    return qc_spirv_declare(writer, SpvOpTypeInt, 0,
                            QC_WORDS(type.bits, type.kind == QC_SCALAR_SIGNED));
}

uint32_t qc_emit_type(qc_emitter *emitter, qc_value_type type) {
    qc_spirv_writer *writer = &emitter->writer;
    if (!type.kind) {
        return qc_spirv_declare(writer, SpvOpTypeVoid, 0, NULL, 0);
    }
#if QC_COOPERATIVE_MATRIX
    if (type.matrix) {
        const uint32_t numbers[] = {SpvScopeSubgroup, qc_matrix_rows(emitter->program, type),
                                    qc_matrix_columns(emitter->program, type),
                                    (uint32_t)type.matrix - QC_MATRIX_A};
        uint32_t operands[5] = {scalar_type(emitter, type)};
        for (int i = 0; i < 4; i++) {
            operands[i + 1] = qc_emit_word(emitter, numbers[i]);
        }
        qc_spirv_capability(writer, SpvCapabilityCooperativeMatrixKHR);
        qc_spirv_extension(writer, "SPV_KHR_cooperative_matrix");
        return qc_spirv_declare(writer, SpvOpTypeCooperativeMatrixKHR, 0, operands, 5);
    }
#endif
    uint32_t *id = &emitter->types[type.kind][type.bits / 16][type.count];
    if (!*id) {
        *id = scalar_type(emitter, type);
        if (type.count > 1) {
            *id = qc_spirv_declare(writer, SpvOpTypeVector, 0, QC_WORDS(*id, type.count));
        }
    }
    return *id;
}

uint32_t qc_emit_pointer_type(qc_emitter *emitter, uint32_t storage, uint32_t pointee) {
    return qc_spirv_declare(&emitter->writer, SpvOpTypePointer, 0, QC_WORDS(storage, pointee));
}

uint32_t qc_emit_global(qc_emitter *emitter, uint32_t opcode, uint32_t type,
                        const uint32_t *operands, size_t count) {
    return qc_spirv_put(&emitter->writer.sections[QC_SPIRV_GLOBALS], opcode, type,
                        qc_spirv_new_id(&emitter->writer), operands, count);
}

size_t qc_emit_literal(qc_value_type type, uint64_t number, uint32_t words[2]) {
    if (type.kind == QC_SCALAR_SIGNED && type.bits < 32 && number >> (type.bits - 1)) {
        number |= UINT32_MAX << type.bits;
    }
    words[0] = (uint32_t)number;
    words[1] = (uint32_t)(number >> 32);
    return type.bits == 64 ? 2 : 1;
}

uint32_t qc_emit_scalar(qc_emitter *emitter, qc_value_type type, uint64_t number) {
    const bool is_word = qc_types_equal(type, QC_WORD_TYPE);
    if (is_word) {
        return qc_emit_word(emitter, (uint32_t)number);
    }
    const uint32_t type_id = qc_emit_type(emitter, type);
    if (type.kind == QC_SCALAR_BOOL) {
        return qc_spirv_declare(&emitter->writer, number ? SpvOpConstantTrue : SpvOpConstantFalse,
                                type_id, NULL, 0);
    }
    uint32_t words[2];
    const size_t count = qc_emit_literal(type, number, words);
    return qc_spirv_declare(&emitter->writer, SpvOpConstant, type_id, words, count);
}

uint32_t qc_emit_word(qc_emitter *emitter, uint32_t number) {
    return qc_spirv_declare(&emitter->writer, SpvOpConstant, scalar_type(emitter, QC_WORD_TYPE),
                            &number, 1);
}

uint32_t qc_emit_variable(qc_emitter *emitter, uint32_t storage, uint32_t type,
                          uint32_t initializer) {
    const uint32_t pointer = qc_emit_pointer_type(emitter, storage, type);
    const uint32_t operands[] = {storage, initializer};
    if (storage == SpvStorageClassFunction) {
        return qc_spirv_put(&emitter->function->variables, SpvOpVariable, pointer,
                            qc_spirv_new_id(&emitter->writer), operands, 1);
    }
    const uint32_t id =
        qc_emit_global(emitter, SpvOpVariable, pointer, operands, 1 + !!initializer);
    if (storage == SpvStorageClassInput || emitter->program->header.spirv_minor >= 4) {
        qc_spirv_append(&emitter->interface, &id, 1);
    }
    return id;
}

uint32_t qc_emit_builtin(qc_emitter *emitter, SpvBuiltIn builtin, unsigned count) {
    const uint32_t type = qc_emit_type(emitter, qc_with_count(QC_WORD_TYPE, count));
    uint32_t *variable = &emitter->builtins[builtin];
    if (!*variable) {
        *variable = qc_emit_variable(emitter, SpvStorageClassInput, type, 0);
        qc_spirv_decorate(&emitter->writer, *variable, QC_WORDS(SpvDecorationBuiltIn, builtin));
    }
    return qc_emit(emitter, SpvOpLoad, type, variable, 1);
}

uint32_t qc_emit(qc_emitter *emitter, uint32_t opcode, uint32_t type, const uint32_t *operands,
                 size_t count) {
    const uint32_t id = qc_spirv_new_id(&emitter->writer);
    if (!emitter->folding) {
        return qc_spirv_put(&emitter->function->body, opcode, type, id, operands, count);
    }
    qc_spirv_words *section = &emitter->writer.sections[QC_SPIRV_CONSTANT_OPERATIONS];
    if (opcode == SpvOpCompositeConstruct) {
        return qc_spirv_put(section, SpvOpSpecConstantComposite, type, id, operands, count);
    }
    uint32_t words[8] = {opcode};
    memcpy(words + 1, operands, count * sizeof *words);
    return qc_spirv_put(section, SpvOpSpecConstantOp, type, id, words, count + 1);
}

void qc_emit_statement(qc_emitter *emitter, uint32_t opcode, const uint32_t *operands,
                       size_t count) {
    qc_spirv_put(&emitter->function->body, opcode, 0, 0, operands, count);
}

void qc_emit_label(qc_emitter *emitter, uint32_t label) {
    emitter->function->label =
        qc_spirv_put(&emitter->function->body, SpvOpLabel, 0, label, NULL, 0);
}

uint32_t qc_emit_cast(qc_emitter *emitter, uint32_t id, qc_value_type type, qc_scalar_kind kind) {
    const qc_value_type wanted = qc_with_kind(type, kind);
    if (type.kind == kind || !qc_is_integer(type) || !qc_is_integer(wanted)) {
        return id;
    }
    const uint32_t type_id = qc_emit_type(emitter, wanted);
    if (!emitter->folding) {
        return qc_emit(emitter, SpvOpBitcast, type_id, &id, 1);
    }
    /* A shader's specialization constant cannot be a bit cast. */
    const uint32_t scalar = qc_emit_scalar(emitter, qc_with_count(wanted, 1), 0);
    const uint32_t zero =
        type.count == 1
            ? scalar
            : qc_spirv_declare(&emitter->writer, SpvOpConstantComposite, type_id,
                               (uint32_t[]){scalar, scalar, scalar, scalar}, type.count);
    return qc_emit(emitter, SpvOpIAdd, type_id, QC_WORDS(id, zero));
}

uint32_t qc_emit_operand(qc_emitter *emitter, const qc_instruction *instruction, uint32_t operand,
                         qc_scalar_kind kind) {
    return qc_emit_cast(emitter, emitter->ids[instruction->operands[operand]],
                        qc_operand_type(emitter->program, instruction, operand), kind);
}

uint32_t qc_emit_select(qc_emitter *emitter, qc_value_type type, uint32_t condition,
                        unsigned conditions, uint32_t yes, uint32_t no) {
    if (conditions != type.count && emitter->program->header.spirv_minor < 4) {
        const uint32_t bools = qc_emit_type(emitter, qc_with_count(QC_BOOL_TYPE, type.count));
        condition = qc_emit(emitter, SpvOpCompositeConstruct, bools,
                            (uint32_t[]){condition, condition, condition, condition}, type.count);
    }
    return qc_emit(emitter, SpvOpSelect, qc_emit_type(emitter, type), QC_WORDS(condition, yes, no));
}

uint32_t qc_emit_hint(uint32_t modifiers) {
    return (modifiers & QC_MODIFIER(ALWAYS) ? SpvLoopControlUnrollMask : 0) |
           (modifiers & QC_MODIFIER(NEVER) ? SpvLoopControlDontUnrollMask : 0);
}

static void test_counter(qc_emitter *emitter, const qc_emitted_loop *loop, uint32_t counter,
                         uint32_t target) {
    const uint32_t less = loop->type.kind == QC_SCALAR_SIGNED ? SpvOpSLessThan : SpvOpULessThan;
    const uint32_t again =
        qc_emit(emitter, less, qc_emit_type(emitter, QC_BOOL_TYPE), QC_WORDS(counter, loop->count));
    qc_emit_statement(emitter, SpvOpBranchConditional, QC_WORDS(again, target, loop->merge));
}

qc_emitted_loop qc_emit_loop(qc_emitter *emitter, qc_value_type type, uint32_t count,
                             uint32_t modifiers) {
    qc_emitted_loop loop = {
        .type = type, .count = count, .test_last = modifiers & QC_MODIFIER(TEST_LAST)};
    uint32_t first, body;
    uint32_t *ids[] = {&loop.next, &loop.header, &loop.continuation, &loop.merge, &first, &body};
    for (int i = 0; i < 6; i++) {
        *ids[i] = qc_spirv_new_id(&emitter->writer);
    }
    const uint32_t before = emitter->function->label, zero = qc_emit_scalar(emitter, type, 0);
    qc_emit_statement(emitter, SpvOpBranch, &loop.header, 1);
    qc_emit_label(emitter, loop.header);
    loop.counter = qc_emit(emitter, SpvOpPhi, qc_emit_type(emitter, type),
                           QC_WORDS(zero, before, loop.next, loop.continuation));
    qc_emit_statement(emitter, SpvOpLoopMerge,
                      QC_WORDS(loop.merge, loop.continuation, qc_emit_hint(modifiers)));
    qc_emit_statement(emitter, SpvOpBranch, &first, 1);
    qc_emit_label(emitter, first);
    if (!loop.test_last) {
        test_counter(emitter, &loop, loop.counter, body);
        qc_emit_label(emitter, body);
    }
    return loop;
}

void qc_emit_loop_end(qc_emitter *emitter, const qc_emitted_loop *loop) {
    const uint32_t one = qc_emit_scalar(emitter, loop->type, 1);
    qc_emit_statement(emitter, SpvOpBranch, &loop->continuation, 1);
    qc_emit_label(emitter, loop->continuation);
    qc_spirv_put(&emitter->function->body, SpvOpIAdd, qc_emit_type(emitter, loop->type), loop->next,
                 QC_WORDS(loop->counter, one));
    if (loop->test_last) {
        test_counter(emitter, loop, loop->next, loop->header);
    } else {
        qc_emit_statement(emitter, SpvOpBranch, &loop->header, 1);
    }
    qc_emit_label(emitter, loop->merge);
}
