/* Smaller shapes with a window. */
#include "cases/shrink.h"
#include "cases/redraw.h"
#include "cases/window/window.h"
#include "util/memory.h"

/* A shape as sizes that can each be lowered alone, all counted from 1. A deconv is taken as the
 * conv with the same window. */
enum { OUTPUT, TAPS, STRIDE, DILATION, BEFORE, AFTER, AXIS_SIZES };
enum { BATCH = 2 * AXIS_SIZES, GROUPS, GROUP_INPUTS, GROUP_OUTPUTS, SIZE_COUNT };

typedef struct sizes {
    int32_t of[SIZE_COUNT];
    int32_t signs[SIZE_COUNT]; /* of the pads */
} sizes;

static void split_axis(const qc_axis *axis, int32_t *of, int32_t *signs) {
    const qc_window window = qc_axis_window(axis);
    signs[BEFORE] = window.pad_before < 0 ? -1 : 1;
    signs[AFTER] = window.pad_after < 0 ? -1 : 1;
    of[OUTPUT] = qc_axis_steps(axis);
    of[TAPS] = axis->taps;
    of[STRIDE] = axis->stride;
    of[DILATION] = axis->gap + 1;
    of[BEFORE] = signs[BEFORE] * window.pad_before + 1;
    of[AFTER] = signs[AFTER] * window.pad_after + 1;
}

/* The input is whatever the rest needs. False where the pads leave none. */
static bool join_axis(const int32_t *of, const int32_t *signs, qc_axis *axis) {
    *axis = (qc_axis){.output = of[OUTPUT],
                      .taps = of[TAPS],
                      .stride = of[STRIDE],
                      .pad = signs[BEFORE] * (of[BEFORE] - 1),
                      .gap = of[DILATION] - 1};
    const int64_t input = (int64_t)(axis->output - 1) * axis->stride + qc_axis_extent(axis) -
                          axis->pad - (int64_t)signs[AFTER] * (of[AFTER] - 1);
    axis->input = (int32_t)input;
    return input >= 1 && input <= QC_MAX_SIZE;
}

static void offer(const qc_spec *spec, const sizes *smaller, qc_shrinker shrinker) {
    qc_spec candidate = *spec;
    qc_shape *shape = &candidate.shape;
    shape->batch = smaller->of[BATCH];
    shape->groups = smaller->of[GROUPS];
    shape->input_channels = shape->groups * smaller->of[GROUP_INPUTS];
    shape->output_channels = shape->groups * smaller->of[GROUP_OUTPUTS];
    if (join_axis(smaller->of, smaller->signs, &shape->height) &&
        join_axis(smaller->of + AXIS_SIZES, smaller->signs + AXIS_SIZES, &shape->width)) {
        *shape = qc_shape_orient(*shape, qc_shape_is_transposed(&spec->shape));
        qc_shrinker_offer(shrinker, candidate);
    }
}

/* A backend with limits may need these equal, and then takes no step that lowers just one. */
static void offer_together(const qc_spec *spec, const sizes *whole, qc_shrinker shrinker) {
    enum { PADS = 1 << BEFORE | 1 << AFTER, BOTH_AXES = 1 | 1 << AXIS_SIZES };
    static const uint32_t sets[] = {PADS, PADS << AXIS_SIZES, BOTH_AXES << TAPS,
                                    BOTH_AXES << STRIDE, BOTH_AXES << DILATION};
    for (int32_t step = 0; step < QC_SHRINK_STEPS; step++) {
        for (const uint32_t *set = sets; set < sets + QC_COUNT(sets); set++) {
            const int32_t size = qc_shrunk_size(whole->of[__builtin_ctz(*set)], step);
            sizes smaller = *whole;
            for (int which = 0; which < SIZE_COUNT; which++) {
                if (*set & QC_BIT(which) && size < smaller.of[which]) {
                    smaller.of[which] = size;
                }
            }
            if (size > 0) {
                offer(spec, &smaller, shrinker);
            }
        }
    }
}

void qc_window_shrink(const qc_spec *spec, qc_shrinker shrinker) {
    const qc_shape *shape = &spec->shape;
    sizes whole = {.of = {[BATCH] = shape->batch,
                          [GROUPS] = shape->groups,
                          [GROUP_INPUTS] = shape->input_channels / shape->groups,
                          [GROUP_OUTPUTS] = shape->output_channels / shape->groups}};
    split_axis(&shape->height, whole.of, whole.signs);
    split_axis(&shape->width, whole.of + AXIS_SIZES, whole.signs + AXIS_SIZES);
    for (int32_t step = 0; step < QC_SHRINK_STEPS; step++) {
        for (int which = 0; which < SIZE_COUNT; which++) {
            sizes smaller = whole;
            smaller.of[which] = qc_shrunk_size(whole.of[which], step);
            if (smaller.of[which] > 0) {
                offer(spec, &smaller, shrinker);
            }
        }
    }
    if (qc_catalogue_has_limits(spec->catalogue)) {
        offer_together(spec, &whole, shrinker);
    }
}
