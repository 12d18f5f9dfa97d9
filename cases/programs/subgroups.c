/* Expressions that take values from the other invocations of a subgroup. */
#include "cases/programs/expressions.h"

#define MAX_LANES 128

static uint32_t operand(qc_draft *draft, qc_value_type type, int depth) {
    return type.kind == QC_SCALAR_BOOL ? qc_draw_bool(draft, type.count, depth)
                                       : qc_draw_integer(draft, type, depth);
}

static uint32_t draw_scan(qc_draft *draft) {
    static const uint32_t scans[] = {0, QC_MODIFIER(INCLUSIVE), QC_MODIFIER(EXCLUSIVE)};
    return scans[qc_draft_below(draft, 3)];
}

static qc_opcode draw_opcode(qc_draft *draft, qc_value_type type) {
    const bool is_bool = type.kind == QC_SCALAR_BOOL;
    const uint32_t kind = qc_draft_below(draft, 6);
    if (kind >= 4 && type.count == 1 && is_bool) {
        const qc_opcode opcode = qc_draft_opcode(draft, QC_DO_GROUP_ELECT, QC_DO_GROUP_BALLOT);
        return opcode == QC_DO_GROUP_BALLOT ? QC_DO_GROUP_INVERSE_BALLOT : opcode;
    }
    if (kind == 4 && type.bits == 32 && type.count == 1) {
        return qc_draft_opcode(draft, QC_DO_GROUP_BALLOT_BIT_COUNT, QC_DO_GROUP_BALLOT_FIND_MSB);
    }
    if (kind == 4 && type.bits == 32 && type.count == 4) {
        return QC_DO_GROUP_BALLOT;
    }
    if (kind % 2) {
        return qc_draft_opcode(draft, QC_DO_GROUP_SHUFFLE, QC_DO_GROUP_BROADCAST_FIRST);
    }
    return is_bool ? qc_draft_opcode(draft, QC_DO_GROUP_LOGICAL_AND, QC_DO_GROUP_LOGICAL_XOR)
                   : qc_draft_opcode(draft, QC_DO_GROUP_I_ADD, QC_DO_GROUP_BITWISE_XOR);
}

/* With `never_empty`, one lane's bit is always set. */
static uint32_t draw_ballot(qc_draft *draft, bool never_empty, int depth) {
    uint32_t condition = qc_draw_bool(draft, 1, depth);
    if (never_empty) {
        const uint32_t lane = qc_draft_position(draft, QC_DO_LANE);
        const uint32_t chosen = qc_draft_below(draft, draft->program.header.subgroup_size);
        condition = qc_draft_binary(draft, QC_DO_LOGICAL_OR, condition,
                                    qc_draft_with(draft, QC_DO_I_EQUAL, lane, chosen));
    }
    return qc_draft_unary(draft, QC_DO_GROUP_BALLOT, qc_integer_type(32, 4), condition);
}

static uint32_t draw_lane(qc_draft *draft, qc_opcode opcode, int depth) {
    draft->leaves = opcode == QC_DO_GROUP_SHUFFLE ? QC_LEAVES_ANY : QC_LEAVES_UNIFORM;
    const uint32_t lane =
        qc_draw_below(draft, qc_integer_type(32, 1), draft->program.header.subgroup_size, depth);
    draft->leaves = QC_LEAVES_ANY;
    return lane;
}

/* Random values are never all equal. These are, but for one bit of one lane in the first of every
 * two subgroups. */
static uint32_t draw_almost_equal(qc_draft *draft, qc_value_type type) {
    const uint32_t size = draft->program.header.subgroup_size;
    uint64_t numbers[2 * MAX_LANES * 4];
    for (uint32_t i = 0; i < 2 * size * type.count; i++) {
        numbers[i] = i < type.count ? qc_draft_number(draft, type.bits) : numbers[i - type.count];
    }
    const uint32_t odd = qc_draft_below(draft, size * type.count);
    numbers[odd] ^= UINT64_C(1) << qc_draft_below(draft, type.bits);
    return qc_draft_input(draft, type, numbers, 2 * size);
}

/* Conditions are few among a program's values, so votes also choose between integers. */
static uint32_t draw_choice_by_vote(qc_draft *draft, qc_value_type type, int depth) {
    const uint32_t vote = qc_draw_in_subgroup(draft, qc_vector_type(QC_SCALAR_BOOL, 1, 1), depth);
    if (vote == QC_NO_VALUE) {
        return QC_NO_VALUE;
    }
    const uint32_t yes = qc_draft_leaf(draft, type);
    return qc_draft_ternary(draft, QC_DO_SELECT, vote, yes,
                            qc_draft_unary(draft, QC_DO_NOT, type, yes));
}

uint32_t qc_draw_in_subgroup(qc_draft *draft, qc_value_type type, int depth) {
    const uint32_t size = draft->program.header.subgroup_size;
    if (!size || !draft->converged || draft->leaves != QC_LEAVES_ANY) {
        return QC_NO_VALUE;
    }
    if (type.kind != QC_SCALAR_BOOL && type.count == 1 && qc_draft_one_in(draft, 5)) {
        return draw_choice_by_vote(draft, type, depth);
    }
    qc_instruction made = {.opcode = draw_opcode(draft, type), .type = type, .operand_count = 1};
    const qc_opcode opcode = made.opcode;
    const qc_value_type input = opcode == QC_DO_GROUP_ALL_EQUAL ? qc_draft_type(draft) : type;
    if (opcode <= QC_DO_GROUP_F_MAX && qc_draft_one_in(draft, 4)) {
        made.number = 1u << qc_draft_below(draft, (uint32_t)__builtin_ctz(size) + 1);
    } else if (qc_opcode_modifiers(opcode)) {
        made.modifiers = draw_scan(draft);
    } else if (qc_opcodes[opcode].flags & QC_OPCODE_NUMBERED) {
        const uint32_t in_quad = opcode == QC_DO_GROUP_QUAD_SWAP ? 3 : 4;
        made.number = qc_draft_below(draft, opcode == QC_DO_GROUP_BROADCAST ? size : in_quad);
    }
    if (!qc_draft_has(draft, qc_subgroup_features(opcode, made.number) |
                                 (qc_type_features(input) ? QC_NEEDS(SUBGROUP_TYPES) : 0))) {
        return QC_NO_VALUE;
    }
    if (opcode == QC_DO_GROUP_BALLOT) {
        return draw_ballot(draft, false, depth);
    }
    if (opcode == QC_DO_GROUP_ELECT) {
        made.operand_count = 0;
    } else if (opcode > QC_DO_GROUP_BALLOT) {
        made.operands[0] = draw_ballot(draft, opcode >= QC_DO_GROUP_BALLOT_FIND_LSB, depth);
    } else if (opcode == QC_DO_GROUP_ALL_EQUAL && !qc_draft_one_in(draft, 3)) {
        made.operands[0] = draw_almost_equal(draft, input);
    } else {
        made.operands[0] = operand(draft, input, depth);
    }
    if (qc_opcodes[opcode].form == QC_FORM_GROUP_SHUFFLE) {
        made.operands[made.operand_count++] = draw_lane(draft, opcode, depth);
    }
    return qc_draft_add(draft, made, NULL);
}
