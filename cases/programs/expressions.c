#include "cases/programs/expressions.h"

uint32_t qc_draw_below(qc_draft *draft, qc_value_type type, uint32_t end, int depth) {
    if (depth <= 0 || qc_draft_one_in(draft, 2)) {
        return qc_draft_bounded_leaf(draft, type, 0, end - 1);
    }
    const uint32_t value = qc_draw_integer(draft, type, depth - 1);
    if ((end & (end - 1)) == 0 && !qc_draft_one_in(draft, 4)) {
        return qc_draft_with(draft, QC_DO_BITWISE_AND, value, end - 1);
    }
    return qc_draft_one_in(draft, 2) ? qc_draft_with(draft, QC_DO_U_MOD, value, end)
                                     : qc_draft_with(draft, QC_DO_U_MIN, value, end - 1);
}

uint32_t qc_draw_index(qc_draft *draft, uint32_t end, int depth) {
    const unsigned bits = end < 128 && qc_draft_one_in(draft, 4) ? qc_draft_width(draft) : 32;
    return qc_draw_below(draft, qc_integer_type(bits, 1), end, depth);
}

void qc_draw_indices(qc_draft *draft, qc_instruction *access, bool component, int depth) {
    const qc_instruction variable = draft->program.instructions[access->operands[0]];
    if (variable.number) {
        access->operands[access->operand_count++] = qc_draw_index(draft, variable.number, depth);
    }
    if (component) {
        access->operands[access->operand_count++] =
            qc_draw_index(draft, variable.type.count, depth);
    }
}

/* The second operand is often a leaf, as it is in real code. */
static uint32_t second(qc_draft *draft, qc_value_type type, int depth) {
    return qc_draw_integer(draft, type, qc_draft_one_in(draft, 2) ? 0 : depth);
}

static uint32_t binary(qc_draft *draft, qc_opcode opcode, uint32_t a, int depth) {
    const uint32_t b = second(draft, qc_draft_type_of(draft, a), depth);
    return qc_draft_one_in(draft, 4) ? qc_draft_binary(draft, opcode, b, a)
                                     : qc_draft_binary(draft, opcode, a, b);
}

static uint32_t division(qc_draft *draft, uint32_t a, int depth) {
    const qc_opcode opcode = qc_draft_opcode(draft, QC_DO_U_DIV, QC_DO_S_MOD);
    const qc_value_type type = qc_draft_type_of(draft, a);
    const uint64_t ones = qc_low_bits(type.bits), most = opcode >= QC_DO_S_REM ? ones / 2 : ones;
    if (opcode >= QC_DO_S_REM) {
        a = qc_draft_with(draft, QC_DO_BITWISE_AND, a, most);
    }
    if (qc_draft_one_in(draft, 2)) {
        return qc_draft_binary(
            draft, opcode, a,
            qc_draft_bounded_leaf(draft, type, 1, most - (opcode == QC_DO_S_DIV)));
    }
    uint32_t b = second(draft, type, depth);
    if (opcode >= QC_DO_S_DIV && opcode != QC_DO_U_MOD) {
        /* With bit 1 clear it is not -1. */
        b = qc_draft_with(draft, QC_DO_BITWISE_AND, b, opcode == QC_DO_S_DIV ? ones - 2 : most);
    }
    b = qc_draft_with(draft, qc_draft_one_in(draft, 2) ? QC_DO_BITWISE_OR : QC_DO_U_MAX, b, 1);
    return qc_draft_binary(draft, opcode, a, b);
}

static uint32_t extreme(qc_draft *draft, uint32_t a, int depth) {
    if (!qc_draft_one_in(draft, 3)) {
        return binary(draft, qc_draft_opcode(draft, QC_DO_S_MIN, QC_DO_U_MAX), a, depth);
    }
    const qc_opcode opcode = qc_draft_opcode(draft, QC_DO_S_CLAMP, QC_DO_U_CLAMP);
    const qc_value_type type = qc_draft_type_of(draft, a);
    uint32_t low, high;
    if (qc_draft_one_in(draft, 3)) {
        low = second(draft, type, depth);
        high = binary(draft, opcode == QC_DO_S_CLAMP ? QC_DO_S_MAX : QC_DO_U_MAX, low, 0);
    } else {
        const uint64_t flip = opcode == QC_DO_S_CLAMP ? UINT64_C(1) << (type.bits - 1) : 0;
        uint64_t bounds[2][4];
        for (unsigned i = 0; i < type.count; i++) {
            const uint64_t x = qc_draft_number(draft, type.bits);
            const uint64_t y = qc_draft_number(draft, type.bits);
            bounds[(x ^ flip) > (y ^ flip)][i] = x;
            bounds[(x ^ flip) <= (y ^ flip)][i] = y;
        }
        low = qc_draft_source(draft, type, bounds[0]);
        high = qc_draft_source(draft, type, bounds[1]);
    }
    return qc_draft_ternary(draft, opcode, a, low, high);
}

static uint32_t extended(qc_draft *draft, uint32_t a, int depth) {
    const uint32_t index =
        binary(draft, qc_draft_opcode(draft, QC_DO_I_ADD_CARRY, QC_DO_S_MUL_EXTENDED), a, depth);
    draft->program.instructions[index].number = !qc_draft_one_in(draft, 4);
    return index;
}

static uint32_t shift(qc_draft *draft, uint32_t a, int depth) {
    const qc_value_type type = qc_draft_type_of(draft, a);
    const unsigned bits = qc_draft_one_in(draft, 3) ? qc_draft_width(draft) : type.bits;
    const uint32_t count =
        qc_draw_below(draft, qc_integer_type(bits, type.count), type.bits, depth);
    return qc_draft_binary(
        draft, qc_draft_opcode(draft, QC_DO_SHIFT_LEFT_LOGICAL, QC_DO_SHIFT_RIGHT_ARITHMETIC), a,
        count);
}

static uint32_t field(qc_draft *draft, uint32_t a, int depth) {
    const qc_value_type type = qc_draft_type_of(draft, a);
    const qc_opcode opcode =
        qc_draft_opcode(draft, QC_DO_BIT_FIELD_S_EXTRACT, QC_DO_BIT_FIELD_INSERT);
    qc_instruction made = {.opcode = opcode, .type = type, QC_OPERANDS(a)};
    if (opcode == QC_DO_BIT_FIELD_INSERT) {
        made.operands[made.operand_count++] = second(draft, type, depth);
    }
    const qc_value_type scalar =
        qc_integer_type(qc_draft_one_in(draft, 8) ? qc_draft_width(draft) : 32, 1);
    const uint32_t split =
        qc_draft_one_in(draft, 2) ? 8 * qc_draft_below(draft, 5) : qc_draft_below(draft, 33);
    const uint32_t offset = qc_draw_below(draft, scalar, split + 1, depth);
    uint32_t count;
    if (qc_draft_one_in(draft, 4)) {
        const uint32_t room =
            qc_draft_binary(draft, QC_DO_I_SUB, qc_draft_constant(draft, scalar, 32), offset);
        count = qc_draft_one_in(draft, 2) ? room : binary(draft, QC_DO_U_MIN, room, 0);
    } else {
        count = qc_draw_below(draft, scalar, 33 - split, depth);
    }
    made.operands[made.operand_count++] = offset;
    made.operands[made.operand_count++] = count;
    return qc_draft_add(draft, made, NULL);
}

static uint32_t selection(qc_draft *draft, uint32_t a, int depth) {
    const qc_value_type type = qc_draft_type_of(draft, a);
    const uint32_t condition =
        qc_draw_bool(draft, qc_draft_one_in(draft, 3) ? 1 : type.count, depth + 1);
    const uint32_t b = second(draft, type, depth);
    return qc_draft_one_in(draft, 2) ? qc_draft_ternary(draft, QC_DO_SELECT, condition, a, b)
                                     : qc_draft_ternary(draft, QC_DO_SELECT, condition, b, a);
}

static uint32_t unary(qc_draft *draft, uint32_t a) {
    const qc_value_type type = qc_draft_type_of(draft, a);
    const qc_opcode last = type.bits == 32 ? QC_DO_FIND_U_MSB : QC_DO_S_SIGN;
    /* Compilers move a negation into its neighbours, which is wrong for the least number. */
    if (qc_draft_in_corner(draft, 3)) {
        return qc_draft_unary(draft, QC_DO_S_NEGATE, type, a);
    }
    return qc_draft_unary(draft, qc_draft_opcode(draft, QC_DO_S_NEGATE, last), type, a);
}

/* For the productions up to QC_MAKE_SELECT, which keep the type. */
static uint32_t build_on(qc_draft *draft, qc_production production, uint32_t a, int depth) {
    switch (production) {
    case QC_MAKE_UNARY:
        return unary(draft, a);
    case QC_MAKE_ARITHMETIC:
        return binary(draft, qc_draft_opcode(draft, QC_DO_I_ADD, QC_DO_I_MUL), a, depth);
    case QC_MAKE_DIVISION:
        return division(draft, a, depth);
    case QC_MAKE_BITWISE:
        return binary(draft, qc_draft_opcode(draft, QC_DO_BITWISE_AND, QC_DO_BITWISE_XOR), a,
                      depth);
    case QC_MAKE_EXTREME:
        return extreme(draft, a, depth);
    case QC_MAKE_EXTENDED:
        return extended(draft, a, depth);
    case QC_MAKE_FIELD:
        if (qc_draft_type_of(draft, a).bits == 32) {
            return field(draft, a, depth);
        }
        return shift(draft, a, depth);
    case QC_MAKE_SHIFT:
        return shift(draft, a, depth);
    default:
        return selection(draft, a, depth);
    }
}

uint32_t qc_draw_update(qc_draft *draft, uint32_t value, int depth) {
    const qc_production production =
        qc_draft_one_in(draft, 3)
            ? QC_MAKE_ARITHMETIC
            : qc_draft_weighted(draft, draft->style.productions, QC_MAKE_SELECT + 1);
    return build_on(draft, production, value, depth);
}

static uint32_t resize(qc_draft *draft, qc_value_type type, int depth) {
    const unsigned bits = qc_draft_width(draft);
    if (bits == type.bits) {
        return QC_NO_VALUE;
    }
    const uint32_t value = qc_draw_integer(draft, qc_integer_type(bits, type.count), depth);
    return qc_draft_resize(draft, QC_DO_S_CONVERT + qc_draft_below(draft, 2), value, type.bits);
}

static uint32_t bitcast(qc_draft *draft, qc_value_type type, int depth) {
    const unsigned bits = qc_draft_width(draft), total = type.bits * type.count;
    if (total % bits == 0 && total / bits <= 4) {
        return qc_draft_unary(draft, QC_DO_BITCAST, type,
                              qc_draw_integer(draft, qc_integer_type(bits, total / bits), depth));
    }
    if (type.count > 1 || bits < type.bits || bits / type.bits > 4) {
        return QC_NO_VALUE;
    }
    const uint32_t whole = qc_draw_integer(draft, qc_integer_type(bits, 1), depth);
    const uint32_t parts =
        qc_draft_unary(draft, QC_DO_BITCAST, qc_with_count(type, bits / type.bits), whole);
    return qc_draft_extract(draft, parts, qc_draft_below(draft, bits / type.bits));
}

static uint32_t vector(qc_draft *draft, qc_value_type type, int depth) {
    const qc_value_type scalar = qc_with_count(type, 1);
    const qc_value_type other = qc_with_count(type, 2 + qc_draft_below(draft, 3));
    qc_instruction made = {.type = type, .operand_count = 2};
    uint64_t components[4];
    switch (type.count == 1 ? qc_draft_below(draft, 2) : 2 + qc_draft_below(draft, 6)) {
    case 0:
        made.operands[0] = qc_draw_integer(draft, other, depth);
        return qc_draft_extract(draft, made.operands[0], qc_draft_below(draft, other.count));
    case 1:
        made.opcode = QC_DO_VECTOR_EXTRACT_DYNAMIC;
        made.operands[0] = qc_draw_integer(draft, other, depth);
        made.operands[1] = qc_draw_index(draft, other.count, depth);
        break;
    case 2:
        return qc_draft_splat(draft, qc_draw_integer(draft, scalar, depth), type.count);
    case 3:
        made.opcode = QC_DO_COMPOSITE_CONSTRUCT;
        made.operand_count = 0;
        for (unsigned left = type.count, part; left > 0; left -= part) {
            part = left > 1 && type.count > 2 && qc_draft_one_in(draft, 4) ? 2 : 1;
            made.operands[made.operand_count++] = second(draft, qc_with_count(type, part), depth);
        }
        break;
    case 4:
        made.opcode = QC_DO_COMPOSITE_INSERT;
        made.operands[0] = second(draft, scalar, depth);
        made.operands[1] = qc_draw_integer(draft, type, depth);
        made.number = qc_draft_below(draft, type.count);
        break;
    case 5:
        made.opcode = QC_DO_VECTOR_INSERT_DYNAMIC;
        made.operands[0] = qc_draw_integer(draft, type, depth);
        made.operands[1] = second(draft, scalar, depth);
        made.operands[made.operand_count++] = qc_draw_index(draft, type.count, depth);
        break;
    default:
        made.opcode = QC_DO_VECTOR_SHUFFLE;
        made.operands[0] = qc_draw_integer(draft, other, depth);
        made.operands[1] = second(draft, type, depth);
        for (; made.literal_count < type.count; made.literal_count++) {
            components[made.literal_count] = qc_draft_below(draft, 0u + other.count + type.count);
        }
    }
    return qc_draft_add(draft, made, components);
}

/* Keeps `kept` bits of each component, so that a saturating product cannot overflow early. */
static uint32_t dot_operand(qc_draft *draft, qc_value_type type, bool is_signed, unsigned kept,
                            int depth) {
    const uint32_t value = qc_draw_integer(draft, type, depth);
    if (type.count == 1) {
        return kept >= 8
                   ? value
                   : qc_draft_with(draft, QC_DO_BITWISE_AND, value, qc_low_bits(kept) * 0x01010101);
    }
    return kept >= type.bits
               ? value
               : qc_draft_with(draft,
                               is_signed ? QC_DO_SHIFT_RIGHT_ARITHMETIC : QC_DO_SHIFT_RIGHT_LOGICAL,
                               value, type.bits - kept);
}

static uint32_t dot(qc_draft *draft, qc_value_type type, int depth) {
    if (type.count > 1) {
        return QC_NO_VALUE;
    }
    qc_value_type input = qc_draft_type(draft);
    if (input.bits > type.bits || qc_draft_one_in(draft, 3)) {
        input = qc_integer_type(32, 1);
    } else if (input.count == 1) {
        input.count = input.bits == 8 ? 4 : 2;
    }
    const qc_opcode opcode = qc_draft_opcode(draft, QC_DO_S_DOT, QC_DO_SU_DOT_ACC_SAT);
    const unsigned signs = (opcode - QC_DO_S_DOT) % 3; /* S, U, SU */
    const unsigned kept = opcode >= QC_DO_S_DOT_ACC_SAT ? (type.bits - 3u) / 2 : 64;
    qc_instruction made = {.opcode = opcode, .type = type, .operand_count = 2};
    made.operands[0] = dot_operand(draft, input, signs != 1, kept, depth);
    made.operands[1] = dot_operand(draft, input, signs == 0, kept, depth / 2);
    if (opcode >= QC_DO_S_DOT_ACC_SAT) {
        made.operands[made.operand_count++] = second(draft, type, depth);
    }
    return qc_draft_add(draft, made, NULL);
}

static uint32_t call(qc_draft *draft, qc_value_type type, int depth) {
    const uint32_t function = qc_draft_find(draft, QC_DO_FUNCTION, type);
    if (function == QC_NO_VALUE || draft->repeats > 5 || draft->leaves != QC_LEAVES_ANY) {
        return QC_NO_VALUE;
    }
    qc_instruction made = {.opcode = QC_DO_CALL, .type = type, QC_OPERANDS(function)};
    for (uint32_t i = 1; draft->program.instructions[function + i].opcode == QC_DO_PARAMETER; i++) {
        made.operands[made.operand_count++] =
            second(draft, qc_draft_type_of(draft, function + i), depth);
    }
    return qc_draft_add(draft, made, NULL);
}

static uint32_t produce(qc_draft *draft, qc_production production, qc_value_type type, int depth) {
    static uint32_t (*const others[])(qc_draft *, qc_value_type, int) = {resize,
                                                                         bitcast,
                                                                         vector,
                                                                         dot,
                                                                         qc_draw_through_floats,
                                                                         qc_draw_idiom,
                                                                         call,
                                                                         qc_draw_in_subgroup};
    if (production >= QC_MAKE_RESIZE) {
        return others[production - QC_MAKE_RESIZE](draft, type, depth);
    }
    return build_on(draft, production, qc_draw_integer(draft, type, depth), depth);
}

static uint32_t load(qc_draft *draft, qc_value_type type) {
    const uint32_t variable = qc_draft_find(draft, QC_DO_VARIABLE, (qc_value_type){0});
    if (variable == QC_NO_VALUE) {
        return QC_NO_VALUE;
    }
    const qc_value_type held = qc_draft_type_of(draft, variable);
    if (held.count != type.count && type.count != 1) {
        return QC_NO_VALUE;
    }
    qc_instruction made = {
        .opcode = QC_DO_LOAD, .type = qc_with_count(held, type.count), QC_OPERANDS(variable)};
    qc_draw_indices(draft, &made, held.count != type.count, 0);
    const uint32_t value = qc_draft_add(draft, made, NULL);
    return qc_draft_resize(draft, QC_DO_S_CONVERT + qc_draft_below(draft, 2), value, type.bits);
}

uint32_t qc_draw_integer(qc_draft *draft, qc_value_type type, int depth) {
    uint32_t value = QC_NO_VALUE;
    const bool has_room = draft->program.count < QC_PROGRAM_MAX_INSTRUCTIONS / 2;
    for (int tries = 0; has_room && depth > 0 && tries < 4 && value == QC_NO_VALUE; tries++) {
        value =
            produce(draft, qc_draft_weighted(draft, draft->style.productions, QC_PRODUCTION_COUNT),
                    type, depth - 1);
    }
    if (value != QC_NO_VALUE) {
        return qc_draft_show(draft, value);
    }
    if (draft->leaves == QC_LEAVES_ANY && qc_draft_one_in(draft, 4)) {
        value = load(draft, type);
    }
    return value != QC_NO_VALUE ? value : qc_draft_leaf(draft, type);
}

static uint32_t logic(qc_draft *draft, qc_value_type type, int depth) {
    const qc_opcode opcode = qc_draft_opcode(draft, QC_DO_LOGICAL_NOT,
                                             type.count == 1 ? QC_DO_ALL : QC_DO_LOGICAL_NOT_EQUAL);
    const unsigned count = opcode >= QC_DO_ANY ? 2 + qc_draft_below(draft, 3) : type.count;
    const uint32_t a = qc_draw_bool(draft, count, depth);
    if (opcode == QC_DO_LOGICAL_NOT || opcode >= QC_DO_ANY) {
        return qc_draft_unary(draft, opcode, type, a);
    }
    return qc_draft_binary(draft, opcode, a, qc_draw_bool(draft, count, depth));
}

uint32_t qc_draw_bool(qc_draft *draft, unsigned count, int depth) {
    const qc_value_type type = qc_vector_type(QC_SCALAR_BOOL, 1, count);
    const uint32_t choice = qc_draft_below(draft, 16);
    uint32_t value = QC_NO_VALUE;
    if (choice < 4 && depth > 1) {
        value = logic(draft, type, depth - 1);
    } else if (choice < 6 && draft->style.productions[QC_MAKE_FLOAT]) {
        value = qc_draw_through_floats(draft, type, depth - 1);
    } else if (choice < 9 && depth > 0 && draft->style.productions[QC_MAKE_SUBGROUP]) {
        value = qc_draw_in_subgroup(draft, type, depth - 1);
    } else if (choice == 9 && draft->leaves == QC_LEAVES_ANY) {
        value = qc_draft_find(draft, QC_DO_COPY_OBJECT, type);
    } else if (choice == 10 && qc_draft_one_in(draft, 2)) {
        const uint32_t bits = qc_draft_below(draft, 16);
        value = qc_draft_source(draft, type,
                                (uint64_t[]){bits & 1, bits >> 1 & 1, bits >> 2 & 1, bits >> 3});
    }
    if (value == QC_NO_VALUE) {
        const uint32_t a =
            qc_draw_integer(draft, qc_integer_type(qc_draft_width(draft), count), depth - 1);
        value = binary(draft, qc_draft_opcode(draft, QC_DO_I_EQUAL, QC_DO_U_GREATER_THAN_EQUAL), a,
                       depth - 1);
    }
    return qc_draft_show(draft, value);
}
