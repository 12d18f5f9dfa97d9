/* A kernel whose arithmetic cannot be told from its declarations is refused, with the cause. */
#include "harness/worker/catalogue.h"
#include "tests/unit.h"

#include <string.h>

#define TWICE .multiplier_bits = 31, .rounding = QC_ROUNDING_TWICE
#define FIXED_CONV .op = QC_OP_CONV, .required_schemes = QC_SCHEME_INT32_BIAS

static bool check(qc_kernel kernel, uint32_t interface_version, qc_error *error) {
    kernel.name = "mine";
    kernel.input_layouts = kernel.output_layouts = QC_BIT(QC_LAYOUT_NCHW);
    const qc_catalogue catalogue = {sizeof catalogue, &(const qc_kernel *){&kernel}, 1, 0};
    return qc_catalogue_check(&catalogue, interface_version, error);
}

UNIT_TEST(each_contradiction_is_named) {
    static const struct {
        qc_kernel kernel;
        const char *cause;
    } rows[] = {
        {{FIXED_CONV, TWICE}, "QC_TIES_AWAY or QC_TIES_UPWARD"},
        {{FIXED_CONV, .rounding = QC_ROUNDING_TWICE, .ties = QC_TIES_AWAY},
         "multiplier_bits of 31"},
        {{.op = QC_OP_ADD, TWICE, .ties = QC_TIES_AWAY}, "QC_KERNEL_NO_ALPHA"},
        {{.op = QC_OP_CONV, .multiplier_bits = 15}, "QC_SCHEME_INT32_BIAS"},
        {{FIXED_CONV, .multiplier_bits = 15, .flags = QC_KERNEL_DIVIDES}, "QC_KERNEL_DIVIDES"},
        {{FIXED_CONV, .rounding = QC_ROUNDING_FP32_FACTOR}, "QC_ROUNDING_FP32_FACTOR"},
        {{FIXED_CONV, .multiplier_bits = 15, .rounding = QC_ROUNDING_AFTER_ZERO_POINT},
         "QC_ROUNDING_AFTER_ZERO_POINT"},
        {{.op = QC_OP_DEQUANTIZE, .rounding = QC_ROUNDING_AFTER_ZERO_POINT}, "does not round"},
        {{.op = QC_OP_QUANTIZE, .schemes = QC_SCHEME_CLAMP}, "its op has not"},
        {{.op = QC_OP_CONV, .required_schemes = 1 << 30}, "its op has not"},
    };
    for (size_t index = 0; index < sizeof rows / sizeof *rows; index++) {
        qc_error error;
        assert_false(check(rows[index].kernel, QC_INTERFACE_VERSION, &error));
        if (!strstr(error.text, rows[index].cause)) {
            fail_msg("\"%s\" lacks \"%s\"", error.text, rows[index].cause);
        }
    }
}

UNIT_TEST(a_conv_in_fixed_point_needs_interface_2) {
    const qc_kernel kernel = {
        .op = QC_OP_CONV, .flags = QC_KERNEL_WHOLE_BIAS, .multiplier_bits = 15};
    qc_error error;
    assert_true(check(kernel, 2, &error));
    assert_false(check(kernel, 1, &error));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_contradiction_is_named),
                                       cmocka_unit_test(a_conv_in_fixed_point_needs_interface_2)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
