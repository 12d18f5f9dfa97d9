/* conv and deconv, which differ only in their window. */
#include "cases/ops/conv.h"

#include "cases/facets.h"
#include "cases/ops/conv_data.h"
#include "cases/window/generate.h"
#include "cases/window/window.h"

/* The storage buffer that every device allows, less the guard bands. */
#define MOST_COLUMNS_BYTES 0x1.ff8p26

static const qc_tensor *add_channel_values(qc_case *built, const char *label, qc_type type,
                                           uint32_t count) {
    return qc_case_add_tensor(
        built, label,
        (qc_tensor){
            .role = QC_ROLE_CONSTANT, .type = type, .rank = 1, .n = 1, .c = 1, .h = 1, .w = count});
}

static const qc_tensor *add_columns(qc_case *built, const qc_shape *shape) {
    const double bytes = (double)shape->batch * shape->groups *
                         (double)qc_round_up(qc_shape_depth(shape), 4) * shape->height.output *
                         (double)qc_round_up(shape->width.output, 4);
    if (!(built->spec.kernel->flags & QC_KERNEL_SHOWS_COLUMNS) || qc_shape_is_transposed(shape) ||
        bytes > MOST_COLUMNS_BYTES) {
        return NULL;
    }
    qc_tensor columns = qc_columns_tensor(shape, QC_LAYOUT_4W4C);
    columns.role = QC_ROLE_SCRATCH;
    columns.type = qc_input_type(built->spec.schemes);
    return qc_case_add_tensor(built, "columns", columns);
}

qc_type qc_conv_output_type(const qc_spec *spec) {
    if (spec->schemes & QC_FLOAT_OUTPUTS) {
        return spec->schemes & QC_SCHEME_F16_OUTPUT ? QC_TYPE_F16 : QC_TYPE_F32;
    }
    return qc_spec_has(spec, QC_OPTION_ACCUMULATORS) ? QC_TYPE_I32 : qc_output_type(spec->schemes);
}

qc_stage *qc_conv_add_stage(qc_case *built, const qc_shape *shape, const qc_tensor *input,
                            qc_layout output_layout) {
    const qc_spec *spec = &built->spec;
    const uint32_t filters = shape->output_channels;
    qc_stage *stage = qc_window_add_filter_stage(built, shape, input);
    stage->relu = qc_spec_has(spec, QC_OPTION_RELU);
    stage->weight_scales = add_channel_values(built, "weight_scales", QC_TYPE_F32, filters);
    if (spec->schemes & QC_SCHEME_CHANNEL_ZERO_POINTS) {
        stage->weight_zero_points =
            add_channel_values(built, "weight_zero_points", QC_TYPE_I32, filters);
    }
    stage->columns = add_columns(built, shape);
    const qc_type type = qc_conv_output_type(spec);
    if (type != QC_TYPE_I32 && !qc_spec_has(spec, QC_OPTION_NO_BIAS)) {
        const qc_type bias_type = spec->schemes & QC_SCHEME_INT32_BIAS ? QC_TYPE_I32 : QC_TYPE_F32;
        stage->bias = add_channel_values(built, "bias", bias_type, filters);
    }
    stage->output =
        qc_case_add_tensor(built, "output", qc_output_tensor(shape, filters, type, output_layout));
    return stage;
}

static void build(qc_case *built) {
    const qc_spec *spec = &built->spec;
    const qc_tensor *input =
        qc_case_add_tensor(built, "input",
                           qc_input_tensor(&spec->shape, QC_ROLE_INPUT,
                                           qc_input_type(spec->schemes), spec->input_layout));
    qc_conv_add_stage(built, &spec->shape, input, spec->output_layout);
}

bool qc_conv_normalize(qc_spec *spec, qc_error *error) {
    if (qc_spec_has(spec, QC_OPTION_NO_BIAS)) {
        spec->options &= ~QC_BIT(QC_OPTION_WHOLE_BIAS);
    }
    if (!qc_spec_has(spec, QC_OPTION_ACCUMULATORS)) {
        return true;
    }
    spec->output_layout = QC_LAYOUT_NCHW;
    spec->options &= ~(QC_BIT(QC_OPTION_NO_BIAS) | QC_BIT(QC_OPTION_WHOLE_BIAS));
    qc_error_set(error, "accumulators have no ReLU and no output zero point");
    return !qc_spec_has(spec, QC_OPTION_RELU) && !spec->output_zero_point.given;
}

void qc_conv_result_facets(const qc_spec *spec, qc_facets facets) {
    const bool accumulators = qc_spec_has(spec, QC_OPTION_ACCUMULATORS);
    const char *scaled = spec->schemes & QC_FLOAT_OUTPUTS ? "floats" : "quantized";
    qc_facet_text(facets, "result", accumulators ? "accumulators" : scaled);
    qc_facet_flag(facets, "bias", !accumulators && !qc_spec_has(spec, QC_OPTION_NO_BIAS));
    qc_facet_text(facets, "activation", qc_spec_has(spec, QC_OPTION_RELU) ? "relu" : "none");
}

void qc_conv_facets(const qc_spec *spec, qc_facets facets) {
    qc_window_facets(spec, facets);
    qc_conv_result_facets(spec, facets);
}

#define CONV_MEMBERS                                                                               \
    .has_filters = true, .options = QC_CONV_OPTIONS, .schemes = QC_CONV_SCHEMES,                   \
    .data = QC_CONV_DATA, .has_input_zero_point = true, .has_output_zero_point = true,             \
    .normalize = qc_conv_normalize, .build = build, .fill = qc_conv_fill,                          \
    .facets = qc_conv_facets, .shrink = qc_window_shrink, .take_shape = qc_window_suit_bias,       \
    .work = qc_window_work

const qc_case_op qc_case_conv = {
    QC_WINDOW_OP_MEMBERS,    CONV_MEMBERS,         .name = "conv",
    .kernel_op = QC_OP_CONV, .first_interface = 1, .kinds = qc_window_kinds,
};

const qc_case_op qc_case_deconv = {
    QC_WINDOW_NAME_MEMBERS,       CONV_MEMBERS,         .name = "deconv",
    .kernel_op = QC_OP_DECONV,    .first_interface = 2, .kinds = qc_transposed_kinds,
    .sizes = qc_transposed_sizes,
};
