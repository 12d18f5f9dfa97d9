/* Backends have a path of their own for each of these layers, which a handful of conditions must
 * all pick. So they are multiplied out in full, where a covering array would stop at three. */
#include "cases/window/layers.h"

#include "cases/window/combinations.h"
#include "ref/op.h"
#include "util/memory.h"

typedef enum padding {
    VALID,
    SYMMETRIC, /* half the window on both sides, as in PyTorch */
    SAME       /* the least that gives input / stride outputs, with the odd one last */
} padding;

typedef struct layer_window {
    int32_t taps, stride, gap;
    padding padding;
} layer_window;

typedef enum side_kind { EVEN, ODD, FOURS, SINGLE } side_kind;

typedef enum channel_class {
    DENSE_SIXTEENS,
    DEPTHWISE_SIXTEENS,
    DENSE_FOURS,
    DEPTHWISE_FOURS,
    GROUPED,
    FIRST_LAYER,
    CHANNEL_CLASS_COUNT
} channel_class;

/* smoke has the first of each list. */
#define SMOKE_WINDOWS 5
#define SMOKE_IMAGES 5
#define SMOKE_CHANNEL_CLASSES 2

static const layer_window windows[] = {{3, 1, 0, SAME},      {1, 1, 0, VALID}, {3, 2, 0, SAME},
                                       {3, 2, 0, SYMMETRIC}, {1, 2, 0, VALID}, {3, 1, 0, VALID},
                                       {3, 1, 1, SAME},      {5, 1, 0, SAME},  {5, 2, 0, SAME},
                                       {7, 2, 0, SYMMETRIC}};

static const side_kind images[][2] = {{EVEN, EVEN}, {EVEN, ODD},     {ODD, EVEN},
                                      {ODD, ODD},   {SINGLE, FOURS}, {SINGLE, SINGLE}};

static int32_t draw_side(side_kind kind, qc_random *random) {
    static const int32_t sides[][4] = {[EVEN] = {4, 8, 8, 14},
                                       [ODD] = {5, 7, 7, 9},
                                       [FOURS] = {4, 8, 12, 16},
                                       [SINGLE] = {1, 1, 1, 1}};
    return sides[kind][qc_random_between(random, 0, 3)];
}

static qc_axis make_axis(layer_window window, int32_t input) {
    const int32_t extent = (window.taps - 1) * (window.gap + 1) + 1;
    int32_t pads = window.padding == VALID ? 0 : extent - 1;
    if (window.padding == SAME) {
        pads = (input - 1) / window.stride * window.stride + extent - input;
    }
    return qc_axis_make(input, window.taps, window.stride, window.gap, pads / 2, pads - pads / 2);
}

static qc_shape draw_channels(channel_class kind, qc_random *random) {
    const int32_t inputs = 1 + qc_random_one_in(random, 3);
    const int32_t outputs = 1 + qc_random_one_in(random, 3);
    const int32_t fours = 4 * qc_random_between(random, 1, 3);
    const int32_t groups = 2 << qc_random_between(random, 0, 2);
    /* The groups, and the inputs and outputs of each. */
    const int32_t sizes[CHANNEL_CLASS_COUNT][3] = {
        [DENSE_SIXTEENS] = {1, 16 * inputs, 16 * outputs},
        [DEPTHWISE_SIXTEENS] = {16 * inputs, 1, 1},
        [DENSE_FOURS] = {1, fours * inputs, 4 * outputs},
        [DEPTHWISE_FOURS] = {fours * inputs, 1, 1},
        [GROUPED] = {groups, 4 * inputs, 4 * outputs},
        [FIRST_LAYER] = {1, 3, 16 * outputs}};
    return (qc_shape){.groups = sizes[kind][0],
                      .input_channels = sizes[kind][0] * sizes[kind][1],
                      .output_channels = sizes[kind][0] * sizes[kind][2]};
}

typedef struct layer {
    qc_suite suite;
    qc_shape shape; /* its groups and channels */
    layer_window window;
    int32_t width_taps; /* where they are not the height's */
    int32_t height, width;
    qc_data data;
} layer;

static void emit_layer(qc_generator *generator, const qc_kernel *kernel, layer drawn,
                       qc_random *random) {
    const qc_suite suite = qc_combination_suite(generator, kernel, drawn.suite);
    qc_spec spec = qc_generator_spec(generator, kernel);
    spec.shape = drawn.shape;
    spec.shape.rank = 4;
    spec.shape.batch = drawn.shape.batch == 0 ? 1 + qc_random_one_in(random, 4) : drawn.shape.batch;
    spec.shape.batch = kernel->flags & QC_KERNEL_NO_BATCH ? 1 : spec.shape.batch;
    spec.shape.output_channels = spec.op->has_filters ? spec.shape.output_channels : 0;
    spec.shape.height = make_axis(drawn.window, drawn.height);
    drawn.window.taps = drawn.width_taps ? drawn.width_taps : drawn.window.taps;
    spec.shape.width = make_axis(drawn.window, drawn.width);
    spec.data = spec.op->data & QC_BIT(drawn.data) ? drawn.data : QC_DATA_RANDOM;
    if (spec.shape.height.output > 0 && spec.shape.width.output > 0) {
        /* As a decoder undoes the layer. */
        spec.shape = qc_shape_orient(spec.shape, qc_op_is_transposed(kernel->op));
        qc_combination_draw_options(&spec, random);
        qc_layouts_choose(&spec, suite, qc_random_between(random, 0, INT16_MAX));
        qc_generator_emit(generator, suite, spec);
    }
}

static void generate_products(qc_generator *generator, const qc_kernel *kernel) {
    static const qc_data kinds[] = {QC_DATA_RANDOM, QC_DATA_RANDOM, QC_DATA_EXACT, QC_DATA_RUNS};
    const uint32_t count = QC_COUNT(windows) * QC_COUNT(images) * CHANNEL_CLASS_COUNT;
    for (uint32_t number = 0; number < count; number++) {
        const uint32_t window = number % QC_COUNT(windows);
        const uint32_t image = number / QC_COUNT(windows) % QC_COUNT(images);
        const uint32_t channels = number / QC_COUNT(windows) / QC_COUNT(images);
        const bool is_common =
            window < SMOKE_WINDOWS && image < SMOKE_IMAGES && channels < SMOKE_CHANNEL_CLASSES;
        qc_random random = qc_generator_random(generator, kernel, "common layers", number);
        layer drawn = {.suite = is_common ? QC_SUITE_SMOKE : QC_SUITE_STANDARD,
                       .shape = draw_channels(channels, &random),
                       .window = windows[window]};
        drawn.height = draw_side(images[image][0], &random);
        drawn.width = draw_side(images[image][1], &random);
        drawn.data = kinds[qc_random_between(&random, 0, QC_COUNT(kinds) - 1)];
        emit_layer(generator, kernel, drawn, &random);
    }
}

/* A transform such as Winograd's, or sums kept in 16 bits or in floats, overflow only here. */
static void generate_deep(qc_generator *generator, const qc_kernel *kernel) {
    static const qc_data kinds[] = {QC_DATA_PEAK,  QC_DATA_RUNS,     QC_DATA_RANDOM,
                                    QC_DATA_EXACT, QC_DATA_SATURATE, QC_DATA_CLOSE};
    /* By the index in `windows`. smoke has the first two, with the first two kinds of data. */
    static const struct {
        uint32_t window;
        int32_t groups, inputs, outputs;
    } layers[] = {{0, 1, 512, 16},   {1, 1, 2048, 16}, {0, 1, 64, 64},  {0, 1, 128, 32},
                  {0, 1, 1024, 16},  {1, 1, 256, 64},  {2, 1, 512, 16}, {3, 1, 256, 32},
                  {4, 1, 1024, 32},  {5, 1, 512, 16},  {0, 2, 512, 32}, {0, 512, 512, 512},
                  {2, 256, 256, 256}};
    for (uint32_t number = 0; number < QC_COUNT(layers) * QC_COUNT(kinds); number++) {
        const uint32_t which = number / QC_COUNT(kinds);
        const uint32_t kind = number % QC_COUNT(kinds);
        qc_random random = qc_generator_random(generator, kernel, "deep layers", number);
        layer drawn = {.suite = which < 2 && kind < 2 ? QC_SUITE_SMOKE : QC_SUITE_STANDARD,
                       .shape = {.batch = 1,
                                 .groups = layers[which].groups,
                                 .input_channels = layers[which].inputs,
                                 .output_channels = layers[which].outputs},
                       .window = windows[layers[which].window],
                       .data = kinds[kind]};
        drawn.height = 7 + (int32_t)((which + kind) % 2);
        drawn.width = drawn.height;
        if (generator->op->data & QC_BIT(drawn.data) || drawn.data == QC_DATA_RANDOM) {
            emit_layer(generator, kernel, drawn, &random);
        }
    }
}

/* A kernel's main loop only runs where an image has several tiles of pixels and of channels. */
static void generate_broad(qc_generator *generator, const qc_kernel *kernel) {
    static const struct {
        int32_t groups, inputs, outputs, pixels;
    } layers[] = {
        {1, 16, 96, 20}, {96, 96, 96, 28}, {1, 3, 32, 32}, {1, 128, 128, 4}, {8, 32, 128, 24}};
    for (uint32_t number = 0; number < QC_COUNT(layers) * QC_COUNT(windows); number++) {
        const uint32_t which = number / QC_COUNT(windows);
        const layer_window window = windows[number % QC_COUNT(windows)];
        const layer drawn = {.suite = window.taps > 3 && layers[which].inputs > 3
                                          ? QC_SUITE_FULL
                                          : QC_SUITE_STANDARD,
                             .shape = {.batch = 1,
                                       .groups = layers[which].groups,
                                       .input_channels = layers[which].inputs,
                                       .output_channels = layers[which].outputs},
                             .window = window,
                             .height = layers[which].pixels * window.stride,
                             .width = layers[which].pixels * window.stride};
        qc_random random = qc_generator_random(generator, kernel, "broad layers", number);
        emit_layer(generator, kernel, drawn, &random);
    }
}

/* Weights are packed by transposing square blocks, with code of its own for each size of vector.
 * So any two or three of their four axes get that size, and the others 1. */
static void generate_blocks(qc_generator *generator, const qc_kernel *kernel) {
    for (uint32_t number = 0; number < 3 * 16; number++) {
        const int32_t size = 4 << number / 16;
        int32_t sizes[4]; /* groups; the inputs and outputs of one; taps */
        for (uint32_t axis = 0; axis < 4; axis++) {
            sizes[axis] = number & QC_BIT(axis) ? size : 1;
        }
        const int32_t width_taps = sizes[3] > 1 ? 4 : 1;
        const layer drawn = {.suite = QC_SUITE_STANDARD,
                             .shape = {.groups = sizes[0],
                                       .input_channels = sizes[0] * sizes[1],
                                       .output_channels = sizes[0] * sizes[2]},
                             .window = {sizes[3] / width_taps, 1, 0, VALID},
                             .width_taps = width_taps,
                             .height = 6,
                             .width = 9};
        const int axes = __builtin_popcount(number % 16);
        qc_random random = qc_generator_random(generator, kernel, "blocks", number);
        if (axes == 2 || axes == 3) {
            emit_layer(generator, kernel, drawn, &random);
        }
    }
}

/* Scales matter to the epilogue alone, so any small layer will do. */
static void generate_special_scales(qc_generator *generator, const qc_kernel *kernel) {
    const qc_counts counts = {16, 48, 480};
    for (uint32_t number = 0; number < qc_generator_count(generator, counts); number++) {
        qc_random random = qc_generator_random(generator, kernel, "special scales", number);
        const bool is_depthwise = kernel->flags & QC_KERNEL_ONLY_DEPTHWISE ||
                                  (number % 8 >= 6 && !(kernel->flags & QC_KERNEL_NO_GROUPS));
        const bool is_point =
            kernel->flags & (QC_KERNEL_ONLY_POINTWISE | QC_KERNEL_NO_PADDING) || number % 4 >= 2;
        const layer drawn = {
            .suite = qc_counts_suite(counts, number),
            .shape = draw_channels(is_depthwise ? DEPTHWISE_SIXTEENS : DENSE_SIXTEENS, &random),
            .window = windows[is_point],
            .height = 2 + (int32_t)number / 2 % 3,
            .width = 3 + (int32_t)number / 2 % 7,
            .data = number % 2 == 0 ? QC_DATA_EXTREME : QC_DATA_BESIDE};
        if (generator->op->data & QC_BIT(drawn.data)) {
            emit_layer(generator, kernel, drawn, &random);
        }
    }
}

void qc_window_generate_layers(qc_generator *generator, const qc_kernel *kernel) {
    generate_products(generator, kernel);
    generate_deep(generator, kernel);
    generate_broad(generator, kernel);
    generate_blocks(generator, kernel);
    generate_special_scales(generator, kernel);
}
