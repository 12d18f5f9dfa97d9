#include "cases/given/fill_linear.h"

#include "cases/given/forms.h"
#include "cases/given/part.h"
#include "ref/columns.h"
#include "ref/matrices.h"

#include <string.h>

/* A tensor that the case lacks takes nothing. */
static void set_value(qc_case *built, const qc_tensor *tensor, size_t index, double value) {
    if (tensor) {
        qc_value_set(tensor->type, built->values[tensor->index], index, value);
    }
}

static void fill_input(qc_case *built, const qc_case *whole) {
    const qc_stage *stage = built->stages;
    const qc_stage *from = whole->stages;
    const int32_t *origin = built->spec.given.origin;
    const size_t start = origin[QC_PART_INPUT_CHANNEL];
    qc_tensor *input = qc_case_writable(built, stage->input);
    const int32_t shift = qc_given_shift(input, from->input);
    if (!stage->input_scales) {
        input->scale = from->input->scale;
        input->inverse_scale = from->input->inverse_scale;
        input->zero_point = from->input->zero_point + shift;
    }
    for (size_t row = 0; row < (size_t)input->n * input->h; row++) {
        const size_t whole_row = (origin[QC_PART_BATCH] + row / input->h) * from->input->h +
                                 origin[QC_PART_COLUMN] + row % input->h;
        for (size_t k = 0; k < input->w; k++) {
            set_value(built, input, row * input->w + k,
                      shift + qc_value_at(from->input->type, whole->values[from->input->index],
                                          whole_row * from->input->w + start + k));
        }
        const size_t blocks = stage->input_scales ? stage->input_scales->w : 0;
        for (size_t block = 0; block < blocks; block++) {
            const qc_quantization by =
                qc_input_quantization(from, whole->values, whole_row,
                                      (start + block * QC_BLOCK_SIZE) / qc_block_size(from));
            set_value(built, stage->input_scales, row * blocks + block, by.scale);
            set_value(built, stage->input_zero_points, row * blocks + block, by.zero_point + shift);
        }
    }
}

static void fill_codes(qc_case *built, const qc_case *whole, int32_t shift) {
    const qc_stage *stage = built->stages;
    const qc_stage *from = whole->stages;
    const qc_tensor *weights = stage->weights;
    const int32_t *origin = built->spec.given.origin;
    const size_t start = origin[QC_PART_INPUT_CHANNEL];
    /* The spare nibble after an odd depth comes along, since a faulty kernel may read it. */
    const size_t in_a_byte = stage->schemes & QC_4BIT_WEIGHTS ? 2 : 1;
    const size_t count = qc_least(in_a_byte * weights->w, in_a_byte * from->weights->w - start);
    uint8_t *codes = memset(built->values[weights->index], 0, qc_values_bytes(weights));
    for (size_t row = 0; row < (size_t)weights->n * weights->h; row++, codes += weights->w) {
        const uint8_t *source = qc_weight_row(
            from, whole->values, (origin[QC_PART_BATCH] + row / weights->h) * from->input->h,
            origin[QC_PART_OUTPUT_CHANNEL] + row % weights->h);
        for (size_t k = 0; k < count; k++) {
            qc_weight_code_set(stage->schemes, codes, k,
                               qc_weight_code(from->schemes, source, start + k) + shift);
        }
    }
}

void qc_given_fill_linear(qc_case *built, const qc_case *whole) {
    const qc_stage *stage = built->stages;
    const qc_stage *from = whole->stages;
    const int32_t *origin = built->spec.given.origin;
    const int32_t shift = qc_weight_least(stage->schemes) - qc_weight_least(from->schemes);
    fill_input(built, whole);
    fill_codes(built, whole, shift);
    const size_t groups = stage->group_size ? stage->weight_scales->w : 1;
    for (size_t index = 0; index < stage->weights->h * groups; index++) {
        const size_t k = origin[QC_PART_INPUT_CHANNEL] + index % groups * stage->group_size;
        const qc_quantization by = qc_weight_quantization(
            from, whole->values, origin[QC_PART_OUTPUT_CHANNEL] + index / groups,
            k / qc_weight_group_size(from));
        set_value(built, stage->weight_scales, index, by.scale);
        set_value(built, stage->weight_zero_points, index, by.zero_point + shift);
        set_value(built, stage->weight_offsets, index, by.offset);
    }
}
