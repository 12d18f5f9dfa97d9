#include "gpu/faults/faults.h"

#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

const qc_fault *qc_fault_at(size_t index) {
    static const qc_fault *const tables[] = {qc_integer_faults, qc_float_faults,  qc_job_faults,
                                             qc_probe_faults,   qc_mutant_faults, qc_write_faults};
    for (size_t table = 0; table < sizeof tables / sizeof tables[0]; table++) {
        for (const qc_fault *fault = tables[table]; fault->name; fault++) {
            if (index-- == 0) {
                return fault;
            }
        }
    }
    return NULL;
}

static const qc_fault *row_of(const qc_fault *table, size_t index) {
    for (; table->name && index > 0; index--) {
        table++;
    }
    return table->name ? table : NULL;
}

const qc_fault *qc_narrow_fault_at(size_t index) {
    return row_of(qc_narrow_faults, index);
}

const qc_fault *qc_variation_at(size_t index) {
    return row_of(qc_variations, index);
}

static const qc_fault *find(const qc_fault *(*at)(size_t), const char *name) {
    size_t index = 0;
    while (at(index) && strcmp(at(index)->name, name) != 0) {
        index++;
    }
    return at(index);
}

const qc_fault *qc_fault_find(const char *name) {
    if (strncmp(name, "mutation-", strlen("mutation-")) == 0) {
        return find(qc_mutation_at, name);
    }
    const qc_fault *narrow = find(qc_narrow_fault_at, name);
    return narrow ? narrow : find(qc_fault_at, name);
}

const qc_fault *qc_variation_find(const char *name) {
    return find(qc_variation_at, name);
}

bool qc_fault_plant(const qc_fault *fault, const qc_problem *problem, qc_job *job) {
    return fault->transform(fault, problem, job);
}

bool qc_fault_depends_on_modules(const qc_fault *fault) {
    return fault->transform == qc_transform_modules || fault->transform == qc_transform_to_mutant;
}

bool qc_transform_modules(const qc_fault *fault, const qc_problem *problem, qc_job *job) {
    (void)problem;
    bool altered = false;
    for (uint32_t index = 0; index < job->pipeline_count; index++) {
        qc_job_pipeline *pipeline = &job->pipelines[index];
        const qc_spirv_words module =
            qc_spirv_rewrite(pipeline->code, pipeline->code_words, fault->rule, fault);
        if (module.data) {
            qc_job_set_code(job, pipeline, module.data, module.count);
            altered = true;
        }
        free(module.data);
    }
    return altered;
}

bool qc_transform_to_mutant(const qc_fault *fault, const qc_problem *problem, qc_job *job) {
    (void)problem;
    bool altered = false;
    for (uint32_t index = 0; index < job->pipeline_count; index++) {
        qc_job_pipeline *pipeline = &job->pipelines[index];
        char *name = qc_format("%s.%s", fault->name, pipeline->module);
        const qc_module *mutant = qc_module_find(qc_mutant_modules, name);
        free(name);
        if (mutant && mutant->code) {
            pipeline->module = mutant->name;
            pipeline->code = mutant->code;
            pipeline->code_words = mutant->code_end - mutant->code;
            altered = true;
        }
    }
    return altered;
}

bool qc_swap_opcode(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    const qc_fault_change change = qc_fault_change_of(rewriter);
    return instruction->opcode == change.from &&
           qc_spirv_replace(rewriter, instruction,
                            qc_spirv_emit_as(rewriter, instruction, change.to));
}

bool qc_swap_glsl_function(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    const qc_fault_change change = qc_fault_change_of(rewriter);
    if (qc_spirv_glsl_function(rewriter, instruction) != change.from) {
        return false;
    }
    uint32_t operands[5] = {0};
    memcpy(operands, instruction->operands, instruction->operand_count * sizeof *operands);
    operands[1] = change.to;
    return qc_spirv_replace(rewriter, instruction,
                            qc_spirv_emit(rewriter, SpvOpExtInst, instruction->type, operands,
                                          instruction->operand_count));
}

bool qc_is_float_product(const qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    return (instruction->opcode == SpvOpFMul || instruction->opcode == SpvOpVectorTimesScalar) &&
           qc_spirv_width(rewriter, instruction->type, SpvOpTypeFloat) == 32;
}

void qc_float_factors(qc_rewriter *rewriter, const qc_spirv_instruction *product,
                      uint32_t factors[2]) {
    factors[0] = product->operands[0];
    factors[1] = product->opcode == SpvOpFMul
                     ? product->operands[1]
                     : qc_spirv_splat(rewriter, product->type, product->operands[1]);
}
