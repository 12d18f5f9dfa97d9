/* Conv of fp16 values into fp32 sums, with no scales and no bias. */
#include "cases/window/generate.h"
#include "cases/window/window.h"
#include "ref/floats.h"

static bool normalize(qc_spec *spec, qc_error *error) {
    (void)error;
    spec->options |= QC_BIT(QC_OPTION_F16);
    return true;
}

static void build(qc_case *built) {
    const qc_spec *spec = &built->spec;
    const qc_shape *shape = &spec->shape;
    const qc_tensor *input = qc_case_add_tensor(
        built, "input", qc_input_tensor(shape, QC_ROLE_INPUT, QC_TYPE_F16, spec->input_layout));
    qc_stage *stage = qc_window_add_filter_stage(built, shape, input);
    stage->output = qc_case_add_tensor(
        built, "output",
        qc_output_tensor(shape, shape->output_channels, QC_TYPE_F32, spec->output_layout));
}

static void draw_half_floats(qc_random *random, qc_data data, float *values, size_t count) {
    for (size_t index = 0; index < count; index++) {
        /* Whole numbers large enough that a sum kept in fp16 would round; never a denormal. */
        const double drawn = data == QC_DATA_EXACT ? qc_random_between(random, -48, 48)
                                                   : qc_random_real(random, -2, 2);
        values[index] =
            qc_float_is_tiny(drawn, QC_TYPE_F16) ? 0 : qc_float_below(drawn, QC_TYPE_F16);
    }
}

static void fill(qc_case *built, qc_stage *stage, qc_random *random) {
    const qc_tensor *const operands[] = {stage->input, stage->weights};
    for (int index = 0; index < 2; index++) {
        draw_half_floats(random, built->spec.data, built->values[operands[index]->index],
                         qc_tensor_elements(operands[index]));
    }
}

const qc_case_op qc_case_float_conv = {
    QC_WINDOW_OP_MEMBERS,
    .name = "fconv",
    .kernel_op = QC_OP_FCONV,
    .first_interface = 1,
    .has_filters = true,
    .options = QC_BIT(QC_OPTION_F16) | QC_BIT(QC_OPTION_REPEAT),
    .data = QC_BIT(QC_DATA_EXACT),
    .normalize = normalize,
    .build = build,
    .fill = fill,
    .kinds = qc_window_kinds,
    .facets = qc_window_facets,
    .shrink = qc_window_shrink,
    .take_shape = qc_window_suit_bias,
    .work = qc_window_work,
};
