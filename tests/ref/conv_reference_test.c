#include "ref/accumulate.h"
#include "tests/cases/made.h"
#include "tests/unit.h"

#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_small_conv_by(const qc_spec *spec, const char *kernel) {
    return spec->recipe == QC_RECIPE_NONE && strcmp(spec->kernel->name, kernel) == 0 &&
           qc_spec_cost(spec).multiply_adds < 1e6;
}

static void check_gemm(void *checked, const qc_spec *spec) {
    if (is_small_conv_by(spec, "direct-dot")) {
        qc_case built;
        make_case(&built, spec, 1);
        assert_conv_gemm_equals_loop(&built);
        qc_case_free(&built);
        ++*(int *)checked;
    }
}

UNIT_TEST(gemm_equals_the_plain_loop_on_generated_shapes) {
    int checked = 0;
    for_each_case(QC_SUITE_STANDARD, check_gemm, &checked);
    assert_true(checked > 700);
}

UNIT_TEST(gemm_is_exact_across_tiles_and_at_the_greatest_depth) {
    qc_case built;
    qc_spec spec = spec_named("conv.direct-dot.4c-4c.g2mb2ic140ih31iw29oc6kh3kw3sh1sw2ph2pw1.peak");
    make_case(&built, &spec, 0);
    assert_true(assert_conv_gemm_equals_loop(&built) > 1 << 24);
    qc_case_free(&built);

    spec = spec_named("conv.direct-dot.4c-4c.mb1ic65793ih2oc2kh1.acc.peak.zi127");
    make_case(&built, &spec, 0);
    memset(built.values[0], INT8_MIN, qc_tensor_elements(&built.tensors[0]));
    assert_int_equal(assert_conv_gemm_equals_loop(&built), INT64_C(65793) * 255 * 128);
    qc_case_free(&built);
}

typedef struct terms {
    int32_t accumulator;
    float input_scale, weight_scale, bias, inverse_scale;
} terms;

#define ORDERS 6

/* The first order is the strict one. */
static float evaluate(const volatile terms *in, int order) {
    const float sum = (float)in->accumulator;
    const float r = in->inverse_scale;
    switch (order) {
    case 0:
        return (sum * in->input_scale * in->weight_scale + in->bias) * r;
    case 1:
        return fmaf(sum, in->input_scale * in->weight_scale, in->bias) * r;
    case 2:
        return sum * (in->input_scale * in->weight_scale * r) + in->bias * r;
    case 3:
        return fmaf(sum * in->weight_scale, in->input_scale * r, in->bias * r);
    case 4:
        return sum * r * in->weight_scale * in->input_scale + in->bias * r;
    default:
        return fmaf(in->bias, r, sum * in->input_scale * (in->weight_scale * r));
    }
}

typedef struct tally {
    const char *kernel;
    int orders;
    size_t elements, two_answers, refused_truncations;
} tally;

static double code_of(const qc_stage *stage, double steps) {
    const double code = (stage->relu ? fmax(steps, 0) : steps) + stage->output->zero_point;
    return fmin(fmax(code, INT8_MIN), INT8_MAX);
}

static void check_element(tally *counts, const qc_case *built, size_t index) {
    static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    const qc_stage *stage = &built->stages[0];
    const size_t filter = index / stage->output->w / stage->output->h % stage->output->c;
    const volatile terms in = {
        qc_accumulate_one(stage, built->values, index), stage->input->scale,
        ((const float *)built->values[stage->weight_scales->index])[filter],
        stage->bias ? ((const float *)built->values[stage->bias->index])[filter] : 0,
        stage->output->inverse_scale};
    const double lowest = qc_value_at(QC_TYPE_I8, built->ranges[0].lowest, index);
    const double highest = qc_value_at(QC_TYPE_I8, built->ranges[0].highest, index);
    for (int way = 0; way < 4 * counts->orders; way++) {
        assert_int_equal(fesetround(modes[way % 4]), 0);
        const volatile float steps = evaluate(&in, way / 4);
        assert_int_equal(fesetround(FE_TONEAREST), 0);
        const double code = code_of(stage, rintf(steps));
        assert_true(code >= lowest && code <= highest);
    }
    const double truncated = code_of(stage, truncf(evaluate(&in, 0)));
    counts->elements++;
    counts->two_answers += lowest != highest;
    counts->refused_truncations += truncated < lowest || truncated > highest;
}

static void check_ranges(void *user, const qc_spec *spec) {
    tally *counts = user;
    if (is_small_conv_by(spec, counts->kernel) && !qc_spec_has(spec, QC_OPTION_ACCUMULATORS)) {
        qc_case built;
        make_case(&built, spec, 2);
        for (size_t index = 0; index < qc_tensor_elements(built.stages[0].output); index++) {
            check_element(counts, &built, index);
        }
        qc_case_free(&built);
    }
}

UNIT_TEST(ranges_hold_every_order_and_rounding_and_little_else) {
    tally tiers[] = {{.kernel = "direct-dot", .orders = ORDERS}, {.kernel = "strict", .orders = 1}};
    for (int tier = 0; tier < 2; tier++) {
        const tally *counts = &tiers[tier];
        for_each_case(QC_SUITE_SMOKE, check_ranges, &tiers[tier]);
        assert_true(counts->elements > 50000);
        assert_true(counts->two_answers * 1000 < counts->elements);
        assert_true(counts->refused_truncations * 3 > counts->elements);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gemm_equals_the_plain_loop_on_generated_shapes),
        cmocka_unit_test(gemm_is_exact_across_tiles_and_at_the_greatest_depth),
        cmocka_unit_test(ranges_hold_every_order_and_rounding_and_little_else)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
