#include "ref/floats.h"
#include "ref/op.h"

static bool predict(const qc_stage *stage, void *const *values, qc_range range) {
    float below[256];
    float above[256];
    const qc_type type = stage->input->type;
    for (int code = qc_type_least(type); code <= qc_type_most(type); code++) {
        const double product = (double)(code - stage->input->zero_point) * stage->input->scale;
        below[(uint8_t)code] = qc_float_below(product, stage->output->type);
        above[(uint8_t)code] = qc_float_above(product, stage->output->type);
    }
    const uint8_t *input = values[stage->input->index];
    const size_t count = qc_tensor_elements(stage->output);
    for (size_t index = 0; index < count; index++) {
        ((float *)range.lowest)[index] = below[input[index]];
        ((float *)range.highest)[index] = above[input[index]];
    }
    return true;
}

const qc_ref_op qc_ref_dequantize = {
    .name = "dequantize",
    .uses = QC_USES_INPUT_SCALE | QC_USES_INPUT_ZERO_POINT,
    .predict = predict,
};
