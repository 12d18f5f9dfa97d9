#include "programs/text.h"

#include "util/memory.h"

#include <inttypes.h>

#define LITERALS_ON_A_LINE 16

void qc_literal_print(FILE *file, qc_value_type type, uint64_t number) {
    if (type.kind == QC_SCALAR_FLOAT) {
        fprintf(file, "%.17g", qc_real_value(number, type.bits));
    } else if (type.kind == QC_SCALAR_SIGNED) {
        fprintf(file, "%" PRId64, qc_signed_value(number, type.bits));
    } else {
        fprintf(file, number > 4096 ? "0x%" PRIx64 : "%" PRIu64, number);
    }
}

static void print_header(FILE *file, const qc_program_header *header) {
    fprintf(file, "program %d\nspirv 1.%u\nlocal_size %u %u %u\n", QC_PROGRAM_TEXT_VERSION,
            header->spirv_minor, header->local_size[0], header->local_size[1],
            header->local_size[2]);
    if (header->specialized_axes) {
        const uint32_t axes = header->specialized_axes;
        fprintf(file, "specialized_axes%s%s%s\n", axes & 1 ? " x" : "", axes & 2 ? " y" : "",
                axes & 4 ? " z" : "");
    }
    fputs(header->local_size_by_id ? "local_size_by_id\n" : "", file);
    fputs(header->vulkan_memory_model ? "vulkan_memory_model\n" : "", file);
    if (header->workgroups != 1) {
        fprintf(file, "workgroups %u\n", header->workgroups);
    }
    if (header->subgroup_size) {
        fprintf(file, "subgroup_size %u\n", header->subgroup_size);
    }
    if (header->matrix_m) {
        fprintf(file, "matrix %u %u %u\n", header->matrix_m, header->matrix_n, header->matrix_k);
    }
    fputc('\n', file);
}

static void print_literals(FILE *file, const qc_program *program, const qc_instruction *instruction,
                           int indent) {
    const qc_value_type type = instruction->opcode == QC_DO_VECTOR_SHUFFLE
                                   ? qc_vector_type(QC_SCALAR_UNSIGNED, 32, 1)
                                   : instruction->type;
    for (uint32_t i = 0; i < instruction->literal_count; i++) {
        if (i % (LITERALS_ON_A_LINE - LITERALS_ON_A_LINE % type.count) == 0) {
            fprintf(file, "%s%*s:", i ? "\n" : " ", i ? indent + 4 : 0, "");
        }
        fputc(' ', file);
        qc_literal_print(file, type, qc_program_literals(program, instruction)[i]);
    }
}

static void print_instruction(FILE *file, const qc_program *program, uint32_t index, int indent) {
    const qc_instruction *instruction = &program->instructions[index];
    const qc_opcode opcode = instruction->opcode;
    fprintf(file, "%*s", indent, "");
    if (instruction->type.kind) {
        char type[QC_VALUE_TYPE_CAPACITY];
        qc_value_type_print(instruction->type, type);
        fprintf(file, "%%%u = %s ", index, type);
    } else if (opcode == QC_DO_FUNCTION) {
        fprintf(file, "%%%u = ", index);
    }
    fputs(qc_opcodes[opcode].name, file);
    if (instruction->number || opcode == QC_DO_CASE || opcode == QC_DO_SPECIALIZED ||
        opcode == QC_DO_COMPOSITE_EXTRACT || opcode == QC_DO_COMPOSITE_INSERT ||
        qc_opcodes[opcode].form == QC_FORM_EXTENDED) {
        fprintf(file, " [%u]", instruction->number);
    }
    for (unsigned modifier = 0; modifier < QC_MODIFIER_COUNT; modifier++) {
        if (instruction->modifiers >> modifier & 1) {
            fprintf(file, " %s", qc_modifier_names[modifier]);
        }
    }
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        fprintf(file, " %%%u", instruction->operands[i]);
    }
    print_literals(file, program, instruction, indent);
    fputc('\n', file);
}

size_t qc_program_text_capacity(const qc_program *program) {
    const size_t header = 256, longest_line = 4 * QC_PROGRAM_MAX_DEPTH + 128;
    size_t capacity = header + longest_line * program->count;
    for (uint32_t i = 0; i < program->count; i++) {
        /* Each with its share of the indentation of a continued line. */
        const qc_instruction *instruction = &program->instructions[i];
        capacity += (size_t)instruction->literal_count *
                    (qc_is_integer(instruction->type) && instruction->type.bits < 64 ? 18 : 32);
    }
    return capacity;
}

char *qc_program_text(const qc_program *program) {
    char *text = NULL;
    size_t length;
    FILE *file = qc_allocated(open_memstream(&text, &length));
    print_header(file, &program->header);
    int depth = 0;
    for (uint32_t i = 0; i < program->count; i++) {
        const qc_opcode opcode = program->instructions[i].opcode;
        const bool is_arm = opcode == QC_DO_ELSE || opcode == QC_DO_CASE || opcode == QC_DO_DEFAULT;
        depth -= opcode == QC_DO_END;
        print_instruction(file, program, i, 4 * (depth - is_arm));
        depth += qc_opens_block(opcode);
    }
    return qc_allocated(fclose(file) == 0 ? text : NULL);
}
