/* The suites' cases for linear. Each set sweeps one property, and draws the others. */
#include "cases/matrix/matrix.h"
#include "cases/scheme_draws.h"
#include "cases/schemes.h"
#include "ref/accumulate.h"
#include "ref/matrices.h"
#include "util/memory.h"

/* Up to these depths, exact data has sums that fp32 holds, and that fp16 does. */
#define MOST_EXACT_DEPTH 8192
#define MOST_EXACT_HALF_DEPTH 512
/* Of a drawn size, however large a kernel's tile is. */
#define MOST_DRAWN_SIZE 72

typedef struct matrix_draw {
    qc_spec spec;
    qc_random random;
    uint32_t number;
    /* Where a set insists on schemes, or on their absence. */
    uint32_t with, without;
} matrix_draw;

typedef void matrix_set(matrix_draw *draw);

static int32_t pick(qc_random *random, const int32_t *choices, size_t count) {
    return choices[qc_random_between(random, 0, (int32_t)count - 1)];
}

static int32_t draw_size(qc_random *random, uint32_t tile) {
    const int32_t most = 2 * qc_tile_edge(tile) + 12;
    return qc_random_between(random, 1, most < MOST_DRAWN_SIZE ? most : MOST_DRAWN_SIZE);
}

static void draw_shape(matrix_draw *draw) {
    qc_random *random = &draw->random;
    const qc_kernel *kernel = draw->spec.kernel;
    const int32_t batch = qc_random_one_in(random, 3) ? qc_random_between(random, 2, 3) : 1;
    const int32_t rows = qc_random_one_in(random, 5) ? 1 : draw_size(random, kernel->tile_width);
    const int32_t outputs = 1 + draw_size(random, kernel->tile_channels);
    const int32_t longest = qc_random_one_in(random, 4) ? 32 : 330;
    const int32_t depth = qc_random_one_in(random, 3) ? 32 * qc_random_between(random, 1, 10)
                                                      : qc_random_between(random, 1, longest);
    draw->spec.shape = qc_matrix_shape(batch, rows, outputs, depth);
    const uint32_t sizes = qc_kernel_group_sizes(kernel);
    /* The least as often as all others, since it gives a short row the most groups. */
    const int32_t turn = qc_random_one_in(random, 2) ? 0 : qc_random_between(random, 0, 63);
    draw->spec.group_size = QC_GROUP_STEP * (int32_t)qc_rotate_bits(sizes, turn);
}

static void draw_options(matrix_draw *draw) {
    qc_spec *spec = &draw->spec;
    const int32_t choice = qc_random_between(&draw->random, 0, 11);
    if (choice < 2 && spec->kernel->flags & QC_KERNEL_ACCUMULATORS) {
        spec->options |= QC_BIT(QC_OPTION_ACCUMULATORS);
    } else if (choice < 7) {
        spec->options |= QC_BIT(choice < 5 ? QC_OPTION_NO_BIAS : QC_OPTION_RELU);
    }
    if (qc_random_one_in(&draw->random, 32)) {
        spec->options |= QC_BIT(QC_OPTION_REPEAT);
    }
    /* Only exact data is sure to show one wrong weight in a long float sum. */
    spec->data = qc_random_one_in(&draw->random, 2) ? QC_DATA_EXACT : QC_DATA_RANDOM;
}

static uint32_t group_of(uint32_t schemes) {
    uint32_t all = 0;
    for (const uint32_t *group = qc_scheme_groups; *group; group++) {
        all |= *group & schemes ? *group : 0;
    }
    return all;
}

static void draw_schemes(matrix_draw *draw) {
    qc_spec *spec = &draw->spec;
    uint32_t schemes = qc_scheme_mixture(spec, &draw->random) & ~draw->without;
    /* Any of many schemes makes the sums floats, so by chance they would hardly ever be integers.
     */
    if (qc_random_one_in(&draw->random, 3)) {
        schemes &= ~(uint32_t)QC_FLOAT_SUMS;
    }
    schemes = (schemes & ~group_of(draw->with)) | draw->with;
    if (spec->shape.batch == 1) {
        schemes &= ~(uint32_t)QC_SCHEME_BATCHED_WEIGHTS;
    }
    /* The required ones first, since the options and the data must suit all of them. */
    const uint32_t required = spec->kernel->required_schemes;
    for (const uint32_t *group = qc_scheme_groups; *group; group++) {
        const uint32_t turn = qc_random_between(&draw->random, 0, 11);
        if (required & *group && !(schemes & required & *group)) {
            schemes = (schemes & ~*group) | QC_BIT(qc_rotate_bits(required & *group, turn));
        }
    }
    qc_spec_set_schemes(spec, schemes);
}

static void suit_data(qc_spec *spec) {
    if (spec->schemes & QC_FLOAT_SUMS && qc_spec_has(spec, QC_OPTION_NO_BIAS)) {
        /* Zero points give most results one sign, and no bias lifts them above ReLU. */
        spec->options &= ~QC_BIT(QC_OPTION_RELU);
    }
    if (spec->data != QC_DATA_EXACT || !(spec->schemes & QC_FLOAT_SUMS)) {
        return;
    }
    const int32_t most =
        spec->schemes & QC_SCHEME_F16_OUTPUT ? MOST_EXACT_HALF_DEPTH : MOST_EXACT_DEPTH;
    /* A device's own scales are no short numbers. */
    if (qc_matrix_size(&spec->shape, QC_MATRIX_DEPTH) > most ||
        qc_spec_has(spec, QC_OPTION_DYNAMIC)) {
        spec->data = QC_DATA_RANDOM;
    }
    /* A large zero point would leave no bits for the rest. */
    spec->input_zero_point = (qc_zero_point){0};
}

static void emit(qc_generator *generator, qc_suite suite, matrix_draw *draw) {
    qc_spec *spec = &draw->spec;
    if (spec->kernel->flags & QC_KERNEL_NO_BATCH) {
        qc_matrix_resize(&spec->shape, QC_MATRIX_BATCH, 1);
    }
    if (spec->kernel->flags & QC_KERNEL_ONE_ROW) {
        qc_matrix_resize(&spec->shape, QC_MATRIX_ROWS, 1);
    }
    if (spec->kernel->flags & QC_KERNEL_NO_BIAS) {
        spec->options |= QC_BIT(QC_OPTION_NO_BIAS);
    }
    qc_layouts_choose(spec, suite, draw->number);
    qc_draw_zero_points(spec, &draw->random);
    draw_schemes(draw);
    suit_data(spec);
    spec->op->take_shape(spec);
    const int32_t most = (int32_t)qc_max_depth(spec->schemes);
    if (qc_matrix_size(&spec->shape, QC_MATRIX_DEPTH) > most) {
        qc_matrix_resize(&spec->shape, QC_MATRIX_DEPTH, most);
    }
    qc_generator_emit(generator, suite, *spec);
}

static void generate_set(qc_generator *generator, const qc_kernel *kernel, const char *name,
                         qc_counts counts, matrix_set *set) {
    for (uint32_t number = 0; number < qc_generator_count(generator, counts); number++) {
        matrix_draw draw = {.spec = qc_generator_spec(generator, kernel),
                            .random = qc_generator_random(generator, kernel, name, number),
                            .number = number};
        draw_shape(&draw);
        draw_options(&draw);
        set(&draw);
        emit(generator, qc_counts_suite(counts, number), &draw);
    }
}

static void set_size(matrix_draw *draw, qc_matrix_axis axis, int32_t size) {
    qc_matrix_resize(&draw->spec.shape, axis, size);
}

/* ---- The sets ---- */

/* Each of the kernel's schemes in turn: first with as few others as can be, then in mixtures. */
static void sweep_schemes(matrix_draw *draw) {
    const uint32_t schemes = qc_kernel_schemes(draw->spec.kernel);
    draw->with = schemes ? QC_BIT(qc_rotate_bits(schemes, draw->number)) : 0;
    draw->without = draw->number < (uint32_t)__builtin_popcount(schemes) ? UINT32_MAX : 0;
    if (draw->with &
        (QC_FLOAT_OUTPUTS | QC_SCHEME_INT32_BIAS | QC_SCHEME_CLAMP | QC_SCHEME_UINT8_OUTPUT)) {
        draw->spec.options &= QC_BIT(QC_OPTION_REPEAT);
        draw->without |= draw->with & QC_FLOAT_OUTPUTS ? 0 : QC_FLOAT_SUMS | QC_FLOAT_OUTPUTS;
    }
    if (draw->with == QC_SCHEME_HIGH_NIBBLE_FIRST) {
        draw->with |= QC_BIT(qc_rotate_bits(schemes & QC_4BIT_WEIGHTS, draw->random.state % 2));
    }
    if (draw->with == QC_SCHEME_F16_ACTIVATION_SCALES) {
        draw->with |= QC_BIT(qc_rotate_bits(schemes & QC_INPUT_SCALES, draw->random.state % 2));
    }
    if (draw->with == QC_SCHEME_BATCHED_WEIGHTS) {
        set_size(draw, QC_MATRIX_BATCH, qc_random_between(&draw->random, 2, 4));
    }
}

static void sweep_tile_edges(matrix_draw *draw) {
    const qc_kernel *kernel = draw->spec.kernel;
    /* Every size changes from one draw to the next, and 125 draws have all combinations. */
    const uint32_t first = draw->number;
    const uint32_t second = first + first / QC_EDGE_SIZES;
    const uint32_t third = first + second + first / QC_EDGE_SIZES / QC_EDGE_SIZES;
    set_size(draw, QC_MATRIX_ROWS, qc_size_near_edge(qc_tile_edge(kernel->tile_width), first));
    set_size(draw, QC_MATRIX_OUTPUTS,
             qc_size_near_edge(qc_tile_edge(kernel->tile_channels), second));
    set_size(draw, QC_MATRIX_DEPTH, qc_size_near_edge(qc_tile_edge(kernel->tile_depth), third));
}

static void sweep_groups(matrix_draw *draw) {
    const uint32_t sizes = qc_kernel_group_sizes(draw->spec.kernel);
    const uint32_t count = (uint32_t)__builtin_popcount(sizes);
    const int32_t size = QC_GROUP_STEP * (int32_t)qc_rotate_bits(sizes, draw->number);
    const int32_t part = qc_random_between(&draw->random, 2, size - 2);
    const int32_t depths[] = {2 * size, size + 1,        3 * size - 1, size,
                              part,     2 * size + part, 9 * size};
    draw->spec.group_size = size;
    static const qc_data others[] = {QC_DATA_RANDOM, QC_DATA_PEAK, QC_DATA_RUNS};
    draw->spec.data =
        draw->number % 5 == 4 ? others[draw->number / 5 % QC_COUNT(others)] : QC_DATA_EXACT;
    draw->with = QC_SCHEME_WEIGHT_GROUPS;
    set_size(draw, QC_MATRIX_DEPTH,
             depths[(draw->number / count + draw->number % count) % QC_COUNT(depths)]);
}

static void sweep_data(matrix_draw *draw) {
    qc_spec *spec = &draw->spec;
    const uint32_t schemes = qc_kernel_schemes(spec->kernel);
    const uint32_t of_any = QC_BIT(QC_DATA_RUNS) | QC_BIT(QC_DATA_PEAK) | QC_BIT(QC_DATA_CANCEL);
    const uint32_t of_floats = schemes & QC_FLOAT_INPUTS ? QC_BIT(QC_DATA_ROWS) : 0;
    const uint32_t of_integers = spec->kernel->required_schemes & (QC_FLOAT_SUMS | QC_FLOAT_OUTPUTS)
                                     ? 0
                                     : spec->op->data & ~QC_BIT(QC_DATA_ROWS);
    spec->data = qc_rotate_bits(of_any | of_floats | of_integers, draw->number);
    if (spec->data == QC_DATA_ROWS) {
        draw->with = QC_BIT(qc_rotate_bits(schemes & QC_FLOAT_INPUTS, draw->random.state % 2));
    } else if (!(of_any & QC_BIT(spec->data))) {
        draw->without = QC_FLOAT_SUMS | QC_FLOAT_OUTPUTS;
        spec->options &= ~QC_BIT(QC_OPTION_ACCUMULATORS);
    }
    if (spec->data == QC_DATA_CANCEL || spec->data == QC_DATA_THRESHOLD ||
        spec->data == QC_DATA_CLOSE) {
        spec->options &= QC_BIT(QC_OPTION_REPEAT);
    }
    if (spec->data == QC_DATA_CANCEL && qc_matrix_size(&spec->shape, QC_MATRIX_ROWS) == 1) {
        /* The bias would cancel a single row whole, and leave only rounding errors. */
        set_size(draw, QC_MATRIX_ROWS, 5);
    }
    if (spec->data == QC_DATA_PEAK && qc_random_one_in(&draw->random, 2)) {
        /* Accumulators past 2^24. */
        set_size(draw, QC_MATRIX_DEPTH, qc_random_between(&draw->random, 600, 1500));
    }
}

/* For a kernel that declares its own rounding: the data that tells one rule from another. */
static void sweep_rounding(matrix_draw *draw) {
    static const qc_data kinds[] = {QC_DATA_EXACT, QC_DATA_THRESHOLD, QC_DATA_HALVES,
                                    QC_DATA_THRESHOLD, QC_DATA_CLOSE};
    draw->spec.data = kinds[draw->number % QC_COUNT(kinds)];
    draw->spec.options = 0;
    draw->without = QC_FLOAT_SUMS | QC_FLOAT_OUTPUTS;
    /* Each output has a multiplier and a tie of its own. */
    set_size(draw, QC_MATRIX_OUTPUTS, qc_random_between(&draw->random, 24, MOST_DRAWN_SIZE));
}

/* Sizes as language models have them, for which tuned kernels have paths of their own. */
static void sweep_layers(matrix_draw *draw) {
    static const int32_t rows[] = {1, 1, 2, 4, 16, 32, 64, 128, 256};
    static const int32_t outputs[] = {64, 128, 192, 256, 512};
    static const int32_t depths[] = {256, 512, 896, 1024, 2048, 4096};
    qc_random *random = &draw->random;
    const int32_t depth = depths[draw->number % QC_COUNT(depths)];
    const int32_t width = pick(random, outputs, QC_COUNT(outputs));
    int32_t height = pick(random, rows, QC_COUNT(rows));
    while ((int64_t)height * width * depth > (draw->number < 2 ? 1 << 21 : 1 << 23) && height > 1) {
        height /= 2;
    }
    draw->spec.shape = qc_matrix_shape(1, height, width, depth);
}

static void sweep_depth(matrix_draw *draw) {
    static const int32_t depths[] = {4099, QC_MAX_DEPTH, 8192, 14336, 32768, 16385};
    const int32_t depth = depths[draw->number % QC_COUNT(depths)];
    draw->spec.shape = qc_matrix_shape(1, 1 + (int32_t)draw->number % 3, 5, depth);
    draw->spec.data = depth > MOST_EXACT_DEPTH ? QC_DATA_PEAK : QC_DATA_EXACT;
    draw->without = QC_SCHEME_F16_OUTPUT;
}

/* More than 65,535 along each axis, and of tiles; then more than 2^24 in each tensor. */
static void sweep_size(matrix_draw *draw) {
    static const int32_t sizes[][QC_MATRIX_AXES] = {
        {1, 1, 66001, 9},  {1, 66003, 2, 7},   {66001, 1, 2, 5},   {1, 1, 530003, 3},
        {1, 270001, 1, 3}, {1, 1, 4099, 4131}, {1, 4101, 4099, 3}, {1, 4103, 3, 4111}};
    const int32_t *size = sizes[draw->number % QC_COUNT(sizes)];
    draw->spec.shape = qc_matrix_shape(size[0], size[1], size[2], size[3]);
    draw->spec.options &= ~QC_BIT(QC_OPTION_REPEAT);
}

static void sweep_dynamic(matrix_draw *draw) {
    qc_spec *spec = &draw->spec;
    const uint32_t scales = qc_kernel_schemes(spec->kernel) & QC_INPUT_SCALES;
    draw->with = QC_BIT(qc_rotate_bits(scales, draw->number));
    spec->options |= QC_BIT(QC_OPTION_DYNAMIC);
    spec->options |= qc_random_one_in(&draw->random, 3) ? QC_BIT(QC_OPTION_F16) : 0;
    spec->data = draw->number / 2 % 2 ? QC_DATA_ROWS : QC_DATA_RANDOM;
}

static void generate(qc_generator *generator, const qc_kernel *kernel) {
    const uint32_t schemes = qc_kernel_schemes(kernel);
    const uint32_t rounds = 4 + (uint32_t)__builtin_popcount(schemes);
    /* The forms of a family differ in a construct, and not in their indices. */
    const bool is_first = qc_kernel_is_first_of_family(generator->catalogue, kernel);
    generate_set(generator, kernel, "schemes", (qc_counts){2 * rounds, 14 * rounds, 140 * rounds},
                 sweep_schemes);
    generate_set(generator, kernel, "tile edges", (qc_counts){10, 125, 750}, sweep_tile_edges);
    if (schemes & QC_SCHEME_WEIGHT_GROUPS) {
        generate_set(generator, kernel, "groups", (qc_counts){16, 112, 1120}, sweep_groups);
    }
    generate_set(generator, kernel, "data", (qc_counts){12, 132, 1320}, sweep_data);
    if (kernel->rounding || kernel->multiplier_bits) {
        generate_set(generator, kernel, "rounding", (qc_counts){30, 150, 1500}, sweep_rounding);
    }
    generate_set(generator, kernel, "layers", (qc_counts){2, 12, 120}, sweep_layers);
    generate_set(generator, kernel, "depth", (qc_counts){1, 6, 36}, sweep_depth);
    generate_set(generator, kernel, "size", (qc_counts){0, is_first ? 4 : 0, 8}, sweep_size);
}

static void generate_dynamic(qc_generator *generator, const qc_kernel *kernel) {
    if (qc_kernel_schemes(kernel) & QC_INPUT_SCALES) {
        generate_set(generator, kernel, "dynamic", (qc_counts){4, 48, 480}, sweep_dynamic);
    }
}

const qc_generator_kind qc_matrix_kinds[] = {
    {.since = 2, .generate = generate},
    {.since = 2, .generate = generate_dynamic, .uses_other_kernels = true},
    {0}};
