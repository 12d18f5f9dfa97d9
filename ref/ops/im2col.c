#include "ref/depth.h"
#include "ref/op.h"

#include <string.h>

/* What one tap sees of one input plane. Outputs whose tap lies outside are left alone. */
static void gather_plane(const qc_stage *stage, const int8_t *plane, size_t tap, int8_t *columns) {
    const qc_tensor *input = stage->input;
    const int64_t top = (int64_t)(tap / stage->width.taps) * stage->height.dilation;
    const int64_t left = (int64_t)(tap % stage->width.taps) * stage->width.dilation;
    for (int64_t row = 0; row < stage->output->h; row++) {
        const int64_t y = row * stage->height.stride - stage->height.pad_before + top;
        for (int64_t column = 0; column < stage->output->w; column++) {
            const int64_t x = column * stage->width.stride - stage->width.pad_before + left;
            if (y >= 0 && y < input->h && x >= 0 && x < input->w) {
                columns[row * stage->output->w + column] = plane[y * input->w + x];
            }
        }
    }
}

static bool predict(const qc_stage *stage, void *const *values, qc_range range) {
    const qc_tensor *input = stage->input;
    const size_t channels = input->c / stage->groups;
    const size_t taps = (size_t)stage->height.taps * stage->width.taps;
    const size_t depth = qc_depth_length(stage->depth_order, channels, taps);
    const size_t pixels = (size_t)stage->output->h * stage->output->w;
    const int8_t *plane = values[input->index];
    memset(range.lowest, input->zero_point, qc_tensor_elements(stage->output));
    for (size_t slice = 0; slice < (size_t)input->n * stage->groups; slice++) {
        for (size_t channel = 0; channel < channels; channel++) {
            for (size_t tap = 0; tap < taps; tap++) {
                const size_t k = qc_depth_index(stage->depth_order, channels, taps, channel, tap);
                gather_plane(stage, plane, tap,
                             (int8_t *)range.lowest + (slice * depth + k) * pixels);
            }
            plane += (size_t)input->h * input->w;
        }
    }
    qc_range_close(range, stage->output);
    return true;
}

const qc_ref_op qc_ref_im2col = {
    .name = "im2col",
    .uses = QC_USES_WINDOW | QC_USES_INPUT_ZERO_POINT,
    .predict = predict,
    .has_one_answer = qc_always_one_answer,
};
