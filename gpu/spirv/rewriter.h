/* Rewriting a valid SPIR-V module's functions, an instruction at a time. */
#ifndef QC_GPU_SPIRV_REWRITER_H
#define QC_GPU_SPIRV_REWRITER_H

#include "gpu/spirv/writer.h"

typedef struct qc_rewriter {
    const void *parameters;   /* the rule's own */
    const uint32_t *function; /* the OpFunction that the instruction is in */
    uint32_t position;        /* of the instruction within that function */
    /* The rewriter's own: */
    qc_spirv_module original;
    qc_spirv_writer writer;
    uint32_t glsl; /* the id of GLSL.std.450 */
} qc_rewriter;

/* Emits what takes the instruction's place and returns true, or returns false to keep it. */
typedef bool qc_rewrite_rule(qc_rewriter *rewriter, const qc_spirv_instruction *instruction);

/* The rewritten module, to be freed; with no data if the rule changed nothing, or if the words
 * cannot be read. */
qc_spirv_words qc_spirv_rewrite(const uint32_t *code, size_t words, qc_rewrite_rule *rule,
                                const void *parameters);

/* ---- What a rule may ask ---- */

/* The instruction that gives an id of the original; its opcode is 0 where none is known. */
qc_spirv_instruction qc_spirv_definition(const qc_rewriter *rewriter, uint32_t id);

/* The same, but seen through the load of a local that was stored earlier in the same block. */
qc_spirv_instruction qc_spirv_source(const qc_rewriter *rewriter, uint32_t id);

/* For a scalar or a vector of that kind (SpvOpTypeInt, SpvOpTypeFloat) its bits, and otherwise 0.
 */
uint32_t qc_spirv_width(const qc_rewriter *rewriter, uint32_t type, uint32_t kind);

/* The type that a pointer points to, and its SpvStorageClass. */
qc_spirv_instruction qc_spirv_pointee(const qc_rewriter *rewriter, uint32_t pointer);
uint32_t qc_spirv_storage_class(const qc_rewriter *rewriter, uint32_t pointer);

/* The GLSL.std.450 function that an instruction calls, or 0. Its arguments are operands 2 on. */
uint32_t qc_spirv_glsl_function(const qc_rewriter *rewriter,
                                const qc_spirv_instruction *instruction);

/* Whether `precise` forbids fusing or regrouping it. */
bool qc_spirv_is_precise(const qc_rewriter *rewriter, uint32_t id);

/* The debug name of an id, or "". */
const char *qc_spirv_name(const qc_rewriter *rewriter, uint32_t id);

/* Equal for a function that several modules share: a hash of its name and its opcodes. */
uint64_t qc_spirv_function_hash(const qc_rewriter *rewriter);

/* ---- What a rule may make. Each returns the new id. ---- */

/* Booleans, or 32-bit floats or signed integers, with as many components as the type has. */
uint32_t qc_spirv_type_like(qc_rewriter *rewriter, uint32_t type, uint32_t kind);

/* The low bits of `bits`, in every component of a type of any width. */
uint32_t qc_spirv_constant(qc_rewriter *rewriter, uint32_t type, uint64_t bits);
uint32_t qc_spirv_float(qc_rewriter *rewriter, uint32_t type, float value);

/* A scalar in every component of the type. */
uint32_t qc_spirv_splat(qc_rewriter *rewriter, uint32_t type, uint32_t scalar);

uint32_t qc_spirv_emit(qc_rewriter *rewriter, uint32_t opcode, uint32_t type,
                       const uint32_t *operands, uint32_t count);

#define QC_EMIT(rewriter, opcode, type, ...)                                                       \
    qc_spirv_emit(rewriter, opcode, type, QC_WORDS(__VA_ARGS__))

#define QC_EMIT_GLSL(rewriter, function, type, ...)                                                \
    QC_EMIT(rewriter, SpvOpExtInst, type, (rewriter)->glsl, function, __VA_ARGS__)

/* The instruction again with that opcode, under a new id. */
uint32_t qc_spirv_emit_as(qc_rewriter *rewriter, const qc_spirv_instruction *instruction,
                          uint32_t opcode);

/* Forbids the driver to fuse or regroup the instruction that gave the id. */
uint32_t qc_spirv_make_precise(qc_rewriter *rewriter, uint32_t id);

/* Gives the instruction's result that value. Returns true, as a rule that changed it does. */
bool qc_spirv_replace(qc_rewriter *rewriter, const qc_spirv_instruction *instruction,
                      uint32_t value);

/* Emits a store, and returns true likewise. */
bool qc_spirv_store(qc_rewriter *rewriter, uint32_t pointer, uint32_t value);

#endif
