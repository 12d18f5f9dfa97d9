/* From a conv's accumulators to the accepted range of each output. */
#include "ref/accumulate.h"
#include "ref/op.h"
#include "ref/quantizer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CONV_UNITS 8
#define WHOLE_NUMBERS_END 0x1p24

/* One output channel of one image. */
typedef struct plane {
    double input_scale, weight_scale, bias, inverse_scale;
    const int32_t *accumulators;
    int8_t *lowest, *highest;
    size_t pixels;
} plane;

/* The largest accumulator that no order of the float steps has to round, or -1 for none. */
static double exact_up_to(const plane *at) {
    const double whole_bias = at->bias / (at->input_scale * at->weight_scale);
    if (qc_is_power_of_two(at->input_scale) && qc_is_power_of_two(at->weight_scale) &&
        qc_is_power_of_two(at->inverse_scale) && whole_bias == floor(whole_bias)) {
        return WHOLE_NUMBERS_END - fabs(whole_bias);
    }
    return -1;
}

static void bound_naturally(qc_quantizer quantizer, plane at) {
    const double factor = at.input_scale * at.weight_scale * at.inverse_scale;
    const double bias = at.bias * at.inverse_scale;
    const double tolerance =
        (CONV_UNITS + (quantizer.divides ? QC_DIVISION_UNITS : 0)) * QC_ROUNDING_UNIT;
    const double exact_limit = quantizer.divides ? -1 : exact_up_to(&at);
    for (size_t pixel = 0; pixel < at.pixels; pixel++) {
        const double accumulator = at.accumulators[pixel];
        const double product = accumulator * factor;
        const double error =
            (fabs(accumulator) <= exact_limit ? 0 : tolerance) * (fabs(product) + fabs(bias));
        at.lowest[pixel] = qc_quantizer_lowest(&quantizer, product + bias - error);
        at.highest[pixel] = qc_quantizer_highest(&quantizer, product + bias + error);
    }
}

static double product_below(double a, double b) {
    return qc_float_below(a * b, QC_TYPE_F32);
}

/* Two floats far apart in size have a sum that not even a double holds, so its error is kept. */
static double sum_below(double a, double b) {
    const double sum = a + b;
    const double b_part = sum - a;
    const double error = (a - (sum - b_part)) + (b - b_part);
    return qc_float_below(error < 0 ? nextafter(sum, -INFINITY) : sum, QC_TYPE_F32);
}

/* Scales are positive, so rounding down at every step gives the least result. */
static double strictly_below(const plane *at, double accumulator, double bias) {
    const double scaled = product_below(qc_float_below(accumulator, QC_TYPE_F32), at->input_scale);
    return product_below(sum_below(product_below(scaled, at->weight_scale), bias),
                         at->inverse_scale);
}

static void bound_strictly(qc_quantizer quantizer, plane at) {
    for (size_t pixel = 0; pixel < at.pixels; pixel++) {
        const double accumulator = at.accumulators[pixel];
        at.lowest[pixel] =
            qc_quantizer_lowest(&quantizer, strictly_below(&at, accumulator, at.bias));
        at.highest[pixel] =
            qc_quantizer_highest(&quantizer, -strictly_below(&at, -accumulator, -at.bias));
    }
}

static void bound(const qc_stage *stage, void *const *values, const int32_t *accumulators,
                  qc_range range) {
    const qc_tensor *output = stage->output;
    const qc_quantizer quantizer = qc_quantizer_of(stage);
    const float *weight_scales = values[stage->weight_scales->index];
    const float *bias = stage->bias ? values[stage->bias->index] : NULL;
    const size_t pixels = (size_t)output->h * output->w;
    for (size_t index = 0; index < (size_t)output->n * output->c; index++) {
        const plane at = {.input_scale = stage->input->scale,
                          .weight_scale = weight_scales[index % output->c],
                          .bias = bias ? bias[index % output->c] : 0,
                          .inverse_scale = output->inverse_scale,
                          .accumulators = accumulators + index * pixels,
                          .lowest = (int8_t *)range.lowest + index * pixels,
                          .highest = (int8_t *)range.highest + index * pixels,
                          .pixels = pixels};
        if (stage->kernel->tier == QC_TIER_STRICT) {
            bound_strictly(quantizer, at);
        } else {
            bound_naturally(quantizer, at);
        }
    }
}

static bool predict(const qc_stage *stage, void *const *values, qc_range range) {
    const size_t bytes = qc_tensor_elements(stage->output) * sizeof(int32_t);
    int32_t *accumulators = malloc(bytes);
    const bool done = accumulators && qc_accumulate(stage, values, accumulators);
    if (done && stage->output->type == QC_TYPE_I32) {
        memcpy(range.lowest, accumulators, bytes);
        memcpy(range.highest, accumulators, bytes);
    } else if (done) {
        bound(stage, values, accumulators, range);
    }
    free(accumulators);
    return done;
}

const qc_ref_op qc_ref_conv = {
    .name = "conv",
    .uses = QC_USES_WINDOW | QC_USES_INPUT_SCALE | QC_USES_INPUT_ZERO_POINT | QC_USES_ACTIVATION |
            QC_USES_QUANTIZER,
    .predict = predict,
};
