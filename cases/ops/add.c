#include "cases/data/data.h"
#include "cases/ops/plain.h"

static bool settle(qc_spec *spec, qc_message *message) {
    (void)message;
    if (qc_spec_has(spec, QC_OPTION_CONSTANT_B)) {
        spec->input_b_layout = QC_LAYOUT_NCHW;
    }
    return true;
}

static void build(qc_case *built) {
    const qc_spec *spec = &built->spec;
    const qc_shape *shape = &spec->shape;
    const qc_role role_b =
        qc_spec_has(spec, QC_OPTION_CONSTANT_B) ? QC_ROLE_CONSTANT : QC_ROLE_INPUT;
    const qc_tensor *a = qc_case_add_tensor(
        built, "input", qc_input_tensor(shape, QC_ROLE_INPUT, QC_TYPE_I8, spec->input_layout));
    const qc_tensor *b = qc_case_add_tensor(
        built, "input_b", qc_input_tensor(shape, role_b, QC_TYPE_I8, spec->input_b_layout));
    const qc_tensor *output = qc_case_add_tensor(
        built, "output", qc_input_tensor(shape, QC_ROLE_OUTPUT, QC_TYPE_I8, spec->output_layout));
    qc_case_add_stage(built, spec->kernel, a, output)->input_b = b;
}

static void facets_of(const qc_spec *spec, qc_facets facets) {
    qc_plain_facets(spec, facets);
    qc_facet_flag(facets, "alpha", qc_spec_has(spec, QC_OPTION_ALPHA));
    qc_facet_flag(facets, "constant_b", qc_spec_has(spec, QC_OPTION_CONSTANT_B));
    qc_facet_flag(facets, "operand_layouts_differ",
                  !qc_spec_has(spec, QC_OPTION_CONSTANT_B) &&
                      spec->input_layout != spec->input_b_layout);
}

const qc_case_op qc_case_add = {
    QC_PLAIN_OP_MEMBERS,
    .name = "add",
    .kernel_op = QC_OP_ADD,
    .layout_count = 3,
    .options = QC_BIT(QC_OPTION_CONSTANT_B) | QC_BIT(QC_OPTION_ALPHA) | QC_BIT(QC_OPTION_REPEAT),
    .data = QC_BIT(QC_DATA_EXACT) | QC_BIT(QC_DATA_RUNS) | QC_BIT(QC_DATA_CANCEL) |
            QC_BIT(QC_DATA_SATURATE),
    .has_input_zero_point = true,
    .has_output_zero_point = true,
    .settle = settle,
    .build = build,
    .fill = qc_fill_add,
    .kinds = qc_plain_kinds,
    .facets = facets_of,
    .describe = qc_plain_describe,
};
