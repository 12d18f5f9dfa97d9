/* Redrawn cases keep their kernel's limits, and stay of the kind that was drawn. */
#include "cases/cases.h"
#include "cases/redraw.h"
#include "tests/unit.h"
#include "util/memory.h"

#include <string.h>

#define NCHW QC_BIT(QC_LAYOUT_NCHW)
#define BOTH_ZERO_POINTS (QC_NEEDS_INPUT_ZERO_POINT | QC_NEEDS_OUTPUT_ZERO_POINT)

static qc_kernel kernel;
static const qc_kernel *const kernels[] = {&kernel};
static const qc_catalogue catalogue = {sizeof catalogue, kernels, 1, QC_CATALOGUE_CHAINS};

static void use_kernel(qc_op op, qc_kernel limits) {
    kernel = limits;
    kernel.name = "k";
    kernel.op = op;
    kernel.input_layouts = kernel.output_layouts = NCHW;
}

/* The names are given from the shape on. */
static void assert_redrawn(const char *start, const char *drawn, qc_takes *takes,
                           const char *expected) {
    char name[QC_NAME_CAPACITY];
    (void)snprintf(name, sizeof name, "%s%s", start, drawn);
    qc_spec spec;
    qc_error error;
    assert_true(qc_spec_parse(&catalogue, name, &spec, &error));
    assert_true(qc_spec_redraw_with(&spec, takes));
    qc_spec_print(&spec, name);
    assert_string_equal(name + strlen(start), expected);
}

static void assert_conv(qc_kernel limits, const char *drawn, const char *expected) {
    use_kernel(QC_OP_CONV, limits);
    assert_redrawn("conv.k.nchw-nchw.", drawn, NULL, expected);
}

UNIT_TEST(only_what_passes_a_limit_changes) {
    assert_conv((qc_kernel){.needs = QC_NEEDS_EQUAL_PADS}, "mb1ic3ih8oc5oh6kh3ph0dh1.relu.runs",
                "mb1ic3ih6oc5kh3ph2dh1.relu.runs");
    assert_conv((qc_kernel){.group_input_multiple = 4}, "g3mb1ic15ih4oc6kh1", "g3mb1ic24ih4oc6kh1");
    assert_conv((qc_kernel){.group_input_multiple = 4}, "mb1ic5ih4oc6kh1", "mb1ic5ih4oc6kh1");
    assert_conv((qc_kernel){.input_channel_multiple = 4}, "g6mb1ic6ih4oc6kh1", "g8mb1ic8ih4oc8kh1");
    assert_conv((qc_kernel){.input_channel_multiple = 8}, "g2mb1ic6ih4oc6kh1", "g2mb1ic8ih4oc6kh1");
    assert_conv((qc_kernel){.most_taps = 3}, "mb1ic2ih9oc2kh7ph3", "mb1ic2ih9oc2kh3ph1");
    assert_conv((qc_kernel){.needs = BOTH_ZERO_POINTS, .input_zero_point = -128},
                "mb1ic2ih3oc2kh1.zi5", "mb1ic2ih3oc2kh1.zi-128.zo0");
    use_kernel(QC_OP_ADD,
               (qc_kernel){.needs = BOTH_ZERO_POINTS, .required_schemes = QC_SCHEME_UINT8});
    assert_redrawn("add.k.nchw-nchw-nchw.", "3x5.u8", NULL, "3x5.u8.zi128.zb128.zo128");
}

static void assert_deconv(qc_kernel limits, const char *drawn, const char *expected) {
    use_kernel(QC_OP_DECONV, limits);
    assert_redrawn("deconv.k.nchw-nchw.", drawn, NULL, expected);
}

UNIT_TEST(a_deconv_keeps_its_input_and_its_stride) {
    const uint32_t plain = QC_NEEDS_EQUAL_PADS | QC_NEEDS_NO_OUTPUT_PADDING;
    assert_deconv((qc_kernel){.needs = plain}, "mb1ic2ih4oc2oh8kh3sh2ph1", "mb1ic2ih4oc2kh3sh2ph1");
    assert_deconv((qc_kernel){.needs = QC_NEEDS_NO_OUTPUT_PADDING}, "mb1ic2ih4oc2oh9kh3sh2ph1",
                  "mb1ic2ih4oc2oh8kh3sh2ph1");
    assert_deconv((qc_kernel){.most_stride = 2}, "mb1ic2ih4oc2kh4sh4", "mb1ic2ih4oc2kh4sh2");
    /* A multiple of the output's width takes more inputs, or else output padding. */
    assert_deconv((qc_kernel){.width_multiple = 4}, "mb1ic2iw3oc2kw2sw2", "mb1ic2iw4oc2kw2sw2");
    assert_deconv((qc_kernel){.needs = QC_NEEDS_EQUAL_PADS, .width_multiple = 4},
                  "mb1ic2iw4oc2kw3sw2pw1", "mb1ic2iw4oc2ow8kw3sw2pw1");
}

static bool takes_channels_in_eights(const qc_problem *problem, qc_message *message) {
    (void)message;
    return problem->stages[0]->output->c % 8 == 0;
}

UNIT_TEST(guesses_that_were_not_needed_are_taken_back) {
    use_kernel(QC_OP_CONV, (qc_kernel){0});
    assert_redrawn("conv.k.nchw-nchw.", "mb2ic3ih5iw7oc3oh4ow7kh3kw1ph0pw0",
                   takes_channels_in_eights, "mb2ic3ih5iw7oc8oh4kh3kw1ph0");
}

static bool takes_nhwc(const qc_problem *problem, qc_message *message) {
    return problem->stages[0]->input->layout == QC_LAYOUT_NHWC &&
           takes_channels_in_eights(problem, message);
}

UNIT_TEST(a_layout_that_is_refused_gives_way_to_another) {
    use_kernel(QC_OP_CONV, (qc_kernel){0});
    kernel.input_layouts |= QC_BIT(QC_LAYOUT_NHWC);
    assert_redrawn("conv.k.", "nchw-nchw.mb2ic3ih5oc3kh3ph2dh1", takes_nhwc,
                   "nhwc-nchw.mb2ic3ih5oc8kh3ph2dh1");
}

static bool takes_wide_clamps(const qc_problem *problem, qc_message *message) {
    (void)message;
    const qc_stage *stage = problem->stages[0];
    return !(stage->schemes & QC_SCHEME_CLAMP) || stage->output_min < stage->output_max;
}

UNIT_TEST(a_backend_that_refuses_a_clamp_to_one_value_keeps_its_clamps) {
    use_kernel(QC_OP_CONV, (qc_kernel){.schemes = QC_SCHEME_CLAMP});
    assert_redrawn("conv.k.nchw-nchw.", "mb1ic2ih3oc2kh1.clamp", takes_wide_clamps,
                   "mb1ic2ih3oc2kh1.clamp");
}

static void check_case(void *count, const qc_spec *spec) {
    char name[QC_NAME_CAPACITY];
    char again[QC_NAME_CAPACITY];
    qc_spec parsed;
    qc_error error;
    qc_spec_print(spec, name);
    if (!qc_spec_parse(&catalogue, name, &parsed, &error) || !qc_spec_is_taken(&parsed, NULL)) {
        fail_msg("%s is not taken", name);
    }
    qc_spec_print(&parsed, again);
    assert_string_equal(name, again);
    ++*(size_t *)count;
}

static void count_case(void *count, const qc_spec *spec) {
    (void)spec;
    ++*(size_t *)count;
}

UNIT_TEST(no_stated_limit_leaves_a_case_declined_or_the_list_short) {
    const qc_kernel limits[] = {
        {.needs = 2 * QC_NEEDS_NO_OUTPUT_PADDING - 1, .most_taps = 5, .most_stride = 2},
        {.flags = QC_KERNEL_RESIZES,
         .input_channel_multiple = 8,
         .output_channel_multiple = 16,
         .group_input_multiple = 4,
         .group_output_multiple = 2,
         .width_multiple = 2},
        {.flags = QC_KERNEL_ONLY_DEPTHWISE | QC_KERNEL_NO_CROPPING | QC_KERNEL_RESIZES,
         .needs = QC_NEEDS_NO_MULTIPLIER | QC_NEEDS_EQUAL_PADS,
         .output_channel_multiple = 4},
    };
    const qc_op ops[] = {QC_OP_CONV, QC_OP_DECONV, QC_OP_ADD, QC_OP_QUANTIZE};
    for (size_t index = 0; index < QC_COUNT(limits) * QC_COUNT(ops); index++) {
        const qc_op op = ops[index % QC_COUNT(ops)];
        use_kernel(op, limits[index / QC_COUNT(ops)]);
        kernel.flags &= op == QC_OP_CONV || op == QC_OP_DECONV ? ~0U : QC_KERNEL_RESIZES;
        size_t taken = 0;
        size_t drawn = 0;
        qc_suite_generate(&catalogue, QC_SUITE_STANDARD, QC_SUITE_VERSION, check_case, &taken);
        qc_suite_generate_as_drawn(&catalogue, QC_SUITE_STANDARD, QC_SUITE_VERSION, count_case,
                                   &drawn);
        assert_true(drawn > 400 && 4 * taken > 3 * drawn);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_passes_a_limit_changes),
        cmocka_unit_test(a_deconv_keeps_its_input_and_its_stride),
        cmocka_unit_test(guesses_that_were_not_needed_are_taken_back),
        cmocka_unit_test(a_layout_that_is_refused_gives_way_to_another),
        cmocka_unit_test(a_backend_that_refuses_a_clamp_to_one_value_keeps_its_clamps),
        cmocka_unit_test(no_stated_limit_leaves_a_case_declined_or_the_list_short)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
