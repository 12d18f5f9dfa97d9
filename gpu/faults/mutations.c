/* The automatic mutations: each changes one operator of one function of the kernels. */
#include "gpu/faults/faults.h"

#include <stdlib.h>
#include <string.h>

#define MOST_MUTATIONS 8192

static const struct swap {
    qc_change change;
    bool glsl;
    const char *text;
} swaps[] = {
    {{OP_I_ADD, OP_I_SUB}, false, "+ becomes -"},
    {{OP_I_SUB, OP_I_ADD}, false, "- becomes +"},
    {{OP_I_MUL, OP_I_ADD}, false, "* becomes +"},
    {{OP_S_DIV, OP_I_MUL}, false, "/ becomes *"},
    {{OP_U_DIV, OP_I_MUL}, false, "/ becomes *"},
    {{OP_F_ADD, OP_F_SUB}, false, "a float + becomes -"},
    {{OP_F_MUL, OP_F_ADD}, false, "a float * becomes +"},
    {{OP_LOGICAL_AND, OP_LOGICAL_OR}, false, "&& becomes ||"},
    {{OP_I_EQUAL, OP_I_NOT_EQUAL}, false, "== becomes !="},
    {{OP_I_NOT_EQUAL, OP_I_EQUAL}, false, "!= becomes =="},
    {{OP_S_LESS_THAN, OP_S_LESS_THAN_EQUAL}, false, "< becomes <="},
    {{OP_U_LESS_THAN, OP_U_LESS_THAN_EQUAL}, false, "< becomes <="},
    {{OP_S_LESS_THAN_EQUAL, OP_S_LESS_THAN}, false, "<= becomes <"},
    {{OP_U_LESS_THAN_EQUAL, OP_U_LESS_THAN}, false, "<= becomes <"},
    {{OP_S_GREATER_THAN, OP_S_GREATER_THAN_EQUAL}, false, "> becomes >="},
    {{OP_U_GREATER_THAN, OP_U_GREATER_THAN_EQUAL}, false, "> becomes >="},
    {{OP_S_GREATER_THAN_EQUAL, OP_S_GREATER_THAN}, false, ">= becomes >"},
    {{OP_U_GREATER_THAN_EQUAL, OP_U_GREATER_THAN}, false, ">= becomes >"},
    {{OP_SHIFT_RIGHT_LOGICAL, OP_SHIFT_LEFT_LOGICAL}, false, ">> becomes <<"},
    {{OP_SHIFT_RIGHT_ARITHMETIC, OP_SHIFT_LEFT_LOGICAL}, false, ">> becomes <<"},
    {{OP_SHIFT_LEFT_LOGICAL, OP_SHIFT_RIGHT_LOGICAL}, false, "<< becomes >>"},
    {{OP_BITWISE_AND, OP_BITWISE_OR}, false, "& becomes |"},
    {{OP_BITWISE_OR, OP_BITWISE_AND}, false, "| becomes &"},
    {{OP_CONVERT_S_TO_F, OP_CONVERT_U_TO_F}, false, "int to float loses the sign"},
    {{GLSL_S_MIN, GLSL_S_MAX}, true, "min becomes max"},
    {{GLSL_S_MAX, GLSL_S_MIN}, true, "max becomes min"},
    {{GLSL_F_MAX, GLSL_F_MIN}, true, "a float max becomes min"},
    {{GLSL_ROUND_EVEN, GLSL_FLOOR}, true, "roundEven becomes floor"},
};

typedef struct mutation {
    qc_fault fault;
    char name[24];
    qc_message description;
} mutation;

typedef struct census {
    mutation *found;
    size_t count;
    const char *module;
    uint64_t function;
    bool function_is_new;
} census;

static bool mutate(qc_rewriter *rewriter, const qc_instruction *instruction) {
    const qc_fault *fault = rewriter->parameters;
    return rewriter->position == fault->position &&
           qc_spirv_function_hash(rewriter) == fault->function &&
           (instruction->opcode == OP_EXT_INST ? qc_swap_glsl_function(rewriter, instruction)
                                               : qc_swap_opcode(rewriter, instruction));
}

static void add(census *all, const qc_rewriter *rewriter, const qc_instruction *instruction,
                const struct swap *swap) {
    mutation *added = &all->found[all->count];
    const char *function = qc_spirv_name(rewriter, rewriter->function[2]);
    (void)snprintf(added->name, sizeof added->name, "mutation-%zu", all->count++);
    qc_message_set(&added->description, "%s in %.*s(), at %%%u of %s", swap->text,
                   (int)strcspn(function, "("), function, instruction->result, all->module);
    added->fault = (qc_fault){.name = added->name,
                              .sort = QC_FAULT_MUTATION,
                              .description = added->description.text,
                              .cause = "",
                              .transform = qc_transform_modules,
                              .rule = mutate,
                              .change = swap->change,
                              .function = all->function,
                              .position = rewriter->position};
}

/* A rule that changes nothing, and notes what could be changed. */
static bool note_site(qc_rewriter *rewriter, const qc_instruction *instruction) {
    census *all = (census *)rewriter->parameters;
    if (instruction->opcode == OP_FUNCTION) {
        all->function = qc_spirv_function_hash(rewriter);
        all->function_is_new = true;
        for (size_t index = 0; index < all->count; index++) {
            all->function_is_new &= all->found[index].fault.function != all->function;
        }
    }
    const uint32_t function = qc_spirv_glsl_function(rewriter, instruction);
    for (size_t index = 0; all->function_is_new && index < sizeof swaps / sizeof *swaps; index++) {
        if (swaps[index].change.from == (swaps[index].glsl ? function : instruction->opcode) &&
            all->count < MOST_MUTATIONS) {
            add(all, rewriter, instruction, &swaps[index]);
        }
    }
    return false;
}

static const census *take_census(void) {
    static census all;
    if (all.found) {
        return &all;
    }
    all.found = calloc(MOST_MUTATIONS, sizeof *all.found);
    if (!all.found) {
        abort();
    }
    for (const qc_module *module = qc_modules; module->name; module++) {
        if (module->code && strncmp(module->name, "probe", strlen("probe")) != 0) {
            all.module = module->name;
            qc_spirv_rewrite(module->code, module->code_end - module->code, note_site, &all);
        }
    }
    return &all;
}

const qc_fault *qc_mutation_at(size_t index) {
    const census *all = take_census();
    return index < all->count ? &all->found[index].fault : NULL;
}
