#include "cases/constrain.h"

#include "cases/limits.h"
#include "cases/schemes.h"

/* Sizes from here on are rounded down, since some stand at the limit of what a case may be. */
#define LONG_SIZE 4096
/* From here on, the number of products in one output is what a case is about. */
#define DEEP 512
/* Elements in a tensor. Wider channels may take a case this far, or to twice its size. */
#define AFFORDABLE_ELEMENTS 0x1p25

static int32_t larger(int32_t a, int32_t b) {
    return a > b ? a : b;
}

/* A `most` of 0 is no limit. */
static int32_t at_most(int32_t value, int32_t most) {
    return most > 0 && (value > most || value == 0) ? most : value;
}

static int32_t common_multiple(int32_t a, int32_t b) {
    return a > 1 && b > 1 ? a / qc_common_divisor(a, b) * b : larger(larger(a, b), 1);
}

static int32_t to_multiple(int32_t size, int32_t multiple) {
    const int32_t down = size - size % larger(multiple, 1);
    return down == size || down >= LONG_SIZE ? down : down + multiple;
}

void qc_bounds_add(qc_bounds *bounds, const qc_bounds *other) {
    bounds->flags |= other->flags;
    bounds->needs |= other->needs;
    if (other->needs & QC_NEEDS_INPUT_ZERO_POINT) {
        bounds->input_zero_point = other->input_zero_point;
    }
    if (other->needs & QC_NEEDS_OUTPUT_ZERO_POINT) {
        bounds->output_zero_point = other->output_zero_point;
    }
    bounds->input_channel_multiple =
        common_multiple(bounds->input_channel_multiple, other->input_channel_multiple);
    bounds->output_channel_multiple =
        common_multiple(bounds->output_channel_multiple, other->output_channel_multiple);
    bounds->group_input_multiple =
        common_multiple(bounds->group_input_multiple, other->group_input_multiple);
    bounds->group_output_multiple =
        common_multiple(bounds->group_output_multiple, other->group_output_multiple);
    bounds->width_multiple = common_multiple(bounds->width_multiple, other->width_multiple);
    bounds->most_taps = at_most(bounds->most_taps, other->most_taps);
    bounds->most_stride = at_most(bounds->most_stride, other->most_stride);
    bounds->taps = other->taps ? other->taps : bounds->taps;
    bounds->most_size = at_most(bounds->most_size, other->most_size);
    bounds->dropped_options |= other->dropped_options;
    bounds->one_layout |= other->one_layout;
    bounds->plain |= other->plain;
}

static qc_bounds bounds_of(const qc_kernel *kernel) {
    return (qc_bounds){
        .needs = kernel->needs,
        .input_zero_point = kernel->input_zero_point,
        .output_zero_point = kernel->output_zero_point,
        .input_channel_multiple = (int32_t)kernel->input_channel_multiple,
        .output_channel_multiple = (int32_t)kernel->output_channel_multiple,
        .group_input_multiple = (int32_t)kernel->group_input_multiple,
        .group_output_multiple = (int32_t)kernel->group_output_multiple,
        .width_multiple = (int32_t)kernel->width_multiple,
        .most_taps = (int32_t)(kernel->most_taps < INT32_MAX ? kernel->most_taps : 0),
        .most_stride = (int32_t)(kernel->most_stride < INT32_MAX ? kernel->most_stride : 0)};
}

/* A chain's later stage reads and writes what the name calls the output. */
static qc_bounds on_output(qc_bounds bounds) {
    if (bounds.needs & QC_NEEDS_INPUT_ZERO_POINT) {
        bounds.needs = (bounds.needs & ~QC_NEEDS_INPUT_ZERO_POINT) | QC_NEEDS_OUTPUT_ZERO_POINT;
        bounds.output_zero_point = bounds.input_zero_point;
    }
    bounds.output_channel_multiple =
        common_multiple(bounds.output_channel_multiple, bounds.input_channel_multiple);
    bounds.group_output_multiple =
        common_multiple(bounds.group_output_multiple, bounds.group_input_multiple);
    bounds.input_channel_multiple = bounds.group_input_multiple = 0;
    return bounds;
}

qc_bounds qc_bounds_stated(const qc_spec *spec) {
    qc_case built;
    qc_case_build(&built, spec);
    qc_bounds bounds = bounds_of(spec->kernel);
    for (uint32_t index = 0; index < built.stage_count; index++) {
        const qc_stage *stage = &built.stages[index];
        const qc_bounds own = bounds_of(stage->kernel);
        qc_bounds added =
            index > 0 && !qc_ref_op_of(stage->kernel->op)->has_rows ? on_output(own) : own;
        if (stage->output_scales && qc_spec_has(spec, QC_OPTION_DYNAMIC)) {
            /* The width of a linear's dynquant is the depth. */
            added = (qc_bounds){.needs = own.needs, .input_channel_multiple = own.width_multiple};
        }
        qc_bounds_add(&bounds, &added);
    }
    return bounds;
}

/* ---- The window ---- */

static qc_window bound_window(qc_window window, const qc_bounds *bounds) {
    const uint32_t flags = bounds->flags;
    const int32_t taps =
        at_most(bounds->taps ? bounds->taps : (int32_t)window.taps, bounds->most_taps);
    window.stride =
        flags & QC_KERNEL_NO_STRIDE ? 1 : at_most((int32_t)window.stride, bounds->most_stride);
    const bool dense = flags & QC_KERNEL_NO_DILATION || (taps == 1 && window.taps > 1);
    if ((uint32_t)taps < window.taps || (dense && window.dilation > 1)) {
        /* Pads that suited the wider window would leave many outputs with nothing to read. */
        const int32_t half = taps / 2 * (dense ? 1 : (int32_t)window.dilation);
        window.pad_before = window.pad_before < half ? window.pad_before : half;
        window.pad_after = window.pad_after < half ? window.pad_after : half;
    }
    window.taps = taps;
    window.dilation = dense ? 1 : window.dilation;
    return window;
}

static void make_alike(qc_window *a, qc_window *b, uint32_t needs) {
    if (needs & QC_NEEDS_SQUARE_WINDOW && a->taps != b->taps) {
        const qc_window wider = a->taps > b->taps ? *a : *b;
        a->taps = b->taps = wider.taps;
        a->pad_before = b->pad_before = wider.pad_before;
        a->pad_after = b->pad_after = wider.pad_after;
    }
    if (needs & QC_NEEDS_EQUAL_STRIDES) {
        a->stride = b->stride = a->stride > b->stride ? a->stride : b->stride;
    }
    if (needs & QC_NEEDS_EQUAL_DILATIONS) {
        a->dilation = b->dilation = a->dilation > b->dilation ? a->dilation : b->dilation;
    }
}

static qc_window bound_pads(qc_window window, int32_t output, uint32_t flags, uint32_t needs) {
    const int32_t stride = (int32_t)window.stride;
    if (flags & QC_KERNEL_NO_PADDING) {
        window.pad_before = window.pad_before > 0 ? 0 : window.pad_before;
        window.pad_after = window.pad_after > 0 ? 0 : window.pad_after;
    }
    if (flags & QC_KERNEL_NO_CROPPING) {
        window.pad_before = larger(window.pad_before, 0);
        window.pad_after = larger(window.pad_after, 1 - stride);
    }
    if (needs & QC_NEEDS_EQUAL_PADS &&
        (window.pad_after > window.pad_before || window.pad_after <= window.pad_before - stride)) {
        window.pad_before =
            window.pad_before < 0 ? window.pad_before : larger(window.pad_before, window.pad_after);
        /* Under a stride the last window need not reach the end of its pad, so vary that. */
        window.pad_after = window.pad_before - output % stride;
    }
    return window;
}

/* With at least that output, and the input that it needs. */
static qc_axis axis_of(qc_window window, int32_t output, int32_t multiple) {
    qc_axis axis = {.output = to_multiple(output, multiple),
                    .taps = (int32_t)window.taps,
                    .stride = (int32_t)window.stride,
                    .pad = window.pad_before,
                    .gap = (int32_t)window.dilation - 1};
    const int64_t first = qc_axis_extent(&axis) - window.pad_before - window.pad_after;
    while (first + (int64_t)(axis.output - 1) * axis.stride < 1) {
        axis.output += larger(multiple, 1);
    }
    const int64_t input = first + (int64_t)(axis.output - 1) * axis.stride;
    axis.input = input > QC_MAX_SIZE ? QC_MAX_SIZE : (int32_t)input;
    return axis;
}

static qc_axis transposed_axis_of(qc_window window, int32_t inputs) {
    return qc_axis_orient(axis_of(window, inputs, 1), true);
}

/* A deconv's axis with about that many inputs, and an output in that multiple. Where no count of
 * inputs gives one, the trailing pad moves by less than a stride, as far as the bounds let it. */
static qc_axis transposed_in_multiple(qc_window window, int32_t inputs, int32_t multiple,
                                      uint32_t needs) {
    const qc_axis drawn = transposed_axis_of(window, inputs);
    for (int32_t more = 0; more < larger(multiple, 1); more++) {
        const qc_axis axis = transposed_axis_of(
            window, larger(drawn.input + (drawn.output < LONG_SIZE ? more : -more), 1));
        if (to_multiple(axis.output, multiple) == axis.output) {
            return axis;
        }
    }
    const int32_t unpadded = needs & QC_NEEDS_NO_OUTPUT_PADDING ? drawn.stride - 1 : 0;
    const int32_t most_after =
        needs & QC_NEEDS_EQUAL_PADS ? drawn.pad : larger(window.pad_after, unpadded);
    int32_t output = to_multiple(drawn.output, multiple);
    qc_axis conv;
    do {
        conv = qc_axis_make(output, drawn.taps, drawn.stride, drawn.gap, drawn.pad, most_after);
        output += multiple;
    } while (conv.output == 0);
    return qc_axis_orient(conv, true);
}

/* The axis under that window, with the size that it had as far as the bounds allow. */
static qc_axis refit_axis(const qc_axis *axis, qc_window window, int32_t steps, int32_t multiple,
                          const qc_bounds *bounds) {
    if (!axis->transposed) {
        return axis_of(window, at_most(steps, bounds->most_size), multiple);
    }
    if (bounds->needs & QC_NEEDS_NO_OUTPUT_PADDING) {
        const bool equal = (bounds->needs & QC_NEEDS_EQUAL_PADS) != 0;
        window.pad_before = equal ? larger(window.pad_before, 0) : window.pad_before;
        window.pad_after = equal ? window.pad_before : larger(window.pad_after, 0);
    }
    const int32_t past =
        bounds->most_size ? transposed_axis_of(window, steps).output - bounds->most_size : 0;
    const int32_t fewer = past > 0 ? (past - 1) / (int32_t)window.stride + 1 : 0;
    return transposed_in_multiple(window, at_most(larger(steps - fewer, 1), bounds->most_size),
                                  multiple, bounds->needs);
}

static void bound_axes(qc_spec *spec, const qc_bounds *bounds) {
    qc_shape *shape = &spec->shape;
    const int32_t rows = qc_axis_steps(&shape->height);
    const int32_t columns = qc_axis_steps(&shape->width);
    qc_window height = qc_axis_window(&shape->height);
    qc_window width = qc_axis_window(&shape->width);
    if (qc_ref_op_of(spec->kernel->op)->uses & QC_USES_WINDOW) {
        const uint32_t flags = bounds->flags | spec->kernel->flags;
        height = bound_window(height, bounds);
        width = bound_window(width, bounds);
        make_alike(&height, &width, bounds->needs);
        height = bound_pads(height, rows, flags, bounds->needs);
        width = bound_pads(width, columns, flags, bounds->needs);
    }
    shape->height = refit_axis(&shape->height, height, rows, 1, bounds);
    shape->width = refit_axis(&shape->width, width, columns, bounds->width_multiple, bounds);
}

/* ---- The channels ---- */

/* Over all groups, with one group's rounded to keep both multiples. */
static int32_t channels_of(int32_t groups, int32_t each, int32_t each_multiple, int32_t multiple) {
    const int32_t share = multiple > 1 ? multiple / qc_common_divisor(multiple, groups) : 1;
    return groups * to_multiple(each, common_multiple(each_multiple, share));
}

static void bound_groups(qc_spec *spec, const qc_bounds *bounds, int64_t depth) {
    qc_shape *shape = &spec->shape;
    const bool only_depthwise = spec->kernel->flags & QC_KERNEL_ONLY_DEPTHWISE;
    int32_t groups = bounds->flags & QC_KERNEL_NO_GROUPS ? 1 : shape->groups;
    int32_t inputs = at_most(shape->input_channels / shape->groups, bounds->most_size);
    int32_t outputs = shape->output_channels / shape->groups;
    const int64_t taps = (int64_t)shape->height.taps * shape->width.taps;
    if (depth > DEEP && inputs * taps > depth) {
        inputs = larger((int32_t)(depth / taps), 1);
    }
    outputs = outputs > 0 ? at_most(outputs, bounds->most_size) : 0;
    groups = at_most(groups, bounds->most_size / larger(larger(inputs, outputs), 1));
    const bool is_grouped = groups > 1 || only_depthwise;
    const int32_t input_multiple = is_grouped && !only_depthwise ? bounds->group_input_multiple : 1;
    inputs = to_multiple(inputs, input_multiple);
    const bool one_output = is_grouped && inputs == 1 && bounds->needs & QC_NEEDS_NO_MULTIPLIER;
    const int32_t output_multiple = is_grouped && !one_output ? bounds->group_output_multiple : 1;
    outputs = one_output && outputs > 0 ? 1 : to_multiple(outputs, output_multiple);
    if (is_grouped) {
        /* A group's only channel stays alone, so more groups must make up the multiple. */
        groups = to_multiple(groups,
                             common_multiple(inputs == 1 ? bounds->input_channel_multiple : 1,
                                             outputs == 1 ? bounds->output_channel_multiple : 1));
    }
    shape->groups = groups;
    shape->input_channels =
        channels_of(groups, inputs, input_multiple, bounds->input_channel_multiple);
    shape->output_channels =
        channels_of(groups, outputs, output_multiple, bounds->output_channel_multiple);
}

static void bound_plain_channels(qc_spec *spec, const qc_bounds *bounds) {
    qc_shape *shape = &spec->shape;
    const int32_t multiple =
        common_multiple(bounds->input_channel_multiple, bounds->output_channel_multiple);
    shape->input_channels = shape->output_channels =
        to_multiple(at_most(shape->input_channels, bounds->most_size), multiple);
    shape->rank = larger(shape->rank, shape->input_channels > 1 ? 3 : 1);
}

/* ---- The rest ---- */

static double elements_of(const qc_shape *shape) {
    const qc_shape conv = qc_shape_orient(*shape, false);
    return (double)shape->batch * larger(shape->input_channels, shape->output_channels) *
           conv.height.input * conv.width.input;
}

/* Halves the longest axis. False where none is long. */
static bool shorten(qc_shape *shape, const qc_bounds *bounds) {
    qc_axis *longer = shape->height.output > shape->width.output ? &shape->height : &shape->width;
    if (shape->batch > longer->output) {
        shape->batch /= 2;
        return true;
    }
    const int32_t before = longer->output;
    *longer = refit_axis(longer, qc_axis_window(longer), (qc_axis_steps(longer) + 1) / 2,
                         longer == &shape->width ? bounds->width_multiple : 1, bounds);
    return longer->output < before;
}

/* So that the other shapes of a resized case keep the multiples too. */
static void bound_resize(qc_resize *resize, const qc_bounds *bounds) {
    const int32_t multiples[] = {
        1, common_multiple(bounds->input_channel_multiple, bounds->output_channel_multiple), 1,
        larger(bounds->width_multiple, 1)};
    for (int axis = 0; axis < 4; axis++) {
        int32_t *more = &resize->more[axis];
        *more = *more > 0 ? to_multiple(*more, multiples[axis]) : *more - *more % multiples[axis];
    }
    if (bounds->flags & QC_KERNEL_NO_BATCH && resize->more[0] != 0) {
        /* The height grows in its place, by a step that keeps the pads of a chain. */
        resize->more[2] += resize->more[0] > 0 ? 8 : 0;
        resize->more[0] = 0;
    }
}

static void fix_zero_point(qc_zero_point *zero_point, int32_t value, const qc_tensor *tensor) {
    *zero_point = (qc_zero_point){true, qc_stored_zero_point(value, tensor->type)};
}

static void bound_zero_points(qc_spec *spec, const qc_bounds *bounds) {
    qc_case built;
    qc_case_build(&built, spec);
    const qc_stage *first = built.stages;
    if (bounds->needs & QC_NEEDS_INPUT_ZERO_POINT && spec->op->has_input_zero_point &&
        qc_stage_uses(first, QC_USES_INPUT_ZERO_POINT)) {
        fix_zero_point(&spec->input_zero_point, bounds->input_zero_point, first->input);
        if (first->input_b) {
            fix_zero_point(&spec->input_b_zero_point, bounds->input_zero_point, first->input_b);
        }
    }
    if (bounds->needs & QC_NEEDS_OUTPUT_ZERO_POINT && spec->op->has_output_zero_point &&
        qc_stage_quantizes(first)) {
        fix_zero_point(&spec->output_zero_point, bounds->output_zero_point, first->output);
    }
}

static void bound_options(qc_spec *spec, const qc_bounds *bounds) {
    spec->options &= ~bounds->dropped_options;
    if (bounds->plain) {
        qc_spec_set_schemes(spec, spec->schemes & spec->kernel->required_schemes);
    }
    qc_spec_suit_schemes(spec);
    if (spec->op->take_shape) {
        spec->op->take_shape(spec);
    }
    if (bounds->one_layout && spec->op->layout_count > 0 &&
        spec->kernel->output_layouts & QC_BIT(spec->input_layout)) {
        spec->output_layout = spec->input_layout;
        spec->input_b_layout = spec->op->layout_count == 3 ? spec->input_layout : 0;
    }
}

/* Whole groups are one more multiple: of a linear's depth, and of the width of a dynquant. */
static qc_bounds with_whole_groups(const qc_spec *spec, qc_bounds bounds) {
    if (bounds.needs & QC_NEEDS_WHOLE_GROUPS) {
        int32_t *multiple =
            spec->op->has_filters ? &bounds.input_channel_multiple : &bounds.width_multiple;
        *multiple =
            common_multiple(*multiple, qc_whole_groups_multiple(spec->schemes, spec->group_size));
    }
    return bounds;
}

void qc_spec_constrain(qc_spec *spec, const qc_bounds *given) {
    qc_shape *shape = &spec->shape;
    bound_options(spec, given);
    const qc_bounds all = with_whole_groups(spec, *given);
    const qc_bounds *bounds = &all;
    bound_zero_points(spec, bounds);
    const double elements = elements_of(shape);
    const int64_t depth = qc_shape_depth(shape);
    shape->batch =
        bounds->flags & QC_KERNEL_NO_BATCH ? 1 : at_most(shape->batch, bounds->most_size);
    bound_axes(spec, bounds);
    if (qc_ref_op_of(spec->kernel->op)->uses & QC_USES_WINDOW || spec->op->has_filters) {
        bound_groups(spec, bounds, depth);
    } else {
        bound_plain_channels(spec, bounds);
    }
    while (elements_of(shape) > AFFORDABLE_ELEMENTS && elements_of(shape) > 2 * elements &&
           shorten(shape, bounds)) {
    }
    bound_resize(&spec->from, bounds);
    bound_resize(&spec->via, bounds);
}
