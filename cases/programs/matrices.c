/* A statement on cooperative matrices. Each subgroup has tiles of its own. */
#include "cases/programs/expressions.h"
#include "cases/programs/sharing.h"

#include "util/memory.h"

/* Where the subgroups' tiles lie in an array. */
typedef struct tiling {
    qc_value_type element;
    uint32_t modifiers, stride, size; /* in elements */
} tiling;

static qc_value_type matrix_of(qc_value_type scalar, qc_matrix_use use) {
    scalar.matrix = (uint8_t)use;
    return scalar;
}

static tiling draw_tiling(qc_draft *draft, qc_value_type type) {
    tiling made = {.element = qc_with_count(type, 1),
                   .modifiers = qc_draft_one_in(draft, 2) ? QC_MODIFIER(COLUMN_MAJOR) : 0};
    if (!qc_draft_has(draft, qc_storage_features(type)) || qc_draft_one_in(draft, 3)) {
        made.element = qc_integer_type(32, 1u << qc_draft_below(draft, 3));
    }
    const uint32_t rows = qc_matrix_rows(&draft->program, type);
    const uint32_t columns = qc_matrix_columns(&draft->program, type);
    const uint32_t element = qc_type_stride(made.element);
    uint32_t bytes = (made.modifiers ? rows : columns) * type.bits / 8;
    bytes = (bytes + element - 1) / element * element + (qc_draft_one_in(draft, 3) ? 16 : 0);
    made.stride = bytes / element;
    made.size = made.stride * (made.modifiers ? columns : rows);
    return made;
}

/* `value` is QC_NO_VALUE for a load. `tile` numbers the subgroups. */
static uint32_t transfer(qc_draft *draft, uint32_t memory, tiling tiles, uint32_t tile,
                         qc_value_type type, uint32_t value) {
    qc_instruction made = {.opcode = QC_DO_MATRIX_LOAD,
                           .type = type,
                           .modifiers = tiles.modifiers,
                           QC_OPERANDS(memory)};
    if (value != QC_NO_VALUE) {
        made.opcode = QC_DO_MATRIX_STORE;
        made.type = (qc_value_type){0};
        made.operands[made.operand_count++] = value;
    }
    made.operands[made.operand_count++] = qc_draft_with(draft, QC_DO_I_MUL, tile, tiles.size);
    made.operands[made.operand_count++] =
        qc_draft_source(draft, qc_integer_type(32, 1), (uint64_t[]){tiles.stride});
    return qc_draft_add(draft, made, NULL);
}

static uint32_t tile_of(qc_draft *draft, qc_opcode position) {
    return qc_draft_with(draft, QC_DO_U_DIV, qc_draft_position(draft, position),
                         draft->program.header.subgroup_size);
}

static uint32_t subgroup_count(const qc_draft *draft) {
    return qc_program_invocations(&draft->program) / draft->program.header.subgroup_size;
}

static uint32_t splat(qc_draft *draft, qc_value_type type, uint32_t scalar) {
    return qc_draft_unary(draft, QC_DO_COMPOSITE_CONSTRUCT, type, scalar);
}

static uint32_t constant(qc_draft *draft, qc_value_type type, uint64_t number) {
    return splat(draft, type, qc_draft_constant(draft, qc_with_count(type, 1), number));
}

static uint32_t through_shared_memory(qc_draft *draft, uint32_t value) {
    const qc_value_type type = qc_draft_type_of(draft, value);
    const tiling tiles = draw_tiling(draft, type);
    const uint32_t memory =
        qc_draw_shared(draft, tiles.element, tiles.size * subgroup_count(draft), false);
    if (memory == QC_NO_VALUE) {
        return value;
    }
    const uint32_t tile = tile_of(draft, QC_DO_LOCAL_INDEX);
    transfer(draft, memory, tiles, tile, type, value);
    qc_draft_mark(draft, QC_DO_BARRIER);
    return transfer(draft, memory, tiles, tile, type, QC_NO_VALUE);
}

/* With `tiny`, every element is 0 or 1. */
static uint32_t draw_matrix(qc_draft *draft, qc_value_type type, bool tiny) {
    const tiling tiles = draw_tiling(draft, type);
    if (tiny || tiles.size > QC_PROGRAM_MAX_LENGTH / subgroup_count(draft) ||
        qc_draft_one_in(draft, 8)) {
        return splat(draft, type,
                     qc_draft_bounded_leaf(draft, qc_with_count(type, 1), 0,
                                           tiny ? 1 : qc_low_bits(type.bits)));
    }
    const uint32_t memory = qc_draw_buffer(draft, tiles.element, tiles.size * subgroup_count(draft),
                                           qc_draft_access(draft), UINT64_MAX);
    const uint32_t value =
        transfer(draft, memory, tiles, tile_of(draft, QC_DO_INVOCATION), type, QC_NO_VALUE);
    return qc_draft_one_in(draft, 6) ? through_shared_memory(draft, value) : value;
}

static uint32_t integer_step(qc_draft *draft, uint32_t value) {
    static const qc_opcode opcodes[] = {QC_DO_S_NEGATE,
                                        QC_DO_S_ABS,
                                        QC_DO_I_ADD,
                                        QC_DO_I_SUB,
                                        QC_DO_I_MUL,
                                        QC_DO_S_DIV,
                                        QC_DO_U_DIV,
                                        QC_DO_S_MAX,
                                        QC_DO_U_MIN,
                                        QC_DO_BITWISE_AND,
                                        QC_DO_SHIFT_RIGHT_ARITHMETIC,
                                        QC_DO_BITCAST,
                                        QC_DO_MATRIX_TIMES_SCALAR};
    const qc_opcode opcode = opcodes[qc_draft_below(draft, QC_COUNT(opcodes))];
    const qc_value_type type = qc_draft_type_of(draft, value), scalar = qc_with_count(type, 1);
    switch (opcode) {
    case QC_DO_S_NEGATE:
    case QC_DO_S_ABS:
    case QC_DO_BITCAST:
        return qc_draft_unary(draft, opcode, type, value);
    case QC_DO_S_DIV:
    case QC_DO_U_DIV:
    case QC_DO_SHIFT_RIGHT_ARITHMETIC:
        return qc_draft_binary(
            draft, opcode, value,
            splat(draft, type, qc_draft_bounded_leaf(draft, scalar, 1, type.bits - 1u)));
    case QC_DO_MATRIX_TIMES_SCALAR:
        return qc_draft_binary(draft, opcode, value, qc_draw_integer(draft, scalar, 1));
    default:
        return qc_draft_binary(draft, opcode, value, draw_matrix(draft, type, false));
    }
}

static uint32_t draw_factor(qc_draft *draft, qc_value_type type, bool tiny) {
    const uint32_t value = draw_matrix(draft, type, tiny);
    return !tiny && qc_draft_one_in(draft, 5) ? integer_step(draft, value) : value;
}

static uint32_t multiply(qc_draft *draft, uint32_t accumulator) {
    const qc_profile_matrix *matrix = &draft->profile->matrix;
    /* Only the last add may saturate, and 64 products take 6 more bits, and a sign. */
    const bool tiny = matrix->saturating && matrix->a.bits + matrix->b.bits + 7 > matrix->c.bits;
    const uint32_t a = draw_factor(draft, matrix_of(matrix->a, QC_MATRIX_A), tiny);
    const uint32_t b = draw_factor(draft, matrix_of(matrix->b, QC_MATRIX_B), tiny);
    const uint32_t modifiers = (matrix->a.kind == QC_SCALAR_SIGNED ? QC_MODIFIER(SIGNED_A) : 0) |
                               (matrix->b.kind == QC_SCALAR_SIGNED ? QC_MODIFIER(SIGNED_B) : 0) |
                               (matrix->c.kind == QC_SCALAR_SIGNED ? QC_MODIFIER(SIGNED_C) : 0) |
                               (matrix->saturating ? QC_MODIFIER(SATURATING) : 0);
    return qc_draft_add(draft,
                        (qc_instruction){.opcode = QC_DO_MATRIX_MUL_ADD,
                                         .type = qc_draft_type_of(draft, accumulator),
                                         .modifiers = modifiers,
                                         QC_OPERANDS(a, b, accumulator)},
                        NULL);
}

static uint32_t multiply_in_loop(qc_draft *draft, uint32_t accumulator) {
    const qc_value_type type = qc_draft_type_of(draft, accumulator), word = qc_integer_type(32, 1);
    const uint32_t variable = qc_draft_unary(draft, QC_DO_VARIABLE, type, accumulator);
    const uint32_t visible = draft->visible_count, shared_bytes = draft->shared_bytes;
    /* A tile in shared memory would need a second barrier before the next iteration. */
    draft->shared_bytes = UINT32_MAX / 2;
    qc_draft_unary(draft, QC_DO_LOOP, word, qc_draft_bounded_leaf(draft, word, 0, 3));
    const uint32_t sum = multiply(draft, qc_draft_unary(draft, QC_DO_LOAD, type, variable));
    qc_draft_add(draft, (qc_instruction){.opcode = QC_DO_STORE, QC_OPERANDS(variable, sum)}, NULL);
    qc_draft_mark(draft, QC_DO_END);
    draft->visible_count = visible;
    draft->shared_bytes = shared_bytes;
    return qc_draft_unary(draft, QC_DO_LOAD, type, variable);
}

static uint32_t real(qc_draft *draft, qc_value_type type, double value) {
    uint64_t number;
    (void)qc_real_number(value, type.bits, &number);
    return qc_draft_constant(draft, qc_with_count(type, 1), number);
}

/* The value is below 2^22 in magnitude, so each step is exact. */
static uint32_t through_floats(qc_draft *draft, uint32_t value, bool may_be_negative) {
    const qc_value_type integers = qc_draft_type_of(draft, value);
    qc_value_type type = matrix_of(qc_vector_type(QC_SCALAR_FLOAT, 32, 1), QC_MATRIX_C);
    const bool as_signed = may_be_negative || qc_draft_one_in(draft, 2);
    value =
        qc_draft_unary(draft, as_signed ? QC_DO_CONVERT_S_TO_F : QC_DO_CONVERT_U_TO_F, type, value);
    if (draft->profile->matrix.float16 && qc_draft_has(draft, QC_NEEDS(FLOAT16)) &&
        qc_draft_one_in(draft, 3)) {
        const uint32_t low = splat(draft, type, real(draft, type, -500));
        value = qc_draft_ternary(draft, QC_DO_F_CLAMP, value, low,
                                 splat(draft, type, real(draft, type, 500)));
        type.bits = 16;
        value = qc_draft_unary(draft, QC_DO_F_CONVERT, type, value);
    }
    value = qc_draft_binary(draft, QC_DO_F_ADD, value, splat(draft, type, real(draft, type, 0.5)));
    if (qc_draft_one_in(draft, 2)) {
        value = qc_draft_binary(draft, QC_DO_MATRIX_TIMES_SCALAR, value, real(draft, type, 0.25));
    }
    if (qc_draft_one_in(draft, 2)) {
        return value;
    }
    return qc_draft_unary(draft,
                          may_be_negative || qc_draft_one_in(draft, 2) ? QC_DO_CONVERT_F_TO_S
                                                                       : QC_DO_CONVERT_F_TO_U,
                          integers, value);
}

void qc_draw_matrices(qc_draft *draft) {
    const qc_profile_matrix *matrix = &draft->profile->matrix;
    const qc_value_type type = matrix_of(matrix->c, QC_MATRIX_C);
    const bool folds = draft->folds;
    draft->leaves = QC_LEAVES_UNIFORM;
    draft->folds = false;
    uint32_t value;
    if (matrix->float32 && matrix->a.bits + matrix->b.bits == 16 && type.bits == 32 &&
        qc_draft_one_in(draft, 3)) {
        value = multiply(draft, constant(draft, type, 0));
        value = through_floats(
            draft, value, matrix->a.kind == QC_SCALAR_SIGNED || matrix->b.kind == QC_SCALAR_SIGNED);
    } else {
        value = draw_matrix(draft, type, false);
        const uint32_t way = qc_draft_below(draft, 5);
        if (way > 0) {
            value = way == 1 ? multiply_in_loop(draft, value) : multiply(draft, value);
        }
        for (uint32_t steps = qc_draft_below(draft, 3); steps > 0; steps--) {
            value = integer_step(draft, value);
        }
    }
    const tiling tiles = draw_tiling(draft, qc_draft_type_of(draft, value));
    if (tiles.size <= QC_PROGRAM_MAX_LENGTH / subgroup_count(draft)) {
        const uint32_t memory = qc_draw_buffer(
            draft, tiles.element, tiles.size * subgroup_count(draft), qc_draft_access(draft), 0);
        transfer(draft, memory, tiles, tile_of(draft, QC_DO_INVOCATION), type, value);
    }
    draft->leaves = QC_LEAVES_ANY;
    draft->folds = folds;
}
