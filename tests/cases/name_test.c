#include "gpu/kernels/kernels.h"
#include "tests/cases/made.h"
#include "tests/unit.h"

#include <string.h>

static void check_round_trip(void *user, const qc_spec *spec) {
    (void)user;
    char name[QC_NAME_CAPACITY];
    char again[QC_NAME_CAPACITY];
    qc_spec_print(spec, name);
    const qc_spec parsed = spec_named(name);
    qc_spec_print(&parsed, again);
    assert_string_equal(name, again);
    assert_int_equal(strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-."), strlen(name));
    assert_memory_equal(&parsed.shape, &spec->shape, sizeof parsed.shape);
    assert_int_equal(qc_spec_pipeline_key(&parsed), qc_spec_pipeline_key(spec));
}

UNIT_TEST(every_generated_name_reads_back_as_itself) {
    for_each_case(QC_SUITE_STANDARD, check_round_trip, NULL);
}

static uint64_t key_of(const char *name) {
    const qc_spec spec = spec_named(name);
    return qc_spec_pipeline_key(&spec);
}

UNIT_TEST(cases_have_one_key_where_they_share_pipelines) {
    assert_int_equal(key_of("conv.implicit-dot.4c-4c1w.ic3ih9oc4kh3"),
                     key_of("conv.implicit-dot.4w4c-4c.ic3ih9oc4kh3"));
    assert_int_not_equal(key_of("conv.direct-dot.4c-4c1w.ic3ih9oc4kh3"),
                         key_of("conv.direct-dot.4w4c-4c.ic3ih9oc4kh3"));
    assert_int_not_equal(key_of("conv.direct-dot.4c-4c.ic3ih9oc4kh3"),
                         key_of("deconv.direct-dot.4c-4c.ic3ih9oc4kh3"));
    const uint64_t smallest_patch = key_of("conv.patch-64x32-coop.4c-4c.ic16ih9oc4kh1");
    assert_int_equal(key_of("conv.nchw-patch-coop.nchw-4c.ic16ih9oc4kh1"), smallest_patch);
    assert_int_equal(key_of("linear.patch-coop.4w-4w.m4n4k16"), smallest_patch);
    assert_int_not_equal(key_of("conv.patch-128x64-coop.4c-4c.ic16ih9oc4kh1"), smallest_patch);
}

UNIT_TEST(other_spellings_are_made_canonical) {
    static const char *const pairs[][2] = {
        {"conv.im2col-dot.4c1w-4w4c.g2mb1ic32ih56oc64kh3ph1.relu", NULL},
        {"CONV.strict.4c-4w.ic3_ih9_oc4_kh3.zi007.exact.relu.nobias",
         "conv.strict.4c-4w.mb2ic3ih9oc4kh3.nobias.relu.exact.zi7"},
        {"conv.strict.4c-4c.ic3ih9oc4kh3.acc.random", "conv.strict.4c-nchw.mb2ic3ih9oc4kh3.acc"},
        {"dequantize.buffer.4c-nchw.5.tiny", "dequantize.buffer.4c-nchw.5.f16.tiny"},
        {"add.word.4c-4w-4c.5x3.const", "add.word.4c-nchw-4c.5x3.const"},
        {"conv.uint8-dot.4c-4c.ic3ih9oc4kh3.zi255.wholebias.i32bias.wzps.u8w.u8",
         "conv.uint8-dot.4c-4c.mb2ic3ih9oc4kh3.u8.u8w.wzps.i32bias.zi255"},
        {"conv.twice-plain.4c-4c.ic3ih9oc4kh3.i32bias.nobias",
         "conv.twice-plain.4c-4c.mb2ic3ih9oc4kh3.nobias"},
        {"add.clamp.4c-4w-4c.5x3.bcast-wn.clamp", "add.clamp.4c-4w-4c.5x3.clamp.bcast-nw"},
        {"im2col.gather.4c-4w4c.ic3ih9oc4kh3", "im2col.gather.4c-4w4c.mb2ic3ih9kh3"},
    };
    for (size_t index = 0; index < sizeof pairs / sizeof *pairs; index++) {
        char name[QC_NAME_CAPACITY];
        const qc_spec spec = spec_named(pairs[index][0]);
        qc_spec_print(&spec, name);
        assert_string_equal(name, pairs[index][pairs[index][1] != NULL]);
    }
}

UNIT_TEST(a_bad_name_is_refused_with_its_cause) {
    static const char *const pairs[][2] = {
        {"", "there is no op"},
        {"conv", "before its kernel"},
        {"conv.fast.4c-4c.ic1ih1oc1kh1", "no kernel \"fast\""},
        {"conv.strict.4c-8c.ic1ih1oc1kh1", "no layout \"8c\""},
        {"conv.strict.4c.ic1ih1oc1kh1", "INPUT-OUTPUT"},
        {"conv.pointwise-dot.4w-4c.ic1ih1oc1kh1", "never reads 4w"},
        {"conv.strict.4c-4c.ic1ih1oc1kh1_nobias", "follows a dot"},
        {"conv.strict.4c-4c.ic1ih1oc1kh1.gelu", "no option \"gelu\""},
        {"conv.strict.4c-4c.ic1ih1oc1kh1.zi128", "-128 to 127"},
        {"conv.strict.4c-4c.ic1ih1oc1kh1.exact.peak", "exclude each other"},
        {"conv.strict.4c-4c.ic1ih1oc1kh1.acc.relu", "no ReLU"},
        {"conv.strict.4c-4c.ic1ih1oc1kh1.u8in.zi-1", "0 to 255"},
        {"conv.strict.4c-4c.ic1ih1oc1kh1.u8in.zo200", "-128 to 127"},
        {"conv.strict.4c-4c.ic1ih1oc1kh1.u8.sym", "\"u8\" and \"sym\" exclude"},
        {"conv.strict.4c-4c.ic1ih1oc1kh1.relu.clamp", "\"clamp\" and \"relu\" exclude"},
        {"conv.strict.4c-4c.ic1ih1oc1kh1.f16out.clamp", "\"clamp\" and \"f16out\" exclude"},
        {"conv.strict.4c-4c.ic1ih1oc1kh1.f32out.zo3", "no zero point"},
        {"conv.strict.4c-4c.ic33026ih1oc1kh1.wzp", "limit of 33025"},
        {"add.clamp.4c-4c-4c.5.bcast", "as in bcast-nhw"},
        {"add.clamp.4c-4c-4c.5.bcast-x", "as in bcast-nhw"},
        {"add.clamp.4c-4c-4c.5.wzp", "no option \"wzp\""},
        {"conv.strict.4c-4c.ic65794ih1oc1kh1", "overflow int32"},
        {"conv.strict.4c-4c.mb1000000ic1000000ih1000000oc1kh1", "elements in one tensor"},
        {"conv.strict.4c-4c.mb1ic65536ih100oc16000kh1", "multiply-adds"},
        {"repack.word.4w4c-4h4w.1000000000x1x1x1", "bytes of tensors"},
        {"chain.strict.4c-4c.ic1ih1oc1kh1", "needs one of"},
        {"chain.strict.4c-4c.ic1ih1oc1kh1.stack.alias", "residual or funnel"},
        {"pack.word.nchw-4c.1x2x3x4x5", "one to four sizes"},
        {"pack.word.nchw-4c.3x0", "each size"},
        {"pack.word.nchw-4c.3 ", "character 20"},
    };
    for (size_t index = 0; index < sizeof pairs / sizeof *pairs; index++) {
        qc_spec spec;
        qc_error error;
        assert_false(qc_spec_parse(qc_kernels_catalogue(), pairs[index][0], &spec, &error));
        if (!strstr(error.text, pairs[index][1])) {
            fail_msg("\"%s\" lacks \"%s\"", error.text, pairs[index][1]);
        }
    }
}

UNIT_TEST(a_kernel_declines_what_its_entry_rules_out) {
    qc_error error;
    const qc_spec spec = spec_named("conv.pointwise-dot.4c-4c.ic4ih5oc4kh3");
    assert_false(qc_spec_supported(&spec, &error));
    assert_string_equal(error.text, "pointwise-dot does not take a window other than 1x1");
    const qc_spec unsigned_one = spec_named("conv.strict.4c-4c.ic4ih5oc4kh3.u8");
    assert_false(qc_spec_supported(&unsigned_one, &error));
    assert_string_equal(error.text, "strict does not take the option u8");
    const qc_spec float_bias = spec_named("conv.twice-plain.4c-4c.ic4ih5oc4kh3");
    assert_false(qc_spec_supported(&float_bias, &error));
    assert_string_equal(error.text, "twice-plain needs the option i32bias");
}

typedef struct choice {
    qc_random random;
    int32_t offered;
    qc_spec taken;
} choice;

static void choose_at_random(void *user, const qc_spec *candidate) {
    choice *made = user;
    check_round_trip(NULL, candidate);
    if (qc_random_one_in(&made->random, ++made->offered)) {
        made->taken = *candidate;
    }
}

static void shrink_to_the_end(void *counter, const qc_spec *spec) {
    if (++*(uint64_t *)counter % 29 != 0) {
        return;
    }
    choice made = {.random = {*(uint64_t *)counter}, .offered = 1, .taken = *spec};
    for (int steps = 0; made.offered > 0; steps++) {
        assert_true(steps < 1000);
        const qc_spec from = made.taken;
        made.offered = 0;
        qc_spec_shrink(&from, choose_at_random, &made);
    }
    if (!qc_spec_tests_compiler(spec)) {
        assert_true(made.taken.shape.batch * made.taken.shape.input_channels == 1);
    }
}

UNIT_TEST(any_path_of_shrinking_ends_at_one_channel) {
    uint64_t counter = 0;
    for_each_case(QC_SUITE_SMOKE, shrink_to_the_end, &counter);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_generated_name_reads_back_as_itself),
        cmocka_unit_test(cases_have_one_key_where_they_share_pipelines),
        cmocka_unit_test(other_spellings_are_made_canonical),
        cmocka_unit_test(a_bad_name_is_refused_with_its_cause),
        cmocka_unit_test(a_kernel_declines_what_its_entry_rules_out),
        cmocka_unit_test(any_path_of_shrinking_ends_at_one_channel)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
