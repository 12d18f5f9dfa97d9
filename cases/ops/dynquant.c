/* Floats to codes, with a scale and a zero point that the device chooses for each row or block. */
#include "cases/ops/dynquant.h"

#include "cases/data/rows.h"
#include "cases/facets.h"
#include "cases/matrix/matrix.h"
#include "cases/scheme_draws.h"
#include "cases/schemes.h"
#include "cases/windowless/generate.h"
#include "cases/windowless/windowless.h"
#include "ref/matrices.h"
#include "ref/op.h"
#include "util/memory.h"

#define SCHEMES (QC_ACTIVATION_SCHEMES | QC_SCHEME_BLOCK_SCALES | QC_SCHEME_F16_ACTIVATION_SCALES)

qc_tensor qc_block_values(const qc_spec *spec, const qc_tensor *quantized, qc_role role,
                          qc_type type) {
    qc_tensor tensor = *quantized;
    tensor.role = role;
    const bool halves = type == QC_TYPE_F32 && spec->schemes & QC_SCHEME_F16_ACTIVATION_SCALES;
    tensor.type = halves ? QC_TYPE_F16 : type;
    tensor.layout = QC_LAYOUT_NCHW;
    tensor.w = spec->schemes & QC_SCHEME_BLOCK_SCALES ? qc_divide_up(tensor.w, QC_BLOCK_SIZE) : 1;
    return tensor;
}

const qc_stage *qc_dynquant_add_stage(qc_case *built, const qc_kernel *kernel,
                                      const qc_tensor *input, qc_layout output_layout) {
    const qc_spec *spec = &built->spec;
    const uint32_t schemes = spec->schemes & SCHEMES;
    const qc_tensor *scales = qc_case_add_tensor(
        built, "output_scales", qc_block_values(spec, input, QC_ROLE_OUTPUT, QC_TYPE_F32));
    const qc_tensor *zero_points =
        schemes & QC_SCHEME_SYMMETRIC
            ? NULL
            : qc_case_add_tensor(built, "output_zero_points",
                                 qc_block_values(spec, input, QC_ROLE_OUTPUT, QC_TYPE_I32));
    qc_tensor codes = *input;
    codes.role = QC_ROLE_OUTPUT;
    codes.type = qc_input_type(spec->schemes);
    codes.layout = output_layout;
    qc_stage whole = {.input = input,
                      .output = qc_case_add_tensor(built, "output", codes),
                      .schemes = schemes | (codes.type == QC_TYPE_U8 ? QC_SCHEME_UINT8 : 0)};
    kernel = kernel ? kernel : qc_kernel_for_stage(spec->catalogue, QC_OP_DYNQUANT, &whole);
    const qc_tensor *const outputs[] = {scales, zero_points, whole.output};
    qc_stage *step = NULL;
    for (size_t index = 0; index < QC_COUNT(outputs); index++) {
        if (outputs[index]) {
            step = qc_case_add_stage(built, kernel, input, outputs[index]);
            step->schemes = whole.schemes;
            step->output_scales = scales;
            step->output_zero_points = zero_points;
            step->output_min = (int32_t)qc_stage_bounds(&whole).low;
            step->output_max = (int32_t)qc_stage_bounds(&whole).high;
        }
    }
    return step;
}

static void build(qc_case *built) {
    const qc_spec *spec = &built->spec;
    const qc_tensor *input = qc_case_add_tensor(
        built, "input",
        qc_input_tensor(&spec->shape, QC_ROLE_INPUT, qc_float_type(spec), spec->input_layout));
    qc_dynquant_add_stage(built, spec->kernel, input, spec->output_layout);
}

static void fill(qc_case *built, qc_stage *stage, qc_random *random) {
    if (stage->output == stage->output_scales) {
        qc_draw_rows(built, stage->input, qc_block_size(stage), random);
    }
}

static void take_product(qc_spec *spec, bool batched_weights) {
    (void)batched_weights;
    spec->shape = qc_matrix_operand(&spec->shape, spec->shape.batch, QC_MATRIX_ROWS);
    if (qc_kernel_float_types(spec->kernel) == QC_BIT(QC_TYPE_F16)) {
        spec->options |= QC_BIT(QC_OPTION_F16);
    }
}

static void facets_of(const qc_spec *spec, qc_facets facets) {
    qc_windowless_facets(spec, facets);
    const bool blocks = (spec->schemes & QC_SCHEME_BLOCK_SCALES) != 0;
    qc_facet_text(facets, "output_scaling", blocks ? "block" : "row");
    if (blocks) {
        qc_facet_flag(facets, "partial_group", spec->shape.width.input % QC_BLOCK_SIZE != 0);
    }
}

/* Short rows, rows near a multiple of a block or of the kernel's step, and long ones. */
static int32_t draw_width(const qc_kernel *kernel, qc_random *random, uint32_t draw) {
    const int32_t any = qc_random_between(random, 1, 4 * QC_BLOCK_SIZE);
    const int32_t widths[] = {any, qc_size_near_edge(QC_BLOCK_SIZE, draw / 7),
                              qc_size_near_edge(qc_tile_edge(kernel->tile_depth), draw / 7),
                              QC_BLOCK_SIZE * (1 + (int32_t)draw / 7 % 12)};
    return draw % 7 == 6 ? qc_random_between(random, 300, 4200) : widths[draw % 7 % 4];
}

static void generate_small(qc_generator *generator, const qc_kernel *kernel) {
    static const qc_data kinds[] = {QC_DATA_RANDOM, QC_DATA_ROWS, QC_DATA_CLOSE,  QC_DATA_ROWS,
                                    QC_DATA_RANDOM, QC_DATA_ROWS, QC_DATA_RANDOM, QC_DATA_EXTREME};
    const qc_counts counts = {80, 640, 6400};
    const uint32_t types = qc_kernel_float_types(kernel);
    for (uint32_t draw = 0; draw < qc_generator_count(generator, counts); draw++) {
        qc_random random = qc_generator_random(generator, kernel, "rows", draw);
        const qc_suite suite = qc_counts_suite(counts, draw);
        qc_spec spec = qc_generator_spec(generator, kernel);
        const int32_t rank = draw % 5 == 0 ? 4 : 2;
        const int32_t batch = rank == 4 ? qc_random_between(&random, 1, 3) : 1;
        const int32_t channels = rank == 4 ? qc_random_between(&random, 1, 3) : 1;
        qc_spec_set_schemes(&spec, qc_scheme_mixture(&spec, &random));
        /* An fp16 scale can give a fifth of its codes two answers, so one alone proves little. */
        const int32_t least_rows = spec.schemes & QC_SCHEME_F16_ACTIVATION_SCALES ? 9 : 1;
        const int32_t rows = qc_random_between(&random, least_rows, 18);
        spec.shape = qc_shape_plain(batch, channels, rows, draw_width(kernel, &random, draw));
        spec.shape.rank = rank;
        spec.data = kinds[draw % QC_COUNT(kinds)];
        if (qc_rotate_bits(types, qc_random_between(&random, 0, 1)) == QC_TYPE_F16) {
            spec.options |= QC_BIT(QC_OPTION_F16);
        }
        spec.options |= qc_random_one_in(&random, 32) ? QC_BIT(QC_OPTION_REPEAT) : 0;
        qc_layouts_choose(&spec, suite, draw);
        qc_generator_emit(generator, suite, spec);
    }
}

static void generate_large(qc_generator *generator, const qc_kernel *kernel) {
    static const qc_large_shape tensors[] = {
        {1, 1, 1, 1, QC_SUITE_SMOKE, QC_SUITE_SMOKE},
        {1, 1, 2, 66003, QC_SUITE_STANDARD, QC_SUITE_STANDARD},
        {1, 1, 66001, 5, QC_SUITE_STANDARD, QC_SUITE_STANDARD},
        {1, 1, 4099, 4101, QC_SUITE_FULL, QC_SUITE_FULL},
    };
    qc_windowless_generate_large(generator, kernel, tensors, QC_COUNT(tensors));
}

static uint64_t pipeline_variant(const qc_spec *spec) {
    return spec->schemes & QC_SCHEME_BLOCK_SCALES;
}

static const qc_generator_kind kinds[] = {
    {.since = 2, .generate = generate_small}, {.since = 2, .generate = generate_large}, {0}};

const qc_case_op qc_case_dynquant = {
    QC_WINDOWLESS_OP_MEMBERS,
    .name = "dynquant",
    .kernel_op = QC_OP_DYNQUANT,
    .first_interface = 2,
    .layout_count = 2,
    .options = QC_BIT(QC_OPTION_F16) | QC_BIT(QC_OPTION_REPEAT),
    .schemes = SCHEMES,
    .data = QC_BIT(QC_DATA_CLOSE) | QC_BIT(QC_DATA_EXTREME) | QC_BIT(QC_DATA_ROWS),
    .facets = facets_of,
    .build = build,
    .kinds = kinds,
    .take_product = take_product,
    .pipeline_variant = pipeline_variant,
    .layouts_share_pipelines = true,
    .fill = fill,
    .unsupported = qc_unsupported_float_type,
};
