/* The int8 conv, and the float conv that differs from it in its types and has no epilogue. */
#include "cases/data/data.h"
#include "cases/ops/window.h"

/* The storage buffer that every device allows, less the guard bands. */
#define MOST_COLUMNS_BYTES 0x1.ff8p26

static const qc_tensor *add_channel_floats(qc_case *built, const char *label, uint32_t count) {
    return qc_case_add_tensor(built, label,
                              (qc_tensor){.role = QC_ROLE_CONSTANT,
                                          .type = QC_TYPE_F32,
                                          .rank = 1,
                                          .n = 1,
                                          .c = 1,
                                          .h = 1,
                                          .w = count});
}

static const qc_tensor *add_columns(qc_case *built, const qc_shape *shape) {
    const double bytes = (double)shape->batch * shape->groups *
                         (double)qc_round_up(qc_shape_depth(shape), 4) * shape->height.output *
                         (double)qc_round_up(shape->width.output, 4);
    if (!(built->spec.kernel->flags & QC_KERNEL_SHOWS_COLUMNS) || bytes > MOST_COLUMNS_BYTES) {
        return NULL;
    }
    qc_tensor columns = qc_columns_tensor(shape, QC_LAYOUT_4W4C);
    columns.role = QC_ROLE_SCRATCH;
    return qc_case_add_tensor(built, "columns", columns);
}

static qc_type output_type(const qc_spec *spec) {
    if (spec->kernel->op == QC_OP_FCONV) {
        return QC_TYPE_F32;
    }
    return qc_spec_has(spec, QC_OPTION_ACCUMULATORS) ? QC_TYPE_I32 : QC_TYPE_I8;
}

qc_stage *qc_conv_add_stage(qc_case *built, const qc_shape *shape, const qc_tensor *input,
                            qc_layout output_layout) {
    const qc_spec *spec = &built->spec;
    const uint32_t filters = shape->output_channels;
    qc_stage *stage = qc_case_add_stage(built, spec->kernel, input, NULL);
    qc_stage_set_window(stage, shape);
    stage->relu = qc_spec_has(spec, QC_OPTION_RELU);
    stage->weights = qc_case_add_tensor(built, "weights",
                                        (qc_tensor){.role = QC_ROLE_CONSTANT,
                                                    .type = input->type,
                                                    .layout = spec->kernel->weight_layout,
                                                    .n = filters,
                                                    .c = shape->input_channels / shape->groups,
                                                    .h = shape->height.taps,
                                                    .w = shape->width.taps});
    const qc_type type = output_type(spec);
    if (type != QC_TYPE_F32) {
        stage->weight_scales = add_channel_floats(built, "weight_scales", filters);
        stage->columns = add_columns(built, shape);
    }
    if (type == QC_TYPE_I8 && !qc_spec_has(spec, QC_OPTION_NO_BIAS)) {
        stage->bias = add_channel_floats(built, "bias", filters);
    }
    stage->output =
        qc_case_add_tensor(built, "output", qc_output_tensor(shape, filters, type, output_layout));
    return stage;
}

static void build(qc_case *built) {
    const qc_spec *spec = &built->spec;
    const qc_type type = spec->kernel->op == QC_OP_FCONV ? QC_TYPE_F16 : QC_TYPE_I8;
    const qc_tensor *input = qc_case_add_tensor(
        built, "input", qc_input_tensor(&spec->shape, QC_ROLE_INPUT, type, spec->input_layout));
    qc_conv_add_stage(built, &spec->shape, input, spec->output_layout);
}

bool qc_conv_settle(qc_spec *spec, qc_message *message) {
    if (qc_spec_has(spec, QC_OPTION_NO_BIAS)) {
        spec->options &= ~QC_BIT(QC_OPTION_WHOLE_BIAS);
    }
    if (!qc_spec_has(spec, QC_OPTION_ACCUMULATORS)) {
        return true;
    }
    spec->output_layout = QC_LAYOUT_NCHW;
    spec->options &= ~(QC_BIT(QC_OPTION_NO_BIAS) | QC_BIT(QC_OPTION_WHOLE_BIAS));
    qc_message_set(message, "accumulators have no ReLU and no output zero point");
    return !qc_spec_has(spec, QC_OPTION_RELU) && !spec->output_zero_point.given;
}

void qc_conv_facets(const qc_spec *spec, qc_facets facets) {
    qc_window_facets(spec, facets);
    const bool accumulators = qc_spec_has(spec, QC_OPTION_ACCUMULATORS);
    qc_facet_text(facets, "result", accumulators ? "accumulators" : "quantized");
    qc_facet_flag(facets, "bias", !accumulators && !qc_spec_has(spec, QC_OPTION_NO_BIAS));
    qc_facet_text(facets, "activation", qc_spec_has(spec, QC_OPTION_RELU) ? "relu" : "none");
}

const qc_case_op qc_case_conv = {
    QC_WINDOW_OP_MEMBERS,
    .name = "conv",
    .kernel_op = QC_OP_CONV,
    .options = QC_BIT(QC_OPTION_ACCUMULATORS) | QC_BIT(QC_OPTION_NO_BIAS) |
               QC_BIT(QC_OPTION_WHOLE_BIAS) | QC_BIT(QC_OPTION_RELU) | QC_BIT(QC_OPTION_REPEAT),
    .data = QC_BIT(QC_DATA_EXACT) | QC_BIT(QC_DATA_CLOSE) | QC_BIT(QC_DATA_RUNS) |
            QC_BIT(QC_DATA_PEAK) | QC_BIT(QC_DATA_CANCEL) | QC_BIT(QC_DATA_SATURATE),
    .has_input_zero_point = true,
    .has_output_zero_point = true,
    .settle = qc_conv_settle,
    .build = build,
    .fill = qc_fill_conv,
    .kinds = qc_window_kinds,
    .facets = qc_conv_facets,
    .shrink = qc_window_shrink,
};

static bool settle_float(qc_spec *spec, qc_message *message) {
    (void)message;
    spec->options |= QC_BIT(QC_OPTION_F16);
    return true;
}

const qc_case_op qc_case_float_conv = {
    QC_WINDOW_OP_MEMBERS,
    .name = "fconv",
    .kernel_op = QC_OP_FCONV,
    .options = QC_BIT(QC_OPTION_F16) | QC_BIT(QC_OPTION_REPEAT),
    .data = QC_BIT(QC_DATA_EXACT),
    .settle = settle_float,
    .build = build,
    .fill = qc_fill_float_conv,
    .kinds = qc_window_kinds,
    .facets = qc_window_facets,
    .shrink = qc_window_shrink,
};

bool qc_shape_generate(const qc_catalogue *catalogue, uint32_t version, const qc_shape *shape,
                       uint32_t rotation, qc_spec_sink *sink, void *user, qc_message *message) {
    for (uint32_t index = 0; index < catalogue->kernel_count; index++) {
        const qc_kernel *kernel = catalogue->kernels[index];
        if ((kernel->op != QC_OP_CONV && kernel->op != QC_OP_FCONV) ||
            qc_kernel_since(kernel) > version) {
            continue;
        }
        qc_spec spec = {.op = qc_case_op_of(kernel->op),
                        .catalogue = catalogue,
                        .kernel = kernel,
                        .shape = *shape};
        if (kernel->op == QC_OP_CONV && !qc_spec_within_limits(&spec, message)) {
            return false;
        }
        qc_layouts_rotate(&spec, rotation);
        qc_window_suit_bias(&spec);
        if (qc_spec_is_runnable(&spec)) {
            sink(user, &spec);
        }
    }
    return true;
}
