/* The tie rules and the fixed-point add that a backend may declare. */
#include "ref/op.h"
#include "tests/unit.h"

#include <math.h>
#include <stdlib.h>

#define COUNT 512
#define DRAWS 400

typedef struct sum {
    qc_kernel kernel;
    qc_tensor a, b, output;
    float alpha;
    int8_t codes[2][COUNT], lowest[COUNT], highest[COUNT];
} sum;

static qc_tensor row(uint32_t index, float scale, int32_t zero_point) {
    return (qc_tensor){.index = index,
                       .n = 1,
                       .c = 1,
                       .h = 1,
                       .w = COUNT,
                       .scale = scale,
                       .inverse_scale = 1 / scale,
                       .zero_point = zero_point};
}

static qc_stage stage_of(sum *self) {
    self->kernel.op = QC_OP_ADD;
    return (qc_stage){.kernel = &self->kernel,
                      .input = &self->a,
                      .input_b = &self->b,
                      .output = &self->output,
                      .alpha = self->alpha};
}

static void predict(sum *self) {
    const qc_stage stage = stage_of(self);
    void *const values[] = {self->codes[0], self->codes[1]};
    assert_true(qc_ref_predict(&stage, values, (qc_range){self->lowest, self->highest}));
}

UNIT_TEST(each_tie_rule_has_its_own_answers) {
    /* Of -2.5, -1.5, -0.5, 0.5, 1.5 and 2.5, around a zero point of 10. */
    static const struct {
        qc_ties ties;
        int8_t lowest[6], highest[6];
    } rules[] = {
        {QC_TIES_TO_EVEN, {8, 8, 10, 10, 12, 12}, {8, 8, 10, 10, 12, 12}},
        {QC_TIES_UPWARD, {8, 9, 10, 11, 12, 13}, {8, 9, 10, 11, 12, 13}},
        {QC_TIES_AWAY, {7, 8, 9, 11, 12, 13}, {7, 8, 9, 11, 12, 13}},
        {QC_TIES_EITHER, {7, 8, 9, 10, 11, 12}, {8, 9, 10, 11, 12, 13}},
    };
    for (size_t index = 0; index < 2 * (sizeof rules / sizeof *rules); index++) {
        sum halves = {.kernel = {.ties = rules[index / 2].ties, .multiplier_bits = index % 2 * 21},
                      .a = row(0, 1, 0),
                      .b = row(1, 1, 0),
                      .output = row(2, 2, 10),
                      .alpha = 1,
                      .codes = {{-5, -3, -1, 1, 3, 5}}};
        predict(&halves);
        assert_memory_equal(halves.lowest, rules[index / 2].lowest, 6);
        assert_memory_equal(halves.highest, rules[index / 2].highest, 6);
    }
}

UNIT_TEST(a_tie_at_the_far_end_of_the_range_follows_its_rule) {
    sum far = {.kernel = {.ties = QC_TIES_UPWARD},
               .a = row(0, 1, -128),
               .b = row(1, 1, -128),
               .output = row(2, 2, -128),
               .alpha = 1,
               .codes = {{127}, {126}}};
    predict(&far);
    assert_int_equal(far.lowest[0], 127);
}

static int32_t draw_code(unsigned short seed[3]) {
    return (int32_t)(nrand48(seed) % 256) + INT8_MIN;
}

/* Every third has its larger factor within a few ulps of a power of two, where the shift changes.
 */
static sum draw_sum(unsigned short seed[3], int draw, uint32_t bits) {
    const float scale = (float)(0.01 + erand48(seed));
    const double ratio = draw % 3 == 0 ? 1 + (draw % 5 - 2) * 0x1p-24 : 0.3 + 0.6 * erand48(seed);
    sum drawn = {.kernel = {.ties = QC_TIES_UPWARD, .multiplier_bits = bits}};
    drawn.a = row(0, (float)(scale * ratio), draw_code(seed) / 4);
    drawn.b = row(1, (float)(scale * 0.25 * erand48(seed)), draw_code(seed));
    drawn.output = row(2, scale, 0);
    drawn.alpha = draw % 2 == 0 ? 1 : (float)(-0.1 - erand48(seed));
    for (size_t index = 0; index < COUNT; index++) {
        drawn.codes[0][index] = (int8_t)draw_code(seed);
        drawn.codes[1][index] = (int8_t)draw_code(seed);
    }
    predict(&drawn);
    return drawn;
}

/* The ways in which a host may work a factor out. */
enum { DIVIDED, MULTIPLIED, IN_DOUBLE, WAYS };

static double factor(const sum *self, float scale, float alpha, int way) {
    if (way == IN_DOUBLE) {
        return (double)scale * alpha / self->output.scale;
    }
    return way == DIVIDED ? scale * alpha / self->output.scale
                          : scale * self->output.inverse_scale * alpha;
}

/* The outputs of an integer kernel that fall outside the ranges. */
static size_t refused(const sum *self, int bits, int way, double (*to_whole)(double)) {
    const double factor_a = factor(self, self->a.scale, 1, way);
    const double factor_b = factor(self, self->b.scale, self->alpha, way);
    const int shift = bits - 1 - ilogb(fmax(factor_a, fabs(factor_b)));
    const int64_t by_a = (int64_t)to_whole(ldexp(factor_a, shift));
    const int64_t by_b = (int64_t)to_whole(ldexp(factor_b, shift));
    size_t count = 0;
    for (size_t index = 0; index < COUNT; index++) {
        const int64_t total = by_a * (self->codes[0][index] - self->a.zero_point) +
                              by_b * (self->codes[1][index] - self->b.zero_point);
        const int64_t steps = (total + (INT64_C(1) << (shift - 1))) >> shift;
        const int64_t code = steps < INT8_MIN ? INT8_MIN : steps > INT8_MAX ? INT8_MAX : steps;
        count += code < self->lowest[index] || code > self->highest[index];
    }
    return count;
}

UNIT_TEST(every_kernel_of_the_declared_width_is_accepted_and_little_else) {
    unsigned short seed[3] = {1, 2, 3};
    for (int bits = 8; bits <= 31; bits++) {
        size_t two_answers = 0;
        for (int draw = 0; draw < DRAWS / 4; draw++) {
            const sum drawn = draw_sum(seed, draw, bits);
            for (int way = 0; way < WAYS; way++) {
                assert_int_equal(refused(&drawn, bits, way, rint), 0);
            }
            for (size_t index = 0; draw % 3 != 0 && index < COUNT; index++) {
                two_answers += drawn.lowest[index] != drawn.highest[index];
            }
        }
        assert_in_range(two_answers, 0, DRAWS / 4 * COUNT / 2000);
    }
}

UNIT_TEST(a_bit_fewer_or_a_truncated_multiplier_is_refused) {
    unsigned short seed[3] = {4, 5, 6};
    size_t narrower = 0;
    size_t truncated = 0;
    for (int draw = 0; draw < DRAWS; draw++) {
        const sum drawn = draw_sum(seed, draw, 16);
        narrower += refused(&drawn, 15, DIVIDED, rint);
        truncated += refused(&drawn, 16, DIVIDED, trunc);
    }
    assert_true(narrower > 0);
    assert_true(truncated > 0);
}

UNIT_TEST(a_factor_halfway_between_two_multipliers_gives_two_answers_and_none_between) {
    /* With 8 bits, 200.5 is 200 or 201, and b cancels all but the difference. */
    sum halfway = {.kernel = {.multiplier_bits = 8},
                   .a = row(0, 200.5F, 0),
                   .b = row(1, 200, 0),
                   .output = row(2, 1, 0),
                   .alpha = 1,
                   .codes = {{9}, {-9}}};
    predict(&halfway);
    const qc_stage stage = stage_of(&halfway);
    const qc_answers answers =
        qc_ref_answers(&stage, (void *const[]){halfway.codes[0], halfway.codes[1]},
                       (qc_range){halfway.lowest, halfway.highest}, 0);
    assert_int_equal(answers.count, 2);
    assert_memory_equal(answers.intervals, ((qc_interval[]){{0, 0}, {9, 9}}),
                        2 * sizeof(qc_interval));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_tie_rule_has_its_own_answers),
        cmocka_unit_test(a_tie_at_the_far_end_of_the_range_follows_its_rule),
        cmocka_unit_test(every_kernel_of_the_declared_width_is_accepted_and_little_else),
        cmocka_unit_test(
            a_factor_halfway_between_two_multipliers_gives_two_answers_and_none_between),
        cmocka_unit_test(a_bit_fewer_or_a_truncated_multiplier_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
