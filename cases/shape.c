/* Axes, and the notation of shapes with no window. */
#include "cases/shape.h"

#include <ctype.h>
#include <stdlib.h>

int64_t qc_axis_extent(const qc_axis *axis) {
    return ((int64_t)axis->taps - 1) * ((int64_t)axis->gap + 1) + 1;
}

qc_axis qc_axis_make(int32_t input, int32_t taps, int32_t stride, int32_t gap, int32_t pad_before,
                     int32_t pad_after) {
    qc_axis axis = {.input = input, .taps = taps, .stride = stride, .pad = pad_before, .gap = gap};
    const int64_t room = (int64_t)input + pad_before + pad_after - qc_axis_extent(&axis);
    const int64_t output = room < 0 ? 0 : room / stride + 1;
    axis.output = output > INT32_MAX ? INT32_MAX : (int32_t)output;
    return axis;
}

int64_t qc_axis_reach(const qc_axis *axis) {
    return ((int64_t)qc_axis_steps(axis) - 1) * axis->stride + qc_axis_extent(axis);
}

qc_axis qc_axis_make_transposed(int32_t input, int32_t taps, int32_t stride, int32_t gap,
                                int32_t pad_before, int32_t pad_after) {
    qc_axis axis = {.input = input,
                    .taps = taps,
                    .stride = stride,
                    .pad = pad_before,
                    .gap = gap,
                    .transposed = 1};
    const int64_t room = qc_axis_reach(&axis) - pad_before - pad_after;
    const int64_t output = room < 0 ? 0 : room;
    axis.output = output > INT32_MAX ? INT32_MAX : (int32_t)output;
    return axis;
}

qc_axis qc_axis_orient(qc_axis axis, bool transposed) {
    if (axis.transposed != transposed) {
        const int32_t input = axis.input;
        axis.input = axis.output;
        axis.output = input;
        axis.transposed = transposed;
    }
    return axis;
}

qc_shape qc_shape_orient(qc_shape shape, bool transposed) {
    shape.height = qc_axis_orient(shape.height, transposed);
    shape.width = qc_axis_orient(shape.width, transposed);
    return shape;
}

qc_window qc_axis_window(const qc_axis *axis) {
    const int32_t covered = axis->transposed ? axis->output : axis->input;
    return (qc_window){.taps = axis->taps,
                       .stride = axis->stride,
                       .dilation = axis->gap + 1,
                       .pad_before = axis->pad,
                       .pad_after = (int32_t)(qc_axis_reach(axis) - covered - axis->pad)};
}

int64_t qc_shape_depth(const qc_shape *shape) {
    const int64_t taps = (int64_t)shape->height.taps * shape->width.taps;
    return taps > QC_MAX_SIZE ? taps : taps * (shape->input_channels / shape->groups);
}

qc_shape qc_shape_plain(int32_t n, int32_t c, int32_t h, int32_t w) {
    return (qc_shape){.rank = 4,
                      .groups = 1,
                      .batch = n,
                      .input_channels = c,
                      .output_channels = c,
                      .height = qc_axis_make(h, 1, 1, 0, 0, 0),
                      .width = qc_axis_make(w, 1, 1, 0, 0, 0)};
}

bool qc_shape_parse_plain(const char *text, qc_shape *shape, qc_error *error) {
    int32_t sizes[4] = {1, 1, 1, 1};
    char *end = NULL;
    for (int32_t rank = 1; rank <= 4; rank++) {
        const char *start = end ? end + 1 : text;
        const long long size = strtoll(start, &end, 10);
        if (!isdigit((unsigned char)*start) || (*end != 'x' && *end != '\0')) {
            break;
        }
        if (size < 1 || size > QC_MAX_SIZE) {
            return qc_error_set(error, "each size must be 1 to %d, in \"%s\"", QC_MAX_SIZE, text);
        }
        for (int axis = 0; axis < 3; axis++) {
            sizes[axis] = sizes[axis + 1];
        }
        sizes[3] = (int32_t)size;
        if (*end == '\0') {
            *shape = qc_shape_plain(sizes[0], sizes[1], sizes[2], sizes[3]);
            shape->rank = rank;
            return true;
        }
    }
    return qc_error_set(error, "expected one to four sizes such as 2x5x3x6, not \"%s\"", text);
}

void qc_shape_print_plain(const qc_shape *shape, char text[QC_SHAPE_CAPACITY]) {
    const int32_t sizes[] = {shape->batch, shape->input_channels, shape->height.input,
                             shape->width.input};
    int length = 0;
    for (int32_t axis = 4 - shape->rank; axis < 4; axis++) {
        length += snprintf(text + length, QC_SHAPE_CAPACITY - length, "%s%d", length ? "x" : "",
                           sizes[axis]);
    }
}

int32_t qc_common_divisor(int32_t a, int32_t b) {
    while (b != 0) {
        const int32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}
