/* Each op on a few values whose answers were worked out from the definitions. */
#include "ref/op.h"
#include "tests/unit.h"

#define MOST 16

static const qc_window point = {.taps = 1, .stride = 1, .dilation = 1};

static qc_tensor row(uint32_t index, qc_type type, uint32_t width, float scale,
                     int32_t zero_point) {
    return (qc_tensor){.index = index,
                       .type = type,
                       .n = 1,
                       .c = 1,
                       .h = 1,
                       .w = width,
                       .scale = scale,
                       .inverse_scale = 1 / scale,
                       .zero_point = zero_point};
}

static void assert_codes(const qc_stage *stage, void *const *values, const int8_t *lowest,
                         const int8_t *highest) {
    int8_t found[2][MOST];
    assert_true(qc_ref_predict(stage, values, (qc_range){found[0], found[1]}));
    assert_memory_equal(found[0], lowest, qc_tensor_elements(stage->output));
    assert_memory_equal(found[1], highest, qc_tensor_elements(stage->output));
}

UNIT_TEST(quantize_takes_ties_to_even_unless_the_kernel_says_either) {
    qc_kernel kernel = {.op = QC_OP_QUANTIZE};
    const qc_tensor input = row(0, QC_TYPE_F32, 6, 1, 0);
    const qc_tensor output = row(1, QC_TYPE_I8, 6, 0.5F, 3);
    const qc_stage stage = {.kernel = &kernel, .input = &input, .output = &output};
    void *const values[] = {(float[]){0.25F, 0.75F, -1.25F, 0.7F, 1e20F, -1e20F}};
    const int8_t even[] = {3, 5, 1, 4, 127, -128};
    assert_codes(&stage, values, even, even);
    kernel.ties = QC_TIES_EITHER;
    assert_codes(&stage, values, (int8_t[]){3, 4, 0, 4, 127, -128},
                 (int8_t[]){4, 5, 1, 4, 127, -128});
}

UNIT_TEST(quantize_has_two_answers_where_a_neighbour_of_the_product_is_a_tie) {
    const qc_tensor input = row(0, QC_TYPE_F32, 1, 1, 0);
    qc_tensor output = row(1, QC_TYPE_I8, 1, 1, 0);
    output.inverse_scale = 1 + 0x1p-23F;
    const qc_stage stage = {
        .kernel = &(qc_kernel){.op = QC_OP_QUANTIZE}, .input = &input, .output = &output};
    /* The product is a little over 2.5, and less than one ulp. */
    assert_codes(&stage, (void *[]){(float[]){2.5F - 0x1p-22F}}, (int8_t[]){2}, (int8_t[]){3});
}

UNIT_TEST(dequantize_gives_the_neighbours_in_the_outputs_type) {
    const qc_tensor input = row(0, QC_TYPE_I8, 2, 1 + 0x1p-10F, -128);
    const qc_tensor output = row(1, QC_TYPE_F16, 2, 1, 0);
    const qc_stage stage = {
        .kernel = &(qc_kernel){.op = QC_OP_DEQUANTIZE}, .input = &input, .output = &output};
    float lowest[2];
    float highest[2];
    assert_true(
        qc_ref_predict(&stage, (void *[]){(int8_t[]){127, -126}}, (qc_range){lowest, highest}));
    assert_true(lowest[0] == 255.125F && highest[0] == 255.25F);
    assert_true(lowest[1] == 2 + 0x1p-9F && highest[1] == lowest[1]);
}

UNIT_TEST(add_is_exact_only_on_powers_of_two) {
    const qc_tensor a = row(0, QC_TYPE_I8, 3, 1, 1);
    const qc_tensor b = row(1, QC_TYPE_I8, 3, 1, -2);
    const qc_tensor output = row(2, QC_TYPE_I8, 3, 2, 10);
    qc_stage stage = {.kernel = &(qc_kernel){.op = QC_OP_ADD},
                      .input = &a,
                      .input_b = &b,
                      .output = &output,
                      .alpha = -2};
    void *const values[] = {(int8_t[]){4, 8, 127}, (int8_t[]){-1, 0, -128}};
    assert_codes(&stage, values, (int8_t[]){10, 12, 127}, (int8_t[]){10, 12, 127});
    stage.alpha = 3;
    assert_codes(&stage, values, (int8_t[]){13, 16, -116}, (int8_t[]){13, 17, -116});
}

UNIT_TEST(im2col_and_prepack_order_k_as_asked) {
    const qc_tensor input = {.n = 1, .c = 3, .h = 1, .w = 2, .zero_point = 9};
    qc_tensor output = {.index = 1, .n = 1, .c = 8, .h = 1, .w = 2};
    qc_kernel kernel = {.op = QC_OP_IM2COL};
    qc_stage stage = {.kernel = &kernel,
                      .input = &input,
                      .output = &output,
                      .groups = 1,
                      .height = point,
                      .width = {.taps = 2, .stride = 1, .dilation = 1, .pad_before = 1}};
    void *const values[] = {(int8_t[]){1, 2, 3, 4, 5, 6}};
    const int8_t by_channel[] = {9, 1, 9, 3, 9, 5, 1, 2, 3, 4, 5, 6, 9, 9, 9, 9};
    assert_codes(&stage, values, by_channel, by_channel);
    stage.depth_order = QC_DEPTH_WINDOW_INNERMOST;
    const int8_t by_window[] = {9, 1, 1, 2, 9, 3, 3, 4, 9, 5, 5, 6, 9, 9, 9, 9};
    assert_codes(&stage, values, by_window, by_window);

    kernel.op = QC_OP_PREPACK;
    output = row(1, QC_TYPE_I8, 8, 1, 0);
    const int8_t rows[][8] = {{1, 3, 5, 2, 4, 6}, {1, 2, 3, 4, 5, 6}, {1, 3, 5, 0, 2, 4, 6}};
    for (qc_depth_order order = 0; order <= QC_DEPTH_PADDED_TAPS; order++) {
        stage.depth_order = order;
        assert_codes(&stage, values, rows[order], rows[order]);
    }
}

UNIT_TEST(conv_pads_with_the_zero_point_then_adds_bias_then_rectifies) {
    const qc_tensor input = row(0, QC_TYPE_I8, 3, 0.5F, 2);
    const qc_tensor weights = row(1, QC_TYPE_I8, 2, 1, 0);
    const qc_tensor scales = row(2, QC_TYPE_F32, 1, 1, 0);
    const qc_tensor bias = row(3, QC_TYPE_F32, 1, 1, 0);
    const qc_tensor output = row(4, QC_TYPE_I8, 3, 0.5F, -5);
    qc_stage stage = {.kernel = &(qc_kernel){.op = QC_OP_CONV},
                      .input = &input,
                      .weights = &weights,
                      .weight_scales = &scales,
                      .bias = &bias,
                      .output = &output,
                      .groups = 1,
                      .height = point,
                      .width = {.taps = 2, .stride = 1, .dilation = 1, .pad_before = 1}};
    /* The accumulators are -6, 7 and -11, so the results are -2.5, 4 and -5 steps. */
    void *const values[] = {(int8_t[]){5, 3, 9}, (int8_t[]){3, -2}, (float[]){0.5F},
                            (float[]){0.25F}};
    assert_codes(&stage, values, (int8_t[]){-7, -1, -10}, (int8_t[]){-7, -1, -10});
    stage.relu = true;
    assert_codes(&stage, values, (int8_t[]){-5, -1, -5}, (int8_t[]){-5, -1, -5});
}

UNIT_TEST(float_conv_is_exact_on_whole_numbers_only) {
    const qc_tensor input = row(0, QC_TYPE_F16, 2, 1, 0);
    const qc_tensor weights = row(1, QC_TYPE_F16, 2, 1, 0);
    const qc_tensor output = row(2, QC_TYPE_F32, 1, 1, 0);
    const qc_stage stage = {.kernel = &(qc_kernel){.op = QC_OP_FCONV},
                            .input = &input,
                            .weights = &weights,
                            .output = &output,
                            .groups = 1,
                            .height = point,
                            .width = {.taps = 2, .stride = 1, .dilation = 1}};
    float ends[2];
    const qc_range range = {&ends[0], &ends[1]};
    assert_true(qc_ref_predict(&stage, (void *[]){(float[]){3, 4}, (float[]){5, -2}}, range));
    assert_true(ends[0] == 7 && ends[1] == 7);
    assert_true(qc_ref_predict(&stage, (void *[]){(float[]){0.5F, 1}, (float[]){2, -1}}, range));
    assert_true(ends[0] == -6 * 0x1p-23F && ends[1] == 6 * 0x1p-23F);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantize_takes_ties_to_even_unless_the_kernel_says_either),
        cmocka_unit_test(quantize_has_two_answers_where_a_neighbour_of_the_product_is_a_tie),
        cmocka_unit_test(dequantize_gives_the_neighbours_in_the_outputs_type),
        cmocka_unit_test(add_is_exact_only_on_powers_of_two),
        cmocka_unit_test(im2col_and_prepack_order_k_as_asked),
        cmocka_unit_test(conv_pads_with_the_zero_point_then_adds_bias_then_rectifies),
        cmocka_unit_test(float_conv_is_exact_on_whole_numbers_only)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
