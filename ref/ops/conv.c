#include "ref/accumulate.h"
#include "ref/op.h"
#include "ref/scaling.h"

typedef struct prediction {
    const qc_stage *stage;
    void *const *values;
    qc_range range;
} prediction;

static void bound_band(void *user, const qc_band *band) {
    const prediction *wanted = user;
    const qc_tensor *output = wanted->stage->output;
    for (size_t row = 0; row < band->planes; row++) {
        const size_t plane = band->first_plane + row;
        const size_t offset =
            (plane * output->h * output->w + band->first_pixel) * qc_value_bytes(output->type);
        qc_scale_accumulators(wanted->stage, wanted->values, plane % output->c,
                              band->accumulators + row * band->pixels, band->pixels,
                              (qc_range){(char *)wanted->range.lowest + offset,
                                         (char *)wanted->range.highest + offset});
    }
}

static bool predict(const qc_stage *stage, void *const *values, qc_range range) {
    if (!qc_returns_accumulators(stage)) {
        return qc_accumulate_bands(stage, values, bound_band, &(prediction){stage, values, range});
    }
    if (!qc_accumulate(stage, values, range.lowest)) {
        return false;
    }
    qc_range_close(range, stage->output);
    return true;
}

#define CONV_MEMBERS                                                                               \
    .uses = QC_USES_WINDOW | QC_USES_INPUT_SCALE | QC_USES_INPUT_ZERO_POINT | QC_USES_ACTIVATION | \
            QC_USES_QUANTIZER | QC_USES_MULTIPLIER_BITS,                                           \
    .predict = predict, .has_one_answer = qc_returns_accumulators,                                 \
    .scratch_bytes = qc_accumulate_bytes

const qc_ref_op qc_ref_conv = {.name = "conv", CONV_MEMBERS};
const qc_ref_op qc_ref_deconv = {.name = "deconv", CONV_MEMBERS, .is_transposed = true};
