#include "cases/ops/conv_data.h"

#include "cases/data/draw.h"
#include "cases/data/fit.h"
#include "ref/accumulate.h"
#include "ref/floats.h"

#include <math.h>

typedef struct conv_data {
    qc_case *built;
    const qc_stage *stage;
    qc_random *random;
    qc_data data;
    size_t filters, depth;
    int8_t *weights;
    float *weight_scales, *bias;
} conv_data;

static int32_t at_most(double value, int32_t most) {
    return value < most ? (int32_t)value : most;
}

/* The end of the range that lies farther from the zero point. */
static int32_t far_end(int32_t zero_point) {
    return zero_point < 0 ? INT8_MAX : INT8_MIN;
}

static void draw_near_end(qc_random *random, int32_t end, int32_t reach, int8_t *codes,
                          size_t count) {
    qc_draw_codes_between(random, end - reach, end + reach, codes, count);
}

static void draw_input(const conv_data *conv) {
    qc_tensor *input = qc_case_writable(conv->built, conv->stage->input);
    int8_t *codes = conv->built->values[input->index];
    const size_t count = qc_tensor_elements(input);
    const double root = sqrt((double)conv->depth);
    qc_zero_point wanted = conv->built->spec.input_zero_point;
    if (!wanted.given && (conv->data == QC_DATA_PEAK || conv->data == QC_DATA_CANCEL)) {
        wanted = (qc_zero_point){true, qc_random_one_in(conv->random, 2) ? INT8_MIN : INT8_MAX};
    }
    input->zero_point = qc_draw_zero_point(conv->random, wanted);
    /* Now and then far from 1, where a scale held in a narrow type would be lost. */
    const int32_t reach = qc_random_one_in(conv->random, 8) ? 12 : 2;
    qc_tensor_set_scale(input, qc_draw_scale(conv->random, conv->data, -5 - reach, -5 + reach));

    if (conv->data == QC_DATA_EXACT) {
        /* Small accumulators need few fraction bits, so that many results are ties. */
        draw_near_end(conv->random, input->zero_point, at_most(1 + 120 / root, 127), codes, count);
    } else if (conv->data == QC_DATA_PEAK) {
        draw_near_end(conv->random, far_end(input->zero_point), 6, codes, count);
    } else if (conv->data == QC_DATA_CANCEL) {
        /* The accumulators' mean is then some fifty times their spread, whatever the depth. */
        draw_near_end(conv->random, far_end(input->zero_point), at_most(12 * root, 200), codes,
                      count);
    } else {
        qc_draw_codes(conv->random, conv->data, codes, count);
    }
}

static void draw_filter(const conv_data *conv, size_t filter) {
    int8_t *weights = conv->weights + filter * conv->depth;
    const int32_t end = filter % 2 == 0 ? INT8_MIN : INT8_MAX;
    if (conv->data == QC_DATA_EXACT) {
        qc_draw_codes_between(conv->random, -3, 3, weights, conv->depth);
    } else if (conv->data == QC_DATA_PEAK) {
        draw_near_end(conv->random, end, filter == 0 ? 0 : 15, weights, conv->depth);
    } else if (conv->data == QC_DATA_CANCEL) {
        draw_near_end(conv->random, end, 100, weights, conv->depth);
    }
    /* In a short filter a zero would leave its input unseen, or its output constant. */
    for (size_t index = 0; conv->depth <= 4 && index < conv->depth; index++) {
        weights[index] = (int8_t)(weights[index] == 0 ? 1 : weights[index]);
    }
}

static void draw_weights(const conv_data *conv) {
    qc_draw_codes(conv->random, conv->data, conv->weights, conv->filters * conv->depth);
    /* Keeps results about as large as inputs, so that scales stay in bounds along a chain. */
    int exponent = 0;
    (void)frexp(sqrt((double)conv->depth) * (conv->data == QC_DATA_EXACT ? 2 : 74), &exponent);
    for (size_t filter = 0; filter < conv->filters; filter++) {
        draw_filter(conv, filter);
        conv->weight_scales[filter] =
            qc_draw_scale(conv->random, conv->data, -exponent, 1 - exponent);
    }
}

static size_t filter_of(const conv_data *conv, size_t element) {
    return element / conv->stage->output->w / conv->stage->output->h % conv->filters;
}

static double step_of(const conv_data *conv, size_t filter) {
    return (double)conv->stage->input->scale * conv->weight_scales[filter];
}

static double product_at(const conv_data *conv, size_t element) {
    return qc_accumulate_one(conv->stage, conv->built->values, element) *
           step_of(conv, filter_of(conv, element));
}

static void take_samples(const conv_data *conv, qc_samples *samples) {
    samples->step = INFINITY;
    for (size_t filter = 0; filter < conv->filters; filter++) {
        /* Not fmin: GCC 12 for aarch64 crashes on vectorizing that here. */
        const double step = step_of(conv, filter);
        samples->step = step < samples->step ? step : samples->step;
    }
    for (size_t index = 0; index < samples->count; index++) {
        samples->values[index] = product_at(conv, samples->elements[index]);
    }
}

static void add_to_samples(const conv_data *conv, qc_samples *samples, double sign) {
    for (size_t index = 0; index < samples->count; index++) {
        samples->values[index] += sign * conv->bias[filter_of(conv, samples->elements[index])];
    }
}

/* The element of that channel at some pixel of the first image. */
static size_t element_in(const conv_data *conv, size_t filter) {
    const size_t pixels = (size_t)conv->stage->output->h * conv->stage->output->w;
    return filter * pixels + qc_random_bits(conv->random) % pixels;
}

static void draw_bias(const conv_data *conv, qc_samples *samples) {
    for (size_t filter = 0; filter < conv->filters; filter++) {
        conv->bias[filter] =
            conv->data == QC_DATA_CANCEL ? (float)-product_at(conv, element_in(conv, filter)) : 0;
    }
    add_to_samples(conv, samples, 1);
    const double reach = 0.2 * qc_samples_spread(samples);
    add_to_samples(conv, samples, -1);
    for (size_t filter = 0; filter < conv->filters; filter++) {
        conv->bias[filter] += (float)qc_random_real(conv->random, -reach, reach);
    }
    add_to_samples(conv, samples, 1);
}

/* Puts one result of the channel three error bounds to one side of a tie. */
static double bias_near_tie(const conv_data *conv, size_t filter, double bias) {
    const double inverse_scale = conv->stage->output->inverse_scale;
    const double product = product_at(conv, element_in(conv, filter)) * inverse_scale;
    const double tie = floor(product + bias * inverse_scale) + 0.5;
    const double distance = 24 * QC_ROUNDING_UNIT * (fabs(product) + fabs(tie - product));
    return (tie + distance * qc_random_sign(conv->random) - product) / inverse_scale;
}

/* The steps that a bias may have on the side of `sign`, so that a kernel can add it to any of the
 * channel's accumulators in int32. The margin covers its rounding to fp32. */
static double bias_room(const conv_data *conv, size_t filter, int32_t sign) {
    const int32_t zero_point = conv->stage->input->zero_point;
    int64_t reach = 0;
    for (size_t index = 0; index < conv->depth; index++) {
        const int32_t weight = sign * conv->weights[filter * conv->depth + index];
        reach += weight * ((weight > 0 ? INT8_MAX : INT8_MIN) - zero_point);
    }
    return fmax(fmin((double)(INT32_MAX - reach - 256), 0x1p30), 0);
}

static void finish_bias(const conv_data *conv, double shift) {
    const bool whole =
        conv->data == QC_DATA_EXACT || qc_spec_has(&conv->built->spec, QC_OPTION_WHOLE_BIAS);
    for (size_t filter = 0; filter < conv->filters; filter++) {
        double bias = conv->bias[filter] + shift;
        if (whole) {
            const double steps = round(bias / step_of(conv, filter));
            const double room = bias_room(conv, filter, steps < 0 ? -1 : 1);
            bias = fmax(fmin(steps, room), -room) * step_of(conv, filter);
        } else if (conv->data == QC_DATA_CLOSE) {
            bias = bias_near_tie(conv, filter, bias);
        }
        conv->bias[filter] = (float)bias;
    }
}

/* With no bias to lift them, ReLU would cut off the most of mostly negative results. */
static void turn_positive(const conv_data *conv, qc_samples *samples) {
    int balance = 0;
    for (size_t index = 0; index < samples->count; index++) {
        balance += (samples->values[index] > 0) - (samples->values[index] < 0);
    }
    if (balance < 0) {
        for (size_t index = 0; index < conv->filters * conv->depth; index++) {
            conv->weights[index] = qc_clamp_code(-conv->weights[index]);
        }
        take_samples(conv, samples);
    }
}

/* From a little past int8 to past int32, by channel. */
static void scale_past_range(const conv_data *conv) {
    static const int exponents[] = {30, 0, 2, 10, 26};
    for (size_t filter = 0; filter < conv->filters; filter++) {
        conv->weight_scales[filter] = ldexpf(conv->weight_scales[filter], exponents[filter % 5]);
    }
}

void qc_conv_fill(qc_case *built, qc_stage *stage, qc_random *random) {
    const qc_tensor *weights = stage->weights;
    const conv_data conv = {.built = built,
                            .stage = stage,
                            .random = random,
                            .data = built->spec.data,
                            .filters = weights->n,
                            .depth = (size_t)weights->c * weights->h * weights->w,
                            .weights = built->values[weights->index],
                            .weight_scales = built->values[stage->weight_scales->index],
                            .bias = stage->bias ? built->values[stage->bias->index] : NULL};
    if (stage->input->role != QC_ROLE_OUTPUT) {
        draw_input(&conv);
    }
    draw_weights(&conv);
    if (stage->columns) {
        qc_case_writable(built, stage->columns)->zero_point = stage->input->zero_point;
    }
    if (stage->output->type == QC_TYPE_I32) {
        return;
    }

    qc_samples samples;
    qc_samples_pick(&samples, random, stage->output);
    take_samples(&conv, &samples);
    if (conv.bias) {
        draw_bias(&conv, &samples);
    } else if (stage->relu) {
        turn_positive(&conv, &samples);
    }
    const double shift = qc_fit_output(built, stage, &samples, random);
    if (conv.data == QC_DATA_SATURATE) {
        scale_past_range(&conv);
    }
    if (conv.bias) {
        finish_bias(&conv, shift);
    }
}
