#include "cases/ops/conv_data.h"

#include "cases/data/draw.h"
#include "cases/data/fit.h"
#include "cases/data/scales.h"
#include "cases/ops/conv_edges.h"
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
    int32_t *zero_points; /* of the filters, if each has one */
    float *weight_scales;
    float *bias; /* an int32 one too, until it is finished */
} conv_data;

/* Whether the data wants small accumulators. */
static bool is_small(qc_data data) {
    return data == QC_DATA_EXACT || data == QC_DATA_HALVES || data == QC_DATA_THRESHOLD;
}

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
    qc_zero_point wanted = qc_signed_zero_point(conv->built->spec.input_zero_point, input->type);
    if (!wanted.given && (conv->data == QC_DATA_PEAK || conv->data == QC_DATA_CANCEL)) {
        wanted = (qc_zero_point){true, qc_random_one_in(conv->random, 2) ? INT8_MIN : INT8_MAX};
    }
    input->zero_point = qc_draw_zero_point(conv->random, wanted);
    /* Now and then far from 1, where a scale held in a narrow type would be lost. */
    const int32_t reach = qc_random_one_in(conv->random, 8) ? 12 : 2;
    const qc_data scales = conv->data == QC_DATA_HALVES ? QC_DATA_EXACT : conv->data;
    qc_tensor_set_scale(input, qc_draw_scale(conv->random, scales, -5 - reach, -5 + reach));

    if (conv->data == QC_DATA_THRESHOLD) {
        draw_near_end(conv->random, input->zero_point, 1, codes, count);
    } else if (is_small(conv->data)) {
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
    qc_store_codes(conv->built, input, conv->stage->schemes & QC_SCHEME_SYMMETRIC);
}

/* Mostly near the middle, as quantizers give it, and at an end for the data that is at the ends. */
static int32_t draw_weight_zero_point(const conv_data *conv) {
    if (conv->data == QC_DATA_PEAK || conv->data == QC_DATA_RUNS) {
        return qc_random_one_in(conv->random, 2) ? INT8_MIN : INT8_MAX;
    }
    return conv->data != QC_DATA_CANCEL && qc_random_one_in(conv->random, 3)
               ? qc_draw_zero_point(conv->random, (qc_zero_point){0})
               : qc_random_between(conv->random, -24, 24);
}

static void draw_filter(const conv_data *conv, size_t filter, int32_t zero_point) {
    int8_t *weights = conv->weights + filter * conv->depth;
    const int32_t either_end = filter % 2 == 0 ? INT8_MIN : INT8_MAX;
    const int32_t end =
        conv->data == QC_DATA_PEAK && zero_point != 0 ? far_end(zero_point) : either_end;
    if (is_small(conv->data)) {
        draw_near_end(conv->random, zero_point, conv->data == QC_DATA_THRESHOLD ? 1 : 3, weights,
                      conv->depth);
    } else if (conv->data == QC_DATA_PEAK) {
        draw_near_end(conv->random, end, filter == 0 ? 0 : 15, weights, conv->depth);
    } else if (conv->data == QC_DATA_CANCEL) {
        draw_near_end(conv->random, end, 100, weights, conv->depth);
    }
    /* In a short filter a zero would leave its input unseen, or its output constant. */
    for (size_t index = 0; conv->depth <= 4 && index < conv->depth; index++) {
        const int32_t neighbour = zero_point + (zero_point > 0 ? -1 : 1);
        weights[index] = (int8_t)(weights[index] == zero_point ? neighbour : weights[index]);
    }
}

static void draw_weights(const conv_data *conv) {
    qc_draw_codes(conv->random, conv->data, conv->weights, conv->filters * conv->depth);
    /* Keeps results about as large as inputs, so that scales stay in bounds along a chain. */
    int exponent = 0;
    (void)frexp(sqrt((double)conv->depth) * (conv->data == QC_DATA_EXACT ? 2 : 74), &exponent);
    const uint32_t schemes = conv->stage->schemes;
    qc_tensor *weights = qc_case_writable(conv->built, conv->stage->weights);
    weights->zero_point = schemes & QC_SCHEME_WEIGHT_ZERO_POINT ? draw_weight_zero_point(conv) : 0;
    for (size_t filter = 0; filter < conv->filters; filter++) {
        const int32_t zero_point =
            conv->zero_points ? draw_weight_zero_point(conv) : weights->zero_point;
        draw_filter(conv, filter, zero_point);
        if (conv->zero_points) {
            conv->zero_points[filter] = zero_point + qc_type_least(weights->type) - INT8_MIN;
        }
        conv->weight_scales[filter] =
            filter > 0 && schemes & QC_SCHEME_ONE_WEIGHT_SCALE
                ? conv->weight_scales[0]
                : qc_draw_scale(conv->random, conv->data, -exponent, 1 - exponent);
    }
    qc_store_codes(conv->built, weights, schemes & QC_SCHEME_SYMMETRIC_WEIGHTS);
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
    /* Weights around another mean than their zero point give each channel a large mean too. A
     * channel of few pixels would have little left without it. */
    const size_t pixels = qc_tensor_elements(conv->stage->output) / conv->filters;
    const bool cancels =
        conv->data == QC_DATA_CANCEL || (conv->stage->schemes & QC_WEIGHT_ZERO_POINTS &&
                                         conv->data == QC_DATA_RANDOM && pixels >= 4);
    for (size_t filter = 0; filter < conv->filters; filter++) {
        conv->bias[filter] = cancels ? (float)-product_at(conv, element_in(conv, filter)) : 0;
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

static void finish_bias(const conv_data *conv, double shift) {
    const bool whole = conv->data == QC_DATA_EXACT || conv->stage->bias->type == QC_TYPE_I32 ||
                       qc_spec_has(&conv->built->spec, QC_OPTION_WHOLE_BIAS);
    for (size_t filter = 0; filter < conv->filters; filter++) {
        double bias = conv->bias[filter] + shift;
        if (conv->data == QC_DATA_CLOSE && (!whole || conv->stage->bias->type == QC_TYPE_I32)) {
            bias = bias_near_tie(conv, filter, bias);
        }
        if (whole) {
            const double steps = round(bias / step_of(conv, filter));
            const double room = fmin(
                qc_conv_bias_room(conv->built, conv->stage, filter, steps < 0 ? -1 : 1), 0x1p30);
            qc_conv_set_whole_bias(conv->built, conv->stage, filter,
                                   fmax(fmin(steps, room), -room));
        } else {
            conv->bias[filter] = (float)bias;
        }
    }
}

/* Mirrors each weight about its zero point. A drawn zero point is mirrored along with them, which
 * keeps them within their type. */
static void negate_weights(const conv_data *conv) {
    qc_tensor *weights = qc_case_writable(conv->built, conv->stage->weights);
    const int32_t least = qc_type_least(weights->type);
    const int32_t most = qc_type_most(weights->type);
    const bool drawn = (conv->stage->schemes & QC_WEIGHT_ZERO_POINTS) != 0;
    const bool symmetric = (conv->stage->schemes & QC_SCHEME_SYMMETRIC_WEIGHTS) != 0;
    const int32_t sum = drawn ? least + most : 2 * weights->zero_point;
    for (size_t index = 0; index < conv->filters * conv->depth; index++) {
        const int32_t code = sum - qc_code_at(weights->type, conv->weights, index);
        qc_value_set(weights->type, conv->weights, index,
                     fmin(fmax(code, least + symmetric), most));
    }
    for (size_t filter = 0; conv->zero_points && filter < conv->filters; filter++) {
        conv->zero_points[filter] = sum - conv->zero_points[filter];
    }
    weights->zero_point = conv->zero_points ? weights->zero_point : sum - weights->zero_point;
}

/* With no bias to lift them, ReLU would cut off the most of mostly negative results. */
static void turn_positive(const conv_data *conv, qc_samples *samples) {
    int balance = 0;
    for (size_t index = 0; index < samples->count; index++) {
        balance += (samples->values[index] > 0) - (samples->values[index] < 0);
    }
    if (balance < 0) {
        negate_weights(conv);
        take_samples(conv, samples);
    }
}

/* By channel: from a little past 8 bits to past int32, or for the data `bounds` to past int16. */
static void scale_past_range(const conv_data *conv) {
    static const int saturating[] = {30, 0, 2, 10, 26};
    static const int bounded[] = {0, 9, 0, 2, 0};
    const int *exponents = conv->data == QC_DATA_SATURATE ? saturating : bounded;
    const bool one_scale = (conv->stage->schemes & QC_SCHEME_ONE_WEIGHT_SCALE) != 0;
    const size_t shared = one_scale ? (size_t)qc_random_between(conv->random, 0, 4) : 0;
    for (size_t filter = 0; filter < conv->filters; filter++) {
        conv->weight_scales[filter] =
            ldexpf(conv->weight_scales[filter], exponents[one_scale ? shared : filter % 5]);
    }
}

/* Moves the input's scale by a power of two, so that no product reaches 2^14. */
static void keep_within_half(const conv_data *conv) {
    double largest = 0;
    for (size_t filter = 0; filter < conv->filters; filter++) {
        const double step = step_of(conv, filter);
        largest = step > largest ? step : largest;
    }
    const int exponent = 13 - ilogb(largest * (double)conv->depth * UINT8_MAX * UINT8_MAX);
    qc_tensor_set_scale(qc_case_writable(conv->built, conv->stage->input),
                        ldexp(conv->stage->input->scale, exponent));
}

void qc_conv_fill(qc_case *built, qc_stage *stage, qc_random *random) {
    const qc_tensor *weights = stage->weights;
    const qc_tensor *zero_points = stage->weight_zero_points;
    const conv_data conv = {.built = built,
                            .stage = stage,
                            .random = random,
                            .data = built->spec.data,
                            .filters = weights->n,
                            .depth = (size_t)weights->c * weights->h * weights->w,
                            .weights = built->values[weights->index],
                            .zero_points = zero_points ? built->values[zero_points->index] : NULL,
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
    if (conv.data == QC_DATA_HALVES || conv.data == QC_DATA_THRESHOLD) {
        qc_conv_aim_at_edges(built, stage, random);
        return;
    }
    if (stage->output->type == QC_TYPE_F16) {
        keep_within_half(&conv);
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
    if (conv.data == QC_DATA_SATURATE || conv.data == QC_DATA_BOUNDS) {
        scale_past_range(&conv);
    }
    if (conv.bias) {
        finish_bias(&conv, shift);
    }
    if (conv.data == QC_DATA_EXTREME) {
        qc_conv_move_scales_to_ends(built, stage, random);
    }
    if (qc_type_is_float(stage->output->type)) {
        /* It was fitted only for the sake of the bias. */
        qc_tensor_set_scale(qc_case_writable(built, stage->output), 1);
        qc_case_writable(built, stage->output)->zero_point = 0;
    }
}
