/* In the newest suites, a plug-in of interface 1 meets nothing that its header cannot describe. */
#include "cases/case.h"
#include "cases/cases.h"
#include "gpu/kernels/kernels.h"
#include "tests/plugins/interface_1.h"
#include "tests/unit.h"

#include <string.h>

#define MOST_KERNELS 1024

static void assert_zero_past(const void *whole, size_t known, size_t end) {
    for (size_t at = known; at < end; at++) {
        assert_int_equal(((const uint8_t *)whole)[at], 0);
    }
}

static void check_case(void *count, const qc_spec *spec) {
    qc_case built;
    qc_case_build(&built, spec);
    for (const qc_tensor *tensor = built.tensors; tensor < built.tensors + built.tensor_count;
         tensor++) {
        assert_true(tensor->layout <= interface_1.last_layout &&
                    tensor->type <= interface_1.last_type && tensor->role <= interface_1.last_role);
        assert_zero_past(tensor, interface_1.tensor_bytes, sizeof *tensor);
    }
    for (const qc_stage *stage = built.stages; stage < built.stages + built.stage_count; stage++) {
        assert_true(stage->depth_order <= interface_1.last_depth_order);
        qc_stage rest = *stage;
        /* The ends of int8 say nothing new. */
        if (rest.output_min == INT8_MIN && rest.output_max == INT8_MAX) {
            rest.output_min = rest.output_max = 0;
        }
        assert_zero_past(&rest, interface_1.stage_bytes, sizeof rest);
    }
    ++*(size_t *)count;
}

UNIT_TEST(no_case_has_a_later_value_or_member) {
    /* The widest such catalogue at hand: what that header can say of the first built-in kernels. */
    static qc_kernel copies[MOST_KERNELS];
    static const qc_kernel *kernels[MOST_KERNELS];
    const qc_catalogue *built_in = qc_kernels_catalogue();
    qc_catalogue catalogue = {sizeof catalogue, kernels, 0, QC_CATALOGUE_CHAINS};
    for (uint32_t index = 0; index < built_in->kernel_count && index < MOST_KERNELS; index++) {
        const qc_kernel *kernel = built_in->kernels[index];
        if (kernel->op <= interface_1.last_op && qc_kernel_since(kernel) == 1) {
            memcpy(&copies[index], kernel, interface_1.kernel_bytes);
            copies[index].flags &= interface_1.kernel_flags;
            kernels[catalogue.kernel_count++] = &copies[index];
        }
    }
    size_t count = 0;
    qc_suite_generate(&catalogue, QC_SUITE_STANDARD, QC_SUITE_VERSION, check_case, &count);
    assert_true(count > 30000);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_case_has_a_later_value_or_member)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
