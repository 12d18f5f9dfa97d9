#include "cases/data/draw.h"
#include "cases/data/scales.h"
#include "cases/schemes.h"
#include "cases/windowless/generate.h"
#include "cases/windowless/windowless.h"

/* Within the scales' bounds only an fp16 result can be a denormal. */
static bool normalize(qc_spec *spec, qc_error *error) {
    (void)error;
    spec->options |= spec->data == QC_DATA_TINY ? QC_BIT(QC_OPTION_F16) : 0;
    return true;
}

static void build(qc_case *built) {
    qc_windowless_build(built, qc_input_type(built->spec.schemes), qc_float_type(&built->spec));
}

static void fill(qc_case *built, qc_stage *stage, qc_random *random) {
    qc_tensor *input = qc_case_writable(built, stage->input);
    if (input->role == QC_ROLE_OUTPUT) {
        return;
    }
    const qc_data data = built->spec.data;
    qc_draw_codes(random, data, built->values[input->index], qc_tensor_elements(input));
    input->zero_point =
        qc_draw_zero_point(random, qc_signed_zero_point(built->spec.input_zero_point, input->type));
    qc_store_codes(built, input, stage->schemes & QC_SCHEME_SYMMETRIC);
    if (data == QC_DATA_EXTREME) {
        qc_tensor_set_scale(input, qc_draw_extreme_scale(random, stage->output->type));
        return;
    }
    /* 255 steps of the greatest scale still fit fp16, and one step of the least is no denormal. */
    qc_tensor_set_scale(input, data == QC_DATA_TINY ? qc_draw_scale(random, data, -21, -18)
                                                    : qc_draw_scale(random, data, -13, 7));
}

const qc_case_op qc_case_dequantize = {
    QC_WINDOWLESS_OP_MEMBERS,
    .name = "dequantize",
    .kernel_op = QC_OP_DEQUANTIZE,
    .first_interface = 1,
    .layout_count = 2,
    .options = QC_BIT(QC_OPTION_F16) | QC_BIT(QC_OPTION_REPEAT),
    .schemes = QC_ACTIVATION_SCHEMES,
    .data = QC_BIT(QC_DATA_EXACT) | QC_BIT(QC_DATA_RUNS) | QC_BIT(QC_DATA_TINY) |
            QC_BIT(QC_DATA_EXTREME) | QC_BIT(QC_DATA_BESIDE),
    .has_input_zero_point = true,
    .normalize = normalize,
    .facets = qc_windowless_facets,
    .build = build,
    .kinds = qc_windowless_kinds,
    .fill = fill,
    .unsupported = qc_unsupported_float_type,
};
