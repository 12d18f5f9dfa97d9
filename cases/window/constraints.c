#include "cases/window/constraints.h"

#include "cases/window/transposed.h"
#include "ref/op.h"

#define LEAST_READING_SHARE 0.35
#define LEAST_OUTPUTS 96
#define MOST_MULTIPLY_ADDS 400000

/* An axis before its input is known. */
typedef struct partial_axis {
    int32_t output, taps, stride, gap, before, after;
} partial_axis;

typedef struct draw_range {
    int32_t least, most;
} draw_range;

/* What each axis is drawn from. Pads of {-1, -1} keep the size, as far as the window allows. */
static const struct geometry {
    draw_range taps, stride, gap, pads;
    bool square;
} geometries[QC_WINDOW_CLASS_COUNT] = {
    [QC_WINDOW_POINT] = {{1, 1}, {1, 1}, {0, 0}, {0, 0}, true},
    [QC_WINDOW_SAME] = {{3, 3}, {1, 1}, {0, 0}, {-1, -1}, true},
    [QC_WINDOW_VALID] = {{2, 5}, {1, 1}, {0, 0}, {0, 0}, true},
    [QC_WINDOW_OBLONG] = {{1, 5}, {1, 1}, {0, 0}, {-1, -1}, false},
    [QC_WINDOW_STRIDED] = {{2, 4}, {1, 4}, {0, 0}, {0, 1}, false},
    [QC_WINDOW_STRIDED_POINT] = {{1, 1}, {2, 3}, {0, 0}, {0, 0}, false},
    [QC_WINDOW_DILATED] = {{2, 3}, {1, 2}, {1, 3}, {0, 2}, false},
    [QC_WINDOW_UNEVEN_PADS] = {{2, 4}, {1, 1}, {0, 0}, {0, 3}, false},
    [QC_WINDOW_WIDE_PADS] = {{3, 5}, {1, 1}, {0, 1}, {5, 6}, false},
    [QC_WINDOW_CROPPED] = {{1, 3}, {1, 2}, {0, 0}, {-3, 1}, false},
    [QC_WINDOW_ONE_ROW] = {{1, 9}, {1, 2}, {0, 1}, {0, 2}, false},
    [QC_WINDOW_BIG_WINDOW] = {{5, 11}, {1, 2}, {0, 0}, {-1, -1}, true},
    [QC_WINDOW_HALVING] = {{3, 3}, {2, 2}, {0, 0}, {-1, -1}, true},
    [QC_WINDOW_FIVE] = {{5, 5}, {1, 2}, {0, 0}, {-1, -1}, true},
    [QC_WINDOW_MIXED] = {{1, 4}, {1, 3}, {0, 2}, {-1, 3}, false},
};

static int32_t draw(qc_random *random, draw_range from) {
    return qc_random_between(random, from.least, from.most);
}

static int32_t extent_of(const partial_axis *axis) {
    return (axis->taps - 1) * (axis->gap + 1) + 1;
}

static int32_t input_of(const partial_axis *axis) {
    return (axis->output - 1) * axis->stride + extent_of(axis) - axis->before - axis->after;
}

static int32_t allowed_pad(int32_t pad, uint32_t flags) {
    return flags & (pad > 0 ? QC_KERNEL_NO_PADDING : QC_KERNEL_NO_CROPPING) ? 0 : pad;
}

static partial_axis draw_axis(const struct geometry *from, uint32_t flags, qc_random *random) {
    partial_axis axis = {0};
    axis.taps = draw(random, from->taps);
    axis.stride = draw(random, from->stride);
    axis.gap = draw(random, from->gap);
    axis.before = draw(random, from->pads);
    axis.after = draw(random, from->pads);
    axis.taps = flags & QC_KERNEL_ONLY_POINTWISE ? 1 : axis.taps;
    axis.stride = flags & QC_KERNEL_NO_STRIDE ? 1 : axis.stride;
    axis.gap = flags & QC_KERNEL_NO_DILATION || axis.taps == 1 ? 0 : axis.gap;
    if (from->pads.most < 0) {
        axis.before = (extent_of(&axis) - 1) / 2;
        axis.after = extent_of(&axis) / 2;
    }
    axis.before = allowed_pad(axis.before, flags);
    axis.after = allowed_pad(axis.after, flags);
    return axis;
}

/* The outputs at one end whose window holds nothing but padding. */
static int32_t padding_outputs(const partial_axis *axis, int32_t pad) {
    return pad < extent_of(axis) ? 0 : (pad - extent_of(axis)) / axis->stride + 1;
}

/* A deconv's axis with about that output. A stride shows only with several inputs, and leaves room
 * for output padding. */
static qc_axis finish_transposed_axis(partial_axis axis, qc_random *random) {
    if (axis.stride > 1 && axis.after >= 0 && qc_random_one_in(random, 2)) {
        axis.after -= qc_random_between(random, 1, axis.stride - 1);
    }
    const int32_t wanted = axis.output;
    const int32_t untouched =
        (axis.before < 0 ? -axis.before : 0) + (axis.after < 0 ? -axis.after : 0);
    const int32_t least = wanted > 4 * untouched ? wanted : 4 * untouched;
    const int32_t room = least + axis.before + axis.after - extent_of(&axis);
    const int32_t inputs = room > 0 ? (room + axis.stride - 1) / axis.stride + 1 : 1;
    /* Fewer inputs than this would not fill the gaps between the taps. */
    const int32_t fewest = axis.stride > 1 && axis.gap == 0 ? 2 : axis.gap + 1;
    return qc_axis_make_transposed(inputs > fewest ? inputs : fewest, axis.taps, axis.stride,
                                   axis.gap, axis.before, axis.after);
}

static qc_axis finish_axis(partial_axis axis) {
    const int32_t in_padding =
        padding_outputs(&axis, axis.before) + padding_outputs(&axis, axis.after);
    while (input_of(&axis) <= axis.gap || axis.output < 5 * in_padding) {
        axis.output++;
    }
    return qc_axis_make(input_of(&axis), axis.taps, axis.stride, axis.gap, axis.before, axis.after);
}

/* Often a multiple of 4, where kernels take their fast path. */
static int32_t draw_several(qc_random *random, int32_t groups) {
    const int32_t most = groups == 1 ? 40 : 11;
    return qc_random_one_in(random, 3) ? 4 * qc_random_between(random, 1, most / 4 + 1)
                                       : qc_random_between(random, 2, most);
}

static void draw_channels(qc_constraints *constraints, uint32_t flags, qc_random *random) {
    const qc_group_class kind = constraints->group_class;
    const int32_t inputs = draw_several(random, constraints->groups);
    const int32_t outputs = draw_several(random, constraints->groups);
    if (constraints->group_inputs == 0) {
        constraints->group_inputs =
            kind == QC_GROUPS_SEVERAL || kind == QC_GROUPS_ONE_OUTPUT ? inputs : 1;
    }
    if (constraints->group_outputs == 0) {
        constraints->group_outputs =
            kind == QC_GROUPS_SEVERAL || kind == QC_GROUPS_MULTIPLIER ? outputs : 1;
    }
    constraints->group_inputs = flags & QC_KERNEL_ONLY_DEPTHWISE ? 1 : constraints->group_inputs;
    constraints->groups = flags & QC_KERNEL_NO_GROUPS ? 1 : constraints->groups;
}

/* Sizes the axes that the constraints leave open. */
static void draw_pixels(const qc_constraints *constraints, partial_axis *height,
                        partial_axis *width, qc_random *random) {
    const int64_t planes =
        (int64_t)constraints->batch * constraints->groups * constraints->group_outputs;
    const int64_t depth = (int64_t)constraints->group_inputs * height->taps * width->taps;
    height->output = constraints->height ? constraints->height : qc_random_between(random, 1, 9);
    width->output = constraints->width ? constraints->width : qc_random_between(random, 1, 14);
    while (!constraints->height && height->output > 1 &&
           planes * depth * height->output * width->output > MOST_MULTIPLY_ADDS) {
        height->output--;
    }
    partial_axis *open = constraints->height ? width : height;
    while (!(constraints->height && constraints->width) &&
           planes * height->output * width->output < LEAST_OUTPUTS) {
        open->output++;
    }
}

qc_shape qc_constraints_draw_shape(qc_constraints constraints, const qc_kernel *kernel,
                                   qc_random *random) {
    const uint32_t flags = kernel->flags;
    const bool transposed = qc_op_is_transposed(kernel->op);
    const int32_t cut = transposed ? constraints.taps - 1 : 0;
    const struct geometry valid = {
        {constraints.taps, constraints.taps}, {1, 1}, {0, 0}, {cut, cut}, true};
    const struct geometry *geometry = constraints.taps ? &valid : &geometries[constraints.geometry];
    partial_axis width = draw_axis(geometry, flags, random);
    partial_axis height = geometry->square ? width : draw_axis(geometry, flags, random);
    if (!constraints.taps && constraints.geometry == QC_WINDOW_ONE_ROW) {
        height = draw_axis(&geometries[QC_WINDOW_POINT], flags, random);
        constraints.height = 1;
    }
    draw_channels(&constraints, flags, random);
    if (constraints.batch == 0) {
        constraints.batch = qc_random_one_in(random, 2) ? 1 : qc_random_between(random, 2, 3);
    }
    constraints.batch = flags & QC_KERNEL_NO_BATCH ? 1 : constraints.batch;
    draw_pixels(&constraints, &height, &width, random);
    qc_shape shape = {.rank = 4,
                      .groups = constraints.groups,
                      .batch = constraints.batch,
                      .input_channels = constraints.groups * constraints.group_inputs,
                      .output_channels = constraints.groups * constraints.group_outputs};
    shape.width = transposed ? finish_transposed_axis(width, random) : finish_axis(width);
    shape.height = transposed ? finish_transposed_axis(height, random) : finish_axis(height);
    /* With too few outputs that have a tap, most would be equal. qc_window_generate_phases has such
     * shapes, with the channels and the bias that they need. */
    while (transposed && qc_transposed_landing_share(&shape) < LEAST_READING_SHARE &&
           height.stride * width.stride > 1) {
        (height.stride >= width.stride ? &height : &width)->stride--;
        shape.width = finish_transposed_axis(width, random);
        shape.height = finish_transposed_axis(height, random);
    }
    return shape;
}

qc_constraints qc_constraints_any(qc_random *random) {
    qc_constraints constraints = {0};
    constraints.geometry = qc_random_between(random, 0, QC_WINDOW_CLASS_COUNT - 1);
    /* Half have several channels a group, and half of those have one group. */
    const int32_t kind = qc_random_between(random, -2, QC_GROUP_CLASS_COUNT - 1);
    constraints.group_class = kind < 0 ? QC_GROUPS_SEVERAL : (qc_group_class)kind;
    constraints.groups =
        qc_random_between(random, 2, constraints.group_class == QC_GROUPS_SEVERAL ? 5 : 13);
    if (kind <= 0 && qc_random_one_in(random, 2)) {
        constraints.groups = 1;
    }
    return constraints;
}
