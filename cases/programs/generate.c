/* A program's style, its header, and its statements. */
#include "cases/programs/generate.h"

#include "cases/programs/expressions.h"
#include "cases/programs/sharing.h"
#include "util/memory.h"

#include <stdlib.h>

/* Statements are added until a program has this many instructions. */
#define TARGET_INSTRUCTIONS 200
#define PAIR_OUTPUTS 12
#define PAIRS_AN_OUTPUT 8
#define MAX_NESTING 3
#define MAX_REPEATS 40

typedef enum statement_kind {
    STATEMENT_OUTPUT,
    STATEMENT_ASSIGNMENT,
    STATEMENT_BUFFER_UPDATE,
    STATEMENT_ATOMICS,
    STATEMENT_EXCHANGE,
    STATEMENT_JUMP,
    STATEMENT_IF,
    STATEMENT_LOOP,
    STATEMENT_SWITCH,
    STATEMENT_KIND_COUNT
} statement_kind;

/* Where a statement stands. */
typedef struct statement_place {
    const uint32_t *weights; /* by statement_kind */
    int nesting;
    /* The innermost loop, and the innermost loop or switch: whether there is one, and whether its
     * body began with the workgroup together. */
    bool in_loop, loop_converged, can_break, break_converged;
    uint32_t function; /* or QC_NO_VALUE in main */
} statement_place;

static void draw_statements(qc_draft *draft, statement_place where, uint32_t count);

/* Half of them are 0, and a few are large. */
static void draw_weights(qc_draft *draft, uint32_t *weights, uint32_t count) {
    static const uint32_t choices[] = {0, 0, 0, 0, 1, 2, 3, 6};
    for (uint32_t i = 0; i < count; i++) {
        weights[i] = choices[qc_draft_below(draft, QC_COUNT(choices))];
    }
}

static void draw_features(qc_draft *draft) {
    const qc_profile_matrix *matrix = &draft->profile->matrix;
    const uint32_t module_forms = QC_NEEDS(STORAGE_8) | QC_NEEDS(STORAGE_16) | QC_NEEDS(FLOAT16);
    qc_style *style = &draft->style;
    const uint64_t noise = qc_random_bits(&draft->random);
    style->features = draft->profile->features & ~(module_forms & (uint32_t)(noise & noise >> 32));
    if (matrix->m) {
        style->features |= qc_type_features(matrix->a) | qc_type_features(matrix->b) |
                           qc_type_features(matrix->c) | QC_NEEDS(MEMORY_MODEL);
    }
    draw_weights(draft, style->widths, 4);
    uint32_t total = 0;
    for (unsigned i = 0; i < 4; i++) {
        const bool has = qc_draft_has(draft, qc_type_features(qc_integer_type(8u << i, 1)));
        style->widths[i] += !qc_draft_one_in(draft, i == 2 ? 8 : 2);
        total += style->widths[i] *= has;
    }
    style->widths[2] += total == 0;
}

static void draw_style(qc_draft *draft) {
    qc_style *style = &draft->style;
    draw_features(draft);
    const uint32_t rarity = 1 + qc_draft_below(draft, 4);
    for (qc_opcode opcode = 0; opcode < QC_OPCODE_COUNT; opcode++) {
        style->opcodes[opcode] = qc_draft_one_in(draft, rarity);
    }
    draw_weights(draft, style->productions, QC_PRODUCTION_COUNT);
    style->productions[qc_draft_below(draft, QC_MAKE_SELECT + 1)]++;
    style->productions[QC_MAKE_RESIZE] += 2 * qc_draft_below(draft, 3);
    style->productions[QC_MAKE_UNARY] += qc_draft_in_corner(draft, 2);
    style->productions[QC_MAKE_FLOAT] += qc_draft_in_corner(draft, 2) ? 3 : 0;
    style->productions[QC_MAKE_DOT] *= qc_draft_has(draft, QC_NEEDS(DOT_PRODUCT));
    style->productions[QC_MAKE_SUBGROUP] += 4;
    style->productions[QC_MAKE_SUBGROUP] *= draft->profile->subgroup_size != 0;
    draw_weights(draft, style->counts, 4);
    style->counts[0] += qc_draft_one_in(draft, 5) ? 0 : 10;
    style->sources[QC_DO_CONSTANT] = 2 + 6 * qc_draft_below(draft, 3);
    style->sources[QC_DO_INPUT] = 24;
    for (qc_opcode source = QC_DO_SPECIALIZED; source <= QC_DO_LOCAL_SIZE; source++) {
        if (source != QC_DO_INPUT && qc_draft_one_in(draft, 3)) {
            style->sources[source] = source < QC_DO_INPUT ? 6 : 1;
        }
    }
    style->accesses[0] = 2;
    for (unsigned i = 1; i < 4; i++) {
        style->accesses[i] = qc_draft_one_in(draft, 8) ? 3 : 0;
    }
    style->accesses[3] += qc_draft_in_corner(draft, 3) ? 6 : 0;
    style->accesses[3] *= qc_draft_has(draft, QC_NEEDS(ADDRESSES));
    style->signs = qc_draft_below(draft, QC_SIGNS_MIXED + 1);
    style->depth = 2 + (int)qc_draft_below(draft, 3);
    style->cooperates = draft->profile->subgroup_size || qc_draft_one_in(draft, 4);
}

static void draw_header(qc_draft *draft) {
    static const uint32_t sizes[][3] = {{64, 1, 1}, {32, 1, 1}, {32, 1, 1}, {8, 8, 1},
                                        {4, 4, 2},  {16, 3, 1}, {21, 1, 1}, {3, 2, 6}};
    const qc_program_profile *profile = draft->profile;
    qc_program_header *header = &draft->program.header;
    const uint32_t *size = sizes[qc_draft_below(draft, QC_COUNT(sizes))];
    for (unsigned axis = 0; axis < 3; axis++) {
        header->local_size[axis] = profile->subgroup_size ? 1 : size[axis];
    }
    header->spirv_minor = profile->spirv_minor;
    header->workgroups = 2;
    header->subgroup_size = profile->subgroup_size;
    if (profile->subgroup_size) {
        /* No device limits a workgroup to fewer subgroups than these. */
        const uint32_t subgroups = profile->subgroup_size > 32 ? 1 : 1 + qc_draft_below(draft, 2);
        header->local_size[0] = profile->subgroup_size * subgroups;
        header->workgroups = profile->matrix.m || header->local_size[0] > 16 ? 2 : 4;
    }
    header->specialized_axes = qc_draft_one_in(draft, 3) ? qc_draft_below(draft, 8) : 0;
    header->local_size_by_id =
        qc_draft_has(draft, QC_NEEDS(LOCAL_SIZE_ID)) && qc_draft_one_in(draft, 5);
    header->vulkan_memory_model =
        profile->matrix.m ||
        (qc_draft_has(draft, QC_NEEDS(MEMORY_MODEL)) && qc_draft_one_in(draft, 5));
    header->matrix_m = profile->matrix.m;
    header->matrix_n = profile->matrix.n;
    header->matrix_k = profile->matrix.k;
}

static uint32_t draw_hint(qc_draft *draft) {
    static const uint32_t hints[] = {0, 0, 0, QC_MODIFIER(ALWAYS), QC_MODIFIER(NEVER)};
    return hints[qc_draft_below(draft, QC_COUNT(hints))];
}

static void draw_output(qc_draft *draft) {
    static const qc_leaves leaves[] = {QC_LEAVES_CONSTANT, QC_LEAVES_SPECIALIZED,
                                       QC_LEAVES_UNIFORM};
    const uint32_t choice = qc_draft_below(draft, 20);
    const int depth = draft->style.depth - (int)qc_draft_below(draft, 2);
    const qc_value_type type = qc_draft_type(draft);
    draft->leaves = choice < QC_COUNT(leaves) ? leaves[choice] : QC_LEAVES_ANY;
    draft->folds = draft->leaves == QC_LEAVES_SPECIALIZED;
    uint32_t value;
    if (draft->style.productions[QC_MAKE_FLOAT] && qc_draft_one_in(draft, 10)) {
        const bool half = qc_draft_has(draft, QC_NEEDS(FLOAT16)) && qc_draft_one_in(draft, 2);
        value = qc_draw_float(draft, half ? 16 : 32, type.count, depth - 1);
    } else if (draft->style.productions[QC_MAKE_SELECT] && qc_draft_one_in(draft, 6)) {
        value = qc_draw_bool(draft, type.count, depth);
    } else {
        value = qc_draw_integer(draft, type, depth);
    }
    draft->leaves = QC_LEAVES_ANY;
    draft->folds = false;
    qc_draft_output(draft, value);
}

static uint32_t draw_variable(qc_draft *draft) {
    qc_instruction variable = {
        .opcode = QC_DO_VARIABLE, .type = qc_draft_type(draft), .operand_count = 1};
    variable.operands[0] = qc_draw_integer(draft, variable.type, 0);
    variable.modifiers = qc_draft_one_in(draft, 4) ? QC_MODIFIER(PRIVATE) : 0;
    variable.number = qc_draft_one_in(draft, 4) ? 2 + qc_draft_below(draft, 7) : 0;
    return qc_draft_show(draft, qc_draft_add(draft, variable, NULL));
}

static void draw_assignment(qc_draft *draft) {
    uint32_t variable = qc_draft_find(draft, QC_DO_VARIABLE, (qc_value_type){0});
    variable = variable == QC_NO_VALUE ? draw_variable(draft) : variable;
    qc_instruction load = {
        .opcode = QC_DO_LOAD, .type = qc_draft_type_of(draft, variable), QC_OPERANDS(variable)};
    const bool component = load.type.count > 1 && qc_draft_one_in(draft, 4);
    load.type.count = component ? 1 : load.type.count;
    qc_draw_indices(draft, &load, component, 1);
    uint32_t value;
    if (qc_draft_one_in(draft, 4)) {
        value = qc_draw_integer(draft, load.type, draft->style.depth - 1);
    } else {
        value = qc_draft_show(draft, qc_draft_add(draft, load, NULL));
        for (uint32_t steps = 1 + qc_draft_below(draft, 2); steps > 0; steps--) {
            value = qc_draft_show(draft, qc_draw_update(draft, value, 1));
        }
    }
    qc_draft_add(draft,
                 (qc_instruction){.opcode = QC_DO_STORE,
                                  .operands = {variable, value, load.operands[1], load.operands[2]},
                                  .operand_count = load.operand_count + 1},
                 NULL);
}

/* Ends a scope: its variables are shown to the judge, and all that it made goes out of sight. */
static void close_scope(qc_draft *draft, uint32_t visible) {
    const uint32_t end = draft->visible_count;
    for (uint32_t i = visible; i < end; i++) {
        const qc_instruction variable = draft->program.instructions[draft->visible[i]];
        if (variable.opcode == QC_DO_VARIABLE) {
            qc_instruction load = {
                .opcode = QC_DO_LOAD, .type = variable.type, QC_OPERANDS(draft->visible[i])};
            qc_draw_indices(draft, &load, false, 0);
            qc_draft_output(draft, qc_draft_add(draft, load, NULL));
        }
    }
    draft->visible_count = visible;
}

static void draw_arm(qc_draft *draft, statement_place where) {
    const uint32_t visible = draft->visible_count;
    where.nesting++;
    draw_statements(draft, where, 1 + qc_draft_below(draft, 3));
    close_scope(draft, visible);
}

/* Sets the leaves for a block's selector. Returns whether the workgroup stays together in it. */
static bool choose_uniformity(qc_draft *draft, bool must_be_uniform) {
    const bool uniform = must_be_uniform || qc_draft_one_in(draft, 2);
    draft->leaves = uniform ? QC_LEAVES_UNIFORM : QC_LEAVES_ANY;
    return uniform && draft->converged;
}

static void open_block(qc_draft *draft, qc_opcode opcode, uint32_t selector, bool converged) {
    qc_instruction opener = {
        .opcode = opcode, .modifiers = draw_hint(draft), QC_OPERANDS(selector)};
    if (opcode == QC_DO_LOOP) {
        opener.type = qc_draft_type_of(draft, selector);
        opener.modifiers |= qc_draft_one_in(draft, 4) ? QC_MODIFIER(TEST_LAST) : 0;
    }
    qc_draft_add(draft, opener, NULL);
    draft->leaves = QC_LEAVES_ANY;
    draft->converged = converged;
}

static void draw_return(qc_draft *draft, statement_place where) {
    qc_instruction jump = {.opcode = QC_DO_RETURN};
    if (where.function != QC_NO_VALUE) {
        jump.operands[jump.operand_count++] =
            qc_draw_integer(draft, qc_draft_type_of(draft, where.function), draft->style.depth - 1);
    }
    qc_draft_add(draft, jump, NULL);
}

/* A jump may part the invocations only where they need not meet again before its target's end. */
static void draw_jump(qc_draft *draft, statement_place where) {
    qc_opcode opcode = where.can_break && !qc_draft_one_in(draft, 6) ? QC_DO_BREAK : QC_DO_RETURN;
    opcode = where.in_loop && qc_draft_one_in(draft, 3) ? QC_DO_CONTINUE : opcode;
    const bool target_converged =
        opcode == QC_DO_BREAK ? where.break_converged : where.loop_converged;
    const bool keeps_together =
        draft->style.cooperates && (opcode == QC_DO_RETURN || target_converged);
    if (keeps_together && !draft->converged) {
        return;
    }
    const bool converged = choose_uniformity(draft, keeps_together);
    uint32_t condition;
    if (opcode == QC_DO_RETURN && where.function == QC_NO_VALUE) {
        /* Only a few invocations, or one workgroup, so that the rest of the program still runs. */
        const uint32_t who =
            qc_draft_position(draft, keeps_together ? QC_DO_WORKGROUP : QC_DO_LOCAL_INDEX);
        condition = qc_draft_with(draft, QC_DO_I_EQUAL, who, qc_draft_below(draft, 3));
    } else {
        condition = qc_draw_bool(draft, 1, 1);
    }
    const uint32_t visible = draft->visible_count;
    open_block(draft, QC_DO_IF, condition, converged && keeps_together);
    if (qc_draft_one_in(draft, 2)) {
        draw_assignment(draft);
    }
    if (opcode == QC_DO_RETURN) {
        draw_return(draft, where);
    } else {
        qc_draft_mark(draft, opcode);
    }
    qc_draft_mark(draft, QC_DO_END);
    draft->visible_count = visible;
}

static void draw_block(qc_draft *draft, statement_place where, statement_kind kind) {
    const uint32_t repeats = draft->repeats;
    if (qc_draft_one_in(draft, 2)) {
        draw_variable(draft);
    }
    const bool converged = choose_uniformity(draft, false);
    if (kind == STATEMENT_IF) {
        open_block(draft, QC_DO_IF, qc_draw_bool(draft, 1, 2), converged);
        draw_arm(draft, where);
        if (qc_draft_one_in(draft, 2)) {
            qc_draft_mark(draft, QC_DO_ELSE);
            draw_arm(draft, where);
        }
    } else {
        const bool is_long =
            kind == STATEMENT_LOOP && where.function == QC_NO_VALUE && qc_draft_one_in(draft, 4);
        const uint32_t most = MAX_REPEATS / draft->repeats,
                       end = 1 + (is_long || most < 5 ? most : 5);
        draft->repeats *= kind == STATEMENT_LOOP ? end - 1 : 1;
        open_block(draft, kind == STATEMENT_LOOP ? QC_DO_LOOP : QC_DO_SWITCH,
                   qc_draw_index(draft, end, 1), converged);
        where.can_break = true;
        where.break_converged = converged;
    }
    const uint32_t visible = draft->visible_count;
    if (kind == STATEMENT_LOOP) {
        where.in_loop = true;
        where.loop_converged = converged;
        qc_draft_show(draft, draft->program.count - 1);
        draw_arm(draft, where);
    }
    for (uint32_t value = 0; kind == STATEMENT_SWITCH && value < 6;) {
        const uint32_t next = value + 1 + qc_draft_below(draft, 4);
        const bool is_default = next >= 6 && qc_draft_one_in(draft, 2);
        qc_draft_add(draft,
                     is_default ? (qc_instruction){.opcode = QC_DO_DEFAULT}
                                : (qc_instruction){.opcode = QC_DO_CASE, .number = value},
                     NULL);
        draw_arm(draft, where);
        if (next < 6 && qc_draft_one_in(draft, 3)) {
            qc_draft_mark(draft, QC_DO_FALLTHROUGH);
        }
        value = next;
    }
    draft->repeats = repeats;
    qc_draft_mark(draft, QC_DO_END);
    draft->visible_count = visible;
}

static void draw_statements(qc_draft *draft, statement_place where, uint32_t count) {
    const bool converged = draft->converged;
    for (; count > 0; count--) {
        const bool has_room =
            where.nesting < MAX_NESTING && draft->program.count < 2 * TARGET_INSTRUCTIONS;
        statement_kind kind = qc_draft_weighted(draft, where.weights,
                                                has_room ? STATEMENT_KIND_COUNT : STATEMENT_JUMP);
        if (where.nesting > 0 && kind == STATEMENT_OUTPUT && !qc_draft_one_in(draft, 4)) {
            kind = qc_draft_one_in(draft, 4) && where.can_break ? STATEMENT_JUMP
                                                                : STATEMENT_ASSIGNMENT;
        }
        if (kind == STATEMENT_OUTPUT) {
            draw_output(draft);
        } else if (kind == STATEMENT_BUFFER_UPDATE) {
            qc_draw_buffer_update(draft);
        } else if (kind == STATEMENT_ATOMICS && !where.in_loop) {
            qc_draw_atomics(draft);
        } else if (kind == STATEMENT_EXCHANGE && converged) {
            qc_draw_exchange(draft);
        } else if (kind == STATEMENT_JUMP) {
            draw_jump(draft, where);
        } else if (kind >= STATEMENT_IF) {
            draw_block(draft, where, kind);
        } else {
            draw_assignment(draft);
        }
        draft->converged = converged;
    }
}

static void draw_function(qc_draft *draft, statement_place where) {
    qc_instruction function = {.opcode = QC_DO_FUNCTION, .type = qc_draft_type(draft)};
    function.modifiers = draw_hint(draft);
    where.function = qc_draft_add(draft, function, NULL);
    const uint32_t visible = draft->first_visible = draft->visible_count;
    for (uint32_t count = 1 + qc_draft_below(draft, 3); count > 0; count--) {
        const qc_value_type type = count == 1 ? function.type : qc_draft_type(draft);
        qc_draft_show(
            draft,
            qc_draft_add(draft, (qc_instruction){.opcode = QC_DO_PARAMETER, .type = type}, NULL));
    }
    const uint32_t last = draft->program.count - 1;
    where.nesting = MAX_NESTING - 1;
    draft->converged = false;
    draw_statements(draft, where, qc_draft_below(draft, 3));
    const uint32_t result = qc_draw_update(draft, last, draft->style.depth - 1);
    qc_draft_add(draft, (qc_instruction){.opcode = QC_DO_RETURN, QC_OPERANDS(result)}, NULL);
    qc_draft_mark(draft, QC_DO_END);
    draft->first_visible = 0;
    draft->visible_count = visible;
    qc_draft_show(draft, where.function);
}

/* Each of these steps can be undone, so one wrong value always changes the checksum. */
static void add_to_checksum(qc_draft *draft, uint32_t checksum, uint32_t value) {
    static const qc_opcode steps[] = {QC_DO_I_ADD, QC_DO_I_SUB, QC_DO_BITWISE_XOR};
    const qc_value_type type = qc_draft_type_of(draft, checksum);
    const uint32_t wide =
        qc_draft_resize(draft, QC_DO_S_CONVERT + qc_draft_below(draft, 2), value, type.bits);
    const uint32_t old = qc_draft_unary(draft, QC_DO_LOAD, type, checksum);
    const uint32_t mixed =
        qc_draft_binary(draft, steps[qc_draft_below(draft, QC_COUNT(steps))], old, wide);
    qc_draft_add(draft, (qc_instruction){.opcode = QC_DO_STORE, QC_OPERANDS(checksum, mixed)},
                 NULL);
}

/* Most faults sit where two operations meet, and most of a compiler's time goes to loads and
 * stores. So these expressions are short, and share their inputs and outputs. */
static void draw_pairs(qc_draft *draft) {
    qc_style *style = &draft->style;
    style->features &= ~(QC_NEEDS(STORAGE_8) | QC_NEEDS(STORAGE_16));
    style->counts[0] = 1;
    style->counts[1] = style->counts[2] = style->counts[3] = 0;
    style->productions[QC_MAKE_VECTOR] = style->productions[QC_MAKE_IDIOM] = 0;
    /* Half have no expression of constants, for a search that avoids a fault in folding. */
    const bool folds = qc_draft_one_in(draft, 2);
    for (uint32_t outputs = 0; outputs < PAIR_OUTPUTS; outputs++) {
        const qc_value_type type = qc_draft_type(draft);
        const qc_value_type wide = qc_integer_type(type.bits == 64 ? 64 : 32, 1);
        const uint32_t checksum =
            qc_draft_unary(draft, QC_DO_VARIABLE, wide, qc_draft_constant(draft, wide, 0));
        for (uint32_t i = 0; i < PAIRS_AN_OUTPUT; i++) {
            draft->leaves = folds && qc_draft_one_in(draft, 4) ? QC_LEAVES_CONSTANT : QC_LEAVES_ANY;
            add_to_checksum(draft, checksum, qc_draw_integer(draft, type, 2));
        }
        qc_draft_output(draft, qc_draft_unary(draft, QC_DO_LOAD, wide, checksum));
    }
}

static void draw_main(qc_draft *draft) {
    uint32_t weights[STATEMENT_KIND_COUNT] = {0};
    if (qc_draft_one_in(draft, 2)) {
        draw_weights(draft, weights, STATEMENT_KIND_COUNT);
    }
    weights[STATEMENT_OUTPUT] += 12;
    weights[STATEMENT_ATOMICS] += qc_draft_in_corner(draft, 3) ? 4 : 0;
    const statement_place where = {.weights = weights, .function = QC_NO_VALUE};
    if (draft->style.productions[QC_MAKE_CALL] > 2) {
        draw_function(draft, where);
    }
    draft->converged = draft->style.cooperates;
    for (uint32_t count = draft->profile->matrix.m ? 2 : 0; count > 0; count--) {
        qc_draw_matrices(draft);
    }
    while (draft->program.count <
           (draft->profile->matrix.m ? TARGET_INSTRUCTIONS / 3 : TARGET_INSTRUCTIONS)) {
        draw_statements(draft, where, 1);
    }
    close_scope(draft, 0);
}

qc_program qc_program_generate(uint64_t seed, const qc_program_profile *profile) {
    qc_draft *draft = qc_allocate(1, sizeof *draft);
    draft->program = qc_program_new();
    draft->random.state = qc_hash_number(qc_hash_text(0, "program"), seed);
    draft->profile = profile;
    draft->leaves = QC_LEAVES_ANY;
    draft->repeats = 1;
    draft->next_constant_id = 3;
    draft->push_bytes = 16;
    draw_style(draft);
    draw_header(draft);
    if (profile->pairs) {
        draw_pairs(draft);
    } else {
        draw_main(draft);
    }
    const qc_program program = draft->program;
    free(draft);
    return program;
}
