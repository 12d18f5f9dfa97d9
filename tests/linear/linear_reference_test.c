/* The reference of linear against its plain loop, and against sums that are known. */
#include "cases/cases.h"
#include "cases/values.h"
#include "ref/floats.h"
#include "ref/matrices.h"
#include "tests/cases/made.h"
#include "tests/unit.h"

#include <math.h>
#include <string.h>

static void make_named(qc_case *built, const char *name) {
    qc_spec spec;
    qc_error error;
    if (!qc_spec_parse(qconform_backend()->catalogue, name, &spec, &error)) {
        fail_msg("%s", error.text);
    }
    make_case(built, &spec, 0);
}

static const qc_stage *last_stage(const qc_case *built) {
    return &built->stages[built->stage_count - 1];
}

static qc_interval range_at(const qc_case *built, uint32_t stage, size_t index) {
    const qc_type type = built->stages[stage].output->type;
    return (qc_interval){qc_value_at(type, built->ranges[stage].lowest, index),
                         qc_value_at(type, built->ranges[stage].highest, index)};
}

static void assert_range(const qc_case *built, uint32_t stage, size_t index, double low,
                         double high) {
    const qc_interval range = range_at(built, stage, index);
    if (range.low != low || range.high != high) {
        fail_msg("element %zu of step %u is %.9g to %.9g, not %.9g to %.9g", index, stage,
                 range.low, range.high, low, high);
    }
}

/* With its bias and ReLU, and in units of the output. */
static double result_by_loop(const qc_case *built, size_t index) {
    const qc_stage *stage = last_stage(built);
    const qc_tensor *output = stage->output;
    const size_t column = index % output->w;
    const double step = qc_input_quantization(stage, built->values, 0, 0).scale *
                        qc_weight_quantization(stage, built->values, column, 0).scale;
    double result = qc_linear_one(stage, built->values, index / output->w, column);
    if (output->type == QC_TYPE_I32) {
        return round(result / step);
    }
    if (stage->bias) {
        result += qc_value_at(stage->bias->type, built->values[stage->bias->index], column) *
                  (stage->bias->type == QC_TYPE_I32 ? step : 1);
    }
    result = stage->relu ? fmax(result, 0) : result;
    return qc_type_is_float(output->type)
               ? result
               : fmin(fmax(rint(result * output->inverse_scale) + output->zero_point,
                           stage->output_min),
                      stage->output_max);
}

static void assert_gemm_equals_loop(const qc_case *built) {
    for (size_t index = 0; index < qc_tensor_elements(last_stage(built)->output); index++) {
        assert_true(qc_interval_holds(range_at(built, built->stage_count - 1, index),
                                      result_by_loop(built, index)));
    }
}

static void for_each_linear(qc_spec_sink *sink, void *user) {
    qc_catalogue first = *qconform_backend()->catalogue;
    first.kernel_count = 1;
    qc_suite_generate(&first, QC_SUITE_STANDARD, QC_SUITE_VERSION, sink, user);
}

static void check_gemm(void *checked, const qc_spec *spec) {
    if (qc_spec_cost(spec).multiply_adds < 1e5) {
        qc_case built;
        make_case(&built, spec, 1);
        assert_gemm_equals_loop(&built);
        qc_case_free(&built);
        ++*(int *)checked;
    }
}

UNIT_TEST(gemm_equals_the_plain_loop_on_generated_cases) {
    int checked = 0;
    for_each_linear(check_gemm, &checked);
    assert_true(checked > 700);
}

UNIT_TEST(gemm_equals_the_plain_loop_across_tiles) {
    static const char *const names[] = {
        "linear.ok-blocks.nchw-nchw.mb2m131n133k9.batched.acc",
        "linear.ok-blocks.nchw-nchw.mb3m47n130k67.u4w.wzps.group32.blockscales.f32out.exact",
        "linear.ok-blocks.nchw-nchw.m13n14k65793.acc.peak",
        "linear.ok-blocks.nchw-nchw.m2n3k70.i4w.group64.rowscales.f16out.dynamic.rows"};
    for (size_t index = 0; index < sizeof names / sizeof *names; index++) {
        qc_case built;
        make_named(&built, names[index]);
        assert_gemm_equals_loop(&built);
        qc_case_free(&built);
    }
}

/* In the first row. */
static void assert_refused(const qc_case *built, size_t output) {
    assert_false(qc_interval_holds(range_at(built, 0, output), result_by_loop(built, output)));
}

static void assert_each_value_counts(qc_case *built, const qc_tensor *tensor) {
    for (size_t index = 0; tensor && index < qc_tensor_elements(tensor); index++) {
        void *values = built->values[tensor->index];
        const double right = qc_value_at(tensor->type, values, index);
        qc_value_set(tensor->type, values, index, right + 1);
        assert_refused(built, tensor->rank == 1 ? index : index / tensor->w);
        qc_value_set(tensor->type, values, index, right);
    }
}

static void assert_each_weight_counts(qc_case *built) {
    const qc_stage *stage = built->stages;
    uint8_t *codes = qc_weight_row(stage, built->values, 0, 0);
    for (size_t k = 0; k < stage->input->w; k++) {
        const int32_t right = qc_weight_code(stage->schemes, codes, k);
        qc_weight_code_set(stage->schemes, codes, k, right ^ 1);
        assert_refused(built, 0);
        qc_weight_code_set(stage->schemes, codes, k, right);
    }
}

static void check_exact(void *checked, const qc_spec *spec) {
    if (spec->data != QC_DATA_EXACT || !(spec->schemes & QC_FLOAT_SUMS) ||
        qc_spec_cost(spec).bytes > 1e6) {
        return;
    }
    qc_case built;
    make_case(&built, spec, 0);
    const qc_stage *stage = built.stages;
    for (size_t index = 0; index < qc_tensor_elements(stage->output); index++) {
        const double result = range_at(&built, 0, index).low;
        assert_range(&built, 0, index, result, result);
    }
    if (!stage->relu && stage->input->w < 400) {
        assert_each_weight_counts(&built);
        assert_each_value_counts(&built, stage->weight_scales);
        assert_each_value_counts(&built, stage->weight_zero_points);
        assert_each_value_counts(&built, stage->weight_offsets);
        ++*(int *)checked;
    }
    qc_case_free(&built);
}

UNIT_TEST(exact_data_has_one_answer_and_shows_any_one_wrong_weight_or_scale) {
    int checked = 0;
    for_each_linear(check_exact, &checked);
    assert_true(checked > 100);
}

static void set_values(qc_case *built, const qc_tensor *tensor, const double *values) {
    for (size_t index = 0; index < qc_tensor_elements(tensor); index++) {
        qc_value_set(tensor->type, built->values[tensor->index], index, values[index]);
    }
}

#define SET(tensor, ...) set_values(&built, built.stages[0].tensor, (const double[]){__VA_ARGS__})

static void predict(qc_case *built, uint32_t stage) {
    assert_true(qc_ref_predict(&built->stages[stage], built->values, built->ranges[stage]));
}

UNIT_TEST(nibbles_are_read_in_the_declared_order_and_with_the_declared_sign) {
    static const struct {
        const char *options;
        double result;
    } readings[] = {{"u4w", (2 - 8) + 10 * (15 - 8) + 100 * (9 - 8)},
                    {"u4w.hifirst", (15 - 8) + 10 * (2 - 8) + 100 * (4 - 8)},
                    {"i4w", 2 + 10 * -1 + 100 * -7},
                    {"i4w.hifirst", -1 + 10 * 2 + 100 * 4}};
    for (size_t index = 0; index < sizeof readings / sizeof *readings; index++) {
        char name[QC_NAME_CAPACITY];
        (void)snprintf(name, sizeof name,
                       "linear.ok-blocks.nchw-nchw.m1n1k3.f32in.f32out.nobias.%s",
                       readings[index].options);
        qc_case built;
        make_named(&built, name);
        SET(input, 1, 10, 100);
        SET(weights, 0xf2, 0x49);
        SET(weight_scales, 0.5);
        predict(&built, 0);
        assert_range(&built, 0, 0, readings[index].result / 2, readings[index].result / 2);
        qc_case_free(&built);
    }
}

UNIT_TEST(the_bound_follows_the_terms_and_not_the_result) {
    qc_case built;
    make_named(&built, "linear.ok-blocks.nchw-nchw.m1n1k2.f32in.f32out.nobias");
    SET(input, 0.1, 0.1);
    SET(weights, 100, -100);
    SET(weight_scales, 0.3);
    predict(&built, 0);
    const double bound = (2 + 16) * QC_ROUNDING_UNIT * 6;
    assert_true(fabs(range_at(&built, 0, 0).high / bound - 1) < 1e-4);
    assert_true(range_at(&built, 0, 0).low == -range_at(&built, 0, 0).high);
    qc_case_free(&built);
}

UNIT_TEST(a_denormal_input_or_scale_may_be_flushed) {
    qc_case built;
    make_named(&built, "linear.ok-blocks.nchw-nchw.m2n2k2.f16in.f16scales.f32out.nobias");
    SET(input, 0x1p-15, 0, 1, 1);
    SET(weights, 4, 4, 2, 2);
    SET(weight_scales, 1, 0x1p-20);
    predict(&built, 0);
    assert_true(qc_interval_holds(range_at(&built, 0, 0), 0));
    assert_true(qc_interval_holds(range_at(&built, 0, 0), 0x1p-13));
    assert_range(&built, 0, 2, 8, 8);
    assert_true(qc_interval_holds(range_at(&built, 0, 3), 0));
    assert_true(qc_interval_holds(range_at(&built, 0, 3), 0x1p-18));
    qc_case_free(&built);
}

UNIT_TEST(each_step_of_dynquant_goes_by_what_was_chosen_before) {
    qc_case built;
    make_named(&built, "dynquant.ok-dividing.nchw-nchw.3x4");
    SET(input, -55, 200, 10.5, 10.25, 51, 102, 255, 3, 0, 0, 0, 0);
    predict(&built, 0);
    assert_range(&built, 0, 0, 1 - 4 * QC_ROUNDING_UNIT, 1 + 4 * QC_ROUNDING_UNIT);
    assert_range(&built, 0, 2, 0, 1);
    SET(output_scales, 1, 1, 0);
    predict(&built, 1);
    assert_range(&built, 1, 0, -73, -73);
    assert_range(&built, 1, 1, -128, -128);
    assert_range(&built, 1, 2, -128, 127);
    SET(output_zero_points, -73, -128, 19);
    predict(&built, 2);
    static const double lowest[] = {-128, 127, -63, -63, -77, -26, 127, -125, 19, 19, 19, 19};
    for (size_t index = 0; index < sizeof lowest / sizeof *lowest; index++) {
        assert_range(&built, 2, index, lowest[index], lowest[index] + (index == 2));
    }
    qc_case_free(&built);
}

UNIT_TEST(a_symmetric_dynquant_has_no_zero_point_and_a_scale_for_each_block) {
    qc_case built;
    make_named(&built, "dynquant.ok-dividing.nchw-nchw.34.sym.blockscales");
    assert_int_equal(built.stage_count, 2);
    double inputs[34] = {-254, 100};
    inputs[33] = 63.5;
    set_values(&built, built.stages->input, inputs);
    predict(&built, 0);
    assert_true(qc_interval_holds(range_at(&built, 0, 0), 2));
    assert_true(qc_interval_holds(range_at(&built, 0, 1), 0.5));
    SET(output_scales, 2, 0.5);
    predict(&built, 1);
    assert_range(&built, 1, 0, -127, -127);
    assert_range(&built, 1, 1, 50, 50);
    assert_range(&built, 1, 33, 127, 127);
    qc_case_free(&built);
}

UNIT_TEST(pack4_clears_the_spare_nibble_of_each_row) {
    qc_case built;
    make_named(&built, "pack4.ok-packing.nchw-nchw.2x3.i4w.hifirst");
    SET(input, -8, 7, -1, 1, 2, 3);
    predict(&built, 0);
    assert_memory_equal(built.ranges[0].lowest, "\x87\xf0\x12\x30", 4);
    qc_case_free(&built);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gemm_equals_the_plain_loop_on_generated_cases),
        cmocka_unit_test(gemm_equals_the_plain_loop_across_tiles),
        cmocka_unit_test(exact_data_has_one_answer_and_shows_any_one_wrong_weight_or_scale),
        cmocka_unit_test(nibbles_are_read_in_the_declared_order_and_with_the_declared_sign),
        cmocka_unit_test(the_bound_follows_the_terms_and_not_the_result),
        cmocka_unit_test(a_denormal_input_or_scale_may_be_flushed),
        cmocka_unit_test(each_step_of_dynquant_goes_by_what_was_chosen_before),
        cmocka_unit_test(a_symmetric_dynquant_has_no_zero_point_and_a_scale_for_each_block),
        cmocka_unit_test(pack4_clears_the_spare_nibble_of_each_row)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
