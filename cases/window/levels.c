#include "cases/window/levels.h"

#include "cases/op.h"
#include "cases/window/transposed.h"
#include "ref/op.h"
#include "util/memory.h"

typedef enum factor {
    WINDOW,
    STRIDE,
    DILATION,
    PAD_TOP,
    PAD_BOTTOM,
    PAD_LEFT,
    PAD_RIGHT,
    IMAGE,
    INPUT_WIDTH,
    OUTPUT_WIDTH,
    GROUPS,
    INPUT_CHANNELS,
    OUTPUT_CHANNELS,
    BATCH,
    DATA,
    FACTOR_COUNT
} factor;

enum { WINDOW_3X3, WINDOW_1X1, WINDOW_LARGE, WINDOW_EVEN, WINDOW_TALL, WINDOW_WIDE, WINDOWS };
enum { STRIDE_1, STRIDE_2, STRIDE_LONG, STRIDE_UNEQUAL, STRIDES };
enum { DILATION_NONE, DILATION_EQUAL, DILATION_UNEQUAL, DILATIONS };
enum { PAD_0, PAD_1, PAD_WIDE, PAD_NEGATIVE, PADS };
enum { ONE_ROW = 1, ONE_COLUMN = 2, IMAGES = 4 }; /* a mask */
enum { DENSE, DEPTHWISE, GROUPED, MULTIPLIER, ONE_OUTPUT, GROUP_CLASSES };
enum { SIXTEENS, FOURS, OTHER_COUNT, MULTIPLES };

/* `cancel` is left out: wherever there is padding, its bias would cancel nothing. */
static const qc_data data_levels[] = {QC_DATA_RANDOM, QC_DATA_EXACT, QC_DATA_CLOSE,
                                      QC_DATA_RUNS,   QC_DATA_PEAK,  QC_DATA_SATURATE};

#define MOST_OUTPUT_WIDTH 12
#define MOST_OUTPUT_HEIGHT 6

qc_covering qc_window_covering(void) {
    return (qc_covering){.factor_count = FACTOR_COUNT,
                         .level_counts = {[WINDOW] = WINDOWS,
                                          [STRIDE] = STRIDES,
                                          [DILATION] = DILATIONS,
                                          [PAD_TOP] = PADS,
                                          [PAD_BOTTOM] = PADS,
                                          [PAD_LEFT] = PADS,
                                          [PAD_RIGHT] = PADS,
                                          [IMAGE] = IMAGES,
                                          [INPUT_WIDTH] = 2,
                                          [OUTPUT_WIDTH] = 2,
                                          [GROUPS] = GROUP_CLASSES,
                                          [INPUT_CHANNELS] = MULTIPLES,
                                          [OUTPUT_CHANNELS] = MULTIPLES,
                                          [BATCH] = 2,
                                          [DATA] = QC_COUNT(data_levels)}};
}

/* ---- From a problem to its levels ---- */

static uint8_t window_level(int32_t height, int32_t width) {
    if (height != width) {
        return height > width ? WINDOW_TALL : WINDOW_WIDE;
    }
    if (height % 2 == 0) {
        return WINDOW_EVEN;
    }
    const uint8_t small = height == 1 ? WINDOW_1X1 : WINDOW_3X3;
    return height > 3 ? WINDOW_LARGE : small;
}

static uint8_t stride_level(int32_t height, int32_t width) {
    const uint8_t equal = height > 2 ? STRIDE_LONG : (uint8_t)(STRIDE_1 + height - 1);
    return height == width ? equal : STRIDE_UNEQUAL;
}

static uint8_t dilation_level(int32_t height_gap, int32_t width_gap) {
    const uint8_t equal = height_gap > 0 ? DILATION_EQUAL : DILATION_NONE;
    return height_gap == width_gap ? equal : DILATION_UNEQUAL;
}

static uint8_t pad_level(int32_t pad) {
    const uint8_t positive = pad > 1 ? PAD_WIDE : (uint8_t)(PAD_0 + pad);
    return pad < 0 ? PAD_NEGATIVE : positive;
}

static uint8_t width_level(int32_t width) {
    return width % 4 == 0;
}

static uint8_t group_level(int32_t groups, int32_t inputs, int32_t outputs) {
    if (inputs == 1) {
        return outputs == 1 ? DEPTHWISE : MULTIPLIER;
    }
    const uint8_t several = groups == 1 ? DENSE : GROUPED;
    return outputs == 1 ? ONE_OUTPUT : several;
}

/* Kernels run their vectors along a group's channels or, where it has only one, across groups. */
static uint8_t channel_level(int32_t groups, int32_t in_group) {
    const int32_t count = in_group == 1 ? groups : in_group;
    const uint8_t fewer = count % 4 == 0 ? FOURS : OTHER_COUNT;
    return count % 16 == 0 ? SIXTEENS : fewer;
}

static uint8_t data_level(qc_data data) {
    uint8_t level = QC_COUNT(data_levels) - 1;
    while (level > 0 && data_levels[level] != data) {
        level--;
    }
    return level;
}

qc_levels qc_window_levels(const qc_spec *spec) {
    /* A deconv has the levels of the conv with the same window. */
    const qc_shape oriented = qc_shape_orient(spec->shape, false);
    const qc_shape *shape = &oriented;
    const qc_axis *height = &shape->height;
    const qc_axis *width = &shape->width;
    const int32_t inputs = shape->input_channels / shape->groups;
    const int32_t outputs = spec->op->has_filters ? shape->output_channels / shape->groups : inputs;
    return (qc_levels){{
        [WINDOW] = window_level(height->taps, width->taps),
        [STRIDE] = stride_level(height->stride, width->stride),
        [DILATION] = dilation_level(height->gap, width->gap),
        [PAD_TOP] = pad_level(height->pad),
        [PAD_BOTTOM] = pad_level(qc_axis_window(height).pad_after),
        [PAD_LEFT] = pad_level(width->pad),
        [PAD_RIGHT] = pad_level(qc_axis_window(width).pad_after),
        [IMAGE] = (height->input == 1 ? ONE_ROW : 0) | (width->input == 1 ? ONE_COLUMN : 0),
        [INPUT_WIDTH] = width_level(width->input),
        [OUTPUT_WIDTH] = width_level(width->output),
        [GROUPS] = group_level(shape->groups, inputs, outputs),
        [INPUT_CHANNELS] = channel_level(shape->groups, inputs),
        [OUTPUT_CHANNELS] = channel_level(shape->groups, outputs),
        [BATCH] = shape->batch > 1,
        [DATA] = data_level(spec->data),
    }};
}

/* ---- From levels to a problem ---- */

/* Each level's choices, as height and width. Repeats give weight, and fill the rows. */
#define CHOICES 6
typedef uint8_t choices[CHOICES][2];

static const choices taps_of[WINDOWS] = {
    [WINDOW_3X3] = {{3, 3}, {3, 3}, {3, 3}, {3, 3}, {3, 3}, {3, 3}},
    [WINDOW_1X1] = {{1, 1}, {1, 1}, {1, 1}, {1, 1}, {1, 1}, {1, 1}},
    [WINDOW_LARGE] = {{5, 5}, {5, 5}, {5, 5}, {5, 5}, {7, 7}, {7, 7}},
    [WINDOW_EVEN] = {{2, 2}, {2, 2}, {2, 2}, {2, 2}, {4, 4}, {4, 4}},
    [WINDOW_TALL] = {{3, 1}, {7, 1}, {2, 1}, {3, 2}, {5, 3}, {4, 3}},
    [WINDOW_WIDE] = {{1, 3}, {1, 7}, {1, 2}, {2, 3}, {3, 5}, {3, 4}}};
static const choices strides_of[STRIDES] = {
    [STRIDE_1] = {{1, 1}, {1, 1}, {1, 1}, {1, 1}, {1, 1}, {1, 1}},
    [STRIDE_2] = {{2, 2}, {2, 2}, {2, 2}, {2, 2}, {2, 2}, {2, 2}},
    [STRIDE_LONG] = {{3, 3}, {3, 3}, {3, 3}, {3, 3}, {4, 4}, {4, 4}},
    [STRIDE_UNEQUAL] = {{1, 2}, {2, 1}, {1, 3}, {3, 1}, {2, 3}, {3, 2}}};
static const choices gaps_of[DILATIONS] = {
    [DILATION_EQUAL] = {{1, 1}, {1, 1}, {1, 1}, {1, 1}, {2, 2}, {3, 3}},
    [DILATION_UNEQUAL] = {{0, 1}, {1, 0}, {0, 2}, {2, 0}, {1, 2}, {2, 1}}};

static const uint8_t *choose(const choices from, qc_random *random) {
    return from[qc_random_between(random, 0, CHOICES - 1)];
}

typedef struct axis_levels {
    uint8_t before, after;
    bool single;           /* one input */
    const qc_levels *wide; /* for the width, whose multiples have levels; or NULL */
} axis_levels;

static int32_t draw_pad(uint8_t level, int32_t widest, qc_random *random) {
    if (level == PAD_NEGATIVE) {
        return qc_random_one_in(random, 4) ? -2 : -1;
    }
    return level == PAD_WIDE ? qc_random_between(random, 2, widest) : level - PAD_0;
}

/* The outputs whose window holds more than padding. */
static int32_t reading_outputs(const qc_axis *axis) {
    int32_t count = 0;
    for (int32_t output = 0; output < axis->output; output++) {
        int32_t at = output * axis->stride - axis->pad;
        for (int32_t tap = 1; tap < axis->taps && at < 0; tap++) {
            at += axis->gap + 1;
        }
        count += at >= 0 && at < axis->input;
    }
    return count;
}

double qc_window_reading_share(const qc_shape *shape) {
    if (qc_shape_is_transposed(shape)) {
        return qc_transposed_landing_share(shape);
    }
    return (double)(reading_outputs(&shape->height) * reading_outputs(&shape->width)) /
           (shape->height.output * shape->width.output);
}

/* Given the taps, the stride and the gap, draws the pads and looks for sizes that suit them. */
static bool finish_axis(qc_axis *axis, axis_levels wanted, qc_random *random) {
    if (axis->taps == 1 && axis->gap > 0) {
        return false;
    }
    const int32_t extent = (int32_t)qc_axis_extent(axis);
    const int32_t before = draw_pad(wanted.before, extent > 6 ? extent / 2 + 1 : 4, random);
    const int32_t after = draw_pad(wanted.after, extent > 6 ? extent / 2 + 1 : 4, random);
    const bool is_centred =
        wanted.before == PAD_WIDE && wanted.after == PAD_WIDE && !qc_random_one_in(random, 3);
    const int32_t most = wanted.wide ? MOST_OUTPUT_WIDTH : MOST_OUTPUT_HEIGHT;
    const int32_t start = wanted.single ? 0 : qc_random_between(random, 1, most - 1);
    for (int32_t step = 0; step < most; step++) {
        axis->output = (start + step) % most + 1;
        const int32_t reach = (axis->output - 1) * axis->stride + extent;
        axis->input = wanted.single ? 1 : reach - before - after;
        /* Around a single input, a wide pad is whatever the windows need. Two of them mostly share
         * that evenly. */
        const bool solves_before = wanted.before == PAD_WIDE && wanted.after != PAD_WIDE;
        axis->pad = solves_before ? reach - axis->input - after : before;
        axis->pad = is_centred ? (reach - axis->input + 1) / 2 : axis->pad;
        if ((wanted.single || axis->input > 1) && pad_level(axis->pad) == wanted.before &&
            pad_level(reach - axis->input - axis->pad) == wanted.after &&
            (!wanted.wide ||
             ((wanted.single || width_level(axis->input) == wanted.wide->of[INPUT_WIDTH]) &&
              width_level(axis->output) == wanted.wide->of[OUTPUT_WIDTH])) &&
            reading_outputs(axis) > 0) {
            return true;
        }
    }
    return false;
}

static bool draw_geometry(qc_shape *shape, const qc_levels *levels, qc_random *random) {
    const uint8_t *of = levels->of;
    const uint8_t *taps = choose(taps_of[of[WINDOW]], random);
    const uint8_t *strides = choose(strides_of[of[STRIDE]], random);
    const uint8_t *gaps = choose(gaps_of[of[DILATION]], random);
    shape->height = (qc_axis){.taps = taps[0], .stride = strides[0], .gap = gaps[0]};
    shape->width = (qc_axis){.taps = taps[1], .stride = strides[1], .gap = gaps[1]};
    const axis_levels height = {of[PAD_TOP], of[PAD_BOTTOM], of[IMAGE] & ONE_ROW, NULL};
    const axis_levels width = {of[PAD_LEFT], of[PAD_RIGHT], of[IMAGE] & ONE_COLUMN, levels};
    return finish_axis(&shape->height, height, random) && finish_axis(&shape->width, width, random);
}

/* A case that is mostly padding shows little, but a few combinations allow no better. Where no
 * bias fills in, it must still not be weak, and whole numbers have zeros of their own. */
static bool shows_enough(const qc_spec *spec, qc_random *random) {
    const double share = qc_window_reading_share(&spec->shape);
    const bool is_unbiased =
        spec->op->has_filters && !(spec->op->options & QC_BIT(QC_OPTION_NO_BIAS));
    const double least = spec->data == QC_DATA_EXACT ? 0.3 : 0.25;
    return share >= 0.5 || (qc_random_one_in(random, 3) && (!is_unbiased || share >= least));
}

static int32_t draw_channel_count(uint8_t level, qc_random *random) {
    static const uint8_t counts[MULTIPLES][8] = {[SIXTEENS] = {16, 16, 16, 16, 16, 16, 32, 32},
                                                 [FOURS] = {4, 4, 8, 8, 8, 12, 20, 24},
                                                 [OTHER_COUNT] = {2, 3, 5, 6, 7, 9, 10, 17}};
    return counts[level][qc_random_between(random, 0, 7)];
}

static void draw_channels(qc_spec *spec, const qc_levels *levels, qc_random *random) {
    const int32_t inputs = draw_channel_count(levels->of[INPUT_CHANNELS], random);
    const int32_t outputs = draw_channel_count(levels->of[OUTPUT_CHANNELS], random);
    const int32_t few = qc_random_between(random, 2, 4);
    /* The groups, and the inputs and outputs of each. */
    const int32_t sizes[GROUP_CLASSES][3] = {[DENSE] = {1, inputs, outputs},
                                             [DEPTHWISE] = {inputs, 1, 1},
                                             [GROUPED] = {few, inputs, outputs},
                                             [MULTIPLIER] = {inputs, 1, outputs},
                                             [ONE_OUTPUT] = {outputs, inputs, 1}};
    const int32_t *size = sizes[levels->of[GROUPS]];
    const int32_t groups = size[0];
    spec->shape.groups = groups;
    spec->shape.input_channels = groups * size[1];
    spec->shape.output_channels = spec->op->has_filters ? groups * size[2] : 0;
}

bool qc_window_draw_levels(qc_spec *spec, const qc_levels *levels, qc_random *random) {
    qc_shape *shape = &spec->shape;
    spec->data = data_levels[levels->of[DATA]];
    if (!((spec->op->data | QC_BIT(QC_DATA_RANDOM)) & QC_BIT(spec->data)) ||
        !draw_geometry(shape, levels, random)) {
        return false;
    }
    *shape = qc_shape_orient(*shape, qc_op_is_transposed(spec->kernel->op));
    if (!shows_enough(spec, random)) {
        return false;
    }
    draw_channels(spec, levels, random);
    shape->rank = 4;
    shape->batch = levels->of[BATCH] ? 2 + qc_random_one_in(random, 4) : 1;
    return true;
}
