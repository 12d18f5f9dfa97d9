#include "ref/op.h"
#include "ref/quantizer.h"

#include <math.h>

static bool predict(const qc_stage *stage, void *const *values, qc_range range) {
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

const qc_ref_op qc_ref_quantize = {
    .name = "quantize",
    .uses = QC_USES_QUANTIZER,
    .predict = predict,
};
