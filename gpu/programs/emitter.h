/* The emitter's state, and the types, constants and built-in variables that all its parts use. */
#ifndef QC_GPU_PROGRAMS_EMITTER_H
#define QC_GPU_PROGRAMS_EMITTER_H

#include "gpu/spirv/numbers.h"
#include "gpu/spirv/writer.h"
#include "programs/layout.h"

/* How to reach a variable, or a value in a buffer. */
typedef struct qc_emitted_place {
    uint32_t storage; /* a SpvStorageClass */
    uint32_t base;    /* a variable; or for a device address, the type of the pointer */
    uint32_t path[2]; /* constants that lead from there to the array or the value */
    uint32_t path_count;
} qc_emitted_place;

typedef struct qc_emitted_function {
    qc_spirv_words head, variables, body;
    uint32_t label; /* of the open block, or 0 after a jump */
    uint32_t local_index, invocation;
} qc_emitted_function;

typedef struct qc_emitter {
    const qc_program *program;
    const qc_program_layout *layout;
    qc_spirv_writer writer;
    uint32_t *ids; /* by instruction: its value, or the label of an arm */
    qc_emitted_place *places;
    qc_emitted_function *function;
    qc_spirv_words interface;
    uint32_t builtins[SpvBuiltInSubgroupLocalInvocationId + 1];
    uint32_t types[QC_SCALAR_FLOAT + 1][5][5]; /* by kind, width and count */
    uint32_t local_size, push_block;
    bool folding; /* operations go into specialization constants */
} qc_emitter;

#define QC_WORD_TYPE qc_vector_type(QC_SCALAR_UNSIGNED, 32, 1)
#define QC_BOOL_TYPE qc_vector_type(QC_SCALAR_BOOL, 1, 1)

/* Void for no type. */
uint32_t qc_emit_type(qc_emitter *emitter, qc_value_type type);
uint32_t qc_emit_pointer_type(qc_emitter *emitter, uint32_t storage, uint32_t pointee);

/* A type, a constant or a variable with an id of its own. */
uint32_t qc_emit_global(qc_emitter *emitter, uint32_t opcode, uint32_t type,
                        const uint32_t *operands, size_t count);

/* The words of a scalar's literal. Returns how many. */
size_t qc_emit_literal(qc_value_type type, uint64_t number, uint32_t words[2]);
uint32_t qc_emit_scalar(qc_emitter *emitter, qc_value_type type, uint64_t number);
uint32_t qc_emit_word(qc_emitter *emitter, uint32_t number);

/* `initializer` may be 0. */
uint32_t qc_emit_variable(qc_emitter *emitter, uint32_t storage, uint32_t type,
                          uint32_t initializer);

/* The value of a built-in variable of 1 or 3 words. */
uint32_t qc_emit_builtin(qc_emitter *emitter, SpvBuiltIn builtin, unsigned count);

/* An instruction with a result, and one without. */
uint32_t qc_emit(qc_emitter *emitter, uint32_t opcode, uint32_t type, const uint32_t *operands,
                 size_t count);
void qc_emit_statement(qc_emitter *emitter, uint32_t opcode, const uint32_t *operands,
                       size_t count);
void qc_emit_label(qc_emitter *emitter, uint32_t label);

/* The same bits under that declared sign, where SPIR-V demands it. Other types stay as they are. */
uint32_t qc_emit_cast(qc_emitter *emitter, uint32_t id, qc_value_type type, qc_scalar_kind kind);
uint32_t qc_emit_operand(qc_emitter *emitter, const qc_instruction *instruction, uint32_t operand,
                         qc_scalar_kind kind);

/* OpSelect, also before SPIR-V 1.4, which first let one condition choose a whole vector. */
uint32_t qc_emit_select(qc_emitter *emitter, qc_value_type type, uint32_t condition,
                        unsigned conditions, uint32_t yes, uint32_t no);

/* A loop from 0 to below `count`. */
typedef struct qc_emitted_loop {
    qc_value_type type;
    uint32_t count, counter, next, header, continuation, merge;
    bool test_last;
} qc_emitted_loop;

qc_emitted_loop qc_emit_loop(qc_emitter *emitter, qc_value_type type, uint32_t count,
                             uint32_t modifiers);
void qc_emit_loop_end(qc_emitter *emitter, const qc_emitted_loop *loop);

/* Of the modifiers always and never. Loops, selections and functions number them alike. */
uint32_t qc_emit_hint(uint32_t modifiers);

#endif
