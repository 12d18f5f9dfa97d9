#include "ref/quantizer.h"
#include "ref/ref.h"

#include <math.h>

bool qc_ref_quantize(const qc_stage *stage, void *const *values, qc_range range) {
    const qc_quantizer quantizer = qc_quantizer_of(stage);
    const float *input = values[stage->input->index];
    int8_t *lowest = range.lowest;
    int8_t *highest = range.highest;
    const size_t count = qc_tensor_elements(stage->output);
    for (size_t index = 0; index < count; index++) {
        const double product = (double)input[index] * stage->output->inverse_scale;
        const double error = QC_DIVISION_UNITS * QC_ROUNDING_UNIT * fabs(product);
        double low = quantizer.divides ? product - error : qc_float_below(product, QC_TYPE_F32);
        double high = quantizer.divides ? product + error : qc_float_above(product, QC_TYPE_F32);
        if (qc_float_is_tiny(input[index], stage->input->type)) {
            low = fmin(low, 0);
            high = fmax(high, 0);
        }
        lowest[index] = qc_quantizer_lowest(&quantizer, low);
        highest[index] = qc_quantizer_highest(&quantizer, high);
    }
    return true;
}

bool qc_ref_dequantize(const qc_stage *stage, void *const *values, qc_range range) {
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
