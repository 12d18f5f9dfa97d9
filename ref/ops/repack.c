/* pack, unpack and repack: the same elements in another layout. */
#include "ref/op.h"

#include <string.h>

static bool predict(const qc_stage *stage, void *const *values, qc_range range) {
    memcpy(range.lowest, values[stage->input->index], qc_tensor_elements(stage->output));
    qc_range_close(range, stage->output);
    return true;
}

const qc_ref_op qc_ref_pack = {
    .name = "pack", .predict = predict, .has_one_answer = qc_always_one_answer};
const qc_ref_op qc_ref_unpack = {
    .name = "unpack", .predict = predict, .has_one_answer = qc_always_one_answer};
const qc_ref_op qc_ref_repack = {
    .name = "repack", .predict = predict, .has_one_answer = qc_always_one_answer};
