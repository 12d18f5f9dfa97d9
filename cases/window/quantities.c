/* The sizes of an op with a window, for experiments. */
#include "cases/quantities.h"
#include "cases/window/transposed.h"
#include "cases/window/window.h"
#include "ref/accumulate.h"

#include <stdlib.h>

/* ---- Along an axis. `which` is one of these, and the axes that it is for ---- */

enum {
    INPUT,
    OUTPUT,
    TAPS,
    STRIDE,
    DILATION,
    BEFORE,
    AFTER,
    PADS,
    LEAST_PAD,
    SKEW,
    EXTENT,
    PHASE,
    OUTPUT_PADDING,
    OVERLAP,
    HOLES
};
enum { FIELD = 15, HEIGHT = 16, WIDTH = 32, BOTH = HEIGHT | WIDTH };

static int64_t field_of(const qc_stage *stage, int field, bool across) {
    const qc_window window = across ? stage->width : stage->height;
    const int64_t fields[] = {
        across ? stage->input->w : stage->input->h,
        across ? stage->output->w : stage->output->h,
        window.taps,
        window.stride,
        window.dilation,
        window.pad_before,
        window.pad_after,
        window.pad_before > window.pad_after ? window.pad_before : window.pad_after,
        window.pad_before < window.pad_after ? window.pad_before : window.pad_after,
        abs(window.pad_before - window.pad_after),
        (int64_t)(window.taps - 1) * window.dilation + 1,
        qc_transposed_phase(window),
        qc_transposed_output_padding(window),
        qc_transposed_overlap(window),
        qc_transposed_holes(window)};
    return fields[field];
}

static int64_t get_axis(const qc_reading *reading, int which) {
    const int64_t height = field_of(reading->stage, which & FIELD, !(which & HEIGHT));
    const int64_t width = field_of(reading->stage, which & FIELD, which & WIDTH);
    return height == width ? height : QC_ABSENT;
}

static int64_t get_larger(const qc_reading *reading, int which) {
    const int64_t height = field_of(reading->stage, which & FIELD, !(which & HEIGHT));
    const int64_t width = field_of(reading->stage, which & FIELD, which & WIDTH);
    return height > width ? height : width;
}

static int64_t get_smaller(const qc_reading *reading, int which) {
    const int64_t height = field_of(reading->stage, which, false);
    const int64_t width = field_of(reading->stage, which, true);
    return height < width ? height : width;
}

/* The output keeps its size, and the input is whatever it needs; or the other way round. */
static bool set_field(qc_axis *axis, int field, int32_t value) {
    const qc_window old = qc_axis_window(axis);
    /* Inputs that a stride passes over are no pad that anyone chose. */
    const bool is_rest = old.pad_after < 0 && old.pad_after > -(int32_t)old.stride;
    int32_t after = is_rest && (field == INPUT || field == STRIDE) ? 0 : old.pad_after;
    if (field == INPUT) {
        *axis = qc_axis_make(value, axis->taps, axis->stride, axis->gap, axis->pad, after);
        return axis->output > 0;
    }
    axis->output = field == OUTPUT ? value : axis->output;
    axis->taps = field == TAPS ? value : axis->taps;
    axis->stride = field == STRIDE ? value : axis->stride;
    axis->gap = field == DILATION ? value - 1 : axis->gap;
    axis->pad = field == BEFORE || field == PADS ? value : axis->pad;
    after = field == AFTER || field == PADS ? value : after;
    int64_t input =
        (int64_t)(axis->output - 1) * axis->stride + qc_axis_extent(axis) - axis->pad - after;
    if (input < 1 && field != OUTPUT) {
        const int64_t more = (axis->stride - input) / axis->stride;
        axis->output += (int32_t)more;
        input += more * axis->stride;
    }
    axis->input = (int32_t)input;
    return input >= 1 && input <= QC_MAX_SIZE;
}

static bool set_oriented_field(qc_axis *axis, int field, int32_t value) {
    if (!axis->transposed) {
        return set_field(axis, field, value);
    }
    /* A deconv's input keeps its size, as the output of the conv with the same window does. */
    const int sizes = field == INPUT ? OUTPUT : INPUT;
    qc_axis conv = qc_axis_orient(*axis, false);
    const bool fits = set_field(&conv, field <= OUTPUT ? sizes : field, value);
    *axis = qc_axis_orient(conv, true);
    return fits;
}

static bool set_axis(const qc_quantities *quantities, qc_spec *spec, int which, int64_t value) {
    (void)quantities;
    const int field = which & FIELD;
    return llabs(value) <= QC_MAX_SIZE / 4 && (value >= 1 || field >= BEFORE) &&
           (!(which & HEIGHT) || set_oriented_field(&spec->shape.height, field, (int32_t)value)) &&
           (!(which & WIDTH) || set_oriented_field(&spec->shape.width, field, (int32_t)value));
}

/* ---- Channels and counts ---- */

enum {
    BATCH,
    GROUPS,
    INPUTS,
    OUTPUTS,
    GROUP_INPUTS,
    GROUP_OUTPUTS,
    TAP_COUNT,
    DEPTH,
    PIXELS,
    ELEMENTS,
    INPUT_ELEMENTS,
    INPUT_PIXELS,
    ROWS,
    WEIGHTS
};

static int64_t get_count(const qc_reading *reading, int which) {
    const qc_stage *stage = reading->stage;
    const int64_t taps = (int64_t)stage->height.taps * stage->width.taps;
    const int64_t counts[] = {stage->input->n,
                              stage->groups,
                              stage->input->c,
                              stage->weights ? stage->output->c : QC_ABSENT,
                              stage->input->c / stage->groups,
                              stage->weights ? stage->output->c / stage->groups : QC_ABSENT,
                              taps,
                              taps * (stage->input->c / stage->groups),
                              (int64_t)stage->output->h * stage->output->w,
                              (int64_t)qc_tensor_elements(stage->output),
                              (int64_t)qc_tensor_elements(stage->input),
                              (int64_t)stage->input->h * stage->input->w,
                              (int64_t)stage->output->n * stage->output->h * stage->output->w,
                              stage->weights ? (int64_t)qc_tensor_elements(stage->weights)
                                             : QC_ABSENT};
    return counts[which];
}

static bool set_count(const qc_quantities *quantities, qc_spec *spec, int which, int64_t value) {
    qc_shape *shape = &spec->shape;
    if (value < 1 || value > QC_MAX_SIZE ||
        (!quantities->op->has_filters && (which == OUTPUTS || which == GROUP_OUTPUTS))) {
        return false;
    }
    int64_t inputs = shape->input_channels;
    int64_t outputs = shape->output_channels;
    if (which == BATCH) {
        shape->batch = (int32_t)value;
    } else if (which == GROUPS) {
        inputs = inputs / shape->groups * value;
        outputs = outputs / shape->groups * value;
        shape->groups = (int32_t)value;
    } else if (which == INPUTS || which == OUTPUTS) {
        *(which == INPUTS ? &inputs : &outputs) = value;
        shape->groups = qc_common_divisor((int32_t)value, shape->groups);
    } else {
        *(which == GROUP_INPUTS ? &inputs : &outputs) = value * shape->groups;
    }
    shape->input_channels = (int32_t)inputs;
    shape->output_channels = (int32_t)outputs;
    return inputs <= QC_MAX_SIZE && outputs <= QC_MAX_SIZE;
}

/* ---- Sums ---- */

static void note_largest(void *user, const qc_band *band) {
    int64_t *largest = user;
    for (size_t i = 0; i < band->planes * band->pixels; i++) {
        const int64_t magnitude = llabs(band->accumulators[i]);
        *largest = magnitude > *largest ? magnitude : *largest;
    }
}

static int64_t get_largest_sum(const qc_reading *reading, int which) {
    (void)which;
    const qc_stage *stage = reading->stage;
    if (!stage->weights || !qc_type_is_code(stage->weights->type)) {
        return QC_ABSENT;
    }
    int64_t largest = 0;
    return reading->built->values[stage->input->index] &&
                   qc_accumulate_bands(stage, reading->built->values, note_largest, &largest)
               ? largest
               : QC_UNKNOWN;
}

#define COUNT(which, most)                                                                         \
    QC_QUANTITY_SIZE, which, get_count, set_count, 1, most, 1, .unit = QC_UNIT_CHANNELS
#define AXIS(which, most, its_unit)                                                                \
    QC_QUANTITY_SIZE, which, get_axis, set_axis, 1, most, 1, .unit = its_unit
#define PAD(which) QC_QUANTITY_SIZE, which, get_axis, set_axis, -2, 6, .unit = QC_UNIT_STEPS
#define PAIR(which, most) QC_QUANTITY_PAIR, (which) | BOTH, get_axis, set_axis, 1, most, .plain = 1

/* The last has a `least`: any accumulator holds smaller sums, which can only hide a fault. */
// clang-format off
#define WINDOW_SIZES \
    {"the window", PAIR(TAPS, 7)}, \
    {"the stride", PAIR(STRIDE, 4)}, \
    {"the dilation", PAIR(DILATION, 4)}, \
    {"the group count", COUNT(GROUPS, 18)}, \
    {"the batch", QC_QUANTITY_SIZE, BATCH, get_count, set_count, 1, 6, .plain = 1}, \
    {"the input channel count", COUNT(INPUTS, 70)}, \
    {"the output channel count", COUNT(OUTPUTS, 70)}, \
    {"the input channel count of a group", COUNT(GROUP_INPUTS, 36)}, \
    {"the output channel count of a group", COUNT(GROUP_OUTPUTS, 36)}, \
    {"the window's height", AXIS(TAPS | HEIGHT, 9, QC_UNIT_PIXELS)}, \
    {"the window's width", AXIS(TAPS | WIDTH, 9, QC_UNIT_PIXELS)}, \
    {"the vertical stride", AXIS(STRIDE | HEIGHT, 5, QC_UNIT_STEPS)}, \
    {"the horizontal stride", AXIS(STRIDE | WIDTH, 5, QC_UNIT_STEPS)}, \
    {"the vertical dilation", AXIS(DILATION | HEIGHT, 5, QC_UNIT_STEPS)}, \
    {"the horizontal dilation", AXIS(DILATION | WIDTH, 5, QC_UNIT_STEPS)}, \
    {"the top pad", PAD(BEFORE | HEIGHT)}, \
    {"the bottom pad", PAD(AFTER | HEIGHT)}, \
    {"the left pad", PAD(BEFORE | WIDTH)}, \
    {"the right pad", PAD(AFTER | WIDTH)}, \
    {"the output height", AXIS(OUTPUT | HEIGHT, 24, QC_UNIT_PIXELS)}, \
    {"the output width", AXIS(OUTPUT | WIDTH, 40, QC_UNIT_PIXELS)}, \
    {"the input height", AXIS(INPUT | HEIGHT, 24, QC_UNIT_PIXELS)}, \
    {"the input width", AXIS(INPUT | WIDTH, 40, QC_UNIT_PIXELS)}, \
    {"the largest pad", QC_QUANTITY_SUMMARY, PADS | BOTH, get_larger, set_axis, 0, .usual_most = 4}, \
    {"the larger vertical pad", QC_QUANTITY_SUMMARY, PADS | HEIGHT, get_larger, set_axis, 0, \
     .usual_most = 4}, \
    {"the larger horizontal pad", QC_QUANTITY_SUMMARY, PADS | WIDTH, get_larger, set_axis, 0, \
     .usual_most = 4}, \
    {"the window's longer side", QC_QUANTITY_SUMMARY, TAPS | BOTH, .get = get_larger}, \
    {"the larger stride", QC_QUANTITY_SUMMARY, STRIDE | BOTH, .get = get_larger}, \
    {"the larger dilation", QC_QUANTITY_SUMMARY, DILATION | BOTH, .get = get_larger}, \
    {"the window's tap count", QC_QUANTITY_SUMMARY, TAP_COUNT, .get = get_count}, \
    {"the depth K", QC_QUANTITY_SUMMARY, DEPTH, .get = get_count}, \
    {"the output's pixel count", QC_QUANTITY_SUMMARY, PIXELS, .get = get_count}, \
    {"the output's element count", QC_QUANTITY_SUMMARY, ELEMENTS, .get = get_count}, \
    {"the input's element count", QC_QUANTITY_SUMMARY, INPUT_ELEMENTS, .get = get_count}, \
    {"the input's pixel count", QC_QUANTITY_SUMMARY, INPUT_PIXELS, .get = get_count}, \
    {"the output's pixel count over all images", QC_QUANTITY_SUMMARY, ROWS, .get = get_count}, \
    {"the weight count", QC_QUANTITY_SUMMARY, WEIGHTS, .get = get_count}, \
    {"the smallest pad", QC_QUANTITY_SUMMARY, LEAST_PAD, .get = get_smaller}, \
    {"the larger difference of opposite pads", QC_QUANTITY_SUMMARY, SKEW | BOTH, .get = get_larger}, \
    {"the window's shorter side", QC_QUANTITY_SUMMARY, TAPS, .get = get_smaller}, \
    {"the dilated window's height", QC_QUANTITY_SIZE, EXTENT | HEIGHT, get_axis, .plain = 1, \
     .unit = QC_UNIT_PIXELS}, \
    {"the dilated window's width", QC_QUANTITY_SIZE, EXTENT | WIDTH, get_axis, .plain = 1, \
     .unit = QC_UNIT_PIXELS}, \
    {"the largest magnitude of a sum", QC_QUANTITY_DATA, .get = get_largest_sum, .least = 1024}
// clang-format on

const qc_quantity qc_window_sizes[] = {WINDOW_SIZES, {0}};

const qc_quantity qc_transposed_sizes[] = {
    WINDOW_SIZES,
    {"the top pad modulo the stride", QC_QUANTITY_SUMMARY, PHASE | HEIGHT, .get = get_larger},
    {"the left pad modulo the stride", QC_QUANTITY_SUMMARY, PHASE | WIDTH, .get = get_larger},
    {"the larger leading pad modulo the stride", QC_QUANTITY_SUMMARY, PHASE | BOTH,
     .get = get_larger},
    {"the vertical output padding", QC_QUANTITY_SUMMARY, OUTPUT_PADDING | HEIGHT,
     .get = get_larger},
    {"the horizontal output padding", QC_QUANTITY_SUMMARY, OUTPUT_PADDING | WIDTH,
     .get = get_larger},
    {"the larger count of phases with no tap", QC_QUANTITY_SUMMARY, HOLES | BOTH,
     .get = get_larger},
    {"the larger output padding", QC_QUANTITY_SUMMARY, OUTPUT_PADDING | BOTH, .get = get_larger},
    {"the larger count of overlapping taps", QC_QUANTITY_SUMMARY, OVERLAP | BOTH,
     .get = get_larger},
    {0}};
