#include "gpu/vulkan/features.h"

#include <string.h>

#define FLOAT_CONTROLS VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME

/* Where Vulkan has a feature. Versions are the N of 1.N, or 0 for none. */
typedef struct source {
    const char *extension;
    uint32_t core;       /* from this version on it needs no extension */
    uint32_t mandatory;  /* from this version on every device must have it */
    uint32_t registered; /* a validation layer before 1.3.N objects to its very structure */
    /* It is a boolean to enable, a class of subgroup operations, a float control, or neither. */
    VkStructureType structure;
    uint32_t member; /* counted in VkBool32 from the first */
    VkSubgroupFeatureFlags subgroup_operation;
    size_t float_control; /* an offset in VkPhysicalDeviceFloatControlsProperties */
} source;

#define BOOLEAN(tag, type, name)                                                                   \
    .structure = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##tag,                                          \
    .member = (offsetof(VkPhysicalDevice##type, name) - offsetof(qc_feature_block, members)) /     \
              sizeof(VkBool32)
#define SUBGROUP(operation)                                                                        \
    { .core = 1, .subgroup_operation = VK_SUBGROUP_FEATURE_##operation##_BIT }
#define FLOAT_CONTROL(name)                                                                        \
    {                                                                                              \
        .extension = FLOAT_CONTROLS, .core = 2,                                                    \
        .float_control = offsetof(VkPhysicalDeviceFloatControlsProperties, name)                   \
    }
#define MATRIX_2(name)                                                                             \
    {                                                                                              \
        .extension = "VK_NV_cooperative_matrix2", .registered = 300,                               \
        BOOLEAN(COOPERATIVE_MATRIX_2_FEATURES_NV, CooperativeMatrix2FeaturesNV, name)              \
    }

/* A feature that these Vulkan headers lack has an empty row, and is never found. */
static const source sources[QC_FEATURE_COUNT] = {
    [QC_FEATURE_INTEGER_DOT_PRODUCT] = {.extension = "VK_KHR_shader_integer_dot_product",
                                        .core = 3,
                                        .mandatory = 3,
                                        BOOLEAN(SHADER_INTEGER_DOT_PRODUCT_FEATURES,
                                                ShaderIntegerDotProductFeatures,
                                                shaderIntegerDotProduct)},
    [QC_FEATURE_INT8] = {.extension = "VK_KHR_shader_float16_int8",
                         .core = 2,
                         .mandatory = 4,
                         BOOLEAN(SHADER_FLOAT16_INT8_FEATURES, ShaderFloat16Int8Features,
                                 shaderInt8)},
    [QC_FEATURE_INT16] = {.core = 1,
                          .mandatory = 4,
                          BOOLEAN(FEATURES_2, Features2, features.shaderInt16)},
    [QC_FEATURE_INT64] = {.core = 1, BOOLEAN(FEATURES_2, Features2, features.shaderInt64)},
    [QC_FEATURE_FLOAT16] = {.extension = "VK_KHR_shader_float16_int8",
                            .core = 2,
                            BOOLEAN(SHADER_FLOAT16_INT8_FEATURES, ShaderFloat16Int8Features,
                                    shaderFloat16)},
    [QC_FEATURE_STORAGE_8BIT] = {.extension = "VK_KHR_8bit_storage",
                                 .core = 2,
                                 .mandatory = 4,
                                 BOOLEAN(8BIT_STORAGE_FEATURES, 8BitStorageFeatures,
                                         storageBuffer8BitAccess)},
    [QC_FEATURE_STORAGE_16BIT] = {.core = 1,
                                  .mandatory = 4,
                                  BOOLEAN(16BIT_STORAGE_FEATURES, 16BitStorageFeatures,
                                          storageBuffer16BitAccess)},
    [QC_FEATURE_SUBGROUP_ARITHMETIC] = SUBGROUP(ARITHMETIC),
    [QC_FEATURE_SUBGROUP_SHUFFLE] = SUBGROUP(SHUFFLE),
    [QC_FEATURE_SUBGROUP_SIZE_CONTROL] = {.extension = "VK_EXT_subgroup_size_control",
                                          .core = 3,
                                          .mandatory = 3,
                                          BOOLEAN(SUBGROUP_SIZE_CONTROL_FEATURES,
                                                  SubgroupSizeControlFeatures,
                                                  subgroupSizeControl)},
    [QC_FEATURE_FULL_SUBGROUPS] = {.extension = "VK_EXT_subgroup_size_control",
                                   .core = 3,
                                   .mandatory = 3,
                                   BOOLEAN(SUBGROUP_SIZE_CONTROL_FEATURES,
                                           SubgroupSizeControlFeatures, computeFullSubgroups)},
    [QC_FEATURE_MEMORY_MODEL] = {.extension = "VK_KHR_vulkan_memory_model",
                                 .core = 2,
                                 .mandatory = 3,
                                 BOOLEAN(VULKAN_MEMORY_MODEL_FEATURES, VulkanMemoryModelFeatures,
                                         vulkanMemoryModel)},
#ifdef VK_KHR_cooperative_matrix
    [QC_FEATURE_COOPERATIVE_MATRIX] = {.extension = "VK_KHR_cooperative_matrix",
                                       .registered = 255,
                                       BOOLEAN(COOPERATIVE_MATRIX_FEATURES_KHR,
                                               CooperativeMatrixFeaturesKHR, cooperativeMatrix)},
#endif
    [QC_FEATURE_ROUNDING_TOWARD_ZERO] = FLOAT_CONTROL(shaderRoundingModeRTZFloat32),
    [QC_FEATURE_FLUSH_DENORMALS] = FLOAT_CONTROL(shaderDenormFlushToZeroFloat32),
    [QC_FEATURE_ROUNDING_TO_EVEN] = FLOAT_CONTROL(shaderRoundingModeRTEFloat32),
    [QC_FEATURE_KEEP_DENORMALS] = FLOAT_CONTROL(shaderDenormPreserveFloat32),
    [QC_FEATURE_KEEP_SPECIAL_VALUES] = FLOAT_CONTROL(shaderSignedZeroInfNanPreserveFloat32),
    [QC_FEATURE_ROUNDING_TOWARD_ZERO_FP16] = FLOAT_CONTROL(shaderRoundingModeRTZFloat16),
    [QC_FEATURE_FLUSH_DENORMALS_FP16] = FLOAT_CONTROL(shaderDenormFlushToZeroFloat16),
    [QC_FEATURE_ROUNDING_TO_EVEN_FP16] = FLOAT_CONTROL(shaderRoundingModeRTEFloat16),
    [QC_FEATURE_KEEP_DENORMALS_FP16] = FLOAT_CONTROL(shaderDenormPreserveFloat16),
    [QC_FEATURE_KEEP_SPECIAL_VALUES_FP16] = FLOAT_CONTROL(shaderSignedZeroInfNanPreserveFloat16),
    [QC_FEATURE_UNIFORM_8BIT] = {.extension = "VK_KHR_8bit_storage",
                                 .core = 2,
                                 BOOLEAN(8BIT_STORAGE_FEATURES, 8BitStorageFeatures,
                                         uniformAndStorageBuffer8BitAccess)},
    [QC_FEATURE_PUSH_8BIT] = {.extension = "VK_KHR_8bit_storage",
                              .core = 2,
                              BOOLEAN(8BIT_STORAGE_FEATURES, 8BitStorageFeatures,
                                      storagePushConstant8)},
    [QC_FEATURE_UNIFORM_16BIT] = {.core = 1,
                                  BOOLEAN(16BIT_STORAGE_FEATURES, 16BitStorageFeatures,
                                          uniformAndStorageBuffer16BitAccess)},
    [QC_FEATURE_PUSH_16BIT] = {.core = 1,
                               BOOLEAN(16BIT_STORAGE_FEATURES, 16BitStorageFeatures,
                                       storagePushConstant16)},
    [QC_FEATURE_SUBGROUP_VOTE] = SUBGROUP(VOTE),
    [QC_FEATURE_SUBGROUP_BALLOT] = SUBGROUP(BALLOT),
    [QC_FEATURE_SUBGROUP_SHUFFLE_RELATIVE] = SUBGROUP(SHUFFLE_RELATIVE),
    [QC_FEATURE_SUBGROUP_CLUSTERED] = SUBGROUP(CLUSTERED),
    [QC_FEATURE_SUBGROUP_QUAD] = SUBGROUP(QUAD),
#ifdef VK_KHR_shader_subgroup_rotate
    [QC_FEATURE_SUBGROUP_ROTATE] = {.extension = "VK_KHR_shader_subgroup_rotate",
                                    .core = 4,
                                    .mandatory = 4,
                                    .registered = 276,
                                    BOOLEAN(SHADER_SUBGROUP_ROTATE_FEATURES_KHR,
                                            ShaderSubgroupRotateFeaturesKHR, shaderSubgroupRotate)},
    [QC_FEATURE_SUBGROUP_ROTATE_CLUSTERED] = {.extension = "VK_KHR_shader_subgroup_rotate",
                                              .core = 4,
                                              .mandatory = 4,
                                              .registered = 276,
                                              BOOLEAN(SHADER_SUBGROUP_ROTATE_FEATURES_KHR,
                                                      ShaderSubgroupRotateFeaturesKHR,
                                                      shaderSubgroupRotateClustered)},
#endif
    [QC_FEATURE_SUBGROUP_EXTENDED_TYPES] = {.extension = "VK_KHR_shader_subgroup_extended_types",
                                            .core = 2,
                                            .mandatory = 2,
                                            BOOLEAN(SHADER_SUBGROUP_EXTENDED_TYPES_FEATURES,
                                                    ShaderSubgroupExtendedTypesFeatures,
                                                    shaderSubgroupExtendedTypes)},
    [QC_FEATURE_DEVICE_SCOPE] = {.extension = "VK_KHR_vulkan_memory_model",
                                 .core = 2,
                                 .mandatory = 3,
                                 BOOLEAN(VULKAN_MEMORY_MODEL_FEATURES, VulkanMemoryModelFeatures,
                                         vulkanMemoryModelDeviceScope)},
    [QC_FEATURE_BUFFER_ADDRESS] = {.extension = "VK_KHR_buffer_device_address",
                                   .core = 2,
                                   .mandatory = 3,
                                   BOOLEAN(BUFFER_DEVICE_ADDRESS_FEATURES,
                                           BufferDeviceAddressFeatures, bufferDeviceAddress)},
    [QC_FEATURE_ZERO_INITIALIZE] = {.extension = "VK_KHR_zero_initialize_workgroup_memory",
                                    .core = 3,
                                    .mandatory = 3,
                                    BOOLEAN(ZERO_INITIALIZE_WORKGROUP_MEMORY_FEATURES,
                                            ZeroInitializeWorkgroupMemoryFeatures,
                                            shaderZeroInitializeWorkgroupMemory)},
    [QC_FEATURE_MAINTENANCE_4] = {.extension = "VK_KHR_maintenance4",
                                  .core = 3,
                                  .mandatory = 3,
                                  BOOLEAN(MAINTENANCE_4_FEATURES, Maintenance4Features,
                                          maintenance4)},
    [QC_FEATURE_BUFFER_INT64_ATOMICS] = {.extension = "VK_KHR_shader_atomic_int64",
                                         .core = 2,
                                         BOOLEAN(SHADER_ATOMIC_INT64_FEATURES,
                                                 ShaderAtomicInt64Features,
                                                 shaderBufferInt64Atomics)},
    [QC_FEATURE_SHARED_INT64_ATOMICS] = {.extension = "VK_KHR_shader_atomic_int64",
                                         .core = 2,
                                         BOOLEAN(SHADER_ATOMIC_INT64_FEATURES,
                                                 ShaderAtomicInt64Features,
                                                 shaderSharedInt64Atomics)},
    [QC_FEATURE_BUFFER_ARRAY_INDEXING] = {.core = 1,
                                          .mandatory = 4,
                                          BOOLEAN(
                                              FEATURES_2, Features2,
                                              features.shaderStorageBufferArrayDynamicIndexing)},
    [QC_FEATURE_SPIRV_1_4] = {.extension = "VK_KHR_spirv_1_4", .core = 2},
    [QC_FEATURE_SPIRV_1_5] = {.core = 2},
    [QC_FEATURE_SPIRV_1_6] = {.core = 3},
#ifdef VK_NV_cooperative_matrix2
    [QC_FEATURE_WORKGROUP_MATRICES] = MATRIX_2(cooperativeMatrixWorkgroupScope),
    [QC_FEATURE_FLEXIBLE_MATRICES] = MATRIX_2(cooperativeMatrixFlexibleDimensions),
    [QC_FEATURE_MATRIX_CONVERSIONS] = MATRIX_2(cooperativeMatrixConversions),
    [QC_FEATURE_PER_ELEMENT_OPERATIONS] = MATRIX_2(cooperativeMatrixPerElementOperations),
    [QC_FEATURE_TENSOR_ADDRESSING] = MATRIX_2(cooperativeMatrixTensorAddressing),
#endif
};

bool qc_device_api_has(const qc_device_api *api, const char *extension, uint32_t core) {
    return (core && api->minor >= core) ||
           (extension && qc_extensions_have(&api->extensions, extension));
}

void qc_properties_query(const qc_device_api *api, VkStructureType type, void *structure) {
    memcpy(structure, &type, sizeof type);
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
        .pNext = structure,
    };
    vkGetPhysicalDeviceProperties2(api->handle, &properties);
}

static bool has_boolean(const qc_device_api *api, const source *row) {
    qc_feature_block own = {.sType = row->structure};
    qc_feature_block core = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
    const bool extends = own.sType != core.sType;
    core.pNext = extends ? &own : NULL;
    vkGetPhysicalDeviceFeatures2(api->handle, (VkPhysicalDeviceFeatures2 *)&core);
    return (extends ? &own : &core)->members[row->member];
}

static bool has_feature(const qc_device_api *api, const source *row) {
    if (!qc_device_api_has(api, row->extension, row->core)) {
        return false;
    }
    if (row->subgroup_operation) {
        VkPhysicalDeviceSubgroupProperties subgroup = {0};
        qc_properties_query(api, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES, &subgroup);
        return subgroup.supportedOperations & row->subgroup_operation;
    }
    if (row->float_control) {
        VkPhysicalDeviceFloatControlsProperties controls = {0};
        qc_properties_query(api, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FLOAT_CONTROLS_PROPERTIES,
                            &controls);
        VkBool32 supported = VK_FALSE;
        memcpy(&supported, (const char *)&controls + row->float_control, sizeof supported);
        return supported;
    }
    return !row->structure || has_boolean(api, row);
}

void qc_features_query(const qc_instance *instance, const qc_device_api *api, qc_traits *traits) {
    for (qc_feature feature = 0; feature < QC_FEATURE_COUNT; feature++) {
        const source *row = &sources[feature];
        if (instance->layer_version && row->registered &&
            instance->layer_version < VK_MAKE_API_VERSION(0, 1, 3, row->registered)) {
            continue;
        }
        if (has_feature(api, row)) {
            traits->features |= QC_FEATURE_BIT(feature);
        } else if (row->mandatory && traits->vulkan_minor >= row->mandatory &&
                   api->minor >= row->core) {
            traits->missing_mandatory |= QC_FEATURE_BIT(feature);
        }
    }
}

static qc_feature_block *chain_block(qc_feature_chain *chain, VkStructureType structure) {
    for (uint32_t i = 0; i < chain->block_count; i++) {
        if (chain->blocks[i].sType == structure) {
            return &chain->blocks[i];
        }
    }
    qc_feature_block *block = &chain->blocks[chain->block_count++];
    block->sType = structure;
    if (block != chain->blocks) {
        block[-1].pNext = block;
    }
    return block;
}

static void chain_requirement(qc_feature_chain *chain, const char *extension, uint32_t core) {
    for (uint32_t i = 0; extension && i < chain->requirement_count; i++) {
        const char *known = chain->requirements[i].extension;
        if (known && strcmp(known, extension) == 0) {
            return;
        }
    }
    if (extension || core > 1) {
        chain->requirements[chain->requirement_count++] = (qc_requirement){extension, core};
    }
}

qc_features qc_features_with_implied(qc_features wanted, qc_features offered) {
    /* The memory model takes device scope away from every shader, unless that is enabled too. */
    wanted |= wanted & QC_FEATURE(MEMORY_MODEL) ? offered & QC_FEATURE(DEVICE_SCOPE) : 0;
    /* For SPIR-V 1.6, compilers give the local size by LocalSizeId. */
    wanted |= wanted & QC_FEATURE(SPIRV_1_6) ? offered & QC_FEATURE(MAINTENANCE_4) : 0;
    return wanted;
}

void qc_features_enable(qc_features wanted, qc_features offered, qc_feature_chain *chain) {
    wanted = qc_features_with_implied(wanted, offered);
    *chain = (qc_feature_chain){0};
    chain_block(chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
    if (wanted & QC_FEATURE(SPIRV_1_4)) {
        chain_requirement(chain, FLOAT_CONTROLS, 2); /* which its extension depends on */
    }
    for (qc_feature feature = 0; feature < QC_FEATURE_COUNT; feature++) {
        const source *row = &sources[feature];
        if (wanted & QC_FEATURE_BIT(feature)) {
            chain_requirement(chain, row->extension, row->core);
            chain->subgroup_operations |= row->subgroup_operation;
            chain->has_float_controls |= row->float_control != 0;
            if (row->structure) {
                chain_block(chain, row->structure)->members[row->member] = VK_TRUE;
            }
        }
    }
}
