/* qc_given_shrink: smaller parts of a folder's tensors. */
#include "cases/shrink.h"
#include "cases/given/part.h"

#include <math.h>

typedef struct kept_run {
    int32_t first, count;
} kept_run;

/* Keeps those outputs and taps, and the inputs that add to them, or one input if none does. */
static void narrow_transposed(qc_axis *axis, kept_run outputs, kept_run taps, int32_t *origin) {
    const int64_t pad = (int64_t)axis->pad + outputs.first - (int64_t)taps.first * (axis->gap + 1);
    axis->output = outputs.count;
    axis->taps = taps.count;
    const double last =
        fmax(fmin(floor((double)(pad + outputs.count - 1) / axis->stride), axis->input - 1), 0);
    const double first =
        fmin(fmax(ceil((double)(pad - qc_axis_extent(axis) + 1) / axis->stride), 0), last);
    axis->input = (int32_t)(last - first) + 1;
    axis->pad = (int32_t)(pad - (int64_t)first * axis->stride);
    *origin += (int32_t)first;
}

/* Keeps those outputs and taps, and the inputs that they read. False if they read only padding. */
static bool narrow_window(qc_axis *axis, kept_run outputs, kept_run taps, int32_t *origin) {
    if (axis->transposed) {
        narrow_transposed(axis, outputs, taps, origin);
        return true;
    }
    const int64_t start =
        (int64_t)outputs.first * axis->stride + (int64_t)taps.first * (axis->gap + 1) - axis->pad;
    axis->output = outputs.count;
    axis->taps = taps.count;
    const int64_t end = start + (int64_t)(outputs.count - 1) * axis->stride + qc_axis_extent(axis);
    const int64_t first = start > 0 ? start : 0;
    const int64_t inputs = (end < axis->input ? end : axis->input) - first;
    axis->input = (int32_t)inputs;
    axis->pad = (int32_t)(first - start);
    *origin += (int32_t)first;
    return inputs > 0;
}

/* Rows and columns are those of the output. */
static bool narrow(qc_spec *spec, int axis, kept_run kept) {
    qc_shape *shape = &spec->shape;
    int32_t *origin = spec->given.origin;
    qc_axis *window =
        axis == QC_PART_ROW || axis == QC_PART_TAP_ROW ? &shape->height : &shape->width;
    if (axis == QC_PART_ROW || axis == QC_PART_COLUMN) {
        return narrow_window(window, kept, (kept_run){0, window->taps}, &origin[axis]);
    }
    origin[axis] += kept.first;
    if (axis == QC_PART_TAP_ROW || axis == QC_PART_TAP_COLUMN) {
        return narrow_window(window, (kept_run){0, window->output}, kept,
                             &origin[axis == QC_PART_TAP_ROW ? QC_PART_ROW : QC_PART_COLUMN]);
    }
    int32_t sizes[QC_PART_OUTPUT_CHANNEL + 1];
    for (int other = QC_PART_BATCH; other <= QC_PART_OUTPUT_CHANNEL; other++) {
        sizes[other] = other == axis ? kept.count : qc_given_size(shape, other);
    }
    const bool keeps_channels = !spec->op->has_filters && shape->output_channels > 0;
    shape->batch = sizes[QC_PART_BATCH];
    shape->groups = sizes[QC_PART_GROUP];
    shape->input_channels = sizes[QC_PART_GROUP] * sizes[QC_PART_INPUT_CHANNEL];
    shape->output_channels = sizes[QC_PART_GROUP] *
                             sizes[keeps_channels ? QC_PART_INPUT_CHANNEL : QC_PART_OUTPUT_CHANNEL];
    return axis != QC_PART_OUTPUT_CHANNEL || spec->op->has_filters;
}

/* A window in one place has no use for a stride, and one tap none for a dilation. */
static bool drop_unused_steps(qc_axis *axis) {
    const qc_axis before = *axis;
    axis->stride = qc_axis_steps(axis) == 1 ? 1 : axis->stride;
    axis->gap = axis->taps == 1 ? 0 : axis->gap;
    return axis->stride != before.stride || axis->gap != before.gap;
}

/* A run that would start within a group and reach into the next starts at that one. */
static void offer_run(const qc_spec *spec, int axis, kept_run kept, qc_shrinker shrinker) {
    for (; kept.count > 0; kept.first++, kept.count--) {
        qc_spec candidate = *spec;
        if (!narrow(&candidate, axis, kept)) {
            return;
        }
        if (qc_given_part_keeps_groups(&candidate)) {
            qc_shrinker_offer(shrinker, candidate);
            return;
        }
    }
}

void qc_given_shrink(const qc_spec *spec, qc_shrinker shrinker) {
    const qc_shape *shape = &spec->shape;
    for (int side = 0; side < 2; side++) {
        qc_spec candidate = *spec;
        if (drop_unused_steps(side == 0 ? &candidate.shape.height : &candidate.shape.width)) {
            qc_shrinker_offer(shrinker, candidate);
        }
    }
    for (int32_t step = 0; step < QC_SHRINK_STEPS; step++) {
        for (int axis = 0; axis < QC_GIVEN_AXES; axis++) {
            const qc_axis *window = axis == QC_PART_ROW ? &shape->height : &shape->width;
            const int32_t size = axis == QC_PART_ROW || axis == QC_PART_COLUMN
                                     ? window->output
                                     : qc_given_size(shape, axis);
            const int32_t count = qc_shrunk_size(size, step);
            /* The element that goes wrong may lie at either end. */
            for (int end = 0; count > 0 && end < 2; end++) {
                offer_run(spec, axis, (kept_run){end * (size - count), count}, shrinker);
            }
        }
    }
}
