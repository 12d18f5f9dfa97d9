#include "cases/programs/edit.h"

#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

void qc_edit_insert(qc_program *program, uint32_t index, qc_instruction instruction,
                    const uint64_t *literals) {
    const uint32_t last = qc_program_append(program, instruction, literals);
    qc_instruction *all = program->instructions;
    instruction = all[last];
    memmove(all + index + 1, all + index, (last - index) * sizeof *all);
    all[index] = instruction;
    for (uint32_t i = index + 1; i <= last; i++) {
        for (uint32_t j = 0; j < all[i].operand_count; j++) {
            all[i].operands[j] += all[i].operands[j] >= index;
        }
    }
}

void qc_edit_replace(qc_program *program, uint32_t index, qc_instruction instruction,
                     const uint64_t *literals) {
    uint64_t *copy = qc_allocate(instruction.literal_count, sizeof *copy);
    for (uint32_t i = 0; i < instruction.literal_count; i++) {
        copy[i] = literals[i];
    }
    const uint32_t last = qc_program_append(program, instruction, copy);
    program->instructions[index] = program->instructions[last];
    program->count--;
    free(copy);
}

void qc_edit_redirect(qc_program *program, uint32_t old, uint32_t replacement) {
    for (uint32_t i = old + 1; i < program->count; i++) {
        qc_instruction *user = &program->instructions[i];
        for (uint32_t j = 0; j < user->operand_count; j++) {
            user->operands[j] = user->operands[j] == old ? replacement : user->operands[j];
        }
    }
}

static bool starts_arm(qc_opcode opcode) {
    return opcode == QC_DO_ELSE || opcode == QC_DO_CASE || opcode == QC_DO_DEFAULT;
}

uint32_t qc_edit_extent(const qc_program *program, uint32_t index) {
    const qc_instruction *all = program->instructions;
    if (qc_opens_block(all[index].opcode)) {
        return qc_program_block_end(program, index) + 1;
    }
    uint32_t end = index + 1;
    while (starts_arm(all[index].opcode) && !starts_arm(all[end].opcode) &&
           all[end].opcode != QC_DO_END) {
        end = qc_opens_block(all[end].opcode) ? qc_program_block_end(program, end) + 1 : end + 1;
    }
    return end;
}

static void mark_users(const qc_program *program, bool *marks) {
    for (uint32_t i = 0; i < program->count; i++) {
        const qc_instruction *instruction = &program->instructions[i];
        for (uint32_t j = 0; !marks[i] && j < instruction->operand_count; j++) {
            if (marks[instruction->operands[j]]) {
                memset(marks + i, true, qc_edit_extent(program, i) - i);
            }
        }
    }
}

static bool is_empty(const qc_program *program, const bool *marks, uint32_t opener) {
    const uint32_t end = qc_program_block_end(program, opener);
    for (uint32_t i = opener + 1; i < end; i++) {
        const qc_opcode opcode = program->instructions[i].opcode;
        if (!marks[i] && !starts_arm(opcode) && opcode != QC_DO_FALLTHROUGH) {
            return false;
        }
    }
    return true;
}

/* A store alone makes a buffer matter, and no other variable. */
static bool mark_unused(const qc_program *program, bool *marks) {
    bool *used = qc_allocate(program->count, sizeof *used), changed = false;
    for (uint32_t i = program->count; i-- > 0;) {
        const qc_instruction *instruction = &program->instructions[i];
        const qc_opcode opcode = instruction->opcode;
        const bool has_effect =
            !instruction->type.kind || opcode == QC_DO_CALL || opcode == QC_DO_PARAMETER ||
            qc_opcode_within(opcode, QC_DO_ATOMIC_I_ADD, QC_DO_ATOMIC_COMPARE_EXCHANGE);
        const bool is_selection = qc_opens_block(opcode) && opcode != QC_DO_FUNCTION;
        if (!marks[i] && (is_selection ? is_empty(program, marks, i) : !has_effect && !used[i])) {
            memset(marks + i, true, qc_edit_extent(program, i) - i);
            changed = true;
        }
        for (uint32_t j = 0; !marks[i] && j < instruction->operand_count; j++) {
            const qc_instruction *operand = &program->instructions[instruction->operands[j]];
            used[instruction->operands[j]] |= j > 0 || opcode != QC_DO_STORE ||
                                              operand->opcode == QC_DO_VIEW ||
                                              (operand->modifiers & QC_MODIFIER(BUFFER));
        }
    }
    free(used);
    return changed;
}

void qc_edit_remove(qc_program *program, bool *marks) {
    do {
        mark_users(program, marks);
    } while (mark_unused(program, marks));
    qc_program kept = {.header = program->header};
    uint32_t *indices = qc_allocate(program->count, sizeof *indices);
    for (uint32_t i = 0; i < program->count; i++) {
        qc_instruction instruction = program->instructions[i];
        for (uint32_t j = 0; j < instruction.operand_count; j++) {
            instruction.operands[j] = indices[instruction.operands[j]];
        }
        if (!marks[i]) {
            indices[i] =
                qc_program_append(&kept, instruction, qc_program_literals(program, &instruction));
        }
    }
    free(indices);
    qc_program_free(program);
    *program = kept;
}

void qc_edit_keep_invocations(qc_program *program, uint32_t first, uint32_t local_count) {
    uint64_t numbers[4 * QC_PROGRAM_MAX_LOCAL_SIZE];
    for (uint32_t i = 0; i < program->count; i++) {
        qc_instruction input = program->instructions[i];
        if (input.opcode != QC_DO_INPUT) {
            continue;
        }
        const uint32_t wanted = local_count * input.type.count;
        const uint32_t count = wanted < input.literal_count ? wanted : input.literal_count;
        for (uint32_t j = 0; j < count; j++) {
            numbers[j] = qc_program_literals(
                program, &input)[(first * input.type.count + j) % input.literal_count];
        }
        input.literal_count = count;
        qc_edit_replace(program, i, input, numbers);
    }
    qc_program_header *header = &program->header;
    if (local_count != qc_program_local_count(program)) {
        header->local_size[0] = local_count;
        header->local_size[1] = header->local_size[2] = 1;
    }
    header->workgroups = 1;
}

void qc_edit_keep_components(qc_program *program, uint32_t first, uint32_t count) {
    for (uint32_t i = 0; i < program->count; i++) {
        qc_instruction *instruction = &program->instructions[i];
        const uint32_t old = instruction->type.count;
        if (old <= count) {
            continue;
        }
        const uint32_t from = first + count <= old ? first : 0;
        uint32_t kept = 0;
        for (uint32_t j = 0; j < instruction->literal_count; j++) {
            if (j % old >= from && j % old < from + count) {
                program->literals[instruction->first_literal + kept++] =
                    program->literals[instruction->first_literal + j];
            }
        }
        instruction->literal_count = kept;
        instruction->type.count = (uint8_t)count;
        if (instruction->opcode == QC_DO_COMPOSITE_CONSTRUCT && instruction->operand_count == old) {
            memmove(instruction->operands, instruction->operands + from, count * sizeof(uint32_t));
            instruction->operand_count = count;
            if (count == 1) {
                qc_edit_redirect(program, i, instruction->operands[0]);
            }
        }
    }
    for (uint32_t i = 0; count == 1 && i < program->count; i++) {
        const qc_opcode opcode = program->instructions[i].opcode;
        if (opcode == QC_DO_COMPOSITE_EXTRACT || opcode == QC_DO_VECTOR_EXTRACT_DYNAMIC ||
            opcode == QC_DO_ANY || opcode == QC_DO_ALL) {
            qc_edit_redirect(program, i, program->instructions[i].operands[0]);
        }
    }
}

void qc_edit_change_width(qc_program *program, unsigned from, unsigned to) {
    for (uint32_t i = 0; i < program->count; i++) {
        qc_instruction *instruction = &program->instructions[i];
        if (!qc_is_integer(instruction->type) || instruction->type.bits != from) {
            continue;
        }
        instruction->type.bits = (uint8_t)to;
        for (uint32_t j = 0; j < instruction->literal_count; j++) {
            uint64_t *number = &program->literals[instruction->first_literal + j];
            const uint64_t top = *number >> (from - 2);
            const uint64_t near_end = top == 1 || top == 2;
            const int64_t distance = qc_signed_value(*number ^ near_end << (from - 1), from);
            *number = ((uint64_t)distance ^ near_end << (to - 1)) & qc_low_bits(to);
        }
    }
    for (uint32_t i = 0; i < program->count; i++) {
        const qc_instruction *instruction = &program->instructions[i];
        if (qc_opcodes[instruction->opcode].form == QC_FORM_RESIZE &&
            qc_operand_type(program, instruction, 0).bits == instruction->type.bits) {
            qc_edit_redirect(program, i, instruction->operands[0]);
        }
    }
}
