/* A program's inputs and answers, as a table for people. */
#include "cases/programs/programs.h"
#include "ref/programs/evaluate.h"
#include "util/memory.h"

#include <string.h>

static void print_element(FILE *file, qc_value_type type, const uint8_t *bytes) {
    for (unsigned i = 0; i < type.count; i++) {
        fputs(i ? " " : "", file);
        qc_literal_print(file, type, qc_number_read(bytes + i * type.bits / 8, type.bits));
    }
}

static void print_title(FILE *file, const qc_instruction *instruction, uint32_t index,
                        qc_value_type type) {
    char name[QC_VALUE_TYPE_CAPACITY];
    qc_value_type_print(type, name);
    const bool is_output = instruction->opcode == QC_DO_OUTPUT;
    fprintf(file, "\n%s %%%u, of type %s, by %s:\n", qc_opcodes[instruction->opcode].name,
            is_output ? instruction->operands[0] : index, name,
            qc_is_memory(instruction) ? "element" : "invocation");
}

static void print_input(FILE *file, const qc_program *program, uint32_t index) {
    const qc_instruction *input = &program->instructions[index];
    const uint32_t count = input->type.count;
    print_title(file, input, index, input->type);
    for (uint32_t i = 0; i < qc_program_invocations(program) * count; i++) {
        if (i % count == 0) {
            fprintf(file, "%6u:", i / count);
        }
        fputc(' ', file);
        qc_literal_print(file, input->type,
                         qc_program_literals(program, input)[i % input->literal_count]);
        fputs(i % count == count - 1 ? "\n" : "", file);
    }
}

static void print_result(FILE *file, const qc_program *program, const qc_evaluation *evaluation,
                         uint32_t index, const uint8_t *actual) {
    qc_value_type type;
    const uint32_t length = qc_program_result_length(program, index, &type);
    if (length) {
        print_title(file, &program->instructions[index], index, type);
    }
    for (uint32_t i = 0; i < length; i++) {
        const uint32_t offset = evaluation->layout.offsets[index] + i * qc_type_stride(type);
        fprintf(file, "%6u: right ", i);
        print_element(file, type, evaluation->output + offset);
        if (actual &&
            memcmp(actual + offset, evaluation->output + offset, qc_type_stride(type)) != 0) {
            fputs("   WRONG: got ", file);
            print_element(file, type, actual + offset);
        }
        fputc('\n', file);
    }
}

char *qc_program_answers(const qc_program *program, const void *actual) {
    char *text = NULL;
    size_t length;
    FILE *file = qc_allocated(open_memstream(&text, &length));
    qc_evaluation evaluation;
    qc_error error;
    const bool defined = qc_program_evaluate(program, false, &evaluation, &error);
    fprintf(file, "%s\n",
            defined ? "Each byte of an output that the program does not write keeps the value 0xa5."
                    : error.text);
    for (uint32_t i = 0; defined && i < program->count; i++) {
        if (program->instructions[i].opcode == QC_DO_INPUT) {
            print_input(file, program, i);
        }
    }
    for (uint32_t i = 0; defined && i < program->count; i++) {
        print_result(file, program, &evaluation, i, actual);
    }
    qc_evaluation_free(&evaluation);
    return qc_allocated(fclose(file) == 0 ? text : NULL);
}
