/* Where each qc_feature lives in Vulkan 1.1 and its extensions. */
#ifndef QC_GPU_VULKAN_FEATURES_H
#define QC_GPU_VULKAN_FEATURES_H

#include "gpu/kernels/traits.h"
#include "gpu/vulkan/instance.h"

typedef struct qc_feature_home {
    const char *extension;     /* or NULL in the core */
    VkStructureType structure; /* 0 for a property, which needs no enabling */
    uint32_t member;           /* counted in VkBool32 from the first */
} qc_feature_home;

qc_feature_home qc_feature_find(qc_feature feature);

/* Every feature structure is this header and then booleans, so one type stands for them all. */
typedef struct qc_feature_block {
    VkStructureType sType;
    void *pNext;
    VkBool32 members[sizeof(VkPhysicalDeviceFeatures) / sizeof(VkBool32)];
} qc_feature_block;

/* A pNext chain that starts with VkPhysicalDeviceFeatures2. It must not move. */
typedef struct qc_feature_chain {
    qc_feature_block blocks[QC_FEATURE_COUNT + 1];
    uint32_t block_count;
    const char *extensions[QC_FEATURE_COUNT + 1]; /* with room for the portability subset */
    uint32_t extension_count;
} qc_feature_chain;

/* The mask of features whose extension and boolean the device has. Properties are not looked at. */
uint32_t qc_features_query(VkPhysicalDevice device, const qc_extensions *extensions,
                           uint32_t wanted);

/* What vkCreateDevice needs for a mask of features. */
void qc_features_enable(VkPhysicalDevice device, uint32_t features, qc_feature_chain *chain);

#endif
