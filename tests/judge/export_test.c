/* What a reproducer is told to accept is what the judge accepts. */
#include "harness/judge/trial.h"
#include "tests/cases/made.h"
#include "tests/unit.h"

#define MOST_ELEMENTS 1024

static const qc_case *reference;
static size_t gaps_seen;

static bool reproducer_accepts(const qc_expectation *expectation, size_t index, size_t slot,
                               double value) {
    const qc_tensor *tensor = expectation->tensor;
    static float lowest[MOST_ELEMENTS];
    static float highest[MOST_ELEMENTS];
    qc_layout_unpack(tensor, (const char *)expectation->lowest + tensor->guard_bytes, lowest);
    qc_layout_unpack(tensor, (const char *)expectation->highest + tensor->guard_bytes, highest);
    bool accepted = value >= qc_value_at(tensor->type, lowest, index) &&
                    value <= qc_value_at(tensor->type, highest, index);
    for (size_t at = 0; at < expectation->gap_count; at++) {
        const qc_gap gap = expectation->gaps[at];
        accepted &= gap.element != slot || value <= gap.below || value >= gap.above;
    }
    return accepted;
}

static qc_outcome compare_with_judge(void *prepared, const qc_expectation *const *expectations,
                                     const char *folder, qc_message *message) {
    (void)prepared, (void)folder, (void)message;
    const qc_expectation *expectation = expectations[1];
    const qc_tensor *output = expectation->tensor;
    const double unit = output->type == QC_TYPE_F16 ? 0x1p-24 : 1;
    for (size_t index = 0; index < qc_tensor_elements(output); index++) {
        const size_t slot = output->guard_bytes / qc_type_bytes(output->type) +
                            qc_layout_offset(output, 0, index / output->w, 0, index % output->w);
        const qc_answers answers =
            qc_ref_answers(reference->stages, reference->values, reference->ranges[0], index);
        for (int step = INT8_MIN; step <= INT8_MAX; step++) {
            assert_int_equal(
                reproducer_accepts(expectation, index, slot, step * unit),
                qc_interval_holds(qc_answers_nearest(&answers, step * unit), step * unit));
        }
    }
    gaps_seen = expectation->gap_count;
    return QC_OK;
}

static qc_outcome prepare(void *session, const qc_problem *problem, void **prepared,
                          qc_message *message) {
    (void)problem, (void)message;
    *prepared = session;
    return QC_OK;
}

static void ignore(void *anything) {
    (void)anything;
}

static void ignore_phase(void *user, qc_phase phase) {
    (void)user, (void)phase;
}

static void assert_exported(const char *name) {
    const qc_subject subject = {.backend = &(const qc_backend){.prepare = prepare,
                                                               .release = ignore,
                                                               .export_job = compare_with_judge},
                                .enter = ignore_phase,
                                .leave = ignore};
    const qc_spec spec = spec_named(name);
    static qc_case built;
    make_case(&built, &spec, 0);
    reference = &built;
    qc_trial *trial = NULL;
    qc_message message;
    assert_int_equal(qc_trial_begin(&subject, &spec, 0, &trial), QC_OK);
    assert_int_equal(qc_trial_export(trial, "", &message), QC_OK);
    assert_true(gaps_seen > 0);
    qc_trial_end(trial);
    qc_case_free(&built);
}

UNIT_TEST(a_denormal_input_leaves_a_gap) {
    assert_exported("quantize.buffer.nchw-4c.5x1x97.f16.saturate");
}

UNIT_TEST(a_denormal_result_leaves_a_gap) {
    assert_exported("dequantize.image.4c-texels.5x1x97.f16.tiny");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_denormal_input_leaves_a_gap),
                                       cmocka_unit_test(a_denormal_result_leaves_a_gap)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
