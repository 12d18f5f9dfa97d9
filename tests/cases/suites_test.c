/* What the suites hold, told from the cases' facets. */
#include "cases/generator.h"
#include "gpu/kernels/kernels.h"
#include "tests/cases/made.h"
#include "tests/unit.h"

#include <stdlib.h>
#include <string.h>

/* A case's name, and its facets as " key=value key=value ". */
typedef struct entry {
    const qc_kernel *kernel;
    char name[QC_NAME_CAPACITY];
    char facets[768];
} entry;

typedef struct listing {
    entry *entries;
    size_t count;
} listing;

static listing smoke, standard;

static void add_facet(void *user, const char *key, const char *value) {
    entry *added = user;
    const size_t length = strlen(added->facets);
    (void)snprintf(added->facets + length, sizeof added->facets - length, "%s=%s ", key, value);
}

static void add_entry(void *user, const qc_spec *spec) {
    listing *list = user;
    entry *added = &list->entries[list->count++];
    *added = (entry){.kernel = spec->kernel, .facets = " "};
    qc_spec_print(spec, added->name);
    qc_spec_facets(spec, add_facet, added);
}

static void count_case(void *count, const qc_spec *spec) {
    (void)spec;
    ++*(size_t *)count;
}

static size_t size_of(qc_suite suite) {
    size_t count = 0;
    for_each_case(suite, count_case, &count);
    return count;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const entry *)a)->name, ((const entry *)b)->name);
}

static listing list_suite(qc_suite suite) {
    listing list = {.entries = calloc(size_of(suite) + 1, sizeof(entry))};
    for_each_case(suite, add_entry, &list);
    qsort(list.entries, list.count, sizeof(entry), compare_names);
    return list;
}

/* The kernel has a case with both facets, each "key=value". */
static void assert_covered(const listing *list, const qc_kernel *kernel, const char *first,
                           const char *second) {
    char wanted[2][64];
    (void)snprintf(wanted[0], sizeof wanted[0], " %s ", first);
    (void)snprintf(wanted[1], sizeof wanted[1], " %s ", second ? second : first);
    for (const entry *each = list->entries; each < list->entries + list->count; each++) {
        if (each->kernel == kernel && strstr(each->facets, wanted[0]) &&
            strstr(each->facets, wanted[1])) {
            return;
        }
    }
    fail_msg("%s has no case with%sand%s", kernel->name, wanted[0], wanted[1]);
}

#define FOR_EACH_KERNEL(kernel)                                                                    \
    for (const qc_kernel *const *at = qc_kernels_catalogue()->kernels,                             \
                                *const *end = at + qc_kernels_catalogue()->kernel_count,           \
                                *(kernel);                                                         \
         at < end && ((kernel) = *at); at++)

UNIT_TEST(suites_are_large_distinct_and_nested) {
    assert_true(smoke.count >= 1000 && standard.count >= 20000 && size_of(QC_SUITE_FULL) >= 200000);
    size_t products = 0;
    for (size_t index = 0; index < standard.count; index++) {
        const char *name = standard.entries[index].name;
        products += strncmp(name, "conv.", 5) == 0 || strncmp(name, "deconv.", 7) == 0 ||
                    strncmp(name, "linear.", 7) == 0;
        assert_true(index == 0 ||
                    compare_names(&standard.entries[index - 1], &standard.entries[index]) < 0);
    }
    assert_true(2 * products >= standard.count);
    for (size_t index = 0; index < smoke.count; index++) {
        assert_non_null(bsearch(&smoke.entries[index], standard.entries, standard.count,
                                sizeof(entry), compare_names));
    }
}

static bool family_meets(const qc_kernel *kernel, const char *side, qc_layout layout) {
    char wanted[64];
    (void)snprintf(wanted, sizeof wanted, " %s_layout=%s ", side, qc_layout_name(layout));
    for (const entry *each = smoke.entries; each < smoke.entries + smoke.count; each++) {
        if (each->kernel->op == kernel->op && strstr(each->facets, wanted) &&
            strcmp(qc_kernel_family(each->kernel), qc_kernel_family(kernel)) == 0) {
            return true;
        }
    }
    return false;
}

UNIT_TEST(smoke_has_every_kernel_and_gives_each_family_every_layout) {
    FOR_EACH_KERNEL(kernel) {
        char facet[64];
        (void)snprintf(facet, sizeof facet, "kernel=%s", kernel->name);
        /* Other programs come from files, or are known to fail somewhere. */
        if (kernel->op != QC_OP_PROGRAM || strcmp(kernel->name, "g1") == 0) {
            assert_covered(&smoke, kernel, facet, NULL);
        }
        for (qc_layout layout = 0; kernel->op != QC_OP_PROBE && layout < QC_LAYOUT_COUNT;
             layout++) {
            assert_true(!(kernel->input_layouts & QC_BIT(layout)) ||
                        family_meets(kernel, "input", layout));
            assert_true(!(kernel->output_layouts & QC_BIT(layout)) ||
                        family_meets(kernel, "output", layout));
        }
    }
}

UNIT_TEST(standard_gives_each_kernel_every_layout_pair) {
    FOR_EACH_KERNEL(kernel) {
        for (unsigned pair = 0;
             kernel->op != QC_OP_PROBE && pair < QC_LAYOUT_COUNT * QC_LAYOUT_COUNT; pair++) {
            const qc_layout from = pair / QC_LAYOUT_COUNT;
            const qc_layout to = pair % QC_LAYOUT_COUNT;
            char facets[2][32];
            (void)snprintf(facets[0], sizeof facets[0], "input_layout=%s", qc_layout_name(from));
            (void)snprintf(facets[1], sizeof facets[1], "output_layout=%s", qc_layout_name(to));
            if (kernel->input_layouts & QC_BIT(from) && kernel->output_layouts & QC_BIT(to)) {
                assert_covered(&standard, kernel, facets[0], facets[1]);
            }
        }
    }
}

static bool is_conv(const qc_kernel *kernel) {
    return kernel->op == QC_OP_CONV || kernel->op == QC_OP_DECONV;
}

UNIT_TEST(standard_gives_each_conv_every_group_count_in_every_class) {
    static const char *const classes[] = {"group_class=depthwise", "group_class=multiplier",
                                          "group_class=one-output", "group_class=grouped"};
    FOR_EACH_KERNEL(kernel) {
        const int class_count = kernel->flags & QC_KERNEL_ONLY_DEPTHWISE ? 2 : 4;
        const bool has_groups = is_conv(kernel) && !(kernel->flags & QC_KERNEL_NO_GROUPS);
        for (int kind = 0; has_groups && kind < class_count; kind++) {
            for (int groups = 1; groups <= 33; groups++) {
                char facet[32];
                (void)snprintf(facet, sizeof facet, "groups=%d", groups);
                assert_covered(&standard, kernel, facet,
                               kind == 3 && groups == 1 ? "group_class=dense" : classes[kind]);
            }
            assert_covered(&standard, kernel, "groups=256", classes[kind]);
        }
    }
}

/* What a conv kernel meets, unless its entry rules that out. */
static const struct {
    const char *facet;
    uint32_t unless;
} traits[] = {
    {"batch=several", QC_KERNEL_NO_BATCH},
    {"width_tail=yes", 0},
    {"width_tail=no", 0},
    {"channel_tail=yes", 0},
    {"channel_tail=no", 0},
    {"group_tail=yes", QC_KERNEL_NO_GROUPS},
    {"depth_tail=yes", 0},
    {"depth_tail=no", QC_KERNEL_ONLY_DEPTHWISE},
    {"window=1x1", 0},
    {"window=oblong", QC_KERNEL_ONLY_POINTWISE},
    {"stride=unequal", QC_KERNEL_NO_STRIDE},
    {"dilation=unequal", QC_KERNEL_ONLY_POINTWISE | QC_KERNEL_NO_DILATION},
    {"padding=uneven", QC_KERNEL_NO_PADDING},
    {"padding=wide", QC_KERNEL_NO_PADDING},
    {"padding=negative", QC_KERNEL_NO_CROPPING},
    {"bias=no", 0},
    {"activation=relu", 0},
    {"input_zero_point=-128", 0},
    {"input_zero_point=127", 0},
    {"data=exact", 0},
    {"data=close", 0},
    {"data=runs", 0},
    {"data=peak", 0},
    {"data=cancel", 0},
    {"data=saturate", 0},
};

/* The facet as a kernel with these declarations meets it, or NULL if it never can. */
static const char *declared_form(const qc_kernel *kernel, const char *facet) {
    static const char *const ends[][2] = {{"input_zero_point=-128", "input_zero_point=0"},
                                          {"input_zero_point=127", "input_zero_point=255"},
                                          {"output_zero_point=-128", "output_zero_point=0"},
                                          {"output_zero_point=127", "output_zero_point=255"}};
    for (size_t index = 0; index < sizeof ends / sizeof *ends; index++) {
        if (kernel->required_schemes & QC_SCHEME_UINT8 && strcmp(facet, ends[index][0]) == 0) {
            return ends[index][1];
        }
    }
    if (strcmp(facet, "result=accumulators") == 0 && !(kernel->flags & QC_KERNEL_ACCUMULATORS)) {
        return NULL;
    }
    if (strcmp(facet, "depth_tail=yes") == 0 && kernel->input_channel_multiple >= 4) {
        return NULL;
    }
    return strcmp(facet, "data=saturate") == 0 && kernel->multiplier_bits ? "data=bounds" : facet;
}

static void assert_all_covered(const listing *list, const qc_kernel *kernel,
                               const char *const *facets) {
    for (; *facets; facets++) {
        if (declared_form(kernel, *facets)) {
            assert_covered(list, kernel, declared_form(kernel, *facets), NULL);
        }
    }
}

UNIT_TEST(each_conv_meets_every_trait_in_smoke_and_with_groups_in_standard) {
    static const char *const rarer[] = {"size=long",
                                        "size=huge",
                                        "depth=513 to 16384",
                                        "result=accumulators",
                                        "state=repeat",
                                        "output_zero_point=-128",
                                        "output_zero_point=127",
                                        NULL};
    static const char *const chained[] = {
        "state=reuse",     "state=alias", "state=submits", "recipe=floats", "recipe=stack",
        "recipe=residual", NULL};
    FOR_EACH_KERNEL(kernel) {
        if (!is_conv(kernel)) {
            continue;
        }
        for (size_t index = 0; index < sizeof traits / sizeof *traits; index++) {
            const char *facet = declared_form(kernel, traits[index].facet);
            if (facet && !(kernel->flags & traits[index].unless)) {
                const bool with_groups =
                    strcmp(facet, "data=peak") != 0 && !(kernel->flags & QC_KERNEL_NO_GROUPS);
                assert_covered(&smoke, kernel, facet, NULL);
                assert_covered(&standard, kernel, facet, with_groups ? "grouped=yes" : NULL);
            }
        }
        assert_all_covered(&standard, kernel, rarer);
        /* The other stages of a chain take packed layouts only. */
        if (kernel->op == QC_OP_CONV && kernel->input_layouts & QC_BIT(QC_LAYOUT_4W4C)) {
            assert_all_covered(&standard, kernel, chained);
        }
    }
}

UNIT_TEST(each_plain_op_meets_every_rank_and_tail_in_smoke) {
    static const char *const facets[] = {
        "rank=1",        "rank=2",          "rank=3",           "batch=several",   "width_tail=yes",
        "width_tail=no", "height_tail=yes", "channel_tail=yes", "channel_tail=no", NULL};
    FOR_EACH_KERNEL(kernel) {
        if (kernel->op <= QC_OP_DEQUANTIZE || kernel->op == QC_OP_ADD) {
            assert_all_covered(&smoke, kernel, facets);
        }
    }
}

static void assert_fits(void *traits_of_device, const qc_spec *spec) {
    qc_case built;
    qc_case_build(&built, spec);
    size_t total = 0;
    for (uint32_t index = 0; index < built.tensor_count; index++) {
        assert_true(built.tensors[index].bytes + 1024 <=
                    ((const qc_traits *)traits_of_device)->max_storage_range);
        total += built.tensors[index].bytes;
    }
    assert_true(total <= 400000000);
}

UNIT_TEST(standard_fits_the_guaranteed_buffer_size) {
    qc_traits least = {.max_storage_range = UINT32_MAX};
    qc_traits_keep_minimum_limits(&least);
    for_each_case(QC_SUITE_STANDARD, assert_fits, &least);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(suites_are_large_distinct_and_nested),
        cmocka_unit_test(smoke_has_every_kernel_and_gives_each_family_every_layout),
        cmocka_unit_test(standard_gives_each_kernel_every_layout_pair),
        cmocka_unit_test(standard_gives_each_conv_every_group_count_in_every_class),
        cmocka_unit_test(each_conv_meets_every_trait_in_smoke_and_with_groups_in_standard),
        cmocka_unit_test(each_plain_op_meets_every_rank_and_tail_in_smoke),
        cmocka_unit_test(standard_fits_the_guaranteed_buffer_size)};
    smoke = list_suite(QC_SUITE_SMOKE);
    standard = list_suite(QC_SUITE_STANDARD);
    const int failed = cmocka_run_group_tests(tests, NULL, NULL);
    free(smoke.entries);
    free(standard.entries);
    return failed;
}
