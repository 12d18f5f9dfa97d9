#include "cases/programs/sharing.h"

#include "cases/programs/expressions.h"
#include "programs/layout.h"

#define BUFFER_VALUES 37

uint32_t qc_draw_buffer(qc_draft *draft, qc_value_type type, uint32_t length, uint32_t access,
                        uint64_t mask) {
    uint64_t numbers[4 * BUFFER_VALUES];
    const uint32_t count = (length < BUFFER_VALUES ? length : BUFFER_VALUES) * type.count;
    for (uint32_t i = 0; i < count; i++) {
        numbers[i] = mask ? qc_draft_number(draft, type.bits) & mask : 0;
    }
    return qc_draft_add(draft,
                        (qc_instruction){.opcode = QC_DO_VARIABLE,
                                         .type = type,
                                         .modifiers = QC_MODIFIER(BUFFER) | access,
                                         .number = length,
                                         .literal_count = mask ? count : type.count},
                        numbers);
}

uint32_t qc_draw_shared(qc_draft *draft, qc_value_type type, uint32_t length, bool zeroed) {
    const uint32_t bytes = length * qc_type_stride(type) + 32;
    if (draft->shared_bytes + bytes > QC_PROGRAM_MAX_SHARED_BYTES ||
        length > QC_PROGRAM_MAX_LENGTH) {
        return QC_NO_VALUE;
    }
    draft->shared_bytes += bytes;
    return qc_draft_add(
        draft,
        (qc_instruction){.opcode = QC_DO_VARIABLE,
                         .type = type,
                         .modifiers = QC_MODIFIER(SHARED) | (zeroed ? QC_MODIFIER(ZEROED) : 0),
                         .number = length},
        NULL);
}

static qc_value_type storable_type(qc_draft *draft) {
    qc_value_type type = qc_draft_type(draft);
    type.bits = qc_draft_has(draft, qc_storage_features(type)) ? type.bits : 32;
    return type;
}

/* An element, or one component of an element. */
typedef struct part {
    uint32_t memory, indices[2], index_count;
    qc_value_type type;
} part;

/* With `by_component`, neighbours get the components of one vector. */
static part part_at(qc_draft *draft, uint32_t memory, uint32_t index, bool by_component) {
    const qc_value_type type = qc_draft_type_of(draft, memory);
    part made = {memory, {index}, 1, type};
    if (by_component) {
        made.indices[0] = qc_draft_with(draft, QC_DO_U_DIV, index, type.count);
        made.indices[made.index_count++] = qc_draft_with(draft, QC_DO_U_MOD, index, type.count);
        made.type.count = 1;
    }
    return made;
}

static uint32_t load(qc_draft *draft, part from) {
    return qc_draft_add(
        draft,
        (qc_instruction){.opcode = QC_DO_LOAD,
                         .type = from.type,
                         .operands = {from.memory, from.indices[0], from.indices[1]},
                         .operand_count = 1 + from.index_count},
        NULL);
}

static void store(qc_draft *draft, part to, uint32_t value) {
    qc_draft_add(draft,
                 (qc_instruction){.opcode = QC_DO_STORE,
                                  .operands = {to.memory, value, to.indices[0], to.indices[1]},
                                  .operand_count = 2 + to.index_count},
                 NULL);
}

static void store_sometimes(qc_draft *draft, part to, uint32_t value) {
    const uint32_t condition = qc_draw_bool(draft, 1, 1);
    qc_draft_add(draft, (qc_instruction){.opcode = QC_DO_IF, QC_OPERANDS(condition)}, NULL);
    store(draft, to, value);
    qc_draft_mark(draft, QC_DO_END);
}

void qc_draw_exchange(qc_draft *draft) {
    const uint32_t local_count = qc_program_local_count(&draft->program);
    const bool in_buffer = qc_draft_one_in(draft, 3);
    const bool zeroed = qc_draft_has(draft, QC_NEEDS(ZEROED_SHARED)) && qc_draft_one_in(draft, 2);
    const qc_value_type type = in_buffer ? storable_type(draft) : qc_draft_type(draft);
    const bool by_component =
        type.count > 1 && local_count % type.count == 0 && qc_draft_one_in(draft, 2);
    const uint32_t length = local_count / (by_component ? type.count : 1);
    const uint32_t memory =
        in_buffer ? qc_draw_buffer(draft, type, length * draft->program.header.workgroups,
                                   qc_draft_access(draft), UINT64_MAX)
                  : qc_draw_shared(draft, type, length, zeroed);
    if (memory == QC_NO_VALUE) {
        return;
    }
    const uint32_t own = qc_draft_position(draft, in_buffer ? QC_DO_INVOCATION : QC_DO_LOCAL_INDEX);
    const part mine = part_at(draft, memory, own, by_component);
    for (uint32_t phases = 1 + qc_draft_below(draft, 2); phases > 0; phases--) {
        const uint32_t value = qc_draw_integer(draft, mine.type, draft->style.depth - 1);
        if ((in_buffer || zeroed) && qc_draft_one_in(draft, 2)) {
            store_sometimes(draft, mine, value);
        } else {
            store(draft, mine, value);
        }
        qc_draft_mark(draft, QC_DO_BARRIER);
        uint32_t index = qc_draw_below(draft, qc_integer_type(32, 1), length, 1);
        if (in_buffer) {
            const uint32_t start = qc_draft_with(draft, QC_DO_I_MUL,
                                                 qc_draft_position(draft, QC_DO_WORKGROUP), length);
            index = qc_draft_binary(draft, QC_DO_I_ADD, start, index);
        }
        const uint32_t read =
            qc_draft_show(draft, load(draft, part_at(draft, memory, index, false)));
        qc_draft_mark(draft, QC_DO_BARRIER);
        qc_draft_output(draft, qc_draft_one_in(draft, 2) ? read : qc_draw_update(draft, read, 0));
    }
}

void qc_draw_buffer_update(qc_draft *draft) {
    const qc_value_type type = storable_type(draft), viewed = storable_type(draft);
    const uint32_t each = 1u << qc_draft_below(draft, 3), bytes = each * qc_type_stride(type);
    const bool has_view = bytes >= qc_type_stride(viewed) && qc_draft_one_in(draft, 2);
    const bool by_component = !has_view && type.count > 1 && qc_draft_one_in(draft, 2);
    const uint32_t access = has_view ? 0 : qc_draft_access(draft);
    uint32_t memories[2], parts[2] = {each, bytes / qc_type_stride(viewed)};
    memories[0] = qc_draw_buffer(draft, type, each * qc_program_invocations(&draft->program),
                                 access, UINT64_MAX);
    memories[1] = has_view ? qc_draft_unary(draft, QC_DO_VIEW, viewed, memories[0]) : QC_NO_VALUE;
    const uint32_t invocation = qc_draft_position(draft, QC_DO_INVOCATION);
    for (uint32_t steps = 1 + qc_draft_below(draft, 4); steps > 0; steps--) {
        const uint32_t which = has_view && qc_draft_one_in(draft, 2);
        uint32_t index = invocation;
        if (parts[which] > 1) {
            const uint32_t start = qc_draft_with(draft, QC_DO_I_MUL, invocation, parts[which]);
            index = qc_draft_binary(draft, QC_DO_I_ADD, start,
                                    qc_draw_below(draft, qc_integer_type(32, 1), parts[which], 0));
        }
        const part mine = part_at(draft, memories[which], index, by_component);
        const uint32_t value =
            qc_draft_one_in(draft, 3)
                ? qc_draw_integer(draft, mine.type, 1)
                : qc_draw_update(draft, qc_draft_show(draft, load(draft, mine)), 1);
        if (qc_draft_one_in(draft, 5)) {
            store_sometimes(draft, mine, value);
        } else {
            store(draft, mine, value);
        }
    }
}

void qc_draw_atomics(qc_draft *draft) {
    const bool is_shared = draft->converged && draft->style.cooperates && qc_draft_one_in(draft, 2);
    const uint32_t wide =
        QC_NEEDS(INT64) | (is_shared ? QC_NEEDS(SHARED_ATOMICS_64) : QC_NEEDS(BUFFER_ATOMICS_64));
    const qc_value_type type =
        qc_integer_type(qc_draft_has(draft, wide) && qc_draft_one_in(draft, 2) ? 64 : 32, 1);
    const qc_opcode opcode =
        qc_draft_opcode(draft, QC_DO_ATOMIC_I_ADD, QC_DO_ATOMIC_COMPARE_EXCHANGE);
    const bool contended = opcode < QC_DO_ATOMIC_EXCHANGE && !qc_draft_one_in(draft, 3);
    const uint32_t length = is_shared ? qc_program_local_count(&draft->program)
                                      : qc_program_invocations(&draft->program);
    const uint32_t memory =
        is_shared ? qc_draw_shared(draft, type, length, false)
                  : qc_draw_buffer(draft, type, length, qc_draft_access(draft), UINT64_MAX);
    if (memory == QC_NO_VALUE) {
        return;
    }
    const uint32_t own = qc_draft_position(draft, is_shared ? QC_DO_LOCAL_INDEX : QC_DO_INVOCATION);
    const part mine = part_at(draft, memory, own, false);
    if (is_shared) {
        store(draft, mine, qc_draw_integer(draft, type, 0));
        qc_draft_mark(draft, QC_DO_BARRIER);
    }
    qc_instruction atomic = {.opcode = opcode, .type = type, QC_OPERANDS(memory)};
    atomic.operands[atomic.operand_count++] = qc_draw_integer(draft, type, draft->style.depth - 1);
    if (opcode == QC_DO_ATOMIC_COMPARE_EXCHANGE) {
        atomic.operands[atomic.operand_count++] = qc_draw_update(draft, load(draft, mine), 0);
    }
    atomic.operands[atomic.operand_count++] =
        contended ? qc_draw_below(draft, qc_integer_type(32, 1), length < 4 ? length : 4, 1) : own;
    const uint32_t old = qc_draft_add(draft, atomic, NULL);
    if (!contended) {
        qc_draft_output(draft, qc_draft_show(draft, old));
    }
    if (is_shared) {
        qc_draft_mark(draft, QC_DO_BARRIER);
        qc_draft_output(draft, load(draft, mine));
    }
}
