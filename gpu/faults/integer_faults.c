/* A compiler that gets an integer instruction wrong: its sign, its width or its saturation. */
#include "gpu/faults/faults.h"

#include <string.h>

static bool is_word(const qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    return instruction->opcode == qc_fault_change_of(rewriter).from &&
           qc_spirv_width(rewriter, instruction->type, SpvOpTypeInt) == 32;
}

static uint32_t type_of(const qc_rewriter *rewriter, uint32_t id) {
    return qc_spirv_definition(rewriter, id).type;
}

/* A packed dot product names its format in a last operand. */
static bool is_packed_dot(const qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    return is_word(rewriter, instruction) &&
           instruction->operand_count == (instruction->opcode >= SpvOpSDotAccSat ? 4U : 3U);
}

static bool swap_packed_dot(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    return is_packed_dot(rewriter, instruction) && qc_swap_opcode(rewriter, instruction);
}

static uint32_t with_factors(qc_rewriter *rewriter, const qc_spirv_instruction *instruction,
                             uint32_t first, uint32_t second) {
    uint32_t operands[4] = {0};
    memcpy(operands, instruction->operands, instruction->operand_count * sizeof *operands);
    operands[0] = first;
    operands[1] = second;
    return qc_spirv_emit(rewriter, instruction->opcode, instruction->type, operands,
                         instruction->operand_count);
}

static bool swap_factors(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    return is_packed_dot(rewriter, instruction) &&
           qc_spirv_replace(rewriter, instruction,
                            with_factors(rewriter, instruction, instruction->operands[1],
                                         instruction->operands[0]));
}

static uint32_t masked(qc_rewriter *rewriter, uint32_t type, uint32_t value, uint32_t mask) {
    const uint32_t constant = qc_spirv_constant(rewriter, type, mask);
    return QC_EMIT(rewriter, SpvOpBitwiseAnd, type, value, constant);
}

static bool drop_last_lane(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    if (!is_packed_dot(rewriter, instruction)) {
        return false;
    }
    const uint32_t first = instruction->operands[0];
    const uint32_t three_lanes = masked(rewriter, type_of(rewriter, first), first, 0x00ffffff);
    return qc_spirv_replace(
        rewriter, instruction,
        with_factors(rewriter, instruction, three_lanes, instruction->operands[1]));
}

/* The dot product of an AccSat instruction, without its accumulator. */
static uint32_t dot_alone(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    const uint32_t operands[] = {instruction->operands[0], instruction->operands[1], 0};
    return qc_spirv_emit(rewriter, instruction->opcode - (SpvOpSDotAccSat - SpvOpSDot),
                         instruction->type, operands, instruction->operand_count - 1);
}

static bool wrap_around(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    if (!is_word(rewriter, instruction)) {
        return false;
    }
    const uint32_t dot = dot_alone(rewriter, instruction);
    return qc_spirv_replace(
        rewriter, instruction,
        QC_EMIT(rewriter, SpvOpIAdd, instruction->type, dot, instruction->operands[2]));
}

static bool drop_accumulator(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    return is_word(rewriter, instruction) &&
           qc_spirv_replace(rewriter, instruction, dot_alone(rewriter, instruction));
}

/* The result keeps `to` bits, and their sign. */
static bool narrow(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    if (!is_word(rewriter, instruction)) {
        return false;
    }
    const uint32_t type = instruction->type;
    const uint32_t lost = qc_spirv_constant(rewriter, type, 32 - qc_fault_change_of(rewriter).to);
    const uint32_t whole = qc_spirv_emit_as(rewriter, instruction, instruction->opcode);
    const uint32_t raised = QC_EMIT(rewriter, SpvOpShiftLeftLogical, type, whole, lost);
    return qc_spirv_replace(rewriter, instruction,
                            QC_EMIT(rewriter, SpvOpShiftRightArithmetic, type, raised, lost));
}

/* The result is clamped to a signed number of `to` bits. */
static bool saturate(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    if (!is_word(rewriter, instruction)) {
        return false;
    }
    const uint32_t type = instruction->type;
    const uint32_t greatest = (1U << (qc_fault_change_of(rewriter).to - 1)) - 1;
    const uint32_t low = qc_spirv_constant(rewriter, type, ~greatest);
    const uint32_t high = qc_spirv_constant(rewriter, type, greatest);
    const uint32_t whole = qc_spirv_emit_as(rewriter, instruction, instruction->opcode);
    return qc_spirv_replace(rewriter, instruction,
                            QC_EMIT_GLSL(rewriter, GLSLstd450SClamp, type, whole, low, high));
}

static bool widen_without_sign(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    if (!is_word(rewriter, instruction) ||
        qc_spirv_width(rewriter, type_of(rewriter, instruction->operands[0]), SpvOpTypeInt) != 8) {
        return false;
    }
    const uint32_t widened = qc_spirv_emit_as(rewriter, instruction, instruction->opcode);
    return qc_spirv_replace(rewriter, instruction,
                            masked(rewriter, instruction->type, widened, 0xff));
}

static bool divide_in_float(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    if (!is_word(rewriter, instruction)) {
        return false;
    }
    const uint32_t floats = qc_spirv_type_like(rewriter, instruction->type, SpvOpTypeFloat);
    const uint32_t dividend = QC_EMIT(rewriter, SpvOpConvertUToF, floats, instruction->operands[0]);
    const uint32_t divisor = QC_EMIT(rewriter, SpvOpConvertUToF, floats, instruction->operands[1]);
    const uint32_t quotient = QC_EMIT(rewriter, SpvOpFDiv, floats, dividend, divisor);
    return qc_spirv_replace(rewriter, instruction,
                            QC_EMIT(rewriter, SpvOpConvertFToS, instruction->type, quotient));
}

/* A component of a vector, chosen at run time, is taken modulo 2. */
static bool misindex_component(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    if (instruction->opcode != SpvOpAccessChain || instruction->operand_count != 2) {
        return false;
    }
    const uint32_t base = instruction->operands[0];
    const qc_spirv_instruction pointer = qc_spirv_definition(rewriter, type_of(rewriter, base));
    const qc_spirv_instruction index = qc_spirv_definition(rewriter, instruction->operands[1]);
    if (pointer.opcode != SpvOpTypePointer || index.opcode == SpvOpConstant || index.type == 0 ||
        qc_spirv_definition(rewriter, pointer.operands[1]).opcode != SpvOpTypeVector) {
        return false;
    }
    const uint32_t low_bit = masked(rewriter, index.type, index.result, 1);
    return qc_spirv_replace(rewriter, instruction,
                            QC_EMIT(rewriter, SpvOpAccessChain, instruction->type, base, low_bit));
}

static bool drop_instruction(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    return instruction->opcode == qc_fault_change_of(rewriter).from;
}

static bool drop_matrix_sum(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
#if QC_COOPERATIVE_MATRIX
    /* Only a product of integers has a fourth operand, for their signs. */
    if (instruction->opcode != SpvOpCooperativeMatrixMulAddKHR || instruction->operand_count != 4) {
        return false;
    }
    const uint32_t whole = qc_spirv_emit_as(rewriter, instruction, instruction->opcode);
    return qc_spirv_replace(
        rewriter, instruction,
        QC_EMIT(rewriter, SpvOpISub, instruction->type, whole, instruction->operands[2]));
#else
    (void)rewriter;
    (void)instruction;
    return false;
#endif
}

#define DOT_REWRITE(...) QC_REWRITE_WITH(QC_FEATURE(INTEGER_DOT_PRODUCT), __VA_ARGS__)

const qc_fault qc_integer_faults[] = {
    DOT_REWRITE("sdot-unsigned", "OpSDot takes its second operand as unsigned", swap_packed_dot,
                SpvOpSDot, SpvOpSUDot),
    DOT_REWRITE("sdot-drops-lane", "OpSDot leaves out the fourth product", drop_last_lane,
                SpvOpSDot, 0),
    DOT_REWRITE("sdot-wraps-16", "OpSDot keeps 16 bits", narrow, SpvOpSDot, 16),
    DOT_REWRITE("sdot-wraps-17", "OpSDot keeps 17 bits, one short of four times -128 squared",
                narrow, SpvOpSDot, 17),
    DOT_REWRITE("sdot-saturates-16", "OpSDot saturates at 16 bits", saturate, SpvOpSDot, 16),
    DOT_REWRITE("udot-signed", "OpUDot takes its operands as signed", swap_packed_dot, SpvOpUDot,
                SpvOpSDot),
    DOT_REWRITE("sudot-signed", "OpSUDot takes its second operand as signed", swap_packed_dot,
                SpvOpSUDot, SpvOpSDot),
    DOT_REWRITE("sudot-swapped", "OpSUDot takes its second operand as the signed one", swap_factors,
                SpvOpSUDot, 0),
    DOT_REWRITE("accsat-unsigned", "OpSDotAccSat takes its second operand as unsigned",
                swap_packed_dot, SpvOpSDotAccSat, SpvOpSUDotAccSat),
    DOT_REWRITE("accsat-drops-sum", "OpSDotAccSat ignores its accumulator", drop_accumulator,
                SpvOpSDotAccSat, 0),
    DOT_REWRITE("accsat-saturates-25", "OpSDotAccSat saturates at 2^24", saturate, SpvOpSDotAccSat,
                25),
    DOT_REWRITE("accsat-wraps", "OpSDotAccSat wraps around", wrap_around, SpvOpSDotAccSat, 0),
    DOT_REWRITE("udot-accsat-wraps", "OpUDotAccSat wraps around", wrap_around, SpvOpUDotAccSat, 0),
    DOT_REWRITE("sudot-accsat-wraps", "OpSUDotAccSat wraps around", wrap_around, SpvOpSUDotAccSat,
                0),
    QC_REWRITE("extract-unsigned", "OpBitFieldSExtract does not extend the sign", qc_swap_opcode,
               SpvOpBitFieldSExtract, SpvOpBitFieldUExtract),
    QC_REWRITE("extract-signed", "OpBitFieldUExtract extends the sign", qc_swap_opcode,
               SpvOpBitFieldUExtract, SpvOpBitFieldSExtract),
    QC_REWRITE("shift-loses-sign", "an arithmetic shift is a logical one", qc_swap_opcode,
               SpvOpShiftRightArithmetic, SpvOpShiftRightLogical),
    QC_REWRITE("shift-gains-sign", "a logical shift is an arithmetic one", qc_swap_opcode,
               SpvOpShiftRightLogical, SpvOpShiftRightArithmetic),
    QC_REWRITE_WITH(QC_FEATURE(INT8), "int8-widens-unsigned",
                    "int8 to int32 does not extend the sign", widen_without_sign, SpvOpSConvert, 0),
    QC_REWRITE("multiply-keeps-24", "an integer product keeps 24 bits", narrow, SpvOpIMul, 24),
    QC_REWRITE("divide-in-float", "an unsigned division is done in fp32", divide_in_float,
               SpvOpUDiv, 0),
    QC_REWRITE("max-unsigned", "an integer max ignores the sign", qc_swap_glsl_function,
               GLSLstd450SMax, GLSLstd450UMax),
    QC_REWRITE("component-misindexed", "a vector component chosen at run time is taken modulo 2",
               misindex_component, 0, 0),
    QC_REWRITE("shared-barrier-dropped", "barrier() does nothing", drop_instruction,
               SpvOpControlBarrier, 0),
    QC_REWRITE_WITH(QC_FEATURE(SUBGROUP_ARITHMETIC), "subgroup-sum-is-max",
                    "subgroupAdd gives the greatest value", qc_swap_opcode,
                    SpvOpGroupNonUniformIAdd, SpvOpGroupNonUniformUMax),
    QC_REWRITE_WITH(QC_FEATURE(COOPERATIVE_MATRIX), "coop-drops-sum",
                    "a cooperative matrix product ignores its accumulator", drop_matrix_sum, 0, 0),
    {0}};
