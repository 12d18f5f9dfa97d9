/* Each step proposes an edited copy. The checker and the evaluator refuse most bad ones for free,
 * and only the rest cost a run. Steps that cut the most come first; the last ones only make the
 * program plainer, so that variants of one fault end in the same form. */
#include "cases/programs/reduce.h"

#include "cases/programs/edit.h"
#include "programs/check.h"
#include "programs/features.h"
#include "programs/text.h"
#include "ref/programs/evaluate.h"
#include "util/dictionary.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

/* Steps that try several things for each instruction wait until the program is this small. */
#define SMALL 40

typedef struct reducer {
    qc_program best;
    qc_evaluation evaluation; /* of the best, with its values */
    uint32_t wrong_word;
    qc_dictionary tried;
    qc_reduction_test *test;
    void *user;
    uint32_t successes;
    bool stopped;
} reducer;

/* A copy of the best program, and which of its instructions are to go. */
typedef struct candidate {
    qc_program program;
    bool marks[QC_PROGRAM_MAX_INSTRUCTIONS + 8];
} candidate;

static candidate *propose(const reducer *self) {
    candidate *made = qc_allocate(1, sizeof *made);
    made->program = qc_program_copy(&self->best);
    return made;
}

static bool is_new(reducer *self, const qc_program *program) {
    char *text = qc_program_text(program), hash[24];
    (void)snprintf(hash, sizeof hash, "%llx", (unsigned long long)qc_text_hash(text));
    free(text);
    const uint32_t before = self->tried.count;
    return qc_dictionary_add(&self->tried, hash) > before;
}

/* Frees the candidate. True if it still fails, and is now the best. */
static bool attempt(reducer *self, candidate *made) {
    qc_program *program = &made->program;
    qc_evaluation evaluation = {0};
    qc_error ignored;
    uint32_t culprit, wrong_word = QC_NO_VALUE;
    qc_reduction_answer answer = QC_CANDIDATE_PASSES;
    qc_edit_remove(program, made->marks);
    if (!self->stopped && qc_program_has_results(program) &&
        qc_program_check(program, &culprit, &ignored) && is_new(self, program) &&
        qc_program_evaluate(program, true, &evaluation, &ignored)) {
        answer = self->test(self->user, program, &wrong_word);
    }
    self->stopped |= answer == QC_REDUCTION_STOPS;
    const bool fails = answer == QC_CANDIDATE_FAILS;
    qc_program_free(fails ? &self->best : program);
    qc_evaluation_free(fails ? &self->evaluation : &evaluation);
    if (fails) {
        self->best = *program;
        self->evaluation = evaluation;
        self->wrong_word = wrong_word;
        self->successes++;
    }
    free(made);
    return fails;
}

static bool attempt_without(reducer *self, uint32_t index) {
    candidate *made = propose(self);
    memset(made->marks + index, true, qc_edit_extent(&self->best, index) - index);
    return attempt(self, made);
}

/* The result that is known to be wrong, or QC_NO_VALUE. */
static uint32_t wrong_result(const reducer *self, uint32_t *element) {
    const qc_program_layout *layout = &self->evaluation.layout;
    return self->wrong_word < layout->output_bytes / 4
               ? qc_program_result_at(&self->best, layout, 4 * self->wrong_word, element)
               : QC_NO_VALUE;
}

/* Marks the outputs, and with `buffers` the buffers that nothing loads from, but for `kept`. */
static void mark_results(candidate *made, uint32_t kept, bool buffers) {
    const qc_instruction *all = made->program.instructions;
    for (uint32_t i = 0; i < made->program.count; i++) {
        made->marks[i] = i != kept && (all[i].opcode == QC_DO_OUTPUT ||
                                       (buffers && (all[i].modifiers & QC_MODIFIER(BUFFER))));
    }
    for (uint32_t i = made->program.count; i-- > 0;) {
        if (all[i].opcode == QC_DO_MATRIX_LOAD) {
            made->marks[all[i].operands[0]] = false;
        }
    }
}

static void keep_wrong_result(reducer *self) {
    uint32_t element;
    const uint32_t wrong = wrong_result(self, &element);
    for (int buffers = 1; wrong != QC_NO_VALUE && buffers >= 0; buffers--) {
        candidate *made = propose(self);
        mark_results(made, wrong, buffers);
        if (attempt(self, made)) {
            return;
        }
    }
}

static bool is_statement(const qc_instruction *instruction) {
    const qc_opcode opcode = instruction->opcode;
    return qc_opcode_within(opcode, QC_DO_STORE, QC_DO_ATOMIC_COMPARE_EXCHANGE) ||
           opcode == QC_DO_OUTPUT || opcode == QC_DO_MATRIX_STORE || opcode == QC_DO_CALL ||
           qc_opcode_within(opcode, QC_DO_IF, QC_DO_FALLTHROUGH);
}

/* Runs of statements, from half of them down to one. This keeps what a fault needs beside it. */
static void remove_statements(reducer *self) {
    uint32_t total = 0, element;
    for (uint32_t i = 0; i < self->best.count; i++) {
        total += is_statement(&self->best.instructions[i]);
    }
    for (uint32_t run = total; run > 1;) {
        run = (run + 1) / 2;
        for (uint32_t from = 0, taken = 1; taken > 0;) {
            const uint32_t wrong = run > 1 ? wrong_result(self, &element) : QC_NO_VALUE;
            candidate *made = propose(self);
            taken = 0;
            for (uint32_t i = 0, seen = 0; i < self->best.count && taken < run; i++) {
                if (is_statement(&self->best.instructions[i]) && seen++ >= from) {
                    const uint32_t end = qc_edit_extent(&self->best, i);
                    memset(made->marks + i, true, wrong >= i && wrong < end ? 0 : end - i);
                    taken++;
                }
            }
            from += attempt(self, made) ? 0 : taken;
        }
    }
}

/* Otherwise the device may lack the feature, and the value has to come in a wider type. */
static bool is_storable(const qc_program *program, qc_value_type type) {
    return type.bits >= 8 && !(qc_storage_features(type) & ~qc_program_features(program));
}

/* The value comes from an input that holds what it was. */
static void make_input(const reducer *self, candidate *made, uint32_t index, bool widened) {
    const qc_value_type type = self->best.instructions[index].type;
    const uint64_t *values = self->evaluation.values[index];
    qc_instruction input = {.opcode = QC_DO_INPUT,
                            .type = type,
                            .literal_count = qc_program_invocations(&self->best) * type.count};
    if (!widened) {
        qc_edit_replace(&made->program, index, input, values);
        return;
    }
    input.type = qc_vector_type(QC_SCALAR_UNSIGNED, 32, type.count);
    qc_instruction narrow = {
        .opcode = QC_DO_U_CONVERT, .type = type, .operand_count = 1, .operands = {index}};
    qc_edit_insert(&made->program, index, input, values);
    if (type.kind == QC_SCALAR_BOOL) {
        qc_edit_insert(&made->program, index + 1,
                       (qc_instruction){.opcode = QC_DO_CONSTANT,
                                        .type = input.type,
                                        .literal_count = type.count},
                       (uint64_t[4]){0});
        narrow.opcode = QC_DO_I_NOT_EQUAL;
        narrow.operands[narrow.operand_count++] = ++index;
    }
    qc_edit_replace(&made->program, index + 1, narrow, NULL);
}

static bool attempt_invocations(reducer *self, uint32_t first, uint32_t local_count) {
    candidate *made = propose(self);
    /* Where its number chooses memory, the one invocation that is left takes the first part. */
    bool indexes = false;
    for (uint32_t i = 0; i < self->best.count; i++) {
        indexes |= qc_is_common_memory(&self->best.instructions[i]);
    }
    for (uint32_t i = 0; local_count == 1 && i < self->best.count; i++) {
        const qc_instruction *instruction = &self->best.instructions[i];

        if (!indexes && qc_opcode_within(instruction->opcode, QC_DO_INVOCATION, QC_DO_LOCAL_SIZE) &&
            self->evaluation.values[i]) {
            make_input(self, made, i, false);
        }
    }
    qc_edit_keep_invocations(&made->program, first, local_count);
    if (local_count < made->program.header.subgroup_size) {
        made->program.header.subgroup_size = 0;
    }
    return attempt(self, made);
}

static void remove_invocations(reducer *self) {
    uint32_t element = 0;
    const uint32_t wrong = wrong_result(self, &element);
    const bool known =
        wrong != QC_NO_VALUE && self->best.instructions[wrong].opcode == QC_DO_OUTPUT;
    for (uint32_t count = 1; known && count < qc_program_invocations(&self->best); count *= 2) {
        if (count <= QC_PROGRAM_MAX_LOCAL_SIZE &&
            attempt_invocations(self, element / count * count, count)) {
            return;
        }
    }
    for (bool smaller = true; smaller && qc_program_invocations(&self->best) > 1;) {
        const uint32_t total = qc_program_invocations(&self->best);
        const uint32_t count = self->best.header.workgroups > 1
                                   ? qc_program_local_count(&self->best)
                                   : (total + 1) / 2;
        smaller =
            attempt_invocations(self, 0, count) || attempt_invocations(self, total - count, count);
    }
}

/* Makes a value the only result, as it is (QC_DO_COPY_OBJECT) or widened to a word. */
static bool attempt_showing(reducer *self, uint32_t index, qc_opcode conversion) {
    const qc_value_type type = self->best.instructions[index].type;
    const qc_value_type words = qc_vector_type(QC_SCALAR_UNSIGNED, 32, type.count);
    candidate *made = propose(self);
    uint32_t at = index + 1;
    while (self->best.instructions[index].opcode == QC_DO_PARAMETER &&
           self->best.instructions[at].opcode == QC_DO_PARAMETER) {
        at++;
    }
    qc_instruction wide = {
        .opcode = conversion, .type = words, .operand_count = 1, .operands = {index}};
    for (uint64_t number = 0; type.kind == QC_SCALAR_BOOL && number < 2; number++) {
        qc_edit_insert(
            &made->program, at,
            (qc_instruction){.opcode = QC_DO_CONSTANT, .type = words, .literal_count = type.count},
            (uint64_t[]){!number, !number, !number, !number});
        wide.opcode = QC_DO_SELECT;
        wide.operands[wide.operand_count++] = at++;
    }
    if (wide.opcode != QC_DO_COPY_OBJECT) {
        qc_edit_insert(&made->program, at, wide, NULL);
        index = at++;
    }
    qc_edit_insert(
        &made->program, at,
        (qc_instruction){.opcode = QC_DO_OUTPUT, .operand_count = 1, .operands = {index}}, NULL);
    mark_results(made, at, true);
    return attempt(self, made);
}

/* Looks for the first value that is already wrong. */
static void show_earlier_value(reducer *self) {
    for (uint32_t i = 0; i < self->best.count; i++) {
        const qc_instruction *instruction = &self->best.instructions[i];
        if (!self->evaluation.values[i] || instruction->opcode == QC_DO_CONSTANT ||
            (instruction->opcode == QC_DO_INPUT && self->best.count > 8)) {
            continue;
        }
        const bool narrow = qc_is_integer(instruction->type) && instruction->type.bits < 32;
        if (attempt_showing(self, i, QC_DO_COPY_OBJECT) ||
            (narrow && (attempt_showing(self, i, QC_DO_S_CONVERT) ||
                        attempt_showing(self, i, QC_DO_U_CONVERT)))) {
            return;
        }
    }
}

/* A result that stays only for a neighbour's sake shows that neighbour directly. */
static bool shorten_result(reducer *self, uint32_t index) {
    const qc_instruction statement = self->best.instructions[index];
    const bool stores = statement.opcode == QC_DO_STORE;
    if (!stores && statement.opcode != QC_DO_OUTPUT) {
        return false;
    }
    const qc_instruction user = stores ? statement : self->best.instructions[statement.operands[0]];
    for (uint32_t i = 0; i < user.operand_count; i++) {
        const qc_instruction *operand = &self->best.instructions[user.operands[i]];
        if (!qc_is_value(operand) || !operand->operand_count) {
            continue;
        }
        candidate *made = propose(self);
        qc_edit_replace(&made->program, index,
                        (qc_instruction){.opcode = QC_DO_OUTPUT,
                                         .operand_count = 1,
                                         .operands = {user.operands[i]}},
                        NULL);
        if (attempt(self, made)) {
            return true;
        }
    }
    return false;
}

static bool is_widened_input(const qc_program *program, const qc_instruction *instruction) {
    return (instruction->opcode == QC_DO_U_CONVERT || instruction->opcode == QC_DO_I_NOT_EQUAL) &&
           program->instructions[instruction->operands[0]].opcode == QC_DO_INPUT &&
           qc_operand_type(program, instruction, 0).bits == 32;
}

/* An input is the plainest source, since a compiler knows nothing of it. */
static bool simplify_value(reducer *self, uint32_t index) {
    const qc_instruction instruction = self->best.instructions[index];
    const qc_value_type type = instruction.type;
    if (!qc_is_value(&instruction) || instruction.opcode == QC_DO_INPUT ||
        instruction.opcode == QC_DO_LOOP || instruction.opcode == QC_DO_PARAMETER) {
        return false;
    }
    const uint64_t *values = self->evaluation.values[index];
    for (int widened = type.bits == 1; values && widened < 2; widened++) {
        if (widened &&
            (is_storable(&self->best, type) || type.kind == QC_SCALAR_FLOAT ||
             is_widened_input(&self->best, &instruction) || instruction.opcode == QC_DO_CONSTANT)) {
            break;
        }
        candidate *made = propose(self);
        make_input(self, made, index, widened);
        if (attempt(self, made)) {
            return true;
        }
    }
    if (values && instruction.opcode != QC_DO_CONSTANT) {
        candidate *made = propose(self);
        qc_edit_replace(
            &made->program, index,
            (qc_instruction){.opcode = QC_DO_CONSTANT, .type = type, .literal_count = type.count},
            values);
        if (attempt(self, made)) {
            return true;
        }
    }
    for (uint32_t i = 0; i < instruction.operand_count; i++) {
        const qc_instruction *operand = &self->best.instructions[instruction.operands[i]];
        if (qc_is_value(operand) && qc_types_match(operand->type, type)) {
            candidate *made = propose(self);
            qc_edit_redirect(&made->program, index, instruction.operands[i]);
            if (attempt(self, made)) {
                return true;
            }
        }
    }
    return false;
}

/* From the last to the first, so that one step cuts off a whole subtree. */
static void for_each_instruction(reducer *self, bool (*step)(reducer *, uint32_t)) {
    for (uint32_t after = 0; after < self->best.count; after++) {
        step(self, self->best.count - 1 - after);
    }
}

/* A loop's counter becomes 0, and a parameter a source with the values that it had. */
static void replace_block_value(const reducer *self, candidate *made, uint32_t index,
                                qc_opcode source) {
    static const uint64_t zeros[4];
    const qc_instruction *instruction = &self->best.instructions[index];
    const uint64_t *values =
        instruction->opcode == QC_DO_LOOP ? NULL : self->evaluation.values[index];
    const uint32_t count =
        values && source == QC_DO_INPUT ? qc_program_invocations(&self->best) : 1;
    qc_edit_replace(&made->program, index,
                    (qc_instruction){.opcode = values ? source : QC_DO_CONSTANT,
                                     .type = instruction->type,
                                     .literal_count = instruction->type.count * count},
                    values ? values : zeros);
    made->marks[index] = false;
}

/* Keeps the code from `from` to `end` of a block, without the block. */
static bool attempt_unwrapping(reducer *self, uint32_t opener, uint32_t from, uint32_t end,
                               qc_opcode source) {
    const qc_instruction *all = self->best.instructions, *last = &all[end - 1];
    candidate *made = propose(self);
    memset(made->marks + opener, true, qc_edit_extent(&self->best, opener) - opener);
    memset(made->marks + from, false, end - from);
    made->marks[end - 1] |= qc_opcode_within(last->opcode, QC_DO_FALLTHROUGH, QC_DO_CONTINUE) ||
                            last->opcode == QC_DO_RETURN;
    for (uint32_t i = opener; i == opener || all[i].opcode == QC_DO_PARAMETER; i++) {
        if (qc_is_value(&all[i])) {
            replace_block_value(self, made, i, source);
        }
    }
    for (uint32_t i = end; i < self->best.count; i++) {
        if (all[i].opcode == QC_DO_CALL && all[i].operands[0] == opener && all[i].type.kind) {
            qc_edit_redirect(&made->program, i, last->operands[0]);
        }
    }
    return attempt(self, made);
}

static bool unwrap(reducer *self, uint32_t index) {
    if (!qc_opens_block(self->best.instructions[index].opcode)) {
        return false;
    }
    const uint32_t end = qc_program_block_end(&self->best, index);
    for (uint32_t from = index + 1, i = from; i <= end;) {
        const qc_opcode opcode = self->best.instructions[i].opcode;
        if (i == end || opcode == QC_DO_ELSE || opcode == QC_DO_CASE || opcode == QC_DO_DEFAULT) {
            if (i > from && (attempt_unwrapping(self, index, from, i, QC_DO_INPUT) ||
                             attempt_unwrapping(self, index, from, i, QC_DO_CONSTANT))) {
                return true;
            }
            from = ++i;
        } else {
            i = qc_edit_extent(&self->best, i);
        }
    }
    return false;
}

/* A load becomes what some earlier instruction stored, and an array one variable. */
static bool simplify_memory(reducer *self, uint32_t index) {
    const qc_instruction instruction = self->best.instructions[index];
    for (uint32_t i = index; instruction.opcode == QC_DO_LOAD && i-- > instruction.operands[0];) {
        const qc_instruction *other = &self->best.instructions[i];
        const bool stores =
            other->opcode == QC_DO_STORE && other->operands[0] == instruction.operands[0];
        if (stores || (i == instruction.operands[0] && other->opcode == QC_DO_VARIABLE &&
                       other->operand_count)) {
            candidate *made = propose(self);
            qc_edit_redirect(&made->program, index, other->operands[stores]);
            if (attempt(self, made)) {
                return true;
            }
        }
    }
    if (instruction.opcode != QC_DO_VARIABLE || !instruction.number) {
        return instruction.opcode == QC_DO_VIEW && attempt_without(self, index);
    }
    for (uint32_t length = qc_is_common_memory(&instruction); length < instruction.number;
         length = length ? 2 * length : 1) {
        candidate *made = propose(self);
        qc_instruction *all = made->program.instructions;
        all[index].number = length;
        if (all[index].literal_count > length * instruction.type.count) {
            all[index].literal_count = length * instruction.type.count;
        }
        for (uint32_t i = index; length == 0 && i < self->best.count; i++) {
            const uint32_t place = all[i].opcode == QC_DO_STORE ? 2 : 1;
            if ((all[i].opcode == QC_DO_STORE || all[i].opcode == QC_DO_LOAD) &&
                all[i].operands[0] == index) {
                all[i].operands[place] = all[i].operands[place + 1];
                all[i].operand_count--;
            }
        }
        if (attempt(self, made)) {
            return true;
        }
    }
    return false;
}

/* A store takes an earlier matrix, and a matrix becomes one number throughout. */
static bool simplify_matrix(reducer *self, uint32_t index) {
    static const int numbers[] = {-24, 1};
    const qc_instruction instruction = self->best.instructions[index];
    for (uint32_t i = 0; instruction.opcode == QC_DO_MATRIX_STORE && i < instruction.operands[1];
         i++) {
        if (self->best.instructions[i].type.matrix) {
            candidate *made = propose(self);
            made->program.instructions[index].operands[1] = i;
            if (attempt(self, made)) {
                return true;
            }
        }
    }
    if (!instruction.type.matrix || !qc_is_value(&instruction) ||
        instruction.opcode == QC_DO_COMPOSITE_CONSTRUCT) {
        return false;
    }
    for (size_t i = 0; i < QC_COUNT(numbers); i++) {
        const qc_value_type type = qc_with_count(instruction.type, 1);
        uint64_t number = (uint64_t)numbers[i] & qc_low_bits(type.bits);
        if (type.kind == QC_SCALAR_FLOAT) {
            (void)qc_real_number(numbers[i], type.bits, &number);
        }
        candidate *made = propose(self);
        qc_edit_insert(&made->program, index,
                       (qc_instruction){.opcode = QC_DO_CONSTANT, .type = type, .literal_count = 1},
                       &number);
        qc_edit_replace(&made->program, index + 1,
                        (qc_instruction){.opcode = QC_DO_COMPOSITE_CONSTRUCT,
                                         .type = instruction.type,
                                         .operand_count = 1,
                                         .operands = {index}},
                        NULL);
        if (attempt(self, made)) {
            return true;
        }
    }
    return false;
}

static void remove_components(reducer *self) {
    for (uint32_t count = 1; count <= 2; count++) {
        for (uint32_t first = 0; first + count <= 4; first++) {
            candidate *made = propose(self);
            qc_edit_keep_components(&made->program, first, count);
            attempt(self, made);
        }
    }
}

static void simplify_header(reducer *self) {
    for (int step = 0; step < 7; step++) {
        const bool all = step == 0;
        candidate *made = propose(self);
        qc_program_header *header = &made->program.header;
        if (all || step == 1) {
            header->matrix_m = header->matrix_n = header->matrix_k = 0;
        }
        header->subgroup_size = all || step == 2 ? 0 : header->subgroup_size;
        header->vulkan_memory_model &= !all && step != 3;
        header->local_size_by_id &= !all && step != 4;
        header->specialized_axes = all || step == 5 ? 0 : header->specialized_axes;
        header->spirv_minor = all || step == 6 ? 3 : header->spirv_minor;
        attempt(self, made);
    }
}

/* Those of a matrix product choose its configuration, and a buffer stays one. */
static void remove_modifiers(reducer *self) {
    for (unsigned modifier = 0; modifier < QC_MODIFIER_SIGNED_A; modifier++) {
        candidate *made = propose(self);
        for (uint32_t i = 0; modifier != QC_MODIFIER_BUFFER && i < made->program.count; i++) {
            made->program.instructions[i].modifiers &= ~(UINT32_C(1) << modifier);
        }
        attempt(self, made);
    }
}

static bool attempt_sign(reducer *self, qc_scalar_kind kind) {
    candidate *made = propose(self);
    bool differs = false;
    for (uint32_t i = 0; i < made->program.count; i++) {
        qc_value_type *type = &made->program.instructions[i].type;
        differs |= qc_is_integer(*type) && type->kind != kind;
        type->kind = qc_is_integer(*type) ? (uint8_t)kind : type->kind;
    }
    return attempt(self, made) || !differs;
}

static void unify_types(reducer *self) {
    static const unsigned changes[][2] = {{64, 32}, {8, 32}, {16, 32}, {16, 8}};
    if (!attempt_sign(self, QC_SCALAR_SIGNED)) {
        attempt_sign(self, QC_SCALAR_UNSIGNED);
    }
    for (size_t i = 0; i < QC_COUNT(changes); i++) {
        candidate *made = propose(self);
        qc_edit_change_width(&made->program, changes[i][0], changes[i][1]);
        attempt(self, made);
    }
}

/* The first opcode of its kind that shows the fault as well. */
static bool choose_earlier_opcode(reducer *self, uint32_t index) {
    const qc_instruction instruction = self->best.instructions[index];
    if (!instruction.operand_count || instruction.opcode >= QC_DO_MATRIX_LOAD ||
        qc_opcode_within(instruction.opcode, QC_DO_OUTPUT, QC_DO_BARRIER)) {
        return false;
    }
    const qc_opcode_form form = qc_opcodes[instruction.opcode].form;
    for (qc_opcode opcode = QC_DO_S_NEGATE; opcode < instruction.opcode; opcode++) {
        const qc_opcode_form other = qc_opcodes[opcode].form;
        const bool is_integer = form <= QC_FORM_FIELD_INSERT && other <= QC_FORM_FIELD_INSERT;
        const bool is_dot = form == QC_FORM_DOT_ACCUMULATE && other == QC_FORM_DOT;
        for (uint32_t count = 1;
             (other == form || is_integer || is_dot) && count <= instruction.operand_count + 1;
             count++) {
            candidate *made = propose(self);
            qc_instruction *changed = &made->program.instructions[index];
            changed->opcode = opcode;
            changed->operand_count = count;
            if (count > instruction.operand_count) { /* the last operand alone, as of 0 - x */
                changed->operands[0] = instruction.operands[instruction.operand_count - 1];
                changed->operand_count = 1;
            }
            changed->number = qc_opcodes[opcode].flags & QC_OPCODE_NUMBERED ? changed->number : 0;
            if (attempt(self, made)) {
                return true;
            }
        }
    }
    return false;
}

qc_program qc_program_reduce(const qc_program *program, uint32_t wrong_word,
                             qc_reduction_test *test, void *user) {
    reducer self = {
        .best = qc_program_copy(program), .wrong_word = wrong_word, .test = test, .user = user};
    qc_error ignored;
    self.stopped = !qc_program_evaluate(&self.best, true, &self.evaluation, &ignored);
    is_new(&self, program);
    keep_wrong_result(&self);
    /* No step undoes another, and no candidate is tried twice; the limit only bounds the time. */
    for (uint32_t round = 0, before = UINT32_MAX;
         !self.stopped && round < 8 && before != self.successes; round++) {
        before = self.successes;
        remove_statements(&self);
        simplify_header(&self);
        remove_invocations(&self);
        if (self.best.count <= 2 * SMALL) {
            show_earlier_value(&self);
        }
        for_each_instruction(&self, unwrap);
        remove_components(&self);
        remove_modifiers(&self);
        for_each_instruction(&self, simplify_matrix);
        for_each_instruction(&self, simplify_value);
        for_each_instruction(&self, simplify_memory);
        if (self.best.count <= SMALL) {
            for_each_instruction(&self, shorten_result);
        }
        unify_types(&self);
        if (before == self.successes && self.best.count <= SMALL) {
            for_each_instruction(&self, choose_earlier_opcode);
        }
    }
    qc_evaluation_free(&self.evaluation);
    qc_dictionary_free(&self.tried);
    return self.best;
}
