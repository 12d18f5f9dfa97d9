/* Control flow: which invocations run each instruction, and whether they do so together. */
#include "ref/programs/evaluate.h"

#include "ref/programs/machine.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

#define MAX_NUMBERS (UINT32_C(1) << 24)
#define MAX_FRAMES (4 * QC_PROGRAM_MAX_DEPTH)

typedef bool lanes[QC_PROGRAM_MAX_LOCAL_SIZE];

/* An open if, loop, switch or call. */
typedef struct frame {
    uint32_t opener;
    uint64_t iteration;
    lanes waiting; /* for a later arm, or for the next iteration */
    lanes done;    /* for the block's end */
    bool converged_before;
    /* Some invocations have jumped out, past the block's end, so that the rest need not meet. */
    bool escaped;
} frame;

typedef struct runner {
    qc_machine machine;
    frame frames[MAX_FRAMES];
    uint32_t depth;
} runner;

static bool any(const qc_machine *machine, const bool *set) {
    return memchr(set, true, machine->local_count) != NULL;
}

static void move_lanes(const qc_machine *machine, bool *from, bool *to) {
    for (uint32_t local = 0; local < machine->local_count; local++) {
        to[local] |= from[local];
        from[local] = false;
    }
}

static void copy_value(const qc_machine *machine, uint32_t from, uint32_t to) {
    for (uint32_t local = 0; local < machine->local_count; local++) {
        if (machine->active[local]) {
            memcpy(qc_value_of(machine, to, local), qc_value_of(machine, from, local),
                   machine->slots[to].width * sizeof(uint64_t));
        }
    }
}

static uint64_t source_number(const qc_machine *machine, const qc_instruction *source,
                              uint32_t local, uint32_t component) {
    const uint32_t *size = machine->program->header.local_size;
    const uint32_t invocation = machine->workgroup * machine->local_count + local;
    const uint32_t coordinates[] = {local % size[0], local / size[0] % size[1],
                                    local / size[0] / size[1]};
    switch (source->opcode) {
    case QC_DO_INVOCATION:
        return invocation;
    case QC_DO_LOCAL_INDEX:
        return local;
    case QC_DO_WORKGROUP:
        return machine->workgroup;
    case QC_DO_LANE:
        return local % machine->program->header.subgroup_size;
    case QC_DO_LOCAL_ID:
        return coordinates[component % 3];
    case QC_DO_LOCAL_SIZE:
        return size[component];
    default:
        return qc_program_literals(
            machine->program,
            source)[(invocation * source->type.count + component) % source->literal_count];
    }
}

static void record(const qc_machine *machine, uint32_t index) {
    const qc_instruction *instruction = &machine->program->instructions[index];
    uint64_t **traced = machine->trace;
    if (!traced || !qc_is_value(instruction) || instruction->type.matrix) {
        return;
    }
    const uint32_t count = instruction->type.count;
    if (!traced[index]) {
        traced[index] =
            qc_allocate(qc_program_invocations(machine->program) * count, sizeof(uint64_t));
    }
    for (uint32_t local = 0; local < machine->local_count; local++) {
        if (machine->active[local]) {
            memcpy(traced[index] + (machine->workgroup * machine->local_count + local) * count,
                   qc_value_of(machine, index, local), count * sizeof(uint64_t));
        }
    }
}

static const char *compute(qc_machine *machine, uint32_t index) {
    const qc_instruction *instruction = &machine->program->instructions[index];
    const qc_opcode opcode = instruction->opcode;
    const bool in_subgroup =
        qc_opcode_within(opcode, QC_DO_GROUP_I_ADD, QC_DO_GROUP_BALLOT_FIND_MSB);
    const bool stores = opcode == QC_DO_STORE || opcode == QC_DO_MATRIX_STORE;
    const bool on_matrices =
        (stores ? qc_operand_type(machine->program, instruction, 1) : instruction->type).matrix;
    if ((in_subgroup || on_matrices || opcode == QC_DO_BARRIER) && !machine->converged) {
        return "the whole workgroup must be here together, and may have diverged";
    }
    if (qc_opcode_within(opcode, QC_DO_OUTPUT, QC_DO_ATOMIC_COMPARE_EXCHANGE)) {
        return qc_evaluate_memory(machine, index);
    }
    if (in_subgroup || on_matrices) {
        return in_subgroup ? qc_evaluate_subgroups(machine, index)
                           : qc_evaluate_matrices(machine, index);
    }
    const char *broken = NULL;
    for (uint32_t local = 0; !broken && local < machine->local_count; local++) {
        if (!machine->active[local]) {
            continue;
        }
        if (opcode > QC_DO_LOCAL_SIZE) {
            broken = qc_evaluate_arithmetic(machine, index, local);
            continue;
        }
        for (uint32_t i = 0; i < instruction->type.count; i++) {
            qc_value_of(machine, index, local)[i] = source_number(machine, instruction, local, i);
        }
    }
    return broken;
}

static qc_opcode opener_of(const runner *self, const frame *block) {
    return self->machine.program->instructions[block->opener].opcode;
}

/* Whether a case of the switch has that value. */
static bool has_case(const qc_program *program, uint32_t opener, uint64_t value) {
    for (uint32_t i = opener + 1; program->instructions[i].opcode != QC_DO_END; i++) {
        const qc_instruction *instruction = &program->instructions[i];
        if (instruction->opcode == QC_DO_CASE && instruction->number == value) {
            return true;
        }
        i = qc_opens_block(instruction->opcode) ? qc_program_block_end(program, i) : i;
    }
    return false;
}

/* Starts an arm of the innermost if or switch with those invocations that choose it. */
static void enter_arm(runner *self, uint32_t index) {
    qc_machine *machine = &self->machine;
    const qc_instruction *instructions = machine->program->instructions,
                         *arm = &instructions[index];
    frame *block = &self->frames[self->depth - 1];
    const uint32_t selector = instructions[block->opener].operands[0];
    if (arm->opcode == QC_DO_IF || arm[-1].opcode != QC_DO_FALLTHROUGH) {
        move_lanes(machine, machine->active, block->done);
        /* After a fallthrough, those that jumped out of the case before are still away. */
        machine->converged = block->converged_before;
    }
    for (uint32_t local = 0; local < machine->local_count; local++) {
        const uint64_t value = *qc_value_of(machine, selector, local);
        bool chosen = value == (arm->opcode == QC_DO_CASE ? arm->number : arm->opcode == QC_DO_IF);
        if (arm->opcode == QC_DO_DEFAULT) {
            chosen = block->waiting[local] && !has_case(machine->program, block->opener, value);
        }
        machine->active[local] |= chosen && block->waiting[local];
        block->waiting[local] &= !chosen;
    }
    for (uint32_t local = 1; local < machine->local_count; local++) {
        machine->converged &=
            *qc_value_of(machine, selector, local) == *qc_value_of(machine, selector, 0);
    }
}

/* Lets those invocations leave the innermost loop whose count is reached. */
static void test_loop(runner *self) {
    qc_machine *machine = &self->machine;
    frame *block = &self->frames[self->depth - 1];
    const qc_instruction *loop = &machine->program->instructions[block->opener];
    const bool forced = block->iteration == 0 && (loop->modifiers & QC_MODIFIER(TEST_LAST));
    for (uint32_t local = 0; local < machine->local_count; local++) {
        const uint64_t count = *qc_value_of(machine, loop->operands[0], local);
        const bool negative =
            loop->type.kind == QC_SCALAR_SIGNED && qc_signed_value(count, loop->type.bits) < 0;
        if (machine->active[local] && !forced && (negative || block->iteration >= count)) {
            machine->active[local] = false;
            block->done[local] = true;
            machine->converged = false;
        } else if (machine->active[local]) {
            *qc_value_of(machine, block->opener, local) = block->iteration;
        }
    }
    record(machine, block->opener);
}

static void jump(runner *self, uint32_t index) {
    qc_machine *machine = &self->machine;
    const qc_instruction *instruction = &machine->program->instructions[index];
    for (uint32_t depth = self->depth; depth > 0; depth--) {
        frame *block = &self->frames[depth - 1];
        const qc_opcode opener = opener_of(self, block);
        const bool is_target = instruction->opcode == QC_DO_RETURN
                                   ? opener == QC_DO_CALL
                                   : opener == QC_DO_LOOP || (opener == QC_DO_SWITCH &&
                                                              instruction->opcode == QC_DO_BREAK);
        if (!is_target) {
            block->escaped |= !machine->converged;
            continue;
        }
        if (instruction->operand_count) {
            copy_value(machine, instruction->operands[0], block->opener);
        }
        move_lanes(machine, machine->active,
                   instruction->opcode == QC_DO_CONTINUE ? block->waiting : block->done);
        /* Nothing makes invocations meet again after a call that they left at different places. */
        if (opener == QC_DO_CALL && depth < self->depth && !machine->converged) {
            while (depth > 0) {
                self->frames[--depth].escaped = true;
            }
        }
        return;
    }
    memset(machine->active, false, sizeof machine->active);
}

/* Returns the next instruction. */
static uint32_t end_block(runner *self, uint32_t index) {
    qc_machine *machine = &self->machine;
    frame *block = &self->frames[self->depth - 1];
    const qc_opcode opener = opener_of(self, block);
    move_lanes(machine, block->waiting, machine->active);
    if (opener == QC_DO_LOOP) {
        block->iteration++;
        test_loop(self);
        if (any(machine, machine->active)) {
            return block->opener + 1;
        }
    }
    move_lanes(machine, block->done, machine->active);
    machine->converged = block->converged_before && !block->escaped;
    self->depth--;
    if (opener == QC_DO_CALL) {
        record(machine, block->opener);
        return block->opener + 1;
    }
    return index + 1;
}

static uint32_t open_block(runner *self, uint32_t index) {
    qc_machine *machine = &self->machine;
    const qc_instruction *instruction = &machine->program->instructions[index];
    frame *block = &self->frames[self->depth++];
    *block = (frame){.opener = index, .converged_before = machine->converged};
    if (instruction->opcode == QC_DO_CALL) {
        for (uint32_t i = 1; i < instruction->operand_count; i++) {
            copy_value(machine, instruction->operands[i], instruction->operands[0] + i);
        }
        return instruction->operands[0] + 1;
    }
    if (instruction->opcode == QC_DO_LOOP) {
        test_loop(self);
    } else {
        move_lanes(machine, machine->active, block->waiting);
    }
    if (instruction->opcode == QC_DO_IF) {
        enter_arm(self, index);
    }
    return index + 1;
}

/* Runs the instruction at `*index`, and moves that on. */
static const char *step(runner *self, uint32_t *index) {
    qc_machine *machine = &self->machine;
    const uint32_t here = *index;
    const qc_instruction *instruction = &machine->program->instructions[here];
    const qc_opcode opcode = instruction->opcode;
    const bool runs = any(machine, machine->active);
    const char *broken = NULL;
    if (++machine->steps > QC_PROGRAM_MAX_STEPS || self->depth == MAX_FRAMES) {
        return "the program runs too long, or calls nest too deep";
    }
    *index = here + 1;
    if (opcode == QC_DO_END) {
        *index = end_block(self, here);
    } else if (opcode == QC_DO_ELSE || opcode == QC_DO_CASE || opcode == QC_DO_DEFAULT) {
        enter_arm(self, here);
    } else if (opcode == QC_DO_FUNCTION || (qc_opens_block(opcode) && !runs)) {
        *index = qc_program_block_end(machine->program, here) + 1;
    } else if (!runs || opcode == QC_DO_FALLTHROUGH) {
        return NULL;
    } else if (qc_opens_block(opcode) || opcode == QC_DO_CALL) {
        *index = open_block(self, here);
    } else if (opcode == QC_DO_BREAK || opcode == QC_DO_CONTINUE || opcode == QC_DO_RETURN) {
        jump(self, here);
    } else {
        const bool known = qc_is_constant(instruction) || opcode == QC_DO_PARAMETER;
        broken = known ? NULL : compute(machine, here);
        record(machine, here);
    }
    *index = broken ? here : *index;
    return broken;
}

/* Such a module is invalid, even if control never comes to the access. */
static bool has_negative_index(const qc_machine *machine, const qc_instruction *access) {
    const qc_instruction *all = machine->program->instructions;
    const qc_opcode opcode = access->opcode;
    const uint32_t count = access->operand_count;
    if (!count || !qc_is_memory(&all[access->operands[0]])) {
        return false;
    }
    /* An atomic has its index last, and a matrix's load or store before its stride. */
    const bool has_stride = opcode == QC_DO_MATRIX_LOAD || opcode == QC_DO_MATRIX_STORE;
    const uint32_t end = count - has_stride;
    const uint32_t first = opcode == QC_DO_STORE ? 2 : opcode == QC_DO_LOAD ? 1 : end - 1;
    for (uint32_t i = first; i < end; i++) {
        const qc_instruction *index = &all[access->operands[i]];
        if (qc_is_constant(index) &&
            qc_signed_value(*qc_value_of(machine, access->operands[i], 0), index->type.bits) < 0) {
            return true;
        }
    }
    return false;
}

static const char *run_workgroup(runner *self, uint32_t *index) {
    qc_machine *machine = &self->machine;
    const qc_program *program = machine->program;
    const char *broken = NULL;
    memset(machine->active, true, machine->local_count);
    machine->converged = true;
    machine->epoch++;
    for (*index = 0; *index < program->count; ++*index) {
        const qc_instruction *instruction = &program->instructions[*index];
        const qc_slot *slot = &machine->slots[*index];
        if (instruction->modifiers & QC_MODIFIER(SHARED)) {
            const size_t bytes = (size_t)instruction->number * qc_type_stride(instruction->type);
            memset(slot->bytes, 0, bytes);
            memset(slot->history, 0, bytes * sizeof *slot->history);
        }
        /* A driver folds a constant whether or not control ever comes to it. */
        if (machine->workgroup == 0 && qc_is_constant(instruction)) {
            broken = compute(machine, *index);
        } else if (has_negative_index(machine, instruction)) {
            broken = "a constant index is negative, and so out of range";
        }
        if (broken) {
            return broken;
        }
    }
    for (*index = 0; !broken && *index < program->count;) {
        broken = step(self, index);
    }
    return broken;
}

static bool allocate_slots(qc_machine *machine) {
    const qc_program *program = machine->program;
    size_t numbers = 0;
    for (uint32_t i = 0; i < program->count && numbers <= MAX_NUMBERS; i++) {
        const qc_instruction *instruction = &program->instructions[i];
        const qc_value_type type = instruction->type;
        qc_slot *slot = &machine->slots[i];
        for (uint32_t j = 0; j < instruction->operand_count; j++) {
            machine->slots[instruction->operands[j]].used = true;
        }
        if (instruction->modifiers & QC_MODIFIER(SHARED)) {
            slot->bytes = qc_allocate(instruction->number, qc_type_stride(type));
            slot->history =
                qc_allocate(instruction->number * qc_type_stride(type), sizeof *slot->history);
        } else if (qc_is_common_memory(instruction)) {
            slot->bytes = machine->output + machine->layout->offsets[i];
            slot->history = machine->output_history + machine->layout->offsets[i];
        } else if (type.kind) {
            slot->width = type.matrix
                              ? qc_matrix_rows(program, type) * qc_matrix_columns(program, type) /
                                    program->header.subgroup_size
                              : type.count;
            if (instruction->opcode == QC_DO_VARIABLE) {
                slot->width *= instruction->number ? instruction->number : 1;
                slot->set = qc_allocate(slot->width, machine->local_count);
            }
            slot->values = qc_allocate(slot->width * machine->local_count, sizeof(uint64_t));
            numbers += slot->width * machine->local_count;
        }
    }
    return numbers <= MAX_NUMBERS;
}

static void free_runner(runner *self) {
    const qc_machine *machine = &self->machine;
    for (uint32_t i = 0; i < machine->program->count; i++) {
        free(machine->slots[i].values);
        free(machine->slots[i].set);
        if (machine->program->instructions[i].modifiers & QC_MODIFIER(SHARED)) {
            free(machine->slots[i].bytes);
            free(machine->slots[i].history);
        }
    }
    free(machine->slots);
    free(machine->output_history);
    free(self);
}

bool qc_program_evaluate(const qc_program *program, bool trace, qc_evaluation *result,
                         qc_error *error) {
    *result =
        (qc_evaluation){.layout = qc_program_lay_out(program),
                        .values = trace ? qc_allocate(program->count, sizeof(uint64_t *)) : NULL,
                        .instruction_count = program->count};
    result->output = qc_allocate(result->layout.output_bytes, 1);
    qc_program_write_preset(program, &result->layout, result->output);
    runner *self = qc_allocate(1, sizeof *self);
    qc_machine *machine = &self->machine;
    *machine = (qc_machine){.program = program,
                            .layout = &result->layout,
                            .output = result->output,
                            .trace = result->values,
                            .slots = qc_allocate(program->count, sizeof(qc_slot)),
                            .output_history =
                                qc_allocate(result->layout.preset_bytes, sizeof(qc_byte_history)),
                            .local_count = qc_program_local_count(program)};
    bool ok =
        allocate_slots(machine) ||
        qc_error_set(error, "a workgroup's values are past the limit of %u numbers", MAX_NUMBERS);
    for (; ok && machine->workgroup < program->header.workgroups; machine->workgroup++) {
        uint32_t index;
        const char *broken = run_workgroup(self, &index);
        if (broken) {
            const qc_instruction *culprit = &program->instructions[index];
            ok = qc_error_set(error, "the %s on line %u has no single answer: %s",
                              qc_opcodes[culprit->opcode].name, culprit->line, broken);
        }
    }
    free_runner(self);
    return ok;
}

void qc_evaluation_free(qc_evaluation *result) {
    for (uint32_t i = 0; result->values && i < result->instruction_count; i++) {
        free(result->values[i]);
    }
    free(result->values);
    free(result->output);
    qc_program_layout_free(&result->layout);
    *result = (qc_evaluation){0};
}
