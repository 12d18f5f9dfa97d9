/* A compiler that gets a float instruction wrong: its precision, its rounding or its clamp. */
#include "gpu/faults/faults.h"

/* SpvOpFMul stands for both of SPIR-V's products, and 0 for GLSL's fma. */
static bool is_target(const qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    const uint32_t wanted = qc_fault_change_of(rewriter).from;
    if (wanted == SpvOpFMul) {
        return qc_is_float_product(rewriter, instruction);
    }
    return (wanted == 0 ? qc_spirv_glsl_function(rewriter, instruction) == GLSLstd450Fma
                        : instruction->opcode == wanted) &&
           qc_spirv_width(rewriter, instruction->type, SpvOpTypeFloat) == 32;
}

/* The result loses its last `to` bits. */
static bool lose_bits(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    if (!is_target(rewriter, instruction)) {
        return false;
    }
    const uint32_t words = qc_spirv_type_like(rewriter, instruction->type, SpvOpTypeInt);
    const uint32_t mask =
        qc_spirv_constant(rewriter, words, ~0U << qc_fault_change_of(rewriter).to);
    const uint32_t whole = qc_spirv_emit_as(rewriter, instruction, instruction->opcode);
    const uint32_t bits = QC_EMIT(rewriter, SpvOpBitcast, words, whole);
    const uint32_t kept = QC_EMIT(rewriter, SpvOpBitwiseAnd, words, bits, mask);
    return qc_spirv_replace(rewriter, instruction,
                            QC_EMIT(rewriter, SpvOpBitcast, instruction->type, kept));
}

static bool round_to_half(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    if (!is_target(rewriter, instruction)) {
        return false;
    }
    const uint32_t whole = qc_spirv_emit_as(rewriter, instruction, instruction->opcode);
    return qc_spirv_replace(rewriter, instruction,
                            QC_EMIT(rewriter, SpvOpQuantizeToF16, instruction->type, whole));
}

static bool round_ties_up(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    if (qc_spirv_glsl_function(rewriter, instruction) != GLSLstd450RoundEven ||
        qc_spirv_width(rewriter, instruction->type, SpvOpTypeFloat) != 32) {
        return false;
    }
    const uint32_t type = instruction->type;
    const uint32_t half = qc_spirv_float(rewriter, type, 0.5F);
    const uint32_t raised = QC_EMIT(rewriter, SpvOpFAdd, type, instruction->operands[2], half);
    return qc_spirv_replace(rewriter, instruction,
                            QC_EMIT_GLSL(rewriter, GLSLstd450Floor, type, raised));
}

static bool clamp_below_only(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    const qc_fault_change change = qc_fault_change_of(rewriter);
    return qc_spirv_glsl_function(rewriter, instruction) == change.from &&
           qc_spirv_replace(rewriter, instruction,
                            QC_EMIT_GLSL(rewriter, change.to, instruction->type,
                                         instruction->operands[2], instruction->operands[3]));
}

static bool pack_one_bit_short(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    if (qc_spirv_glsl_function(rewriter, instruction) != GLSLstd450PackHalf2x16) {
        return false;
    }
    const uint32_t mask = qc_spirv_constant(rewriter, instruction->type, 0xfffefffe);
    const uint32_t packed = qc_spirv_emit_as(rewriter, instruction, instruction->opcode);
    return qc_spirv_replace(rewriter, instruction,
                            QC_EMIT(rewriter, SpvOpBitwiseAnd, instruction->type, packed, mask));
}

const qc_fault qc_float_faults[] = {
    QC_REWRITE("multiply-in-fp16", "a float product is rounded to fp16", round_to_half, SpvOpFMul,
               0),
    QC_REWRITE("multiply-loses-2-bits", "a float product loses its last two bits", lose_bits,
               SpvOpFMul, 2),
    QC_REWRITE("add-loses-2-bits", "a float sum loses its last two bits", lose_bits, SpvOpFAdd, 2),
    QC_REWRITE("fma-loses-4-bits", "fma() loses its last four bits", lose_bits, 0, 4),
    QC_REWRITE("convert-loses-2-bits", "int to float loses its last two bits", lose_bits,
               SpvOpConvertSToF, 2),
    QC_REWRITE("convert-unsigned", "int to float takes the int as unsigned", qc_swap_opcode,
               SpvOpConvertSToF, SpvOpConvertUToF),
    QC_REWRITE("round-truncates", "roundEven() truncates", qc_swap_glsl_function,
               GLSLstd450RoundEven, GLSLstd450Trunc),
    QC_REWRITE("round-ties-up", "roundEven() takes ties upward", round_ties_up, 0, 0),
    QC_REWRITE("float-clamp-one-sided", "a float clamp has no upper end", clamp_below_only,
               GLSLstd450FClamp, GLSLstd450FMax),
    QC_REWRITE("int-clamp-one-sided", "an integer clamp has no upper end", clamp_below_only,
               GLSLstd450SClamp, GLSLstd450SMax),
    QC_REWRITE("max-is-min", "a float max gives the lesser", qc_swap_glsl_function, GLSLstd450FMax,
               GLSLstd450FMin),
    QC_REWRITE("half-loses-a-bit", "packHalf2x16 loses the last bit", pack_one_bit_short, 0, 0),
    {0}};
