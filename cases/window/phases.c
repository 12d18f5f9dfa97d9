/* Which taps land on an output depends on its place modulo the stride, its phase. Kernels work that
 * out with remainders of the pad and the dilation, and each can be wrong for one pairing alone. */
#include "cases/window/phases.h"

#include "cases/window/combinations.h"
#include "cases/window/constraints.h"
#include "util/memory.h"

#define MOST_STRIDE 4
#define MOST_TAPS 5
#define MOST_DILATION 3

/* The window of one axis, as frameworks give it. */
typedef struct upsampling {
    int32_t taps, stride, gap, pad, output_padding;
} upsampling;

static qc_axis make_axis(upsampling window, int32_t inputs) {
    qc_axis axis = {0};
    for (; axis.output <= window.stride && inputs < INT16_MAX; inputs++) {
        axis = qc_axis_make_transposed(inputs, window.taps, window.stride, window.gap, window.pad,
                                       window.pad - window.output_padding);
    }
    return axis;
}

static void emit(qc_generator *generator, qc_suite suite, qc_spec spec, qc_random *random) {
    spec.shape.rank = 4;
    spec.shape.batch = spec.kernel->flags & QC_KERNEL_NO_BATCH ? 1 : spec.shape.batch;
    qc_combination_draw_options(&spec, random);
    qc_layouts_choose(&spec, suite, qc_random_between(random, 0, INT16_MAX));
    qc_generator_emit(generator, suite, spec);
}

/* Any channels that the kernel takes, but enough of them that outputs with no tap differ. */
static qc_spec draw_channels(const qc_generator *generator, const qc_kernel *kernel,
                             qc_random *random) {
    qc_spec spec = qc_generator_spec(generator, kernel);
    qc_constraints constraints = qc_constraints_any(random);
    constraints.groups = constraints.groups > 3 ? 3 : constraints.groups;
    constraints.group_inputs = qc_random_between(random, 1, 9);
    constraints.group_outputs = qc_random_between(random, 3, 6);
    spec.shape = qc_constraints_draw_shape(constraints, kernel, random);
    return spec;
}

/* One axis is given, and the other is mostly plain, so that a failure points at the first. */
static void emit_pairing(qc_generator *generator, const qc_kernel *kernel, upsampling window,
                         uint32_t number) {
    const bool is_common = window.stride <= 3 && window.taps <= 4 && window.pad >= 0 &&
                           window.pad <= 2 && (window.gap == 0 || window.taps == 2);
    const qc_suite suite = is_common ? QC_SUITE_SMOKE : QC_SUITE_STANDARD;
    for (uint32_t turn = 0; turn < 2 * (uint32_t)window.stride; turn++) {
        /* Each pairing has one output padding along each axis, and in `full` all of them. */
        const qc_suite own =
            qc_combination_suite(generator, kernel, turn < 2 ? suite : QC_SUITE_FULL);
        if (own > generator->suite) {
            return;
        }
        qc_random random = qc_generator_random(generator, kernel, "phases", number * 16 + turn);
        qc_spec spec = draw_channels(generator, kernel, &random);
        window.output_padding = (int32_t)(number + turn / 2 + turn % 2) % window.stride;
        const bool is_square = qc_random_one_in(&random, 4) && window.taps >= window.stride;
        const upsampling other = is_square ? window : (upsampling){.taps = 1, .stride = 1};
        spec.shape.height = make_axis(turn % 2 ? other : window, qc_random_between(&random, 3, 5));
        spec.shape.width = make_axis(turn % 2 ? window : other, qc_random_between(&random, 3, 9));
        emit(generator, own, spec, &random);
    }
}

static void generate_pairings(qc_generator *generator, const qc_kernel *kernel) {
    uint32_t number = 0;
    for (int32_t stride = 2; stride <= MOST_STRIDE; stride++) {
        for (int32_t taps = 1; taps <= MOST_TAPS; taps++) {
            for (int32_t gap = 0; gap < (taps > 1 ? MOST_DILATION : 1); gap++) {
                /* Every remainder, and past both ends of them. */
                for (int32_t pad = -1; pad <= stride; pad++) {
                    emit_pairing(generator, kernel, (upsampling){taps, stride, gap, pad, 0},
                                 number++);
                }
            }
        }
    }
}

/* The layers of decoders, generators and vocoders, for which backends have paths of their own. */
static void generate_upsampling(qc_generator *generator, const qc_kernel *kernel) {
    static const upsampling windows[] = {
        {2, 2, 0, 0, 0}, {4, 2, 0, 1, 0}, {3, 2, 0, 1, 1}, {3, 2, 0, 0, 0}, {5, 2, 0, 2, 1},
        {4, 4, 0, 0, 0}, {3, 3, 0, 0, 0}, {8, 4, 0, 2, 0}, {9, 3, 0, 4, 2}, {16, 8, 0, 4, 0}};
    /* smoke has the first three of each list. An image of one row has a window of one row. */
    static const struct {
        int32_t groups, inputs, outputs, height, width;
        qc_data data;
    } layers[] = {{1, 32, 16, 4, 4, QC_DATA_RANDOM},  {16, 16, 16, 5, 7, QC_DATA_RUNS},
                  {1, 160, 8, 3, 3, QC_DATA_PEAK},    {1, 16, 3, 8, 8, QC_DATA_EXACT},
                  {1, 64, 32, 1, 24, QC_DATA_RANDOM}, {1, 100, 16, 1, 1, QC_DATA_RANDOM},
                  {2, 32, 32, 7, 6, QC_DATA_CLOSE},   {1, 21, 21, 5, 4, QC_DATA_SATURATE},
                  {1, 1024, 4, 2, 3, QC_DATA_RUNS},   {1, 8, 48, 60, 50, QC_DATA_RANDOM}};
    for (uint32_t number = 0; number < QC_COUNT(windows) * QC_COUNT(layers); number++) {
        const uint32_t which = number / QC_COUNT(windows);
        const uint32_t place = number % QC_COUNT(windows);
        const upsampling window = windows[place];
        const bool is_row = layers[which].height == 1 && layers[which].width > 1;
        const upsampling down = is_row ? (upsampling){.taps = 1, .stride = 1} : window;
        qc_spec spec = qc_generator_spec(generator, kernel);
        spec.data = layers[which].data;
        spec.shape = (qc_shape){
            .groups = layers[which].groups,
            .batch = 1 + (number % 4 == 3),
            .input_channels = layers[which].inputs,
            .output_channels = layers[which].outputs,
            .height = qc_axis_make_transposed(layers[which].height, down.taps, down.stride, 0,
                                              down.pad, down.pad - down.output_padding),
            .width = qc_axis_make_transposed(layers[which].width, window.taps, window.stride, 0,
                                             window.pad, window.pad - window.output_padding)};
        const bool is_long =
            window.taps > 5 && layers[which].inputs * layers[which].width > 300 && !is_row;
        const qc_suite rarer = is_long ? QC_SUITE_FULL : QC_SUITE_STANDARD;
        qc_random random = qc_generator_random(generator, kernel, "upsampling", number);
        emit(generator,
             qc_combination_suite(generator, kernel,
                                  which < 3 && place < 3 ? QC_SUITE_SMOKE : rarer),
             spec, &random);
    }
}

/* Strides far above the window, and strided axes of more than 65,535 outputs. */
static void generate_long(qc_generator *generator, const qc_kernel *kernel) {
    static const struct {
        upsampling window;
        int32_t inputs;
    } axes[] = {{{3, 7, 0, 1, 5}, 6},    {{2, 9, 2, 4, 0}, 5},     {{5, 6, 3, 7, 3}, 9},
                {{33, 17, 0, 20, 9}, 4}, {{3, 2, 0, 1, 1}, 32803}, {{4, 3, 1, 2, 0}, 21901}};
    for (uint32_t number = 0; number < 2 * QC_COUNT(axes); number++) {
        const upsampling window = axes[number / 2].window;
        qc_random random = qc_generator_random(generator, kernel, "long strides", number);
        qc_spec spec = qc_generator_spec(generator, kernel);
        const qc_axis along =
            qc_axis_make_transposed(axes[number / 2].inputs, window.taps, window.stride, window.gap,
                                    window.pad, window.pad - window.output_padding);
        const qc_axis across = qc_axis_make_transposed(along.input > 100 ? 1 : 5, 1, 1, 0, 0, 0);
        spec.shape = (qc_shape){.groups = 1,
                                .batch = 1,
                                .input_channels = kernel->flags & QC_KERNEL_ONLY_DEPTHWISE ? 1 : 3,
                                .output_channels = 4,
                                .height = number % 2 ? across : along,
                                .width = number % 2 ? along : across};
        emit(generator,
             qc_combination_suite(generator, kernel,
                                  number < 4 ? QC_SUITE_SMOKE : QC_SUITE_STANDARD),
             spec, &random);
    }
}

void qc_window_generate_phases(qc_generator *generator, const qc_kernel *kernel) {
    generate_pairings(generator, kernel);
    generate_upsampling(generator, kernel);
    generate_long(generator, kernel);
}
