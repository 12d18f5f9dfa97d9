#include "cases/windowless/generate.h"

#include "cases/scheme_draws.h"
#include "ref/layout.h"
#include "util/memory.h"

/* The least that Vulkan guarantees, in texels along an axis. */
#define IMAGE_3D_EDGE 256

/* A size from 1 to `most` with that remainder by 4. */
static int32_t draw_size(qc_random *random, uint32_t remainder, int32_t most) {
    return 4 * qc_random_between(random, 0, most / 4 - 1) + (int32_t)(remainder + 3) % 4 + 1;
}

static qc_shape draw_shape(qc_random *random, uint32_t draw) {
    /* Every eighth draw or so has a lower rank, whose axes are longer to make up for it. */
    const int32_t rank = draw % 8 == 5 ? 1 + (int32_t)(draw / 8 % 3) : 4;
    const int32_t most = rank == 4 ? 12 : 240 / (rank * rank);
    const uint32_t tails = qc_random_between(random, 0, 63);
    const int32_t batch = rank == 4 ? qc_random_between(random, 1, 3) : 1;
    const int32_t channels = rank >= 3 ? draw_size(random, tails % 4, most + 8) : 1;
    const int32_t height = rank >= 2 ? draw_size(random, tails / 4 % 4, most) : 1;
    qc_shape shape = qc_shape_plain(batch, channels, height, draw_size(random, tails / 16, most));
    shape.rank = rank;
    return shape;
}

static void draw_options(qc_spec *spec, qc_random *random, bool smoke, uint32_t draw) {
    const uint32_t offered = spec->op->options;
    const uint32_t flags = spec->kernel->flags;
    const uint32_t types = qc_kernel_float_types(spec->kernel);
    if (types & QC_BIT(QC_TYPE_F16) &&
        (qc_random_one_in(random, 2) || !(types & QC_BIT(QC_TYPE_F32)))) {
        spec->options |= QC_BIT(QC_OPTION_F16);
    }
    if (flags & QC_KERNEL_ALL_DEPTH_ORDERS && draw % 3 > 0) {
        spec->options |= QC_BIT(draw % 3 == 1 ? QC_OPTION_WINDOW_ORDER : QC_OPTION_PADDED_TAPS);
    }
    if (qc_random_one_in(random, 2) && !(flags & QC_KERNEL_NO_ALPHA)) {
        spec->options |= QC_BIT(QC_OPTION_ALPHA);
    }
    /* smoke keeps the constant to one layout, to spare pipelines. */
    if (qc_random_one_in(random, 4) && flags & QC_KERNEL_CONSTANT_B &&
        (!smoke || spec->input_layout == QC_LAYOUT_4W4C)) {
        spec->options |= QC_BIT(QC_OPTION_CONSTANT_B);
    }
    if (qc_random_one_in(random, 32)) {
        spec->options |= QC_BIT(QC_OPTION_REPEAT);
    }
    spec->options &= offered;
}

static void draw_zero_points(qc_spec *spec, qc_random *random) {
    qc_draw_zero_points(spec, random);
    if (spec->output_zero_point.given || spec->data == QC_DATA_CANCEL) {
        /* An add has no bias to make two given zero points suit each other. */
        spec->input_zero_point = (qc_zero_point){0};
    }
    if (spec->data == QC_DATA_CANCEL) {
        spec->output_zero_point = (qc_zero_point){0};
    }
}

void qc_windowless_generate_small(qc_generator *generator, const qc_kernel *kernel) {
    const qc_spec blank = qc_generator_spec(generator, kernel);
    const uint32_t combinations = qc_layouts_count(&blank);
    const uint32_t standard = 400 + 16 * combinations;
    const qc_counts counts = {generator->op->data > QC_BIT(QC_DATA_RUNS) ? 150 : 60, standard,
                              8 * standard};
    for (uint32_t draw = 0; draw < qc_generator_count(generator, counts); draw++) {
        qc_random random = qc_generator_random(generator, kernel, "small", draw);
        const qc_suite suite = qc_counts_suite(counts, draw);
        qc_spec spec = blank;
        spec.shape = draw_shape(&random, draw);
        qc_layouts_choose(&spec, suite, draw);
        draw_options(&spec, &random, suite == QC_SUITE_SMOKE, draw);
        if (qc_random_one_in(&random, 2)) {
            spec.data = qc_data_rotate(&spec, qc_random_between(&random, 0, INT16_MAX));
        }
        draw_zero_points(&spec, &random);
        qc_generator_emit(generator, suite, spec);
    }
}

static void generate_schemes(qc_generator *generator, const qc_kernel *kernel) {
    const qc_counts counts = qc_scheme_counts(kernel);
    for (uint32_t draw = 0; draw < qc_generator_count(generator, counts); draw++) {
        qc_random random = qc_generator_random(generator, kernel, "schemes", draw);
        const qc_suite suite = qc_counts_suite(counts, draw);
        qc_spec spec = qc_generator_spec(generator, kernel);
        spec.shape = draw_shape(&random, draw);
        qc_layouts_choose(&spec, suite, draw);
        draw_options(&spec, &random, suite == QC_SUITE_SMOKE, draw);
        spec.data = qc_scheme_draw_data(&spec, draw);
        draw_zero_points(&spec, &random);
        qc_scheme_draw(&spec, &random, draw);
        qc_generator_emit(generator, suite, spec);
    }
}

static void generate_special_values(qc_generator *generator, const qc_kernel *kernel) {
    static const qc_data kinds[] = {QC_DATA_EXTREME, QC_DATA_BESIDE, QC_DATA_INFINITE};
    const qc_counts counts = {24, 120, 1200};
    for (uint32_t draw = 0; draw < qc_generator_count(generator, counts); draw++) {
        qc_random random = qc_generator_random(generator, kernel, "special values", draw);
        const qc_suite suite = qc_counts_suite(counts, draw);
        const uint32_t turn = draw / QC_COUNT(kinds);
        qc_spec spec = qc_generator_spec(generator, kernel);
        spec.data = kinds[draw % QC_COUNT(kinds)];
        if (spec.op->data & QC_BIT(spec.data)) {
            spec.shape = draw_shape(&random, turn);
            qc_layouts_choose(&spec, suite, turn);
            draw_options(&spec, &random, suite == QC_SUITE_SMOKE, turn);
            draw_zero_points(&spec, &random);
            qc_generator_emit(generator, suite, spec);
        }
    }
}

static bool fits_any_image(const qc_spec *spec) {
    const qc_shape *shape = &spec->shape;
    return (spec->input_layout != QC_LAYOUT_TEXELS && spec->output_layout != QC_LAYOUT_TEXELS) ||
           (shape->width.input <= IMAGE_3D_EDGE && shape->height.input <= IMAGE_3D_EDGE &&
            shape->batch * qc_divide_up(shape->input_channels, 4) <= IMAGE_3D_EDGE);
}

void qc_windowless_generate_large(qc_generator *generator, const qc_kernel *kernel,
                                  const qc_large_shape *shapes, size_t count) {
    for (uint32_t index = 0; index < count; index++) {
        const qc_large_shape *large = &shapes[index];
        qc_spec spec = qc_generator_spec(generator, kernel);
        spec.shape = qc_shape_plain(large->n, large->c, large->h, large->w);
        if (!(qc_kernel_float_types(kernel) & QC_BIT(QC_TYPE_F32))) {
            spec.options = QC_BIT(QC_OPTION_F16);
        }
        qc_layouts_rotate_few(&spec, index);
        /* 2^24 floats take seconds to draw, and the int8 ops share their index arithmetic. */
        const bool is_first = kernel == qc_kernel_first_of_op(generator->catalogue, kernel->op) &&
                              (index + 1 < count || !(spec.op->options & QC_BIT(QC_OPTION_F16)));
        if (fits_any_image(&spec)) {
            qc_generator_emit(generator, is_first ? large->first_suite : large->suite, spec);
        }
        for (uint32_t turn = 0; turn < 25; turn++) {
            qc_layouts_rotate(&spec, turn);
            if (fits_any_image(&spec)) {
                qc_generator_emit(generator, QC_SUITE_FULL, spec);
            }
        }
    }
}

static void generate_large(qc_generator *generator, const qc_kernel *kernel) {
    static const qc_large_shape tensors[] = {
        {1, 1, 1, 1, QC_SUITE_SMOKE, QC_SUITE_SMOKE},
        {2, 37, 45, 51, QC_SUITE_SMOKE, QC_SUITE_SMOKE},
        {66001, 3, 1, 2, QC_SUITE_SMOKE, QC_SUITE_STANDARD},
        {1, 263003, 1, 3, QC_SUITE_STANDARD, QC_SUITE_STANDARD},
        {1, 2, 263001, 1, QC_SUITE_STANDARD, QC_SUITE_STANDARD},
        {1, 1, 2, 1050003, QC_SUITE_STANDARD, QC_SUITE_STANDARD},
        {2, 131, 255, 254, QC_SUITE_SMOKE, QC_SUITE_STANDARD},
    };
    qc_windowless_generate_large(generator, kernel, tensors, QC_COUNT(tensors));
}

const qc_generator_kind qc_windowless_kinds[] = {
    {.since = 1, .generate = qc_windowless_generate_small},
    {.since = 1, .generate = generate_large},
    {.since = 2, .generate = generate_schemes},
    {.since = 2, .generate = generate_special_values},
    {0}};
