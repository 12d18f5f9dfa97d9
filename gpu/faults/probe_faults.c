/* A compiler that gets one construct wrong, which no kernel has: each needs its probe. */
#include "gpu/faults/faults.h"

/* The type that an access chain's last index goes into. */
static qc_spirv_instruction last_container(const qc_rewriter *rewriter,
                                           qc_spirv_instruction chain) {
    qc_spirv_instruction type = qc_spirv_pointee(rewriter, chain.operands[0]);
    for (uint32_t i = 1; i + 1 < chain.operand_count; i++) {
        const qc_spirv_instruction index = qc_spirv_definition(rewriter, chain.operands[i]);
        const uint32_t member = type.opcode == SpvOpTypeStruct ? qc_spirv_operand(index, 0) : 0;
        type = qc_spirv_definition(rewriter, qc_spirv_operand(type, member));
    }
    return type;
}

static bool store_whole_vector(qc_rewriter *rewriter, const qc_spirv_instruction *store) {
    if (store->opcode != SpvOpStore) {
        return false;
    }
    const qc_spirv_instruction chain = qc_spirv_definition(rewriter, store->operands[0]);
    const uint32_t storage = qc_spirv_storage_class(rewriter, store->operands[0]);
    if (chain.opcode != SpvOpAccessChain || storage != qc_fault_change_of(rewriter).from ||
        chain.operand_count < 3) {
        return false;
    }
    const qc_spirv_instruction vector = last_container(rewriter, chain);
    if (vector.opcode != SpvOpTypeVector) {
        return false;
    }
    const uint32_t pointer_type =
        qc_spirv_declare(&rewriter->writer, SpvOpTypePointer, 0, QC_WORDS(storage, vector.result));
    const uint32_t last = chain.operand_count - 1;
    const uint32_t pointer =
        qc_spirv_emit(rewriter, SpvOpAccessChain, pointer_type, chain.operands, last);
    const uint32_t old = QC_EMIT(rewriter, SpvOpLoad, vector.result, pointer);
    const uint32_t updated = QC_EMIT(rewriter, SpvOpVectorInsertDynamic, vector.result, old,
                                     store->operands[1], chain.operands[last]);
    return qc_spirv_store(rewriter, pointer, updated);
}

/* The last instruction of that opcode before this one in its function, or NULL. */
static const uint32_t *last_before(const qc_rewriter *rewriter, uint32_t opcode) {
    const uint32_t *found = NULL;
    const uint32_t *at = rewriter->function;
    for (uint32_t position = 0; position < rewriter->position; position++) {
        found = qc_spirv_decode(at).opcode == opcode ? at : found;
        at = qc_spirv_next(at);
    }
    return found;
}

static bool drop_barrier_after_return(qc_rewriter *rewriter, const qc_spirv_instruction *barrier) {
    return barrier->opcode == SpvOpControlBarrier && last_before(rewriter, SpvOpReturn);
}

static bool is_buffer_byte(const qc_rewriter *rewriter, uint32_t pointer) {
    return qc_spirv_storage_class(rewriter, pointer) == SpvStorageClassStorageBuffer &&
           qc_spirv_width(rewriter, qc_spirv_pointee(rewriter, pointer).result, SpvOpTypeInt) == 8;
}

static bool drop_byte_update(qc_rewriter *rewriter, const qc_spirv_instruction *store) {
    if (store->opcode != SpvOpStore || !is_buffer_byte(rewriter, store->operands[0])) {
        return false;
    }
    for (const uint32_t *at = last_before(rewriter, SpvOpLabel);
         qc_spirv_decode(at).operands != store->operands; at = qc_spirv_next(at)) {
        const qc_spirv_instruction earlier = qc_spirv_decode(at);
        if (earlier.opcode == SpvOpLoad && is_buffer_byte(rewriter, earlier.operands[0])) {
            return true;
        }
    }
    return false;
}

/* Whether an integer, or a vector of them, is declared as signed. */
static bool is_declared_signed(const qc_rewriter *rewriter, uint32_t value) {
    qc_spirv_instruction type =
        qc_spirv_definition(rewriter, qc_spirv_definition(rewriter, value).type);
    if (type.opcode == SpvOpTypeVector) {
        type = qc_spirv_definition(rewriter, type.operands[0]);
    }
    return qc_spirv_operand(type, 1);
}

static bool swap_if_unsigned(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    return instruction->opcode == qc_fault_change_of(rewriter).from &&
           !is_declared_signed(rewriter, instruction->operands[0]) &&
           qc_swap_opcode(rewriter, instruction);
}

static bool swap_if_signed(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    return qc_spirv_glsl_function(rewriter, instruction) == qc_fault_change_of(rewriter).from &&
           is_declared_signed(rewriter, instruction->operands[2]) &&
           qc_swap_glsl_function(rewriter, instruction);
}

static bool ignore_partial_size(const qc_fault *fault, const qc_problem *problem, qc_job *job) {
    (void)fault;
    (void)problem;
    bool altered = false;
    for (uint32_t index = 0; index < job->pipeline_count; index++) {
        qc_job_pipeline *pipeline = &job->pipelines[index];
        if (qc_pipeline_constant_bytes(pipeline, 0) && pipeline->constant_count == 1 &&
            !pipeline->local_size[0]) {
            pipeline->constant_count = 0;
            altered = true;
        }
    }
    return altered;
}

const qc_fault qc_probe_faults[] = {
    QC_REWRITE("buffer-component-store-widened",
               "a store to one component of a vector in a buffer rewrites the whole vector",
               store_whole_vector, SpvStorageClassStorageBuffer, 0),
    QC_REWRITE("shared-component-store-widened",
               "a store to one component of a shared vector rewrites the whole vector",
               store_whole_vector, SpvStorageClassWorkgroup, 0),
    QC_REWRITE("barrier-after-return-dropped",
               "a barrier that follows an early return does nothing", drop_barrier_after_return, 0,
               0),
    QC_REWRITE_WITH(QC_FEATURE(STORAGE_8BIT), "byte-update-lost",
                    "a byte of a buffer that is updated in place keeps its old value",
                    drop_byte_update, 0, 0),
    QC_REWRITE("convert-follows-type", "OpConvertSToF of a value declared unsigned loses the sign",
               swap_if_unsigned, SpvOpConvertSToF, SpvOpConvertUToF),
    QC_REWRITE("min-follows-type", "UMin of values declared signed is SMin", swap_if_signed,
               GLSLstd450UMin, GLSLstd450SMin),
    QC_REWRITE("highest-bit-signed", "findMSB takes an unsigned word as signed",
               qc_swap_glsl_function, GLSLstd450FindUMsb, GLSLstd450FindSMsb),
    {.name = "partial-size-ignored",
     .description = "a local size of which only x is specialized keeps its default",
     .transform = ignore_partial_size},
    {0}};
