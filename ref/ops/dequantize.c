#include "ref/floats.h"
#include "ref/op.h"

static bool predict(const qc_stage *stage, void *const *values, qc_range range) {
    float below[256];
    float above[256];
    for (int code = INT8_MIN; code <= INT8_MAX; code++) {
        const double product = (double)(code - stage->input->zero_point) * stage->input->scale;
        below[code - INT8_MIN] = qc_float_below(product, stage->output->type);
        above[code - INT8_MIN] = qc_float_above(product, stage->output->type);
    }
    const int8_t *input = values[stage->input->index];
    const size_t count = qc_tensor_elements(stage->output);
    for (size_t index = 0; index < count; index++) {
        ((float *)range.lowest)[index] = below[input[index] - INT8_MIN];
        ((float *)range.highest)[index] = above[input[index] - INT8_MIN];
    }
    return true;
}

const qc_ref_op qc_ref_dequantize = {
    .name = "dequantize",
    .uses = QC_USES_INPUT_SCALE | QC_USES_INPUT_ZERO_POINT,
    .predict = predict,
};
