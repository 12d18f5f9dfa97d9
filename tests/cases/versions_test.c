/* What is added in a later version of the suites leaves the earlier lists alone. */
#include "cases/case.h"
#include "gpu/kernels/kernels.h"
#include "harness/selection/selection.h"
#include "tests/unit.h"

#include <stdlib.h>
#include <string.h>

#define NEXT (QC_SUITE_VERSION + 1)
#define MOST_KERNELS 1024

typedef struct listing {
    uint64_t count, hash; /* of the cases from before NEXT, in order */
    uint64_t added, added_on_old_kernels;
} listing;

static void note_case(void *user, const qc_spec *spec) {
    listing *list = user;
    char name[QC_NAME_CAPACITY];
    qc_spec_print(spec, name);
    if (spec->since == NEXT) {
        list->added++;
        list->added_on_old_kernels += spec->kernel->since != NEXT;
    } else {
        assert_int_equal(list->added, 0);
        list->count++;
        list->hash = qc_hash_number(qc_hash_text(list->hash, name), spec->since);
    }
}

static listing list_of(const qc_case_op *const *ops, const qc_catalogue *catalogue, qc_suite suite,
                       uint32_t version) {
    listing list = {0};
    qc_suite_generate_ops(ops, catalogue, suite, version, note_case, &list);
    return list;
}

/* Gives what the change adds to the next version of standard. */
static listing assert_only_adds(const qc_case_op *const *ops, const qc_catalogue *catalogue) {
    listing next = {0};
    for (qc_suite suite = QC_SUITE_SMOKE; suite <= QC_SUITE_STANDARD; suite++) {
        const listing before = list_of(qc_case_ops, qc_kernels_catalogue(), suite, NEXT - 1);
        const listing after = list_of(ops, catalogue, suite, NEXT - 1);
        assert_memory_equal(&after, &before, sizeof before);
        next = list_of(ops, catalogue, suite, NEXT);
        assert_int_equal(next.count, before.count);
        assert_int_equal(next.hash, before.hash);
        assert_true(next.added > 0);
    }
    return next;
}

static qc_spec parsed(const qc_catalogue *catalogue, const char *name) {
    qc_spec spec;
    qc_error error;
    assert_true(qc_spec_parse(catalogue, name, &spec, &error));
    return spec;
}

/* The built-in catalogue, and one more kernel in first place, where it disturbs the most. */
static qc_catalogue with_kernel(const qc_kernel *added) {
    static const qc_kernel *kernels[MOST_KERNELS];
    qc_catalogue catalogue = *qc_kernels_catalogue();
    assert_true(catalogue.kernel_count < MOST_KERNELS);
    kernels[0] = added;
    memcpy(kernels + 1, catalogue.kernels, catalogue.kernel_count * sizeof(const qc_kernel *));
    catalogue.kernels = kernels;
    catalogue.kernel_count++;
    return catalogue;
}

/* A kernel like that of the named case. */
static qc_kernel new_kernel(const char *name, uint32_t since) {
    qc_kernel kernel = *parsed(qc_kernels_catalogue(), name).kernel;
    kernel.name = "new";
    kernel.since = since;
    return kernel;
}

#define DIRECT "conv.direct-dot.4c-4c.ic4ih5oc4kh3"

UNIT_TEST(a_new_row_only_adds_its_own_cases) {
    qc_kernel kernel = new_kernel(DIRECT, NEXT);
    kernel.family = "new";
    const qc_catalogue catalogue = with_kernel(&kernel);
    assert_int_equal(assert_only_adds(qc_case_ops, &catalogue).added_on_old_kernels, 0);
}

UNIT_TEST(a_new_form_in_an_old_family_only_adds_its_own_cases) {
    const qc_kernel kernel = new_kernel(DIRECT, NEXT);
    const qc_catalogue catalogue = with_kernel(&kernel);
    assert_int_equal(assert_only_adds(qc_case_ops, &catalogue).added_on_old_kernels, 0);
}

static void draw_odd_shape(qc_generator *generator, const qc_kernel *kernel) {
    qc_spec spec = qc_generator_spec(generator, kernel);
    spec.shape = qc_shape_plain(5, 5, 5, 55);
    qc_layouts_rotate(&spec, 0);
    qc_generator_emit(generator, QC_SUITE_SMOKE, spec);
}

UNIT_TEST(a_new_kind_only_adds) {
    qc_generator_kind kinds[16] = {{.since = NEXT, .generate = draw_odd_shape}};
    for (size_t index = 0; qc_case_ops[0]->kinds[index].generate; index++) {
        kinds[index + 1] = qc_case_ops[0]->kinds[index];
    }
    qc_case_op changed = *qc_case_ops[0];
    changed.kinds = kinds;
    const qc_case_op *ops[64] = {&changed};
    for (size_t index = 1; qc_case_ops[index]; index++) {
        ops[index] = qc_case_ops[index];
    }
    const listing next = assert_only_adds(ops, qc_kernels_catalogue());
    assert_int_equal(next.added, next.added_on_old_kernels);
}

UNIT_TEST(a_released_chain_keeps_its_kernels) {
    const qc_kernel kernel = new_kernel("add.word.4c-4c-4c.5", NEXT);
    const qc_catalogue catalogue = with_kernel(&kernel);
    const qc_spec spec = parsed(&catalogue, "chain.direct-dot.4c-4c.ic4ih5oc4kh3.residual");
    qc_case built;
    qc_case_build(&built, &spec);
    assert_string_equal(built.stages[3].kernel->name, "word");
}

UNIT_TEST(a_new_kernel_adds_the_chains_that_it_completes) {
    const qc_kernel add = new_kernel("add.word.4c-4c-4c.5", NEXT);
    const qc_kernel *const kernels[] = {parsed(qc_kernels_catalogue(), DIRECT).kernel, &add};
    const qc_catalogue catalogue = {sizeof catalogue, kernels, 2, QC_CATALOGUE_CHAINS};
    assert_true(list_of(qc_case_ops, &catalogue, QC_SUITE_SMOKE, NEXT).added_on_old_kernels > 0);
}

/* Two kernels, of which one is new in version 2. */
static const qc_catalogue *growing_catalogue(void) {
    static qc_kernel old;
    static qc_kernel added;
    static const qc_kernel *const kernels[] = {&added, &old};
    static const qc_catalogue catalogue = {sizeof catalogue, kernels, 2, 0};
    old = *parsed(qc_kernels_catalogue(), DIRECT).kernel;
    added = new_kernel(DIRECT, 2);
    return &catalogue;
}

typedef struct selected {
    uint32_t version;
    const char *suite;
    size_t by_since[QC_SUITE_VERSION + 1], must_pass;
} selected;

static selected select_with(qc_options options, const char *const *shapes, uint32_t bare_version) {
    qc_selection selection = {0};
    qc_error error;
    assert_true(qc_select(&options, growing_catalogue(), shapes, bare_version, &selection, &error));
    selected found = {.version = selection.version, .suite = selection.suite};
    for (size_t index = 0; index < selection.count; index++) {
        found.by_since[selection.since[index]]++;
    }
    qc_name_set list = {0};
    free(qc_selection_must_pass(&selection, growing_catalogue(), &list));
    found.must_pass = list.count;
    qc_selection_free(&selection);
    return found;
}

#define ONE(text)                                                                                  \
    { (const char *[]){text, NULL}, 1 }

UNIT_TEST(a_selection_is_for_the_version_that_was_asked_for) {
    const selected first = select_with((qc_options){.suites = ONE("smoke@1")}, NULL, 2);
    const selected second = select_with((qc_options){.suites = ONE("smoke")}, NULL, 2);
    const selected resumed = select_with((qc_options){.default_suite = "smoke"}, NULL, 1);
    assert_true(first.version == 1 && second.version == 2 && resumed.version == 1);
    assert_true(first.by_since[0] == 0 && first.by_since[1] > 0 && first.by_since[2] == 0);
    assert_true(second.by_since[1] == first.by_since[1] && second.by_since[2] > 0);
    assert_memory_equal(resumed.by_since, first.by_since, sizeof first.by_since);
    assert_true(resumed.must_pass == first.must_pass && second.must_pass > first.must_pass);
}

UNIT_TEST(suites_of_two_versions_are_united) {
    const qc_options options = {.suites = {(const char *[]){"smoke@2", "standard@1", NULL}, 2}};
    const selected both = select_with(options, NULL, 2);
    assert_true(both.version == 2 && !both.suite);
    assert_int_equal(both.by_since[1], select_with((qc_options){0}, NULL, 1).must_pass);
    assert_true(both.by_since[2] > 0);
}

UNIT_TEST(other_sources_have_no_since_and_shapes_keep_to_the_version) {
    const char *const shapes[] = {"ic4ih5oc4kh3", NULL};
    assert_int_equal(select_with((qc_options){0}, shapes, 1).by_since[0], 1);
    assert_int_equal(select_with((qc_options){0}, shapes, 2).by_since[0], 2);
    const qc_options named = {.arguments = {(const char *[]){DIRECT, "*.direct-dot.*", NULL}, 2},
                              .suites = ONE("smoke")};
    const selected filtered = select_with(named, NULL, 2);
    assert_true(filtered.by_since[0] == 1 && filtered.by_since[1] > 0);
}

typedef struct one_kernel {
    const qc_case_op *op;
    const qc_kernel *kernel;
    qc_name_set names;
} one_kernel;

static bool is_that_kernel(void *user, const qc_case_op *op, const qc_kernel *kernel) {
    const one_kernel *wanted = user;
    return op == wanted->op && kernel == wanted->kernel;
}

static void add_own_name(void *user, const qc_spec *spec) {
    char name[QC_NAME_CAPACITY];
    qc_spec_print(spec, name);
    assert_true(is_that_kernel(user, spec->op, spec->kernel));
    qc_name_set_add(&((one_kernel *)user)->names, name);
}

/* A run marks its must-pass cases by generating only those of its own kernels. */
UNIT_TEST(the_kernels_one_at_a_time_give_the_must_pass_list) {
    const qc_catalogue *catalogue = qc_kernels_catalogue();
    one_kernel each = {0};
    for (const qc_case_op *const *op = qc_case_ops; *op; op++) {
        for (uint32_t index = 0; index < catalogue->kernel_count; index++) {
            each.op = *op;
            each.kernel = catalogue->kernels[index];
            if (each.kernel->op == each.op->kernel_op) {
                qc_suite_generate_wanted(catalogue, QC_SUITE_STANDARD, QC_SUITE_VERSION,
                                         is_that_kernel, add_own_name, &each);
            }
        }
    }
    qc_name_set whole = {0};
    free(qc_selection_must_pass(&(qc_selection){.version = QC_SUITE_VERSION}, catalogue, &whole));
    assert_true(whole.count > 0 && qc_name_set_equal(&each.names, &whole));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_row_only_adds_its_own_cases),
        cmocka_unit_test(a_new_form_in_an_old_family_only_adds_its_own_cases),
        cmocka_unit_test(a_new_kind_only_adds),
        cmocka_unit_test(a_released_chain_keeps_its_kernels),
        cmocka_unit_test(a_new_kernel_adds_the_chains_that_it_completes),
        cmocka_unit_test(a_selection_is_for_the_version_that_was_asked_for),
        cmocka_unit_test(the_kernels_one_at_a_time_give_the_must_pass_list),
        cmocka_unit_test(suites_of_two_versions_are_united),
        cmocka_unit_test(other_sources_have_no_since_and_shapes_keep_to_the_version)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
