#include "gpu/programs/operations.h"

#include <string.h>

/* `signs` has the declared signs that SPIR-V demands: first the result's, which is as the program
 * has it (r) or unsigned (u). An operand's is the result's (r), the first operand's (0), unsigned
 * (u), or free (- or nothing). A free one stays as it is, so drivers meet mixed signs. */
typedef struct translation {
    uint32_t code;
    bool is_glsl;
    const char *signs;
} translation;

static const translation translations[QC_OPCODE_COUNT] = {
    [QC_DO_S_NEGATE] = {SpvOpSNegate, false, "r"},
    [QC_DO_NOT] = {SpvOpNot, false, "r"},
    [QC_DO_S_ABS] = {GLSLstd450SAbs, true, "r"},
    [QC_DO_S_SIGN] = {GLSLstd450SSign, true, "r"},
    [QC_DO_BIT_REVERSE] = {SpvOpBitReverse, false, "rr"},
    [QC_DO_BIT_COUNT] = {SpvOpBitCount, false, "r"},
    [QC_DO_FIND_I_LSB] = {GLSLstd450FindILsb, true, "r"},
    [QC_DO_FIND_S_MSB] = {GLSLstd450FindSMsb, true, "r"},
    [QC_DO_FIND_U_MSB] = {GLSLstd450FindUMsb, true, "r"},
    [QC_DO_I_ADD] = {SpvOpIAdd, false, "r"},
    [QC_DO_I_SUB] = {SpvOpISub, false, "r"},
    [QC_DO_I_MUL] = {SpvOpIMul, false, "r"},
    [QC_DO_U_DIV] = {SpvOpUDiv, false, "urr"},
    [QC_DO_S_DIV] = {SpvOpSDiv, false, "r"},
    [QC_DO_U_MOD] = {SpvOpUMod, false, "urr"},
    [QC_DO_S_REM] = {SpvOpSRem, false, "r"},
    [QC_DO_S_MOD] = {SpvOpSMod, false, "r"},
    [QC_DO_BITWISE_AND] = {SpvOpBitwiseAnd, false, "r"},
    [QC_DO_BITWISE_OR] = {SpvOpBitwiseOr, false, "r"},
    [QC_DO_BITWISE_XOR] = {SpvOpBitwiseXor, false, "r"},
    [QC_DO_S_MIN] = {GLSLstd450SMin, true, "r"},
    [QC_DO_S_MAX] = {GLSLstd450SMax, true, "r"},
    [QC_DO_U_MIN] = {GLSLstd450UMin, true, "r"},
    [QC_DO_U_MAX] = {GLSLstd450UMax, true, "r"},
    [QC_DO_I_ADD_CARRY] = {SpvOpIAddCarry, false, "urr"},
    [QC_DO_I_SUB_BORROW] = {SpvOpISubBorrow, false, "urr"},
    [QC_DO_U_MUL_EXTENDED] = {SpvOpUMulExtended, false, "urr"},
    [QC_DO_S_MUL_EXTENDED] = {SpvOpSMulExtended, false, "rrr"},
    [QC_DO_S_CLAMP] = {GLSLstd450SClamp, true, "r"},
    [QC_DO_U_CLAMP] = {GLSLstd450UClamp, true, "r"},
    [QC_DO_SHIFT_LEFT_LOGICAL] = {SpvOpShiftLeftLogical, false, "r"},
    [QC_DO_SHIFT_RIGHT_LOGICAL] = {SpvOpShiftRightLogical, false, "r"},
    [QC_DO_SHIFT_RIGHT_ARITHMETIC] = {SpvOpShiftRightArithmetic, false, "r"},
    [QC_DO_BIT_FIELD_S_EXTRACT] = {SpvOpBitFieldSExtract, false, "rr"},
    [QC_DO_BIT_FIELD_U_EXTRACT] = {SpvOpBitFieldUExtract, false, "rr"},
    [QC_DO_BIT_FIELD_INSERT] = {SpvOpBitFieldInsert, false, "rrr"},
    [QC_DO_I_EQUAL] = {SpvOpIEqual, false, "r"},
    [QC_DO_I_NOT_EQUAL] = {SpvOpINotEqual, false, "r"},
    [QC_DO_S_LESS_THAN] = {SpvOpSLessThan, false, "r"},
    [QC_DO_S_LESS_THAN_EQUAL] = {SpvOpSLessThanEqual, false, "r"},
    [QC_DO_S_GREATER_THAN] = {SpvOpSGreaterThan, false, "r"},
    [QC_DO_S_GREATER_THAN_EQUAL] = {SpvOpSGreaterThanEqual, false, "r"},
    [QC_DO_U_LESS_THAN] = {SpvOpULessThan, false, "r"},
    [QC_DO_U_LESS_THAN_EQUAL] = {SpvOpULessThanEqual, false, "r"},
    [QC_DO_U_GREATER_THAN] = {SpvOpUGreaterThan, false, "r"},
    [QC_DO_U_GREATER_THAN_EQUAL] = {SpvOpUGreaterThanEqual, false, "r"},
    [QC_DO_F_ORD_EQUAL] = {SpvOpFOrdEqual, false, "r"},
    [QC_DO_F_UNORD_NOT_EQUAL] = {SpvOpFUnordNotEqual, false, "r"},
    [QC_DO_F_ORD_LESS_THAN] = {SpvOpFOrdLessThan, false, "r"},
    [QC_DO_F_ORD_GREATER_THAN_EQUAL] = {SpvOpFOrdGreaterThanEqual, false, "r"},
    [QC_DO_LOGICAL_NOT] = {SpvOpLogicalNot, false, "r"},
    [QC_DO_LOGICAL_AND] = {SpvOpLogicalAnd, false, "r"},
    [QC_DO_LOGICAL_OR] = {SpvOpLogicalOr, false, "r"},
    [QC_DO_LOGICAL_EQUAL] = {SpvOpLogicalEqual, false, "r"},
    [QC_DO_LOGICAL_NOT_EQUAL] = {SpvOpLogicalNotEqual, false, "r"},
    [QC_DO_ANY] = {SpvOpAny, false, "r"},
    [QC_DO_ALL] = {SpvOpAll, false, "r"},
    [QC_DO_SELECT] = {SpvOpSelect, false, "r-rr"},
    [QC_DO_S_CONVERT] = {SpvOpSConvert, false, "r"},
    [QC_DO_U_CONVERT] = {SpvOpUConvert, false, "u"},
    [QC_DO_BITCAST] = {SpvOpBitcast, false, "r"},
    [QC_DO_CONVERT_S_TO_F] = {SpvOpConvertSToF, false, "r"},
    [QC_DO_CONVERT_U_TO_F] = {SpvOpConvertUToF, false, "r"},
    [QC_DO_CONVERT_F_TO_S] = {SpvOpConvertFToS, false, "r"},
    [QC_DO_CONVERT_F_TO_U] = {SpvOpConvertFToU, false, "u"},
    [QC_DO_F_CONVERT] = {SpvOpFConvert, false, "r"},
    [QC_DO_COPY_OBJECT] = {SpvOpCopyObject, false, "rr"},
    [QC_DO_COMPOSITE_CONSTRUCT] = {SpvOpCompositeConstruct, false, "rrrrr"},
    [QC_DO_COMPOSITE_EXTRACT] = {SpvOpCompositeExtract, false, "rr"},
    [QC_DO_COMPOSITE_INSERT] = {SpvOpCompositeInsert, false, "rrr"},
    [QC_DO_VECTOR_SHUFFLE] = {SpvOpVectorShuffle, false, "rrr"},
    [QC_DO_VECTOR_EXTRACT_DYNAMIC] = {SpvOpVectorExtractDynamic, false, "rr"},
    [QC_DO_VECTOR_INSERT_DYNAMIC] = {SpvOpVectorInsertDynamic, false, "rrr"},
    [QC_DO_S_DOT] = {SpvOpSDot, false, "r-0"},
    [QC_DO_U_DOT] = {SpvOpUDot, false, "urr"},
    [QC_DO_SU_DOT] = {SpvOpSUDot, false, "r-u"},
    [QC_DO_S_DOT_ACC_SAT] = {SpvOpSDotAccSat, false, "r-0r"},
    [QC_DO_U_DOT_ACC_SAT] = {SpvOpUDotAccSat, false, "urrr"},
    [QC_DO_SU_DOT_ACC_SAT] = {SpvOpSUDotAccSat, false, "r-ur"},
    [QC_DO_F_NEGATE] = {SpvOpFNegate, false, "r"},
    [QC_DO_F_ABS] = {GLSLstd450FAbs, true, "r"},
    [QC_DO_F_SIGN] = {GLSLstd450FSign, true, "r"},
    [QC_DO_FLOOR] = {GLSLstd450Floor, true, "r"},
    [QC_DO_CEIL] = {GLSLstd450Ceil, true, "r"},
    [QC_DO_TRUNC] = {GLSLstd450Trunc, true, "r"},
    [QC_DO_ROUND_EVEN] = {GLSLstd450RoundEven, true, "r"},
    [QC_DO_ROUND] = {GLSLstd450Round, true, "r"},
    [QC_DO_FRACT] = {GLSLstd450Fract, true, "r"},
    [QC_DO_QUANTIZE_TO_F16] = {SpvOpQuantizeToF16, false, "r"},
    [QC_DO_F_ADD] = {SpvOpFAdd, false, "r"},
    [QC_DO_F_SUB] = {SpvOpFSub, false, "r"},
    [QC_DO_F_MUL] = {SpvOpFMul, false, "r"},
    [QC_DO_F_MIN] = {GLSLstd450FMin, true, "r"},
    [QC_DO_F_MAX] = {GLSLstd450FMax, true, "r"},
    [QC_DO_F_CLAMP] = {GLSLstd450FClamp, true, "r"},
    [QC_DO_FMA] = {GLSLstd450Fma, true, "r"},
    [QC_DO_LDEXP] = {GLSLstd450Ldexp, true, "r"},
    [QC_DO_VECTOR_TIMES_SCALAR] = {SpvOpVectorTimesScalar, false, "r"},
    [QC_DO_DOT] = {SpvOpDot, false, "r"},
    [QC_DO_PACK_SNORM_4X8] = {GLSLstd450PackSnorm4x8, true, "r"},
    [QC_DO_PACK_UNORM_4X8] = {GLSLstd450PackUnorm4x8, true, "r"},
    [QC_DO_PACK_SNORM_2X16] = {GLSLstd450PackSnorm2x16, true, "r"},
    [QC_DO_PACK_UNORM_2X16] = {GLSLstd450PackUnorm2x16, true, "r"},
    [QC_DO_PACK_HALF_2X16] = {GLSLstd450PackHalf2x16, true, "r"},
    [QC_DO_UNPACK_HALF_2X16] = {GLSLstd450UnpackHalf2x16, true, "r"},
    [QC_DO_ATOMIC_I_ADD] = {SpvOpAtomicIAdd, false, "r"},
    [QC_DO_ATOMIC_I_SUB] = {SpvOpAtomicISub, false, "r"},
    [QC_DO_ATOMIC_S_MIN] = {SpvOpAtomicSMin, false, "r"},
    [QC_DO_ATOMIC_S_MAX] = {SpvOpAtomicSMax, false, "r"},
    [QC_DO_ATOMIC_U_MIN] = {SpvOpAtomicUMin, false, "r"},
    [QC_DO_ATOMIC_U_MAX] = {SpvOpAtomicUMax, false, "r"},
    [QC_DO_ATOMIC_AND] = {SpvOpAtomicAnd, false, "r"},
    [QC_DO_ATOMIC_OR] = {SpvOpAtomicOr, false, "r"},
    [QC_DO_ATOMIC_XOR] = {SpvOpAtomicXor, false, "r"},
    [QC_DO_ATOMIC_EXCHANGE] = {SpvOpAtomicExchange, false, "r"},
    [QC_DO_ATOMIC_COMPARE_EXCHANGE] = {SpvOpAtomicCompareExchange, false, "r"},
    [QC_DO_GROUP_I_ADD] = {SpvOpGroupNonUniformIAdd, false, "rr"},
    [QC_DO_GROUP_I_MUL] = {SpvOpGroupNonUniformIMul, false, "rr"},
    [QC_DO_GROUP_S_MIN] = {SpvOpGroupNonUniformSMin, false, "rr"},
    [QC_DO_GROUP_S_MAX] = {SpvOpGroupNonUniformSMax, false, "rr"},
    [QC_DO_GROUP_U_MIN] = {SpvOpGroupNonUniformUMin, false, "ur"},
    [QC_DO_GROUP_U_MAX] = {SpvOpGroupNonUniformUMax, false, "ur"},
    [QC_DO_GROUP_BITWISE_AND] = {SpvOpGroupNonUniformBitwiseAnd, false, "rr"},
    [QC_DO_GROUP_BITWISE_OR] = {SpvOpGroupNonUniformBitwiseOr, false, "rr"},
    [QC_DO_GROUP_BITWISE_XOR] = {SpvOpGroupNonUniformBitwiseXor, false, "rr"},
    [QC_DO_GROUP_LOGICAL_AND] = {SpvOpGroupNonUniformLogicalAnd, false, "r"},
    [QC_DO_GROUP_LOGICAL_OR] = {SpvOpGroupNonUniformLogicalOr, false, "r"},
    [QC_DO_GROUP_LOGICAL_XOR] = {SpvOpGroupNonUniformLogicalXor, false, "r"},
    [QC_DO_GROUP_F_ADD] = {SpvOpGroupNonUniformFAdd, false, "r"},
    [QC_DO_GROUP_F_MIN] = {SpvOpGroupNonUniformFMin, false, "r"},
    [QC_DO_GROUP_F_MAX] = {SpvOpGroupNonUniformFMax, false, "r"},
    [QC_DO_GROUP_SHUFFLE] = {SpvOpGroupNonUniformShuffle, false, "rru"},
    [QC_DO_GROUP_SHUFFLE_XOR] = {SpvOpGroupNonUniformShuffleXor, false, "rru"},
    [QC_DO_GROUP_SHUFFLE_UP] = {SpvOpGroupNonUniformShuffleUp, false, "rru"},
    [QC_DO_GROUP_SHUFFLE_DOWN] = {SpvOpGroupNonUniformShuffleDown, false, "rru"},
    [QC_DO_GROUP_BROADCAST] = {SpvOpGroupNonUniformBroadcast, false, "rr"},
    [QC_DO_GROUP_QUAD_BROADCAST] = {SpvOpGroupNonUniformQuadBroadcast, false, "rr"},
    [QC_DO_GROUP_QUAD_SWAP] = {SpvOpGroupNonUniformQuadSwap, false, "rr"},
    [QC_DO_GROUP_BROADCAST_FIRST] = {SpvOpGroupNonUniformBroadcastFirst, false, "rr"},
    [QC_DO_GROUP_ELECT] = {SpvOpGroupNonUniformElect, false, "r"},
    [QC_DO_GROUP_ALL] = {SpvOpGroupNonUniformAll, false, "r"},
    [QC_DO_GROUP_ANY] = {SpvOpGroupNonUniformAny, false, "r"},
    [QC_DO_GROUP_ALL_EQUAL] = {SpvOpGroupNonUniformAllEqual, false, "r"},
    [QC_DO_GROUP_BALLOT] = {SpvOpGroupNonUniformBallot, false, "u"},
    [QC_DO_GROUP_INVERSE_BALLOT] = {SpvOpGroupNonUniformInverseBallot, false, "ru"},
    [QC_DO_GROUP_BALLOT_BIT_COUNT] = {SpvOpGroupNonUniformBallotBitCount, false, "uu"},
    [QC_DO_GROUP_BALLOT_FIND_LSB] = {SpvOpGroupNonUniformBallotFindLSB, false, "uu"},
    [QC_DO_GROUP_BALLOT_FIND_MSB] = {SpvOpGroupNonUniformBallotFindMSB, false, "uu"},
    [QC_DO_MATRIX_TIMES_SCALAR] = {SpvOpMatrixTimesScalar, false, "rrr"},
};

uint32_t qc_spirv_opcode_of(qc_opcode opcode) {
    return translations[opcode].code;
}

static uint32_t dot(qc_emitter *emitter, const qc_instruction *instruction, uint32_t type,
                    uint32_t *words) {
    const qc_value_type input = qc_operand_type(emitter->program, instruction, 0);
    const bool packed = input.count == 1;
    const uint32_t vectors = input.bits == 8 && input.count == 4
                                 ? SpvCapabilityDotProductInput4x8Bit
                                 : SpvCapabilityDotProductInputAll;
    qc_spirv_capability(&emitter->writer, SpvCapabilityDotProduct);
    qc_spirv_capability(&emitter->writer,
                        packed ? SpvCapabilityDotProductInput4x8BitPacked : vectors);
    if (emitter->program->header.spirv_minor < 6) {
        qc_spirv_extension(&emitter->writer, "SPV_KHR_integer_dot_product");
    }
    words[instruction->operand_count] = SpvPackedVectorFormatPackedVectorFormat4x8Bit;
    return qc_emit(emitter, translations[instruction->opcode].code, type, words,
                   instruction->operand_count + packed);
}

static uint32_t subgroup_capability(const qc_instruction *instruction) {
    const qc_opcode opcode = instruction->opcode;
    if (opcode <= QC_DO_GROUP_F_MAX) {
        return instruction->number ? SpvCapabilityGroupNonUniformClustered
                                   : SpvCapabilityGroupNonUniformArithmetic;
    }
    if (opcode <= QC_DO_GROUP_SHUFFLE_DOWN) {
        return opcode <= QC_DO_GROUP_SHUFFLE_XOR ? SpvCapabilityGroupNonUniformShuffle
                                                 : SpvCapabilityGroupNonUniformShuffleRelative;
    }
    if (opcode == QC_DO_GROUP_QUAD_BROADCAST || opcode == QC_DO_GROUP_QUAD_SWAP) {
        return SpvCapabilityGroupNonUniformQuad;
    }
    if (qc_opcode_within(opcode, QC_DO_GROUP_ALL, QC_DO_GROUP_ALL_EQUAL)) {
        return SpvCapabilityGroupNonUniformVote;
    }
    return opcode == QC_DO_GROUP_ELECT ? SpvCapabilityGroupNonUniform
                                       : SpvCapabilityGroupNonUniformBallot;
}

/* A relative shuffle gives nothing defined to a lane whose source is outside the subgroup. */
static uint32_t keep_own_value(qc_emitter *emitter, bool up, qc_value_type type, uint32_t shuffled,
                               const uint32_t *operands) {
    const uint32_t bool_type = qc_emit_type(emitter, QC_BOOL_TYPE);
    uint32_t lane = qc_emit_builtin(emitter, SpvBuiltInSubgroupLocalInvocationId, 1);
    uint32_t bound = operands[1];
    if (!up) {
        lane = qc_emit(emitter, SpvOpIAdd, qc_emit_type(emitter, QC_WORD_TYPE),
                       QC_WORDS(lane, operands[1]));
        bound = qc_emit_word(emitter, emitter->program->header.subgroup_size);
    }
    const uint32_t inside = qc_emit(emitter, up ? SpvOpUGreaterThanEqual : SpvOpULessThan,
                                    bool_type, QC_WORDS(lane, bound));
    return qc_emit_select(emitter, type, inside, 1, shuffled, operands[0]);
}

static uint32_t in_subgroup(qc_emitter *emitter, const qc_instruction *instruction,
                            qc_value_type type, const uint32_t *operands) {
    const qc_opcode opcode = instruction->opcode;
    const bool combines = qc_opcode_modifiers(opcode) & QC_MODIFIER(INCLUSIVE);
    uint32_t words[4] = {qc_emit_word(emitter, SpvScopeSubgroup)};
    size_t count = 1;
    qc_spirv_capability(&emitter->writer, subgroup_capability(instruction));
    if (combines && instruction->modifiers) {
        words[count++] = instruction->modifiers & QC_MODIFIER(INCLUSIVE)
                             ? SpvGroupOperationInclusiveScan
                             : SpvGroupOperationExclusiveScan;
    } else if (combines) {
        words[count++] =
            instruction->number ? SpvGroupOperationClusteredReduce : SpvGroupOperationReduce;
    }
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        words[count++] = operands[i];
    }
    if (combines ? instruction->number : qc_opcodes[opcode].flags & QC_OPCODE_NUMBERED) {
        words[count++] = qc_emit_word(emitter, instruction->number);
    }
    const uint32_t id =
        qc_emit(emitter, translations[opcode].code, qc_emit_type(emitter, type), words, count);
    if (opcode == QC_DO_GROUP_SHUFFLE_UP || opcode == QC_DO_GROUP_SHUFFLE_DOWN) {
        return keep_own_value(emitter, opcode == QC_DO_GROUP_SHUFFLE_UP, type, id, operands);
    }
    return id;
}

/* `words` starts with the operands, and has room for four more. */
static uint32_t apply(qc_emitter *emitter, const qc_instruction *instruction, qc_value_type type,
                      uint32_t *words) {
    const translation *row = &translations[instruction->opcode];
    const uint32_t type_id = qc_emit_type(emitter, type);
    uint32_t count = instruction->operand_count;
    if (row->is_glsl) {
        memmove(words + 2, words, count * sizeof *words);
        words[0] = qc_spirv_import_glsl(&emitter->writer);
        words[1] = row->code;
        return qc_emit(emitter, SpvOpExtInst, type_id, words, count + 2);
    }
    if (qc_opcode_within(instruction->opcode, QC_DO_GROUP_I_ADD, QC_DO_GROUP_BALLOT_FIND_MSB)) {
        return in_subgroup(emitter, instruction, type, words);
    }
    const qc_value_type first = qc_operand_type(emitter->program, instruction, 0);
    switch (qc_opcodes[instruction->opcode].form) {
    case QC_FORM_EXTENDED:
        words[0] = qc_emit(emitter, row->code,
                           qc_emit_global(emitter, SpvOpTypeStruct, 0, QC_WORDS(type_id, type_id)),
                           words, 2);
        words[1] = instruction->number;
        return qc_emit(emitter, SpvOpCompositeExtract, type_id, words, 2);
    case QC_FORM_SELECT:
        return qc_emit_select(emitter, type, words[0], first.count, words[1], words[2]);
    case QC_FORM_DOT:
    case QC_FORM_DOT_ACCUMULATE:
        return dot(emitter, instruction, type_id, words);
    case QC_FORM_BITCAST:
        return qc_emit(emitter, qc_types_equal(first, type) ? SpvOpCopyObject : SpvOpBitcast,
                       type_id, words, 1);
    case QC_FORM_EXTRACT:
    case QC_FORM_INSERT:
        words[count++] = instruction->number;
        break;
    default:
        for (uint32_t i = 0; i < instruction->literal_count; i++) {
            words[count++] = (uint32_t)qc_program_literals(emitter->program, instruction)[i];
        }
    }
    return qc_emit(emitter, row->code, type_id, words, count);
}

#if QC_COOPERATIVE_MATRIX
/* As kernels do what SPIR-V lacks for whole matrices: a loop over an invocation's own elements. */
static uint32_t by_element(qc_emitter *emitter, const qc_instruction *instruction,
                           qc_value_type type, uint32_t *words) {
    const uint32_t matrix = qc_emit_type(emitter, type);
    const uint32_t scalar = qc_emit_type(emitter, qc_with_count(type, 1));
    const uint32_t pointer = qc_emit_pointer_type(emitter, SpvStorageClassFunction, scalar);
    uint32_t variables[QC_PROGRAM_MAX_OPERANDS] = {0}, elements[QC_PROGRAM_MAX_OPERANDS] = {0};
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        variables[i] = qc_emit_variable(emitter, SpvStorageClassFunction, matrix, 0);
        qc_emit_statement(emitter, SpvOpStore, QC_WORDS(variables[i], words[i]));
    }
    const uint32_t length = qc_emit(emitter, SpvOpCooperativeMatrixLengthKHR,
                                    qc_emit_type(emitter, QC_WORD_TYPE), &matrix, 1);
    const qc_emitted_loop loop = qc_emit_loop(emitter, QC_WORD_TYPE, length, 0);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        elements[i] =
            qc_emit(emitter, SpvOpAccessChain, pointer, QC_WORDS(variables[i], loop.counter));
        words[i] = qc_emit(emitter, SpvOpLoad, scalar, &elements[i], 1);
    }
    const uint32_t value = apply(emitter, instruction, qc_with_count(type, 1), words);
    qc_emit_statement(emitter, SpvOpStore, QC_WORDS(elements[0], value));
    qc_emit_loop_end(emitter, &loop);
    return qc_emit(emitter, SpvOpLoad, matrix, variables, 1);
}

static uint32_t matrix_product(qc_emitter *emitter, const qc_instruction *instruction) {
    const uint32_t modifiers = instruction->modifiers;
    uint32_t words[4] = {emitter->ids[instruction->operands[0]],
                         emitter->ids[instruction->operands[1]],
                         qc_emit_operand(emitter, instruction, 2, instruction->type.kind)};
    if (modifiers & QC_MODIFIER(SIGNED_A)) {
        words[3] |= SpvCooperativeMatrixOperandsMatrixASignedComponentsKHRMask;
    }
    if (modifiers & QC_MODIFIER(SIGNED_B)) {
        words[3] |= SpvCooperativeMatrixOperandsMatrixBSignedComponentsKHRMask;
    }
    if (modifiers & QC_MODIFIER(SIGNED_C)) {
        words[3] |= SpvCooperativeMatrixOperandsMatrixCSignedComponentsKHRMask |
                    SpvCooperativeMatrixOperandsMatrixResultSignedComponentsKHRMask;
    }
    if (modifiers & QC_MODIFIER(SATURATING)) {
        words[3] |= SpvCooperativeMatrixOperandsSaturatingAccumulationKHRMask;
    }
    return qc_emit(emitter, SpvOpCooperativeMatrixMulAddKHR,
                   qc_emit_type(emitter, instruction->type), words, words[3] ? 4 : 3);
}
#endif

static qc_scalar_kind demanded_sign(const qc_emitter *emitter, const qc_instruction *instruction,
                                    uint32_t operand, qc_scalar_kind of_result) {
    const char *signs = translations[instruction->opcode].signs;
    const qc_opcode_form form = qc_opcodes[instruction->opcode].form;
    if (instruction->type.matrix && form >= QC_FORM_INTEGER_1 && form <= QC_FORM_SHIFT) {
        return of_result;
    }
    switch (operand + 1 < strlen(signs) ? signs[operand + 1] : '-') {
    case 'r':
        return of_result;
    case 'u':
        return QC_SCALAR_UNSIGNED;
    case '0':
        return qc_operand_type(emitter->program, instruction, 0).kind;
    default:
        return QC_SCALAR_NONE;
    }
}

uint32_t qc_emit_operation(qc_emitter *emitter, const qc_instruction *instruction) {
    uint32_t (*method)(qc_emitter *, const qc_instruction *, qc_value_type, uint32_t *) = apply;
#if QC_COOPERATIVE_MATRIX
    if (instruction->opcode == QC_DO_MATRIX_MUL_ADD) {
        return matrix_product(emitter, instruction);
    }
    if (instruction->type.matrix &&
        !(qc_opcodes[instruction->opcode].flags & QC_OPCODE_ON_MATRICES)) {
        method = by_element;
    }
#endif
    const qc_value_type type = translations[instruction->opcode].signs[0] == 'u'
                                   ? qc_with_kind(instruction->type, QC_SCALAR_UNSIGNED)
                                   : instruction->type;
    uint32_t words[QC_PROGRAM_MAX_OPERANDS + 4] = {0};
    emitter->folding = instruction->modifiers & QC_MODIFIER(FOLDED);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        words[i] = qc_emit_operand(emitter, instruction, i,
                                   demanded_sign(emitter, instruction, i, type.kind));
    }
    uint32_t id = method(emitter, instruction, type, words);
    /* Each step is exact as it stands. Without this, Vulkan lets a compiler regroup the steps into
     * others that round. */
    if (qc_opcode_within(instruction->opcode, QC_DO_F_ADD, QC_DO_F_MUL) ||
        qc_opcode_within(instruction->opcode, QC_DO_VECTOR_TIMES_SCALAR, QC_DO_DOT) ||
        (method == apply &&
         (instruction->opcode == QC_DO_FMA || instruction->opcode == QC_DO_FRACT))) {
        qc_spirv_decorate(&emitter->writer, id, QC_WORDS(SpvDecorationNoContraction));
    }
    id = qc_emit_cast(emitter, id, type, instruction->type.kind);
    emitter->folding = false;
    return id;
}
