#include "tests/judge/mock.h"
#include "tests/unit.h"

#define CONV "conv.direct-plain.4c-4w4c.g3mb2ic6ih9iw10oc18kh3kw3ph1pw1"
#define IM2COL_CONV "conv.im2col-plain.4c-4c.mb1ic6ih9oc8kh3"
#define CHAIN "chain.direct-plain.4c-4c1w.mb1ic8ih12oc8kh3.residual"

static void assert_status(mock backend, const char *name, uint32_t repeats, const char *status) {
    qc_record record = mock_try(backend, name, repeats);
    assert_string_equal(qc_status_name(record.status), status);
    qc_record_free(&record);
}

static qc_mismatch mismatch_of(mock backend, const char *name) {
    qc_record record = mock_try(backend, name, 1);
    assert_int_equal(record.status, QC_STATUS_FAIL);
    const qc_mismatch mismatch = *record.mismatch;
    qc_record_free(&record);
    return mismatch;
}

static qc_mismatch assert_pattern(mock backend, const char *name, const char *pattern) {
    const qc_mismatch mismatch = mismatch_of(backend, name);
    assert_string_equal(qc_pattern_name(mismatch.patterns[0].id), pattern);
    return mismatch;
}

/* Defines a mock's `element`. */
#define ELEMENT(name, value)                                                                       \
    static int name(const qc_stage *stage, const uint32_t at[4], int lowest, int highest) {        \
        (void)stage, (void)at, (void)highest;                                                      \
        return (value);                                                                            \
    }
#define WRONG_WHERE(name, condition) ELEMENT(name, (condition) ? lowest ^ 0x10 : lowest)

ELEMENT(highest_answer, lowest > highest ? lowest : highest)
ELEMENT(one_less, lowest > -100 && lowest < 100 ? lowest - 1 : lowest)
ELEMENT(short_clamp, lowest == -128 ? -127 : lowest)
WRONG_WHERE(one_element, at[0] == 1 && at[1] == 7 && at[2] == 3 && at[3] == 5)
WRONG_WHERE(at_border, at[2] == 0 || at[3] == 0)
WRONG_WHERE(in_width_tail, at[3] >= 8)
WRONG_WHERE(in_channel_tail, at[1] >= 16)
WRONG_WHERE(in_lane, at[1] % 4 == 2)
WRONG_WHERE(in_group, at[1] / 6 == 1)
WRONG_WHERE(in_later_image, at[0] > 0)
WRONG_WHERE(in_block, at[0] == 0 && at[2] >= 2 && at[2] < 6)
WRONG_WHERE(in_gemm, stage->kernel->op == QC_OP_CONV)
WRONG_WHERE(in_both, at[3] == 1)
WRONG_WHERE(in_sum, stage->kernel->op == QC_OP_ADD)

UNIT_TEST(either_end_of_the_range_passes) {
    assert_status((mock){0}, CONV, 2, "Pass");
    assert_status((mock){0}, "dequantize.image.4c-texels.2x5x3x6.f16", 1, "Pass");
    assert_status((mock){.element = highest_answer}, "quantize.buffer.nchw-4c.900.close", 1,
                  "Pass");
}

UNIT_TEST(one_wrong_element_is_found_with_its_place_and_range) {
    const qc_mismatch mismatch = assert_pattern((mock){.element = one_element}, CONV, "everywhere");
    const qc_wrong_element *first = mismatch.values.first;
    assert_int_equal(mismatch.values.first_count, 1);
    assert_memory_equal(first->at, ((uint32_t[]){1, 7, 3, 5}), sizeof first->at);
    assert_int_equal((int)first->actual, (int)first->lowest ^ 0x10);
    assert_int_equal(mismatch.wrong, 1);
    assert_int_equal((int)mismatch.values.largest_error, 16);
    assert_int_equal(mismatch.values.map[3 * 10 + 5], 1);
}

UNIT_TEST(each_pattern_leads_where_it_is_planted) {
    const struct {
        mock backend;
        const char *name, *pattern;
    } rows[] = {
        {{.writes_nothing = true}, CONV, "unwritten"},
        {{.writes_nothing = true}, CONV ".acc", "unwritten"},
        {{.writes_nothing = true}, "dequantize.buffer.4c-nchw.5x5.f16", "unwritten"},
        {{.rounds_ties_up = true}, CONV ".exact", "ties"},
        {{.element = one_less}, CONV, "off-by-one"},
        {{.element = short_clamp}, CONV, "saturated"},
        {{.element = at_border}, CONV, "border"},
        {{.element = in_width_tail}, CONV, "width-tail"},
        {{.element = in_channel_tail}, CONV, "channel-tail"},
        {{.element = in_lane}, CONV, "lane"},
        {{.element = in_group}, CONV, "group"},
        {{.element = in_later_image}, CONV, "later-batches"},
        {{.element = in_block}, CONV, "workgroups"},
    };
    for (size_t index = 0; index < sizeof rows / sizeof *rows; index++) {
        assert_pattern(rows[index].backend, rows[index].name, rows[index].pattern);
    }
}

static void assert_first_wrong_stage(mock backend, const char *name, int stage, const char *op) {
    const qc_mismatch mismatch = mismatch_of(backend, name);
    assert_int_equal(mismatch.stage, stage);
    assert_string_equal(mismatch.op, op);
}

UNIT_TEST(the_first_wrong_stage_is_named) {
    assert_first_wrong_stage((mock){.element = in_both}, IM2COL_CONV, 1, "im2col");
    assert_first_wrong_stage((mock){.element = in_gemm}, IM2COL_CONV, 2, "conv");
    assert_first_wrong_stage((mock){.element = in_sum}, CHAIN, 4, "add");
}

static int other_answers;

static int count_other_answers(const qc_stage *stage, const uint32_t at[4], int lowest,
                               int highest) {
    (void)at;
    other_answers += stage->input->role == QC_ROLE_INPUT && lowest != highest;
    return highest;
}

UNIT_TEST(a_later_stage_is_judged_from_the_inputs_that_it_had) {
    assert_status((mock){.element = count_other_answers},
                  "chain.direct-plain.4c-4c.mb1ic4ih120oc8kh1.stack", 2, "Pass");
    assert_true(other_answers > 0);
}

#define FLIP_BYTE(name, tensor, offset, first_run)                                                 \
    static void name(const qc_stage *stage, int run) {                                             \
        const qc_tensor *spoiled = stage->tensor;                                                  \
        ((uint8_t *)spoiled->data)[offset] ^= (uint8_t)(run >= (first_run));                       \
    }

FLIP_BYTE(before_output, output, -1, 0)
FLIP_BYTE(past_output, output, spoiled->bytes, 0)
FLIP_BYTE(past_input, input, spoiled->bytes + spoiled->guard_bytes - 1, 0)
FLIP_BYTE(in_bias, bias, 0, 0)
FLIP_BYTE(in_padding, output, 3, 0)
FLIP_BYTE(in_third_run, output, 0, 2)

UNIT_TEST(stray_writes_fail) {
    qc_mismatch mismatch =
        assert_pattern((mock){.afterwards = before_output}, CONV, "out-of-bounds");
    assert_int_equal(mismatch.first_offset, -1);
    assert_pattern((mock){.afterwards = past_output}, CONV, "out-of-bounds");
    assert_pattern((mock){.afterwards = past_input}, CONV, "out-of-bounds");
    assert_pattern((mock){.afterwards = in_bias}, CONV, "input-changed");
}

static size_t flipped;

static void flip_input_byte(const qc_stage *stage, int run) {
    (void)run;
    ((uint8_t *)stage->input->data)[flipped] ^= 0x40;
}

UNIT_TEST(every_byte_of_an_input_is_checked_in_every_layout) {
    static const struct {
        const char *name;
        size_t bytes;
    } inputs[] = {
        {"repack.word.4w-4c.2x3x2x5", 96},         {"repack.word.4c-4w.2x3x2x5", 80},
        {"repack.word.4c1w-4w.2x5x2x3", 96},       {"repack.word.4w4c-4w.2x5x2x5", 256},
        {"repack.word.4h4w-4w.2x2x5x3", 128},      {"pack.word.nchw-4w.2x3x1x3", 32},
        {"quantize.buffer.nhwc-4c.3x1x3.f16", 32}, {"quantize.image.texels-4c.5x1x2", 64}};
    for (size_t index = 0; index < sizeof inputs / sizeof *inputs; index++) {
        for (flipped = 0; flipped <= inputs[index].bytes; flipped++) {
            const qc_mismatch mismatch =
                assert_pattern((mock){.afterwards = flip_input_byte}, inputs[index].name,
                               flipped < inputs[index].bytes ? "input-changed" : "out-of-bounds");
            assert_true(mismatch.wrong == 1 && mismatch.first_offset == (int64_t)flipped);
        }
    }
}

UNIT_TEST(only_pack_is_held_to_its_padding) {
    const mock backend = {.afterwards = in_padding};
    assert_pattern(backend, "pack.word.nchw-4c.3x5x5", "padding");
    assert_status(backend, "repack.word.4w-4c.3x5x5", 1, "Pass");
}

static int calls;
ELEMENT(changes_its_mind, calls++ < 900 ? lowest : highest)

UNIT_TEST(any_repeat_can_fail_and_some_cases_need_the_same_bytes) {
    assert_status((mock){.afterwards = in_third_run}, CONV, 2, "Pass");
    assert_status((mock){.afterwards = in_third_run}, CONV, 3, "Fail");
    const mock unsteady = {.element = changes_its_mind};
    assert_status(unsteady, "quantize.buffer.nchw-4c.900.close", 2, "Pass");
    calls = 0;
    assert_pattern(unsteady, "quantize.buffer.nchw-4c.30x30.repeat.close", "unsteady");
}

UNIT_TEST(outcomes_become_statuses) {
    assert_status((mock){.outcome = QC_ERROR}, CONV, 1, "Crash");
    assert_status((mock){.outcome = QC_INVALID}, CONV, 1, "Fail");
    assert_status((mock){0}, "conv.pointwise-plain.4c-4c.ic4ih5oc4kh3", 1, "Skip");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(either_end_of_the_range_passes),
        cmocka_unit_test(one_wrong_element_is_found_with_its_place_and_range),
        cmocka_unit_test(each_pattern_leads_where_it_is_planted),
        cmocka_unit_test(the_first_wrong_stage_is_named),
        cmocka_unit_test(a_later_stage_is_judged_from_the_inputs_that_it_had),
        cmocka_unit_test(stray_writes_fail),
        cmocka_unit_test(every_byte_of_an_input_is_checked_in_every_layout),
        cmocka_unit_test(only_pack_is_held_to_its_padding),
        cmocka_unit_test(any_repeat_can_fail_and_some_cases_need_the_same_bytes),
        cmocka_unit_test(outcomes_become_statuses)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
