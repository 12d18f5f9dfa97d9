/* Weights, from OIHW to the rows that the convs read. */
#include "cases/data/data.h"
#include "cases/ops/plain.h"

static bool settle(qc_spec *spec, qc_message *message) {
    qc_message_set(message, "\"window\" and \"taps\" exclude each other");
    return !qc_spec_has(spec, QC_OPTION_WINDOW_ORDER) || !qc_spec_has(spec, QC_OPTION_PADDED_TAPS);
}

static void build(qc_case *built) {
    const qc_spec *spec = &built->spec;
    const qc_tensor *input = qc_case_add_tensor(
        built, "input",
        qc_input_tensor(&spec->shape, QC_ROLE_INPUT, QC_TYPE_I8, spec->input_layout));
    const qc_depth_order order = qc_depth_order_of(spec);
    const qc_tensor *output = qc_case_add_tensor(
        built, "output",
        (qc_tensor){.role = QC_ROLE_OUTPUT,
                    .layout = spec->output_layout,
                    .rank = 2,
                    .n = 1,
                    .c = 1,
                    .h = input->n,
                    .w = qc_depth_length(order, input->c, (size_t)input->h * input->w)});
    qc_case_add_stage(built, spec->kernel, input, output)->depth_order = order;
}

static void facets_of(const qc_spec *spec, qc_facets facets) {
    qc_plain_facets(spec, facets);
    qc_depth_order_facet(spec, facets);
}

const qc_case_op qc_case_prepack = {
    QC_PLAIN_OP_MEMBERS,
    .name = "prepack",
    .kernel_op = QC_OP_PREPACK,
    .layout_count = 2,
    .options =
        QC_BIT(QC_OPTION_WINDOW_ORDER) | QC_BIT(QC_OPTION_PADDED_TAPS) | QC_BIT(QC_OPTION_REPEAT),
    .data = QC_BIT(QC_DATA_RUNS),
    .settle = settle,
    .build = build,
    .fill = qc_fill_codes,
    .kinds = qc_plain_kinds,
    .facets = facets_of,
    .describe = qc_plain_describe,
};
