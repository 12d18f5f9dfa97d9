#include "gpu/job/traits.h"

#include "util/text.h"

_Static_assert(QC_FEATURE_COUNT < 64, "a qc_features has a bit for each");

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
        [QC_FEATURE_ROUNDING_TO_EVEN] = "shaderRoundingModeRTEFloat32",
        [QC_FEATURE_KEEP_DENORMALS] = "shaderDenormPreserveFloat32",
        [QC_FEATURE_KEEP_SPECIAL_VALUES] = "shaderSignedZeroInfNanPreserveFloat32",
        [QC_FEATURE_ROUNDING_TOWARD_ZERO_FP16] = "shaderRoundingModeRTZFloat16",
        [QC_FEATURE_FLUSH_DENORMALS_FP16] = "shaderDenormFlushToZeroFloat16",
        [QC_FEATURE_ROUNDING_TO_EVEN_FP16] = "shaderRoundingModeRTEFloat16",
        [QC_FEATURE_KEEP_DENORMALS_FP16] = "shaderDenormPreserveFloat16",
        [QC_FEATURE_KEEP_SPECIAL_VALUES_FP16] = "shaderSignedZeroInfNanPreserveFloat16",
        [QC_FEATURE_UNIFORM_8BIT] = "uniformAndStorageBuffer8BitAccess",
        [QC_FEATURE_PUSH_8BIT] = "storagePushConstant8",
        [QC_FEATURE_UNIFORM_16BIT] = "uniformAndStorageBuffer16BitAccess",
        [QC_FEATURE_PUSH_16BIT] = "storagePushConstant16",
        [QC_FEATURE_SUBGROUP_VOTE] = "VK_SUBGROUP_FEATURE_VOTE_BIT",
        [QC_FEATURE_SUBGROUP_BALLOT] = "VK_SUBGROUP_FEATURE_BALLOT_BIT",
        [QC_FEATURE_SUBGROUP_SHUFFLE_RELATIVE] = "VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT",
        [QC_FEATURE_SUBGROUP_CLUSTERED] = "VK_SUBGROUP_FEATURE_CLUSTERED_BIT",
        [QC_FEATURE_SUBGROUP_QUAD] = "VK_SUBGROUP_FEATURE_QUAD_BIT",
        [QC_FEATURE_SUBGROUP_ROTATE] = "shaderSubgroupRotate",
        [QC_FEATURE_SUBGROUP_ROTATE_CLUSTERED] = "shaderSubgroupRotateClustered",
        [QC_FEATURE_SUBGROUP_EXTENDED_TYPES] = "shaderSubgroupExtendedTypes",
        [QC_FEATURE_DEVICE_SCOPE] = "vulkanMemoryModelDeviceScope",
        [QC_FEATURE_BUFFER_ADDRESS] = "bufferDeviceAddress",
        [QC_FEATURE_ZERO_INITIALIZE] = "shaderZeroInitializeWorkgroupMemory",
        [QC_FEATURE_MAINTENANCE_4] = "maintenance4",
        [QC_FEATURE_BUFFER_INT64_ATOMICS] = "shaderBufferInt64Atomics",
        [QC_FEATURE_SHARED_INT64_ATOMICS] = "shaderSharedInt64Atomics",
        [QC_FEATURE_BUFFER_ARRAY_INDEXING] = "shaderStorageBufferArrayDynamicIndexing",
        [QC_FEATURE_SPIRV_1_4] = "spirv1.4",
        [QC_FEATURE_SPIRV_1_5] = "spirv1.5",
        [QC_FEATURE_SPIRV_1_6] = "spirv1.6",
        [QC_FEATURE_WORKGROUP_MATRICES] = "cooperativeMatrixWorkgroupScope",
        [QC_FEATURE_FLEXIBLE_MATRICES] = "cooperativeMatrixFlexibleDimensions",
        [QC_FEATURE_MATRIX_CONVERSIONS] = "cooperativeMatrixConversions",
        [QC_FEATURE_PER_ELEMENT_OPERATIONS] = "cooperativeMatrixPerElementOperations",
        [QC_FEATURE_TENSOR_ADDRESSING] = "cooperativeMatrixTensorAddressing",
    };
    return names[feature];
}

qc_features qc_spirv_version_features(uint32_t version) {
    if (version >= 0x10600) {
        return QC_FEATURE(SPIRV_1_6);
    }
    if (version >= 0x10500) {
        return QC_FEATURE(SPIRV_1_5);
    }
    return version >= 0x10400 ? QC_FEATURE(SPIRV_1_4) : 0;
}

uint32_t qc_traits_spirv_version(const qc_traits *traits) {
    uint32_t version = 0x10600;
    while (qc_spirv_version_features(version) & ~traits->features) {
        version -= 0x100;
    }
    return version;
}

static bool is_type(qc_matrix_component component, char kind, uint8_t bits) {
    return component.kind == kind && component.bits == bits;
}

bool qc_matrix_is_int8(const qc_matrix_configuration *matrix) {
    return is_type(matrix->a, 's', 8) && is_type(matrix->b, 's', 8) &&
           is_type(matrix->c, 's', 32) && is_type(matrix->result, 's', 32) && !matrix->saturating;
}

static void list_matrix(const qc_matrix_configuration *matrix, qc_strings *names) {
    const qc_matrix_component types[] = {matrix->a, matrix->b, matrix->c, matrix->result};
    const int count = is_type(matrix->result, matrix->c.kind, matrix->c.bits) ? 3 : 4;
    char name[80] = "";
    qc_append(name, sizeof name, "matrix%ux%ux%u", matrix->size.m, matrix->size.n, matrix->size.k);
    for (int i = 0; i < count; i++) {
        qc_append(name, sizeof name, "-%c%d", types[i].kind, types[i].bits);
    }
    qc_append(name, sizeof name, "%s", matrix->saturating ? "-saturating" : "");
    if (!qc_strings_has(names, name)) {
        qc_strings_add(names, name);
    }
}

void qc_traits_list_features(const qc_traits *traits, qc_strings *names) {
    for (qc_feature feature = 0; feature < QC_FEATURE_COUNT; feature++) {
        if (traits->features & QC_FEATURE_BIT(feature)) {
            qc_strings_add(names, qc_feature_name(feature));
        }
    }
    const bool has_one_size = traits->min_subgroup_size == traits->max_subgroup_size &&
                              traits->features & QC_FEATURE(FULL_SUBGROUPS);
    for (uint32_t size = 1; size <= 128 && (traits->can_require_subgroup_size || has_one_size);
         size *= 2) {
        if (size >= traits->min_subgroup_size && size <= traits->max_subgroup_size) {
            char name[32] = "";
            qc_append(name, sizeof name, "subgroupSize%u", size);
            qc_strings_add(names, name);
        }
    }
    for (uint32_t i = 0; i < traits->matrix_count; i++) {
        list_matrix(&traits->matrices[i], names);
    }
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
