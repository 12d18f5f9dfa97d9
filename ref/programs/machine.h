/* The evaluator's state. It runs one workgroup at a time, with all its invocations in step. */
#ifndef QC_REF_PROGRAMS_MACHINE_H
#define QC_REF_PROGRAMS_MACHINE_H

#include "programs/layout.h"

/* Accesses to one byte that nothing orders against each other. */
typedef struct qc_access_set {
    uint16_t who;  /* 0 for none, the one who made them all, or QC_SEVERAL */
    uint16_t kind; /* what they all are, if they commute: reads, or one atomic with no result */
} qc_access_set;

/* What has happened to one byte of shared or buffer memory. */
typedef struct qc_byte_history {
    uint32_t epoch;
    qc_access_set invocations; /* within that epoch */
    qc_access_set workgroups;  /* within the dispatch */
    bool written;
    uint8_t zero_bits; /* the width of the float zero that it is a part of, or 0 */
} qc_byte_history;

#define QC_SEVERAL UINT16_MAX

/* What the evaluator keeps for one instruction. */
typedef struct qc_slot {
    uint32_t width;   /* numbers for each invocation. A matrix is spread over its subgroup */
    uint64_t *values; /* of a value; or of a variable that each invocation has for itself */
    bool *set;        /* for such a variable: which numbers have been stored */
    uint8_t *bytes;   /* of other memory */
    qc_byte_history *history;
    bool used;
} qc_slot;

typedef struct qc_machine {
    const qc_program *program;
    const qc_program_layout *layout;
    uint8_t *output;
    uint64_t **trace; /* as qc_evaluation has its values, or NULL */
    qc_slot *slots;
    qc_byte_history *output_history;
    uint32_t local_count, workgroup;
    uint32_t epoch; /* rises at each barrier and each workgroup */
    uint32_t steps;
    bool active[QC_PROGRAM_MAX_LOCAL_SIZE];
    bool converged; /* Vulkan guarantees that the whole workgroup is here together */
} qc_machine;

static inline uint64_t *qc_value_of(const qc_machine *machine, uint32_t index, uint32_t local) {
    const qc_slot *slot = &machine->slots[index];
    return slot->values + (size_t)local * slot->width;
}

/* The functions below return the rule that the step breaks, or NULL. */

/* An instruction whose result follows from its operands, for one invocation. */
const char *qc_evaluate_arithmetic(const qc_machine *machine, uint32_t index, uint32_t local);

/* One component of such an instruction that takes or gives floats. `bits` is the operands' width.
 */
const char *qc_evaluate_float(qc_opcode opcode, const uint64_t *operands, unsigned bits,
                              unsigned result_bits, uint64_t *result);

/* The rest of those: Dot, and the packing ones. */
const char *qc_evaluate_float_vectors(qc_opcode opcode, qc_value_type type, const uint64_t *a,
                                      const uint64_t *b, uint64_t *result);

/* An integer instruction with two operands, none of which can be undefined. */
uint64_t qc_evaluate_total(qc_opcode opcode, uint64_t a, uint64_t b, unsigned bits);

/* An exact sum of products. */
typedef struct qc_product_sum {
    uint64_t wrapped;
    uint64_t above, below; /* the positive products, and the negative ones' magnitudes */
    bool huge;             /* one of those two has passed 64 bits */
} qc_product_sum;

/* Takes operands that are extended to 64 bits. */
void qc_product_sum_add(qc_product_sum *sum, uint64_t a, bool a_is_signed, uint64_t b,
                        bool b_is_signed);
const char *qc_product_sum_saturate(const qc_product_sum *sum, uint64_t accumulator, unsigned bits,
                                    bool is_signed, uint64_t *result);

/* From `output` to the atomics, for the active invocations. */
const char *qc_evaluate_memory(qc_machine *machine, uint32_t index);

/* Reads or writes one number of shared or buffer memory. `who` is an invocation + 1 or QC_SEVERAL.
 */
const char *qc_memory_access(qc_machine *machine, uint32_t memory, uint64_t offset,
                             qc_value_type type, uint16_t who, bool write, uint64_t *number);

/* For the whole workgroup, which has converged. */
const char *qc_evaluate_subgroups(const qc_machine *machine, uint32_t index);
const char *qc_evaluate_matrices(qc_machine *machine, uint32_t index);

/* Whether the operand has one value in the subgroup that starts at that invocation. */
bool qc_is_subgroup_uniform(const qc_machine *machine, uint32_t operand, uint32_t first);

#define QC_RULE_SIGN_OF_ZERO "the bits of a float zero are seen, and its sign is not defined"

#endif
