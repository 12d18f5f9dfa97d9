/* The probes' names, twins and place in the suites. */
#include "cases/cases.h"
#include "cases/probes/families.h"
#include "cases/values.h"
#include "gpu/kernels/kernels.h"
#include "tests/unit.h"

#include <string.h>

static qc_spec parse(const char *name) {
    qc_spec spec;
    qc_error error;
    if (!qc_spec_parse(qc_kernels_catalogue(), name, &spec, &error)) {
        fail_msg("%s", error.text);
    }
    return spec;
}

static void assert_canonical(const char *name, const char *expected) {
    const qc_spec spec = parse(name);
    char printed[QC_NAME_CAPACITY];
    qc_spec_print(&spec, printed);
    assert_string_equal(printed, expected);
}

UNIT_TEST(other_spellings_are_made_canonical) {
    assert_canonical("probe.loop-single.k70000", "probe.loop-single.n20x64k70000");
    assert_canonical("probe.gemm-shared.y16_x04", "probe.gemm-shared.n128x4y16k2");
    assert_canonical("probe.subgroup-sum-add.s0y1", "probe.subgroup-sum-add.n1000x64");
    assert_canonical("probe.matrix-coop.v0.repeat", "probe.matrix-coop.n128k2v0.repeat");
}

UNIT_TEST(a_bad_name_is_refused_with_its_cause) {
    static const char *const rows[][2] = {
        {"probe.round-even.", "letters n x y,"},
        {"probe.round-even.k2", "cannot read \"k2\""},
        {"probe.round-even.n1n2", "cannot read \"n2\""},
        {"probe.round-even.n-1", "cannot read \"n-1\""},
        {"probe.round-even.n0", "n must be from 1 to"},
        {"probe.round-even.n4294967297", "n must be from 1 to"},
        {"probe.round-even.x64y32", "x times y"},
        {"probe.constant-array.v10", "v must be from 1 to 9"},
        {"probe.gemm-shared.n65", "multiple of 64"},
        {"probe.subgroup-sum-add.s24", "power of two"},
        {"probe.dot-s-packed.n1000000k4096", "2^25 words"},
        {"probe.loop-single.n1000k16000000", "n times k"},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        qc_spec spec;
        qc_error error = {{0}};
        assert_false(qc_spec_parse(qc_kernels_catalogue(), rows[i][0], &spec, &error));
        if (!strstr(error.text, rows[i][1])) {
            fail_msg("%s", error.text);
        }
    }
}

static void build_and_predict(qc_case *built, const qc_spec *spec) {
    qc_case_build(built, spec);
    assert_true(qc_case_fill(built, 0, 0) && qc_case_predict(built, 0));
}

static void compare_with_twin(void *user, const qc_spec *spec) {
    char parameters[QC_SHAPE_CAPACITY];
    char name[QC_NAME_CAPACITY];
    qc_probe_print(spec, parameters);
    (void)snprintf(name, sizeof name, "probe.%s-plain.%s", spec->kernel->family, parameters);
    const qc_spec twin = parse(name);
    assert_string_equal(twin.kernel->form, "plain");
    static qc_case cases[2];
    build_and_predict(&cases[0], spec);
    build_and_predict(&cases[1], &twin);
    for (int tensor = 0; tensor < 2; tensor++) {
        assert_memory_equal(cases[0].values[tensor], cases[1].values[tensor],
                            4 * qc_tensor_elements(&cases[0].tensors[tensor]));
    }
    qc_case_free(&cases[0]);
    qc_case_free(&cases[1]);
    *(const qc_kernel **)user = spec->kernel;
}

UNIT_TEST(smoke_holds_every_probe_with_a_twin_on_the_same_data) {
    const qc_catalogue *catalogue = qc_kernels_catalogue();
    uint32_t probes = 0;
    for (uint32_t i = 0; i < catalogue->kernel_count; i++) {
        if (catalogue->kernels[i]->op == QC_OP_PROBE) {
            const qc_catalogue alone = {.kernels = &catalogue->kernels[i], .kernel_count = 1};
            const qc_kernel *met = NULL;
            qc_suite_generate(&alone, QC_SUITE_SMOKE, QC_SUITE_VERSION, compare_with_twin, &met);
            assert_ptr_equal(met, catalogue->kernels[i]);
            probes++;
        }
    }
    assert_true(probes > 0);
}

static void keep_if_still_long(void *user, const qc_spec *candidate) {
    qc_spec *best = user;
    if (!best->kernel && candidate->probe_parameters[QC_PROBE_STEPS] > 65535) {
        *best = *candidate;
    }
}

UNIT_TEST(shrinking_finds_the_very_step_at_which_a_loop_stops) {
    qc_spec spec = parse("probe.loop-single.n20x16y8k1000000");
    for (int round = 0; round < 40; round++) {
        qc_spec smaller = {0};
        qc_spec_shrink(&spec, keep_if_still_long, &smaller);
        spec = smaller.kernel ? smaller : spec;
    }
    char name[QC_NAME_CAPACITY];
    qc_spec_print(&spec, name);
    assert_string_equal(name, "probe.loop-single.n1x1k65536");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_spellings_are_made_canonical),
        cmocka_unit_test(a_bad_name_is_refused_with_its_cause),
        cmocka_unit_test(smoke_holds_every_probe_with_a_twin_on_the_same_data),
        cmocka_unit_test(shrinking_finds_the_very_step_at_which_a_loop_stops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
