/* A program: a small compute shader together with its inputs, as plain data. It is a list of
 * instructions in static single assignment form, in which an operand is the index of an earlier
 * instruction, and blocks nest between an opening instruction and its `end`. */
#ifndef QC_PROGRAMS_PROGRAM_H
#define QC_PROGRAMS_PROGRAM_H

#include "programs/opcodes.h"
#include "programs/types.h"

#define QC_PROGRAM_MAX_INSTRUCTIONS 4096
#define QC_PROGRAM_MAX_LITERALS 131072
#define QC_PROGRAM_MAX_OPERANDS 4
#define QC_PROGRAM_MAX_DEPTH 16
#define QC_PROGRAM_MAX_LOCAL_SIZE 128 /* what every device has */
#define QC_PROGRAM_MAX_WORKGROUPS 8
#define QC_PROGRAM_MAX_LENGTH 8192     /* of an array that invocations share */
#define QC_PROGRAM_MAX_OWN_LENGTH 64   /* of one that each has for itself */
#define QC_PROGRAM_MAX_CONSTANT_IDS 24 /* 0 to 2 are the local size; 64 bits take two */

/* In place of an instruction's index. */
#define QC_NO_VALUE UINT32_MAX

typedef struct qc_instruction {
    qc_opcode opcode;
    qc_value_type type; /* of its result, or of a variable's elements; all zero for none */
    uint32_t modifiers; /* a mask of QC_MODIFIER() */
    uint32_t operand_count;
    uint32_t operands[QC_PROGRAM_MAX_OPERANDS];
    /* A constant's ID, a member, a component, an array's length, a cluster's size, a lane or a
     * case's value. */
    uint32_t number;
    /* Into the program's literals: a source's values, a buffer's first contents, or a shuffle's
     * components. The values of an input or a buffer repeat as often as is needed. */
    uint32_t first_literal, literal_count;
    uint32_t line; /* of the text that it was read from, or 0 */
} qc_instruction;

typedef struct qc_program_header {
    uint32_t spirv_minor; /* 3 to 6 */
    uint32_t local_size[3];
    uint32_t specialized_axes; /* a mask of the axes whose size is a specialization constant */
    bool local_size_by_id;     /* LocalSizeId, in place of LocalSize and WorkgroupSize */
    bool vulkan_memory_model;
    uint32_t workgroups;
    /* 0, or the size that the pipeline requires, with full subgroups. Invocations are then numbered
     * by subgroup and lane, so that no result depends on which of them are in which subgroup. */
    uint32_t subgroup_size;
    uint32_t matrix_m, matrix_n, matrix_k; /* A is m x k, B is k x n, and C is m x n; or zeros */
} qc_program_header;

typedef struct qc_program {
    qc_program_header header;
    qc_instruction *instructions;
    uint32_t count;
    uint64_t *literals;
    uint32_t literal_count;
} qc_program;

/* Empty, in SPIR-V 1.3, with one invocation. */
qc_program qc_program_new(void);
void qc_program_free(qc_program *program);
qc_program qc_program_copy(const qc_program *program);

/* Returns its index. `literals` has instruction.literal_count numbers, from outside the program. */
uint32_t qc_program_append(qc_program *program, qc_instruction instruction,
                           const uint64_t *literals);

static inline const uint64_t *qc_program_literals(const qc_program *program,
                                                  const qc_instruction *instruction) {
    return instruction->literal_count ? program->literals + instruction->first_literal : 0;
}

static inline qc_value_type qc_operand_type(const qc_program *program,
                                            const qc_instruction *instruction, uint32_t operand) {
    return program->instructions[instruction->operands[operand]].type;
}

static inline uint32_t qc_program_local_count(const qc_program *program) {
    const uint32_t *size = program->header.local_size;
    return size[0] * size[1] * size[2];
}

static inline uint32_t qc_program_invocations(const qc_program *program) {
    return qc_program_local_count(program) * program->header.workgroups;
}

uint32_t qc_matrix_rows(const qc_program *program, qc_value_type type);
uint32_t qc_matrix_columns(const qc_program *program, qc_value_type type);

/* if, loop, switch and function. */
bool qc_opens_block(qc_opcode opcode);

/* The `end` of the block that the instruction opens, or that it is an else, a case or a default of.
 */
uint32_t qc_program_block_end(const qc_program *program, uint32_t index);

/* Known when the pipeline is built: a constant, a specialization constant, or folded from them. */
bool qc_is_constant(const qc_instruction *instruction);

/* A variable or a view. */
bool qc_is_memory(const qc_instruction *instruction);

/* A shared or buffer variable, or a view: memory that other invocations reach too. */
bool qc_is_common_memory(const qc_instruction *instruction);

/* One that arithmetic can take as an operand. */
bool qc_is_value(const qc_instruction *instruction);

/* The elements of a variable or a view, or 0 where it is no array. */
uint32_t qc_memory_length(const qc_program *program, const qc_instruction *memory);

#endif
