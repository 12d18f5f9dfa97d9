/* Faults to plant in a job, which the suite must catch, and legal variations, which it must pass.
 */
#ifndef QC_GPU_FAULTS_FAULTS_H
#define QC_GPU_FAULTS_FAULTS_H

#include "gpu/job/job.h"
#include "gpu/spirv/rewriter.h"
#include "shaders/modules.h"

typedef enum qc_fault_sort {
    QC_FAULT_DRIVER,
    QC_FAULT_KERNEL,
    QC_FAULT_WRITE,
    QC_FAULT_MUTATION, /* made automatically; it may change no result */
    QC_FAULT_LEGAL,
    QC_FAULT_NARROW /* too narrow for a fixed list: for `fuzz` to find */
} qc_fault_sort;

typedef struct qc_fault qc_fault;

/* Returns whether the job is any different. */
typedef bool qc_job_transform(const qc_fault *fault, const qc_problem *problem, qc_job *job);

/* What a rewrite changes: one opcode or GLSL function for another, or by how much. */
typedef struct qc_fault_change {
    uint32_t from, to;
} qc_fault_change;

struct qc_fault {
    const char *name;
    const char *description;
    qc_job_transform *transform;
    qc_rewrite_rule *rule; /* for qc_transform_modules; its parameters are the fault */
    qc_fault_change change;
    uint64_t function; /* where a mutation lies: qc_spirv_function_hash, and the position in it */
    uint32_t position;
    qc_fault_sort sort;
    qc_features features; /* without these no case can meet it */
    bool needs_overlap;   /* shows only where dispatches really run side by side */
    bool is_unbuilt;      /* its shaders need a newer glslang or headers than this build had */
};

/* The selftest's faults, counted from 0; NULL past the last. */
const qc_fault *qc_fault_at(size_t index);

/* The narrow faults, likewise. */
const qc_fault *qc_narrow_fault_at(size_t index);

/* A fault of the selftest, a narrow one, or "mutation-N". NULL if there is none. */
const qc_fault *qc_fault_find(const char *name);

/* Likewise for the legal variations. */
const qc_fault *qc_variation_at(size_t index);
const qc_fault *qc_variation_find(const char *name);

/* Every single change of an operator in the kernels' SPIR-V. A function that several
 * modules share is changed in all of them. */
const qc_fault *qc_mutation_at(size_t index);

/* On a job whose modules are resolved. Returns whether the job is any different. */
bool qc_fault_plant(const qc_fault *fault, const qc_problem *problem, qc_job *job);

/* Whether a job's modules alone decide if the fault alters it. */
bool qc_fault_depends_on_modules(const qc_fault *fault);

/* The modules that a wrong kernel puts in a job, each named FAULT.MODULE. */
extern const qc_module qc_mutant_modules[];

/* ---- Within this folder. Each table ends with a NULL name. ---- */

qc_job_transform qc_transform_modules, qc_transform_to_mutant;

extern const qc_fault qc_integer_faults[], qc_float_faults[], qc_job_faults[], qc_write_faults[],
    qc_mutant_faults[], qc_probe_faults[], qc_narrow_faults[], qc_variations[];

/* A row for a wrong compiler. The last two arguments are its qc_fault_change. */
#define QC_REWRITE(...) QC_REWRITE_WITH(0, __VA_ARGS__)
#define QC_REWRITE_WITH(needs, fault_name, text, rewrite, from, to)                                \
    {                                                                                              \
        .name = (fault_name), .sort = QC_FAULT_DRIVER, .description = (text),                      \
        .transform = qc_transform_modules, .rule = (rewrite), .change = {from, to},                \
        .features = (needs),                                                                       \
        .is_unbuilt = !QC_COOPERATIVE_MATRIX && ((needs)&QC_FEATURE(COOPERATIVE_MATRIX)) != 0      \
    }

static inline qc_fault_change qc_fault_change_of(const qc_rewriter *rewriter) {
    return ((const qc_fault *)rewriter->parameters)->change;
}

/* Another opcode, or another GLSL function with the same arguments. */
qc_rewrite_rule qc_swap_opcode, qc_swap_glsl_function;

/* Whether it is an fp32 product, and then its two factors, both of the product's type. */
bool qc_is_float_product(const qc_rewriter *rewriter, const qc_spirv_instruction *instruction);
void qc_float_factors(qc_rewriter *rewriter, const qc_spirv_instruction *product,
                      uint32_t factors[2]);

#endif
