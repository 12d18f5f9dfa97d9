/* Faults of the kinds seen in real backends. A model wrote them after the method was fixed, and
 * without reading it. They are scored once, so they must not be changed. */
#include "faults.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>

static void replace(step *s, step_kind kind, double value) {
    s->value = s->kind == kind ? value : s->value;
}

static bool always(const problem *p) {
    (void)p;
    return true;
}

static bool reads_padding(const problem *p) {
    return p->top > 0 || p->bottom > 0 || p->left > 0 || p->right > 0;
}

/* Conv, one condition. */

static bool is_batched(const problem *p) {
    return p->n > 1;
}

static void leave_later_images(step *s) {
    if (s->n > 0) {
        replace(s, STEP_OUTPUT, NAN);
    }
}

static bool is_dilated_across(const problem *p) {
    return p->dw > 1 && p->kw > 1;
}

static void misread_later_columns(step *s) {
    if (s->column > 0) {
        replace(s, STEP_INPUT, -1 - s->value);
    }
}

static bool has_width_tail(const problem *p) {
    return p->ow % 4 != 0;
}

static void leave_width_tail(step *s) {
    if (s->x >= s->problem->ow / 4 * 4) {
        replace(s, STEP_OUTPUT, NAN);
    }
}

static bool is_oblong_window(const problem *p) {
    return p->kh != p->kw;
}

static void misread_weights(step *s) {
    replace(s, STEP_WEIGHT, -1 - s->value);
}

static bool has_over_64_outputs(const problem *p) {
    return p->oc > 64;
}

static void zero_channels_past_64(step *s) {
    if (s->c >= 64) {
        replace(s, STEP_SUM, 0);
    }
}

/* Conv, two conditions. */

static bool pads_with_zero_point(const problem *p) {
    return reads_padding(p) && p->zi != 0;
}

static void pad_with_zero(step *s) {
    replace(s, STEP_PAD, 0);
}

static bool is_grouped_pointwise(const problem *p) {
    return p->g > 1 && p->kh == 1 && p->kw == 1;
}

static void misread_later_groups(step *s) {
    if (s->c >= s->problem->oc / s->problem->g) {
        replace(s, STEP_INPUT, -1 - s->value);
    }
}

static bool is_tiled_with_depth_tail(const problem *p) {
    return p->kernel == 1 && p->ic / p->g % 4 != 0;
}

static void drop_depth_tail(step *s) {
    if (s->channel >= s->problem->ic / s->problem->g / 4 * 4) {
        replace(s, STEP_PRODUCT, 0);
    }
}

static bool is_relu_with_zero_point(const problem *p) {
    return p->relu && p->zo > 0;
}

/* ReLU clamps at code 0, and not at the zero point. */
static void clamp_at_code_zero(step *s) {
    if (s->value == s->problem->zo) {
        replace(s, STEP_ROUNDED, 0);
    }
}

static bool is_biased_nhwc(const problem *p) {
    return p->bias && p->output_layout == QC_LAYOUT_NHWC;
}

static void drop_bias(step *s) {
    replace(s, STEP_BIAS, 0);
}

static bool has_channel_multiplier(const problem *p) {
    return p->g > 1 && p->ic == p->g && p->oc > p->g;
}

static void zero_extra_channels(step *s) {
    if (s->c % (s->problem->oc / s->problem->g) > 0) {
        replace(s, STEP_SUM, 0);
    }
}

static bool is_tiled_with_unequal_strides(const problem *p) {
    return p->kernel == 1 && p->sh != p->sw;
}

static void misread_inputs(step *s) {
    replace(s, STEP_INPUT, -1 - s->value);
}

/* Conv, three conditions. */

static bool is_depthwise_3x3_at_stride_2(const problem *p) {
    return p->g > 1 && p->ic == p->g && p->kh == 3 && p->kw == 3 && p->sw == 2;
}

static void drop_centre_tap(step *s) {
    if (s->row == 1 && s->column == 1) {
        replace(s, STEP_PRODUCT, 0);
    }
}

static bool is_tiled_strided_pointwise(const problem *p) {
    return p->kernel == 1 && p->kh == 1 && p->kw == 1 && (p->sh > 1 || p->sw > 1);
}

static bool is_nhwc_relu_in_eights(const problem *p) {
    return p->input_layout == QC_LAYOUT_NHWC && p->relu && p->oc % 8 == 0;
}

static void add_zero_point_as_unsigned(step *s) {
    replace(s, STEP_ROUNDED, s->value + 128);
}

/* Conv, on certain values. */

static void saturate_sum_to_int16(step *s) {
    replace(s, STEP_SUM, fmin(fmax(s->value, INT16_MIN), INT16_MAX));
}

static bool is_tiled(const problem *p) {
    return p->kernel == 1;
}

static void negate_lowest_weight(step *s) {
    if (s->value == INT8_MIN) {
        replace(s, STEP_WEIGHT, 128);
    }
}

/* Conv, crashes. */

static bool is_wide_window(const problem *p) {
    return p->kw >= 7;
}

static void segfault(step *s) {
    if (s->kind == STEP_START) {
        (void)raise(SIGSEGV);
    }
}

static bool is_grouped_with_uneven_pads(const problem *p) {
    return p->g > 1 && p->left != p->right;
}

static void fail_assertion(step *s) {
    if (s->kind == STEP_START) {
        abort();
    }
}

/* Add. */

static bool has_negative_alpha(const problem *p) {
    return p->alpha < 0;
}

static void drop_alpha_sign(step *s) {
    replace(s, STEP_ALPHA, fabs(s->value));
}

static bool has_mixed_layouts(const problem *p) {
    return p->input_layout != p->b_layout;
}

static void misread_b(step *s) {
    replace(s, STEP_INPUT_B, -1 - s->value);
}

static bool has_unequal_zero_points(const problem *p) {
    return p->zi != p->zb;
}

static void use_first_zero_point(step *s) {
    replace(s, STEP_INPUT_B, s->value + s->problem->zb - s->problem->zi);
}

static bool is_nhwc_with_channel_tail(const problem *p) {
    return p->output_layout == QC_LAYOUT_NHWC && p->oc % 4 != 0;
}

static void leave_channel_tail(step *s) {
    if (s->c >= s->problem->oc / 4 * 4) {
        replace(s, STEP_OUTPUT, NAN);
    }
}

static void wrap_around(step *s) {
    replace(s, STEP_ROUNDED, s->value - 256 * floor((s->value + 128) / 256));
}

/* Quantize. */

static void round_ties_away(step *s) {
    replace(s, STEP_REAL, round(s->value));
}

static void clamp_at_minus_127(step *s) {
    replace(s, STEP_OUTPUT, fmax(s->value, -127));
}

static bool is_rank_2(const problem *p) {
    return p->rank == 2;
}

static void leave_all(step *s) {
    replace(s, STEP_OUTPUT, NAN);
}

/* Dequantize. */

static bool has_negative_zero_point(const problem *p) {
    return p->zi < 0;
}

static void read_zero_point_as_unsigned(step *s) {
    replace(s, STEP_INPUT, s->value - 256);
}

static bool is_batched_nhwc_to_nchw(const problem *p) {
    return p->n > 1 && p->input_layout == QC_LAYOUT_NHWC && p->output_layout == QC_LAYOUT_NCHW;
}

static bool has_odd_width(const problem *p) {
    return p->iw % 2 == 1;
}

static void bus_error(step *s) {
    if (s->kind == STEP_START) {
        (void)raise(SIGBUS);
    }
}

const fault faults[] = {
    {"later-images", QC_OP_CONV, is_batched, leave_later_images, NULL},
    {"dilation-across", QC_OP_CONV, is_dilated_across, misread_later_columns, NULL},
    {"width-tail", QC_OP_CONV, has_width_tail, leave_width_tail, NULL},
    {"oblong-window", QC_OP_CONV, is_oblong_window, misread_weights, NULL},
    {"over-64-outputs", QC_OP_CONV, has_over_64_outputs, zero_channels_past_64, NULL},
    {"zero-padding", QC_OP_CONV, pads_with_zero_point, pad_with_zero, NULL},
    {"grouped-pointwise", QC_OP_CONV, is_grouped_pointwise, misread_later_groups, NULL},
    {"tiled-depth-tail", QC_OP_CONV, is_tiled_with_depth_tail, drop_depth_tail, NULL},
    {"relu-at-code-zero", QC_OP_CONV, is_relu_with_zero_point, clamp_at_code_zero, NULL},
    {"nhwc-bias", QC_OP_CONV, is_biased_nhwc, drop_bias, NULL},
    {"channel-multiplier", QC_OP_CONV, has_channel_multiplier, zero_extra_channels, NULL},
    {"tiled-unequal-strides", QC_OP_CONV, is_tiled_with_unequal_strides, misread_inputs, NULL},
    {"depthwise-3x3-stride-2", QC_OP_CONV, is_depthwise_3x3_at_stride_2, drop_centre_tap, NULL},
    {"tiled-strided-pointwise", QC_OP_CONV, is_tiled_strided_pointwise, misread_inputs, NULL},
    {"nhwc-relu-in-eights", QC_OP_CONV, is_nhwc_relu_in_eights, add_zero_point_as_unsigned, NULL},
    {"int16-sums", QC_OP_CONV, always, saturate_sum_to_int16, "sum|accumulat"},
    {"tiled-lowest-weight", QC_OP_CONV, is_tiled, negate_lowest_weight,
     "weight.*-128|-128.*weight"},
    {"wide-window-crash", QC_OP_CONV, is_wide_window, segfault, NULL},
    {"uneven-pads-abort", QC_OP_CONV, is_grouped_with_uneven_pads, fail_assertion, NULL},
    {"negative-alpha", QC_OP_ADD, has_negative_alpha, drop_alpha_sign, NULL},
    {"mixed-layouts", QC_OP_ADD, has_mixed_layouts, misread_b, NULL},
    {"first-zero-point", QC_OP_ADD, has_unequal_zero_points, use_first_zero_point, NULL},
    {"nhwc-channel-tail", QC_OP_ADD, is_nhwc_with_channel_tail, leave_channel_tail, NULL},
    {"add-wraps", QC_OP_ADD, always, wrap_around, "saturat|clamp|overflow|wrap|range"},
    {"ties-away", QC_OP_QUANTIZE, always, round_ties_away, "\\btie|half"},
    {"clamp-at-127", QC_OP_QUANTIZE, always, clamp_at_minus_127, "-12[78]|saturat|clamp|lowest"},
    {"rank-2", QC_OP_QUANTIZE, is_rank_2, leave_all, NULL},
    {"unsigned-zero-point", QC_OP_DEQUANTIZE, has_negative_zero_point, read_zero_point_as_unsigned,
     NULL},
    {"batched-transpose", QC_OP_DEQUANTIZE, is_batched_nhwc_to_nchw, leave_later_images, NULL},
    {"odd-width-crash", QC_OP_DEQUANTIZE, has_odd_width, bus_error, NULL},
    {0}};
