/* From a conv's accumulators to the accepted range of each output. */
#include "ref/accumulate.h"
#include "ref/op.h"
#include "ref/quantizer.h"

#include <math.h>

#define CONV_UNITS 8
#define WHOLE_NUMBERS_END 0x1p24

/* Some pixels of one output channel of one image. */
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
static double strictly_below(const plane *at, bool divides, double accumulator, double bias) {
    const double scaled = product_below(qc_float_below(accumulator, QC_TYPE_F32), at->input_scale);
    const double sum = sum_below(product_below(scaled, at->weight_scale), bias);
    if (!divides) {
        return product_below(sum, at->inverse_scale);
    }
    const double quotient = sum * at->inverse_scale;
    return quotient - QC_DIVISION_UNITS * QC_ROUNDING_UNIT * fabs(quotient);
}

static void bound_strictly(qc_quantizer quantizer, plane at) {
    for (size_t pixel = 0; pixel < at.pixels; pixel++) {
        const double accumulator = at.accumulators[pixel];
        at.lowest[pixel] = qc_quantizer_lowest(
            &quantizer, strictly_below(&at, quantizer.divides, accumulator, at.bias));
        at.highest[pixel] = qc_quantizer_highest(
            &quantizer, -strictly_below(&at, quantizer.divides, -accumulator, -at.bias));
    }
}

typedef struct prediction {
    const qc_stage *stage;
    void *const *values;
    qc_range range;
} prediction;

static void bound_band(void *user, const qc_band *band) {
    const prediction *wanted = user;
    const qc_stage *stage = wanted->stage;
    const qc_tensor *output = stage->output;
    const qc_quantizer quantizer = qc_quantizer_of(stage);
    const float *weight_scales = wanted->values[stage->weight_scales->index];
    const float *bias = stage->bias ? wanted->values[stage->bias->index] : NULL;
    for (size_t row = 0; row < band->planes; row++) {
        const size_t index = band->first_plane + row;
        const size_t first = index * output->h * output->w + band->first_pixel;
        const plane at = {.input_scale = stage->input->scale,
                          .weight_scale = weight_scales[index % output->c],
                          .bias = bias ? bias[index % output->c] : 0,
                          .inverse_scale = output->inverse_scale,
                          .accumulators = band->accumulators + row * band->pixels,
                          .lowest = (int8_t *)wanted->range.lowest + first,
                          .highest = (int8_t *)wanted->range.highest + first,
                          .pixels = band->pixels};
        if (stage->kernel->tier == QC_TIER_STRICT) {
            bound_strictly(quantizer, at);
        } else {
            bound_naturally(quantizer, at);
        }
    }
}

static bool returns_accumulators(const qc_stage *stage) {
    return stage->output->type == QC_TYPE_I32;
}

static bool predict(const qc_stage *stage, void *const *values, qc_range range) {
    if (!returns_accumulators(stage)) {
        return qc_accumulate_bands(stage, values, bound_band, &(prediction){stage, values, range});
    }
    if (!qc_accumulate(stage, values, range.lowest)) {
        return false;
    }
    qc_range_close(range, stage->output);
    return true;
}

const qc_ref_op qc_ref_conv = {
    .name = "conv",
    .uses = QC_USES_WINDOW | QC_USES_INPUT_SCALE | QC_USES_INPUT_ZERO_POINT | QC_USES_ACTIVATION |
            QC_USES_QUANTIZER,
    .predict = predict,
    .has_one_answer = returns_accumulators,
    .scratch_bytes = qc_accumulate_bytes,
};
