#include "cases/data/draw.h"
#include "cases/window/generate.h"
#include "cases/window/window.h"

static void build(qc_case *built) {
    const qc_spec *spec = &built->spec;
    const qc_tensor *input = qc_case_add_tensor(
        built, "input",
        qc_input_tensor(&spec->shape, QC_ROLE_INPUT, QC_TYPE_I8, spec->input_layout));
    const qc_tensor *output =
        qc_case_add_tensor(built, "output", qc_columns_tensor(&spec->shape, spec->output_layout));
    qc_stage *stage = qc_case_add_stage(built, spec->kernel, input, output);
    qc_stage_set_window(stage, &spec->shape);
    stage->depth_order = qc_depth_order_of(spec);
}

static void facets_of(const qc_spec *spec, qc_facets facets) {
    qc_window_facets(spec, facets);
    qc_depth_order_facet(spec, facets);
}

const qc_case_op qc_case_im2col = {
    QC_WINDOW_OP_MEMBERS,
    .name = "im2col",
    .kernel_op = QC_OP_IM2COL,
    .first_interface = 1,
    .options = QC_BIT(QC_OPTION_WINDOW_ORDER) | QC_BIT(QC_OPTION_REPEAT),
    .data = QC_BIT(QC_DATA_RUNS),
    .has_input_zero_point = true,
    .build = build,
    .fill = qc_fill_codes,
    .kinds = qc_window_kinds,
    .facets = facets_of,
    .shrink = qc_window_shrink,
    .may_be_constant = true,
};
