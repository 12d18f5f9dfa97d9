/* The suites' special values are what their names say. data_test.c holds them to the limits. */
#include "tests/cases/made.h"
#include "tests/unit.h"

#include <math.h>

/* Masks of the places that had a scale in the first or the last power of two of the range. */
enum { INPUT = 1, WEIGHTS = 2, OUTPUT = 4 };

typedef struct survey {
    const qc_case_op *op;
    qc_data data;
    uint32_t least, greatest;
    double farthest; /* from a power of two, relatively */
    size_t below, above, positive, negative;
} survey;

static void note_scale(survey *seen, uint32_t place, float scale) {
    seen->least |= ilogbf(scale) == -30 ? place : 0;
    seen->greatest |= ilogbf(scale) == 29 ? place : 0;
    const double offset = scale / exp2(round(log2((double)scale))) - 1;
    seen->farthest = fmax(seen->farthest, fabs(offset));
    seen->below += offset < 0;
    seen->above += offset > 0;
}

static void note_infinities(survey *seen, const qc_case *built) {
    const qc_stage *stage = &built->stages[0];
    for (size_t index = 0; index < qc_tensor_elements(stage->input); index++) {
        const float value = ((const float *)built->values[stage->input->index])[index];
        if (isinf(value)) {
            const int8_t end = value > 0 ? INT8_MAX : INT8_MIN;
            assert_int_equal(((const int8_t *)built->ranges[0].lowest)[index], end);
            assert_int_equal(((const int8_t *)built->ranges[0].highest)[index], end);
            ++*(value > 0 ? &seen->positive : &seen->negative);
        }
    }
}

static void note_case(void *user, const qc_spec *spec) {
    survey *seen = user;
    if (spec->op != seen->op || spec->data != seen->data) {
        return;
    }
    qc_case built;
    make_case(&built, spec, 0);
    const qc_stage *stage = &built.stages[0];
    note_scale(seen, INPUT, stage->input->scale);
    note_scale(seen, OUTPUT, stage->output->scale);
    for (uint32_t filter = 0; stage->weights && filter < stage->weights->n; filter++) {
        note_scale(seen, WEIGHTS,
                   ((const float *)built.values[stage->weight_scales->index])[filter]);
    }
    if (spec->data == QC_DATA_INFINITE) {
        assert_true(spec->kernel->flags & QC_KERNEL_INFINITE_INPUTS);
        note_infinities(seen, &built);
    }
    qc_case_free(&built);
}

static survey survey_smoke(const qc_case_op *op, qc_data data) {
    survey seen = {.op = op, .data = data};
    for_each_case(QC_SUITE_SMOKE, note_case, &seen);
    return seen;
}

static const struct {
    const qc_case_op *op;
    uint32_t least, greatest; /* a sum is larger than its terms, so add has one of each */
} scaled_ops[] = {{&qc_case_conv, INPUT | WEIGHTS | OUTPUT, INPUT | WEIGHTS | OUTPUT},
                  {&qc_case_add, INPUT, OUTPUT},
                  {&qc_case_quantize, OUTPUT, OUTPUT},
                  {&qc_case_dequantize, INPUT, INPUT}};

UNIT_TEST(each_op_meets_both_ends) {
    for (size_t index = 0; index < sizeof scaled_ops / sizeof *scaled_ops; index++) {
        const survey seen = survey_smoke(scaled_ops[index].op, QC_DATA_EXTREME);
        assert_int_equal(scaled_ops[index].least & ~seen.least, 0);
        assert_int_equal(scaled_ops[index].greatest & ~seen.greatest, 0);
    }
}

UNIT_TEST(scales_lie_on_both_sides_of_powers_of_two_and_nowhere_else) {
    for (size_t index = 0; index < sizeof scaled_ops / sizeof *scaled_ops; index++) {
        const survey seen = survey_smoke(scaled_ops[index].op, QC_DATA_BESIDE);
        assert_true(seen.below > 0 && seen.above > 0 && seen.farthest <= 0x1p-23);
    }
}

UNIT_TEST(infinities_of_both_signs_saturate) {
    const survey seen = survey_smoke(&qc_case_quantize, QC_DATA_INFINITE);
    assert_true(seen.positive > 0 && seen.negative > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_op_meets_both_ends),
        cmocka_unit_test(scales_lie_on_both_sides_of_powers_of_two_and_nowhere_else),
        cmocka_unit_test(infinities_of_both_signs_saturate)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
