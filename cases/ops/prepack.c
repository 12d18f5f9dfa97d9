/* Weights, from OIHW to the rows that the convs read. */
#include "cases/data/draw.h"
#include "cases/windowless/generate.h"
#include "cases/windowless/windowless.h"
#include "ref/depth.h"
#include "util/memory.h"

static bool normalize(qc_spec *spec, qc_error *error) {
    qc_error_set(error, "\"window\" and \"taps\" exclude each other");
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
    qc_windowless_facets(spec, facets);
    qc_depth_order_facet(spec, facets);
}

static void generate_large(qc_generator *generator, const qc_kernel *kernel) {
    /* All but the last fit a 2D image of the guaranteed size. */
    static const qc_large_shape filters[] = {
        {1, 1, 1, 1, QC_SUITE_SMOKE, QC_SUITE_SMOKE},
        {16381, 7, 1, 1, QC_SUITE_SMOKE, QC_SUITE_SMOKE},
        {5, 1819, 3, 3, QC_SUITE_SMOKE, QC_SUITE_SMOKE},
        {4099, 455, 3, 3, QC_SUITE_STANDARD, QC_SUITE_STANDARD},
        {263003, 3, 1, 1, QC_SUITE_FULL, QC_SUITE_FULL},
    };
    qc_windowless_generate_large(generator, kernel, filters, QC_COUNT(filters));
}

static const qc_generator_kind kinds[] = {{.since = 1, .generate = qc_windowless_generate_small},
                                          {.since = 1, .generate = generate_large},
                                          {0}};

const qc_case_op qc_case_prepack = {
    QC_WINDOWLESS_OP_MEMBERS,
    .name = "prepack",
    .kernel_op = QC_OP_PREPACK,
    .first_interface = 1,
    .layout_count = 2,
    .options =
        QC_BIT(QC_OPTION_WINDOW_ORDER) | QC_BIT(QC_OPTION_PADDED_TAPS) | QC_BIT(QC_OPTION_REPEAT),
    .data = QC_BIT(QC_DATA_RUNS),
    .normalize = normalize,
    .build = build,
    .fill = qc_fill_codes,
    .kinds = kinds,
    .facets = facets_of,
    .may_be_constant = true,
};
