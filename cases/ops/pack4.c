/* 4-bit weights, from one in each byte to two. A row is the last axis. */
#include "cases/data/draw.h"
#include "cases/matrix/matrix.h"
#include "cases/scheme_draws.h"
#include "cases/schemes.h"
#include "cases/windowless/generate.h"
#include "cases/windowless/windowless.h"
#include "ref/matrices.h"
#include "util/memory.h"

static bool normalize(qc_spec *spec, qc_error *error) {
    return spec->schemes & QC_4BIT_WEIGHTS || qc_error_set(error, "pack4 needs i4w or u4w");
}

static void build(qc_case *built) {
    const qc_spec *spec = &built->spec;
    const qc_type type = spec->schemes & QC_SCHEME_UINT4_WEIGHTS ? QC_TYPE_U8 : QC_TYPE_I8;
    const qc_tensor *input = qc_case_add_tensor(
        built, "input", qc_input_tensor(&spec->shape, QC_ROLE_INPUT, type, spec->input_layout));
    qc_tensor packed =
        qc_input_tensor(&spec->shape, QC_ROLE_OUTPUT, QC_TYPE_U8, spec->output_layout);
    packed.w = qc_divide_up(packed.w, 2);
    qc_case_add_stage(built, spec->kernel, input, qc_case_add_tensor(built, "output", packed));
}

static void fill(qc_case *built, qc_stage *stage, qc_random *random) {
    int8_t *codes = built->values[stage->input->index];
    const size_t count = qc_tensor_elements(stage->input);
    qc_draw_codes(random, built->spec.data, codes, count);
    for (size_t index = 0; index < count; index++) {
        codes[index] = (int8_t)((codes[index] - INT8_MIN) / 16 + qc_weight_least(stage->schemes));
    }
}

static void take_product(qc_spec *spec, bool batched_weights) {
    spec->shape =
        qc_matrix_operand(&spec->shape, batched_weights ? spec->shape.batch : 1, QC_MATRIX_OUTPUTS);
    const uint32_t types = qc_kernel_schemes(spec->kernel) & QC_4BIT_WEIGHTS;
    spec->schemes |= spec->schemes & QC_4BIT_WEIGHTS ? 0 : types & -types;
}

static qc_spec draw_spec(const qc_generator *generator, const qc_kernel *kernel,
                         qc_random *random) {
    qc_spec spec = qc_generator_spec(generator, kernel);
    const uint32_t types = qc_kernel_schemes(kernel) & QC_4BIT_WEIGHTS;
    const uint32_t type = QC_BIT(qc_rotate_bits(types, qc_random_between(random, 0, 1)));
    qc_spec_set_schemes(&spec, (qc_scheme_mixture(&spec, random) & ~QC_4BIT_WEIGHTS) | type);
    return spec;
}

static void generate_small(qc_generator *generator, const qc_kernel *kernel) {
    const qc_counts counts = {48, 400, 4000};
    for (uint32_t draw = 0; draw < qc_generator_count(generator, counts); draw++) {
        qc_random random = qc_generator_random(generator, kernel, "small", draw);
        const qc_suite suite = qc_counts_suite(counts, draw);
        qc_spec spec = draw_spec(generator, kernel, &random);
        const int32_t batch = draw % 5 == 4 ? qc_random_between(&random, 2, 3) : 1;
        const int32_t rows = qc_random_between(&random, 1, 20);
        /* Every remainder by the eight weights of a word. */
        const int32_t width = 8 * qc_random_between(&random, 0, 16) + 1 + (int32_t)draw % 8;
        spec.shape = qc_shape_plain(batch, 1, rows, width);
        spec.shape.rank = batch > 1 ? 4 : 2;
        spec.data = qc_random_one_in(&random, 4) ? QC_DATA_RUNS : QC_DATA_RANDOM;
        qc_layouts_choose(&spec, suite, draw + draw / 8);
        qc_generator_emit(generator, suite, spec);
    }
}

static void generate_large(qc_generator *generator, const qc_kernel *kernel) {
    static const int32_t sizes[][2] = {{1, 1}, {66001, 9}, {3, 530003}, {4099, 8203}};
    const qc_counts counts = {1, 3, 4 * QC_COUNT(sizes)};
    for (uint32_t draw = 0; draw < qc_generator_count(generator, counts); draw++) {
        qc_random random = qc_generator_random(generator, kernel, "large", draw);
        qc_spec spec = draw_spec(generator, kernel, &random);
        const int32_t *size = sizes[draw % QC_COUNT(sizes)];
        spec.shape = qc_shape_plain(1, 1, size[0], size[1]);
        spec.shape.rank = 2;
        qc_layouts_choose(&spec, qc_counts_suite(counts, draw), draw);
        qc_generator_emit(generator, qc_counts_suite(counts, draw), spec);
    }
}

static const qc_generator_kind kinds[] = {
    {.since = 2, .generate = generate_small}, {.since = 2, .generate = generate_large}, {0}};

const qc_case_op qc_case_pack4 = {
    QC_WINDOWLESS_OP_MEMBERS,
    .name = "pack4",
    .kernel_op = QC_OP_PACK4,
    .first_interface = 2,
    .layout_count = 2,
    .options = QC_BIT(QC_OPTION_REPEAT),
    .schemes = QC_4BIT_WEIGHTS | QC_SCHEME_HIGH_NIBBLE_FIRST,
    .data = QC_BIT(QC_DATA_RUNS),
    .normalize = normalize,
    .facets = qc_windowless_facets,
    .build = build,
    .kinds = kinds,
    .take_product = take_product,
    .layouts_share_pipelines = true,
    .fill = fill,
};
