#include "gpu/programs/glsl_values.h"

#include "util/text.h"

#include <inttypes.h>

/* In a pattern, $0 is an operand under the row's sign, or under the first operand's if it has none,
 * and #0 is one as it is. ` is the instruction's number, @ its kind of scan, and { its cluster. */
typedef struct glsl_pattern {
    qc_scalar_kind sign;
    const char *text;
    const char *for_scalars; /* where that differs */
} glsl_pattern;

static const glsl_pattern patterns[QC_OPCODE_COUNT] = {
    [QC_DO_INVOCATION] = {QC_SCALAR_NONE, "INVOCATION", NULL},
    [QC_DO_LOCAL_INDEX] = {QC_SCALAR_NONE, "LOCAL_INDEX", NULL},
    [QC_DO_WORKGROUP] = {QC_SCALAR_NONE, "gl_WorkGroupID.x", NULL},
    [QC_DO_LANE] = {QC_SCALAR_NONE, "gl_SubgroupInvocationID", NULL},
    [QC_DO_LOCAL_ID] = {QC_SCALAR_NONE, "gl_LocalInvocationID", NULL},
    [QC_DO_LOCAL_SIZE] = {QC_SCALAR_NONE, "gl_WorkGroupSize", NULL},
    [QC_DO_S_NEGATE] = {QC_SCALAR_SIGNED, "-$0", NULL},
    [QC_DO_NOT] = {QC_SCALAR_NONE, "~$0", NULL},
    [QC_DO_S_ABS] = {QC_SCALAR_SIGNED, "abs($0)", NULL},
    [QC_DO_S_SIGN] = {QC_SCALAR_SIGNED, "sign($0)", NULL},
    [QC_DO_BIT_REVERSE] = {QC_SCALAR_NONE, "bitfieldReverse($0)", NULL},
    [QC_DO_BIT_COUNT] = {QC_SCALAR_NONE, "bitCount($0)", NULL},
    [QC_DO_FIND_I_LSB] = {QC_SCALAR_NONE, "findLSB($0)", NULL},
    [QC_DO_FIND_S_MSB] = {QC_SCALAR_SIGNED, "findMSB($0)", NULL},
    [QC_DO_FIND_U_MSB] = {QC_SCALAR_UNSIGNED, "findMSB($0)", NULL},
    [QC_DO_I_ADD] = {QC_SCALAR_NONE, "$0 + $1", NULL},
    [QC_DO_I_SUB] = {QC_SCALAR_NONE, "$0 - $1", NULL},
    [QC_DO_I_MUL] = {QC_SCALAR_NONE, "$0 * $1", NULL},
    [QC_DO_U_DIV] = {QC_SCALAR_UNSIGNED, "$0 / $1", NULL},
    [QC_DO_S_DIV] = {QC_SCALAR_SIGNED, "$0 / $1", NULL},
    [QC_DO_U_MOD] = {QC_SCALAR_UNSIGNED, "$0 % $1", NULL},
    [QC_DO_S_REM] = {QC_SCALAR_SIGNED, "$0 % $1", NULL},
    [QC_DO_S_MOD] = {QC_SCALAR_SIGNED, "$0 % $1", NULL},
    [QC_DO_BITWISE_AND] = {QC_SCALAR_NONE, "$0 & $1", NULL},
    [QC_DO_BITWISE_OR] = {QC_SCALAR_NONE, "$0 | $1", NULL},
    [QC_DO_BITWISE_XOR] = {QC_SCALAR_NONE, "$0 ^ $1", NULL},
    [QC_DO_S_MIN] = {QC_SCALAR_SIGNED, "min($0, $1)", NULL},
    [QC_DO_S_MAX] = {QC_SCALAR_SIGNED, "max($0, $1)", NULL},
    [QC_DO_U_MIN] = {QC_SCALAR_UNSIGNED, "min($0, $1)", NULL},
    [QC_DO_U_MAX] = {QC_SCALAR_UNSIGNED, "max($0, $1)", NULL},
    [QC_DO_S_CLAMP] = {QC_SCALAR_SIGNED, "clamp($0, $1, $2)", NULL},
    [QC_DO_U_CLAMP] = {QC_SCALAR_UNSIGNED, "clamp($0, $1, $2)", NULL},
    [QC_DO_SHIFT_LEFT_LOGICAL] = {QC_SCALAR_NONE, "$0 << $1", NULL},
    [QC_DO_SHIFT_RIGHT_LOGICAL] = {QC_SCALAR_UNSIGNED, "$0 >> $1", NULL},
    [QC_DO_SHIFT_RIGHT_ARITHMETIC] = {QC_SCALAR_SIGNED, "$0 >> $1", NULL},
    [QC_DO_BIT_FIELD_S_EXTRACT] = {QC_SCALAR_SIGNED, "bitfieldExtract($0, int(#1), int(#2))", NULL},
    [QC_DO_BIT_FIELD_U_EXTRACT] = {QC_SCALAR_UNSIGNED, "bitfieldExtract($0, int(#1), int(#2))",
                                   NULL},
    [QC_DO_BIT_FIELD_INSERT] = {QC_SCALAR_NONE, "bitfieldInsert($0, $1, int(#2), int(#3))", NULL},
    [QC_DO_I_EQUAL] = {QC_SCALAR_NONE, "equal($0, $1)", "$0 == $1"},
    [QC_DO_I_NOT_EQUAL] = {QC_SCALAR_NONE, "notEqual($0, $1)", "$0 != $1"},
    [QC_DO_S_LESS_THAN] = {QC_SCALAR_SIGNED, "lessThan($0, $1)", "$0 < $1"},
    [QC_DO_S_LESS_THAN_EQUAL] = {QC_SCALAR_SIGNED, "lessThanEqual($0, $1)", "$0 <= $1"},
    [QC_DO_S_GREATER_THAN] = {QC_SCALAR_SIGNED, "greaterThan($0, $1)", "$0 > $1"},
    [QC_DO_S_GREATER_THAN_EQUAL] = {QC_SCALAR_SIGNED, "greaterThanEqual($0, $1)", "$0 >= $1"},
    [QC_DO_U_LESS_THAN] = {QC_SCALAR_UNSIGNED, "lessThan($0, $1)", "$0 < $1"},
    [QC_DO_U_LESS_THAN_EQUAL] = {QC_SCALAR_UNSIGNED, "lessThanEqual($0, $1)", "$0 <= $1"},
    [QC_DO_U_GREATER_THAN] = {QC_SCALAR_UNSIGNED, "greaterThan($0, $1)", "$0 > $1"},
    [QC_DO_U_GREATER_THAN_EQUAL] = {QC_SCALAR_UNSIGNED, "greaterThanEqual($0, $1)", "$0 >= $1"},
    [QC_DO_F_ORD_EQUAL] = {QC_SCALAR_NONE, "equal($0, $1)", "$0 == $1"},
    [QC_DO_F_UNORD_NOT_EQUAL] = {QC_SCALAR_NONE, "notEqual($0, $1)", "$0 != $1"},
    [QC_DO_F_ORD_LESS_THAN] = {QC_SCALAR_NONE, "lessThan($0, $1)", "$0 < $1"},
    [QC_DO_F_ORD_GREATER_THAN_EQUAL] = {QC_SCALAR_NONE, "greaterThanEqual($0, $1)", "$0 >= $1"},
    [QC_DO_LOGICAL_NOT] = {QC_SCALAR_NONE, "not($0)", "!$0"},
    [QC_DO_LOGICAL_AND] = {QC_SCALAR_NONE, "mix($0, $1, $0)", "$0 && $1"},
    [QC_DO_LOGICAL_OR] = {QC_SCALAR_NONE, "mix($1, $0, $0)", "$0 || $1"},
    [QC_DO_LOGICAL_EQUAL] = {QC_SCALAR_NONE, "equal($0, $1)", "$0 == $1"},
    [QC_DO_LOGICAL_NOT_EQUAL] = {QC_SCALAR_NONE, "notEqual($0, $1)", "$0 != $1"},
    [QC_DO_ANY] = {QC_SCALAR_NONE, "any($0)", NULL},
    [QC_DO_ALL] = {QC_SCALAR_NONE, "all($0)", NULL},
    [QC_DO_S_CONVERT] = {QC_SCALAR_SIGNED, "$0", NULL},
    [QC_DO_U_CONVERT] = {QC_SCALAR_UNSIGNED, "$0", NULL},
    [QC_DO_CONVERT_S_TO_F] = {QC_SCALAR_SIGNED, "$0", NULL},
    [QC_DO_CONVERT_U_TO_F] = {QC_SCALAR_UNSIGNED, "$0", NULL},
    [QC_DO_F_CONVERT] = {QC_SCALAR_NONE, "$0", NULL},
    [QC_DO_COPY_OBJECT] = {QC_SCALAR_NONE, "$0", NULL},
    [QC_DO_COMPOSITE_EXTRACT] = {QC_SCALAR_NONE, "$0[`]", NULL},
    [QC_DO_VECTOR_EXTRACT_DYNAMIC] = {QC_SCALAR_NONE, "$0[uint(#1)]", NULL},
    [QC_DO_F_NEGATE] = {QC_SCALAR_NONE, "-$0", NULL},
    [QC_DO_F_ABS] = {QC_SCALAR_NONE, "abs($0)", NULL},
    [QC_DO_F_SIGN] = {QC_SCALAR_NONE, "sign($0)", NULL},
    [QC_DO_FLOOR] = {QC_SCALAR_NONE, "floor($0)", NULL},
    [QC_DO_CEIL] = {QC_SCALAR_NONE, "ceil($0)", NULL},
    [QC_DO_TRUNC] = {QC_SCALAR_NONE, "trunc($0)", NULL},
    [QC_DO_ROUND_EVEN] = {QC_SCALAR_NONE, "roundEven($0)", NULL},
    [QC_DO_ROUND] = {QC_SCALAR_NONE, "round($0)", NULL},
    [QC_DO_FRACT] = {QC_SCALAR_NONE, "fract($0)", NULL},
    [QC_DO_F_ADD] = {QC_SCALAR_NONE, "$0 + $1", NULL},
    [QC_DO_F_SUB] = {QC_SCALAR_NONE, "$0 - $1", NULL},
    [QC_DO_F_MUL] = {QC_SCALAR_NONE, "$0 * $1", NULL},
    [QC_DO_F_MIN] = {QC_SCALAR_NONE, "min($0, $1)", NULL},
    [QC_DO_F_MAX] = {QC_SCALAR_NONE, "max($0, $1)", NULL},
    [QC_DO_F_CLAMP] = {QC_SCALAR_NONE, "clamp($0, $1, $2)", NULL},
    [QC_DO_FMA] = {QC_SCALAR_NONE, "fma($0, $1, $2)", NULL},
    [QC_DO_LDEXP] = {QC_SCALAR_SIGNED, "ldexp($0, $1)", NULL},
    [QC_DO_VECTOR_TIMES_SCALAR] = {QC_SCALAR_NONE, "$0 * $1", NULL},
    [QC_DO_DOT] = {QC_SCALAR_NONE, "dot($0, $1)", NULL},
    [QC_DO_PACK_SNORM_4X8] = {QC_SCALAR_NONE, "packSnorm4x8($0)", NULL},
    [QC_DO_PACK_UNORM_4X8] = {QC_SCALAR_NONE, "packUnorm4x8($0)", NULL},
    [QC_DO_PACK_SNORM_2X16] = {QC_SCALAR_NONE, "packSnorm2x16($0)", NULL},
    [QC_DO_PACK_UNORM_2X16] = {QC_SCALAR_NONE, "packUnorm2x16($0)", NULL},
    [QC_DO_PACK_HALF_2X16] = {QC_SCALAR_NONE, "packHalf2x16($0)", NULL},
    [QC_DO_UNPACK_HALF_2X16] = {QC_SCALAR_UNSIGNED, "unpackHalf2x16($0)", NULL},
    [QC_DO_GROUP_I_ADD] = {QC_SCALAR_NONE, "subgroup@Add($0{)", NULL},
    [QC_DO_GROUP_I_MUL] = {QC_SCALAR_NONE, "subgroup@Mul($0{)", NULL},
    [QC_DO_GROUP_S_MIN] = {QC_SCALAR_SIGNED, "subgroup@Min($0{)", NULL},
    [QC_DO_GROUP_S_MAX] = {QC_SCALAR_SIGNED, "subgroup@Max($0{)", NULL},
    [QC_DO_GROUP_U_MIN] = {QC_SCALAR_UNSIGNED, "subgroup@Min($0{)", NULL},
    [QC_DO_GROUP_U_MAX] = {QC_SCALAR_UNSIGNED, "subgroup@Max($0{)", NULL},
    [QC_DO_GROUP_BITWISE_AND] = {QC_SCALAR_NONE, "subgroup@And($0{)", NULL},
    [QC_DO_GROUP_BITWISE_OR] = {QC_SCALAR_NONE, "subgroup@Or($0{)", NULL},
    [QC_DO_GROUP_BITWISE_XOR] = {QC_SCALAR_NONE, "subgroup@Xor($0{)", NULL},
    [QC_DO_GROUP_LOGICAL_AND] = {QC_SCALAR_NONE, "subgroup@And($0{)", NULL},
    [QC_DO_GROUP_LOGICAL_OR] = {QC_SCALAR_NONE, "subgroup@Or($0{)", NULL},
    [QC_DO_GROUP_LOGICAL_XOR] = {QC_SCALAR_NONE, "subgroup@Xor($0{)", NULL},
    [QC_DO_GROUP_F_ADD] = {QC_SCALAR_NONE, "subgroup@Add($0{)", NULL},
    [QC_DO_GROUP_F_MIN] = {QC_SCALAR_NONE, "subgroup@Min($0{)", NULL},
    [QC_DO_GROUP_F_MAX] = {QC_SCALAR_NONE, "subgroup@Max($0{)", NULL},
    [QC_DO_GROUP_SHUFFLE] = {QC_SCALAR_NONE, "subgroupShuffle($0, uint(#1))", NULL},
    [QC_DO_GROUP_SHUFFLE_XOR] = {QC_SCALAR_NONE, "subgroupShuffleXor($0, uint(#1))", NULL},
    [QC_DO_GROUP_BROADCAST] = {QC_SCALAR_NONE, "subgroupBroadcast($0, `)", NULL},
    [QC_DO_GROUP_QUAD_BROADCAST] = {QC_SCALAR_NONE, "subgroupQuadBroadcast($0, `)", NULL},
    [QC_DO_GROUP_BROADCAST_FIRST] = {QC_SCALAR_NONE, "subgroupBroadcastFirst($0)", NULL},
    [QC_DO_GROUP_ELECT] = {QC_SCALAR_NONE, "subgroupElect()", NULL},
    [QC_DO_GROUP_ALL] = {QC_SCALAR_NONE, "subgroupAll($0)", NULL},
    [QC_DO_GROUP_ANY] = {QC_SCALAR_NONE, "subgroupAny($0)", NULL},
    [QC_DO_GROUP_ALL_EQUAL] = {QC_SCALAR_NONE, "subgroupAllEqual($0)", NULL},
    [QC_DO_GROUP_BALLOT] = {QC_SCALAR_NONE, "subgroupBallot($0)", NULL},
    [QC_DO_GROUP_INVERSE_BALLOT] = {QC_SCALAR_UNSIGNED, "subgroupInverseBallot($0)", NULL},
    [QC_DO_GROUP_BALLOT_BIT_COUNT] = {QC_SCALAR_UNSIGNED, "subgroupBallot@BitCount($0)", NULL},
    [QC_DO_GROUP_BALLOT_FIND_LSB] = {QC_SCALAR_UNSIGNED, "subgroupBallotFindLSB($0)", NULL},
    [QC_DO_GROUP_BALLOT_FIND_MSB] = {QC_SCALAR_UNSIGNED, "subgroupBallotFindMSB($0)", NULL},
    [QC_DO_MATRIX_TIMES_SCALAR] = {QC_SCALAR_NONE, "$0 * $1", NULL},
};

qc_glsl_type qc_glsl_type_of(const qc_program *program, qc_value_type type) {
    static const char *const scalars[] = {"void", "bool", "int", "uint", "float"};
    static const char *const prefixes[] = {"", "b", "i", "u", "f"};
    qc_glsl_type name = {""};
    const bool plain = type.bits <= 1 || type.bits == 32;
    qc_append(name.text, sizeof name.text, "%s", type.matrix ? "coopmat<" : "");
    if (type.count <= 1) {
        qc_append(name.text, sizeof name.text, "%s%.0u%s", scalars[type.kind],
                  plain ? 0u : type.bits, plain ? "" : "_t");
    } else if (plain) {
        qc_append(name.text, sizeof name.text, "%svec%u",
                  type.kind == QC_SCALAR_FLOAT ? "" : prefixes[type.kind], type.count);
    } else {
        qc_append(name.text, sizeof name.text, "%s%uvec%u", prefixes[type.kind], type.bits,
                  type.count);
    }
    if (type.matrix) {
        qc_append(name.text, sizeof name.text, ", gl_ScopeSubgroup, %u, %u, gl_MatrixUse%s>",
                  qc_matrix_rows(program, type), qc_matrix_columns(program, type),
                  (const char *[]){"", "A", "B", "Accumulator"}[type.matrix]);
    }
    return name;
}

void qc_glsl_operand(FILE *file, const qc_program *program, uint32_t index, qc_scalar_kind sign) {
    const qc_value_type type = program->instructions[index].type;
    if (qc_is_integer(type) && type.kind != sign && qc_is_integer(qc_with_kind(type, sign))) {
        fprintf(file, "%s(v%u)", qc_glsl_type_of(program, qc_with_kind(type, sign)).text, index);
    } else {
        fprintf(file, "v%u", index);
    }
}

void qc_glsl_constant(FILE *file, const qc_program *program, const qc_instruction *constant) {
    const qc_value_type type = constant->type;
    fprintf(file, "%s(", qc_glsl_type_of(program, type).text);
    for (uint32_t i = 0; i < type.count; i++) {
        const uint64_t number = qc_program_literals(program, constant)[i];
        const int64_t value = qc_signed_value(number, type.bits);
        fputs(i ? ", " : "", file);
        if (type.kind == QC_SCALAR_FLOAT) {
            fprintf(file, "%#.12g", qc_real_value(number, type.bits));
        } else if (value > -65536 && value < 65536 &&
                   (value >= 0 || type.kind == QC_SCALAR_SIGNED)) {
            fprintf(file, "%" PRId64, value);
        } else {
            fprintf(file, "0x%" PRIx64 "u%s", number, type.bits == 64 ? "l" : "");
        }
    }
    fputc(')', file);
}

static void expand(FILE *file, const qc_program *program, const qc_instruction *instruction,
                   const char *text, qc_scalar_kind sign) {
    for (; *text; text++) {
        if (*text == '$' || *text == '#') {
            qc_glsl_operand(file, program, instruction->operands[text[1] - '0'],
                            *text == '$' ? sign : QC_SCALAR_NONE);
            text++;
        } else if (*text == '`' || (*text == '{' && instruction->number)) {
            fprintf(file, "%s%uu", *text == '{' ? ", " : "", instruction->number);
        } else if (*text == '@' && instruction->modifiers) {
            fputs(instruction->modifiers & QC_MODIFIER(INCLUSIVE) ? "Inclusive" : "Exclusive",
                  file);
        } else if (*text == '@') {
            fputs(instruction->number ? "Clustered" : "", file);
        } else if (*text != '{') {
            fputc(*text, file);
        }
    }
}

static bool bitcast(FILE *file, const qc_program *program, const qc_instruction *instruction) {
    const qc_value_type to = instruction->type, from = qc_operand_type(program, instruction, 0);
    const bool from_float = from.kind == QC_SCALAR_FLOAT, to_float = to.kind == QC_SCALAR_FLOAT;
    /* Its functions take or give one scalar. */
    if (from.bits != to.bits && ((from.count > 1 && to.count > 1) || from.bits * from.count > 64)) {
        return false;
    }
    const char *into = to.bits == 16 ? "uint16BitsToFloat16" : "uintBitsToFloat";
    const char *out_of = from.bits == 16 ? "float16BitsToUint16" : "floatBitsToUint";
    fprintf(file, "%s(", to_float ? into : "");
    if (from.bits != to.bits) {
        fprintf(file, "%spack%u", to.bits < from.bits ? "un" : "", to.bits);
    }
    fprintf(file, "(%s(", from_float ? out_of : "");
    qc_glsl_operand(file, program, instruction->operands[0], QC_SCALAR_UNSIGNED);
    fputs(")))", file);
    return true;
}

static void dot(FILE *file, const qc_program *program, const qc_instruction *instruction) {
    const unsigned signs = (instruction->opcode - QC_DO_S_DOT) % 3; /* S, U, SU */
    const qc_scalar_kind first = signs == 1 ? QC_SCALAR_UNSIGNED : QC_SCALAR_SIGNED;
    fprintf(file, "dot%s%sEXT(",
            qc_operand_type(program, instruction, 0).count == 1 ? "Packed4x8" : "",
            instruction->operand_count == 3 ? "AccSat" : "");
    expand(file, program, instruction, "$0, ", first);
    expand(file, program, instruction, "$1", signs == 0 ? QC_SCALAR_SIGNED : QC_SCALAR_UNSIGNED);
    expand(file, program, instruction, instruction->operand_count == 3 ? ", $2)" : ")", first);
}

static void gather(FILE *file, const qc_program *program, const qc_instruction *instruction) {
    const bool shuffles = instruction->opcode == QC_DO_VECTOR_SHUFFLE;
    const uint32_t first = qc_operand_type(program, instruction, 0).count;
    for (uint32_t i = 0; i < (shuffles ? instruction->type.count : instruction->operand_count);
         i++) {
        const uint32_t from = shuffles ? (uint32_t)qc_program_literals(program, instruction)[i] : 0;
        fprintf(file, "%sv%u", i ? ", " : "", instruction->operands[shuffles ? from >= first : i]);
        if (shuffles) {
            fprintf(file, ".%c", "xyzw"[(from >= first ? from - first : from) % 4]);
        }
    }
}

/* NULL where GLSL has no such operation. */
static const char *pattern_of(const qc_program *program, const qc_instruction *instruction) {
    const qc_value_type type = instruction->type;
    switch (instruction->opcode) {
    case QC_DO_SELECT:
        return qc_operand_type(program, instruction, 0).count == 1 ? "#0 ? $1 : $2"
                                                                   : "mix($2, $1, #0)";
    case QC_DO_GROUP_QUAD_SWAP:
        return (const char *[]){"subgroupQuadSwapHorizontal($0)", "subgroupQuadSwapVertical($0)",
                                "subgroupQuadSwapDiagonal($0)"}[instruction->number];
    case QC_DO_MATRIX_MUL_ADD:
        return instruction->modifiers & QC_MODIFIER(SATURATING)
                   ? "$2, gl_MatrixOperandsSaturatingAccumulation)"
                   : "$2)";
    default:
        return type.count == 1 && patterns[instruction->opcode].for_scalars
                   ? patterns[instruction->opcode].for_scalars
                   : patterns[instruction->opcode].text;
    }
}

static qc_scalar_kind sign_if(uint32_t condition) {
    return condition ? QC_SCALAR_SIGNED : QC_SCALAR_UNSIGNED;
}

static bool expression(FILE *file, const qc_program *program, const qc_instruction *instruction) {
    const qc_opcode opcode = instruction->opcode;
    const qc_value_type type = instruction->type;
    const qc_value_type first =
        instruction->operand_count ? qc_operand_type(program, instruction, 0) : type;
    qc_scalar_kind sign = patterns[opcode].sign ? patterns[opcode].sign : first.kind;
    if (opcode == QC_DO_BITCAST) {
        return bitcast(file, program, instruction);
    }
    if (qc_opcode_within(opcode, QC_DO_S_DOT, QC_DO_SU_DOT_ACC_SAT)) {
        dot(file, program, instruction);
        return type.bits == (first.bits == 64 ? 64 : 32);
    }
    if (opcode == QC_DO_COMPOSITE_CONSTRUCT || opcode == QC_DO_VECTOR_SHUFFLE) {
        gather(file, program, instruction);
        return true;
    }
    if (opcode == QC_DO_CONVERT_F_TO_S || opcode == QC_DO_CONVERT_F_TO_U) {
        fprintf(
            file, "%s(v%u)",
            qc_glsl_type_of(program, qc_with_kind(type, sign_if(opcode == QC_DO_CONVERT_F_TO_S)))
                .text,
            instruction->operands[0]);
        return true;
    }
    if (opcode == QC_DO_MATRIX_MUL_ADD) {
        expand(file, program, instruction, "coopMatMulAdd($0, ",
               sign_if(instruction->modifiers & QC_MODIFIER(SIGNED_A)));
        expand(file, program, instruction, "$1, ",
               sign_if(instruction->modifiers & QC_MODIFIER(SIGNED_B)));
        sign = sign_if(instruction->modifiers & QC_MODIFIER(SIGNED_C));
    }
    const char *text = pattern_of(program, instruction);
    if (text) {
        expand(file, program, instruction, text, opcode == QC_DO_SELECT ? type.kind : sign);
    }
    return text && (!type.matrix || (qc_opcodes[opcode].flags & QC_OPCODE_ON_MATRICES));
}

static bool extended(FILE *file, const qc_program *program, uint32_t index) {
    static const char *const calls[] = {
        "low = uaddCarry($0, $1, high)", "low = usubBorrow($0, $1, high)",
        "umulExtended($0, $1, high, low)", "imulExtended($0, $1, high, low)"};
    const qc_instruction *instruction = &program->instructions[index];
    const qc_scalar_kind sign = sign_if(instruction->opcode == QC_DO_S_MUL_EXTENDED);
    fprintf(file, "; { %s low, high; ",
            qc_glsl_type_of(program, qc_with_kind(instruction->type, sign)).text);
    expand(file, program, instruction, calls[instruction->opcode - QC_DO_I_ADD_CARRY], sign);
    fprintf(file, "; v%u = %s(%s); }", index, qc_glsl_type_of(program, instruction->type).text,
            instruction->number ? "high" : "low");
    return instruction->type.bits == 32;
}

bool qc_glsl_value(FILE *file, const qc_program *program, uint32_t index) {
    const qc_instruction *instruction = &program->instructions[index];
    const qc_opcode opcode = instruction->opcode;
    const qc_glsl_type type = qc_glsl_type_of(program, instruction->type);
    const qc_scalar_kind sign = instruction->type.kind;
    fprintf(file, "%s%s v%u",
            instruction->type.kind == QC_SCALAR_FLOAT && !instruction->type.matrix &&
                    !instruction->modifiers
                ? "precise "
                : "",
            type.text, index);
    if (qc_opcodes[opcode].form == QC_FORM_EXTENDED) {
        return extended(file, program, index);
    }
    if (opcode == QC_DO_COMPOSITE_INSERT || opcode == QC_DO_VECTOR_INSERT_DYNAMIC) {
        const bool dynamic = opcode == QC_DO_VECTOR_INSERT_DYNAMIC;
        expand(file, program, instruction, dynamic ? " = $0; " : " = $1; ", sign);
        fprintf(file, "v%u", index);
        expand(file, program, instruction, dynamic ? "[uint(#2)] = $1;" : "[`] = $0;", sign);
        return true;
    }
    if (opcode == QC_DO_GROUP_SHUFFLE_UP || opcode == QC_DO_GROUP_SHUFFLE_DOWN) {
        expand(file, program, instruction,
               opcode == QC_DO_GROUP_SHUFFLE_UP
                   ? " = subgroupShuffleUp($0, uint(#1)); if (gl_SubgroupInvocationID < uint(#1))"
                   : " = subgroupShuffleDown($0, uint(#1)); if (gl_SubgroupInvocationID + uint(#1) "
                     ">= gl_SubgroupSize)",
               sign);
        fprintf(file, " v%u", index);
        expand(file, program, instruction, " = $0;", sign);
        return true;
    }
    fprintf(file, " = %s(", type.text);
    const bool can = expression(file, program, instruction);
    fputs(");", file);
    return can;
}
