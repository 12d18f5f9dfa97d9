/* deconv: its reference, what the suites hold of it, and how its cases are changed. */
#include "cases/cases.h"
#include "cases/quantities.h"
#include "gpu/kernels/kernels.h"
#include "harness/judge/proof.h"
#include "ref/accumulate.h"
#include "tests/cases/made.h"
#include "tests/unit.h"

#include <string.h>

#define DECONV "deconv.direct-dot.4c-4c."

static const qc_case_op *const only_deconv[] = {&qc_case_deconv, NULL};

static void for_each_deconv(const qc_catalogue *catalogue, qc_suite suite, qc_spec_sink *sink,
                            void *user) {
    qc_suite_generate_ops(only_deconv, catalogue, suite, QC_SUITE_VERSION, sink, user);
}

/* ---- The reference ---- */

UNIT_TEST(inputs_land_a_stride_apart_under_weights_that_are_not_flipped) {
    const qc_spec spec = spec_named(DECONV "mb1ic1iw3oc1ow8kw3sw2pw1.acc.zi1");
    qc_case built;
    make_case(&built, &spec, 0);
    const qc_stage *stage = &built.stages[0];
    memcpy(built.values[stage->input->index], (int8_t[]){2, 11, 101}, 3);
    memcpy(built.values[stage->weights->index], (int8_t[]){1, 2, 3}, 3);
    /* In full it is 1 2 13 20 130 200 300. The pad cuts one off, and two more have no tap. */
    const int32_t expected[8] = {2, 13, 20, 130, 200, 300, 0, 0};
    int32_t sums[8];
    assert_true(qc_accumulate(stage, built.values, sums));
    assert_memory_equal(sums, expected, sizeof sums);
    assert_int_equal(stage->width.pad_after, -2);
    qc_case_free(&built);
}

static void check_small_case(void *checked, const qc_spec *spec) {
    if (qc_spec_cost(spec).multiply_adds < 2e4) {
        qc_case built;
        make_case(&built, spec, 0);
        assert_conv_gemm_equals_loop(&built);
        if (qc_proof_measure(&built).weak) {
            char name[QC_NAME_CAPACITY];
            qc_spec_print(spec, name);
            fail_msg("%s is weak", name);
        }
        qc_case_free(&built);
        ++*(int *)checked;
    }
}

UNIT_TEST(gemm_equals_the_plain_loop_and_no_case_is_weak_in_any_scheme) {
    const qc_kernel kernel = {.name = "any",
                              .op = QC_OP_DECONV,
                              .input_layouts = QC_BIT(QC_LAYOUT_NCHW),
                              .output_layouts = QC_BIT(QC_LAYOUT_NCHW),
                              .flags = QC_KERNEL_ACCUMULATORS,
                              .schemes = qc_case_deconv.schemes};
    int checked = 0;
    for_each_deconv(&(qc_catalogue){.kernels = (const qc_kernel *[]){&kernel}, .kernel_count = 1},
                    QC_SUITE_STANDARD, check_small_case, &checked);
    assert_true(checked > 1500);
}

UNIT_TEST(gemm_is_exact_across_tiles_and_bands) {
    qc_case built;
    qc_spec spec = spec_named(DECONV "g2mb2ic1100ih9iw30oc4kh3kw2sh2ph1.peak");
    make_case(&built, &spec, 0);
    assert_true(assert_conv_gemm_equals_loop(&built) > 1 << 24);
    qc_case_free(&built);

    spec = spec_named(DECONV "mb1ic1ih70iw4000oc2kh3kw1sh2sw1ph3dh2.acc");
    make_case(&built, &spec, 0);
    assert_true(qc_tensor_elements(built.stages[0].output) > QC_BAND_ACCUMULATORS);
    assert_conv_gemm_equals_loop(&built);
    qc_case_free(&built);
}

UNIT_TEST(the_limit_on_depth_counts_only_the_taps_that_overlap) {
    qc_spec spec;
    qc_error error;
    assert_true(qc_spec_parse(qc_kernels_catalogue(), DECONV "ic16448ih2oc1kh4sh2", &spec, &error));
    assert_false(
        qc_spec_parse(qc_kernels_catalogue(), DECONV "ic16449ih2oc1kh4sh2", &spec, &error));
    assert_false(
        qc_spec_parse(qc_kernels_catalogue(), DECONV "ic16448ih2oc1kh4sh2dh1", &spec, &error));
    assert_non_null(strstr(error.text, "could overflow int32"));
}

/* ---- The suites ---- */

enum { STRIDES = 5, TAPS = 6, DILATIONS = 4 };

/* What one kernel meets along the height and along the width. */
typedef struct met {
    const char *kernel;
    bool phase[2][STRIDES][TAPS][DILATIONS][STRIDES]; /* the last is the pad modulo the stride */
    bool output_padding[2][STRIDES][STRIDES];
    bool pad_off_stride[2], tapless[2], dilated_stride[2], wide_crop[2], long_stride[2];
} met;

static void note_axis(met *seen, int axis, const qc_axis *along) {
    const qc_window window = qc_axis_window(along);
    const int32_t stride = along->stride;
    if (along->input < 2 || stride < 2) {
        return;
    }
    seen->pad_off_stride[axis] |= along->pad % stride != 0;
    seen->tapless[axis] |= stride > along->taps;
    seen->dilated_stride[axis] |= along->gap > 0;
    seen->wide_crop[axis] |= along->pad >= stride;
    seen->long_stride[axis] |= along->output > UINT16_MAX;
    if (stride < STRIDES && along->taps < TAPS && window.dilation < DILATIONS && along->pad >= 0) {
        seen->phase[axis][stride][along->taps][window.dilation][along->pad % stride] = true;
        const int32_t added = window.pad_before - window.pad_after;
        seen->output_padding[axis][stride][added > 0 && added < stride ? added : 0] = true;
    }
}

static void note_case(void *user, const qc_spec *spec) {
    met *seen = user;
    if (strcmp(spec->kernel->name, seen->kernel) == 0) {
        note_axis(seen, 0, &spec->shape.height);
        note_axis(seen, 1, &spec->shape.width);
    }
}

static met met_by(const char *kernel, qc_suite suite) {
    met seen = {.kernel = kernel};
    for_each_deconv(qc_kernels_catalogue(), suite, note_case, &seen);
    return seen;
}

static void assert_every_phase(const met *seen, int most_stride, int most_taps, int most_dilation) {
    for (int number = 0; number < 2 * STRIDES * TAPS * DILATIONS * STRIDES; number++) {
        const int axis = number % 2;
        const int stride = number / 2 % STRIDES;
        const int taps = number / 2 / STRIDES % TAPS;
        const int dilation = number / 2 / STRIDES / TAPS % DILATIONS;
        const int rest = number / 2 / STRIDES / TAPS / DILATIONS;
        if (stride >= 2 && stride <= most_stride && taps >= 1 && taps <= most_taps &&
            dilation >= 1 && dilation <= (taps > 1 ? most_dilation : 1) && rest < stride &&
            !(seen->phase[axis][stride][taps][dilation][rest] &&
              seen->output_padding[axis][stride][rest])) {
            fail_msg("%s lacks, on axis %d: stride %d, %d taps, dilation %d, remainder %d",
                     seen->kernel, axis, stride, taps, dilation, rest);
        }
    }
}

UNIT_TEST(each_family_meets_every_phase) {
    static const char *const firsts[] = {"direct-dot", "col2im-dot"};
    for (int family = 0; family < 2; family++) {
        const met smoke = met_by(firsts[family], QC_SUITE_SMOKE);
        const met standard = met_by(firsts[family], QC_SUITE_STANDARD);
        assert_every_phase(&smoke, 3, 4, 1);
        assert_every_phase(&standard, 4, 5, 3);
        assert_true(standard.long_stride[0] && standard.long_stride[1]);
    }
}

UNIT_TEST(each_kernel_meets_each_hostile_window_on_both_axes_in_smoke) {
    const qc_catalogue *catalogue = qc_kernels_catalogue();
    for (uint32_t index = 0; index < catalogue->kernel_count; index++) {
        if (catalogue->kernels[index]->op != QC_OP_DECONV) {
            continue;
        }
        const met seen = met_by(catalogue->kernels[index]->name, QC_SUITE_SMOKE);
        for (int axis = 0; axis < 2; axis++) {
            if (!(seen.pad_off_stride[axis] && seen.tapless[axis] && seen.dilated_stride[axis] &&
                  seen.wide_crop[axis] && seen.output_padding[axis][2][1])) {
                fail_msg("%s lacks one on axis %d", seen.kernel, axis);
            }
        }
    }
}

/* ---- Changing a case ---- */

static void assert_has_its_name(void *count, const qc_spec *spec) {
    char name[QC_NAME_CAPACITY];
    qc_spec_print(spec, name);
    const qc_spec parsed = spec_named(name);
    assert_memory_equal(&parsed.shape, &spec->shape, sizeof spec->shape);
    ++*(int *)count;
}

UNIT_TEST(a_smaller_case_is_a_deconv_that_its_name_describes) {
    const qc_spec spec = spec_named(DECONV "g2ic6ih5iw7oc4oh13ow22kh3kw4sh2sw3ph1pw2dh1");
    int count = 0;
    qc_spec_shrink(&spec, assert_has_its_name, &count);
    assert_true(count > 20);
}

UNIT_TEST(an_experiment_gets_the_size_that_it_asks_for) {
    const qc_spec spec = spec_named(DECONV "g2ic6ih5iw7oc4oh13ow22kh3kw4sh2sw3ph1pw2dh1");
    static qc_quantities quantities;
    qc_quantities_make(&quantities, &spec);
    int count = 0;
    for (size_t index = 0; qc_case_deconv.sizes[index].name; index++) {
        const qc_quantity *size = &qc_case_deconv.sizes[index];
        qc_spec changed = spec;
        if (size->set) {
            assert_true(size->set(&quantities, &changed, size->which, 4));
            assert_has_its_name(&count, &changed);
            qc_case built;
            qc_case_build(&built, &changed);
            assert_int_equal(
                size->get(&(qc_reading){&quantities, &built, built.stages}, size->which), 4);
        }
    }
    assert_true(count > 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inputs_land_a_stride_apart_under_weights_that_are_not_flipped),
        cmocka_unit_test(gemm_equals_the_plain_loop_and_no_case_is_weak_in_any_scheme),
        cmocka_unit_test(gemm_is_exact_across_tiles_and_bands),
        cmocka_unit_test(the_limit_on_depth_counts_only_the_taps_that_overlap),
        cmocka_unit_test(each_family_meets_every_phase),
        cmocka_unit_test(each_kernel_meets_each_hostile_window_on_both_axes_in_smoke),
        cmocka_unit_test(a_smaller_case_is_a_deconv_that_its_name_describes),
        cmocka_unit_test(an_experiment_gets_the_size_that_it_asks_for)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
