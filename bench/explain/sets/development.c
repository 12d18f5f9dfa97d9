/* The faults with which the method was developed. Their score says nothing about other faults. */
#include "faults.h"

#include <math.h>
#include <stdlib.h>

/* ---- Effects ---- */

static void negate_last_tap(step *s) {
    const bool is_last = s->row == s->problem->kh - 1 && s->column == s->problem->kw - 1;
    s->value = s->kind == STEP_WEIGHT && is_last ? -s->value : s->value;
}

static void drop_alpha(step *s) {
    s->value = s->kind == STEP_ALPHA ? 1 : s->value;
}

static void drop_bias(step *s) {
    s->value = s->kind == STEP_BIAS ? 0 : s->value;
}

static void halve_sum(step *s) {
    s->value = s->kind == STEP_SUM ? s->value / 2 : s->value;
}

static void pad_with_zero(step *s) {
    s->value = s->kind == STEP_PAD ? 0 : s->value;
}

static void spoil_last_channel(step *s) {
    s->value = s->kind == STEP_REAL && s->c == s->problem->oc - 1 ? 9 - s->value : s->value;
}

static void spoil_last_column(step *s) {
    s->value = s->kind == STEP_REAL && s->x == s->problem->ow - 1 ? 9 - s->value : s->value;
}

static void spoil_later_images(step *s) {
    s->value = s->kind == STEP_INPUT && s->n > 0 ? s->problem->zi : s->value;
}

static void skip_last_column(step *s) {
    s->value = s->kind == STEP_OUTPUT && s->x == s->problem->ow - 1 ? NAN : s->value;
}

static void saturate_sum_to_16_bits(step *s) {
    s->value = s->kind == STEP_SUM ? fmin(fmax(s->value, INT16_MIN), INT16_MAX) : s->value;
}

static void round_ties_away(step *s) {
    s->value = s->kind == STEP_REAL ? round(s->value) : s->value;
}

static void wrap_high_output(step *s) {
    s->value = s->kind == STEP_ROUNDED && s->value > INT8_MAX ? INT8_MIN : s->value;
}

static void raise_least_weight(step *s) {
    s->value = s->kind == STEP_WEIGHT && s->value == INT8_MIN ? 0 : s->value;
}

static void crash(step *s) {
    (void)s;
    abort();
}

static void drop_last_input_channel(step *s) {
    const bool is_last = s->channel == s->problem->ic / s->problem->g - 1;
    s->value = s->kind == STEP_PRODUCT && is_last ? 0 : s->value;
}

static void drop_first_row(step *s) {
    s->value = s->kind == STEP_PRODUCT && s->row == 0 ? 0 : s->value;
}

static void read_unsigned(step *s) {
    s->value = s->kind == STEP_INPUT && s->value < 0 ? s->value + 256 : s->value;
}

static void truncate_result(step *s) {
    s->value = s->kind == STEP_REAL ? trunc(s->value) : s->value;
}

static void clamp_at_127(step *s) {
    s->value = s->kind == STEP_ROUNDED ? fmax(s->value, -INT8_MAX) : s->value;
}

static void drop_relu(step *s) {
    static double real;
    real = s->kind == STEP_REAL ? s->value : real;
    s->value = s->kind == STEP_ROUNDED ? rint(real) + s->problem->zo : s->value;
}

static void take_other_zero_point(step *s) {
    s->value += s->kind == STEP_INPUT_B ? s->problem->zb - s->problem->zi : 0;
}

static void wrap_difference(step *s) {
    const int zero_point = s->problem->zi;
    s->value = s->kind == STEP_INPUT ? (int8_t)(int)(s->value - zero_point) + zero_point : s->value;
}

static void wrap_by_576(step *s) {
    if (s->kind == STEP_SUM) {
        const int32_t wrapped = (int32_t)((uint32_t)(int32_t)s->value * 576U) / 576;
        s->value = wrapped;
    }
}

static void nudge_last_row(step *s) {
    s->value += s->kind == STEP_ROUNDED && s->y == s->problem->oh - 1;
}

/* ---- Triggers ---- */

static bool dense_3x3(const problem *p) {
    return p->kh == 3 && p->kw == 3 && p->sh == 1 && p->sw == 1 && p->g == 1;
}

static bool dropped_alpha(const problem *p) {
    return p->alpha != 0;
}

static bool ignored_dilation(const problem *p) {
    return p->dh > 1 && p->kh > 1;
}

static bool grouped_tail(const problem *p) {
    return p->g > 1 && p->oc / p->g % 4 != 0;
}

static bool later_images(const problem *p) {
    return p->n > 1 && p->output_layout == QC_LAYOUT_NHWC;
}

static bool wide_rows(const problem *p) {
    return p->ow >= 23 && p->kernel == 1;
}

static bool deep_sums(const problem *p) {
    return p->ic / p->g * p->kh * p->kw > 300;
}

static bool relu_tail(const problem *p) {
    return p->relu && p->ow % 2 == 1 && p->sw == 2;
}

static bool widening(const problem *p) {
    return p->oc == 2 * p->ic && p->bias;
}

static bool stride_past_window(const problem *p) {
    return p->sw > p->kw && p->input_layout == QC_LAYOUT_NCHW;
}

static bool uneven_pads(const problem *p) {
    return p->top != p->left && p->g == 1;
}

static bool zero_padding(const problem *p) {
    return p->zi != 0 && (p->top > 0 || p->bottom > 0 || p->left > 0 || p->right > 0);
}

static bool low_zero_point(const problem *p) {
    return p->zi < -100 && p->ic % 8 == 0;
}

static bool depthwise_multiplier(const problem *p) {
    return p->ic == p->g && p->g > 1 && p->oc > p->ic;
}

static bool channels_in_threes(const problem *p) {
    return p->ic % 3 == 0 && p->iw > 5;
}

static bool mixed_layouts(const problem *p) {
    return p->input_layout == QC_LAYOUT_NHWC && p->b_layout == QC_LAYOUT_NCHW && p->ic > 1;
}

static bool many_elements(const problem *p) {
    return p->n * p->ic * p->ih * p->iw > 1000;
}

static bool tall_images(const problem *p) {
    return p->ih > p->iw && p->zo > 0;
}

static bool short_sums(const problem *p) {
    return p->kernel == 1;
}

static bool ties_away(const problem *p) {
    return p->rank > 0;
}

static bool wrapped_output(const problem *p) {
    return p->rank > 0;
}

static bool least_weight(const problem *p) {
    return p->g > 1;
}

static bool crash_on_five(const problem *p) {
    return p->kw == 5 && !p->bias;
}

static bool channel_range(const problem *p) {
    return p->oc >= 17 && p->oc <= 31 && p->dw == 1;
}

static bool grouped_pointwise(const problem *p) {
    return p->kh == 1 && p->kw == 1 && p->g > 1;
}

static bool one_row(const problem *p) {
    return p->ih == 1 && p->kh == 3 && p->iw % 4 == 0;
}

static bool depth_tail(const problem *p) {
    return p->ic / p->g * p->kh * p->kw % 16 != 0 && p->kernel == 1;
}

static bool changed_layout(const problem *p) {
    return p->input_layout != p->output_layout && p->ic >= 8;
}

static bool stride_and_dilation(const problem *p) {
    return p->sh > 1 && p->dh > 1 && p->kh > 1;
}

static bool longer_trailing_pad(const problem *p) {
    return p->right > p->left && p->sw == 2;
}

static bool oblong_window(const problem *p) {
    return p->kh != p->kw && p->n >= 2;
}

static bool low_rank(const problem *p) {
    return p->rank == 2;
}

static bool shifted_relu(const problem *p) {
    return p->relu && p->zo > -128 && p->output_layout == QC_LAYOUT_NHWC;
}

static bool unlike_zero_points(const problem *p) {
    return p->zi != p->zb && p->iw % 4 == 3;
}

static bool shifted_input(const problem *p) {
    return p->zi != 0 && p->input_layout == QC_LAYOUT_NHWC;
}

static bool winograd(const problem *p) {
    return p->kh == 3 && p->kw == 3 && p->g == 1;
}

static bool wide_window(const problem *p) {
    return (p->kw - 1) * p->dw + 1 > p->iw && p->oc > 4;
}

static bool row_tail(const problem *p) {
    return p->oh % 4 == 1 && p->oh > 4 && p->ic == p->g;
}

static bool several_images(const problem *p) {
    return p->n > 1;
}

static bool direct_kernel(const problem *p) {
    return p->kernel == 0;
}

static bool thin_groups(const problem *p) {
    return p->ic / p->g < 4;
}

const fault faults[] = {
    {"dense-3x3", QC_OP_CONV, dense_3x3, negate_last_tap, NULL},
    {"dropped-alpha", QC_OP_ADD, dropped_alpha, drop_alpha, NULL},
    {"ignored-dilation", QC_OP_CONV, ignored_dilation, negate_last_tap, NULL},
    {"grouped-tail", QC_OP_CONV, grouped_tail, spoil_last_channel, NULL},
    {"later-images", QC_OP_CONV, later_images, spoil_later_images, NULL},
    {"wide-rows", QC_OP_CONV, wide_rows, spoil_last_column, NULL},
    {"deep-sums", QC_OP_CONV, deep_sums, halve_sum, NULL},
    {"relu-tail", QC_OP_CONV, relu_tail, spoil_last_column, NULL},
    {"widening", QC_OP_CONV, widening, drop_bias, NULL},
    {"stride-past-window", QC_OP_CONV, stride_past_window, halve_sum, NULL},
    {"uneven-pads", QC_OP_CONV, uneven_pads, halve_sum, NULL},
    {"zero-padding", QC_OP_CONV, zero_padding, pad_with_zero, NULL},
    {"low-zero-point", QC_OP_CONV, low_zero_point, halve_sum, NULL},
    {"depthwise-multiplier", QC_OP_CONV, depthwise_multiplier, halve_sum, NULL},
    {"channels-in-threes", QC_OP_QUANTIZE, channels_in_threes, skip_last_column, NULL},
    {"mixed-layouts", QC_OP_ADD, mixed_layouts, spoil_last_channel, NULL},
    {"many-elements", QC_OP_DEQUANTIZE, many_elements, skip_last_column, NULL},
    {"tall-images", QC_OP_ADD, tall_images, spoil_last_column, NULL},
    {"short-sums", QC_OP_CONV, short_sums, saturate_sum_to_16_bits, "sum|peak"},
    {"ties-away", QC_OP_QUANTIZE, ties_away, round_ties_away, "tie|exact"},
    {"wrapped-output", QC_OP_ADD, wrapped_output, wrap_high_output, "saturat|should be 127"},
    {"least-weight", QC_OP_CONV, least_weight, raise_least_weight, "least weight"},
    {"crash-on-five", QC_OP_CONV, crash_on_five, crash, NULL},
    {"channel-range", QC_OP_CONV, channel_range, spoil_last_channel, NULL},
    {"grouped-pointwise", QC_OP_CONV, grouped_pointwise, drop_last_input_channel, NULL},
    {"one-row", QC_OP_CONV, one_row, halve_sum, NULL},
    {"depth-tail", QC_OP_CONV, depth_tail, drop_last_input_channel, NULL},
    {"changed-layout", QC_OP_QUANTIZE, changed_layout, spoil_last_channel, NULL},
    {"stride-and-dilation", QC_OP_CONV, stride_and_dilation, drop_first_row, NULL},
    {"longer-trailing-pad", QC_OP_CONV, longer_trailing_pad, spoil_last_column, NULL},
    {"oblong-window", QC_OP_CONV, oblong_window, drop_first_row, NULL},
    {"low-rank", QC_OP_DEQUANTIZE, low_rank, read_unsigned, NULL},
    {"shifted-relu", QC_OP_CONV, shifted_relu, drop_relu, NULL},
    {"unlike-zero-points", QC_OP_ADD, unlike_zero_points, take_other_zero_point, NULL},
    {"narrow-difference", QC_OP_DEQUANTIZE, shifted_input, wrap_difference, NULL},
    {"winograd", QC_OP_CONV, winograd, wrap_by_576, "sum|peak|runs"},
    {"wide-window", QC_OP_CONV, wide_window, halve_sum, NULL},
    {"row-tail", QC_OP_CONV, row_tail, nudge_last_row, NULL},
    {"truncation", QC_OP_ADD, several_images, truncate_result, NULL},
    {"clamp-at-127", QC_OP_CONV, direct_kernel, clamp_at_127, "saturat|-12[78]"},
    {"thin-groups", QC_OP_CONV, thin_groups, halve_sum, NULL},
    {"always-truncates", QC_OP_QUANTIZE, ties_away, truncate_result, NULL},
    {"lost-column", QC_OP_ADD, low_rank, skip_last_column, NULL},
    {0}};
