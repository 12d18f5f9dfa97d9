/* Loads, stores and atomics, and the search for races among them. */
#include "ref/programs/machine.h"

#include <stddef.h>

#define OUT_OF_RANGE "the index is out of range"
#define UNSET "memory is read before it is written"

/* Any other kind is an unordered atomic. */
enum { KIND_ORDERED, KIND_READ };

/* False where the access races with those in the set. */
static bool join(qc_access_set *set, uint16_t who, uint16_t kind) {
    if (!set->who) {
        *set = (qc_access_set){who, kind};
        return true;
    }
    set->kind = set->kind == kind ? kind : KIND_ORDERED;
    set->who = set->who == who ? who : QC_SEVERAL;
    return set->who != QC_SEVERAL || set->kind != KIND_ORDERED;
}

static const char *touch(qc_machine *machine, uint32_t memory, uint64_t offset, unsigned bits,
                         uint16_t who, uint16_t kind, bool reads) {
    const qc_instruction *variable = &machine->program->instructions[memory];
    const bool is_shared = variable->modifiers & QC_MODIFIER(SHARED);
    if (offset + bits / 8 >
        (uint64_t)qc_memory_length(machine->program, variable) * qc_type_stride(variable->type)) {
        return OUT_OF_RANGE;
    }
    for (unsigned i = 0; i < bits / 8; i++) {
        qc_byte_history *history = &machine->slots[memory].history[offset + i];
        if (history->epoch != machine->epoch) {
            history->epoch = machine->epoch;
            history->invocations = (qc_access_set){0};
        }
        if (!join(&history->invocations, who, kind) ||
            !join(&history->workgroups, (uint16_t)(machine->workgroup + 1), kind)) {
            return "invocations race for this memory";
        }
        if (reads && is_shared && !history->written &&
            !(variable->modifiers & QC_MODIFIER(ZEROED))) {
            return UNSET;
        }
        history->written |= kind != KIND_READ;
    }
    return NULL;
}

const char *qc_memory_access(qc_machine *machine, uint32_t memory, uint64_t offset,
                             qc_value_type type, uint16_t who, bool write, uint64_t *number) {
    const char *broken =
        touch(machine, memory, offset, type.bits, who, write ? KIND_ORDERED : KIND_READ, !write);
    if (broken) {
        return broken;
    }
    uint8_t *bytes = machine->slots[memory].bytes + offset;
    const bool is_float = type.kind == QC_SCALAR_FLOAT;
    /* A matrix can be loaded from memory of any type. */
    for (unsigned i = 0; i < type.bits / 8u; i++) {
        uint8_t *zero_bits = &machine->slots[memory].history[offset + i].zero_bits;
        if (write) {
            *zero_bits = is_float && *number == 0 ? type.bits : 0;
        } else if (*zero_bits && (!is_float || *zero_bits != type.bits)) {
            return QC_RULE_SIGN_OF_ZERO;
        }
    }
    if (write) {
        const qc_instruction *variable = &machine->program->instructions[memory];
        const bool hidden =
            (variable->modifiers & QC_MODIFIER(SHARED)) && variable->type.kind == QC_SCALAR_FLOAT;
        qc_number_write(bytes, type.bits, *number);
        return is_float && !hidden && *number == 0 ? QC_RULE_SIGN_OF_ZERO : NULL;
    }
    *number = qc_number_read(bytes, type.bits);
    return is_float && !qc_real_number(qc_real_value(*number, type.bits), type.bits, number)
               ? "the bits are those of a denormal, an infinity or a NaN"
               : NULL;
}

static const char *transfer(qc_machine *machine, uint32_t index, uint32_t local) {
    const qc_instruction *instruction = &machine->program->instructions[index];
    const bool write = instruction->opcode == QC_DO_STORE;
    const uint32_t memory = instruction->operands[0];
    const uint32_t value = write ? instruction->operands[1] : index;
    const qc_instruction *variable = &machine->program->instructions[memory];
    const qc_value_type type = variable->type;
    const uint32_t length = qc_memory_length(machine->program, variable);
    uint32_t next = write ? 2 : 1;
    uint64_t element = 0, component = 0;
    if (length) {
        element = *qc_value_of(machine, instruction->operands[next++], local);
    }
    if (next < instruction->operand_count) {
        component = *qc_value_of(machine, instruction->operands[next], local);
    }
    /* SPIR-V takes an index as signed. */
    const unsigned index_bits =
        length ? qc_operand_type(machine->program, instruction, write ? 2 : 1).bits : 32;
    if ((length && element >= length) || element >> (index_bits - 1) || component >= type.count) {
        return OUT_OF_RANGE;
    }
    const qc_slot *slot = &machine->slots[memory];
    uint64_t *numbers = qc_value_of(machine, value, local);
    const char *broken = NULL;
    for (uint32_t i = 0; !broken && i < machine->slots[value].width; i++) {
        const size_t own = (size_t)local * slot->width + element * type.count + component + i;
        if (slot->bytes) {
            const uint64_t offset =
                element * qc_type_stride(type) + (component + i) * type.bits / 8;
            broken = qc_memory_access(machine, memory, offset, type, (uint16_t)(local + 1), write,
                                      &numbers[i]);
        } else if (write) {
            slot->values[own] = numbers[i];
            slot->set[own] = true;
        } else {
            numbers[i] = slot->values[own];
            broken = slot->set[own] ? NULL : UNSET;
        }
    }
    return broken;
}

static const char *atomic(qc_machine *machine, uint32_t index, uint32_t local) {
    static const qc_opcode steps[] = {QC_DO_I_ADD,       QC_DO_I_SUB,      QC_DO_S_MIN,
                                      QC_DO_S_MAX,       QC_DO_U_MIN,      QC_DO_U_MAX,
                                      QC_DO_BITWISE_AND, QC_DO_BITWISE_OR, QC_DO_BITWISE_XOR};
    const qc_instruction *instruction = &machine->program->instructions[index];
    const uint32_t *operands = instruction->operands;
    const unsigned bits = instruction->type.bits;
    const uint64_t element = *qc_value_of(machine, operands[instruction->operand_count - 1], local);
    const bool commutes = instruction->opcode < QC_DO_ATOMIC_EXCHANGE;
    /* Atomics through two views, which may differ in width, are never taken to commute. */
    const uint16_t kind =
        (uint16_t)((operands[0] + 1) * 15 + instruction->opcode - QC_DO_ATOMIC_I_ADD);
    if (element >= QC_PROGRAM_MAX_BUFFER_BYTES ||
        element >>
            (qc_operand_type(machine->program, instruction, instruction->operand_count - 1).bits -
             1)) {
        return OUT_OF_RANGE;
    }
    const char *broken =
        touch(machine, operands[0], element * bits / 8, bits, (uint16_t)(local + 1),
              commutes && !machine->slots[index].used ? kind : KIND_ORDERED, true);
    if (broken) {
        return broken;
    }
    uint8_t *bytes = machine->slots[operands[0]].bytes + element * bits / 8;
    const uint64_t old = qc_number_read(bytes, bits);
    uint64_t value = *qc_value_of(machine, operands[1], local);
    if (commutes) {
        value =
            qc_evaluate_total(steps[instruction->opcode - QC_DO_ATOMIC_I_ADD], old, value, bits);
    } else if (instruction->opcode == QC_DO_ATOMIC_COMPARE_EXCHANGE &&
               old != *qc_value_of(machine, operands[2], local)) {
        value = old;
    }
    qc_number_write(bytes, bits, value);
    *qc_value_of(machine, index, local) = old;
    return NULL;
}

static const char *output(const qc_machine *machine, uint32_t index, uint32_t local) {
    const qc_instruction *instruction = &machine->program->instructions[index];
    const qc_value_type type = qc_operand_type(machine->program, instruction, 0);
    const uint64_t *numbers = qc_value_of(machine, instruction->operands[0], local);
    uint8_t *bytes = machine->output + machine->layout->offsets[index] +
                     (machine->workgroup * machine->local_count + local) * qc_type_stride(type);
    for (unsigned i = 0; i < type.count; i++) {
        if (type.kind == QC_SCALAR_FLOAT && numbers[i] == 0) {
            return QC_RULE_SIGN_OF_ZERO;
        }
        qc_number_write(bytes + i * type.bits / 8, type.bits, numbers[i]);
    }
    return NULL;
}

static void declare(const qc_machine *machine, uint32_t index, uint32_t local) {
    const qc_instruction *variable = &machine->program->instructions[index];
    const qc_slot *slot = &machine->slots[index];
    for (uint32_t i = 0; i < slot->width; i++) {
        slot->set[local * slot->width + i] = variable->operand_count;
        if (variable->operand_count) {
            const uint32_t initial = variable->operands[0];
            slot->values[local * slot->width + i] =
                qc_value_of(machine, initial, local)[i % machine->slots[initial].width];
        }
    }
}

const char *qc_evaluate_memory(qc_machine *machine, uint32_t index) {
    const qc_opcode opcode = machine->program->instructions[index].opcode;
    const char *broken = NULL;
    machine->epoch += opcode == QC_DO_BARRIER;
    for (uint32_t local = 0; !broken && local < machine->local_count; local++) {
        if (!machine->active[local]) {
            continue;
        }
        if (opcode == QC_DO_OUTPUT) {
            broken = output(machine, index, local);
        } else if (opcode == QC_DO_VARIABLE) {
            declare(machine, index, local);
        } else if (opcode == QC_DO_LOAD || opcode == QC_DO_STORE) {
            broken = transfer(machine, index, local);
        } else if (opcode >= QC_DO_ATOMIC_I_ADD) {
            broken = atomic(machine, index, local);
        }
    }
    return broken;
}
