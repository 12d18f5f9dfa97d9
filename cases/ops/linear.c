/* Rows of activations times a matrix of quantized weights. */
#include "cases/facets.h"
#include "cases/matrix/matrix.h"
#include "cases/ops/conv.h"
#include "cases/ops/dynquant.h"
#include "cases/ops/linear_data.h"
#include "cases/shrink.h"
#include "cases/window/window.h"
#include "ref/matrices.h"

static qc_tensor rows_of(const qc_spec *spec, qc_matrix_axis length, qc_role role, qc_type type,
                         qc_layout layout) {
    return (qc_tensor){.role = role,
                       .type = type,
                       .layout = layout,
                       .n = spec->shape.batch,
                       .c = 1,
                       .h = qc_matrix_size(&spec->shape, QC_MATRIX_ROWS),
                       .w = qc_matrix_size(&spec->shape, length)};
}

static const qc_tensor *add_input(qc_case *built, qc_type type, qc_layout layout) {
    return qc_case_add_tensor(built, "input",
                              rows_of(&built->spec, QC_MATRIX_DEPTH, QC_ROLE_INPUT, type, layout));
}

static qc_stage *add_stage_with_input(qc_case *built) {
    const qc_spec *spec = &built->spec;
    if (qc_spec_has(spec, QC_OPTION_DYNAMIC)) {
        const qc_stage *first = qc_dynquant_add_stage(
            built, NULL, add_input(built, qc_float_type(spec), QC_LAYOUT_NCHW), spec->input_layout);
        qc_stage *stage = qc_case_add_stage(built, spec->kernel, first->output, NULL);
        stage->input_scales = first->output_scales;
        stage->input_zero_points = first->output_zero_points;
        return stage;
    }
    const qc_type floats = spec->schemes & QC_SCHEME_F16_INPUT ? QC_TYPE_F16 : QC_TYPE_F32;
    const qc_type type = spec->schemes & QC_FLOAT_INPUTS ? floats : qc_input_type(spec->schemes);
    const qc_tensor *input = add_input(built, type, spec->input_layout);
    qc_stage *stage = qc_case_add_stage(built, spec->kernel, input, NULL);
    if (spec->schemes & QC_INPUT_SCALES) {
        stage->input_scales = qc_case_add_tensor(
            built, "input_scales", qc_block_values(spec, input, QC_ROLE_INPUT, QC_TYPE_F32));
    }
    if (spec->schemes & QC_INPUT_SCALES && !(spec->schemes & QC_SCHEME_SYMMETRIC)) {
        stage->input_zero_points = qc_case_add_tensor(
            built, "input_zero_points", qc_block_values(spec, input, QC_ROLE_INPUT, QC_TYPE_I32));
    }
    return stage;
}

/* A value for each output, or with `groups` a row of that many for each. */
static const qc_tensor *add_constant(qc_case *built, const char *label, qc_type type,
                                     uint32_t groups) {
    const uint32_t outputs = qc_matrix_size(&built->spec.shape, QC_MATRIX_OUTPUTS);
    return qc_case_add_tensor(built, label,
                              (qc_tensor){.role = QC_ROLE_CONSTANT,
                                          .type = type,
                                          .rank = groups ? 2 : 1,
                                          .n = 1,
                                          .c = 1,
                                          .h = groups ? outputs : 1,
                                          .w = groups ? groups : outputs});
}

static void add_weights(qc_case *built, qc_stage *stage) {
    const qc_spec *spec = &built->spec;
    const uint32_t schemes = spec->schemes;
    const bool batched = (schemes & QC_SCHEME_BATCHED_WEIGHTS) != 0;
    stage->weights = qc_case_add_tensor(
        built, "weights",
        (qc_tensor){.role = QC_ROLE_CONSTANT,
                    .type = schemes & QC_4BIT_WEIGHTS ? QC_TYPE_U8 : qc_weight_type(schemes),
                    .rank = batched ? 4 : 2,
                    .n = batched ? spec->shape.batch : 1,
                    .c = 1,
                    .h = qc_matrix_size(&spec->shape, QC_MATRIX_OUTPUTS),
                    .w = qc_weight_row_bytes(schemes, stage->input->w)});
    stage->group_size = spec->group_size;
    const uint32_t groups = spec->group_size ? qc_divide_up(stage->input->w, spec->group_size) : 0;
    const qc_type floats = schemes & QC_SCHEME_F16_SCALES ? QC_TYPE_F16 : QC_TYPE_F32;
    stage->weight_scales = add_constant(built, "weight_scales", floats, groups);
    if (schemes & QC_SCHEME_CHANNEL_ZERO_POINTS) {
        stage->weight_zero_points = add_constant(built, "weight_zero_points", QC_TYPE_I32, groups);
    }
    if (schemes & QC_SCHEME_WEIGHT_OFFSETS) {
        stage->weight_offsets = add_constant(built, "weight_offsets", floats, groups);
    }
}

static void build(qc_case *built) {
    const qc_spec *spec = &built->spec;
    qc_stage *stage = add_stage_with_input(built);
    stage->relu = qc_spec_has(spec, QC_OPTION_RELU);
    add_weights(built, stage);
    const qc_type type = qc_conv_output_type(spec);
    if (type != QC_TYPE_I32 && !qc_spec_has(spec, QC_OPTION_NO_BIAS)) {
        const bool whole = (spec->schemes & QC_SCHEME_INT32_BIAS) != 0;
        stage->bias = add_constant(built, "bias", whole ? QC_TYPE_I32 : QC_TYPE_F32, 0);
    }
    stage->output = qc_case_add_tensor(
        built, "output",
        rows_of(spec, QC_MATRIX_OUTPUTS, QC_ROLE_OUTPUT, type, spec->output_layout));
}

static bool normalize(qc_spec *spec, qc_error *error) {
    const uint32_t schemes = spec->schemes;
    const bool dynamic = qc_spec_has(spec, QC_OPTION_DYNAMIC);
    const bool float_sums = (schemes & QC_FLOAT_SUMS) != 0;
    if (float_sums &&
        (!(schemes & QC_FLOAT_OUTPUTS) || qc_spec_has(spec, QC_OPTION_ACCUMULATORS))) {
        qc_error_set(error, "with %s the sums are floats, so it needs f32out or f16out, and no acc",
                     qc_scheme_name(schemes & QC_FLOAT_SUMS));
    } else if (float_sums && qc_spec_has(spec, QC_OPTION_WHOLE_BIAS)) {
        qc_error_set(error, "wholebias goes with sums of integers");
    } else if (float_sums && spec->data == QC_DATA_BESIDE) {
        qc_error_set(error, "beside goes with sums of integers");
    } else if (dynamic && !(schemes & QC_INPUT_SCALES)) {
        qc_error_set(error, "dynamic needs rowscales or blockscales");
    } else if (qc_spec_has(spec, QC_OPTION_F16) && !dynamic) {
        qc_error_set(error, "f16 goes with dynamic; there are also f16in, f16out and f16scales");
    } else if (spec->input_zero_point.given && schemes & (QC_FLOAT_INPUTS | QC_INPUT_SCALES)) {
        qc_error_set(error, "zi goes with an input that has one scale");
    } else if (spec->data == QC_DATA_ROWS && !dynamic && !(schemes & QC_FLOAT_INPUTS)) {
        qc_error_set(error, "rows goes with f32in, f16in or dynamic");
    } else {
        return qc_conv_normalize(spec, error);
    }
    return false;
}

static void take_product(qc_spec *spec, bool batched_weights) {
    spec->schemes |= batched_weights ? QC_SCHEME_BATCHED_WEIGHTS : 0;
}

static void take_shape(qc_spec *spec) {
    if (spec->kernel->flags & QC_KERNEL_NO_BIAS) {
        spec->options |= QC_BIT(QC_OPTION_NO_BIAS);
    }
    if (!((spec->schemes | spec->kernel->required_schemes) & QC_FLOAT_SUMS)) {
        qc_window_suit_bias(spec);
    }
}

static void facets_of(const qc_spec *spec, qc_facets facets) {
    qc_matrix_facets(spec, facets);
    qc_conv_result_facets(spec, facets);
    qc_facet_text(facets, "sums", spec->schemes & QC_FLOAT_SUMS ? "floats" : "integers");
    if (spec->schemes & QC_INPUT_SCALES) {
        qc_facet_flag(facets, "dynamic", qc_spec_has(spec, QC_OPTION_DYNAMIC));
    }
}

/* An fp16 output hides all but large errors, and a narrower type is no simpler. */
static void widen(const qc_spec *spec, qc_scheme half, qc_scheme single, qc_shrinker shrinker) {
    if (spec->schemes & half) {
        qc_spec candidate = *spec;
        qc_spec_set_schemes(&candidate, (spec->schemes & ~half) | single);
        qc_shrinker_offer(shrinker, candidate);
    }
}

/* The first stage alone comes first. */
static void shrink(const qc_spec *spec, qc_shrinker shrinker) {
    if (qc_spec_has(spec, QC_OPTION_DYNAMIC)) {
        qc_case built;
        qc_case_build(&built, spec);
        const qc_stage *first = built.stages;
        qc_shrinker_offer(
            shrinker,
            (qc_spec){.op = &qc_case_dynquant,
                      .catalogue = spec->catalogue,
                      .kernel = first->kernel,
                      .output_layout = spec->input_layout,
                      .shape = qc_shape_plain(spec->shape.batch, 1, (int32_t)first->input->h,
                                              (int32_t)first->input->w),
                      .options = spec->options & qc_case_dynquant.options,
                      .schemes = first->schemes,
                      .data = spec->data == QC_DATA_ROWS ? QC_DATA_ROWS : QC_DATA_RANDOM});
    }
    qc_matrix_shrink(spec, shrinker);
    widen(spec, QC_SCHEME_F16_OUTPUT, QC_SCHEME_F32_OUTPUT, shrinker);
    widen(spec, QC_SCHEME_F16_INPUT, QC_SCHEME_F32_INPUT, shrinker);
}

static qc_work work_of(const qc_stage *stage) {
    const qc_tensor *output = stage->output;
    const qc_kernel *kernel = stage->kernel;
    const size_t depth = stage->input->w;
    /* A tile takes its rows from all of the batch that meets one matrix of weights. */
    const uint32_t matrices = stage->weights->n;
    const size_t rows = (size_t)(output->n / matrices) * output->h;
    return (qc_work){.multiply_adds = (double)qc_tensor_elements(output) * (double)depth,
                     .tiled_multiply_adds =
                         matrices * (double)qc_round_up(rows, qc_tile_edge(kernel->tile_width)) *
                         (double)qc_round_up(output->w, qc_tile_edge(kernel->tile_channels)) *
                         (double)qc_round_up(depth, qc_tile_edge(kernel->tile_depth)),
                     .depth = (double)depth};
}

static const char *unsupported(const qc_stage *stage) {
    const uint32_t size = QC_BIT(stage->group_size / QC_GROUP_STEP);
    return stage->group_size && !(qc_kernel_group_sizes(stage->kernel) & size)
               ? "this size of groups"
               : NULL;
}

/* The width of the weights changes the inner loop only where they are turned into floats. */
static uint64_t pipeline_variant(const qc_spec *spec) {
    return spec->schemes & QC_FLOAT_INPUTS ? (uint64_t)qc_weight_levels(spec->schemes) : 0;
}

const qc_case_op qc_case_linear = {
    .name = "linear",
    .kernel_op = QC_OP_LINEAR,
    .first_interface = 2,
    .layout_count = 2,
    .has_filters = true,
    .options = QC_CONV_OPTIONS | QC_BIT(QC_OPTION_F16) | QC_BIT(QC_OPTION_DYNAMIC),
    .schemes = QC_CONV_SCHEMES | QC_FLOAT_SUMS | QC_SCHEME_HIGH_NIBBLE_FIRST |
               QC_SCHEME_BATCHED_WEIGHTS | QC_SCHEME_F16_ACTIVATION_SCALES |
               QC_SCHEME_SIGNED_SCALES,
    .data = QC_CONV_DATA | QC_BIT(QC_DATA_ROWS),
    .has_input_zero_point = true,
    .has_output_zero_point = true,
    .parse = qc_matrix_parse,
    .print = qc_matrix_print,
    .normalize = normalize,
    .facets = facets_of,
    .describe = qc_matrix_describe,
    .build = build,
    .kinds = qc_matrix_kinds,
    .take_shape = take_shape,
    .take_product = take_product,
    .shrink = shrink,
    .sizes = qc_matrix_sizes,
    .pipeline_variant = pipeline_variant,
    .layouts_share_pipelines = true,
    .fill = qc_linear_fill,
    .work = work_of,
    .unsupported = unsupported,
};
