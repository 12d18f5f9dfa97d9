/* The automatic mutations: each changes one operator of one function of the kernels. */
#include "gpu/faults/faults.h"
#include "util/memory.h"

#include <string.h>

#define MOST_MUTATIONS 8192

static const struct swap {
    qc_fault_change change;
    bool glsl;
    const char *text;
} swaps[] = {
    {{SpvOpIAdd, SpvOpISub}, false, "+ becomes -"},
    {{SpvOpISub, SpvOpIAdd}, false, "- becomes +"},
    {{SpvOpIMul, SpvOpIAdd}, false, "* becomes +"},
    {{SpvOpSDiv, SpvOpIMul}, false, "/ becomes *"},
    {{SpvOpUDiv, SpvOpIMul}, false, "/ becomes *"},
    {{SpvOpFAdd, SpvOpFSub}, false, "a float + becomes -"},
    {{SpvOpFMul, SpvOpFAdd}, false, "a float * becomes +"},
    {{SpvOpLogicalAnd, SpvOpLogicalOr}, false, "&& becomes ||"},
    {{SpvOpIEqual, SpvOpINotEqual}, false, "== becomes !="},
    {{SpvOpINotEqual, SpvOpIEqual}, false, "!= becomes =="},
    {{SpvOpSLessThan, SpvOpSLessThanEqual}, false, "< becomes <="},
    {{SpvOpULessThan, SpvOpULessThanEqual}, false, "< becomes <="},
    {{SpvOpSLessThanEqual, SpvOpSLessThan}, false, "<= becomes <"},
    {{SpvOpULessThanEqual, SpvOpULessThan}, false, "<= becomes <"},
    {{SpvOpSGreaterThan, SpvOpSGreaterThanEqual}, false, "> becomes >="},
    {{SpvOpUGreaterThan, SpvOpUGreaterThanEqual}, false, "> becomes >="},
    {{SpvOpSGreaterThanEqual, SpvOpSGreaterThan}, false, ">= becomes >"},
    {{SpvOpUGreaterThanEqual, SpvOpUGreaterThan}, false, ">= becomes >"},
    {{SpvOpShiftRightLogical, SpvOpShiftLeftLogical}, false, ">> becomes <<"},
    {{SpvOpShiftRightArithmetic, SpvOpShiftLeftLogical}, false, ">> becomes <<"},
    {{SpvOpShiftLeftLogical, SpvOpShiftRightLogical}, false, "<< becomes >>"},
    {{SpvOpBitwiseAnd, SpvOpBitwiseOr}, false, "& becomes |"},
    {{SpvOpBitwiseOr, SpvOpBitwiseAnd}, false, "| becomes &"},
    {{SpvOpConvertSToF, SpvOpConvertUToF}, false, "int to float loses the sign"},
    {{GLSLstd450SMin, GLSLstd450SMax}, true, "min becomes max"},
    {{GLSLstd450SMax, GLSLstd450SMin}, true, "max becomes min"},
    {{GLSLstd450FMax, GLSLstd450FMin}, true, "a float max becomes min"},
    {{GLSLstd450RoundEven, GLSLstd450Floor}, true, "roundEven becomes floor"},
};

typedef struct mutation {
    qc_fault fault;
    char *name, *description;
} mutation;

typedef struct mutation_list {
    mutation *found;
    size_t count;
    const char *module;
    uint64_t function;
    bool function_is_new;
} mutation_list;

static bool mutate(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    const qc_fault *fault = rewriter->parameters;
    return rewriter->position == fault->position &&
           qc_spirv_function_hash(rewriter) == fault->function &&
           (instruction->opcode == SpvOpExtInst ? qc_swap_glsl_function(rewriter, instruction)
                                                : qc_swap_opcode(rewriter, instruction));
}

static void add(mutation_list *all, const qc_rewriter *rewriter,
                const qc_spirv_instruction *instruction, const struct swap *swap) {
    mutation *added = &all->found[all->count];
    const char *function = qc_spirv_name(rewriter, rewriter->function[2]);
    added->name = qc_format("mutation-%zu", all->count++);
    added->description =
        qc_format("%s in %.*s(), at %%%u of %s", swap->text, (int)strcspn(function, "("), function,
                  instruction->result, all->module);
    added->fault = (qc_fault){.name = added->name,
                              .sort = QC_FAULT_MUTATION,
                              .description = added->description,
                              .transform = qc_transform_modules,
                              .rule = mutate,
                              .change = swap->change,
                              .function = all->function,
                              .position = rewriter->position};
}

/* A rule that changes nothing, and notes what could be changed. */
static bool note_site(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    mutation_list *all = (mutation_list *)rewriter->parameters;
    if (instruction->opcode == SpvOpFunction) {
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

static const mutation_list *all_mutations(void) {
    static mutation_list all;
    if (all.found) {
        return &all;
    }
    all.found = qc_allocate(MOST_MUTATIONS, sizeof *all.found);
    for (const qc_module *module = qc_modules; module->name; module++) {
        if (module->code && strncmp(module->name, "probe", strlen("probe")) != 0) {
            all.module = module->name;
            qc_spirv_rewrite(module->code, module->code_end - module->code, note_site, &all);
        }
    }
    return &all;
}

const qc_fault *qc_mutation_at(size_t index) {
    const mutation_list *all = all_mutations();
    return index < all->count ? &all->found[index].fault : NULL;
}
