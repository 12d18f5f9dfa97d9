/* qc_given_fill: from a folder's values to those of a case. */
#include "cases/given/fill_linear.h"
#include "cases/given/forms.h"
#include "cases/given/part.h"
#include "ref/matrices.h"

#include <string.h>

/* The folder's index for one of the case's along an axis. Channels count over all groups here. */
static size_t whole_index(const qc_spec *spec, int axis, bool all_groups, size_t index) {
    const int32_t *origin = spec->given.origin;
    if (!all_groups) {
        return origin[axis] + index;
    }
    const size_t size = qc_given_size(&spec->shape, axis);
    return (origin[QC_PART_GROUP] + index / size) *
               qc_given_size(&spec->given.values->whole.spec.shape, axis) +
           origin[axis] + index % size;
}

/* An operand, or the weights. An axis of one element is broadcast, or cannot be cut. */
static void copy_array(qc_case *built, const qc_tensor *to, const qc_tensor *from) {
    static const int operand_axes[] = {QC_PART_BATCH, QC_PART_INPUT_CHANNEL, QC_PART_ROW,
                                       QC_PART_COLUMN};
    static const int weight_axes[] = {QC_PART_OUTPUT_CHANNEL, QC_PART_INPUT_CHANNEL,
                                      QC_PART_TAP_ROW, QC_PART_TAP_COLUMN};
    const bool is_weights = to == built->stages->weights;
    const int *axes = is_weights ? weight_axes : operand_axes;
    const size_t sizes[] = {to->n, to->c, to->h, to->w};
    const size_t whole_sizes[] = {from->n, from->c, from->h, from->w};
    const size_t bytes = qc_value_bytes(to->type);
    const char *source = built->spec.given.values->whole.values[from->index];
    for (size_t row = 0; row < qc_tensor_elements(to) / to->w; row++) {
        size_t offset = 0;
        size_t step = 1;
        size_t rest = row * to->w;
        for (int i = 3; i >= 0; i--) {
            if (whole_sizes[i] > 1) {
                offset +=
                    step * whole_index(&built->spec, axes[i], i == !is_weights, rest % sizes[i]);
            }
            step *= whole_sizes[i];
            rest /= sizes[i];
        }
        memcpy((char *)built->values[to->index] + row * to->w * bytes, source + offset * bytes,
               to->w * bytes);
    }
}

static void shift_codes(qc_case *built, const qc_tensor *tensor, int32_t shift) {
    for (size_t index = 0; shift != 0 && index < qc_tensor_elements(tensor); index++) {
        ((uint8_t *)built->values[tensor->index])[index] += shift;
    }
}

static void copy_tensor(qc_case *built, const qc_tensor *tensor, const qc_tensor *from) {
    if (!tensor) {
        return;
    }
    const int32_t shift = qc_given_shift(tensor, from);
    qc_tensor *to = qc_case_writable(built, tensor);
    to->scale = from->scale;
    to->inverse_scale = from->inverse_scale;
    to->zero_point = from->zero_point + shift;
    if (qc_tensor_is_read_only(to)) {
        copy_array(built, to, from);
        shift_codes(built, to, shift);
    }
}

static void set_value(qc_case *built, const qc_tensor *tensor, size_t index, double value) {
    qc_value_set(tensor->type, built->values[tensor->index], index, value);
}

/* In the form that the case has, which need not be the folder's. */
static void fill_filters(qc_case *built, const qc_case *whole) {
    const qc_stage *stage = built->stages;
    const int32_t shift = qc_weight_least(stage->schemes) - qc_weight_least(whole->stages->schemes);
    const float *scales = whole->values[whole->stages->weight_scales->index];
    /* A linear's may be in groups, and came with its weights. */
    const bool has_scales = qc_stage_is_linear(stage);
    for (int32_t filter = 0; filter < built->spec.shape.output_channels; filter++) {
        const size_t from = whole_index(&built->spec, QC_PART_OUTPUT_CHANNEL, true, filter);
        if (stage->bias) {
            set_value(built, stage->bias, filter, qc_given_bias(whole, from, stage->bias->type));
        }
        if (!has_scales) {
            set_value(built, stage->weight_scales, filter, scales[from]);
        }
        if (!has_scales && stage->weight_zero_points) {
            set_value(built, stage->weight_zero_points, filter,
                      qc_given_weight_zero_point(whole, from) + shift);
        }
    }
    qc_case_writable(built, stage->weights)->zero_point =
        stage->weight_zero_points ? qc_plain_weight_zero_point(stage->schemes)
                                  : qc_given_weight_zero_point(whole, 0) + shift;
}

void qc_given_fill(qc_case *built) {
    const qc_case *whole = &built->spec.given.values->whole;
    const qc_stage *from = whole->stages;
    qc_stage *stage = built->stages;
    if (qc_stage_is_linear(stage)) {
        qc_given_fill_linear(built, whole);
    } else if (stage->schemes & QC_4BIT_WEIGHTS) {
        /* pack4's codes have a byte each, and move by 8 between the two types. */
        copy_array(built, stage->input, from->input);
        shift_codes(built, stage->input,
                    qc_weight_least(stage->schemes) - qc_weight_least(from->schemes));
    } else {
        copy_tensor(built, stage->input, from->input);
        copy_tensor(built, stage->input_b, from->input_b);
        copy_tensor(built, stage->weights, from->weights);
    }
    copy_tensor(built, stage->output, from->output);
    if (stage->columns) {
        qc_case_writable(built, stage->columns)->zero_point = stage->input->zero_point;
    }
    if (stage->weight_scales) {
        fill_filters(built, whole);
    }
    stage->alpha = from->alpha;
    if (stage->schemes & QC_SCHEME_CLAMP) {
        stage->output_min = from->output_min + qc_given_shift(stage->output, from->output);
        stage->output_max = from->output_max + qc_given_shift(stage->output, from->output);
        stage->output_min += stage->schemes & QC_SCHEME_SYMMETRIC && stage->output_min == INT8_MIN;
    }
}
