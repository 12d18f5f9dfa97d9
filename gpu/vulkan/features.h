/* Finding and enabling each qc_feature, in the core of the device's Vulkan or by its extension. */
#ifndef QC_GPU_VULKAN_FEATURES_H
#define QC_GPU_VULKAN_FEATURES_H

#include "gpu/job/traits.h"
#include "gpu/vulkan/instance.h"

/* What a physical device offers this instance. */
typedef struct qc_device_api {
    VkPhysicalDevice handle;
    uint32_t minor; /* of the lower of the device's Vulkan version and the instance's */
    qc_extensions extensions;
} qc_device_api;

/* Whether the device has an extension's contents, which are core since Vulkan 1.`core`. */
bool qc_device_api_has(const qc_device_api *api, const char *extension, uint32_t core);

/* Fills one structure that extends VkPhysicalDeviceProperties2. */
void qc_properties_query(const qc_device_api *api, VkStructureType type, void *structure);

/* Sets the traits' features and missing_mandatory, for their vulkan_minor. */
void qc_features_query(const qc_instance *instance, const qc_device_api *api, qc_traits *traits);

/* Every feature structure is this header and then booleans, so one type stands for them all. */
typedef struct qc_feature_block {
    VkStructureType sType;
    void *pNext;
    VkBool32 members[sizeof(VkPhysicalDeviceFeatures) / sizeof(VkBool32)];
} qc_feature_block;

/* An extension, which is not needed from Vulkan 1.`core` on. Either may be 0. */
typedef struct qc_requirement {
    const char *extension;
    uint32_t core;
} qc_requirement;

/* What a device needs for a set of features. `blocks` is a pNext chain that starts with
 * VkPhysicalDeviceFeatures2, so this must not move. */
typedef struct qc_feature_chain {
    qc_feature_block blocks[QC_FEATURE_COUNT + 1];
    uint32_t block_count;
    qc_requirement requirements[QC_FEATURE_COUNT];
    uint32_t requirement_count;
    VkSubgroupFeatureFlags subgroup_operations;
    bool has_float_controls;
} qc_feature_chain;

/* The wanted features, and those of the offered that must go with them. */
qc_features qc_features_with_implied(qc_features wanted, qc_features offered);

/* For the wanted features, with the implied ones. */
void qc_features_enable(qc_features wanted, qc_features offered, qc_feature_chain *chain);

#endif
