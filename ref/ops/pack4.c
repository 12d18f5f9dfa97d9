/* 4-bit weights, from one in each byte to two. */
#include "ref/matrices.h"
#include "ref/op.h"

#include <string.h>

static bool predict(const qc_stage *stage, void *const *values, qc_range range) {
    const qc_tensor *input = stage->input;
    const size_t count = qc_tensor_elements(input);
    memset(range.lowest, 0, qc_tensor_elements(stage->output));
    for (size_t index = 0; index < count; index++) {
        uint8_t *row = (uint8_t *)range.lowest + index / input->w * stage->output->w;
        qc_weight_code_set(stage->schemes, row, index % input->w,
                           qc_code_at(input->type, values[input->index], index));
    }
    qc_range_close(range, stage->output);
    return true;
}

const qc_ref_op qc_ref_pack4 = {
    .name = "pack4",
    .predict = predict,
    .has_one_answer = qc_always_one_answer,
    .has_rows = true,
};
