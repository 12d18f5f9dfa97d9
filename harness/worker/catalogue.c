#include "harness/worker/catalogue.h"

#include "cases/cases.h"
#include "cases/kernel.h"
#include "cases/schemes.h"
#include "ref/matrices.h"
#include "ref/op.h"
#include "util/memory.h"

#include <string.h>

#define MAX_NAME 47
#define MAX_TILE 4096
#define ALL_LAYOUTS (2 * QC_BIT(QC_LAYOUT_TEXELS) - 1)
#define ALL_KERNEL_FLAGS (2 * QC_KERNEL_LAYOUTS_SHARE_PIPELINES - 1)
#define ALL_NEEDS (2 * QC_NEEDS_WHOLE_GROUPS - 1)
#define ALL_ROUNDINGS (2 * QC_ROUNDING_FP32_FACTOR - 1)
#define ALL_GROUP_SIZES (2 * QC_BIT(QC_GREATEST_GROUP / QC_GROUP_STEP) - 2)
#define MAX_MULTIPLE 256
#define ALL_CATALOGUE_FLAGS (2 * QC_CATALOGUE_CHAINS - 1)

static const char *limits_flaw(const qc_kernel *kernel) {
    if ((kernel->needs & ~(uint32_t)ALL_NEEDS) != 0) {
        return "its needs have a bit that this release does not know";
    }
    const uint32_t multiples[] = {kernel->input_channel_multiple, kernel->output_channel_multiple,
                                  kernel->group_input_multiple, kernel->group_output_multiple,
                                  kernel->width_multiple};
    for (size_t i = 0; i < QC_COUNT(multiples); i++) {
        if (multiples[i] > MAX_MULTIPLE) {
            return "one of its multiples is above 256";
        }
    }
    if ((int8_t)kernel->input_zero_point != kernel->input_zero_point ||
        (int8_t)kernel->output_zero_point != kernel->output_zero_point) {
        return "its zero points must be -128 to 127; that of a uint8 tensor is 128 more";
    }
    if ((kernel->input_zero_point && !(kernel->needs & QC_NEEDS_INPUT_ZERO_POINT)) ||
        (kernel->output_zero_point && !(kernel->needs & QC_NEEDS_OUTPUT_ZERO_POINT))) {
        return "it gives a zero point without the bit for it in its needs";
    }
    return NULL;
}

static const char *fixed_point_flaw(const qc_kernel *kernel) {
    const bool twice = (kernel->rounding & QC_ROUNDING_TWICE) != 0;
    if (twice && (kernel->multiplier_bits != 31 ||
                  (kernel->ties != QC_TIES_AWAY && kernel->ties != QC_TIES_UPWARD))) {
        return "QC_ROUNDING_TWICE needs a multiplier_bits of 31, and QC_TIES_AWAY or "
               "QC_TIES_UPWARD";
    }
    if (twice && kernel->op == QC_OP_ADD && !(kernel->flags & QC_KERNEL_NO_ALPHA)) {
        return "an add with QC_ROUNDING_TWICE needs QC_KERNEL_NO_ALPHA";
    }
    const bool fixed_conv = qc_kernel_scales_in_fixed_point(kernel);
    if (kernel->rounding & QC_ROUNDING_FP32_FACTOR && !fixed_conv) {
        return "QC_ROUNDING_FP32_FACTOR is for a conv with multiplier_bits";
    }
    if (kernel->rounding & QC_ROUNDING_AFTER_ZERO_POINT && kernel->multiplier_bits != 0) {
        return "QC_ROUNDING_AFTER_ZERO_POINT is for a kernel without multiplier_bits";
    }
    if (fixed_conv && !(kernel->required_schemes & QC_SCHEME_INT32_BIAS) &&
        !(kernel->flags & QC_KERNEL_WHOLE_BIAS)) {
        return "a conv with multiplier_bits needs QC_SCHEME_INT32_BIAS in its required_schemes, or "
               "QC_KERNEL_WHOLE_BIAS";
    }
    if ((fixed_conv || twice) &&
        (kernel->flags & QC_KERNEL_DIVIDES || kernel->tier != QC_TIER_NATURAL)) {
        return "QC_KERNEL_DIVIDES and QC_TIER_STRICT are for a kernel without multiplier_bits";
    }
    return NULL;
}

static const char *matrix_flaw(const qc_kernel *kernel) {
    const uint32_t schemes = qc_kernel_schemes(kernel);
    if (kernel->flags & (QC_KERNEL_ONE_ROW | QC_KERNEL_NO_BIAS) && kernel->op != QC_OP_LINEAR) {
        return "QC_KERNEL_ONE_ROW and QC_KERNEL_NO_BIAS are for a linear";
    }
    if (kernel->group_sizes & ~(schemes & QC_SCHEME_WEIGHT_GROUPS ? ALL_GROUP_SIZES : 0)) {
        return "its group_sizes may hold only QC_BIT(1) to QC_BIT(8), for groups of 32 to 256, and "
               "need QC_SCHEME_WEIGHT_GROUPS";
    }
    if (kernel->op == QC_OP_LINEAR && schemes & QC_FLOAT_SUMS && !(schemes & QC_FLOAT_OUTPUTS)) {
        return "a linear that sums in floats needs QC_SCHEME_F32_OUTPUT or QC_SCHEME_F16_OUTPUT";
    }
    if (kernel->op == QC_OP_PACK4 && !(schemes & QC_4BIT_WEIGHTS)) {
        return "a pack4 needs QC_SCHEME_INT4_WEIGHTS or QC_SCHEME_UINT4_WEIGHTS";
    }
    return fixed_point_flaw(kernel);
}

static const char *arithmetic_flaw(const qc_kernel *kernel) {
    const qc_case_op *op = qc_case_op_of(kernel->op);
    if (qc_kernel_schemes(kernel) & ~op->schemes) {
        return "its schemes or required_schemes have one that its op has not";
    }
    if (kernel->rounding & ~(uint32_t)(op->has_output_zero_point ? ALL_ROUNDINGS : 0)) {
        return "its rounding is unknown, or its op does not round";
    }
    return matrix_flaw(kernel);
}

static const char *kernel_flaw(const qc_kernel *kernel, uint32_t interface_version) {
    size_t length = kernel->name ? strlen(kernel->name) : 0;
    if (length == 0 || length > MAX_NAME ||
        strspn(kernel->name, "abcdefghijklmnopqrstuvwxyz0123456789_-") != length) {
        return "its name must be 1 to 47 of [a-z0-9_-]";
    }
    const qc_case_op *op = qc_case_op_of(kernel->op);
    if (!op || op->first_interface > interface_version) {
        return "its op is unknown in its version of the interface";
    }
    if (op->tests_compiler) {
        return "its op tests shader compilers, and only the built-in backend can have it";
    }
    if (!kernel->input_layouts || !kernel->output_layouts) {
        return "input_layouts and output_layouts each need a QC_BIT of a layout";
    }
    if (((kernel->input_layouts | kernel->output_layouts) & ~ALL_LAYOUTS) != 0) {
        return "input_layouts or output_layouts has an unknown layout";
    }
    if (kernel->weight_layout != QC_LAYOUT_NCHW && kernel->weight_layout != QC_LAYOUT_NHWC) {
        return "its weight_layout must be QC_LAYOUT_NCHW or QC_LAYOUT_NHWC";
    }
    if ((kernel->float_types & ~(QC_BIT(QC_TYPE_F16) | QC_BIT(QC_TYPE_F32))) != 0) {
        return "its float_types may hold only the QC_BITs of QC_TYPE_F16 and QC_TYPE_F32";
    }
    if ((kernel->flags & ~(uint32_t)ALL_KERNEL_FLAGS) != 0) {
        return "it has a flag that this release does not know";
    }
    if (kernel->tile_width > MAX_TILE || kernel->tile_channels > MAX_TILE ||
        kernel->tile_depth > MAX_TILE) {
        return "a tile edge is above 4096";
    }
    if ((uint32_t)kernel->tier > QC_TIER_STRICT || (uint32_t)kernel->ties > QC_TIES_AWAY) {
        return "its tier or its tie rule is unknown";
    }
    if (kernel->multiplier_bits != 0 &&
        (!(qc_ref_op_of(kernel->op)->uses & QC_USES_MULTIPLIER_BITS) ||
         kernel->multiplier_bits < 8 || kernel->multiplier_bits > 31)) {
        return "its multiplier_bits must be 0, or 8 to 31 for an add, a conv or a linear";
    }
    if (kernel->multiplier_bits != 0 && kernel->op != QC_OP_ADD && interface_version < 2) {
        return "its multiplier_bits must be 0, or 8 to 31 for an add";
    }
    if (arithmetic_flaw(kernel)) {
        return arithmetic_flaw(kernel);
    }
    if (kernel->since > QC_SUITE_VERSION) {
        return "its since names a later version of the suites than this release has";
    }
    return limits_flaw(kernel);
}

bool qc_catalogue_check(const qc_catalogue *catalogue, uint32_t interface_version,
                        qc_error *error) {
    if ((catalogue->flags & ~(uint32_t)ALL_CATALOGUE_FLAGS) != 0) {
        return qc_error_set(error, "its catalogue has a flag that this release does not know");
    }
    for (uint32_t i = 0; i < catalogue->kernel_count; i++) {
        const qc_kernel *kernel = catalogue->kernels[i];
        const char *flaw = kernel_flaw(kernel, interface_version);
        for (uint32_t j = 0; !flaw && j < i; j++) {
            const qc_kernel *earlier = catalogue->kernels[j];
            if (earlier->op == kernel->op && strcmp(earlier->name, kernel->name) == 0) {
                flaw = "an earlier kernel of its op has the same name";
            }
        }
        if (flaw) {
            return qc_error_set(error, "kernel %u of its catalogue, \"%.100s\": %s", i,
                                kernel->name ? kernel->name : "", flaw);
        }
    }
    return true;
}
