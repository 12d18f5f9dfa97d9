#include "cases/window/transposed.h"

#include "cases/facets.h"
#include "cases/kernel.h"
#include "ref/layout.h"

#include <math.h>

#define SAMPLED_OUTPUTS 128

int32_t qc_transposed_phase(qc_window window) {
    const int32_t rest = window.pad_before % (int32_t)window.stride;
    return rest < 0 ? rest + (int32_t)window.stride : rest;
}

static int32_t common_step(qc_window window) {
    return qc_common_divisor((int32_t)window.stride, (int32_t)window.dilation);
}

int32_t qc_transposed_overlap(qc_window window) {
    return (int32_t)qc_divide_up(window.taps, window.stride / common_step(window));
}

int32_t qc_transposed_holes(qc_window window) {
    const uint32_t reached = window.stride / common_step(window);
    return (int32_t)(window.stride - (window.taps < reached ? window.taps : reached));
}

int32_t qc_transposed_output_padding(qc_window window) {
    const int64_t shortfall = (int64_t)window.pad_before - window.pad_after;
    if (window.pad_before >= 0 && shortfall >= 0 && shortfall < window.stride) {
        return (int32_t)shortfall;
    }
    return window.pad_after < 0 ? -window.pad_after : 0;
}

static bool has_tap(const qc_axis *axis, int64_t output) {
    int64_t from = output + axis->pad;
    for (int32_t tap = 0; tap < axis->taps && from >= 0; tap++, from -= axis->gap + 1) {
        if (from % axis->stride == 0 && from / axis->stride < axis->input) {
            return true;
        }
    }
    return false;
}

static double landing_share(const qc_axis *axis) {
    const int32_t outputs = axis->output < SAMPLED_OUTPUTS ? axis->output : SAMPLED_OUTPUTS;
    int32_t count = 0;
    for (int32_t output = 0; output < outputs; output++) {
        count += has_tap(axis, output);
    }
    return (double)count / outputs;
}

double qc_transposed_landing_share(const qc_shape *shape) {
    return landing_share(&shape->height) * landing_share(&shape->width);
}

void qc_transposed_suit_options(qc_spec *spec) {
    if (qc_shape_is_transposed(&spec->shape) && qc_transposed_landing_share(&spec->shape) < 0.75) {
        spec->options &= ~(QC_BIT(QC_OPTION_NO_BIAS) | QC_BIT(QC_OPTION_RELU));
    }
}

static const char *axes_named(bool height, bool width) {
    static const char *const names[] = {"no", "height", "width", "both"};
    return names[height + 2 * width];
}

void qc_transposed_facets(const qc_shape *shape, qc_facets facets) {
    const qc_window height = qc_axis_window(&shape->height);
    const qc_window width = qc_axis_window(&shape->width);
    qc_facet_text(facets, "pad_off_stride",
                  axes_named(qc_transposed_phase(height) != 0, qc_transposed_phase(width) != 0));
    qc_facet_text(facets, "output_padding",
                  axes_named(qc_transposed_output_padding(height) > 0,
                             qc_transposed_output_padding(width) > 0));
    qc_facet_flag(facets, "taps_overlap",
                  qc_transposed_overlap(height) > 1 || qc_transposed_overlap(width) > 1);
    qc_facet_flag(facets, "stride_holes",
                  qc_transposed_holes(height) > 0 || qc_transposed_holes(width) > 0);
}

qc_work qc_transposed_work(const qc_stage *stage) {
    const qc_tensor *weights = stage->weights;
    const double inputs = (double)stage->input->h * stage->input->w;
    const double outputs = (double)stage->output->h * stage->output->w;
    const double overlap =
        (double)qc_transposed_overlap(stage->height) * qc_transposed_overlap(stage->width);
    /* For each pair of channels. The pads may cut most of the inputs' products off. */
    const double products =
        stage->input->n * fmin(inputs * weights->h * weights->w, outputs * overlap);
    return (qc_work){
        .multiply_adds = products * weights->n * weights->c,
        .tiled_multiply_adds =
            products * (double)qc_round_up(weights->n, qc_tile_edge(stage->kernel->tile_channels)) *
            (double)qc_round_up(weights->c, qc_tile_edge(stage->kernel->tile_depth)),
        .depth = overlap * weights->c};
}
