#include "gpu/builtin/interface.h"

#include <stdlib.h>
#include <string.h>

#define SPIRV_MAGIC 0x07230203U
#define HEADER_WORDS 5
#define MAX_ID_BOUND 0x3fffffU /* SPIR-V's universal limit */

enum {
    OP_ENTRY_POINT = 15,
    OP_TYPE_IMAGE = 25,
    OP_TYPE_SAMPLED_IMAGE = 27,
    OP_TYPE_STRUCT = 30,
    OP_TYPE_POINTER = 32,
    OP_FUNCTION = 54,
    OP_FUNCTION_END = 56,
    OP_FUNCTION_CALL = 57,
    OP_VARIABLE = 59,
    OP_LOAD = 61,
    OP_ACCESS_CHAIN = 65,
    OP_DECORATE = 71,
};
enum { MODEL_COMPUTE = 5 };
enum { DECORATION_BUFFER_BLOCK = 3, DECORATION_BINDING = 33, DECORATION_SET = 34 };
enum { CLASS_STORAGE_BUFFER = 12 };
enum { DIMENSION_3D = 2, IMAGE_IS_STORAGE = 2 };

typedef struct id_facts {
    const uint32_t *type; /* the instruction that defines it, if it is a type that matters here */
    bool buffer_block, has_binding, is_called, is_function;
    uint32_t binding, set;
} id_facts;

typedef struct reader {
    id_facts *ids;
    uint32_t bound;
    bool has_main;
} reader;

static uint32_t opcode_of(const uint32_t *instruction) {
    return instruction ? instruction[0] & 0xffff : 0;
}

/* 0 where there is none, which is no id. */
static uint32_t operand(const uint32_t *instruction, uint32_t index) {
    return instruction && index < instruction[0] >> 16 ? instruction[index] : 0;
}

/* Ids out of range all share entry 0. */
static id_facts *facts(const reader *state, const uint32_t *instruction, uint32_t index) {
    const uint32_t id = operand(instruction, index);
    return &state->ids[id < state->bound ? id : 0];
}

static const char *describe_variable(const reader *state, const uint32_t *variable) {
    const id_facts *pointee = facts(state, facts(state, variable, 1)->type, 3);
    const uint32_t *type = pointee->type;
    switch (opcode_of(type)) {
    case OP_TYPE_STRUCT:
        return operand(variable, 3) == CLASS_STORAGE_BUFFER || pointee->buffer_block
                   ? "a storage buffer"
                   : "a uniform buffer";
    case OP_TYPE_SAMPLED_IMAGE:
        return operand(facts(state, type, 2)->type, 3) == DIMENSION_3D ? "a sampled 3D image"
                                                                       : "a sampled 2D image";
    case OP_TYPE_IMAGE:
        if (operand(type, 7) == IMAGE_IS_STORAGE) {
            return operand(type, 3) == DIMENSION_3D ? "a 3D storage image" : "a 2D storage image";
        }
        return "an image without a sampler";
    default:
        return "an array or a sampler";
    }
}

static bool note_variable(const reader *state, const uint32_t *variable,
                          qc_module_interface *interface, qc_message *message) {
    const id_facts *own = facts(state, variable, 2);
    if (!own->has_binding) {
        return true;
    }
    if (own->set != 0 || own->binding >= QC_MAX_BINDINGS) {
        qc_message_set(message, "it uses binding %u of set %u, which no kernel has", own->binding,
                       own->set);
        return false;
    }
    const char *kind = describe_variable(state, variable);
    const char *earlier = interface->bindings[own->binding];
    if (earlier && strcmp(earlier, kind) != 0) {
        qc_message_set(message, "its binding %u is both %s and %s", own->binding, earlier, kind);
        return false;
    }
    interface->bindings[own->binding] = kind;
    return true;
}

static void note_decoration(id_facts *target, uint32_t decoration, uint32_t value) {
    if (decoration == DECORATION_BUFFER_BLOCK) {
        target->buffer_block = true;
    } else if (decoration == DECORATION_BINDING) {
        target->has_binding = true;
        target->binding = value;
    } else if (decoration == DECORATION_SET) {
        target->set = value;
    }
}

static bool read_instruction(reader *state, const uint32_t *instruction,
                             qc_module_interface *interface, qc_message *message) {
    switch (opcode_of(instruction)) {
    case OP_ENTRY_POINT:
        facts(state, instruction, 2)->is_called = true;
        state->has_main |= operand(instruction, 1) == MODEL_COMPUTE && instruction[0] >> 16 > 4 &&
                           memcmp(&instruction[3], "main", 5) == 0;
        return true;
    case OP_DECORATE:
        note_decoration(facts(state, instruction, 1), operand(instruction, 2),
                        operand(instruction, 3));
        return true;
    case OP_TYPE_IMAGE:
    case OP_TYPE_SAMPLED_IMAGE:
    case OP_TYPE_STRUCT:
    case OP_TYPE_POINTER:
        facts(state, instruction, 1)->type = instruction;
        return true;
    case OP_FUNCTION:
        facts(state, instruction, 2)->is_function = true;
        return true;
    case OP_FUNCTION_CALL:
        facts(state, instruction, 3)->is_called = true;
        return true;
    case OP_LOAD:
    case OP_ACCESS_CHAIN: {
        const id_facts *base = facts(state, instruction, 3);
        if (base->has_binding && base->binding < QC_MAX_BINDINGS) {
            interface->used[base->binding] = true;
        }
        return true;
    }
    case OP_VARIABLE:
        return note_variable(state, instruction, interface, message);
    default:
        return true;
    }
}

static bool read_instructions(reader *state, const uint32_t *code, size_t words,
                              qc_module_interface *interface, qc_message *message) {
    const uint32_t *last = NULL;
    for (size_t at = HEADER_WORDS; at < words; at += code[at] >> 16) {
        if (code[at] >> 16 == 0 || code[at] >> 16 > words - at) {
            qc_message_set(message, "its SPIR-V is damaged or cut short at word %zu", at);
            return false;
        }
        last = &code[at];
        if (!read_instruction(state, last, interface, message)) {
            return false;
        }
    }
    bool whole = opcode_of(last) == OP_FUNCTION_END;
    for (uint32_t id = 0; id < state->bound; id++) {
        whole &= state->ids[id].is_function || !state->ids[id].is_called;
    }
    if (!whole) {
        qc_message_set(message, "its SPIR-V is cut short");
        return false;
    }
    if (!state->has_main) {
        qc_message_set(message, "it has no compute entry point named main");
    }
    return state->has_main;
}

bool qc_module_interface_read(const uint32_t *code, size_t words, qc_module_interface *interface,
                              qc_message *message) {
    *interface = (qc_module_interface){0};
    if (words < HEADER_WORDS || code[0] != SPIRV_MAGIC || code[3] > MAX_ID_BOUND) {
        qc_message_set(message, "it is not SPIR-V");
        return false;
    }
    if (code[1] > 0x10300) {
        qc_message_set(message,
                       "it is SPIR-V %u.%u, and Vulkan 1.1 takes 1.3 at most: compile it "
                       "with --target-env vulkan1.1",
                       code[1] >> 16, (code[1] >> 8) & 0xff);
        return false;
    }
    reader state = {.ids = calloc(code[3] + 1, sizeof(id_facts)), .bound = code[3]};
    if (!state.ids) {
        qc_message_set(message, "there is no memory to read it");
        return false;
    }
    const bool ok = read_instructions(&state, code, words, interface, message);
    free(state.ids);
    return ok;
}
