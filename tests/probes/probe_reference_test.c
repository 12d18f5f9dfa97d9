/* Answers worked out by hand. The end-to-end tests hold every problem against two shaders. */
#include "ref/op.h"
#include "ref/probes/probes.h"
#include "tests/unit.h"

typedef struct answer {
    uint32_t lowest[8], highest[8];
} answer;

static answer predict(const char *family, const uint32_t *words) {
    const qc_probe_problem *problem = qc_probe_problem_find(family);
    const qc_kernel kernel = {.op = QC_OP_PROBE, .family = family};
    qc_stage stage = {.kernel = &kernel,
                      .probe_parameters = {[QC_PROBE_ITEMS] = 1, [QC_PROBE_STEPS] = 1}};
    const qc_tensor input = {.h = 1, .w = qc_probe_words(problem->input, stage.probe_parameters)};
    const qc_tensor output = {.h = 1, .w = qc_probe_words(problem->output, stage.probe_parameters)};
    stage.input = &input;
    stage.output = &output;
    answer made = {0};
    void *const values[] = {(void *)words};
    assert_true(qc_ref_predict(&stage, values, (qc_range){made.lowest, made.highest}));
    return made;
}

#define ASSERT_FIRST(family, low, high, ...)                                                       \
    do {                                                                                           \
        const answer got = predict(family, (const uint32_t[]){__VA_ARGS__});                       \
        assert_int_equal(got.lowest[0], (uint32_t)(low));                                          \
        assert_int_equal(got.highest[0], (uint32_t)(high));                                        \
    } while (0)
#define ASSERT_EXACT(family, word, ...) ASSERT_FIRST(family, word, word, __VA_ARGS__)

UNIT_TEST(each_dot_product_reads_its_operands_with_their_own_signs) {
    ASSERT_EXACT("dot-s", 5 + 128, 5, 0x80, 0xff);
    ASSERT_EXACT("dot-u", 5 + 128 * 255, 5, 0x80, 0xff);
    ASSERT_EXACT("dot-su", 5 - 128 * 255, 5, 0x80, 0xff);
}

UNIT_TEST(only_accsat_saturates_and_only_its_final_sum) {
    ASSERT_EXACT("dot-s", INT32_MIN, INT32_MAX, 1, 1);
    ASSERT_EXACT("accsat-s", INT32_MAX, INT32_MAX, 1, 1);
    ASSERT_EXACT("accsat-s", INT32_MAX, INT32_MAX, 0xff01, 0x0101);
    ASSERT_EXACT("accsat-s", INT32_MAX - 1, INT32_MAX, 0xfe01, 0x0101);
    ASSERT_EXACT("accsat-u", 0x80000000U, INT32_MAX, 1, 1);
    ASSERT_EXACT("accsat-u", UINT32_MAX, UINT32_MAX - 1, 2, 1);
    ASSERT_EXACT("accsat-su", INT32_MIN, 0x80000001U, 0xff, 0xff);
}

UNIT_TEST(an_inexact_float_may_be_either_neighbour) {
    ASSERT_EXACT("int-to-float", 0x4b800000, 1 << 24);
    ASSERT_FIRST("int-to-float", 0x4b800000, 0x4b800001, (1 << 24) + 1);
    ASSERT_FIRST("float-multiply", 0x3f800002, 0x3f800003, 0x3f800001, 0x3f800001);
    ASSERT_EXACT("half-narrow", 0x3c00, 0x3f800000, 0x3f800000);
    ASSERT_FIRST("half-narrow", 0xbc00, 0xbc01, 0xbf800001, 0x3f800000);
}

UNIT_TEST(ties_go_to_even) {
    ASSERT_EXACT("round", 2, 0x40200000);  /* 2.5 */
    ASSERT_EXACT("round", 3, 0x40200001);  /* just above it */
    ASSERT_EXACT("round", -2, 0xbfc00000); /* -1.5 */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_dot_product_reads_its_operands_with_their_own_signs),
        cmocka_unit_test(only_accsat_saturates_and_only_its_final_sum),
        cmocka_unit_test(an_inexact_float_may_be_either_neighbour),
        cmocka_unit_test(ties_go_to_even),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
