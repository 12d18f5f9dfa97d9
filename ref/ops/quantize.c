#include "ref/op.h"
#include "ref/quantizer.h"

#include <math.h>

/* Before rounding, for an input that is not flushed. */
static inline qc_interval steps_of(const qc_quantizer *quantizer, float input,
                                   float inverse_scale) {
    /* An infinity saturates as any large value does, but would make the error's bounds NaN. */
    const double product = isinf(input) ? copysign(0x1p32, input) : (double)input * inverse_scale;
    const double error = QC_DIVISION_UNITS * QC_ROUNDING_UNIT * fabs(product);
    const qc_interval steps = {
        quantizer->divides ? product - error : qc_float_below(product, QC_TYPE_F32),
        quantizer->divides ? product + error : qc_float_above(product, QC_TYPE_F32)};
    const double early = quantizer->early_zero_point;
    return early == 0 ? steps
                      : (qc_interval){qc_float_sum_below(steps.low, early) - early,
                                      -qc_float_sum_below(-steps.high, -early) - early};
}

static bool predict(const qc_stage *stage, void *const *values, qc_range range) {
    const qc_quantizer quantizer = qc_quantizer_of(stage);
    const float *input = values[stage->input->index];
    const size_t count = qc_tensor_elements(stage->output);
    for (size_t index = 0; index < count; index++) {
        qc_interval steps = steps_of(&quantizer, input[index], stage->output->inverse_scale);
        if (qc_float_is_tiny(input[index], stage->input->type)) {
            steps = (qc_interval){fmin(steps.low, 0), fmax(steps.high, 0)};
        }
        qc_quantizer_set(&quantizer, steps, range, index);
    }
    return true;
}

/* A denormal input is either kept or flushed, and nothing gives the values between. */
static void split(const qc_stage *stage, void *const *values, size_t index, qc_answers *answers) {
    const qc_quantizer quantizer = qc_quantizer_of(stage);
    const float input = ((const float *)values[stage->input->index])[index];
    if (qc_float_is_tiny(input, stage->input->type)) {
        qc_quantizer_accept(&quantizer, steps_of(&quantizer, input, stage->output->inverse_scale),
                            answers);
        qc_quantizer_accept(&quantizer, (qc_interval){0, 0}, answers);
    }
}

const qc_ref_op qc_ref_quantize = {
    .name = "quantize",
    .uses = QC_USES_QUANTIZER,
    .predict = predict,
    .split = split,
};
