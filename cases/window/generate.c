/* Each variation goes through one thing in order, and leaves the rest to chance. */
#include "cases/window/generate.h"

#include "cases/window/combinations.h"
#include "cases/window/layers.h"
#include "cases/window/phases.h"
#include "cases/window/schemes.h"
#include "cases/window/transposed.h"
#include "cases/window/window.h"
#include "ref/accumulate.h"
#include "util/memory.h"

#include <string.h>

#define EVERY_GROUP_COUNT_UP_TO 32

typedef struct draw {
    qc_spec spec;
    qc_constraints constraints;
    qc_random random;
    uint32_t number;
    uint32_t layout_turn;
    bool keeps_epilogue; /* the variation has set the options itself */
} draw;

void qc_window_draw(qc_spec *spec, qc_constraints constraints, qc_random *random) {
    spec->shape = qc_constraints_draw_shape(constraints, spec->kernel, random);
    if (!spec->op->has_filters) {
        spec->shape.output_channels = 0;
    }
    spec->options &= spec->op->options;
    qc_transposed_suit_options(spec);
    qc_window_suit_bias(spec);
}

/* Bias or none, ReLU or none, and the zero points. */
static void draw_epilogue(qc_spec *spec, qc_random *random) {
    /* Only a bias can cancel, or be aimed at a tie. */
    const bool needs_bias = spec->data == QC_DATA_CANCEL || spec->data == QC_DATA_CLOSE;
    if (qc_random_one_in(random, 5) && !needs_bias) {
        spec->options |= QC_BIT(QC_OPTION_NO_BIAS);
    }
    if (qc_random_one_in(random, 3)) {
        spec->options |= QC_BIT(QC_OPTION_RELU);
    }
    if (qc_random_one_in(random, 2) && spec->kernel->flags & QC_KERNEL_ALL_DEPTH_ORDERS) {
        spec->options |= QC_BIT(QC_OPTION_WINDOW_ORDER);
    }
    /* Exact data is the only kind in which a float conv has one answer. */
    if (qc_random_one_in(random, 2) && spec->op->options & QC_BIT(QC_OPTION_F16)) {
        spec->data = QC_DATA_EXACT;
    }
    qc_draw_zero_points(spec, random);
}

static void vary_groups(draw *one) {
    static const int32_t larger[] = {33, 48, 64, 100, 256};
    const uint32_t count = EVERY_GROUP_COUNT_UP_TO + QC_COUNT(larger);
    const uint32_t kind = one->number % QC_GROUP_CLASS_COUNT;
    /* The count is prime, so these steps reach every one, and the first few are spread out. */
    const uint32_t which = (one->number / QC_GROUP_CLASS_COUNT * 8 + kind * 2 + 1) % count;
    one->constraints.group_class = kind;
    one->constraints.groups = which < EVERY_GROUP_COUNT_UP_TO
                                  ? (int32_t)which + 1
                                  : larger[which - EVERY_GROUP_COUNT_UP_TO];
}

static void vary_layouts(draw *one) {
    one->constraints.group_class =
        one->number / qc_layouts_count(&one->spec) % QC_GROUP_CLASS_COUNT;
    one->constraints.groups = qc_random_between(&one->random, 2, 9);
    one->layout_turn = one->number;
}

static void vary_tile_edges(draw *one) {
    const qc_kernel *kernel = one->spec.kernel;
    const uint32_t first = one->number;
    const uint32_t second = first + first / QC_EDGE_SIZES;
    const uint32_t third = second + first + first / QC_EDGE_SIZES / QC_EDGE_SIZES;
    const int32_t channels = qc_size_near_edge(qc_tile_edge(kernel->tile_channels), second);
    one->constraints = (qc_constraints){
        .geometry = qc_random_one_in(&one->random, 2) ? QC_WINDOW_POINT : QC_WINDOW_SAME,
        .groups = 1,
        .group_inputs = qc_size_near_edge(qc_tile_edge(kernel->tile_depth), third),
        .group_outputs = channels,
        .width = qc_size_near_edge(qc_tile_edge(kernel->tile_width), first)};
    if (kernel->flags & QC_KERNEL_ONLY_DEPTHWISE) {
        one->constraints.groups = channels;
        one->constraints.group_outputs = 1;
    } else if (qc_random_one_in(&one->random, 4)) {
        one->constraints.groups = 2;
    }
}

static void vary_geometry(draw *one) {
    one->constraints.geometry = one->number % QC_WINDOW_CLASS_COUNT;
}

/* Asks for about that many products in an output: by its window, for a depthwise kernel. */
static void deepen(draw *one, int32_t depth) {
    one->constraints = (qc_constraints){.groups = 1,
                                        .batch = 1,
                                        .group_inputs = depth,
                                        .group_outputs = 9,
                                        .height = 2,
                                        .width = 6,
                                        .taps = 1};
    if (one->spec.kernel->flags & QC_KERNEL_ONLY_DEPTHWISE) {
        while ((one->constraints.taps + 1) * (one->constraints.taps + 1) <= depth) {
            one->constraints.taps++;
        }
        one->constraints.groups = 3;
        one->constraints.group_outputs = 3;
    }
}

static void vary_data(draw *one) {
    qc_spec *spec = &one->spec;
    spec->data = qc_data_rotate(spec, one->number);
    if (spec->data == QC_DATA_PEAK) {
        /* Past 2^16, and past 2^24. */
        deepen(one, qc_random_one_in(&one->random, 3) ? qc_random_between(&one->random, 9, 70)
                                                      : qc_random_between(&one->random, 600, 1300));
    } else if (spec->data == QC_DATA_CANCEL) {
        /* Padding would take products away from the border, and leave its bias uncancelled. */
        one->constraints.taps = qc_random_between(&one->random, 1, 3);
    } else if (spec->data == QC_DATA_CLOSE) {
        one->constraints.groups = qc_random_between(&one->random, 4, 9);
        one->constraints.group_outputs = qc_random_between(&one->random, 5, 12);
    }
}

static void vary_accumulators(draw *one) {
    static const qc_data kinds[] = {QC_DATA_PEAK, QC_DATA_RANDOM, QC_DATA_RUNS, QC_DATA_RANDOM};
    one->spec.options = QC_BIT(QC_OPTION_ACCUMULATORS);
    one->spec.data = kinds[one->number % 4];
    if (one->spec.data == QC_DATA_PEAK) {
        deepen(one, qc_random_between(&one->random, 700, 1300));
    }
    qc_draw_zero_points(&one->spec, &one->random);
    /* Each input layout is a pipeline, and smoke has room for one. */
    one->layout_turn = one->number < 8 ? 0 : one->number / 4;
    one->keeps_epilogue = true;
}

/* Layers as networks have them, where tuned kernels take paths that small shapes never reach. */
static void vary_layers(draw *one) {
    static const qc_window_class geometries[] = {QC_WINDOW_SAME, QC_WINDOW_POINT, QC_WINDOW_HALVING,
                                                 QC_WINDOW_POINT};
    const int32_t scale = one->number < 12 ? 1 : qc_random_between(&one->random, 1, 3);
    const int32_t pixels = qc_random_between(&one->random, 7, 12 * scale);
    qc_constraints *constraints = &one->constraints;
    *constraints = (qc_constraints){.geometry = geometries[one->number % 4],
                                    .groups = one->number % 3 == 2 ? 2 : 1,
                                    .height = pixels,
                                    .width = pixels};
    constraints->batch = qc_random_between(&one->random, 1, 2);
    constraints->group_inputs = 16 * qc_random_between(&one->random, 1, 4 * scale);
    constraints->group_outputs = 16 * qc_random_between(&one->random, 1, 3 * scale);
    if (one->spec.kernel->flags & QC_KERNEL_ONLY_DEPTHWISE || one->number % 7 == 6) {
        constraints->geometry =
            one->number % 3 == 2 ? QC_WINDOW_FIVE : geometries[one->number % 3 * 2];
        constraints->groups = constraints->group_outputs;
        constraints->group_inputs = 1;
        constraints->group_outputs = 1;
    }
}

/* Enough pixels that a tiled kernel takes its larger tiles, and channels that fill none of them. */
static void vary_wide_layers(draw *one) {
    static const struct {
        int32_t pixels, outputs, groups;
        qc_window_class geometry;
    } layers[] = {{223, 19, 1, QC_WINDOW_POINT}, {47, 28, 2, QC_WINDOW_SAME},
                  {91, 38, 1, QC_WINDOW_SAME},   {91, 70, 1, QC_WINDOW_SAME},
                  {91, 13, 1, QC_WINDOW_SAME},   {129, 19, 1, QC_WINDOW_SAME},
                  {113, 19, 1, QC_WINDOW_POINT}};
    const uint32_t count = QC_COUNT(layers);
    const uint32_t which = one->number % count;
    one->constraints = (qc_constraints){.geometry = layers[which].geometry,
                                        .groups = layers[which].groups,
                                        .batch = layers[which].groups,
                                        .group_inputs = 16,
                                        .group_outputs = layers[which].outputs,
                                        .height = layers[which].pixels,
                                        .width = layers[which].pixels};
    one->layout_turn = one->number / count;
}

static void vary_repeats(draw *one) {
    one->spec.options = QC_BIT(QC_OPTION_REPEAT);
    if (one->number % 2 == 0) {
        vary_layers(one);
    }
}

/* As deep as int32 allows. Old lavapipe cuts such loops short, so smoke has none. */
static void vary_depth(draw *one) {
    deepen(one, one->number % 2 == 0 ? QC_MAX_DEPTH : qc_random_between(&one->random, 4000, 20000));
    one->constraints.height = 1;
    one->constraints.width = 3;
    one->spec.data = one->number % 2 == 0 && one->spec.op->data & QC_BIT(QC_DATA_PEAK)
                         ? QC_DATA_PEAK
                         : QC_DATA_RANDOM;
}

static void vary_size(draw *one) {
    static const qc_constraints sizes[] = {
        {.groups = 1, .batch = 1, .group_inputs = 1, .group_outputs = 1, .height = 1, .width = 1},
        /* More filters than the tallest image has rows of four. */
        {.groups = 1,
         .batch = 1,
         .group_inputs = 3,
         .group_outputs = 131101,
         .height = 1,
         .width = 1},
        /* More than 65,535 along each axis, then more than 2^24 elements. */
        {.groups = 2,
         .batch = 65601,
         .group_inputs = 1,
         .group_outputs = 1,
         .height = 1,
         .width = 1},
        {.groups = 1,
         .batch = 1,
         .group_inputs = 1,
         .group_outputs = 2,
         .height = 65603,
         .width = 1},
        {.groups = 1,
         .batch = 1,
         .group_inputs = 2,
         .group_outputs = 1,
         .height = 1,
         .width = 262403},
        {.groups = 65605,
         .batch = 1,
         .group_inputs = 1,
         .group_outputs = 1,
         .height = 1,
         .width = 2},
        {.groups = 1,
         .batch = 2,
         .group_inputs = 4,
         .group_outputs = 32,
         .height = 515,
         .width = 513},
        /* So many threads that even a flat grid passes 65,535 groups. */
        {.groups = 1,
         .batch = 2,
         .group_inputs = 1,
         .group_outputs = 1,
         .height = 2100001,
         .width = 1},
    };
    const uint32_t count = QC_COUNT(sizes);
    one->constraints = sizes[one->number % count];
    one->constraints.taps = 1;
    if (!one->spec.op->has_filters && one->constraints.group_outputs == 32) {
        one->constraints.group_inputs = 32;
    }
    if (qc_kernel_is_tiled(one->spec.kernel)) {
        /* Tiles that are nearly empty take minutes on a software driver. One long row fills them,
         * and still needs more than 65,535. */
        one->constraints.groups =
            one->constraints.groups > UINT16_MAX ? 1025 : one->constraints.groups;
        if (one->constraints.height > 1 << 21) {
            one->constraints.batch = 1;
            one->constraints.width = one->constraints.height;
            one->constraints.height = 1;
        }
    }
    one->layout_turn = one->number / count;
    one->keeps_epilogue = true;
}

/* Which of an op's kernels something is for. */
typedef enum kernel_set {
    EVERY_KERNEL,
    TILED_KERNELS,
    FIRST_OF_FAMILY,
    ACCUMULATING_KERNELS,
    DOT_FORMS,
    QUICK_ON_LONG_GRIDS,
    FIRST_CONV
} kernel_set;

typedef struct variation {
    const char *name;
    void (*vary)(draw *one);
    qc_counts counts;
    bool for_each_layout; /* the counts above smoke's are for each combination of layouts */
    kernel_set given_to;
    kernel_set
        in_smoke; /* fewer, where the cases take a pipeline or time that smoke cannot spare */
} variation;

static bool belongs(const qc_spec *spec, kernel_set to) {
    const qc_kernel *kernel = spec->kernel;
    const qc_kernel *first = qc_kernel_first_of_op(spec->catalogue, kernel->op);
    const bool is_first = qc_kernel_is_first_of_family(spec->catalogue, kernel);
    switch (to) {
    case TILED_KERNELS:
        return qc_kernel_is_tiled(kernel);
    case FIRST_OF_FAMILY:
        return is_first;
    case ACCUMULATING_KERNELS:
        return (kernel->flags & QC_KERNEL_ACCUMULATORS) != 0;
    case DOT_FORMS:
        /* Only accumulators show a dot product that is off by one, so one family has every form. */
        return is_first || strcmp(qc_kernel_family(first), qc_kernel_family(kernel)) == 0;
    case QUICK_ON_LONG_GRIDS:
        /* 65,535 tiles take up to a minute on a software driver, and longest from planar inputs.
         * The forms of a deconv share the code that finds a thread's place. */
        if (qc_op_is_transposed(kernel->op) && !is_first) {
            return false;
        }
        return !qc_kernel_is_tiled(kernel) || !(kernel->input_layouts & QC_BIT(QC_LAYOUT_NCHW));
    case FIRST_CONV:
        return kernel == first && spec->op == &qc_case_conv;
    default:
        return true;
    }
}

static qc_counts counts_of(const variation *varied, const qc_spec *blank) {
    const uint32_t layouts = varied->for_each_layout ? qc_layouts_count(blank) : 1;
    if (!belongs(blank, varied->given_to)) {
        return (qc_counts){0};
    }
    return (qc_counts){belongs(blank, varied->in_smoke) ? varied->counts.smoke : 0,
                       varied->counts.standard * layouts, varied->counts.full * layouts};
}

static void generate(qc_generator *generator, const qc_kernel *kernel) {
    static const variation variations[] = {
        {"groups", vary_groups, .counts = {20, 296, 2960}},
        {"layouts", vary_layouts, .counts = {0, 4, 40}, .for_each_layout = true},
        {"tile edges", vary_tile_edges, .counts = {10, 125, 1000}},
        {"geometry", vary_geometry, .counts = {30, 195, 2250}},
        {"data", vary_data, .counts = {21, 140, 1400}},
        {"accumulators", vary_accumulators, .counts = {8, 48, 400},
         .given_to = ACCUMULATING_KERNELS, .in_smoke = DOT_FORMS},
        {"layers", vary_layers, .counts = {3, 12, 120}},
        {"wide layers", vary_wide_layers, .counts = {2, 7, 63}, .given_to = TILED_KERNELS,
         .in_smoke = FIRST_OF_FAMILY},
        {"repeats", vary_repeats, .counts = {2, 6, 40}},
        {"depth", vary_depth, .counts = {0, 2, 10}},
        {"size", vary_size, .counts = {7, 7, 7}, .given_to = FIRST_CONV},
        {"size", vary_size, .counts = {3, 8, 8}, .given_to = QUICK_ON_LONG_GRIDS,
         .in_smoke = FIRST_OF_FAMILY},
        {"size", vary_size, .counts = {0, 7, 72}},
    };
    const qc_spec blank = qc_generator_spec(generator, kernel);
    for (const variation *varied = variations; varied < variations + QC_COUNT(variations);
         varied++) {
        const qc_counts counts = counts_of(varied, &blank);
        for (uint32_t number = 0; number < qc_generator_count(generator, counts); number++) {
            const qc_suite suite = qc_counts_suite(counts, number);
            draw one = {.spec = blank,
                        .random = qc_generator_random(generator, kernel, varied->name, number),
                        .number = number};
            one.layout_turn = qc_random_between(&one.random, 0, INT16_MAX);
            one.constraints = qc_constraints_any(&one.random);
            varied->vary(&one);
            if (!one.keeps_epilogue) {
                draw_epilogue(&one.spec, &one.random);
            }
            qc_window_draw(&one.spec, one.constraints, &one.random);
            qc_layouts_choose(&one.spec, suite, one.layout_turn);
            qc_generator_emit(generator, suite, one.spec);
        }
    }
}

const qc_generator_kind qc_window_kinds[] = {
    {.since = 1, .generate = generate},
    {.since = 2, .generate = qc_window_generate_combinations},
    {.since = 2, .generate = qc_window_generate_layers},
    {.since = 2, .generate = qc_window_generate_schemes},
    {0}};

const qc_generator_kind qc_transposed_kinds[] = {
    {.since = 2, .generate = generate},
    {.since = 2, .generate = qc_window_generate_phases},
    {.since = 2, .generate = qc_window_generate_combinations},
    {.since = 2, .generate = qc_window_generate_layers},
    {.since = 2, .generate = qc_window_generate_schemes},
    {0}};
