/* Every op is in every layer, and its descriptors tell the truth. */
#include "tests/cases/made.h"
#include "tests/unit.h"

#include <stdlib.h>
#include <string.h>

#define REQUIRE(op, condition)                                                                     \
    if (!(condition)) {                                                                            \
        fail_msg("the op %s needs this to hold: %s", (op)->name, #condition);                      \
    }

UNIT_TEST(each_op_of_the_interface_has_both_descriptors) {
    for (qc_op number = 0; qc_ref_op_of(number); number++) {
        const qc_ref_op *reference = qc_ref_op_of(number);
        const qc_case_op *op = qc_case_op_of(number);
        REQUIRE(reference, reference->predict);
        REQUIRE(reference,
                op && reference->name && strcmp(op->name, reference->name) == 0 && op->fill);
    }
}

UNIT_TEST(each_descriptor_is_complete) {
    for (const qc_case_op *const *at = qc_case_ops; *at; at++) {
        const qc_case_op *op = *at;
        REQUIRE(op, op->parse && op->print && op->facets && op->describe);
        REQUIRE(op, op->build && op->shrink && op->kinds && op->kinds->generate);
        REQUIRE(op, (op->first_interface == 0) == op->tests_compiler);
        REQUIRE(op, op->first_interface <= QC_INTERFACE_VERSION);
        for (const qc_generator_kind *kind = op->kinds; kind->generate; kind++) {
            REQUIRE(op, kind->since >= 1 && kind->since <= QC_SUITE_VERSION);
        }
    }
}

/* Whether the case's one stage gives other ranges when that parameter is changed. */
static bool depends_on(const qc_case *built, qc_op_use use) {
    qc_stage stage = built->stages[0];
    qc_tensor input = *stage.input;
    qc_tensor output = *stage.output;
    qc_kernel kernel = *stage.kernel;
    stage.input = &input;
    stage.output = &output;
    stage.kernel = &kernel;
    switch (use) {
    case QC_USES_WINDOW:
        stage.width.pad_before++;
        break;
    case QC_USES_INPUT_SCALE:
        input.scale *= 2;
        break;
    case QC_USES_INPUT_ZERO_POINT:
        input.zero_point /= 2;
        break;
    case QC_USES_QUANTIZER:
        output.inverse_scale *= 2;
        break;
    case QC_USES_ACTIVATION:
        stage.relu = false;
        break;
    case QC_USES_SECOND_OPERAND:
        stage.alpha *= 2;
        break;
    case QC_USES_MULTIPLIER_BITS:
        kernel.multiplier_bits = 8;
        break;
    }
    const size_t bytes = qc_values_bytes(&output);
    const qc_range range = {malloc(bytes), malloc(bytes)};
    assert_true(qc_ref_predict(&stage, built->values, range));
    const bool different = memcmp(range.lowest, built->ranges[0].lowest, bytes) != 0;
    free(range.lowest);
    free(range.highest);
    return different;
}

/* Where both ends share an array, an op that has two answers would lose one. */
static void assert_ends_agree(const qc_case *built) {
    const qc_stage *stage = &built->stages[0];
    const size_t bytes = qc_values_bytes(stage->output);
    const qc_range apart = {malloc(bytes), malloc(bytes)};
    assert_true(qc_ref_predict(stage, built->values, apart));
    REQUIRE(built->spec.op, memcmp(apart.lowest, built->ranges[0].lowest, bytes) == 0);
    REQUIRE(built->spec.op, memcmp(apart.highest, built->ranges[0].highest, bytes) == 0);
    qc_range_free(apart);
}

static void check_first_of_kernel(void *previous, const qc_spec *spec) {
    if (spec->kernel != *(const qc_kernel **)previous) {
        *(const qc_kernel **)previous = spec->kernel;
        qc_case built;
        make_case(&built, spec, 0);
        assert_ends_agree(&built);
        qc_case_free(&built);
    }
}

UNIT_TEST(an_op_that_claims_one_answer_has_one) {
    const qc_kernel *previous = NULL;
    for_each_case(QC_SUITE_SMOKE, check_first_of_kernel, (void *)&previous);
}

#define CASES_AN_OP 30

typedef struct survey {
    const qc_case_op *op;
    uint32_t cases, uses;
} survey;

static void survey_case(void *user, const qc_spec *spec) {
    survey *seen = user;
    /* An op's first kernel need not have all of its uses. */
    if (spec->op != seen->op || (seen->cases++ >= CASES_AN_OP &&
                                 !(qc_ref_op_of(spec->op->kernel_op)->uses & ~seen->uses))) {
        return;
    }
    qc_case built;
    make_case(&built, spec, 0);
    REQUIRE(spec->op, !built.stages[0].weights || qc_spec_tests_compiler(spec) ||
                          qc_spec_cost(spec).multiply_adds > 0);
    for (uint32_t bit = 0; built.stage_count == 1 && bit < 16; bit++) {
        seen->uses |= depends_on(&built, QC_BIT(bit)) ? QC_BIT(bit) : 0;
    }
    qc_case_free(&built);
}

/* `dump` writes the parameters that `uses` names, and no others. */
UNIT_TEST(smoke_has_each_op_and_its_uses_are_those_that_change_its_results) {
    for (const qc_case_op *const *op = qc_case_ops; *op; op++) {
        survey seen = {.op = *op};
        for_each_case(QC_SUITE_SMOKE, survey_case, &seen);
        REQUIRE(*op, seen.cases > 0);
        if (*op == qc_case_op_of((*op)->kernel_op)) {
            REQUIRE(*op, seen.uses == qc_ref_op_of((*op)->kernel_op)->uses);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_op_of_the_interface_has_both_descriptors),
        cmocka_unit_test(each_descriptor_is_complete),
        cmocka_unit_test(an_op_that_claims_one_answer_has_one),
        cmocka_unit_test(smoke_has_each_op_and_its_uses_are_those_that_change_its_results)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
