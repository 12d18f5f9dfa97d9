#include "ref/scaling.h"

#include "ref/fixed_point.h"
#include "ref/quantizer.h"

#include <math.h>

#define CONV_UNITS 8
#define WHOLE_NUMBERS_END 0x1p24
/* A product, an inverse and another product. */
#define FACTOR_ROUNDINGS 3

/* Some results of one output channel. */
typedef struct plane {
    double input_scale, weight_scale;
    double scale, inverse_scale; /* of the output; 1 where that is a float */
    double bias, whole_bias;     /* the fp32 one and the int32 one; at least one is 0 */
    const int32_t *accumulators;
    qc_range range;
    size_t pixels;
} plane;

static double step_of(const plane *at) {
    return at->input_scale * at->weight_scale;
}

static bool has_exact_factor(const plane *at) {
    return qc_is_power_of_two(at->input_scale) && qc_is_power_of_two(at->weight_scale) &&
           qc_is_power_of_two(at->inverse_scale);
}

/* The largest accumulator that no order of the float steps has to round, or -1 for none. */
static double exact_up_to(const plane *at, double early_zero_point) {
    const double whole_bias = at->bias / step_of(at) + at->whole_bias;
    if (!has_exact_factor(at) || whole_bias != floor(whole_bias)) {
        return -1;
    }
    if (early_zero_point == 0) {
        return WHOLE_NUMBERS_END - fabs(whole_bias);
    }
    const double factor = step_of(at) * at->inverse_scale;
    return (WHOLE_NUMBERS_END * fmin(factor, 1) - fabs(early_zero_point)) / factor -
           fabs(whole_bias);
}

/* The two terms of a channel's results, in units of the output, and what they may be off by. */
typedef struct natural_terms {
    double factor, bias, tolerance, exact_limit;
} natural_terms;

static natural_terms terms_of(const qc_quantizer *quantizer, const plane *at) {
    const double factor = step_of(at) * at->inverse_scale;
    return (natural_terms){
        .factor = factor,
        .bias = at->bias * at->inverse_scale + at->whole_bias * factor,
        .tolerance = (CONV_UNITS + (quantizer->divides ? QC_DIVISION_UNITS : 0)) * QC_ROUNDING_UNIT,
        .exact_limit = quantizer->divides ? -1 : exact_up_to(at, quantizer->early_zero_point)};
}

static inline qc_interval natural_bounds(const qc_quantizer *quantizer, const natural_terms *terms,
                                         double accumulator) {
    const double product = accumulator * terms->factor;
    const double magnitude = fabs(product) + fabs(terms->bias);
    const double inexact = terms->tolerance * magnitude + qc_zero_point_error(quantizer, magnitude);
    const double error = fabs(accumulator) <= terms->exact_limit ? 0 : inexact;
    return (qc_interval){product + terms->bias - error, product + terms->bias + error};
}

static void bound_naturally(qc_quantizer quantizer, plane at) {
    const natural_terms terms = terms_of(&quantizer, &at);
    for (size_t pixel = 0; pixel < at.pixels; pixel++) {
        qc_quantizer_set(&quantizer, natural_bounds(&quantizer, &terms, at.accumulators[pixel]),
                         at.range, pixel);
    }
}

static double product_below(double a, double b) {
    return qc_float_below(a * b, QC_TYPE_F32);
}

/* Scales are positive, so rounding down at every step gives the least result. With a `sign` of -1
 * it gives the greatest, negated. */
static double strictly_below(const qc_quantizer *quantizer, const plane *at, double accumulator,
                             double sign) {
    const double whole = qc_float_below(sign * (accumulator + at->whole_bias), QC_TYPE_F32);
    const double scaled = product_below(product_below(whole, at->input_scale), at->weight_scale);
    const double sum = qc_float_sum_below(scaled, sign * at->bias);
    const double quotient = sum * at->inverse_scale;
    const double steps = quantizer->divides
                             ? quotient - QC_DIVISION_UNITS * QC_ROUNDING_UNIT * fabs(quotient)
                             : product_below(sum, at->inverse_scale);
    const double early = sign * quantizer->early_zero_point;
    return early == 0 ? steps : qc_float_sum_below(steps, early) - early;
}

static qc_interval strict_bounds(const qc_quantizer *quantizer, const plane *at,
                                 double accumulator) {
    return (qc_interval){strictly_below(quantizer, at, accumulator, 1),
                         -strictly_below(quantizer, at, accumulator, -1)};
}

static void bound_strictly(qc_quantizer quantizer, plane at) {
    for (size_t pixel = 0; pixel < at.pixels; pixel++) {
        qc_quantizer_set(&quantizer, strict_bounds(&quantizer, &at, at.accumulators[pixel]),
                         at.range, pixel);
    }
}

static void bound_floats(const qc_stage *stage, plane at) {
    const qc_quantizer none = {0};
    const natural_terms terms = terms_of(&none, &at);
    const double least = stage->relu ? 0 : -INFINITY;
    const qc_type type = stage->output->type;
    for (size_t pixel = 0; pixel < at.pixels; pixel++) {
        const qc_interval bounds = stage->kernel->tier == QC_TIER_STRICT
                                       ? strict_bounds(&none, &at, at.accumulators[pixel])
                                       : natural_bounds(&none, &terms, at.accumulators[pixel]);
        ((float *)at.range.lowest)[pixel] = qc_float_below(fmax(bounds.low, least), type);
        ((float *)at.range.highest)[pixel] = qc_float_above(fmax(bounds.high, least), type);
    }
}

/* The multipliers at which a result can be extreme. Under one shift results follow the multiplier,
 * so these are the ends of each shift's share of the factors that the host may have. */
static size_t multipliers_of(const qc_kernel *kernel, const plane *at, qc_multiplier found[4]) {
    const uint32_t bits = kernel->multiplier_bits;
    const double factor = step_of(at) / at->scale;
    if (!(kernel->rounding & QC_ROUNDING_FP32_FACTOR) || has_exact_factor(at)) {
        found[0] = qc_multiplier_of(factor, bits);
        return 1;
    }
    found[0] = qc_multiplier_of(factor * (1 - FACTOR_ROUNDINGS * QC_HOST_ROUNDING), bits);
    found[1] = qc_multiplier_of(factor * (1 + FACTOR_ROUNDINGS * QC_HOST_ROUNDING), bits);
    found[2] = (qc_multiplier){(INT64_C(1) << bits) - 1, found[0].shift};
    found[3] = (qc_multiplier){INT64_C(1) << (bits - 1), found[1].shift};
    return found[0].shift == found[1].shift ? 2 : 4;
}

static void bound_fixed_point(const qc_kernel *kernel, qc_quantizer quantizer, plane at) {
    qc_multiplier multipliers[4];
    const size_t count = multipliers_of(kernel, &at, multipliers);
    const int64_t bias = llround(at.bias / step_of(&at) + at.whole_bias);
    int64_t (*const multiply)(int64_t, qc_multiplier, qc_ties) =
        kernel->rounding & QC_ROUNDING_TWICE ? qc_multiply_twice : qc_multiply_once;
    const qc_ties highest_ties = kernel->ties == QC_TIES_EITHER ? QC_TIES_UPWARD : kernel->ties;
    for (size_t pixel = 0; pixel < at.pixels; pixel++) {
        const int64_t sum = at.accumulators[pixel] + bias;
        qc_interval steps = {INFINITY, -INFINITY};
        for (size_t index = 0; index < count; index++) {
            steps.low = fmin(steps.low, (double)multiply(sum, multipliers[index], kernel->ties));
            steps.high = fmax(steps.high, (double)multiply(sum, multipliers[index], highest_ties));
        }
        qc_quantizer_set(&quantizer, steps, at.range, pixel);
    }
}

static double bias_of(const qc_stage *stage, void *const *values, qc_type type, size_t channel) {
    const qc_tensor *bias = stage->bias;
    return bias && bias->type == type ? qc_value_at(type, values[bias->index], channel) : 0;
}

void qc_scale_accumulators(const qc_stage *stage, void *const *values, size_t channel,
                           const int32_t *accumulators, size_t count, qc_range range) {
    const qc_tensor *output = stage->output;
    const bool floats = qc_type_is_float(output->type);
    const float *weight_scales = values[stage->weight_scales->index];
    const plane at = {.input_scale = stage->input->scale,
                      .weight_scale = weight_scales[channel],
                      .scale = floats ? 1 : output->scale,
                      .inverse_scale = floats ? 1 : output->inverse_scale,
                      .bias = bias_of(stage, values, QC_TYPE_F32, channel),
                      .whole_bias = bias_of(stage, values, QC_TYPE_I32, channel),
                      .accumulators = accumulators,
                      .range = range,
                      .pixels = count};
    if (floats) {
        bound_floats(stage, at);
    } else if (stage->kernel->multiplier_bits != 0) {
        bound_fixed_point(stage->kernel, qc_quantizer_of(stage), at);
    } else if (stage->kernel->tier == QC_TIER_STRICT) {
        bound_strictly(qc_quantizer_of(stage), at);
    } else {
        bound_naturally(qc_quantizer_of(stage), at);
    }
}

bool qc_returns_accumulators(const qc_stage *stage) {
    return stage->output->type == QC_TYPE_I32;
}
