/* Faults as narrow as real compilers' are: one instruction is wrong, at one width, and only where
 * its operand comes from one other. No fixed list is expected to meet them; `fuzz` is. */
#include "gpu/faults/faults.h"

static uint32_t type_of(const qc_rewriter *rewriter, uint32_t value) {
    return qc_spirv_definition(rewriter, value).type;
}

static uint32_t bits_of(const qc_rewriter *rewriter, uint32_t value) {
    return qc_spirv_width(rewriter, type_of(rewriter, value), SpvOpTypeInt);
}

/* The opcode that gave a value, seen through casts that change only its declared sign. */
static uint32_t producer_of(const qc_rewriter *rewriter, uint32_t value) {
    qc_spirv_instruction source = qc_spirv_source(rewriter, value);
    while ((source.opcode == SpvOpBitcast || source.opcode == SpvOpCopyObject) &&
           bits_of(rewriter, source.operands[0]) == bits_of(rewriter, value)) {
        source = qc_spirv_source(rewriter, source.operands[0]);
    }
    return source.opcode;
}

/* Whether it is `opcode`, and its first operand is an integer of `bits` that `producer` gave. */
static bool follows(const qc_rewriter *rewriter, const qc_spirv_instruction *instruction,
                    uint32_t opcode, uint32_t producer, uint32_t bits) {
    return instruction->opcode == opcode && bits_of(rewriter, instruction->operands[0]) == bits &&
           producer_of(rewriter, instruction->operands[0]) == producer;
}

static bool become(qc_rewriter *rewriter, const qc_spirv_instruction *instruction,
                   uint32_t opcode) {
    return qc_spirv_replace(rewriter, instruction, qc_spirv_emit_as(rewriter, instruction, opcode));
}

static uint32_t masked(qc_rewriter *rewriter, uint32_t type, uint32_t value, uint64_t mask) {
    const uint32_t constant = qc_spirv_constant(rewriter, type, mask);
    return QC_EMIT(rewriter, SpvOpBitwiseAnd, type, value, constant);
}

static bool mask_result(qc_rewriter *rewriter, const qc_spirv_instruction *instruction,
                        uint64_t mask) {
    const uint32_t right = qc_spirv_emit_as(rewriter, instruction, instruction->opcode);
    return qc_spirv_replace(rewriter, instruction,
                            masked(rewriter, instruction->type, right, mask));
}

#define RULE(name) static bool name(qc_rewriter *rewriter, const qc_spirv_instruction *instruction)

RULE(shift_after_negate) {
    return follows(rewriter, instruction, SpvOpShiftRightArithmetic, SpvOpSNegate, 8) &&
           become(rewriter, instruction, SpvOpShiftRightLogical);
}

RULE(compare_after_subtract) {
    return follows(rewriter, instruction, SpvOpULessThan, SpvOpISub, 16) &&
           become(rewriter, instruction, SpvOpSLessThan);
}

RULE(extract_after_not) {
    return follows(rewriter, instruction, SpvOpBitFieldSExtract, SpvOpNot, 32) &&
           become(rewriter, instruction, SpvOpBitFieldUExtract);
}

RULE(widen_after_shift) {
    return follows(rewriter, instruction, SpvOpSConvert, SpvOpShiftLeftLogical, 16) &&
           qc_spirv_width(rewriter, instruction->type, SpvOpTypeInt) == 32 &&
           mask_result(rewriter, instruction, 0xffff);
}

RULE(add_after_multiply) {
    if (!follows(rewriter, instruction, SpvOpIAdd, SpvOpIMul, 64)) {
        return false;
    }
    const uint32_t type = instruction->type;
    const uint64_t high_word = UINT64_C(0xffffffff00000000);
    const uint32_t a = masked(rewriter, type, instruction->operands[0], high_word);
    const uint32_t b = masked(rewriter, type, instruction->operands[1], high_word);
    const uint32_t high = QC_EMIT(rewriter, SpvOpIAdd, type, a, b);
    const uint32_t sum = qc_spirv_emit_as(rewriter, instruction, SpvOpIAdd);
    const uint32_t low = masked(rewriter, type, sum, ~high_word);
    return qc_spirv_replace(rewriter, instruction,
                            QC_EMIT(rewriter, SpvOpBitwiseOr, type, high, low));
}

static bool is_constant(const qc_rewriter *rewriter, uint32_t value) {
    const uint32_t opcode = producer_of(rewriter, value);
    return opcode == SpvOpConstant || opcode == SpvOpConstantComposite;
}

RULE(max_of_constants) {
    return qc_spirv_glsl_function(rewriter, instruction) == GLSLstd450UMax &&
           is_constant(rewriter, instruction->operands[2]) &&
           is_constant(rewriter, instruction->operands[3]) &&
           qc_swap_glsl_function(rewriter, instruction);
}

RULE(abs_of_three_shorts) {
    const qc_spirv_instruction type = qc_spirv_definition(rewriter, instruction->type);
    if (qc_spirv_glsl_function(rewriter, instruction) != GLSLstd450SAbs ||
        type.opcode != SpvOpTypeVector || type.operands[1] != 3 ||
        bits_of(rewriter, instruction->result) != 16 ||
        type_of(rewriter, instruction->operands[2]) != instruction->type) {
        return false;
    }
    const uint32_t right = qc_spirv_emit_as(rewriter, instruction, SpvOpExtInst);
    return qc_spirv_replace(rewriter, instruction,
                            QC_EMIT(rewriter, SpvOpVectorShuffle, instruction->type, right,
                                    instruction->operands[2], 0, 1, 5));
}

RULE(clamp_of_least_byte) {
    if (qc_spirv_glsl_function(rewriter, instruction) != GLSLstd450SClamp ||
        bits_of(rewriter, instruction->result) != 8) {
        return false;
    }
    const uint32_t type = instruction->type;
    const uint32_t least = qc_spirv_constant(rewriter, type, 0x80);
    const uint32_t truths = qc_spirv_type_like(rewriter, type, SpvOpTypeBool);
    const uint32_t is_least =
        QC_EMIT(rewriter, SpvOpIEqual, truths, instruction->operands[2], least);
    const uint32_t right = qc_spirv_emit_as(rewriter, instruction, SpvOpExtInst);
    return qc_spirv_replace(rewriter, instruction,
                            QC_EMIT(rewriter, SpvOpSelect, type, is_least, least, right));
}

RULE(half_to_int_after_floor) {
    if (instruction->opcode != SpvOpConvertFToS) {
        return false;
    }
    const qc_spirv_instruction source = qc_spirv_source(rewriter, instruction->operands[0]);
    return qc_spirv_glsl_function(rewriter, &source) == GLSLstd450Floor &&
           qc_spirv_width(rewriter, source.type, SpvOpTypeFloat) == 16 &&
           mask_result(rewriter, instruction, ~UINT64_C(1));
}

RULE(dot_of_shorts) {
    return instruction->opcode == SpvOpSDot && bits_of(rewriter, instruction->operands[0]) == 16 &&
           bits_of(rewriter, instruction->result) == 64 &&
           mask_result(rewriter, instruction, UINT32_MAX);
}

RULE(subtract_specialized) {
    if (instruction->opcode != SpvOpISub ||
        producer_of(rewriter, instruction->operands[1]) != SpvOpSpecConstantOp ||
        bits_of(rewriter, instruction->result) == 32) {
        return false;
    }
    return become(rewriter, instruction, SpvOpIAdd);
}

RULE(scan_of_bytes) {
    if (instruction->opcode != SpvOpGroupNonUniformIAdd ||
        instruction->operands[1] != SpvGroupOperationExclusiveScan ||
        bits_of(rewriter, instruction->result) != 8) {
        return false;
    }
    return qc_spirv_replace(rewriter, instruction,
                            QC_EMIT(rewriter, instruction->opcode, instruction->type,
                                    instruction->operands[0], SpvGroupOperationInclusiveScan,
                                    instruction->operands[2]));
}

RULE(shared_store_of_short) {
    if (instruction->opcode != SpvOpStore || bits_of(rewriter, instruction->operands[1]) != 16 ||
        qc_spirv_storage_class(rewriter, instruction->operands[0]) != SpvStorageClassWorkgroup ||
        producer_of(rewriter, instruction->operands[1]) != SpvOpBitwiseXor) {
        return false;
    }
    const uint32_t value = instruction->operands[1];
    return qc_spirv_store(rewriter, instruction->operands[0],
                          masked(rewriter, type_of(rewriter, value), value, 0xff));
}

RULE(atomic_min_in_shared) {
    return instruction->opcode == SpvOpAtomicUMin &&
           qc_spirv_storage_class(rewriter, instruction->operands[0]) == SpvStorageClassWorkgroup &&
           become(rewriter, instruction, SpvOpAtomicSMin);
}

#define NARROW(needs, fault_name, text, rewrite, ...)                                              \
    {                                                                                              \
        .name = "narrow-" fault_name, .sort = QC_FAULT_NARROW, .description = (text),              \
        .transform = qc_transform_modules, .rule = (rewrite), .change = {__VA_ARGS__},             \
        .features = (needs)                                                                        \
    }
#define INT8 QC_FEATURE(INT8)
#define INT16 QC_FEATURE(INT16)
#define INT64 QC_FEATURE(INT64)

const qc_fault qc_narrow_faults[] = {
    NARROW(INT8, "negate-shift", "an arithmetic shift of a negated 8-bit value is a logical one",
           shift_after_negate, 0),
    NARROW(INT16, "subtract-compare", "an unsigned < of a 16-bit difference is a signed one",
           compare_after_subtract, 0),
    NARROW(0, "not-extract", "a signed bit field of a complement is not extended",
           extract_after_not, 0),
    NARROW(INT16, "shift-widen", "a 16-bit left shift loses its sign when widened to 32 bits",
           widen_after_shift, 0),
    NARROW(INT64, "multiply-add", "an add to a 64-bit product loses the carry into the high word",
           add_after_multiply, 0),
    NARROW(0, "constant-max", "an unsigned max of two constants is folded as a signed one",
           max_of_constants, GLSLstd450UMax, GLSLstd450SMax),
    NARROW(INT16, "vector-abs", "abs of three 16-bit values leaves out the last",
           abs_of_three_shorts, 0),
    NARROW(INT8, "clamp-least", "a signed 8-bit clamp lets -128 through", clamp_of_least_byte, 0),
    NARROW(QC_FEATURE(FLOAT16), "floor-convert", "an fp16 floor loses its last bit as an integer",
           half_to_int_after_floor, 0),
    NARROW(INT16 | INT64 | QC_FEATURE(INTEGER_DOT_PRODUCT), "short-dot",
           "a signed dot product of 16-bit vectors into 64 bits keeps 32", dot_of_shorts, 0),
    NARROW(INT16, "specialized-subtract",
           "subtracting an OpSpecConstantOp that is not 32 bits wide adds it", subtract_specialized,
           0),
    NARROW(INT8 | QC_FEATURE(SUBGROUP_ARITHMETIC) | QC_FEATURE(SUBGROUP_EXTENDED_TYPES),
           "byte-scan", "an exclusive subgroup sum of 8-bit values is inclusive", scan_of_bytes, 0),
    NARROW(INT16, "shared-short", "a 16-bit exclusive or loses its high byte in shared memory",
           shared_store_of_short, 0),
    NARROW(0, "shared-atomic", "an unsigned atomic min in shared memory is a signed one",
           atomic_min_in_shared, 0),
    {0}};
