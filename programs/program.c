#include "programs/program.h"

#include "util/memory.h"

#include <stdlib.h>

qc_program qc_program_new(void) {
    return (qc_program){.header = {.spirv_minor = 3, .local_size = {1, 1, 1}, .workgroups = 1}};
}

void qc_program_free(qc_program *program) {
    free(program->instructions);
    free(program->literals);
    *program = qc_program_new();
}

qc_program qc_program_copy(const qc_program *program) {
    qc_program copy = {.header = program->header};
    for (uint32_t i = 0; i < program->count; i++) {
        const qc_instruction *instruction = &program->instructions[i];
        qc_program_append(&copy, *instruction, qc_program_literals(program, instruction));
    }
    return copy;
}

uint32_t qc_program_append(qc_program *program, qc_instruction instruction,
                           const uint64_t *literals) {
    instruction.first_literal = program->literal_count;
    for (uint32_t i = 0; i < instruction.literal_count; i++) {
        program->literals = qc_grow(program->literals, program->literal_count, sizeof(uint64_t));
        program->literals[program->literal_count++] = literals[i];
    }
    program->instructions = qc_grow(program->instructions, program->count, sizeof instruction);
    program->instructions[program->count] = instruction;
    return program->count++;
}

uint32_t qc_matrix_rows(const qc_program *program, qc_value_type type) {
    return type.matrix == QC_MATRIX_B ? program->header.matrix_k : program->header.matrix_m;
}

uint32_t qc_matrix_columns(const qc_program *program, qc_value_type type) {
    return type.matrix == QC_MATRIX_A ? program->header.matrix_k : program->header.matrix_n;
}

bool qc_opens_block(qc_opcode opcode) {
    return opcode == QC_DO_IF || opcode == QC_DO_LOOP || opcode == QC_DO_SWITCH ||
           opcode == QC_DO_FUNCTION;
}

uint32_t qc_program_block_end(const qc_program *program, uint32_t index) {
    for (uint32_t depth = 1; depth > 0;) {
        const qc_opcode opcode = program->instructions[++index].opcode;
        depth += qc_opens_block(opcode);
        depth -= opcode == QC_DO_END;
    }
    return index;
}

bool qc_is_constant(const qc_instruction *instruction) {
    return instruction->opcode == QC_DO_CONSTANT || instruction->opcode == QC_DO_SPECIALIZED ||
           (instruction->modifiers & QC_MODIFIER(FOLDED));
}

bool qc_is_memory(const qc_instruction *instruction) {
    return instruction->opcode == QC_DO_VARIABLE || instruction->opcode == QC_DO_VIEW;
}

bool qc_is_common_memory(const qc_instruction *instruction) {
    return instruction->opcode == QC_DO_VIEW ||
           (instruction->modifiers & (QC_MODIFIER(SHARED) | QC_MODIFIER(BUFFER)));
}

bool qc_is_value(const qc_instruction *instruction) {
    return instruction->type.kind && !qc_is_memory(instruction) &&
           instruction->opcode != QC_DO_FUNCTION;
}

uint32_t qc_memory_length(const qc_program *program, const qc_instruction *memory) {
    if (memory->opcode == QC_DO_VARIABLE) {
        return memory->number;
    }
    const qc_instruction *viewed = &program->instructions[memory->operands[0]];
    return viewed->number * qc_type_stride(viewed->type) / qc_type_stride(memory->type);
}
