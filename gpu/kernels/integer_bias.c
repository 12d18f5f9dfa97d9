/* The convs with an int32 bias and a clamp: uint8 as in ONNX, and fixed point as in TensorFlow
 * Lite. */
#include "gpu/kernels/metadata.h"
#include "gpu/kernels/rows.h"
#include "gpu/kernels/weights.h"

#include <math.h>
#include <string.h>

#define LEAST_EXPONENT (-31)
/* Any larger factor takes every sum but 0 past 8 bits, as this one does. */
#define MOST_EXPONENT 12

/* The Channels and the Push of shaders/conv/integer_bias.comp. */
typedef struct integer_channels {
    uint32_t offsets[4];
    int32_t weight_zero_points[4], multipliers[4], exponents[4];
} integer_channels;

typedef struct integer_push {
    uint32_t group_inputs, group_outputs, depth_words, unused_relu;
    uint32_t first_row, end_row, source_origin, unused;
    int32_t output_min, output_max;
} integer_push;

static void split_factor(double factor, int32_t *multiplier, int32_t *exponent) {
    int power = 0;
    double whole = floor(frexp(factor, &power) * 0x1p31 + 0.5);
    if (whole == 0x1p31) {
        whole /= 2;
        power++;
    }
    *multiplier = power < LEAST_EXPONENT ? 0 : (int32_t)whole;
    *exponent = (int32_t)fmax(fmin(power, MOST_EXPONENT), LEAST_EXPONENT);
}

/* The sum of a filter's weights, each less the zero point. */
static int32_t weight_sum(const qc_tensor *weights, uint32_t channel, int32_t zero_point) {
    size_t depth = (size_t)weights->c * weights->h * weights->w;
    int32_t sum = 0;
    for (size_t k = channel * depth; k < (channel + 1) * depth; k++) {
        sum += (weights->type == QC_TYPE_U8 ? ((const uint8_t *)weights->data)[k]
                                            : ((const int8_t *)weights->data)[k]) -
               zero_point;
    }
    return sum;
}

static qc_binding upload_channels(qc_builder *builder, const qc_stage *stage, bool fixed_point) {
    const qc_tensor *weights = stage->weights;
    size_t bytes = qc_divide_up(weights->n, 4) * sizeof(integer_channels);
    integer_channels *table = qc_job_allocate(builder->job, bytes);
    for (uint32_t channel = 0; channel < weights->n; channel++) {
        integer_channels *block = &table[channel / 4];
        uint32_t lane = channel % 4;
        int32_t zero_point = stage->weight_zero_points
                                 ? ((const int32_t *)stage->weight_zero_points->data)[channel]
                                 : weights->zero_point;
        int64_t bias = stage->bias ? ((const int32_t *)stage->bias->data)[channel] : 0;
        block->weight_zero_points[lane] = zero_point;
        block->offsets[lane] = (uint32_t)(bias - (int64_t)stage->input->zero_point *
                                                     weight_sum(weights, channel, zero_point));
        double step =
            (double)stage->input->scale * ((const float *)stage->weight_scales->data)[channel];
        if (fixed_point) {
            split_factor(step / stage->output->scale, &block->multipliers[lane],
                         &block->exponents[lane]);
        } else {
            float factor = (float)(step * stage->output->inverse_scale);
            memcpy(&block->multipliers[lane], &factor, sizeof factor);
        }
    }
    return qc_builder_upload_kept(builder, "channel table", table, bytes);
}

static qc_outcome plan(qc_builder *builder, const qc_stage *stage, const qc_kernel_row *row) {
    const qc_tensor *output = stage->output;
    uint32_t pipeline =
        qc_layout_pipeline(builder, row->details, output->layout, stage->input->layout, 0);
    qc_dispatch dispatch = qc_stage_dispatch(builder, stage, pipeline);
    dispatch.binding_count = 5;
    dispatch.bindings[4] = upload_channels(builder, stage, row->kernel.multiplier_bits != 0);
    dispatch.bindings[3] = qc_weights_pack(builder, stage->weights, QC_DEPTH_PADDED_TAPS, false);
    integer_push push = {.group_inputs = stage->input->c / stage->groups,
                         .group_outputs = output->c / stage->groups,
                         .depth_words = qc_depth_words(stage->weights, QC_DEPTH_PADDED_TAPS),
                         .end_row = output->n * output->h,
                         .output_min = stage->output_min,
                         .output_max = stage->output_max};
    qc_dispatch_push(&dispatch, &push, sizeof push);
    qc_thread_pass(builder, dispatch,
                   (uint64_t)push.end_row * output->w * qc_divide_up(output->c, 4));
    return QC_OK;
}

/* The other convs meet every layout. One keeps each of these to a single pipeline. */
#define CONV(algorithm, dot_form)                                                                  \
    .name = algorithm "-" dot_form, .family = (algorithm), .form = (dot_form), .op = QC_OP_CONV,   \
    .input_layouts = QC_BIT(QC_LAYOUT_4C), .output_layouts = QC_BIT(QC_LAYOUT_4C),                 \
    .tile_width = 1, .tile_channels = 4, .tile_depth = 4, .since = 2

#define UNSIGNED_SCHEMES                                                                           \
    .schemes = QC_SCHEME_CLAMP | QC_SCHEME_ONE_WEIGHT_SCALE,                                       \
    .required_schemes = QC_SCHEME_UINT8 | QC_SCHEME_UINT8_WEIGHTS | QC_SCHEME_INT32_BIAS |         \
                        QC_SCHEME_WEIGHT_ZERO_POINT | QC_SCHEME_CHANNEL_ZERO_POINTS

const qc_kernel_row qc_integer_bias_rows[] = {
    {.kernel = {CONV("uint8", "dot"), UNSIGNED_SCHEMES},
     .plan = plan,
     .features = QC_FEATURE(INTEGER_DOT_PRODUCT),
     .details = "uint8_dot"},
    {.kernel = {CONV("uint8", "plain"), UNSIGNED_SCHEMES}, .plan = plan, .details = "uint8_plain"},
    {.kernel = {CONV("twice", "plain"), .schemes = QC_SCHEME_CLAMP | QC_SCHEME_WEIGHT_ZERO_POINT,
                .required_schemes = QC_SCHEME_INT32_BIAS, .multiplier_bits = 31,
                .rounding = QC_ROUNDING_TWICE, .ties = QC_TIES_AWAY},
     .plan = plan,
     .details = "twice_plain"},
    {.plan = NULL}};
