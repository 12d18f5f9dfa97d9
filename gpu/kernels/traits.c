#include "gpu/kernels/traits.h"

const char *qc_feature_name(qc_feature feature) {
    static const char *const names[QC_FEATURE_COUNT] = {
        [QC_FEATURE_INTEGER_DOT_PRODUCT] = "shaderIntegerDotProduct",
        [QC_FEATURE_INT8] = "shaderInt8",
        [QC_FEATURE_INT16] = "shaderInt16",
        [QC_FEATURE_INT64] = "shaderInt64",
        [QC_FEATURE_FLOAT16] = "shaderFloat16",
        [QC_FEATURE_STORAGE_8BIT] = "storageBuffer8BitAccess",
        [QC_FEATURE_STORAGE_16BIT] = "storageBuffer16BitAccess",
        [QC_FEATURE_SUBGROUP_ARITHMETIC] = "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT",
        [QC_FEATURE_SUBGROUP_SHUFFLE] = "VK_SUBGROUP_FEATURE_SHUFFLE_BIT",
        [QC_FEATURE_SUBGROUP_SIZE_CONTROL] = "subgroupSizeControl",
        [QC_FEATURE_FULL_SUBGROUPS] = "computeFullSubgroups",
        [QC_FEATURE_MEMORY_MODEL] = "vulkanMemoryModel",
        [QC_FEATURE_COOPERATIVE_MATRIX] = "cooperativeMatrix",
        [QC_FEATURE_ROUNDING_TOWARD_ZERO] = "shaderRoundingModeRTZFloat32",
        [QC_FEATURE_FLUSH_DENORMALS] = "shaderDenormFlushToZeroFloat32",
    };
    return names[feature];
}

static void lower(uint32_t *limit, uint32_t guaranteed) {
    if (*limit > guaranteed) {
        *limit = guaranteed;
    }
}

void qc_traits_keep_minimum_limits(qc_traits *traits) {
    for (int axis = 0; axis < 3; axis++) {
        lower(&traits->max_group_count[axis], 65535);
        lower(&traits->max_local_size[axis], axis < 2 ? 128 : 64);
    }
    lower(&traits->max_invocations, 128);
    lower(&traits->max_shared_bytes, 16384);
    lower(&traits->max_push_bytes, 128);
    lower(&traits->max_storage_buffers, 4);
    lower(&traits->max_storage_range, UINT32_C(1) << 27);
    lower(&traits->max_image_2d, 4096);
    lower(&traits->max_image_3d, 256);
    if (traits->max_allocation > UINT64_C(1) << 30) {
        traits->max_allocation = UINT64_C(1) << 30;
    }
}
