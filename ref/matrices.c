#include "ref/matrices.h"

#include "ref/range.h"

int32_t qc_weight_levels(uint32_t schemes) {
    return schemes & QC_4BIT_WEIGHTS ? 16 : 256;
}

int32_t qc_weight_least(uint32_t schemes) {
    const bool is_unsigned = schemes & (QC_SCHEME_UINT4_WEIGHTS | QC_SCHEME_UINT8_WEIGHTS);
    return is_unsigned ? 0 : -qc_weight_levels(schemes) / 2;
}

int32_t qc_plain_weight_zero_point(uint32_t schemes) {
    return schemes & QC_SCHEME_WEIGHT_OFFSETS
               ? 0
               : qc_weight_least(schemes) + qc_weight_levels(schemes) / 2;
}

size_t qc_weight_row_bytes(uint32_t schemes, size_t depth) {
    return schemes & QC_4BIT_WEIGHTS ? qc_divide_up(depth, 2) : depth;
}

static unsigned nibble_shift(uint32_t schemes, size_t k) {
    return (k % 2 == 0) == !(schemes & QC_SCHEME_HIGH_NIBBLE_FIRST) ? 0 : 4;
}

int32_t qc_weight_code(uint32_t schemes, const uint8_t *row, size_t k) {
    const int32_t bits =
        schemes & QC_4BIT_WEIGHTS ? row[k / 2] >> nibble_shift(schemes, k) & 15 : row[k];
    const int32_t sign_bit = -qc_weight_least(schemes);
    return (bits ^ sign_bit) - sign_bit;
}

void qc_weight_code_set(uint32_t schemes, uint8_t *row, size_t k, int32_t code) {
    if (schemes & QC_4BIT_WEIGHTS) {
        const unsigned shift = nibble_shift(schemes, k);
        row[k / 2] = (uint8_t)((row[k / 2] & ~(15U << shift)) | ((unsigned)code & 15U) << shift);
    } else {
        row[k] = (uint8_t)code;
    }
}

size_t qc_weight_group_size(const qc_stage *stage) {
    return stage->group_size ? stage->group_size : stage->input->w;
}

size_t qc_block_size(const qc_stage *stage) {
    return stage->schemes & QC_SCHEME_BLOCK_SCALES ? QC_BLOCK_SIZE : stage->input->w;
}

double qc_value_or(const qc_tensor *tensor, void *const *values, size_t index, double otherwise) {
    return tensor ? qc_value_at(tensor->type, values[tensor->index], index) : otherwise;
}

qc_quantization qc_input_quantization(const qc_stage *stage, void *const *values, size_t row,
                                      size_t block) {
    const qc_tensor *input = stage->input;
    if (!stage->input_scales) {
        return qc_type_is_float(input->type)
                   ? (qc_quantization){0, 1, 0}
                   : (qc_quantization){input->zero_point, input->scale, 0};
    }
    const size_t index = row * stage->input_scales->w + block;
    return (qc_quantization){qc_value_or(stage->input_zero_points, values, index, 0),
                             qc_value_or(stage->input_scales, values, index, 1), 0};
}

qc_quantization qc_weight_quantization(const qc_stage *stage, void *const *values, size_t output,
                                       size_t group) {
    const size_t index = stage->group_size ? output * stage->weight_scales->w + group : output;
    return (qc_quantization){
        qc_value_or(stage->weight_zero_points, values, index, stage->weights->zero_point),
        qc_value_or(stage->weight_scales, values, index, 1),
        qc_value_or(stage->weight_offsets, values, index, 0)};
}

uint8_t *qc_weight_row(const qc_stage *stage, void *const *values, size_t row, size_t output) {
    const qc_tensor *weights = stage->weights;
    const size_t matrix = row / stage->input->h % weights->n;
    return (uint8_t *)values[weights->index] + (matrix * weights->h + output) * weights->w;
}

static double real_of(double code, qc_quantization by) {
    return (code - by.zero_point) * by.scale + by.offset;
}

double qc_linear_input(const qc_stage *stage, void *const *values, size_t row, size_t k) {
    return real_of(qc_value_or(stage->input, values, row * stage->input->w + k, 0),
                   qc_input_quantization(stage, values, row, k / qc_block_size(stage)));
}

double qc_linear_one(const qc_stage *stage, void *const *values, size_t row, size_t output) {
    const uint8_t *weights = qc_weight_row(stage, values, row, output);
    double sum = 0;
    for (size_t k = 0; k < stage->input->w; k++) {
        const size_t group = k / qc_weight_group_size(stage);
        sum += qc_linear_input(stage, values, row, k) *
               real_of(qc_weight_code(stage->schemes, weights, k),
                       qc_weight_quantization(stage, values, output, group));
    }
    return sum;
}
