/* What Vulkan lets a driver do to float arithmetic. No case may fail under any of these. */
#include "gpu/faults/faults.h"

#include <float.h>
#include <math.h>

#define HALF_LEAST_NORMAL 0x1p-14F
/* Splits a float into two halves whose products are exact. */
#define SPLITTER 4097.0F
/* Where the split neither overflows nor meets a denormal. */
#define SPLIT_LEAST 0x1p-60F
#define SPLIT_MOST 0x1p110F

static bool is_sum(const qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    return instruction->opcode == SpvOpFAdd &&
           qc_spirv_width(rewriter, instruction->type, SpvOpTypeFloat) == 32;
}

static bool is_free_product(const qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    return qc_is_float_product(rewriter, instruction) &&
           !qc_spirv_is_precise(rewriter, instruction->result);
}

static uint32_t precisely(qc_rewriter *rewriter, uint32_t opcode, uint32_t type, uint32_t a,
                          uint32_t b) {
    return qc_spirv_make_precise(rewriter, QC_EMIT(rewriter, opcode, type, a, b));
}

/* A rounded result, and what rounding took from it. */
typedef struct rounded {
    uint32_t value, error;
} rounded;

static rounded split(qc_rewriter *rewriter, uint32_t type, uint32_t value) {
    const uint32_t splitter = qc_spirv_float(rewriter, type, SPLITTER);
    const uint32_t scaled = precisely(rewriter, SpvOpFMul, type, value, splitter);
    const uint32_t excess = precisely(rewriter, SpvOpFSub, type, scaled, value);
    const uint32_t high = precisely(rewriter, SpvOpFSub, type, scaled, excess);
    return (rounded){high, precisely(rewriter, SpvOpFSub, type, value, high)};
}

static uint32_t is_below(qc_rewriter *rewriter, uint32_t type, uint32_t value, float bound) {
    const uint32_t size = QC_EMIT_GLSL(rewriter, GLSLstd450FAbs, type, value);
    const uint32_t constant = qc_spirv_float(rewriter, type, bound);
    return QC_EMIT(rewriter, SpvOpFOrdLessThan, qc_spirv_type_like(rewriter, type, SpvOpTypeBool),
                   size, constant);
}

static uint32_t zero_where(qc_rewriter *rewriter, uint32_t type, uint32_t condition, bool wanted,
                           uint32_t value) {
    const uint32_t zero = qc_spirv_float(rewriter, type, 0);
    return QC_EMIT(rewriter, SpvOpSelect, type, condition, wanted ? zero : value,
                   wanted ? value : zero);
}

/* Dekker's product: exact on a driver that rounds to nearest, with no need of a true fma. */
static rounded exact_product(qc_rewriter *rewriter, uint32_t type, const uint32_t factors[2]) {
    const rounded a = split(rewriter, type, factors[0]);
    const rounded b = split(rewriter, type, factors[1]);
    const uint32_t product = precisely(rewriter, SpvOpFMul, type, factors[0], factors[1]);
    const uint32_t parts[][2] = {{a.value, b.error}, {a.error, b.value}, {a.error, b.error}};
    uint32_t error = precisely(rewriter, SpvOpFSub, type,
                               precisely(rewriter, SpvOpFMul, type, a.value, b.value), product);
    for (int part = 0; part < 3; part++) {
        error = precisely(rewriter, SpvOpFAdd, type, error,
                          precisely(rewriter, SpvOpFMul, type, parts[part][0], parts[part][1]));
    }
    const uint32_t operands[] = {factors[0], factors[1], product};
    for (int index = 0; index < 3; index++) {
        const uint32_t value = operands[index];
        error =
            zero_where(rewriter, type, is_below(rewriter, type, value, SPLIT_LEAST), true, error);
        error =
            zero_where(rewriter, type, is_below(rewriter, type, value, SPLIT_MOST), false, error);
    }
    return (rounded){product, error};
}

/* Knuth's two-sum. */
static rounded exact_sum(qc_rewriter *rewriter, uint32_t type, uint32_t a, uint32_t b) {
    const uint32_t sum = precisely(rewriter, SpvOpFAdd, type, a, b);
    const uint32_t b_part = precisely(rewriter, SpvOpFSub, type, sum, a);
    const uint32_t a_part = precisely(rewriter, SpvOpFSub, type, sum, b_part);
    const uint32_t a_error = precisely(rewriter, SpvOpFSub, type, a, a_part);
    const uint32_t b_error = precisely(rewriter, SpvOpFSub, type, b, b_part);
    return (rounded){sum, precisely(rewriter, SpvOpFAdd, type, a_error, b_error)};
}

/* The int's two halves are exact as floats, so their sum is the conversion. */
static rounded exact_conversion(qc_rewriter *rewriter, uint32_t type, uint32_t value) {
    const uint32_t words = qc_spirv_type_like(rewriter, type, SpvOpTypeInt);
    const uint32_t masks[] = {0xffff0000, 0xffff};
    uint32_t halves[2];
    for (int half = 0; half < 2; half++) {
        const uint32_t mask = qc_spirv_constant(rewriter, words, masks[half]);
        const uint32_t bits = QC_EMIT(rewriter, SpvOpBitwiseAnd, words, value, mask);
        halves[half] = QC_EMIT(rewriter, SpvOpConvertSToF, type, bits);
    }
    return exact_sum(rewriter, type, halves[0], halves[1]);
}

enum { TOWARD_ZERO, AWAY_FROM_ZERO };

/* Takes the other neighbour where the nearest lies on the wrong side. */
static uint32_t redirect(qc_rewriter *rewriter, uint32_t type, rounded result, uint32_t direction) {
    const uint32_t truths = qc_spirv_type_like(rewriter, type, SpvOpTypeBool);
    const uint32_t words = qc_spirv_type_like(rewriter, type, SpvOpTypeInt);
    const uint32_t zero = qc_spirv_float(rewriter, type, 0);
    const uint32_t negative = QC_EMIT(rewriter, SpvOpFOrdLessThan, truths, result.value, zero);
    const uint32_t flipped = precisely(rewriter, SpvOpFSub, type, zero, result.error);
    const uint32_t outward = QC_EMIT(rewriter, SpvOpSelect, type, negative, flipped, result.error);
    const uint32_t wrong_side =
        QC_EMIT(rewriter, direction == TOWARD_ZERO ? SpvOpFOrdLessThan : SpvOpFOrdGreaterThan,
                truths, outward, zero);
    const uint32_t step = qc_spirv_constant(rewriter, words, direction == TOWARD_ZERO ? ~0U : 1);
    const uint32_t bits = QC_EMIT(rewriter, SpvOpBitcast, words, result.value);
    const uint32_t stepped = QC_EMIT(rewriter, SpvOpIAdd, words, bits, step);
    const uint32_t neighbour = QC_EMIT(rewriter, SpvOpBitcast, type, stepped);
    return QC_EMIT(rewriter, SpvOpSelect, type, wrong_side, neighbour, result.value);
}

static bool is_word_to_float(const qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    return instruction->opcode == SpvOpConvertSToF &&
           qc_spirv_width(rewriter, instruction->type, SpvOpTypeFloat) == 32 &&
           qc_spirv_width(rewriter, qc_spirv_definition(rewriter, instruction->operands[0]).type,
                          SpvOpTypeInt) == 32;
}

static bool round_one_way(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    const uint32_t type = instruction->type;
    rounded result;
    if (qc_is_float_product(rewriter, instruction)) {
        uint32_t factors[2];
        qc_float_factors(rewriter, instruction, factors);
        result = exact_product(rewriter, type, factors);
    } else if (is_sum(rewriter, instruction)) {
        result = exact_sum(rewriter, type, instruction->operands[0], instruction->operands[1]);
    } else if (is_word_to_float(rewriter, instruction)) {
        result = exact_conversion(rewriter, type, instruction->operands[0]);
    } else {
        return false;
    }
    return qc_spirv_replace(rewriter, instruction,
                            redirect(rewriter, type, result, qc_fault_change_of(rewriter).to));
}

static bool fuse(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    if (!is_sum(rewriter, instruction) || qc_spirv_is_precise(rewriter, instruction->result)) {
        return false;
    }
    for (int side = 0; side < 2; side++) {
        const qc_spirv_instruction product =
            qc_spirv_definition(rewriter, instruction->operands[side]);
        if (is_free_product(rewriter, &product)) {
            uint32_t factors[2];
            qc_float_factors(rewriter, &product, factors);
            return qc_spirv_replace(rewriter, instruction,
                                    QC_EMIT_GLSL(rewriter, GLSLstd450Fma, instruction->type,
                                                 factors[0], factors[1],
                                                 instruction->operands[1 - side]));
        }
    }
    return false;
}

static bool unfuse(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    const uint32_t *operands = instruction->operands;
    if (qc_spirv_glsl_function(rewriter, instruction) == GLSLstd450Fma) {
        const uint32_t product =
            precisely(rewriter, SpvOpFMul, instruction->type, operands[2], operands[3]);
        return qc_spirv_replace(
            rewriter, instruction,
            precisely(rewriter, SpvOpFAdd, instruction->type, product, operands[4]));
    }
    return is_free_product(rewriter, instruction) &&
           qc_spirv_replace(rewriter, instruction,
                            precisely(rewriter, instruction->opcode, instruction->type, operands[0],
                                      operands[1]));
}

/* (a * b) * c becomes a * (b * c), and (a + b) * c becomes a * c + b * c. */
static bool regroup(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    if (!is_free_product(rewriter, instruction)) {
        return false;
    }
    const uint32_t type = instruction->type;
    const qc_spirv_instruction inner = qc_spirv_source(rewriter, instruction->operands[0]);
    const bool distributes =
        is_sum(rewriter, &inner) && !qc_spirv_is_precise(rewriter, inner.result);
    if (!distributes && !is_free_product(rewriter, &inner)) {
        return false;
    }
    uint32_t outer[2];
    uint32_t terms[2] = {inner.operands[0], inner.operands[1]};
    qc_float_factors(rewriter, instruction, outer);
    if (distributes) {
        terms[0] = precisely(rewriter, SpvOpFMul, type, terms[0], outer[1]);
    } else {
        qc_float_factors(rewriter, &inner, terms);
    }
    terms[1] = precisely(rewriter, SpvOpFMul, type, terms[1], outer[1]);
    return qc_spirv_replace(
        rewriter, instruction,
        precisely(rewriter, distributes ? SpvOpFAdd : SpvOpFMul, type, terms[0], terms[1]));
}

static uint32_t flushed(qc_rewriter *rewriter, uint32_t type, uint32_t value, float least_normal) {
    return zero_where(rewriter, type, is_below(rewriter, type, value, least_normal), true, value);
}

/* The comparison is made in fp32, since a module with 16-bit storage alone cannot compute in fp16.
 */
static uint32_t flushed_conversion(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    const uint32_t type = instruction->type;
    const uint32_t value = instruction->operands[0];
    const uint32_t from = qc_spirv_definition(rewriter, value).type;
    const uint32_t from_bits = qc_spirv_width(rewriter, from, SpvOpTypeFloat);
    const uint32_t to_bits = qc_spirv_width(rewriter, type, SpvOpTypeFloat);
    if (from_bits == 32 && to_bits == 16) {
        const uint32_t normal = flushed(rewriter, from, value, HALF_LEAST_NORMAL);
        return QC_EMIT(rewriter, SpvOpFConvert, type, normal);
    }
    if (from_bits == 16 && to_bits == 32) {
        const uint32_t wide = QC_EMIT(rewriter, SpvOpFConvert, type, value);
        return flushed(rewriter, type, wide, HALF_LEAST_NORMAL);
    }
    return 0;
}

static bool flush_denormals(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    const uint32_t type = instruction->type;
    const uint32_t function = qc_spirv_glsl_function(rewriter, instruction);
    uint32_t result = 0;
    if (function == GLSLstd450UnpackHalf2x16) {
        result = flushed(rewriter, type, qc_spirv_emit_as(rewriter, instruction, SpvOpExtInst),
                         HALF_LEAST_NORMAL);
    } else if (function == GLSLstd450PackHalf2x16) {
        const uint32_t pair = instruction->operands[2];
        const uint32_t normal =
            flushed(rewriter, qc_spirv_definition(rewriter, pair).type, pair, HALF_LEAST_NORMAL);
        result = QC_EMIT_GLSL(rewriter, function, type, normal);
    } else if (instruction->opcode == SpvOpFConvert) {
        result = flushed_conversion(rewriter, instruction);
    } else if (qc_is_float_product(rewriter, instruction)) {
        uint32_t factors[2];
        qc_float_factors(rewriter, instruction, factors);
        factors[0] = flushed(rewriter, type, factors[0], FLT_MIN);
        factors[1] = flushed(rewriter, type, factors[1], FLT_MIN);
        result = flushed(rewriter, type,
                         precisely(rewriter, SpvOpFMul, type, factors[0], factors[1]), FLT_MIN);
    }
    return result != 0 && qc_spirv_replace(rewriter, instruction, result);
}

/* A compiler may assume that no float is a NaN or an infinity. Here the side of a choice that is
 * not taken spoils the result if it is one, as it does in a * 1 + b * 0. */
static bool assume_finite(qc_rewriter *rewriter, const qc_spirv_instruction *instruction) {
    const uint32_t type = instruction->type;
    if (instruction->opcode != SpvOpSelect ||
        qc_spirv_width(rewriter, type, SpvOpTypeFloat) != 32) {
        return false;
    }
    const uint32_t *operands = instruction->operands;
    const uint32_t chosen = qc_spirv_emit_as(rewriter, instruction, SpvOpSelect);
    const uint32_t other =
        QC_EMIT(rewriter, SpvOpSelect, type, operands[0], operands[2], operands[1]);
    const uint32_t is_finite = is_below(rewriter, type, other, INFINITY);
    return qc_spirv_replace(rewriter, instruction,
                            QC_EMIT(rewriter, SpvOpSelect, type, is_finite, chosen, other));
}

#define VARIATION(variation_name, text, rewrite, direction)                                        \
    {                                                                                              \
        .name = (variation_name), .sort = QC_FAULT_LEGAL, .description = (text),                   \
        .transform = qc_transform_modules, .rule = (rewrite), .change.to = (direction)             \
    }

const qc_fault qc_variations[] = {
    VARIATION("fused", "products are fused into the sums that follow them", fuse, 0),
    VARIATION("unfused", "no product is fused, not even by fma()", unfuse, 0),
    VARIATION("regrouped", "products are regrouped, and multiplied into sums", regroup, 0),
    VARIATION("toward-zero", "products, sums and conversions round toward zero", round_one_way,
              TOWARD_ZERO),
    VARIATION("away-from-zero", "products, sums and conversions round away from zero",
              round_one_way, AWAY_FROM_ZERO),
    VARIATION("flushed", "denormals of fp32 and fp16 become zero", flush_denormals, 0),
    VARIATION("finite", "a NaN or an infinity spoils a choice that does not take it", assume_finite,
              0),
    {0}};
