/* Several stages in one job. The name gives the first conv, and the recipe the rest. */
#include "cases/facets.h"
#include "cases/ops/conv.h"
#include "cases/shrink.h"
#include "cases/window/generate.h"
#include "cases/window/window.h"
#include "util/memory.h"

#define SHARING (QC_BIT(QC_OPTION_REUSE) | QC_BIT(QC_OPTION_ALIAS))

/* A stage whose output has its input's sizes. */
static qc_stage *add_elementwise(qc_case *built, qc_op op, const qc_tensor *input, qc_type type,
                                 qc_layout layout) {
    const qc_tensor *output = qc_case_add_tensor(built, "output",
                                                 (qc_tensor){.role = QC_ROLE_OUTPUT,
                                                             .type = type,
                                                             .layout = layout,
                                                             .n = input->n,
                                                             .c = input->c,
                                                             .h = input->h,
                                                             .w = input->w});
    qc_stage *stage = qc_case_add_stage(built, NULL, input, output);
    stage->schemes &= QC_ACTIVATION_SCHEMES;
    stage->kernel = qc_kernel_for_stage(built->spec.catalogue, op, stage);
    return stage;
}

static qc_axis later_axis(const qc_axis *first, uint32_t input, int32_t stride) {
    const int32_t taps = first->taps > 1 ? 3 : 1;
    return qc_axis_make((int32_t)input, taps, stride, 0, taps / 2, taps / 2);
}

/* A conv like the first that keeps the channels, and writes the other layout of the two. */
static qc_stage *add_later_conv(qc_case *built, const qc_tensor *input, int32_t stride) {
    const qc_spec *spec = &built->spec;
    qc_shape shape = spec->shape;
    shape.groups = shape.input_channels == shape.groups ? shape.output_channels : shape.groups;
    shape.input_channels = shape.output_channels;
    shape.height = later_axis(&shape.height, input->h, stride);
    shape.width = later_axis(&shape.width, input->w, stride);
    const qc_layout layout =
        input->layout == spec->output_layout ? spec->input_layout : spec->output_layout;
    qc_stage *stage = qc_conv_add_stage(built, &shape, input, layout);
    if (!(spec->kernel->input_layouts & QC_BIT(input->layout)) ||
        !(spec->kernel->output_layouts & QC_BIT(layout))) {
        stage->kernel = NULL;
    }
    return stage;
}

static void share_memory(qc_case *built, const qc_tensor *later, const qc_tensor *earlier) {
    if (built->spec.options & SHARING) {
        qc_case_writable(built, later)->reuses = earlier;
        qc_case_writable(built, later)->aliases = qc_spec_has(&built->spec, QC_OPTION_ALIAS);
    }
}

static void build(qc_case *built) {
    const qc_spec *spec = &built->spec;
    const qc_type codes = qc_input_type(spec->schemes);
    const bool floats = spec->recipe == QC_RECIPE_FLOATS;
    const qc_tensor *input = qc_case_add_tensor(
        built, "input",
        qc_input_tensor(&spec->shape, QC_ROLE_INPUT, floats ? qc_float_type(spec) : codes,
                        floats ? QC_LAYOUT_NCHW : spec->input_layout));
    if (floats) {
        input = add_elementwise(built, QC_OP_QUANTIZE, input, codes, spec->input_layout)->output;
    }
    const qc_tensor *first =
        qc_conv_add_stage(built, &spec->shape, input, spec->output_layout)->output;
    if (floats) {
        add_elementwise(built, QC_OP_DEQUANTIZE, first, qc_float_type(spec), QC_LAYOUT_NCHW);
        return;
    }
    const int32_t stride = spec->recipe == QC_RECIPE_FUNNEL ? 2 : 1;
    const qc_tensor *second = add_later_conv(built, first, stride)->output;
    if (spec->recipe == QC_RECIPE_STACK) {
        return;
    }
    const qc_tensor *third = add_later_conv(built, second, stride)->output;
    if (spec->recipe == QC_RECIPE_FUNNEL) {
        share_memory(built, third, first);
        share_memory(built, add_later_conv(built, third, stride)->output, second);
        return;
    }
    qc_stage *sum = add_elementwise(built, QC_OP_ADD, third, codes, second->layout);
    sum->input_b = first;
    share_memory(built, sum->output, second);
}

static bool can_share(qc_recipe recipe) {
    return recipe == QC_RECIPE_RESIDUAL || recipe == QC_RECIPE_FUNNEL;
}

static bool normalize(qc_spec *spec, qc_error *error) {
    if (spec->recipe == QC_RECIPE_NONE) {
        qc_error_set(error, "a chain needs one of floats, stack, residual and funnel");
    } else if (qc_spec_has(spec, QC_OPTION_F16) && spec->recipe != QC_RECIPE_FLOATS) {
        qc_error_set(error, "f16 goes with floats");
    } else if (spec->input_zero_point.given && spec->recipe == QC_RECIPE_FLOATS) {
        qc_error_set(error, "the input of floats has no zero point; zo gives that of each stage");
    } else if ((spec->options & SHARING) == SHARING ||
               (spec->options & SHARING && !can_share(spec->recipe))) {
        qc_error_set(error, "either reuse or alias goes with residual or funnel");
    } else {
        return qc_conv_normalize(spec, error);
    }
    return false;
}

static void draw_state(qc_spec *spec, uint32_t turn) {
    static const uint32_t states[] = {0,
                                      QC_BIT(QC_OPTION_REUSE),
                                      QC_BIT(QC_OPTION_ALIAS),
                                      QC_BIT(QC_OPTION_SUBMITS),
                                      QC_BIT(QC_OPTION_REPEAT),
                                      QC_BIT(QC_OPTION_ALIAS) | QC_BIT(QC_OPTION_SUBMITS)};
    spec->options = states[turn % QC_COUNT(states)];
    if (!can_share(spec->recipe)) {
        spec->options &= ~SHARING;
    }
    if (spec->recipe == QC_RECIPE_FLOATS && turn % 2 == 1) {
        spec->options |= QC_BIT(QC_OPTION_F16);
    }
}

static void generate(qc_generator *generator, const qc_kernel *kernel) {
    const bool in_smoke = kernel == qc_kernel_first_of_op(generator->catalogue, kernel->op) ||
                          (kernel->flags & QC_KERNEL_SHOWS_COLUMNS &&
                           qc_kernel_is_first_of_family(generator->catalogue, kernel));
    const qc_counts counts = {in_smoke ? 24 : 0, 48, 480};
    for (uint32_t draw = 0; draw < qc_generator_count(generator, counts); draw++) {
        qc_random random = qc_generator_random(generator, kernel, "chain", draw);
        const qc_suite suite = qc_counts_suite(counts, draw);
        qc_spec spec = qc_generator_spec(generator, kernel);
        spec.recipe = 1 + draw % (QC_RECIPE_COUNT - 1);
        draw_state(&spec, draw / (QC_RECIPE_COUNT - 1));
        if (qc_random_one_in(&random, 2)) {
            spec.options |= QC_BIT(QC_OPTION_RELU);
        }
        spec.data = qc_random_one_in(&random, 4) ? QC_DATA_EXACT : QC_DATA_RANDOM;
        qc_constraints constraints = qc_constraints_any(&random);
        if (spec.recipe == QC_RECIPE_FUNNEL) {
            constraints.width = qc_random_between(&random, 17, 30);
        }
        qc_window_draw(&spec, constraints, &random);
        qc_layouts_choose(&spec, suite, suite == QC_SUITE_SMOKE ? 0 : draw / 3);
        qc_generator_emit(generator, suite, spec);
    }
}

static void facets_of(const qc_spec *spec, qc_facets facets) {
    qc_conv_facets(spec, facets);
    qc_facet_text(facets, "recipe", qc_recipe_name(spec->recipe));
}

/* Fewer stages come first: the first conv alone, then it and the second. */
static void shrink(const qc_spec *spec, qc_shrinker shrinker) {
    qc_spec alone = *spec;
    alone.op = &qc_case_conv;
    alone.recipe = QC_RECIPE_NONE;
    alone.options &= qc_case_conv.options;
    qc_shrinker_offer(shrinker, alone);
    if (can_share(spec->recipe)) {
        qc_spec stack = *spec;
        stack.recipe = QC_RECIPE_STACK;
        stack.options &= ~SHARING;
        qc_shrinker_offer(shrinker, stack);
    }
    qc_window_shrink(spec, shrinker);
}

const qc_case_op qc_case_chain = {
    QC_WINDOW_OP_MEMBERS,
    .name = "chain",
    .kernel_op = QC_OP_CONV,
    .first_interface = 1,
    .has_filters = true,
    .options = QC_BIT(QC_OPTION_F16) | QC_BIT(QC_OPTION_NO_BIAS) | QC_BIT(QC_OPTION_WHOLE_BIAS) |
               QC_BIT(QC_OPTION_RELU) | SHARING | QC_BIT(QC_OPTION_SUBMITS) |
               QC_BIT(QC_OPTION_REPEAT),
    .schemes = QC_CHAIN_SCHEMES,
    .data = QC_BIT(QC_DATA_EXACT),
    .has_input_zero_point = true,
    .has_output_zero_point = true,
    .has_recipe = true,
    .normalize = normalize,
    .build = build,
    .kinds = (const qc_generator_kind[]){{1, generate, .uses_other_kernels = true}, {0}},
    .facets = facets_of,
    .shrink = shrink,
};
