#include "ref/depth.h"
#include "ref/op.h"

#include <string.h>

static bool predict(const qc_stage *stage, void *const *values, qc_range range) {
    const qc_tensor *weights = stage->input;
    const size_t taps = (size_t)weights->h * weights->w;
    const int8_t *weight = values[weights->index];
    memset(range.lowest, 0, qc_tensor_elements(stage->output));
    for (size_t filter = 0; filter < weights->n; filter++) {
        int8_t *row = (int8_t *)range.lowest + filter * stage->output->w;
        for (size_t channel = 0; channel < weights->c; channel++) {
            for (size_t tap = 0; tap < taps; tap++) {
                row[qc_depth_index(stage->depth_order, weights->c, taps, channel, tap)] = *weight++;
            }
        }
    }
    qc_range_close(range, stage->output);
    return true;
}

const qc_ref_op qc_ref_prepack = {
    .name = "prepack",
    .predict = predict,
    .has_one_answer = qc_always_one_answer,
};
