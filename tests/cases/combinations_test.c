/* smoke holds every feasible pair of levels for each family of kernels, and standard every triple.
 *
 * The levels are written here a second time, from docs/combinations.md, and are read from the
 * stages that a backend is given. What is feasible is found by enumeration. No generator code takes
 * part. */
#include "cases/generator.h"
#include "cases/redraw.h"
#include "gpu/kernels/kernels.h"
#include "tests/cases/made.h"
#include "tests/unit.h"
#include "util/memory.h"

#include <string.h>

// clang-format off
#define LEVELS(X)                                                                                  \
    X(window_1x1) X(window_3x3) X(window_large) X(window_even) X(window_tall) X(window_wide)       \
    X(stride_1) X(stride_2) X(stride_long) X(stride_unequal)                                       \
    X(dilation_none) X(dilation_equal) X(dilation_unequal)                                         \
    X(top_negative) X(top_0) X(top_1) X(top_wide)                                                  \
    X(bottom_negative) X(bottom_0) X(bottom_1) X(bottom_wide)                                      \
    X(left_negative) X(left_0) X(left_1) X(left_wide)                                              \
    X(right_negative) X(right_0) X(right_1) X(right_wide)                                          \
    X(image_larger) X(image_one_row) X(image_one_column) X(image_one_pixel)                        \
    X(input_width_fours) X(input_width_other) X(output_width_fours) X(output_width_other)          \
    X(dense) X(grouped) X(depthwise) X(multiplier) X(one_output)                                   \
    X(inputs_sixteens) X(inputs_fours) X(inputs_other)                                             \
    X(outputs_sixteens) X(outputs_fours) X(outputs_other)                                          \
    X(batch_one) X(batch_several)                                                                  \
    X(data_random) X(data_exact) X(data_close) X(data_runs) X(data_peak) X(data_saturate)
// clang-format on

#define ENUMERATOR(name) name,
#define TEXT(name) #name,
enum { LEVELS(ENUMERATOR) LEVEL_COUNT };
static const char *const level_names[] = {LEVELS(TEXT)};

typedef uint64_t level_set;
#define ONLY(level) (UINT64_C(1) << (level))

/* What a kernel takes, as far as these levels go. */
typedef struct domain {
    uint32_t op, flags;
    uint32_t data;           /* a mask of QC_BIT(qc_data) */
    uint32_t is_limited;     /* equal pads, and the channels of a group in fours */
    uint32_t input_multiple; /* of the channels */
} domain;

/* ---- Levels ---- */

typedef struct axis {
    qc_window window;
    int32_t input, output;
} axis;

static level_set pad_level(int32_t pad, int negative) {
    return ONLY(negative + (pad >= 0) + (pad >= 1) + (pad >= 2));
}

static level_set window_levels(qc_window height, qc_window width) {
    int window = height.taps > width.taps ? window_tall : window_wide;
    if (height.taps == width.taps) {
        window =
            width.taps % 2 == 0 ? window_even : window_1x1 + (width.taps > 1) + (width.taps > 3);
    }
    const int stride = stride_1 + (width.stride > 1) + (width.stride > 2);
    const int dilation = dilation_none + (width.dilation > 1);
    return ONLY(window) | ONLY(height.stride == width.stride ? stride : stride_unequal) |
           ONLY(height.dilation == width.dilation ? dilation : dilation_unequal);
}

static level_set height_levels(axis height) {
    return pad_level(height.window.pad_before, top_negative) |
           pad_level(height.window.pad_after, bottom_negative) |
           (height.input == 1 ? ONLY(image_one_row) : 0);
}

static level_set width_levels(axis width) {
    return pad_level(width.window.pad_before, left_negative) |
           pad_level(width.window.pad_after, right_negative) |
           (width.input == 1 ? ONLY(image_one_column) : 0) |
           ONLY(input_width_fours + (width.input % 4 != 0)) |
           ONLY(output_width_fours + (width.output % 4 != 0));
}

static level_set join_axes(level_set height, level_set width) {
    const level_set single = ONLY(image_one_row) | ONLY(image_one_column);
    const level_set both = height | width;
    if ((both & single) == single) {
        return (both & ~single) | ONLY(image_one_pixel);
    }
    return both & single ? both : both | ONLY(image_larger);
}

static level_set multiple_level(uint32_t count, int sixteens) {
    return ONLY(sixteens + (count % 16 != 0) + (count % 4 != 0));
}

static level_set channel_levels(uint32_t groups, uint32_t inputs, uint32_t outputs) {
    if (groups == 1 && (inputs == 1 || outputs == 1)) {
        return 0; /* a single channel is of no class */
    }
    int kind = groups == 1 ? dense : grouped;
    kind = outputs == 1 ? one_output : kind;
    kind = inputs == 1 ? depthwise + (outputs > 1) : kind;
    return ONLY(kind) | multiple_level(inputs == 1 ? groups : inputs, inputs_sixteens) |
           multiple_level(outputs == 1 ? groups : outputs, outputs_sixteens);
}

static level_set data_level(qc_data data) {
    for (int level = data_random; level < LEVEL_COUNT; level++) {
        if (strcmp(level_names[level] + strlen("data_"), qc_data_name(data)) == 0) {
            return ONLY(level);
        }
    }
    return 0;
}

static level_set levels_of_case(const qc_spec *spec) {
    qc_case built;
    qc_case_build(&built, spec);
    const qc_stage *stage = &built.stages[0];
    const qc_tensor *input = stage->input;
    const qc_tensor *output = stage->output;
    const uint32_t inputs = input->c / stage->groups;
    /* A deconv has the levels of the conv with the same window. */
    const qc_tensor *read = stage->kernel->op == QC_OP_DECONV ? output : input;
    const qc_tensor *made = stage->kernel->op == QC_OP_DECONV ? input : output;
    return window_levels(stage->height, stage->width) |
           join_axes(height_levels((axis){stage->height, (int32_t)read->h, (int32_t)made->h}),
                     width_levels((axis){stage->width, (int32_t)read->w, (int32_t)made->w})) |
           channel_levels(stage->groups, inputs,
                          stage->weights ? output->c / stage->groups : inputs) |
           ONLY(batch_one + (input->n > 1)) | data_level(spec->data);
}

/* ---- Sets of combinations ---- */

/* with[a][b] holds c if some problem has all three. They need not differ. */
typedef struct combinations {
    level_set with[LEVEL_COUNT][LEVEL_COUNT];
} combinations;

static void add_problem(combinations *to, level_set levels) {
    for (level_set a = levels; a; a &= a - 1) {
        for (level_set b = levels; b; b &= b - 1) {
            to->with[__builtin_ctzll(a)][__builtin_ctzll(b)] |= levels;
        }
    }
}

/* ---- What is feasible ---- */

static bool reads_image(axis along) {
    const qc_window window = along.window;
    for (uint32_t step = 0; step < along.output * window.taps; step++) {
        const int32_t at =
            (int32_t)(step / window.taps * window.stride + step % window.taps * window.dilation) -
            window.pad_before;
        if (at >= 0 && at < along.input) {
            return true;
        }
    }
    return false;
}

static bool takes_axis(domain taken, qc_window window) {
    const uint32_t refusing =
        (window.taps > 1 ? QC_KERNEL_ONLY_POINTWISE : 0) |
        (window.stride > 1 ? QC_KERNEL_NO_STRIDE : 0) |
        (window.dilation > 1 ? QC_KERNEL_NO_DILATION : 0) |
        (window.pad_before > 0 || window.pad_after > 0 ? QC_KERNEL_NO_PADDING : 0) |
        (window.pad_before < 0 || window.pad_after + (int32_t)window.stride <= 0
             ? QC_KERNEL_NO_CROPPING
             : 0);
    const int32_t shortfall = window.pad_before - window.pad_after;
    if (taken.is_limited && (shortfall < 0 || shortfall >= (int32_t)window.stride)) {
        return false;
    }
    return !(taken.flags & refusing) && (window.taps > 1 || window.dilation == 1);
}

/* One window's distinct sets of levels along an axis. */
typedef struct axis_choices {
    level_set sets[128];
    uint32_t count;
} axis_choices;

static void add_choice(axis_choices *to, level_set set) {
    for (uint32_t index = 0; index < to->count; index++) {
        if (to->sets[index] == set) {
            return;
        }
    }
    to->sets[to->count++] = set;
}

typedef struct window_choices {
    qc_window window;
    axis_choices as_height, as_width;
} window_choices;

static window_choices choices_of(domain taken, qc_window window) {
    window_choices found = {.window = window};
    for (int32_t number = 0; number < 12 * 16 * 16; number++) {
        axis along = {window, .input = number % 12 + 1, .output = number / 12 % 16 + 1};
        along.window.pad_before = number / 12 / 16 - 3;
        along.window.pad_after =
            (int32_t)((along.output - 1) * window.stride + (window.taps - 1) * window.dilation) +
            1 - along.input - along.window.pad_before;
        if (takes_axis(taken, along.window) && reads_image(along)) {
            add_choice(&found.as_height, height_levels(along));
            add_choice(&found.as_width, width_levels(along));
        }
    }
    return found;
}

/* Each choice along one axis with each along the other. */
static void add_geometries(combinations *to, const window_choices *height,
                           const window_choices *width) {
    const level_set window = window_levels(height->window, width->window);
    for (uint32_t row = 0; row < height->as_height.count; row++) {
        for (uint32_t column = 0; column < width->as_width.count; column++) {
            const level_set levels =
                window | join_axes(height->as_height.sets[row], width->as_width.sets[column]);
            add_problem(to, levels);
        }
    }
}

static void enumerate_geometry(domain taken, combinations *to) {
    static const uint32_t taps[] = {1, 2, 3, 5};
    static window_choices windows[4 * 3 * 2];
    for (uint32_t index = 0; index < QC_COUNT(windows); index++) {
        windows[index] = choices_of(taken, (qc_window){.taps = taps[index % 4],
                                                       .stride = index / 4 % 3 + 1,
                                                       .dilation = index / 12 + 1});
    }
    for (uint32_t index = 0; index < QC_COUNT(windows) * QC_COUNT(windows); index++) {
        add_geometries(to, &windows[index % QC_COUNT(windows)],
                       &windows[index / QC_COUNT(windows)]);
    }
}

static void enumerate_channels(domain taken, combinations *to) {
    for (uint32_t number = 0; number < 16 * 16 * 16; number++) {
        const uint32_t groups = number % 16 + 1;
        const uint32_t inputs = number / 16 % 16 + 1;
        const uint32_t outputs = taken.op == QC_OP_IM2COL ? inputs : number / 256 + 1;
        if (!(groups > 1 && taken.is_limited && (inputs % 4 != 0 || outputs % 4 != 0)) &&
            !(groups > 1 && taken.flags & QC_KERNEL_NO_GROUPS) &&
            groups * inputs % taken.input_multiple == 0 &&
            !(inputs > 1 && taken.flags & QC_KERNEL_ONLY_DEPTHWISE)) {
            add_problem(to, channel_levels(groups, inputs, outputs));
        }
    }
}

/* Geometry, channels, batch and data never limit each other, so each is enumerated alone. */
static void enumerate(domain taken, combinations *to) {
    *to = (combinations){0};
    enumerate_geometry(taken, to);
    enumerate_channels(taken, to);
    add_problem(to, ONLY(batch_one));
    add_problem(to, taken.flags & QC_KERNEL_NO_BATCH ? 0 : ONLY(batch_several));
    for (qc_data data = 0; data < QC_DATA_COUNT; data++) {
        add_problem(to, taken.data & QC_BIT(data) ? data_level(data) : 0);
    }
}

static int part_of(int level) {
    return (level >= dense) + (level >= batch_one) + (level >= data_random);
}

/* Of levels in rising order. */
static bool is_feasible(const combinations *parts, int a, int b, int c) {
    const int beside_a = part_of(a) == part_of(b) ? b : a;
    const int beside_c = part_of(c) == part_of(b) ? b : c;
    if (part_of(a) == part_of(c)) {
        return parts->with[a][b] & ONLY(c);
    }
    return parts->with[a][a] & ONLY(beside_a) && parts->with[c][c] & ONLY(beside_c) &&
           parts->with[b][b];
}

/* ---- What the suites hold ---- */

typedef struct family {
    const qc_kernel *first;
    combinations held;
} family;

static bool same_family(const qc_kernel *a, const qc_kernel *b) {
    return a->op == b->op && strcmp(qc_kernel_family(a), qc_kernel_family(b)) == 0;
}

static void note_case(void *families, const qc_spec *spec) {
    for (family *each = families; each->first; each++) {
        if (spec->op == qc_case_op_of(each->first->op) && same_family(each->first, spec->kernel)) {
            add_problem(&each->held, levels_of_case(spec));
        }
    }
}

static int count_missing(const family *checked, const combinations *feasible, int strength,
                         bool quiet) {
    int missing = 0;
    for (int a = 0; a < LEVEL_COUNT; a++) {
        for (int b = a; b < (strength == 2 ? a + 1 : LEVEL_COUNT); b++) {
            for (int c = b; c < LEVEL_COUNT; c++) {
                if (is_feasible(feasible, a, b, c) && !(checked->held.with[a][b] & ONLY(c)) &&
                    missing++ < 10 && !quiet) {
                    print_error("%s lacks %s, %s, %s\n", checked->first->name, level_names[a],
                                level_names[b], level_names[c]);
                }
            }
        }
    }
    return missing;
}

static domain domain_of(const qc_kernel *kernel) {
    uint32_t data = qc_case_op_of(kernel->op)->data | QC_BIT(QC_DATA_RANDOM);
    data &= kernel->multiplier_bits ? ~QC_BIT(QC_DATA_SATURATE) : ~0U;
    return (domain){kernel->op, kernel->flags & (2 * QC_KERNEL_NO_BATCH - 1), data,
                    strcmp(kernel->name, "limited") == 0,
                    kernel->input_channel_multiple ? kernel->input_channel_multiple : 1};
}

/* Enumerating takes a while, and many families take the same problems. */
static const combinations *feasible_for(domain taken) {
    static struct {
        domain taken;
        combinations feasible;
    } known[32];
    size_t index = 0;
    while (known[index].taken.data && memcmp(&known[index].taken, &taken, sizeof taken) != 0) {
        assert_true(++index < QC_COUNT(known));
    }
    if (!known[index].taken.data) {
        known[index].taken = taken;
        enumerate(taken, &known[index].feasible);
    }
    return &known[index].feasible;
}

static int missing_from(const qc_catalogue *catalogue, qc_suite suite, uint32_t version) {
    family *families = qc_allocate(catalogue->kernel_count + 1, sizeof *families);
    family *end = families;
    for (uint32_t index = 0; index < catalogue->kernel_count; index++) {
        const qc_kernel *kernel = catalogue->kernels[index];
        if (qc_ref_op_of(kernel->op)->uses & QC_USES_WINDOW &&
            qc_kernel_is_first_of_family(catalogue, kernel)) {
            (end++)->first = kernel;
        }
    }
    qc_suite_generate(catalogue, suite, version, note_case, families);
    int missing = 0;
    for (const family *each = families; each < end; each++) {
        missing += count_missing(each, feasible_for(domain_of(each->first)),
                                 suite == QC_SUITE_SMOKE ? 2 : 3, version == 1);
    }
    free(families);
    return missing;
}

UNIT_TEST(smoke_has_every_feasible_pair_for_each_family) {
    assert_int_equal(missing_from(qc_kernels_catalogue(), QC_SUITE_SMOKE, QC_SUITE_VERSION), 0);
}

UNIT_TEST(standard_has_every_feasible_triple_for_each_family) {
    assert_int_equal(missing_from(qc_kernels_catalogue(), QC_SUITE_STANDARD, QC_SUITE_VERSION), 0);
}

UNIT_TEST(the_first_version_lacks_many) {
    assert_true(missing_from(qc_kernels_catalogue(), QC_SUITE_SMOKE, 1) > 1000);
}

static void assert_covered(const qc_catalogue *catalogue) {
    assert_int_equal(missing_from(catalogue, QC_SUITE_SMOKE, QC_SUITE_VERSION), 0);
    assert_int_equal(missing_from(catalogue, QC_SUITE_STANDARD, QC_SUITE_VERSION), 0);
}

#define CONV                                                                                       \
    .op = QC_OP_CONV, .input_layouts = QC_BIT(QC_LAYOUT_NHWC),                                     \
    .output_layouts = QC_BIT(QC_LAYOUT_NHWC)
#define CATALOGUE_OF(kernel)                                                                       \
    { .kernels = (const qc_kernel *[]){&(kernel)}, .kernel_count = 1 }

UNIT_TEST(a_narrow_plug_in_gets_all_that_it_can_take) {
    static const uint32_t narrowings[] = {
        QC_KERNEL_NO_CROPPING | QC_KERNEL_WHOLE_BIAS,
        QC_KERNEL_NO_GROUPS | QC_KERNEL_NO_BATCH | QC_KERNEL_NO_DILATION,
        QC_KERNEL_NO_PADDING | QC_KERNEL_NO_CROPPING,
        QC_KERNEL_ONLY_DEPTHWISE | QC_KERNEL_NO_STRIDE | QC_KERNEL_NO_CROPPING};
    for (size_t index = 0; index < QC_COUNT(narrowings); index++) {
        const qc_kernel kernel = {CONV, .name = "narrow", .flags = narrowings[index]};
        assert_covered(&(const qc_catalogue)CATALOGUE_OF(kernel));
    }
}

UNIT_TEST(so_does_one_that_states_its_limits) {
    const qc_kernel kernel = {CONV,
                              .name = "limited",
                              .flags = QC_KERNEL_NO_CROPPING,
                              .needs = QC_NEEDS_EQUAL_PADS,
                              .group_input_multiple = 4,
                              .group_output_multiple = 4};
    assert_covered(&(const qc_catalogue)CATALOGUE_OF(kernel));
}

UNIT_TEST(a_narrow_first_form_does_not_stand_for_a_wider_one) {
    const qc_kernel fast = {CONV, .name = "fast", .family = "direct", .most_taps = 3};
    const qc_kernel general = {CONV, .name = "general", .family = "direct"};
    assert_covered(&(const qc_catalogue){.kernels = (const qc_kernel *[]){&fast, &general},
                                         .kernel_count = 2});
}

static bool limited_takes(const qc_problem *problem, qc_message *message) {
    (void)message;
    const qc_stage *stage = problem->stages[0];
    const domain taken = {.is_limited = true};
    return takes_axis(taken, stage->height) && takes_axis(taken, stage->width) &&
           (stage->groups == 1 ||
            (stage->weights->c % 4 == 0 && stage->weights->n / stage->groups % 4 == 0));
}

static bool redraw_limited(void *user, qc_spec *spec) {
    (void)user;
    return qc_spec_redraw_with(spec, limited_takes);
}

UNIT_TEST(one_that_must_be_asked_gets_every_pair_and_nearly_every_triple) {
    const qc_kernel kernel = {CONV, .name = "limited", .flags = QC_KERNEL_NO_CROPPING};
    qc_asked_catalogue asked = {.catalogue = CATALOGUE_OF(kernel), .redraw = redraw_limited};
    asked.catalogue.flags = QC_CATALOGUE_ASKED;
    assert_int_equal(missing_from(&asked.catalogue, QC_SUITE_SMOKE, QC_SUITE_VERSION), 0);
    /* Asking takes long, so the search gives up sooner, and may miss the very rarest triples. */
    assert_in_range(missing_from(&asked.catalogue, QC_SUITE_STANDARD, QC_SUITE_VERSION), 0, 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(smoke_has_every_feasible_pair_for_each_family),
        cmocka_unit_test(standard_has_every_feasible_triple_for_each_family),
        cmocka_unit_test(the_first_version_lacks_many),
        cmocka_unit_test(a_narrow_plug_in_gets_all_that_it_can_take),
        cmocka_unit_test(so_does_one_that_states_its_limits),
        cmocka_unit_test(a_narrow_first_form_does_not_stand_for_a_wider_one),
        cmocka_unit_test(one_that_must_be_asked_gets_every_pair_and_nearly_every_triple)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
