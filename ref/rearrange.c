/* The ops that only move bytes, and so have one answer. */
#include "ref/ref.h"

#include <string.h>

static bool single_answer(const qc_stage *stage, qc_range range) {
    memcpy(range.highest, range.lowest, qc_tensor_elements(stage->output));
    return true;
}

size_t qc_depth_length(qc_depth_order order, size_t channels, size_t taps) {
    return order == QC_DEPTH_PADDED_TAPS ? taps * qc_round_up(channels, 4)
                                         : qc_round_up(taps * channels, 4);
}

static size_t depth_index(qc_depth_order order, size_t channels, size_t taps, size_t channel,
                          size_t tap) {
    if (order == QC_DEPTH_WINDOW_INNERMOST) {
        return channel * taps + tap;
    }
    return tap * (order == QC_DEPTH_PADDED_TAPS ? qc_round_up(channels, 4) : channels) + channel;
}

bool qc_ref_copy(const qc_stage *stage, void *const *values, qc_range range) {
    memcpy(range.lowest, values[stage->input->index], qc_tensor_elements(stage->output));
    return single_answer(stage, range);
}

bool qc_ref_prepack(const qc_stage *stage, void *const *values, qc_range range) {
    const qc_tensor *weights = stage->input;
    const size_t taps = (size_t)weights->h * weights->w;
    const int8_t *weight = values[weights->index];
    memset(range.lowest, 0, qc_tensor_elements(stage->output));
    for (size_t filter = 0; filter < weights->n; filter++) {
        int8_t *row = (int8_t *)range.lowest + filter * stage->output->w;
        for (size_t channel = 0; channel < weights->c; channel++) {
            for (size_t tap = 0; tap < taps; tap++) {
                row[depth_index(stage->depth_order, weights->c, taps, channel, tap)] = *weight++;
            }
        }
    }
    return single_answer(stage, range);
}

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

bool qc_ref_im2col(const qc_stage *stage, void *const *values, qc_range range) {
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
                const size_t k = depth_index(stage->depth_order, channels, taps, channel, tap);
                gather_plane(stage, plane, tap,
                             (int8_t *)range.lowest + (slice * depth + k) * pixels);
            }
            plane += (size_t)input->h * input->w;
        }
    }
    return single_answer(stage, range);
}
