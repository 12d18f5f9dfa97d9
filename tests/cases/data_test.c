#include "harness/judge/proof.h"
#include "ref/accumulate.h"
#include "ref/matrices.h"
#include "tests/cases/made.h"
#include "tests/unit.h"

#include <glob.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static uint64_t hash_of(const char *name, uint64_t seed) {
    const qc_spec spec = spec_named(name);
    qc_case built;
    make_case(&built, &spec, seed);
    const uint64_t hash = case_hash(&built);
    qc_case_free(&built);
    return hash;
}

UNIT_TEST(data_follows_the_problem_and_the_seed_alone) {
    const uint64_t hash = hash_of("conv.direct-dot.4w-4h4w.g2ic6ih7oc10kh3.relu", 0);
    assert_int_equal(hash, hash_of("conv.im2col-plain.4c1w-4c.g2ic6ih7oc10kh3.relu", 0));
    assert_int_not_equal(hash, hash_of("conv.direct-dot.4w-4h4w.g2ic6ih7oc10kh3.relu", 1));
}

static void assert_pinned(const char *path) {
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    char name[QC_NAME_CAPACITY];
    char hash[17];
    int count = 0;
    for (; fscanf(file, "%255s %16s", name, hash) == 2; count++) {
        if (hash_of(name, 0) != strtoull(hash, NULL, 16)) {
            fail_msg("the data or the ranges of %s changed", name);
        }
    }
    assert_int_equal(fclose(file), 0);
    assert_true(count > 100);
}

/* Each file is a sample of what a release's `fingerprint` printed. */
UNIT_TEST(a_released_names_data_never_changes) {
    glob_t files;
    assert_int_equal(glob("../release/pins/*/data.txt", 0, NULL, &files), 0);
    for (size_t index = 0; index < files.gl_pathc; index++) {
        assert_pinned(files.gl_pathv[index]);
    }
    globfree(&files);
}

static void assert_within(double value, double least, double most) {
    assert_true(fabs(value) >= least && fabs(value) <= most);
}

static void assert_all_within(const qc_case *built, const qc_tensor *tensor, bool may_be_zero,
                              double least, double most) {
    const bool has_floats = tensor && qc_type_is_float(tensor->type);
    for (size_t index = 0; has_floats && index < qc_tensor_elements(tensor); index++) {
        const float value = ((const float *)built->values[tensor->index])[index];
        assert_within(value, may_be_zero && value == 0 ? 0 : least, most);
    }
}

/* Outside these the error bounds are not known to hold. */
static void assert_bounds_apply(const qc_case *built) {
    for (uint32_t index = 0; index < built->tensor_count; index++) {
        assert_within(built->tensors[index].scale, 0x1p-30, 0x1p30);
    }
    for (const qc_stage *stage = built->stages; stage < built->stages + built->stage_count;
         stage++) {
        const bool float_sums = (stage->schemes & QC_FLOAT_SUMS) != 0;
        assert_all_within(built, stage->weight_scales, stage->schemes & QC_SCHEME_SIGNED_SCALES,
                          0x1p-30, 0x1p30);
        assert_all_within(built, stage->weight_offsets, true, 0x1p-60, 0x1p30);
        assert_all_within(built, stage->bias, true, 0x1p-60, float_sums ? 0x1p90 : 0x1p30);
        if (stage->kernel->op == QC_OP_DEQUANTIZE && stage->output->type == QC_TYPE_F16) {
            assert_within(255 * stage->input->scale, 0, 65504);
        }
    }
}

/* The forms of a family run the same problems, so one stands for all. */
static void check_strength(void *weak, const qc_spec *spec) {
    if (qc_spec_cost(spec).seconds > 0.005 ||
        (spec->kernel->op == QC_OP_CONV && spec->kernel->form &&
         strcmp(spec->kernel->form, "accsat") == 0)) {
        return;
    }
    qc_case built;
    make_case(&built, spec, 0);
    assert_bounds_apply(&built);
    const qc_proof proof = qc_proof_measure(&built);
    if (proof.weak) {
        char name[QC_NAME_CAPACITY];
        qc_spec_print(spec, name);
        print_error("%s: %.2f saturated, %.2f constant, %.2f with two answers\n", name,
                    proof.saturated, proof.constant, proof.two_answers);
        ++*(int *)weak;
    }
    qc_case_free(&built);
}

UNIT_TEST(no_small_case_of_standard_is_weak) {
    int weak = 0;
    for_each_case(QC_SUITE_STANDARD, check_strength, &weak);
    assert_int_equal(weak, 0);
}

UNIT_TEST(a_case_that_proves_little_is_called_weak) {
    const qc_spec spec = spec_named("conv.strict.4c-4c.ic8ih8oc8kh1.relu.zo127");
    qc_case built;
    make_case(&built, &spec, 0);
    const qc_proof proof = qc_proof_measure(&built);
    assert_true(proof.weak && proof.saturated == 1 && proof.constant == 1);
    qc_case_free(&built);
}

typedef struct conv_results {
    double ties, past_int32, greatest_accumulator, greatest_term;
} conv_results;

static conv_results results_of(const char *name) {
    const qc_spec spec = spec_named(name);
    qc_case built;
    make_case(&built, &spec, 0);
    const qc_stage *stage = &built.stages[0];
    const qc_tensor *output = stage->output;
    const double count = (double)qc_tensor_elements(output);
    conv_results found = {0};
    for (size_t index = 0; index < qc_tensor_elements(output); index++) {
        const size_t filter = index / output->w / output->h % output->c;
        const double accumulator = qc_accumulate_one(stage, built.values, index);
        const double term = accumulator * stage->input->scale * output->inverse_scale *
                            ((float *)built.values[stage->weight_scales->index])[filter];
        const double steps = term + ((float *)built.values[stage->bias->index])[filter] *
                                        (double)output->inverse_scale;
        found.ties += (steps - floor(steps) == 0.5) / count;
        found.past_int32 += (fabs(steps) > 0x1p32) / count;
        found.greatest_accumulator = fmax(found.greatest_accumulator, fabs(accumulator));
        found.greatest_term = fmax(found.greatest_term, fabs(term));
    }
    qc_case_free(&built);
    return found;
}

UNIT_TEST(hostile_data_is_what_its_name_says) {
    assert_true(results_of("conv.strict.4c-4c.ic9ih9oc9kh3.exact").ties > 0.05);
    assert_true(results_of("conv.strict.4c-4c.ic9ih9oc9kh3.saturate").past_int32 > 0.1);
    assert_true(results_of("conv.strict.4c-4c.ic90ih9oc9kh3.peak").greatest_accumulator > 0x1p24);
    assert_true(results_of("conv.strict.4c-4c.ic9ih9oc9kh3.cancel").greatest_term > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(data_follows_the_problem_and_the_seed_alone),
        cmocka_unit_test(a_released_names_data_never_changes),
        cmocka_unit_test(no_small_case_of_standard_is_weak),
        cmocka_unit_test(a_case_that_proves_little_is_called_weak),
        cmocka_unit_test(hostile_data_is_what_its_name_says)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
