#include "gpu/vulkan/features.h"

#include <string.h>

#define MEMBER(type, member)                                                                       \
    ((offsetof(type, member) - offsetof(qc_feature_block, members)) / sizeof(VkBool32))
#define HOME(extension, tag, type, member)                                                         \
    { extension, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##tag, MEMBER(VkPhysicalDevice##type, member) }

static const qc_feature_home homes[QC_FEATURE_COUNT] = {
    [QC_FEATURE_INTEGER_DOT_PRODUCT] =
        HOME("VK_KHR_shader_integer_dot_product", SHADER_INTEGER_DOT_PRODUCT_FEATURES,
             ShaderIntegerDotProductFeatures, shaderIntegerDotProduct),
    [QC_FEATURE_INT8] = HOME("VK_KHR_shader_float16_int8", SHADER_FLOAT16_INT8_FEATURES,
                             ShaderFloat16Int8Features, shaderInt8),
    [QC_FEATURE_INT16] = HOME(NULL, FEATURES_2, Features2, features.shaderInt16),
    [QC_FEATURE_INT64] = HOME(NULL, FEATURES_2, Features2, features.shaderInt64),
    [QC_FEATURE_FLOAT16] = HOME("VK_KHR_shader_float16_int8", SHADER_FLOAT16_INT8_FEATURES,
                                ShaderFloat16Int8Features, shaderFloat16),
    [QC_FEATURE_STORAGE_8BIT] = HOME("VK_KHR_8bit_storage", 8BIT_STORAGE_FEATURES,
                                     8BitStorageFeatures, storageBuffer8BitAccess),
    [QC_FEATURE_STORAGE_16BIT] =
        HOME(NULL, 16BIT_STORAGE_FEATURES, 16BitStorageFeatures, storageBuffer16BitAccess),
    [QC_FEATURE_SUBGROUP_SIZE_CONTROL] =
        HOME("VK_EXT_subgroup_size_control", SUBGROUP_SIZE_CONTROL_FEATURES,
             SubgroupSizeControlFeatures, subgroupSizeControl),
    [QC_FEATURE_FULL_SUBGROUPS] =
        HOME("VK_EXT_subgroup_size_control", SUBGROUP_SIZE_CONTROL_FEATURES,
             SubgroupSizeControlFeatures, computeFullSubgroups),
    [QC_FEATURE_MEMORY_MODEL] = HOME("VK_KHR_vulkan_memory_model", VULKAN_MEMORY_MODEL_FEATURES,
                                     VulkanMemoryModelFeatures, vulkanMemoryModel),
#ifdef VK_KHR_cooperative_matrix
    [QC_FEATURE_COOPERATIVE_MATRIX] =
        HOME("VK_KHR_cooperative_matrix", COOPERATIVE_MATRIX_FEATURES_KHR,
             CooperativeMatrixFeaturesKHR, cooperativeMatrix),
#endif
    [QC_FEATURE_ROUNDING_TOWARD_ZERO] = {.extension = "VK_KHR_shader_float_controls"},
    [QC_FEATURE_FLUSH_DENORMALS] = {.extension = "VK_KHR_shader_float_controls"},
};

qc_feature_home qc_feature_find(qc_feature feature) {
    return homes[feature];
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

static void chain_extension(qc_feature_chain *chain, const char *extension) {
    for (uint32_t i = 0; i < chain->extension_count; i++) {
        if (strcmp(chain->extensions[i], extension) == 0) {
            return;
        }
    }
    chain->extensions[chain->extension_count++] = extension;
}

static void chain_features(qc_feature_chain *chain, uint32_t features, VkBool32 value) {
    *chain = (qc_feature_chain){0};
    chain_block(chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
    for (int feature = 0; feature < QC_FEATURE_COUNT; feature++) {
        const qc_feature_home *home = &homes[feature];
        if ((features & QC_BIT(feature)) && home->extension) {
            chain_extension(chain, home->extension);
        }
        if ((features & QC_BIT(feature)) && home->structure) {
            chain_block(chain, home->structure)->members[home->member] = value;
        }
    }
}

static void ask_device(VkPhysicalDevice device, uint32_t features, qc_feature_chain *chain) {
    chain_features(chain, features, VK_FALSE);
    vkGetPhysicalDeviceFeatures2(device, (VkPhysicalDeviceFeatures2 *)chain->blocks);
}

uint32_t qc_features_query(VkPhysicalDevice device, const qc_extensions *extensions,
                           uint32_t wanted) {
    uint32_t features = wanted;
    for (int feature = 0; feature < QC_FEATURE_COUNT; feature++) {
        if (homes[feature].extension && !qc_extensions_have(extensions, homes[feature].extension)) {
            features &= ~QC_BIT(feature);
        }
    }
    qc_feature_chain chain;
    ask_device(device, features, &chain);
    for (int feature = 0; feature < QC_FEATURE_COUNT; feature++) {
        const qc_feature_home *home = &homes[feature];
        if ((features & QC_BIT(feature)) && home->structure &&
            !chain_block(&chain, home->structure)->members[home->member]) {
            features &= ~QC_BIT(feature);
        }
    }
    return features;
}

void qc_features_enable(VkPhysicalDevice device, uint32_t features, qc_feature_chain *chain) {
    chain_features(chain, features, VK_TRUE);
    if (features & QC_BIT(QC_FEATURE_MEMORY_MODEL)) {
        /* Enabling the memory model takes device scope away from every shader, unless it is
         * enabled too. */
        const VkStructureType structure = homes[QC_FEATURE_MEMORY_MODEL].structure;
        const size_t scope =
            MEMBER(VkPhysicalDeviceVulkanMemoryModelFeatures, vulkanMemoryModelDeviceScope);
        qc_feature_chain offered;
        ask_device(device, QC_BIT(QC_FEATURE_MEMORY_MODEL), &offered);
        chain_block(chain, structure)->members[scope] =
            chain_block(&offered, structure)->members[scope];
    }
}
