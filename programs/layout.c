#include "programs/layout.h"

#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

/* That of the widest type, four components of 64 bits. */
#define ALIGNMENT 32u
#define UNUSED_BYTE 0xA5

static uint32_t round_up(uint32_t bytes, uint32_t step) {
    return (bytes + step - 1) / step * step;
}

static uint32_t place(uint32_t *end, uint32_t alignment, uint32_t bytes) {
    const uint32_t offset = round_up(*end, alignment);
    *end = offset + bytes;
    return offset;
}

uint32_t qc_program_result_length(const qc_program *program, uint32_t index, qc_value_type *type) {
    const qc_instruction *instruction = &program->instructions[index];
    if (instruction->opcode == QC_DO_OUTPUT) {
        *type = qc_operand_type(program, instruction, 0);
        return qc_program_invocations(program);
    }
    *type = instruction->type;
    return instruction->modifiers & QC_MODIFIER(BUFFER) ? instruction->number : 0;
}

bool qc_program_has_results(const qc_program *program) {
    qc_value_type type;
    for (uint32_t i = 0; i < program->count; i++) {
        if (qc_program_result_length(program, i, &type)) {
            return true;
        }
    }
    return false;
}

static void place_results(const qc_program *program, qc_program_layout *layout, bool preset) {
    uint32_t depth = 0;
    bool in_function = false, may_have_returned = false;
    for (uint32_t i = 0; i < program->count; i++) {
        const qc_opcode opcode = program->instructions[i].opcode;
        in_function = depth == 0 ? opcode == QC_DO_FUNCTION : in_function;
        may_have_returned |= opcode == QC_DO_RETURN && !in_function;
        depth += qc_opens_block(opcode);
        depth -= opcode == QC_DO_END;
        qc_value_type type;
        const uint32_t length = qc_program_result_length(program, i, &type);
        const uint32_t bytes = length * qc_type_stride(type);
        const bool all_written = opcode == QC_DO_OUTPUT && depth == 0 && !may_have_returned &&
                                 type.count != 3 && bytes % ALIGNMENT == 0;
        if (length && all_written != preset) {
            layout->offsets[i] = place(&layout->output_bytes, ALIGNMENT, bytes);
        }
    }
    layout->output_bytes = round_up(layout->output_bytes ? layout->output_bytes : 1, ALIGNMENT);
}

qc_program_layout qc_program_lay_out(const qc_program *program) {
    qc_program_layout layout = {.offsets = qc_allocate(program->count + 1, sizeof(uint32_t)),
                                .push_bytes = QC_PROGRAM_ADDRESS_BYTES};
    for (uint32_t i = 0; i < program->count; i++) {
        const qc_instruction *instruction = &program->instructions[i];
        const uint32_t stride = qc_type_stride(instruction->type);
        if (instruction->opcode == QC_DO_UNIFORM) {
            layout.offsets[i] = place(&layout.uniform_bytes, stride, stride);
        } else if (instruction->opcode == QC_DO_PUSH) {
            layout.offsets[i] = place(&layout.push_bytes, stride, stride);
        } else if (instruction->modifiers & QC_MODIFIER(SHARED)) {
            place(&layout.shared_bytes, ALIGNMENT, stride * instruction->number);
        }
    }
    layout.uniform_bytes = round_up(layout.uniform_bytes ? layout.uniform_bytes : 1, ALIGNMENT);
    layout.input_bytes = layout.uniform_bytes;
    place_results(program, &layout, true);
    layout.preset_bytes = layout.output_bytes;
    place_results(program, &layout, false);
    for (uint32_t i = 0; i < program->count; i++) {
        const qc_instruction *instruction = &program->instructions[i];
        if (instruction->opcode == QC_DO_INPUT) {
            const uint32_t stride = qc_type_stride(instruction->type);
            layout.offsets[i] =
                place(&layout.input_bytes, ALIGNMENT, stride * qc_program_invocations(program));
        } else if (instruction->opcode == QC_DO_VIEW) {
            layout.offsets[i] = layout.offsets[instruction->operands[0]];
        }
    }
    layout.input_bytes = round_up(layout.input_bytes, ALIGNMENT);
    return layout;
}

void qc_program_layout_free(qc_program_layout *layout) {
    free(layout->offsets);
    layout->offsets = NULL;
}

uint64_t qc_number_read(const uint8_t *bytes, unsigned bits) {
    uint64_t number = 0;
    for (unsigned i = 0; i < bits / 8; i++) {
        number |= (uint64_t)bytes[i] << 8 * i;
    }
    return number;
}

void qc_number_write(uint8_t *bytes, unsigned bits, uint64_t number) {
    for (unsigned i = 0; i < bits / 8; i++) {
        bytes[i] = (uint8_t)(number >> 8 * i);
    }
}

static void write_literals(const qc_program *program, const qc_program_layout *layout,
                           uint32_t index, uint32_t elements, uint8_t *bytes) {
    const qc_instruction *instruction = &program->instructions[index];
    const qc_value_type type = instruction->type;
    const uint64_t *literals = qc_program_literals(program, instruction);
    for (uint32_t i = 0; i < elements * type.count; i++) {
        const uint32_t at = i / type.count * qc_type_stride(type) + i % type.count * type.bits / 8;
        qc_number_write(bytes + layout->offsets[index] + at, type.bits,
                        literals[i % instruction->literal_count]);
    }
}

void qc_program_write_inputs(const qc_program *program, const qc_program_layout *layout,
                             uint8_t *bytes) {
    memset(bytes, UNUSED_BYTE, layout->input_bytes);
    for (uint32_t i = 0; i < program->count; i++) {
        if (program->instructions[i].opcode == QC_DO_UNIFORM) {
            write_literals(program, layout, i, 1, bytes);
        } else if (program->instructions[i].opcode == QC_DO_INPUT) {
            write_literals(program, layout, i, qc_program_invocations(program), bytes);
        }
    }
}

void qc_program_write_preset(const qc_program *program, const qc_program_layout *layout,
                             uint8_t *bytes) {
    memset(bytes, UNUSED_BYTE, layout->preset_bytes);
    for (uint32_t i = 0; i < program->count; i++) {
        if (program->instructions[i].modifiers & QC_MODIFIER(BUFFER)) {
            write_literals(program, layout, i, program->instructions[i].number, bytes);
        }
    }
}

void qc_program_write_push(const qc_program *program, const qc_program_layout *layout,
                           uint8_t *bytes) {
    memset(bytes, 0, layout->push_bytes);
    for (uint32_t i = 0; i < program->count; i++) {
        if (program->instructions[i].opcode == QC_DO_PUSH) {
            write_literals(program, layout, i, 1, bytes);
        }
    }
}

uint32_t qc_program_result_at(const qc_program *program, const qc_program_layout *layout,
                              uint32_t offset, uint32_t *element) {
    for (uint32_t i = 0; i < program->count; i++) {
        qc_value_type type;
        const uint32_t length = qc_program_result_length(program, i, &type);
        if (length && offset >= layout->offsets[i]) {
            *element = (offset - layout->offsets[i]) / qc_type_stride(type);
            if (*element < length) {
                return i;
            }
        }
    }
    return QC_NO_VALUE;
}
